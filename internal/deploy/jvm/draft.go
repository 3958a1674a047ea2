package jvm

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
)

// DraftPackaged plans the entries that bring their own loaders, and returns the others.
func (b *Planner) DraftPackaged(entries []plan.Entry) (loose []plan.Entry, err error) {
	for _, e := range entries {
		if e.IsDistribution {
			e.ReleaseOthers()
			rest, err := b.draftDistribution(e.Archive)
			if err != nil {
				return nil, err
			}
			loose = append(loose, rest...)
			continue
		}
		shape := plan.ShapeOf(e.Archive)
		if shape == plan.Plain {
			loose = append(loose, e)
			continue
		}
		if slices.ContainsFunc(b.parts, func(p *part) bool { return b.RealPath(p.Name) == b.RealPath(e.Name) }) {
			continue
		}
		e.ReleaseOthers()
		b.Mark(plan.Placed, e)
		container, err := b.containerOf(b.SettingsOf(e.Name))
		switch {
		case err != nil:
			return nil, err
		case shape == plan.BootArchive && container != nil && b.Config.Kinds[container.Kind].Reader == config.OwnReader:
			b.draftBoot(e)
		case shape == plan.EnterpriseArchive:
			b.draftEar(e.Archive, container)
		case shape == plan.WebArchive, container != nil && !e.HasUnder("BOOT-INF/"):
			b.draftWar(e.Archive, container)
		case container != nil && !isWebServer(container):
			loose = append(loose, e) // a job's loader knows nothing of BOOT-INF
		default:
			b.draftBoot(e)
		}
	}
	if len(loose) < len(entries) {
		plan.GivenAs("", loose)
	}
	return loose, nil
}

// DraftLoose plans jars and class directories: a job, or else one class path.
func (b *Planner) DraftLoose(name string, inputs [][]plan.Entry, classPath []plan.Entry) error {
	entries := slices.Concat(append(inputs, classPath)...)
	title := name
	if title == "" && len(inputs) > 0 {
		title = inputName(inputs[0])
	}
	container, err := b.containerOf(b.SettingsOf(title))
	if err != nil {
		return err
	}
	identity := config.AppLoader
	if container == nil && name == "" {
		title = config.AppLoader
	} else if len(entries) == 1 || len(inputs) > 0 && inputs[0][0].Name == title {
		identity = asWhole(entries[0].Archive).Library
	} else if title != "" {
		identity = filepath.Base(strings.TrimSuffix(title, "*"))
	} else {
		title = config.AppLoader
	}
	p := b.newPart(title, identity)
	if container != nil {
		b.draftJob(p, container, inputs, classPath)
		return nil
	}
	p.isClassPath = name == ""
	var jar *plan.Entry
	if i := slices.IndexFunc(entries, func(e plan.Entry) bool { return e.Name == p.Launch.Jar }); i >= 0 {
		jar = &entries[i]
	} else if len(b.Distinct(entries)) == 1 || len(inputs) == 1 && len(inputs[0]) == 1 && name != "" {
		jar = &entries[0]
	}
	b.draftClassPath(p, entries, jar)
	return nil
}

// draftClassPath plans a class path and the launch's module path. jar is the entry that java -jar may start.
func (b *Planner) draftClassPath(p *part, entries []plan.Entry, jar *plan.Entry) {
	if p.inputs = entries; len(entries) == 1 {
		b.Mark(plan.Alone, entries...)
	}
	app := p.add(config.AppLoader, b.Kind("app"), nil, entries)
	app.modules = b.findModules(p.Launch.ModulePath)
	if b.BuildInfo != nil && p.Launch.MainModule != "" && len(app.modules) == 0 {
		// A build tool puts on the module path what has a module's name.
		isModule := func(e plan.Entry) bool {
			return descriptorEntry(e.Archive, oldestGuess) != "" || e.Attribute("Automatic-Module-Name") != ""
		}
		app.modules = slices.DeleteFunc(slices.Clone(entries), func(e plan.Entry) bool { return !isModule(e) })
		app.entries = slices.DeleteFunc(slices.Clone(entries), isModule)
	}
	if jar != nil && jar.Format == archive.Zip && (len(app.modules) == 0 || p.Launch.Jar != "") {
		p.main = jar
	}
	if len(entries) > 0 {
		p.reflective = p.main != nil && isExtractedBoot(p.main.Archive)
		b.addQuarkus(p, app, entries[0])
	}
}

// inputName returns the name of an archive, or of the directory that holds a set.
func inputName(input []plan.Entry) string {
	if outer := input[0].Outer; outer != nil && outer.Format == archive.Directory {
		return outer.Name
	}
	if input[0].Group != 0 {
		return filepath.Dir(input[0].Name)
	}
	return input[0].Name
}
