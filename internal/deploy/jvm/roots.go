package jvm

import (
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	"github.com/cldoctor/cldoctor/internal/outline"
	"github.com/cldoctor/cldoctor/model"
)

func (p *part) root(class string, l *model.Loader, kind model.RootKind, namedBy string, source *model.Source) {
	p.AddRoot(model.Root{Class: model.ClassName(class), Loader: l, Kind: kind, NamedBy: namedBy, Source: source}, 0)
}

// loneMain returns the only jar with a Main-Class, among those that are named singly or else among all.
func (b *Planner) loneMain(p *part) *plan.Entry {
	if p.reflective || b.BuildInfo != nil {
		return nil
	}
	var jars []plan.Entry
	for _, l := range p.loaders {
		for _, e := range slices.Concat(l.modules, l.entries) {
			if l.Parent == nil && !e.Provided && e.MainClass() != "" {
				jars = append(jars, e)
			}
		}
	}
	jars = b.Distinct(jars)
	if single := slices.DeleteFunc(slices.Clone(jars), func(e plan.Entry) bool { return e.Group != 0 }); len(single) > 0 {
		jars = single
	}
	if len(jars) != 1 {
		return nil
	}
	return &jars[0]
}

// addLoneMain adds a root that is a guess: many libraries have a Main-Class. So
// the roots stay incomplete, and the jar is own code only if it leads the path.
// Elsewhere on the path, a jar that others use is such a library.
func (b *Planner) addLoneMain(p *part, jar plan.Entry) {
	class, source := jar.MainClass(), jar.SourceAt(p.graph.Platform.Level())
	for _, l := range p.graph.Loaders {
		element := l.ElementOf(source)
		leads := element != nil && element == &l.Path[0] && jar.Group == 0
		if element == nil || len(p.graph.Copies(l, model.ClassName(class))) == 0 || !leads && b.isUsed(p.graph, l, source) {
			continue
		}
		p.root(class, l, model.EntryRoot, "Main-Class", nil)
		b.Mark(plan.Started, jar)
		element.Own = element.Own || leads
	}
}

// isUsed reports whether another source on the path links against a class that only this one has.
func (b *Planner) isUsed(g *model.Graph, l *model.Loader, source *model.Source) bool {
	for _, e := range b.parsedPath(l) {
		for name := range outline.LinksIn(e.Source, func(int) bool { return e.Source != source }) {
			if _, has := source.Find(name); has && len(g.Copies(l, name)) == 1 {
				return true
			}
		}
	}
	return false
}

// Enter implements plan.Part. It makes a class a root in each loader that defines it.
func (p *part) Enter(class, namedBy string) (held bool) {
	g, name := p.graph, model.ClassName(class)
	for _, l := range g.Loaders {
		if len(g.Copies(l, name)) == 0 {
			continue
		}
		r := g.Lookup(l, name)
		if r.Source != nil && r.Index < 0 || held && r.Loader != l {
			continue
		}
		held = true
		p.root(class, l, model.EntryRoot, namedBy, nil)
		if r.Element != nil {
			r.Element.Own = true
		}
	}
	return held
}

// start makes a root of the class that a manifest names, if it names one. Without that class nothing starts.
func (p *part) start(jar plan.Entry, l *model.Loader, attribute string, source *model.Source) {
	if class := strings.TrimSpace(jar.Attribute(attribute)); class != "" {
		if p.planner.Mark(plan.Started, jar); !p.Enter(class, attribute) {
			p.root(class, l, model.StartupRoot, attribute, source)
		}
	}
}

func (p *part) addMainClass() bool {
	if p.main.MainClass() == "" {
		return false
	}
	source := p.main.SourceAt(p.graph.Platform.Level())
	for _, l := range p.Loaders {
		if l.ElementOf(source) != nil {
			p.start(*p.main, l, "Main-Class", source)
		}
	}
	if p.main.TrailingJunk() {
		p.AddDefect(model.Defect{Kind: model.TrailingBytes, Loader: p.graph.Loaders[0], Sources: []*model.Source{source}})
	}
	return true
}

// addOpened notes the JDK packages that the launch makes accessible to the class path.
func (b *Planner) addOpened(p *part) {
	grants := p.Launch.Grants()
	if p.main != nil {
		grants = append(grants, manifestGrants(p.main.Archive)...)
	}
	if p.boot != nil {
		grants = append(manifestGrants(p.boot.Archive), grants...)
	}
	for _, grant := range append(grants, p.Settings.AddOpens...) {
		if _, pkg, found := strings.Cut(grant, "/"); found {
			p.graph.Opened = append(p.graph.Opened, model.ClassName(pkg))
		}
	}
}

func manifestGrants(a *archive.Archive) []string {
	return strings.Fields(a.Attribute("Add-Exports") + " " + a.Attribute("Add-Opens"))
}

// parsedPath returns the loader's own path once it is parsed; nothing if it is not to be.
func (b *Planner) parsedPath(l *model.Loader) []model.Element {
	sources := make([]*model.Source, len(l.Path))
	for i, e := range l.Path {
		sources[i] = e.Source
	}
	if b.LookupsOnly || b.Opener.Parse(sources) != nil {
		return nil
	}
	return l.Path
}

func nameSet(classes []string) map[model.Name]bool {
	set := map[model.Name]bool{}
	for _, class := range classes {
		set[model.ClassName(class)] = true
	}
	return set
}
