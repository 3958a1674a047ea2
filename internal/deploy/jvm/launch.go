package jvm

import (
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	"github.com/cldoctor/cldoctor/internal/platform"
	"github.com/cldoctor/cldoctor/model"
)

// openAgents opens the launch's agents, and adds to the boot class path what they ask for.
func (b *Planner) openAgents(p *part) {
	p.agents = b.ExpandFlat(plan.Unique(p.Launch.Agents), plan.AsJar)
	for _, agent := range p.agents {
		for token := range strings.FieldsSeq(agent.Attribute("Boot-Class-Path")) {
			name, _ := url.PathUnescape(token) // the JVM passes over what it cannot find
			switch {
			case name == "":
				continue
			case path.IsAbs(name):
			case agent.Outer != nil:
				name = agent.Outer.NameOf(path.Join(path.Dir(agent.Inner), name))
			default:
				name = b.beside(agent.Name, name)
			}
			if b.Has(name) {
				p.Launch.BootPath = append(p.Launch.BootPath, name)
			}
		}
	}
}

// beside returns a path that is relative to a file or, if that is a link, to its target.
func (b *Planner) beside(file, name string) string {
	dir := filepath.Dir(file)
	if target := filepath.Dir(b.RealPath(file)); target != b.RealPath(dir) {
		dir = target
	}
	return b.Spelling(filepath.Join(dir, name))
}

// withAgents returns the loader with the agents at the end of its path, if it is the system's. One on the boot class path is found there.
func (p *part) withAgents(l *loader) *loader {
	if l != p.loaders[0] || len(p.agents) == 0 {
		return l
	}
	whole := *l
	whole.entries = slices.Concat(l.entries, slices.DeleteFunc(slices.Clone(p.agents), func(agent plan.Entry) bool {
		return slices.ContainsFunc(p.Launch.BootPath, func(name string) bool { return p.planner.RealPath(name) == p.planner.RealPath(agent.Name) })
	}))
	return &whole
}

func (p *part) addAgentRoots() {
	add := func(jar plan.Entry, attribute string) {
		if class := strings.TrimSpace(jar.Attribute(attribute)); class != "" {
			p.root(class, p.loaders[0].Loader, model.StartupRoot, attribute, jar.SourceAt(p.graph.Platform.Level()))
		}
	}
	for _, agent := range p.agents {
		add(agent, "Premain-Class")
	}
	if p.main != nil {
		add(*p.main, "Launcher-Agent-Class")
	}
}

// patchesOf opens what --patch-module puts in front of a module.
func (b *Planner) patchesOf(p *part, module string) []plan.Entry {
	var paths []string
	for _, patch := range p.Launch.Patches {
		if patch.Module == module {
			paths = append(paths, patch.Path)
		}
	}
	entries := b.ExpandFlat(paths, plan.AsJava)
	b.Mark(plan.Placed, entries...)
	return entries
}

// patched returns a module of the module path with its patches laid over it. Its own descriptor and manifest stay.
func (b *Planner) patched(p *part, name string, e plan.Entry) plan.Entry {
	var parts []*archive.Archive
	for _, patch := range b.patchesOf(p, name) {
		parts = append(parts, patch.Without(moduleInfo, "META-INF/"))
	}
	if len(parts) > 0 {
		p.Notef("the classes that patch the module %s are shown as those of %s", name, e.Name)
		e.Archive = e.Merge(append(parts, e.Archive)...)
	}
	return e
}

// patchPlatform lays the patches of the JDK's modules over it.
func (b *Planner) patchPlatform(p *part) {
	for _, patch := range p.Launch.Patches {
		if p.jdkModules[patch.Module] == nil || p.patchedModules[patch.Module] {
			continue
		}
		var sources []*model.Source
		for _, e := range b.patchesOf(p, patch.Module) {
			sources = append(sources, e.LenientSource(p.graph.Platform.Level()))
		}
		p.graph.Platform, p.patchedModules[patch.Module] = platform.Patched(p.graph.Platform, patch.Module, sources), true
		p.Notef("the classes that patch the module %s count as the JDK's, and their own references are not checked", patch.Module)
	}
}

// addStart makes a root of the main class of a start script or of -m, and reports whether there is one.
func (p *part) addStart() bool {
	for _, class := range p.mainClasses {
		if !p.Enter(class, p.mainNamedBy) {
			p.root(class, p.loaders[len(p.loaders)-1].Loader, model.StartupRoot, p.mainNamedBy, nil)
		}
	}
	return len(p.mainClasses) > 0
}
