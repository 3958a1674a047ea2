package android

import (
	"cmp"
	"slices"

	"github.com/cldoctor/cldoctor/model"
)

// patch is a hot-fix: code that is meant to replace classes of an app.
type patch struct {
	// loader has the patch on its path, and target the app. They are the same
	// for a patch that is put in front of the app's dex files.
	loader, target *model.Loader
	apks           []*apk
	// late are its classes that the app has loaded before it can install the patch.
	late []model.Name
}

func (b *builder) addPatches(p *part, l *model.Loader, table declared, apps map[*model.Loader][]app) {
	if l.Kind.Framework == model.HotFix && l.Parent != nil {
		b.addPatchLoader(p, l, table, apps[l.Parent])
	}
	if len(table.Patch) == 0 {
		return
	}
	fix := &patch{loader: l, target: l}
	early := loadedFirst(apps[l])
	var front []model.Element
	for _, path := range table.Patch {
		for _, a := range b.open(path.Name) {
			for _, k := range b.apksOf(a) {
				// A patch is built with the app's mapping applied.
				k.Mapping = cmp.Or(k.Mapping, b.mappingFile(table.Mapping))
				fix.apks, front = append(fix.apks, k), append(front, p.place(k, nil)...)
			}
		}
	}
	for i, e := range front {
		late := slices.DeleteFunc(slices.Clone(e.Source.Classes), func(class model.Name) bool { return !early[class] })
		if len(late) > 0 {
			fix.late, front[i].Source = append(fix.late, late...), without(e.Source, early)
		}
	}
	l.Path, p.patches = append(front, l.Path...), append(p.patches, fix)
	p.reportLate(fix)
}

// addPatchLoader makes a Tinker loader leave to the app what that has loaded already.
func (b *builder) addPatchLoader(p *part, l *model.Loader, table declared, apps []app) {
	fix := &patch{loader: l, target: l.Parent}
	for _, a := range table.Archives {
		fix.apks = append(fix.apks, b.read[a]...)
	}
	p.patches = append(p.patches, fix)
	var names model.Patterns
	for class := range loadedFirst(apps) {
		names = append(names, class.Binary()+";")
	}
	slices.Sort(names)
	kind := *l.Kind
	kind.Exceptions = append(slices.Clip(kind.Exceptions), model.Exception{
		Names: names, Steps: []model.Step{model.StepParent}, Reason: "the app has loaded it before it installs the patch",
	})
	l.Kind = &kind
}

// loadedFirst returns the Application class with its supertypes, whose code is what installs a patch.
func loadedFirst(apps []app) map[model.Name]bool {
	loaded := map[model.Name]bool{}
	for _, a := range apps {
		for pending := []model.Name{model.ClassName(a.manifest().application)}; len(pending) > 0; pending = pending[1:] {
			c, found := a[0].Find(pending[0])
			if !found || loaded[pending[0]] {
				continue
			}
			loaded[pending[0]] = true
			if class, err := c.Source.Content.Class(c.Index); err == nil {
				pending = append(append(pending, class.Super), class.Interfaces...)
			}
		}
	}
	return loaded
}

// isPatch reports whether a loader holds nothing but a patch.
func (p *part) isPatch(l *model.Loader) bool {
	return slices.ContainsFunc(p.patches, func(fix *patch) bool { return fix.loader == l && fix.target != l })
}

// runsComponentsOf returns the loader that the system asks for an app's components: a patch's loader takes the app's place.
func (p *part) runsComponentsOf(l *model.Loader) *model.Loader {
	for _, fix := range p.patches {
		if fix.target == l {
			l = fix.loader
		}
	}
	return l
}

// without returns a source less some of its classes.
func without(s *model.Source, left map[model.Name]bool) *model.Source {
	content := &someClasses{Content: s.Content}
	rest := &model.Source{Name: s.Name, Artifact: s.Artifact, APK: s.APK, File: s.File, Library: s.Library, DexVersion: s.DexVersion, Defects: s.Defects, Content: content}
	for i, class := range s.Classes {
		if !left[class] {
			rest.Classes, content.positions = append(rest.Classes, class), append(content.positions, i)
		}
	}
	return rest
}

type someClasses struct {
	model.Content
	positions []int
}

func (c *someClasses) Class(index int) (*model.Class, error) {
	return c.Content.Class(c.positions[index])
}

func (c *someClasses) Digest(index int) string { return c.Content.Digest(c.positions[index]) }

// reportLate reports the classes of a patch that come too late.
func (p *part) reportLate(fix *patch) {
	if len(fix.late) == 0 {
		return
	}
	holder := fix.apks[slices.IndexFunc(fix.apks, func(k *apk) bool { return app{k}.defines(fix.late[0]) })]
	p.AddDefect(model.Defect{
		Loader: fix.loader, Kind: model.LatePatch, In: holder.Artifact, Count: len(fix.late), Classes: fix.late, Sources: holder.Sources[:1],
	})
}

func (p *part) inPatch(k *apk) bool {
	return slices.ContainsFunc(p.patches, func(fix *patch) bool { return slices.Contains(fix.apks, k) })
}
