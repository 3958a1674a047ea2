package jvm

import (
	"slices"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	"github.com/cldoctor/cldoctor/model"
)

// draftJob plans loose jars in a container: a job, a plugin, or a web application
// that is not packed yet. Beside inputs, the class path is the container's.
func (b *Planner) draftJob(p *part, c *config.Container, inputs [][]plan.Entry, classPath []plan.Entry) {
	entries := slices.Concat(inputs...)
	if len(entries) == 0 {
		entries = slices.DeleteFunc(slices.Clone(classPath), func(e plan.Entry) bool { return e.Provided })
		classPath = slices.DeleteFunc(slices.Clone(classPath), func(e plan.Entry) bool { return !e.Provided })
	}
	if len(p.Launch.ModulePath) > 0 {
		p.Notef("the module path is left out, since %s has none for applications", c.Title)
	}
	p.inputs, p.containerPath = entries, classPath
	if len(entries) == 1 {
		b.Mark(plan.Alone, entries...)
	}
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
	if h.application = l; isWebServer(c) {
		l.descriptor = &webDescriptor{}
	} else {
		h.job = l
	}
}

const jobLoader = "job"

// addJobMain adds the class that the job's jar names.
func (p *part) addJobMain(l *loader, jar plan.Entry) {
	attribute := "Main-Class"
	if p.host.Family == config.Flink && jar.Attribute("program-class") != "" {
		attribute = "program-class"
	}
	if jar.Group == 0 {
		p.start(jar, l.Loader, attribute, jar.SourceAt(p.graph.Platform.Level()))
	}
}

// addComponents adds the concrete subtypes of the given types. The jars that
// hold them are the application's own, in place of the first one.
func (b *Planner) addComponents(p *part, l *loader, types map[model.Name]bool) {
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
	for _, e := range b.parsedPath(l.Loader) {
		for i, name := range e.Source.Classes {
			if class, err := e.Source.Content.Class(i); err == nil && class.Access&(model.Public|model.Abstract|model.Interface) == model.Public && isComponent(name) {
				p.root(name.Binary(), l.Loader, model.ComponentRoot, p.host.Title, e.Source)
				// A bundled library of the container's own has components too.
				own[e.Source] = own[e.Source] || !provides.Match(name)
			}
		}
	}
	if slices.ContainsFunc(l.Path, func(e model.Element) bool { return own[e.Source] }) {
		for i, e := range l.Path {
			l.Path[i].Own = own[e.Source]
		}
	}
}

// ExpandInputs is ExpandAll for what is to be checked, where a directory may be a distribution, or a plugin of Kafka Connect.
func (b *Planner) ExpandInputs(paths []string) [][]plan.Entry {
	b.Opener.OpenAll(paths)
	inputs := make([][]plan.Entry, len(paths))
	for i, name := range paths {
		c, _ := b.containerOf(b.SettingsOf(name)) // drafting reports the error
		if c != nil && c.Family == config.KafkaConnect {
			inputs[i] = b.pluginJars(name)
		}
		if a := b.openDistribution(name); inputs[i] == nil && a != nil {
			inputs[i] = []plan.Entry{{Archive: a, IsDistribution: true}}
		} else if inputs[i] == nil {
			inputs[i] = b.ExpandInput(name)
		}
		plan.GivenAs(name, inputs[i])
	}
	return inputs
}

// pluginJars returns the archives at any depth of a directory, sorted as Kafka Connect sorts them.
func (b *Planner) pluginJars(name string) []plan.Entry {
	dir, err := b.Opener.Open(name)
	if err != nil || dir.Format != archive.Directory {
		return nil
	}
	return b.OpenNested(dir, dir.Files(func(name string) bool { return archive.HasExtension(name, ".jar", ".zip") })...)
}
