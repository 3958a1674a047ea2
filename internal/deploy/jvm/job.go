package jvm

import (
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/archive"
	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/model"
)

// draftJob plans loose jars in a container: a job, a plugin, or a web application
// that is not packed yet. Beside inputs, the class path is the container's.
func (b *builder) draftJob(p *plan, c *config.Container, inputs [][]entry, classPath []entry) {
	entries := slices.Concat(inputs...)
	if len(entries) == 0 {
		entries = slices.DeleteFunc(slices.Clone(classPath), func(e entry) bool { return e.provided })
		classPath = slices.DeleteFunc(slices.Clone(classPath), func(e entry) bool { return !e.provided })
	}
	if len(b.launch.modulePath) > 0 {
		p.notef("the module path is left out, since %s has none for applications", c.Title)
	}
	p.inputs, p.containerPath, p.isJob = entries, classPath, true
	h := b.install(p, c, classPath)
	var l *loader
	switch c.Family {
	case config.Tomcat, config.Jetty:
		l = b.deploy(p, h, webLoader, h.top(), entries)
	case config.KafkaConnect:
		l = b.deploy(p, h, "plugin", h.top(), entries)
	case config.Flink:
		l = b.deployFlinkJob(p, h, entries)
	case config.Spark:
		b.configureSpark(p, h)
		fallthrough
	default:
		l = b.deploy(p, h, jobLoader, h.top(), entries)
	}
	markFirstJar(l.entries)
	p.later(func() {
		b.settle(p, h, l, &webDescriptor{})
		if isWebServer(c) {
			b.addWebRoots(p, l, nil, &webDescriptor{})
		} else if len(c.Components) > 0 {
			b.addComponents(p, l, nameSet(c.Components))
		} else if len(entries) > 0 {
			p.addJobMain(l, entries[0])
		}
	})
}

const jobLoader = "job"

// addJobMain adds the class that the job's jar names.
func (p *plan) addJobMain(l *loader, jar entry) {
	attribute := "Main-Class"
	if p.host.Family == config.Flink && jar.Attribute("program-class") != "" {
		attribute = "program-class"
	}
	class := strings.TrimSpace(jar.Attribute(attribute))
	if class == "" || jar.group != 0 {
		return
	}
	p.started = append(p.started, jar.Archive)
	if !p.addEntry(class, attribute) {
		p.root(class, l.Loader, model.StartupRoot, attribute, jar.source(p.graph.Platform.Level()))
	}
}

// addComponents adds the concrete subtypes of the given types. The jars that
// hold them are the application's own, in place of the first one.
func (b *builder) addComponents(p *plan, l *loader, types map[model.Name]bool) {
	g := p.graph
	var isComponent func(name model.Name) bool
	isComponent = func(name model.Name) bool {
		if _, known := types[name]; !known && name != 0 {
			types[name] = false // ends a circular hierarchy
			if r := g.Lookup(l.Loader, name); r.Source != nil {
				class, err := g.Define(name, r)
				types[name] = err == nil && (isComponent(class.Super) || slices.ContainsFunc(class.Interfaces, isComponent))
			}
		}
		return types[name]
	}
	own := map[*model.Source]bool{}
	provides := model.Patterns(p.host.Provides)
	b.eachClass(l.Loader, func(e *model.Element, class *model.Class) {
		if class.Access.Has(model.Abstract|model.Interface) || !class.Access.Has(model.Public) || !isComponent(class.Name) {
			return
		}
		p.root(class.Name.Binary(), l.Loader, model.ComponentRoot, p.host.Title, e.Source)
		// A bundled library of the container's own has components too.
		own[e.Source] = own[e.Source] || !provides.Match(class.Name)
	})
	if slices.ContainsFunc(l.Path, func(e model.Element) bool { return own[e.Source] }) {
		for i, e := range l.Path {
			l.Path[i].Own = own[e.Source]
		}
	}
}

// expandInputs is expandAll for what is to be checked, where a directory may be a plugin of Kafka Connect.
func (b *builder) expandInputs(paths []string) [][]entry {
	b.Opener.OpenAll(paths)
	inputs := make([][]entry, len(paths))
	for i, name := range paths {
		c, _ := b.containerOf(b.settings(name)) // drafting reports the error
		if c != nil && c.Family == config.KafkaConnect {
			inputs[i] = b.pluginJars(name)
		}
		if inputs[i] == nil {
			inputs[i] = b.expandInput(name)
		}
		givenAs(name, inputs[i])
	}
	return inputs
}

// pluginJars returns the archives at any depth of a directory, sorted as Kafka Connect sorts them.
func (b *builder) pluginJars(name string) []entry {
	dir, err := b.Opener.Open(name)
	if err != nil || dir.Format != archive.Directory {
		return nil
	}
	var jars []string
	for e := range dir.Entries() {
		if !isFolder(e.Name) && hasSuffixFold(e.Name, ".jar", ".zip") {
			jars = append(jars, e.Name)
		}
	}
	slices.Sort(jars)
	return b.openNested(dir, jars...)
}
