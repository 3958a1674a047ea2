package jvm

import (
	"path"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
)

const applicationServer = "application-server"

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
func (b *Planner) draftEar(ear *archive.Archive, c *config.Container) {
	p := b.partFor(ear)
	if c == nil || c.Family != "" {
		if c != nil {
			p.Notef("%s takes no ear", c.Title)
		}
		c, p.Settings.ContainerHome = b.Config.Containers[applicationServer], ""
	}
	d := b.describeEar(ear)
	h := b.install(p, c, nil)
	shared := p.add("ear", b.Kind("parent-first"), h.top(), b.sharedEntries(ear, d))
	h.application = shared
	for _, war := range b.openModules(ear, d.Wars) {
		l := b.deployWar(p, h, p.moduleName(war), shared, war.Archive)
		l.shared, l.entries = shared, append(l.entries, b.nestedClassPath(war)...)
	}
	for _, client := range b.openModules(ear, d.Clients) {
		client.Own = true
		b.deploy(p, h, p.moduleName(client), shared, []plan.Entry{client}).shared = shared
	}
}

// describeEar reads the descriptor or, as a server does without one, goes by the names of the files.
func (b *Planner) describeEar(ear *archive.Archive) *earDescriptor {
	d := &earDescriptor{}
	if b.parseXML(b.fileIn(ear, plan.ApplicationXML), d) && len(d.Wars)+len(d.Beans)+len(d.Clients)+len(d.Connectors) > 0 {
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
			d.Clients = append(d.Clients, jar.Inner)
		} else {
			d.Beans = append(d.Beans, jar.Inner)
		}
	}
	return d
}

func (b *Planner) openModules(ear *archive.Archive, uris []string) []plan.Entry {
	names := make([]string, len(uris))
	for i, uri := range uris {
		names[i] = insideEar(uri)
	}
	modules := b.OpenNested(ear, plan.Unique(names)...)
	b.Mark(plan.Placed, modules...)
	return modules
}

func insideEar(uri string) string {
	return strings.TrimPrefix(path.Clean("/"+strings.TrimSpace(uri)), "/")
}

// sharedEntries returns what every module can see. No specification orders it.
func (b *Planner) sharedEntries(ear *archive.Archive, d *earDescriptor) []plan.Entry {
	isJar := func(name string) bool { return strings.HasSuffix(name, ".jar") }
	var entries []plan.Entry
	switch {
	case d.Libraries == nil:
		entries = b.OpenNested(ear, ear.FilesIn("lib/", isJar)...)
	case strings.TrimSpace(*d.Libraries) != "":
		entries = b.OpenNested(ear, ear.FilesIn(strings.TrimPrefix(insideEar(*d.Libraries)+"/", "/"), isJar)...)
	}
	for _, beans := range b.openModules(ear, d.Beans) {
		beans.Own = true
		entries = append(entries, beans)
	}
	for _, connector := range b.openModules(ear, d.Connectors) {
		for e := range connector.Entries() {
			if isJar(e.Name) {
				entries = append(entries, b.OpenNested(connector.Archive, e.Name)...)
			}
		}
	}
	return b.Unordered(entries)
}

// moduleName names a module's loader without its version, which a fingerprint must not hold.
func (p *part) moduleName(module plan.Entry) string {
	name := asWhole(module.Archive).Library
	if extension := path.Ext(module.Inner); !strings.HasSuffix(name, extension) {
		name += extension
	}
	if p.Loader(name) != nil {
		return module.Inner
	}
	return name
}
