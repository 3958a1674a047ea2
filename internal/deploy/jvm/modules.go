package jvm

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/model"
)

const findException = "FindException"

// resolver resolves one loader's module path as the JVM does at start-up.
type resolver struct {
	*Planner
	part   *part
	loader *loader
	// observable has the first module of each name, in path order.
	observable []*module
	resolved   map[*module]bool
}

// resolveModules returns the path elements of the modules that the JVM resolves.
// The others are invisible, and so conflict with nothing.
func (b *Planner) resolveModules(p *part, l *loader) ([]model.Element, error) {
	if len(l.modules) == 0 {
		return nil, nil
	}
	release := p.graph.Platform.Level()
	if release < 9 {
		return nil, fmt.Errorf("a module path needs Java 9 or later, not %d", release)
	}
	r := &resolver{Planner: b, part: p, loader: l, resolved: map[*module]bool{}}
	for _, e := range l.modules {
		if m := b.describeModule(e, release); m != nil {
			r.observe(m)
		}
	}
	r.resolveRoots(slices.Concat(b.Launch.Modules, p.Settings.AddModules))
	for r.bindServices() {
	}
	var path []model.Element
	var resolved []*module
	var unresolved []string
	for _, m := range r.observable {
		if m.element.Group, m.element.Module = 0, m.Name; r.resolved[m] {
			path, resolved = append(path, m.element), append(resolved, m)
		} else {
			unresolved = append(unresolved, m.Name)
		}
	}
	r.checkPackages(resolved)
	if len(unresolved) > 0 {
		p.Notef("nothing requires these modules, so they are left out: %s", strings.Join(unresolved, ", "))
	}
	return path, nil
}

func (r *resolver) find(name string) *module {
	if i := slices.IndexFunc(r.observable, func(m *module) bool { return m.Name == name }); i >= 0 {
		return r.observable[i]
	}
	return nil
}

func (r *resolver) isInJDK(name string) bool {
	return strings.HasPrefix(name, "jdk.") || slices.Contains(r.Config.List("jdk-modules"), name)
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
	case slices.Contains(r.Config.List("jdk-modules"), m.Name):
		r.report(model.Defect{Kind: model.ModuleOfJDK, Classes: classes}, m)
	case first == nil:
		r.observable = append(r.observable, m)
	case m.element.Group != 0 && m.element.Group == first.element.Group:
		r.report(model.Defect{Kind: model.ModuleTwice, Classes: classes, Throws: findException}, first, m)
	default:
		r.report(model.Defect{Kind: model.ModuleHidden, Classes: classes}, m, first)
	}
}

// resolveRoots takes every module for a root unless the launch names some.
func (r *resolver) resolveRoots(roots []string) {
	for _, m := range r.observable {
		if len(roots) == 0 || slices.Contains(roots, "ALL-MODULE-PATH") || slices.Contains(roots, m.Name) {
			r.resolve(m)
		}
	}
	for _, root := range roots {
		if r.find(root) == nil && !r.isInJDK(root) && !strings.HasPrefix(root, "ALL-") {
			r.Fail(root, errors.New("the module path has no module of this name"))
		}
	}
}

func (r *resolver) resolve(m *module) {
	if r.resolved[m] {
		return
	}
	r.resolved[m] = true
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
		case !r.isInJDK(requirement.Module):
			r.report(model.Defect{Kind: model.MissingModule, Expected: requirement.Module, Throws: findException}, m)
		}
	}
}

// bindServices resolves the providers of the services in use, and reports whether there were any.
func (r *resolver) bindServices() (grew bool) {
	used := map[model.Name]bool{}
	for m := range r.resolved {
		for _, service := range m.Uses {
			used[service] = true
		}
	}
	for _, m := range r.observable {
		for _, provision := range m.Provides {
			// The JDK uses the services that it declares.
			if !r.resolved[m] && (used[provision.Service] || r.part.graph.Platform.Locate(provision.Service) != model.NoTier) {
				r.resolve(m)
				grew = true
			}
		}
	}
	return grew
}
