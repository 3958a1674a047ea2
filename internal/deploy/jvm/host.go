package jvm

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/config"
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
}

func (h *host) top() *loader { return h.loaders[len(h.loaders)-1] }

// install adds the container's loaders to a plan. extra is put on its class path.
func (b *builder) install(p *plan, c *config.Container, extra []entry) *host {
	h := &host{Container: c, home: p.settings.ContainerHome}
	p.reflective, p.host = true, h
	if c.Family == config.Tomcat {
		b.installTomcat(p, h)
	} else {
		name := "server"
		if c.Family != "" && !isWebServer(c) {
			name = c.Family
		}
		h.loaders = []*loader{p.add(name, b.kind("app"), nil, b.installedLibraries(h))}
	}
	if h.home != "" && !slices.ContainsFunc(h.loaders, func(l *loader) bool { return len(l.entries) > 0 }) && len(filesMatching(h.home, c.RecognisedBy)) == 0 {
		b.fail(h.home, errors.New("no jar of "+c.Title+" is installed here"))
	}
	h.top().entries = append(h.top().entries, provided(slices.Concat(extra, b.expandFlat(names(p.settings.ContainerClassPath), asJava)))...)
	return h
}

func (b *builder) installedLibraries(h *host) []entry {
	if h.home == "" {
		return nil
	}
	globs := h.Libraries
	if globs == nil {
		globs = []string{"*.jar", "lib/*.jar"}
	}
	entries := provided(b.openPaths(filesMatching(h.home, globs)))
	if h.Unordered {
		return b.unordered(entries)
	}
	return entries
}

// deploy adds a loader of the application under the container's.
func (b *builder) deploy(p *plan, h *host, name string, parent *loader, entries []entry) *loader {
	l := p.add(name, b.applicationKind(h), parent, entries)
	l.ignoresClassPath = h.Family == config.Tomcat
	return l
}

func (b *builder) applicationKind(h *host) *model.Kind {
	if h.switched {
		return b.kind(cmp.Or(h.SwitchedKind, h.Kind))
	}
	return b.kind(h.Kind)
}

// settle completes the container once the application's classes are known. It
// has to come before any lookup, since it adds to a loader's path.
func (b *builder) settle(p *plan, h *host, application *loader, descriptor *webDescriptor) {
	why := ""
	if h.Javax != "" {
		namespace := cmp.Or(bundledNamespace(h.loaders), b.usedNamespace([]*loader{application}, descriptor))
		if namespace != "" {
			why = ", for " + namespace + ".servlet"
		}
		h.Container = b.versionFor(h.Container, namespace)
		application.Kind = b.applicationKind(h)
	}
	for _, pkg := range h.Opens {
		p.graph.Opened = append(p.graph.Opened, model.ClassName(pkg))
	}
	switch {
	case h.holdsAPI():
		p.notef("deployed in %s at %s", h.Title, h.home)
	case len(h.API)+len(h.Provides) == 0:
	case h.home != "":
		p.notef("deployed in %s%s; its API is not in %s, and is taken as given", h.Title, why, h.home)
		assume(h.top().Loader, h.Title, h.assumedClasses(p))
	default:
		p.notef("deployed in %s%s; --container-home would check against its own jars", h.Title, why)
		assume(h.top().Loader, h.Title, h.assumedClasses(p))
	}
}

// noteForeignNamespace explains the failures of an application that is written for the other servlet API.
func (b *builder) noteForeignNamespace(p *plan, l *loader, d *webDescriptor) {
	hasAPI := func(namespace string) bool {
		return p.graph.Lookup(l.Loader, model.ClassName(namespace+".servlet.Servlet")).Found()
	}
	if b.LookupsOnly || hasAPI(javax) == hasAPI(jakarta) {
		return
	}
	if used := b.usedNamespace([]*loader{l}, d); used != "" && !hasAPI(used) {
		p.notef("%s is written for %s.servlet, which %s does not have", p.name, used, p.host.Title)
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
func (h *host) assumedClasses(p *plan) model.Patterns {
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
