package jvm

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/platform"
	"github.com/cldoctor/cldoctor/model"
)

const findException = "FindException"

// resolver resolves one loader's module path, and the JDK's modules with it, as the JVM does at start-up.
type resolver struct {
	*Planner
	part   *part
	loader *loader
	// observable has the first module of each name, in path order.
	observable []*module
	resolved   map[*module]bool
	// jdkRoots are the JDK's modules that the launch or a resolved module asks for.
	jdkRoots []string
	// used has the services that a resolved module uses.
	used map[string]bool
}

// resolveModules starts each loader's path with the modules that the JVM resolves, and leaves
// the platform those of the JDK. The others are invisible, and so conflict with nothing.
func (b *Planner) resolveModules(p *part) error {
	release, roots := p.graph.Platform.Level(), slices.Concat(p.Launch.Modules, p.Settings.AddModules)
	if p.Launch.MainModule != "" {
		roots = append(roots, p.Launch.MainModule)
	}
	layered := slices.DeleteFunc(slices.Clone(p.loaders), func(l *loader) bool { return len(l.modules) == 0 })
	switch {
	case release < 9 && len(layered) > 0:
		return fmt.Errorf("a module path needs Java 9 or later, not %d", release)
	case release < 9, len(layered)+len(roots)+len(p.Launch.Patches) == 0:
		return nil
	case len(layered) == 0:
		layered = p.loaders[:1]
	}
	p.jdkModules = platform.ModulesOf(p.graph.Platform)
	jdkRoots := roots
	if p.Launch.MainModule == "" || len(layered[0].modules) == 0 || slices.Contains(roots, "ALL-DEFAULT") {
		jdkRoots = slices.Concat(roots, p.jdkModules.Roots())
	}
	for name, m := range p.jdkModules {
		if slices.Contains(roots, "ALL-SYSTEM") && !m.Incubating {
			jdkRoots = append(jdkRoots, name)
		}
	}
	inJDK := map[string]bool{}
	var resolvers []*resolver
	for _, l := range layered {
		r := &resolver{Planner: b, part: p, loader: l, resolved: map[*module]bool{}, jdkRoots: slices.Clone(jdkRoots), used: map[string]bool{}}
		for _, e := range l.modules {
			if m := b.describeModule(p, e); m != nil {
				r.observe(m)
			}
		}
		for r.resolveRoots(roots); ; {
			if maps.Copy(inJDK, p.jdkModules.Resolve(r.jdkRoots, r.used)); !r.bindServices() {
				break
			}
		}
		resolvers = append(resolvers, r)
	}
	p.graph.Platform = platform.WithModules(p.graph.Platform, inJDK)
	for _, r := range resolvers {
		r.place()
	}
	return nil
}

// place gives the loader its resolved modules.
func (r *resolver) place() {
	p := r.part
	var resolved []*module
	var unresolved []string
	for _, m := range r.observable {
		if m.element.Group, m.element.Module = 0, m.Name; !r.resolved[m] {
			unresolved = append(unresolved, m.Name)
			continue
		}
		r.loader.Path, resolved = append(r.loader.Path, m.element), append(resolved, m)
		if m.Name == p.Launch.MainModule && m.MainClass != 0 && len(p.mainClasses)+len(p.Launch.Entries) == 0 {
			p.mainClasses, p.mainNamedBy = []string{m.MainClass.Binary()}, "the module "+m.Name
		}
	}
	r.checkPackages(resolved)
	if len(unresolved) > 0 {
		p.Notef("nothing requires these modules, so they are left out: %s", strings.Join(unresolved, ", "))
	}
}

func (r *resolver) find(name string) *module {
	if i := slices.IndexFunc(r.observable, func(m *module) bool { return m.Name == name }); i >= 0 {
		return r.observable[i]
	}
	return nil
}

// isInJDK takes the word of a name for a release that is newer than the tables.
func (r *resolver) isInJDK(name string) bool {
	return r.part.jdkModules[name] != nil || r.part.graph.StandIn != 0 && (strings.HasPrefix(name, "jdk.") || strings.HasPrefix(name, "java."))
}

// report adds a defect of the modules.
func (r *resolver) report(d model.Defect, modules ...*module) {
	d.Loader = r.loader.Loader
	for _, m := range modules {
		d.Sources, d.Modules = append(d.Sources, m.element.Source), append(d.Modules, m.Name)
	}
	r.part.AddDefect(d)
}

func (r *resolver) observe(m *module) {
	classes, first := m.element.Source.Classes, r.find(m.Name)
	if m.fault.Kind != 0 {
		// It stays on the path, so that this is its only finding.
		m.fault.Throws = findException
		r.report(m.fault, m)
	}
	switch {
	case r.part.jdkModules[m.Name] != nil:
		r.report(model.Defect{Kind: model.ModuleOfJDK, Classes: classes}, m)
	case first == nil:
		r.observable = append(r.observable, m)
	case m.element.Group != 0 && m.element.Group == first.element.Group:
		r.report(model.Defect{Kind: model.ModuleTwice, Classes: classes, Throws: findException}, first, m)
	default:
		r.report(model.Defect{Kind: model.ModuleHidden, Classes: classes}, m, first)
	}
}

// resolveRoots takes every module for a root unless the launch names some, or is whole without them.
func (r *resolver) resolveRoots(roots []string) {
	all := slices.Contains(roots, "ALL-MODULE-PATH") || !r.part.Launch.Starts && !slices.ContainsFunc(roots, func(root string) bool { return !r.isInJDK(root) })
	for _, m := range r.observable {
		if all || slices.Contains(roots, m.Name) {
			r.resolve(m)
		}
	}
	for _, root := range roots {
		switch {
		case r.find(root) != nil, r.isInJDK(root), strings.HasPrefix(root, "ALL-"):
		case len(r.loader.modules) == 0 && r.part.graph.PlatformGuessed:
			r.part.Notef("the module %s is left out, since %s has none of that name", root, model.PlatformName(r.part.graph.Platform))
		default:
			r.Fail(root, fmt.Errorf("the module path has no module of this name, nor has %s", model.PlatformName(r.part.graph.Platform)))
		}
	}
}

func (r *resolver) resolve(m *module) {
	if r.resolved[m] {
		return
	}
	r.resolved[m] = true
	for _, service := range m.Uses {
		r.used[service.Binary()] = true
	}
	for _, other := range r.observable {
		if m.automatic && other.automatic {
			r.resolve(other)
		}
	}
	for _, requirement := range m.Requires {
		switch required := r.find(requirement.Module); {
		case requirement.Static:
		case required != nil:
			r.resolve(required)
		case r.isInJDK(requirement.Module):
			r.jdkRoots = append(r.jdkRoots, requirement.Module)
		default:
			r.report(model.Defect{Kind: model.MissingModule, Expected: requirement.Module, Throws: findException}, m)
		}
	}
}

// bindServices resolves the providers of the services in use, and reports whether there were any.
func (r *resolver) bindServices() (grew bool) {
	for _, m := range r.observable {
		for _, provision := range m.Provides {
			if !r.resolved[m] && r.used[provision.Service.Binary()] {
				r.resolve(m)
				grew = true
			}
		}
	}
	return grew
}
