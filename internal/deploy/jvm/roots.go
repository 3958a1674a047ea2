package jvm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/archive"
	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

func (p *plan) root(class string, l *model.Loader, kind model.RootKind, namedBy string, source *model.Source) {
	name := model.ClassName(class)
	i := slices.IndexFunc(p.graph.Roots, func(r model.Root) bool { return r.Class == name && r.Loader == l })
	root := model.Root{Class: name, Loader: l, Kind: kind, NamedBy: namedBy, Source: source}
	if i < 0 {
		p.graph.Roots = append(p.graph.Roots, root)
	} else if p.graph.Roots[i].Kind == model.OptionalRoot && kind != model.OptionalRoot {
		p.graph.Roots[i] = root
	}
}

func (b *builder) addEntryRoots(p *plan) {
	found := false
	for _, entry := range b.Config.Entries(b.launch.entries, p.settings) {
		held := p.addEntry(entry.Class, entry.NamedBy)
		found = found || held
		// A general entry may be meant for another deployable.
		if slices.Contains(b.Config.Entries(b.launch.entries, b.Config.Settings), entry) {
			b.entriesFound[entry.Class] = b.entriesFound[entry.Class] || held
		} else if !held {
			b.missingEntry(entry.Class, entry.NamedBy, []*plan{p})
		}
	}
	if p.main != nil {
		found = p.addMainClass() || found
	} else if jar := b.loneMain(p); jar != nil {
		b.addLoneMain(p, *jar)
	}
	p.graph.RootsComplete = found && !p.reflective
	if len(p.graph.Roots) == 0 {
		p.notef("%s", config.NoRootNote)
	}
}

func mainClass(a *archive.Archive) string { return strings.TrimSpace(a.Attribute("Main-Class")) }

// loneMain returns the only jar with a Main-Class, among those that are named singly or else among all.
func (b *builder) loneMain(p *plan) *entry {
	if p.reflective || b.BuildInfo != nil {
		return nil
	}
	var jars []entry
	for _, l := range p.loaders {
		for _, e := range slices.Concat(l.modules, l.entries) {
			if l.Parent == nil && !e.provided && mainClass(e.Archive) != "" {
				jars = append(jars, e)
			}
		}
	}
	jars = b.distinct(jars)
	if single := slices.DeleteFunc(slices.Clone(jars), func(e entry) bool { return e.group != 0 }); len(single) > 0 {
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
func (b *builder) addLoneMain(p *plan, jar entry) {
	class, source := mainClass(jar.Archive), jar.source(p.graph.Platform.Level())
	for _, l := range p.graph.Loaders {
		at := positionOf(l, source)
		leads := at == 0 && jar.group == 0
		if at < 0 || len(p.graph.Copies(l, model.ClassName(class))) == 0 || !leads && b.isUsed(l, source) {
			continue
		}
		p.root(class, l, model.EntryRoot, "Main-Class", nil)
		p.started = append(p.started, jar.Archive)
		l.Path[at].Own = l.Path[at].Own || leads
	}
}

// isUsed reports whether another source on the path links against a class that only this one has.
func (b *builder) isUsed(l *model.Loader, source *model.Source) bool {
	var shared, needed symbol.Set
	b.eachClass(l, func(e *model.Element, class *model.Class) {
		if e.Source != source {
			shared.Add(class.Name)
			eachReference(class, func(name model.Name) { needed.Add(name) })
		}
	})
	return slices.ContainsFunc(source.Classes, func(name model.Name) bool { return needed.Has(name) && !shared.Has(name) })
}

// eachReference visits the classes that a class links against.
func eachReference(class *model.Class, visit func(model.Name)) {
	for _, super := range append([]model.Name{class.Super}, class.Interfaces...) {
		visit(super)
	}
	for method := range class.Methods {
		for _, use := range class.Code.UsesOf(method) {
			if use.Op != code.ForName {
				visit(class.Code.Pool.Refs[use.Ref].Class)
			}
		}
	}
}

// addEntry makes a class a root in each loader that defines it.
func (p *plan) addEntry(class, namedBy string) (held bool) {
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

func (p *plan) addMainClass() bool {
	class := mainClass(p.main.Archive)
	if class == "" {
		return false
	}
	p.started = append(p.started, p.main.Archive)
	source := p.main.source(p.graph.Platform.Level())
	for _, l := range p.graph.Loaders {
		if positionOf(l, source) >= 0 && !p.addEntry(class, "Main-Class") {
			p.root(class, l, model.StartupRoot, "Main-Class", source)
		}
	}
	if p.main.TrailingJunk() {
		p.defect(model.Defect{Kind: model.TrailingBytes, Loader: p.graph.Loaders[0], Sources: []*model.Source{source}})
	}
	return true
}

func (b *builder) reportMissingEntries() {
	for _, entry := range b.Config.Entries(b.launch.entries, b.Config.Settings) {
		if held, sought := b.entriesFound[entry.Class]; sought && !held {
			b.missingEntry(entry.Class, entry.NamedBy, b.plans)
		}
	}
}

// missingEntry is a Problem, since a mistyped root would make every failure look unreachable.
func (b *builder) missingEntry(class, namedBy string, plans []*plan) {
	folder, simple := cutLast(class)
	var similar []string
	for _, p := range plans {
		for _, l := range p.graph.Loaders {
			for name := range l.Classes() {
				if otherFolder, other := cutLast(name.Binary()); otherFolder == folder || strings.EqualFold(other, simple) {
					similar = append(similar, name.Binary())
				}
			}
		}
	}
	message := fmt.Sprintf("no input has the entry class %s", class)
	if len(plans) == 1 && len(b.plans) > 1 {
		message = fmt.Sprintf("%s does not have the entry class %s", plans[0].name, class)
	}
	if len(similar) > 0 {
		message += fmt.Sprintf("; did you mean %s?", config.Nearest(class, similar))
	}
	b.problems = append(b.problems, model.Problem{Source: namedBy, Message: message})
}

func cutLast(class string) (pkg, simple string) {
	dot := strings.LastIndexByte(class, '.')
	return class[:max(dot, 0)], class[dot+1:]
}

// addOpened notes the JDK packages that the launch makes accessible to the class path.
func (b *builder) addOpened(p *plan) {
	grants := b.launch.grants()
	if p.main != nil {
		grants = append(grants, manifestGrants(p.main.Archive)...)
	}
	p.open(append(grants, p.settings.AddOpens...))
}

func manifestGrants(a *archive.Archive) []string {
	return strings.Fields(a.Attribute("Add-Exports") + " " + a.Attribute("Add-Opens"))
}

// open takes grants of the form module/package.
func (p *plan) open(grants []string) {
	for _, grant := range grants {
		if _, pkg, found := strings.Cut(grant, "/"); found {
			p.graph.Opened = append(p.graph.Opened, model.ClassName(pkg))
		}
	}
}

// eachClass parses the loader's own path and visits the classes that can be read.
func (b *builder) eachClass(l *model.Loader, visit func(e *model.Element, class *model.Class)) {
	sources := make([]*model.Source, len(l.Path))
	for i, e := range l.Path {
		sources[i] = e.Source
	}
	if b.LookupsOnly || b.Opener.Parse(sources) != nil {
		return
	}
	for i, source := range sources {
		for index, name := range source.Classes {
			if class, err := source.Content.Class(index); err == nil && class.Name == name {
				visit(&l.Path[i], class)
			}
		}
	}
}

func nameSet(classes []string) map[model.Name]bool {
	set := map[model.Name]bool{}
	for _, class := range classes {
		set[model.ClassName(class)] = true
	}
	return set
}
