package jvm

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/archive"
	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/text/glob"
)

// shape is what an archive's content makes it.
type shape int

const (
	plain shape = iota
	bootArchive
	webArchive
	enterpriseArchive
)

func shapeOf(a *archive.Archive) shape {
	// Libraries are known to carry stray descriptors, so those alone decide nothing beside classes.
	describedBy := func(descriptor string) bool { return a.Has(descriptor) && firstFile(a, isClassFile) == "" }
	switch {
	case hasFileUnder(a, "BOOT-INF/classes/", "BOOT-INF/lib/"):
		return bootArchive
	case hasFileUnder(a, "WEB-INF/classes/", "WEB-INF/lib/"), describedBy(webXML):
		if a.Attribute("Start-Class") != "" {
			return bootArchive
		}
		return webArchive
	case describedBy(applicationXML), hasSuffixFold(strings.TrimRight(a.Name, `/\`), ".ear"):
		return enterpriseArchive
	case a.Format == archive.Zip && firstFile(a, isClassFile) == "" && len(filesIn(a, "", isWar)) > 0:
		return enterpriseArchive
	}
	return plain
}

func isWar(name string) bool { return hasSuffixFold(name, ".war") }

// unit is inputs that belong together, unless some are deployables by themselves.
type unit struct {
	// name is empty for the command line as a whole.
	name   string
	inputs [][]entry
}

// draft sorts the inputs into plans, and sets aside those for Android.
func (b *builder) draft() error {
	l := b.launch
	classPath := append(b.expandFlat(l.classPath, asJava), b.resolvedClassPath()...)
	units := b.units()
	if !b.hasPaths() && len(units) == 0 && len(b.Config.Loaders) == 0 && b.LoaderContext == "" && len(b.problems) == 0 {
		return errors.New("nothing to check: name a jar, a directory, a war or an APK, or describe the loaders in " + config.DefaultFile)
	}
	var whole unit
	for _, u := range units {
		if u.name == "" {
			whole = u
		} else if err := b.draftUnit(u, classPath); err != nil {
			return err
		}
	}
	if b.Each && len(units)+len(l.inputs) > 0 {
		return nil
	}
	return b.draftUnit(whole, classPath)
}

// hasPaths reports whether the command line names anything to check.
func (b *builder) hasPaths() bool {
	return len(b.launch.inputs)+len(b.launch.classPath)+len(b.launch.modulePath) > 0 || b.BuildInfo != nil
}

func (b *builder) units() []unit {
	paths := b.launch.inputs
	var units []unit
	switch {
	case !b.hasPaths():
		for _, d := range b.Config.Deployables {
			if len(d.Path) > 0 {
				units = append(units, unit{d.Title(), b.expandInputs(names(d.Path))})
			}
		}
	case b.Each:
		for _, name := range paths {
			// A glob stands for the inputs that a shell would give, and so does a lone dir/*.
			matches := []string{name}
			switch _, pattern := glob.Split(name); {
			case pattern != "" && strings.Contains(name, "!/"):
				matches = nil
				for _, e := range b.expand(name, asInput) {
					matches = append(matches, e.Name)
				}
			case pattern != "*" || len(paths) == 1:
				matches = b.matches(name)
			}
			for i, input := range b.expandInputs(matches) {
				units = append(units, unit{matches[i], [][]entry{input}})
			}
		}
	default:
		units = append(units, unit{inputs: b.expandInputs(paths)})
	}
	return units
}

func (b *builder) draftUnit(u unit, classPath []entry) error {
	isWhole := u.name == ""
	u, classPath = b.takeAndroid(u, classPath)
	var loose [][]entry
	for _, input := range u.inputs {
		rest, err := b.draftPackaged(input)
		if err != nil {
			return err
		}
		if len(rest) > 0 {
			loose = append(loose, rest)
		}
	}
	if isWhole && len(b.Config.Loaders) > 0 {
		return b.draftDeclared(slices.Concat(append(loose, classPath, b.takeApp())...))
	}
	if len(loose) == 0 && (!isWhole || len(classPath)+len(b.launch.modulePath) == 0) {
		return nil
	}
	return b.draftLoose(u.name, loose, classPath)
}

// draftPackaged plans the entries that bring their own loaders, and returns the others.
func (b *builder) draftPackaged(entries []entry) (loose []entry, err error) {
	for _, e := range entries {
		shape := shapeOf(e.Archive)
		if shape == plain {
			loose = append(loose, e)
			continue
		}
		if slices.ContainsFunc(b.plans, func(p *plan) bool { return b.realPath(p.name) == b.realPath(e.Name) }) {
			continue
		}
		b.placed = append(b.placed, e.Archive)
		container, err := b.containerOf(b.settings(e.Name))
		switch {
		case err != nil:
			return nil, err
		case shape == bootArchive && container != nil && container.Kind == bootKind:
			b.draftBoot(e)
		case shape == enterpriseArchive:
			b.draftEar(e.Archive, container)
		case shape == webArchive, container != nil && !hasFileUnder(e.Archive, "BOOT-INF/"):
			b.draftWar(e.Archive, container)
		case container != nil && !isWebServer(container):
			loose = append(loose, e) // a job's loader knows nothing of BOOT-INF
		default:
			b.draftBoot(e)
		}
	}
	if len(loose) < len(entries) {
		givenAs("", loose)
	}
	return loose, nil
}

// draftLoose plans jars and class directories: a job, or else one class path.
func (b *builder) draftLoose(name string, inputs [][]entry, classPath []entry) error {
	entries := slices.Concat(append(inputs, classPath)...)
	title := name
	if title == "" && len(inputs) > 0 {
		title = inputName(inputs[0])
	}
	container, err := b.containerOf(b.settings(title))
	if err != nil {
		return err
	}
	identity := config.AppLoader
	if container == nil && name == "" {
		title = config.AppLoader
	} else if len(entries) == 1 || len(inputs) > 0 && inputs[0][0].Name == title {
		identity = outline(entries[0].Archive).Library
	} else if title != "" {
		identity = filepath.Base(strings.TrimSuffix(title, "*"))
	} else {
		title = config.AppLoader
	}
	p := b.newPlan(title, identity)
	if container != nil {
		b.draftJob(p, container, inputs, classPath)
		return nil
	}
	p.inputs, p.isClassPath = entries, name == ""
	app := p.add(config.AppLoader, b.kind("app"), nil, entries)
	app.modules = b.findModules(b.launch.modulePath)
	if len(inputs) == 1 && len(inputs[0]) == 1 && name != "" {
		entries = entries[:1]
	}
	if sole := b.distinct(entries); len(sole) == 1 && sole[0].Format == archive.Zip && len(app.modules) == 0 {
		p.main = &sole[0]
	}
	return nil
}

// inputName returns the name of an archive, or of the directory that holds a set.
func inputName(input []entry) string {
	if outer := input[0].outer; outer != nil && outer.Format == archive.Directory {
		return outer.Name
	}
	if input[0].group != 0 {
		return filepath.Dir(input[0].Name)
	}
	return input[0].Name
}
