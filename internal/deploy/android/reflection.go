package android

import (
	"maps"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/model"
)

var madeAsComponent = &model.Making{As: model.AsComponent, Throws: "InstantiationException"}

// addMade makes a root of a class that reflection makes.
func (p *part) addMade(class string, making *model.Making, l *model.Loader, namedBy string, k *apk, since int) {
	root := newRoot(model.ClassName(class), l, model.MadeRoot, namedBy, k)
	root.Made = making
	p.AddRoot(root, since)
}

// addReflected adds what an APK's resources name, and what libraries find by their conventions.
func (p *part) addReflected(k *apk, l *model.Loader) {
	for _, c := range k.inflated {
		p.addMade(c.class, &c.Making, l, c.file, k, c.since)
	}
	conventions := p.builder.Config.Reflection
	for _, name := range slices.Sorted(maps.Keys(conventions)) {
		convention := conventions[name]
		registered := &model.Making{As: model.AsRegistered, Parameters: convention.Parameters, Throws: convention.Throws}
		for _, entry := range k.manifest.metaData {
			if class, fits := strings.CutPrefix(entry.name, convention.NamePrefix); fits && convention.MetaData != "" && entry.value == convention.MetaData {
				p.addMade(class, registered, l, manifestName, k, 0)
			}
		}
		generated := &model.Making{As: model.AsGenerated, Parameters: convention.Parameters, Throws: convention.Throws}
		for _, class := range k.generatedFor(convention) {
			p.addMade(class.Binary(), generated, l, name, k, 0)
		}
	}
}

// generatedFor returns the classes of the APK whose names a convention knows or derives. A shrinker renames
// the class that it says they extend, so a class counts if it extends the one that it is named after.
func (k *apk) generatedFor(convention model.Convention) (classes []model.Name) {
	if _, found := k.Find(model.ClassName(convention.Class)); found {
		classes = append(classes, model.ClassName(convention.Class))
	}
	if convention.Suffix == "" {
		return classes
	}
	for _, s := range k.Sources {
		for i, class := range s.Classes {
			if !strings.HasSuffix(class.String(), convention.Suffix) {
				continue
			}
			// The scan reports a class that it cannot read.
			if c, err := s.Content.Class(i); err == nil && convention.Derive(c.Super) == class {
				classes = append(classes, class)
			}
		}
	}
	return classes
}
