package jvm

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/archive"
	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/model"
)

// plan is a JVM deployable whose Java release is still open.
type plan struct {
	name, identity string
	settings       config.Settings
	// loaders has each loader after its parent.
	loaders []*loader
	// reflective says that a framework calls the code, so no list of roots is complete.
	reflective bool
	// main is the jar that java -jar would start; nil if there is none.
	main *entry
	// started has the jars whose Main-Class is a root.
	started []*archive.Archive
	// inputs and containerPath are what it was drafted from. isClassPath says
	// that the inputs are the command line as a whole.
	inputs, containerPath []entry
	isClassPath, isJob    bool
	// host is nil outside a container.
	host  *host
	notes []string
	// graph collects roots and defects, and is completed by realise.
	graph *model.Graph
	// finishers run once the loaders have their sources.
	finishers []func()
}

// loader is a model.Loader with what its Path is to be made from.
type loader struct {
	*model.Loader
	entries          []entry
	modules          []entry
	ignoresClassPath bool
	// followsLinks says that a jar's Class-Path is relative to the target of a link to it.
	followsLinks bool
}

func (b *builder) newPlan(name, identity string) *plan {
	p := &plan{name: name, identity: identity, settings: b.settings(name), graph: &model.Graph{}}
	b.plans = append(b.plans, p)
	return p
}

// planFor starts the plan of a deployable that is named after an archive.
func (b *builder) planFor(a *archive.Archive) *plan {
	p := b.newPlan(a.Name, outline(a).Library)
	p.inputs = []entry{{Archive: a}}
	return p
}

// outline returns a source that stands for an archive as a whole, and has no class.
func outline(a *archive.Archive) *model.Source { return a.Without("").LenientSource(oldestGuess) }

func (p *plan) add(name string, kind *model.Kind, parent *loader, entries []entry) *loader {
	l := &loader{Loader: &model.Loader{Name: name, Kind: kind}, entries: entries}
	if parent != nil {
		l.Parent = parent.Loader
	}
	p.loaders = append(p.loaders, l)
	return l
}

func (p *plan) notef(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(p.notes, note) {
		p.notes = append(p.notes, note)
	}
}

func (p *plan) later(finish func()) { p.finishers = append(p.finishers, finish) }

func (p *plan) defect(d model.Defect) { p.graph.Defects = append(p.graph.Defects, d) }

func (e entry) source(release int) *model.Source {
	if e.lenient {
		return e.LenientSource(release)
	}
	return e.Source(release)
}

func (e entry) element(release int) model.Element {
	isOwn := e.own || e.Format == archive.Directory
	element := model.Element{Source: e.source(release), Group: e.group, Brought: e.brought, Unlisted: e.unlisted, Provided: e.provided, Own: isOwn && !e.provided}
	for _, next := range e.brings {
		element.Brings = append(element.Brings, next.source(release))
	}
	return element
}

func provided(entries []entry) []entry {
	for i := range entries {
		entries[i].provided = true
	}
	return entries
}

func (b *builder) realise(p *plan) (*model.Deployable, error) {
	g := p.graph
	reason, err := b.choosePlatform(p)
	if err != nil {
		return nil, err
	}
	release := g.Platform.Level()
	if boot := b.expandFlat(append(names(p.settings.Platform.Boot), b.launch.bootPath...), asInput); len(boot) > 0 {
		g.Boot = &model.Loader{Name: config.BootParent, Kind: b.kind("parent-first"), BootParent: true}
		for _, e := range provided(b.distinct(boot)) {
			g.Boot.Path, b.placed = append(g.Boot.Path, e.element(release)), append(b.placed, e.Archive)
		}
	}
	for _, l := range p.loaders {
		if l.Path, err = b.resolveModules(p, l); err != nil {
			return nil, err
		}
		b.appendClassPath(l, release)
		g.Loaders = append(g.Loaders, l.Loader)
	}
	for _, finish := range p.finishers {
		finish()
	}
	b.addEntryRoots(p)
	b.addOpened(p)
	return &model.Deployable{Name: p.name, Identity: p.identity, Graphs: []*model.Graph{g}, PlatformReason: reason, Notes: p.notes}, nil
}

func (b *builder) appendClassPath(l *loader, release int) {
	b.placed = append(b.placed, archivesOf(l.modules)...)
	for _, e := range b.searchPath(l, release) {
		b.placed = append(b.placed, e.Archive)
		// A jar on both paths is a module, and its packages are never sought on the class path.
		if element := e.element(release); len(l.modules) == 0 || positionOf(l.Loader, element.Source) < 0 {
			l.Path = append(l.Path, element)
		}
	}
}

func positionOf(l *model.Loader, source *model.Source) int {
	return slices.IndexFunc(l.Path, func(e model.Element) bool { return e.Source == source })
}

func names(paths []config.Path) []string {
	list := make([]string, len(paths))
	for i, p := range paths {
		list[i] = p.Name
	}
	return list
}

// separateIdentities tells a/app.war from b/app.war by the nearest directory
// that differs, so that one's baseline entries do not accept the other's findings.
func separateIdentities(deployables []*model.Deployable) {
	alike := map[string][]*model.Deployable{}
	for _, d := range deployables {
		alike[d.Identity] = append(alike[d.Identity], d)
	}
	for identity, namesakes := range alike {
		if len(namesakes) < 2 {
			continue
		}
		folders := make([][]string, len(namesakes))
		for i, d := range namesakes {
			folders[i] = strings.Split(filepath.ToSlash(filepath.Dir(filepath.Clean(d.Name))), "/")
		}
		for sameEnding(folders) {
			for i := range folders {
				folders[i] = folders[i][:len(folders[i])-1]
			}
		}
		for i, d := range namesakes {
			d.Identity = strings.TrimPrefix(cmp.Or(last(folders[i]), ".")+"/"+identity, "./")
		}
	}
}

func sameEnding(lists [][]string) bool {
	return !slices.ContainsFunc(lists, func(list []string) bool { return len(list) == 0 || last(list) != last(lists[0]) })
}

func last(list []string) string {
	if len(list) == 0 {
		return ""
	}
	return list[len(list)-1]
}
