package android

import (
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/model"
)

func (p *part) addRoot(class model.Name, l *model.Loader, kind model.RootKind, namedBy string, k *apk, since int) {
	p.AddRoot(newRoot(class, l, kind, namedBy, k), since)
}

func newRoot(class model.Name, l *model.Loader, kind model.RootKind, namedBy string, k *apk) model.Root {
	r := model.Root{Class: class, Loader: l, Kind: kind, NamedBy: namedBy}
	if k != nil && len(k.Sources) > 0 {
		r.Source = k.Sources[0]
	}
	return r
}

// FindRoots implements plan.Part. The manifests gave their roots while the plan was drafted.
func (p *part) FindRoots() {}

// addComponents makes roots of what the manifests name. The base's manifest also
// lists the components of features that are installed on demand; those that are
// not among the inputs are left out.
func (p *part) addComponents(a app, loaderOf func(split string) *model.Loader) {
	for _, k := range a {
		own := a.manifest().ownPackages()
		for _, c := range k.manifest.components {
			if class := model.ClassName(c.class); a.has(c.split) || a.defines(class) {
				root := newRoot(class, loaderOf(c.split), c.kind, manifestName, k)
				if c.kind != model.OptionalRoot {
					root.Made = madeAsComponent
				}
				// Libraries leave such entries behind, and they do no harm unless code asks for them.
				if c.private && !own.Match(class) && !a.defines(class) {
					root.Kind = model.MadeRoot
				}
				p.AddRoot(root, c.since)
				p.complete = true
			}
		}
	}
	for _, k := range a {
		p.addReflected(k, loaderOf(k.split()))
		for _, mention := range k.manifest.mentions() {
			if class := model.ClassName(mention); app([]*apk{k}).defines(class) {
				p.addRoot(class, loaderOf(k.split()), model.OptionalRoot, manifestName, k, 0)
			}
		}
	}
}

func (a app) defines(class model.Name) bool {
	return slices.ContainsFunc(a, func(k *apk) bool {
		_, found := k.Find(class)
		return found
	})
}

// addTests makes roots of the test APK's own classes, which a runner finds by scanning.
func (p *part) addTests(test *apk, own model.Patterns, l *model.Loader) {
	for _, s := range test.Sources {
		for _, class := range s.Classes {
			if own.Match(class) && !isGenerated(class) && !strings.Contains(class.String(), "$") {
				p.addRoot(class, l, model.ComponentRoot, "the test runner", test, 0)
			}
		}
	}
}

// isGenerated recognises the classes that the build adds to every package of an app.
func isGenerated(class model.Name) bool {
	name := class.String()
	outer, _, _ := strings.Cut(name[strings.LastIndexByte(name, '/')+1:], "$")
	return outer == "R" || outer == "BuildConfig" || outer == "Manifest"
}

// holdsCode reports whether the patterns name a class that someone wrote.
func (k *apk) holdsCode(own model.Patterns) bool {
	return slices.ContainsFunc(k.Sources, func(s *model.Source) bool {
		return slices.ContainsFunc(s.Classes, func(class model.Name) bool { return own.Match(class) && !isGenerated(class) })
	})
}

// Enter implements plan.Part. A class may have the name that a mapping gives it.
func (p *part) Enter(entry, namedBy string) (held bool) {
	for _, l := range p.Loaders {
		for _, e := range l.Path {
			class := model.ClassName(p.mappingOf(e.Source.Name).Obfuscated(entry))
			if _, holds := e.Source.Find(class); holds {
				p.addRoot(class, l, model.EntryRoot, namedBy, nil, 0)
				held = true
			}
		}
	}
	return held
}
