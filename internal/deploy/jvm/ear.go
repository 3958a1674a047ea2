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
	applicationXML    = "META-INF/application.xml"
	applicationServer = "application-server"
)

// earDescriptor is an application.xml, or what stands for it.
type earDescriptor struct {
	Wars       []string `xml:"module>web>web-uri"`
	Beans      []string `xml:"module>ejb"`
	Clients    []string `xml:"module>java"`
	Connectors []string `xml:"module>connector"`
	Libraries  *string  `xml:"library-directory"`
}

// draftEar plans the shape that most servers give an ear: one loader for the
// libraries and the beans, which every module may call, and one for each war and client.
func (b *builder) draftEar(ear *archive.Archive, c *config.Container) {
	p := b.planFor(ear)
	if c == nil || c.Family != "" {
		if c != nil {
			p.notef("%s takes no ear", c.Title)
		}
		c, p.settings.ContainerHome = b.Config.Containers[applicationServer], ""
	}
	d := b.describeEar(ear)
	h := b.install(p, c, nil)
	shared := p.add("ear", b.kind("parent-first"), h.top(), b.sharedEntries(ear, d))
	p.later(func() { b.settle(p, h, shared, nil) })
	for _, war := range b.openModules(ear, d.Wars) {
		l := b.deployWar(p, h, p.moduleName(war), shared, war.Archive)
		l.entries = append(l.entries, b.nestedClassPath(war)...)
		descriptor := b.readDescriptor(war.Archive, webXML)
		p.later(func() {
			dropShared(l, shared)
			b.addWebRoots(p, l, war.Archive, descriptor)
		})
	}
	for _, client := range b.openModules(ear, d.Clients) {
		client.own = true
		l := b.deploy(p, h, p.moduleName(client), shared, []entry{client})
		p.later(func() {
			dropShared(l, shared)
			p.rootAll([]string{client.Attribute("Main-Class")}, l, model.EntryRoot, "Main-Class", client.source(p.graph.Platform.Level()))
		})
	}
}

// describeEar reads the descriptor or, as a server does without one, goes by the names of the files.
func (b *builder) describeEar(ear *archive.Archive) *earDescriptor {
	d := &earDescriptor{}
	if b.parseXML(b.fileIn(ear, applicationXML), d) && len(d.Wars)+len(d.Beans)+len(d.Clients)+len(d.Connectors) > 0 {
		return d
	}
	var children []string
	for e := range ear.Entries() {
		child, _, _ := strings.Cut(e.Name, "/")
		children = append(children, child)
	}
	slices.Sort(children)
	var jars []string
	for _, child := range slices.Compact(children) {
		switch path.Ext(child) {
		case ".war":
			d.Wars = append(d.Wars, child)
		case ".rar":
			d.Connectors = append(d.Connectors, child)
		case ".jar":
			jars = append(jars, child)
		}
	}
	for _, jar := range b.openModules(ear, jars) {
		if jar.Attribute("Main-Class") != "" && !jar.Has("META-INF/ejb-jar.xml") {
			d.Clients = append(d.Clients, jar.inner)
		} else {
			d.Beans = append(d.Beans, jar.inner)
		}
	}
	return d
}

func (b *builder) openModules(ear *archive.Archive, uris []string) []entry {
	var names []string
	for _, uri := range uris {
		if name := insideEar(uri); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	modules := b.openNested(ear, names...)
	b.placed = append(b.placed, archivesOf(modules)...)
	return modules
}

func insideEar(uri string) string {
	return strings.TrimPrefix(path.Clean("/"+strings.TrimSpace(uri)), "/")
}

// sharedEntries returns what every module can see. No specification orders it.
func (b *builder) sharedEntries(ear *archive.Archive, d *earDescriptor) []entry {
	isJar := func(name string) bool { return strings.HasSuffix(name, ".jar") }
	var entries []entry
	switch {
	case d.Libraries == nil:
		entries = b.openNested(ear, filesIn(ear, "lib/", isJar)...)
	case strings.TrimSpace(*d.Libraries) != "":
		entries = b.openNested(ear, filesIn(ear, strings.TrimPrefix(insideEar(*d.Libraries)+"/", "/"), isJar)...)
	}
	for _, beans := range b.openModules(ear, d.Beans) {
		beans.own = true
		entries = append(entries, beans)
	}
	for _, connector := range b.openModules(ear, d.Connectors) {
		for e := range connector.Entries() {
			if isJar(e.Name) {
				entries = append(entries, b.openNested(connector.Archive, e.Name)...)
			}
		}
	}
	return b.unordered(entries)
}

// moduleName names a module's loader without its version, which a fingerprint must not hold.
func (p *plan) moduleName(module entry) string {
	name := outline(module.Archive).Library
	if extension := path.Ext(module.inner); !strings.HasSuffix(name, extension) {
		name += extension
	}
	if slices.ContainsFunc(p.loaders, func(l *loader) bool { return l.Name == name }) {
		return module.inner
	}
	return name
}

// dropShared takes off a module's path what its Class-Path names and the ear has
// already. It is one file, and so no second copy.
func dropShared(l, shared *loader) {
	l.Path = slices.DeleteFunc(l.Path, func(e model.Element) bool { return positionOf(shared.Loader, e.Source) >= 0 })
}
