package jvm

import (
	"maps"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	"github.com/cldoctor/cldoctor/model"
)

// addBootRoots adds the application's main class and what its libraries register.
func (b *Planner) addBootRoots(p *part, boot *bootLayout) {
	p.start(p.inputs[0], boot.loader.Loader, "Start-Class", outline(boot.Archive))
	// The packager leaves the application's own META-INF at the root.
	for _, l := range p.loaders {
		for _, e := range l.entries {
			b.addRegistered(p, boot.loader, e)
		}
	}
}

// addRegistered adds the classes that an archive's registration files name.
func (b *Planner) addRegistered(p *part, l *loader, e plan.Entry) {
	globs := b.Config.List("boot-root-files")
	for file := range e.Entries() {
		if archive.IsClass(file.Name) || !plan.MatchesAny(globs, file.Name) {
			continue
		}
		p.rootAll(b.registeredNames(b.fileIn(e.Archive, file.Name)), l, model.OptionalRoot, file.Name, e.SourceAt(p.graph.Platform.Level()))
	}
}

// registeredNames reads a list of names, or properties whose values are lists.
func (b *Planner) registeredNames(f *settingsFile) []string {
	names := listedNames(f)
	if !slices.ContainsFunc(names, func(line string) bool { return strings.Contains(line, "=") }) {
		for i := range names {
			names[i] = strings.TrimPrefix(names[i], "optional:")
		}
		return names
	}
	names = nil
	lists := b.parseProperties(f)
	for _, key := range slices.Sorted(maps.Keys(lists)) {
		names = append(names, splitTrimmed(lists[key], ",")...)
	}
	return names
}
