package jvm

import (
	"path"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/archive"
	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/model"
)

const (
	webClasses   = "WEB-INF/classes/"
	webLibraries = "WEB-INF/lib/"
	webLoader    = "webapp"
)

// draftWar plans a war in a container, which is Tomcat unless one is named.
func (b *builder) draftWar(war *archive.Archive, c *config.Container) {
	if c == nil {
		c = b.Config.Containers[config.Tomcat]
	}
	p := b.planFor(war)
	h := b.install(p, c, nil)
	switch c.Family {
	case config.Tomcat:
		h.switched = b.delegates(p, b.fileIn(war, "META-INF/context.xml"), h.switched)
	case config.Jetty:
		h.switched = b.hasParentPriority(war)
	}
	l := b.deployWar(p, h, webLoader, h.top(), war)
	descriptor := b.readDescriptor(war, webXML)
	p.later(func() {
		if b.settle(p, h, l, descriptor); h.Collated {
			b.collateLibraries(l, p.graph.Platform.Level())
		}
		b.noteForeignNamespace(p, l, descriptor)
		b.addWebRoots(p, l, war, descriptor)
	})
}

// deployWar adds the loader of a war's classes and libraries.
func (b *builder) deployWar(p *plan, h *host, name string, parent *loader, war *archive.Archive) *loader {
	isLibrary := func(name string) bool { return strings.HasSuffix(name, ".jar") }
	if h.Family == config.Jetty {
		isLibrary = func(name string) bool { return hasSuffixFold(name, ".jar", ".zip") }
	}
	jars := filesIn(war, webLibraries, isLibrary)
	entries := b.openNested(war, jars...)
	// Jetty sorts them. The servlet specification gives no order.
	if h.Family != config.Jetty {
		entries = b.unordered(entries)
	}
	if hasFileUnder(war, webClasses) {
		entries = append(b.openNested(war, webClasses), entries...)
	}
	l := b.deploy(p, h, name, parent, entries)
	for e := range war.Entries() {
		if _, taken := slices.BinarySearch(jars, e.Name); !taken && strings.HasPrefix(e.Name, webLibraries) && !isFolder(e.Name) && hasSuffixFold(e.Name, ".jar", ".zip") {
			b.reportStray(p, l, war, e.Name)
		}
	}
	return l
}

// reportStray reports a jar under WEB-INF/lib that the container does not take for a library.
func (b *builder) reportStray(p *plan, l *loader, war *archive.Archive, name string) {
	a, err := war.Nested(name)
	if err != nil {
		return // the container does not open it either
	}
	d := model.Defect{Kind: model.LibraryMisnamed}
	if path.Dir(name)+"/" != webLibraries {
		d = model.Defect{Kind: model.LibraryInSubdirectory, Expected: webLibraries}
	}
	p.later(func() { p.skipped(l, a, d) })
}

// skipped reports an archive with classes that is not on the loader's path, though it is meant to be.
func (p *plan) skipped(l *loader, a *archive.Archive, d model.Defect) {
	source := a.LenientSource(p.graph.Platform.Level())
	if positionOf(l.Loader, a.Source(p.graph.Platform.Level())) >= 0 || len(source.Classes) == 0 && d.Throws == "" {
		return
	}
	d.Loader, d.Sources, d.Classes = l.Loader, []*model.Source{source}, source.Classes
	p.defect(d)
}
