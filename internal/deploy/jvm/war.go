package jvm

import (
	"path"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	"github.com/cldoctor/cldoctor/model"
)

const (
	webClasses   = "WEB-INF/classes/"
	webLibraries = "WEB-INF/lib/"
	webLoader    = "webapp"
)

// draftWar plans a war in a container, which is Tomcat unless one is named.
func (b *Planner) draftWar(war *archive.Archive, c *config.Container) {
	if c == nil {
		c = b.Config.Containers[config.Tomcat]
	}
	p := b.partFor(war)
	b.Mark(plan.Understood, p.inputs...)
	h := b.install(p, c, nil)
	switch c.Family {
	case config.Tomcat:
		h.switched = b.delegates(p, b.fileIn(war, "META-INF/context.xml"), h.switched)
	case config.Jetty:
		h.switched = b.hasParentPriority(war)
	}
	h.application = b.deployWar(p, h, webLoader, h.top(), war)
}

// deployWar adds the loader of a war's classes and libraries.
func (b *Planner) deployWar(p *part, h *host, name string, parent *loader, war *archive.Archive) *loader {
	isLibrary := func(name string) bool { return strings.HasSuffix(name, ".jar") }
	if h.Family == config.Jetty {
		isLibrary = func(name string) bool { return archive.HasExtension(name, ".jar", ".zip") }
	}
	jars := war.FilesIn(webLibraries, isLibrary)
	entries := b.OpenNested(war, jars...)
	// Jetty sorts them. The servlet specification gives no order.
	if h.Family != config.Jetty {
		entries = b.Unordered(entries)
	}
	if war.HasUnder(webClasses) {
		entries = append(b.OpenNested(war, webClasses), entries...)
	}
	l := b.deploy(p, h, name, parent, entries)
	l.war, l.descriptor = war, b.readDescriptor(war, plan.WebXML)
	for e := range war.Entries() {
		if _, taken := slices.BinarySearch(jars, e.Name); !taken && strings.HasPrefix(e.Name, webLibraries) && !plan.IsFolder(e.Name) && archive.HasExtension(e.Name, ".jar", ".zip") {
			b.reportStray(p, l, war, e.Name)
		}
	}
	return l
}

// reportStray reports a jar under WEB-INF/lib that the container does not take for a library.
func (b *Planner) reportStray(p *part, l *loader, war *archive.Archive, name string) {
	a, err := war.Nested(name)
	if err != nil {
		return // the container does not open it either
	}
	d := model.Defect{Kind: model.LibraryMisnamed}
	if path.Dir(name)+"/" != webLibraries {
		d = model.Defect{Kind: model.LibraryInSubdirectory, Expected: webLibraries}
	}
	p.skipped = append(p.skipped, skipped{l, a, d})
}

// skipped is an archive that is meant for a loader, and the defect if that does not have it.
type skipped struct {
	loader *loader
	*archive.Archive
	defect model.Defect
}

func (p *part) reportSkipped(s skipped) {
	release, d := p.graph.Platform.Level(), s.defect
	source := s.LenientSource(release)
	if s.loader.ElementOf(s.Source(release)) == nil && (len(source.Classes) > 0 || d.Stops()) {
		d.Loader, d.Sources, d.Classes = s.loader.Loader, []*model.Source{source}, source.Classes
		p.AddDefect(d)
	}
}
