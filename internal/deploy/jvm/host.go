package jvm

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	"github.com/cldoctor/cldoctor/model"
)

// host is a container as one deployable meets it.
type host struct {
	*config.Container
	// home is empty if the installation is not at hand.
	home string
	// loaders are the container's own; the last is the parent of the application.
	loaders []*loader
	// switched says that the container's setting reverses the application's order.
	switched bool
	// application is the loader whose code chooses the version, by the servlet API in namespace.
	application *loader
	namespace   string
	// job is that loader too, unless it holds a web application or an ear.
	job *loader
}

func (h *host) top() *loader { return h.loaders[len(h.loaders)-1] }

// install adds the container's loaders to a plan. extra is put on its class path.
func (b *Planner) install(p *part, c *config.Container, extra []plan.Entry) *host {
	h := &host{Container: c, home: p.Settings.ContainerHome}
	p.reflective, p.host = true, h
	if c.Family == config.Tomcat {
		b.installTomcat(p, h)
	} else {
		name := "server"
		if c.Family != "" && !isWebServer(c) {
			name = c.Family
		}
		h.loaders = []*loader{p.add(name, b.Kind("app"), nil, b.installedLibraries(h))}
	}
	if h.home != "" && !slices.ContainsFunc(h.loaders, func(l *loader) bool { return len(l.entries) > 0 }) && len(plan.FilesMatching(h.home, c.RecognisedBy)) == 0 {
		b.Fail(h.home, errors.New("no jar of "+c.Title+" is installed here"))
	}
	h.top().entries = append(h.top().entries, plan.Provided(slices.Concat(extra, b.ExpandFlat(config.Names(p.Settings.ContainerClassPath), plan.AsJava)))...)
	return h
}

func (b *Planner) installedLibraries(h *host) []plan.Entry {
	if h.home == "" {
		return nil
	}
	globs := h.Libraries
	if globs == nil {
		globs = []string{"*.jar", "lib/*.jar"}
	}
	entries := plan.Provided(b.OpenPaths(plan.FilesMatching(h.home, globs)))
	if h.Unordered {
		return b.Unordered(entries)
	}
	return entries
}

// deploy adds a loader of the application under the container's.
func (b *Planner) deploy(p *part, h *host, name string, parent *loader, entries []plan.Entry) *loader {
	return p.add(name, b.applicationKind(h), parent, entries)
}

func (b *Planner) applicationKind(h *host) *model.Kind {
	if h.switched {
		return b.Kind(cmp.Or(h.SwitchedKind, h.Kind))
	}
	return b.Kind(h.Kind)
}

// chooseVersion gives a loader the kind and the order of jars of the container's
// version that its code is written for. The loaders above it have their paths.
func (b *Planner) chooseVersion(p *part, l *loader) {
	h, general := p.host, b.Config.Containers[b.Config.Kinds[l.Kind.Name].StandsFor]
	switch {
	case h == nil && general != nil && b.namespaceFor(p, l) == javax:
		l.Kind = b.Kind(b.versionFor(general, javax).Kind)
	case h == nil || l != h.application:
		return
	case h.Javax != "":
		h.namespace = b.namespaceFor(p, l)
		h.Container = b.versionFor(h.Container, h.namespace)
		l.Kind = b.applicationKind(h)
	}
	if l.war != nil && h.Collated {
		collateLibraries(l)
	}
}

// completeHost adds what the container has beyond its installed jars.
func (p *part) completeHost() {
	h, why := p.host, ""
	if h.namespace != "" {
		why = ", for " + h.namespace + ".servlet"
	}
	for _, pkg := range h.Opens {
		p.graph.Opened = append(p.graph.Opened, model.ClassName(pkg))
	}
	switch {
	case h.holdsAPI():
		p.Notef("deployed in %s at %s", h.Title, h.home)
	case len(h.API)+len(h.Provides) == 0:
	case h.home != "":
		p.Notef("deployed in %s%s; its API is not in %s, and is taken as given", h.Title, why, h.home)
		plan.Assume(h.top().Loader, h.Title, h.assumedClasses(p))
	default:
		p.Notef("deployed in %s%s; --container-home would check against its own jars", h.Title, why)
		plan.Assume(h.top().Loader, h.Title, h.assumedClasses(p))
	}
}

// noteForeignNamespace explains the failures of an application that is written for the other servlet API.
func (b *Planner) noteForeignNamespace(p *part, l *loader) {
	hasAPI := func(namespace string) bool {
		return p.graph.Lookup(l.Loader, model.ClassName(namespace+".servlet.Servlet")).Found()
	}
	if b.LookupsOnly || l.war == nil || l.shared != nil || hasAPI(javax) == hasAPI(jakarta) {
		return
	}
	if used := b.usedNamespace(l.Path, l.descriptor); used != "" && !hasAPI(used) {
		p.Notef("%s is written for %s.servlet, which %s does not have", p.Name, used, p.host.Title)
	}
}

// holdsAPI reports whether the installation has the container itself, and not only additions to it.
func (h *host) holdsAPI() bool {
	for _, l := range h.loaders {
		for _, e := range l.Path {
			if h.home != "" && slices.ContainsFunc(e.Source.Classes, model.Patterns(h.API).Match) {
				return true
			}
		}
	}
	return false
}

// assumedClasses returns the container's API, and what else it may provide
// outside the packages that the application brings itself.
func (h *host) assumedClasses(p *part) model.Patterns {
	api, provides := model.Patterns(h.API), model.Patterns(h.Provides)
	var brought []string
	seen := map[model.Name]bool{}
	for _, l := range p.loaders {
		for _, e := range l.Path {
			for _, class := range e.Source.Classes {
				if pkg := class.Package(); !seen[pkg] && !api.Match(class) {
					if seen[pkg] = true; provides.Match(class) {
						brought = append(brought, "-"+strings.TrimPrefix(pkg.Binary()+".*;", "."))
					}
				}
			}
		}
	}
	slices.Sort(brought)
	// Of two patterns of one length, the earlier decides.
	return slices.Concat(api, brought, provides)
}
