package android

import (
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/model"
)

// root is a model.Root on every level from since on.
type root struct {
	model.Root
	loader *loader
	since  int
}

func (p *plan) addRoot(class model.Name, l *loader, kind model.RootKind, namedBy string, k *apk, since int) {
	r := root{model.Root{Class: class, Kind: kind, NamedBy: namedBy}, l, since}
	if k != nil && len(k.sources) > 0 {
		r.Source = k.sources[0]
	}
	if key := (rootKey{class, l}); !p.rooted[key] {
		p.rooted[key], p.roots = true, append(p.roots, r)
	}
}

type rootKey struct {
	class  model.Name
	loader *loader
}

// addComponents makes roots of what the manifests name. The base's manifest also
// lists the components of features that are installed on demand; those that are
// not among the inputs are left out.
func (p *plan) addComponents(a app, loaderOf func(split string) *loader) {
	for _, k := range a {
		for _, c := range k.manifest.components {
			if class := model.ClassName(c.class); a.has(c.split) || a.defines(class) {
				p.addRoot(class, loaderOf(c.split), c.kind, manifestName, k, c.since)
				p.complete = true
			}
		}
	}
	for _, k := range a {
		for _, mention := range k.manifest.mentions {
			if class := model.ClassName(mention); app([]*apk{k}).defines(class) {
				p.addRoot(class, loaderOf(k.split()), model.OptionalRoot, manifestName, k, 0)
			}
		}
	}
}

func (a app) defines(class model.Name) bool {
	return slices.ContainsFunc(a, func(k *apk) bool {
		_, found := k.find(class)
		return found
	})
}

// addTests makes roots of the test APK's own classes, which a runner finds by scanning.
func (p *plan) addTests(test *apk, own model.Patterns, l *loader) {
	for _, s := range test.sources {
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
	return slices.ContainsFunc(k.sources, func(s *model.Source) bool {
		return slices.ContainsFunc(s.Classes, func(class model.Name) bool { return own.Match(class) && !isGenerated(class) })
	})
}

// addEntries makes each entry class a root in the loaders that have it, under
// its own name or the one that a mapping gives it.
func (b *builder) addEntries(p *plan) {
	for _, named := range b.Config.Entries(b.Entries, p.settings) {
		entry, namedBy, found := named.Class, named.NamedBy, false
		for _, l := range p.loaders {
			for _, e := range l.path {
				class := model.ClassName(p.mappingOf(e.Source.Name).Obfuscated(entry))
				if _, holds := e.Source.Find(class); holds {
					p.addRoot(class, l, model.EntryRoot, namedBy, nil, 0)
					found = true
				}
			}
		}
		if found {
			p.complete, p.loose = true, false
		}
		b.result.EntriesFound[entry] = b.result.EntriesFound[entry] || found
	}
	if len(p.roots) == 0 {
		p.notef("%s", config.NoRootNote)
	}
}
