package jvm

import (
	"encoding/xml"
	"path"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	"github.com/cldoctor/cldoctor/internal/format/servicefile"
	"github.com/cldoctor/cldoctor/internal/outline"
	"github.com/cldoctor/cldoctor/model"
)

const fragmentXML = "META-INF/web-fragment.xml"

// webDescriptor is a web.xml or a web-fragment.xml.
type webDescriptor struct {
	XMLName  xml.Name
	Version  string `xml:"version,attr"`
	Complete string `xml:"metadata-complete,attr"`
	Name     string `xml:"name"`
	Ordering *struct {
		Names  []string  `xml:"name"`
		Others *struct{} `xml:"others"`
	} `xml:"absolute-ordering"`
	Servlets  []string `xml:"servlet>servlet-class"`
	Filters   []string `xml:"filter>filter-class"`
	Listeners []string `xml:"listener>listener-class"`
}

// readDescriptor returns an empty descriptor where there is none.
func (b *Planner) readDescriptor(a *archive.Archive, name string) *webDescriptor {
	var d webDescriptor
	if !b.parseXML(b.fileIn(a, name), &d) {
		return &webDescriptor{}
	}
	return &d
}

// admits reports whether the container looks into the jar with this fragment.
func (d *webDescriptor) admits(fragment *webDescriptor) bool {
	isNamed := func(name string) bool { return strings.TrimSpace(name) == strings.TrimSpace(fragment.Name) }
	return d.Ordering == nil || d.Ordering.Others != nil || slices.ContainsFunc(d.Ordering.Names, isNamed)
}

// addWebRoots adds what the container instantiates by itself. war is nil for loose jars.
func (b *Planner) addWebRoots(p *part, l *loader, war *archive.Archive, d *webDescriptor) {
	if war != nil {
		p.addDescribed(l, d, plan.WebXML, asWhole(war))
	}
	release := p.graph.Platform.Level()
	scanned := map[*model.Source]bool{}
	for _, e := range l.entries {
		source, fragment := e.SourceAt(release), &webDescriptor{}
		if e.Format == archive.Zip && (!isTrue(d.Complete) || d.Ordering != nil) {
			fragment = b.readDescriptor(e.Archive, fragmentXML)
		}
		if e.Format == archive.Zip && !d.admits(fragment) {
			continue
		}
		for _, service := range b.Config.List("web-services") {
			if b.servedBy(p, l, service) {
				p.rootAll(listedNames(b.fileIn(e.Archive, servicefile.Folder+service)), l, model.StartupRoot, servicefile.Folder+service, source)
			}
		}
		if !isTrue(d.Complete) {
			p.addDescribed(l, fragment, fragmentXML, source)
			scanned[source] = !isTrue(fragment.Complete)
		}
	}
	annotations := nameSet(b.Config.List("web-annotations"))
	for _, e := range b.parsedPath(l.Loader) {
		if !scanned[e.Source] {
			continue
		}
		for _, index := range outline.UsersIn(e.Source, func(name model.Name) bool { return annotations[name] }) {
			class, err := e.Source.Content.Class(index)
			for i := 0; err == nil && i < len(class.Annotations); i++ {
				if annotation := class.Annotations[i]; annotations[annotation] && b.servedBy(p, l, annotation.Binary()) {
					p.root(class.Name.Binary(), l.Loader, model.ComponentRoot, "@"+path.Base(annotation.String()), e.Source)
				}
			}
		}
	}
}

// servedBy reports whether the container knows a type. One for jakarta pays no heed to javax, and the reverse.
func (b *Planner) servedBy(p *part, l *loader, class string) bool {
	isOfServletAPI := strings.HasPrefix(class, javax+".servlet.") || strings.HasPrefix(class, jakarta+".servlet.")
	return !isOfServletAPI || p.graph.Lookup(l.Parent, model.ClassName(class)).Found()
}

func (p *part) addDescribed(l *loader, d *webDescriptor, namedBy string, source *model.Source) {
	// A broken filter or listener stops the application; a broken servlet only itself.
	p.rootAll(slices.Concat(d.Listeners, d.Filters), l, model.StartupRoot, namedBy, source)
	p.rootAll(d.Servlets, l, model.ComponentRoot, namedBy, source)
}

// rootAll passes over what is no class name, such as a placeholder that the server fills in.
func (p *part) rootAll(classes []string, l *loader, kind model.RootKind, namedBy string, source *model.Source) {
	for _, class := range classes {
		if class = strings.TrimSpace(class); class != "" && !strings.ContainsAny(class, "{}&;/ \t\n") {
			p.root(class, l.Loader, kind, namedBy, source)
		}
	}
}
