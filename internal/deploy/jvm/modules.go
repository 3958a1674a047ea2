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
	*builder
	plan   *plan
	loader *loader
	// observable has the first module of each name, in path order.
	observable []*module
	resolved   map[*module]bool
}

// resolveModules returns the path elements of the modules that the JVM resolves.
// The others are invisible, and so conflict with nothing.
func (b *builder) resolveModules(p *plan, l *loader) ([]model.Element, error) {
	if len(l.modules) == 0 {
		return nil, nil
	}
	release := p.graph.Platform.Level()
	if release < 9 {
		return nil, fmt.Errorf("a module path needs Java 9 or later, not %d", release)
	}
	r := &resolver{builder: b, plan: p, loader: l, resolved: map[*module]bool{}}
	for _, e := range l.modules {
		if m := b.describeModule(e, release); m != nil {
			r.observe(m)
		}
	}
	r.resolveRoots(slices.Concat(b.launch.modules, p.settings.AddModules))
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
		p.notef("nothing requires these modules, so they are left out: %s", strings.Join(unresolved, ", "))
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

// report adds a defect. It stops the start-up if it throws.
func (r *resolver) report(d model.Defect, modules ...*module) {
	d.Loader, d.Severity = r.loader.Loader, model.Warning
	if d.Throws != "" {
		d.Severity = model.Error
	}
	for _, m := range modules {
		d.Sources = append(d.Sources, m.element.Source)
	}
	r.plan.defect(d)
}

func (r *resolver) observe(m *module) {
	source, first := m.element.Source, r.find(m.Name)
	hidden := model.Defect{Rule: unloadableCode, Subject: "module name", Classes: source.Classes}
	if m.fault != "" {
		// It stays on the path, so that this is its only finding.
		r.report(model.Defect{
			Rule: unloadableCode, Subject: "automatic module", Throws: findException, Fix: m.cure,
			Message: fmt.Sprintf("the JVM does not start with %s on the module path, because %s", source.Name, m.fault),
		}, m)
	}
	switch {
	case slices.Contains(r.Config.List("jdk-modules"), m.Name):
		hidden.Message = fmt.Sprintf("the JVM ignores %s, because the JDK has a module named %s", source.Name, m.Name)
		hidden.Fix = "remove " + source.Name
		r.report(hidden, m)
	case first == nil:
		r.observable = append(r.observable, m)
	case m.element.Group != 0 && m.element.Group == first.element.Group:
		hidden.Rule, hidden.Throws, hidden.Fix = "duplicate-class", findException, "remove one of them"
		hidden.Message = fmt.Sprintf("the JVM does not start, because %s and %s are both the module %s", first.element.Source.Name, source.Name, m.Name)
		r.report(hidden, first, m)
	default:
		hidden.Message = fmt.Sprintf("the JVM ignores %s, because %s comes first and is also the module %s", source.Name, first.element.Source.Name, m.Name)
		hidden.Fix = "remove one of them"
		r.report(hidden, m, first)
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
			r.fail(root, errors.New("the module path has no module of this name"))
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
			r.report(model.Defect{
				Rule: "missing-class", Subject: "module " + requirement.Module, Throws: findException,
				Message: fmt.Sprintf("the JVM does not start, because %s requires the module %s, which is not on the module path", m.element.Source.Name, requirement.Module),
				Fix:     "add the jar of " + requirement.Module + " to the module path",
			}, m)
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
			if !r.resolved[m] && (used[provision.Service] || r.plan.graph.Platform.Locate(provision.Service) != model.NoTier) {
				r.resolve(m)
				grew = true
			}
		}
	}
	return grew
}
