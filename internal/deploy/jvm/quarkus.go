package jvm

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	"github.com/cldoctor/cldoctor/internal/format/quarkusindex"
)

const (
	quarkusKind        = "quarkus"
	quarkusIndex       = "quarkus/quarkus-application.dat"
	quarkusTransformed = "quarkus/transformed-bytecode.jar"
)

// quarkusHome returns the archive and the folder in it of the application that a jar launches; nil if it is no such launcher.
func (b *Planner) quarkusHome(jar plan.Entry) (home *archive.Archive, folder string) {
	isLauncher := func(line string) bool { return strings.HasPrefix(line, jar.MainClass()+"=") }
	if jar.Format != archive.Zip || !slices.ContainsFunc(b.Config.List("launchers"), isLauncher) {
		return nil, ""
	}
	if jar.Outer != nil {
		home = jar.Outer
		folder, _ = path.Split(jar.Inner)
	} else if plan.IsFile(b.beside(jar.Name, quarkusIndex)) {
		home, _ = b.Opener.Open(b.beside(jar.Name, ".")) // without it the launcher is refused
	}
	if home == nil || !home.Has(folder+quarkusIndex) {
		return nil, ""
	}
	return home, folder
}

// addQuarkus adds the loader that the launcher of a fast-jar makes from its index, if the jar is one.
func (b *Planner) addQuarkus(p *part, app *loader, jar plan.Entry) {
	home, folder := b.quarkusHome(jar)
	if home == nil {
		return
	}
	b.Mark(plan.Understood, jar)
	data, err := home.Read(folder + quarkusIndex)
	var index *quarkusindex.Index
	if err == nil {
		index, err = quarkusindex.Parse(data)
	}
	if err != nil {
		b.Fail(home.NameOf(folder+quarkusIndex), err)
		return
	}
	l := p.add(quarkusKind, b.Kind(quarkusKind), app, nil)
	for _, pkg := range slices.Sorted(slices.Values(index.ParentFirst)) {
		l.ParentFirst = append(l.ParentFirst, pkg+".*;")
	}
	transformed := map[string]bool{}
	for _, listed := range index.Jars {
		for _, e := range b.OpenNested(home, path.Join(folder, filepath.ToSlash(listed.Path))) {
			// The original of a transformed class is never loaded, and is no duplicate of it.
			isHidden := func(name string) bool {
				dir, _ := path.Split(name)
				return archive.IsClass(name) && (transformed[name] || !listed.Folders[strings.TrimSuffix(dir, "/")] && !strings.HasPrefix(dir, "META-INF/"))
			}
			if e.First(isHidden) != "" {
				e.Archive = e.Only(func(name string) bool { return !isHidden(name) })
			}
			if listed.Path == quarkusTransformed {
				for _, name := range e.Files(archive.IsClass) {
					transformed[name] = true
				}
			} else {
				e.Own = !strings.HasPrefix(listed.Path, "lib/")
			}
			e.Lenient = true
			l.entries = append(l.entries, e)
		}
	}
	p.reflective, p.mainClasses, p.mainNamedBy = true, []string{index.MainClass}, path.Base(quarkusIndex)
	p.graph.Resolved = true
	p.Notef("the order of the jars is that of %s", home.NameOf(folder+quarkusIndex))
}
