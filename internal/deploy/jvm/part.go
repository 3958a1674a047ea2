// Package jvm drafts the deployables that run on a JVM: class and module paths,
// Spring Boot archives, wars, ears, jobs and declared loaders.
package jvm

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	"github.com/cldoctor/cldoctor/internal/platform"
	"github.com/cldoctor/cldoctor/model"
)

// Planner drafts the deployables that run on a JVM.
type Planner struct {
	*plan.Builder
	parts   []*part
	jdks    map[string]model.Platform
	tallies map[*model.Name]tally
}

// NewPlanner returns a Planner that adds its plans to the builder's.
func NewPlanner(b *plan.Builder) *Planner {
	return &Planner{Builder: b, jdks: map[string]model.Platform{}, tallies: map[*model.Name]tally{}}
}

// part is the JVM's plan.Part. Its archives become sources once the Java release
// is chosen, since what a jar holds depends on that.
type part struct {
	*plan.Plan
	planner *Planner
	loaders []*loader
	graph   *model.Graph
	// reflective says that a framework calls the code, so no list of roots is complete.
	reflective bool
	// main is the jar that java -jar would start; nil if there is none.
	main *plan.Entry
	// mainClasses are started by other means, and mainNamedBy says which.
	mainClasses []string
	mainNamedBy string
	agents      []plan.Entry
	// jdkModules has the modules of the release, resolved or not.
	jdkModules     platform.Modules
	patchedModules map[string]bool
	// distribution names the input that it is one program of, if there is one.
	distribution string
	// inputs and containerPath are what it was drafted from. isClassPath says
	// that the inputs are the command line as a whole.
	inputs, containerPath []plan.Entry
	isClassPath           bool
	// host is nil outside a container, and boot outside a Spring Boot archive.
	host *host
	boot *bootLayout
	// skipped has the archives that are meant for a loader which does not take them.
	skipped []skipped
}

// loader is a model.Loader with what its Path is to be made from.
type loader struct {
	*model.Loader
	entries, modules []plan.Entry
	assumed          []string
	// followsLinks says that a jar's Class-Path is relative to the target of a link to it.
	followsLinks bool
	// shared is the ear's loader, for one of its modules.
	shared *loader
	// descriptor is set for a web application, and war if that is packed.
	descriptor *webDescriptor
	war        *archive.Archive
}

func (b *Planner) newPart(name, identity string) *part {
	p := &part{planner: b, graph: &model.Graph{Conventions: b.Config.Conventions()}, patchedModules: map[string]bool{}}
	p.Plan, b.parts = b.NewPlan(name, identity, p), append(b.parts, p)
	return p
}

// partFor starts the plan of a deployable that is named after an archive.
func (b *Planner) partFor(a *archive.Archive) *part {
	p := b.newPart(a.Name, asWhole(a).Library)
	p.inputs = []plan.Entry{{Archive: a}}
	return p
}

// asWhole returns a source that stands for an archive as a whole, and has no class.
func asWhole(a *archive.Archive) *model.Source { return a.Without("").LenientSource(oldestGuess) }

func (p *part) add(name string, kind *model.Kind, parent *loader, entries []plan.Entry) *loader {
	l := &loader{Loader: p.AddLoader(name, kind, nil), entries: entries}
	if parent != nil {
		l.Parent = parent.Loader
	}
	p.loaders = append(p.loaders, l)
	return l
}

// PlaceSources implements plan.Part.
func (p *part) PlaceSources() error {
	b, release := p.planner, p.graph.Platform.Level()
	p.graph.Loaders, p.graph.Preview = p.Loaders, p.Launch.Preview
	if len(p.Launch.Unmodelled) > 0 {
		p.Notef("these options change how classes load, and are not modelled: %s", strings.Join(plan.Unique(p.Launch.Unmodelled), " "))
	}
	b.openAgents(p)
	if err := b.resolveModules(p); err != nil {
		return err
	}
	b.patchPlatform(p)
	p.graph.Boot = b.BootLoader(p.Plan, "parent-first", func(e plan.Entry) []*model.Source { return []*model.Source{e.SourceAt(release)} })
	for _, l := range p.loaders {
		b.chooseVersion(p, l)
		path := b.listedPath(p.withAgents(l), release)
		b.Mark(plan.Placed, slices.Concat(l.modules, path)...)
		for _, e := range path {
			// A jar on both paths is a module, and one that a module's Class-Path shares with its ear is no second copy.
			element := e.ElementAt(release)
			isModule := func(m model.Element) bool { return m.Module != "" && m.Source.Artifact == element.Source.Artifact }
			if (len(l.modules) == 0 || !slices.ContainsFunc(l.Path, isModule)) && (l.shared == nil || l.shared.ElementOf(element.Source) == nil) {
				l.Path = append(l.Path, element)
			}
		}
		plan.Assume(l.Loader, l.Name, l.assumed)
	}
	for _, s := range p.skipped {
		p.reportSkipped(s)
	}
	if p.host != nil {
		p.completeHost()
	}
	return nil
}

// FindRoots implements plan.Part.
func (p *part) FindRoots() {
	b := p.planner
	if p.boot != nil {
		p.start(p.inputs[0], p.boot.loader.Loader, "Start-Class", asWhole(p.boot.Archive))
	}
	p.addAgentRoots()
	for _, l := range p.loaders {
		switch {
		case l.descriptor != nil:
			b.noteForeignNamespace(p, l)
			b.addWebRoots(p, l, l.war, l.descriptor)
		case l.shared != nil: // a client
			p.rootAll([]string{l.entries[0].MainClass()}, l, model.EntryRoot, "Main-Class", l.entries[0].SourceAt(p.graph.Platform.Level()))
		case p.host == nil || l != p.host.job:
		case len(p.host.Components) > 0:
			b.addComponents(p, l, nameSet(p.host.Components))
		case len(l.entries) > 0:
			p.addJobMain(l, l.entries[0])
		}
	}
}

// Assemble implements plan.Part.
func (p *part) Assemble(d *model.Deployable, entered bool) error {
	b := p.planner
	if p.addStart() {
		entered = true
	} else if p.main != nil {
		entered = p.addMainClass() || entered
	} else if jar := b.loneMain(p); jar != nil {
		b.addLoneMain(p, *jar)
	}
	b.addOpened(p)
	p.Fill(p.graph, nil)
	p.graph.RootsComplete, d.Graphs = entered && !p.reflective, []*model.Graph{p.graph}
	return nil
}

// SeparateIdentities tells a/app.war from b/app.war by the nearest directory
// that differs, so that one's baseline entries do not accept the other's findings.
func SeparateIdentities(plans []*plan.Plan) {
	alike := map[string][]*plan.Plan{}
	for _, d := range plans {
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
