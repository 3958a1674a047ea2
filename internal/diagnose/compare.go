package diagnose

import (
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/model"
)

// copyOf finds a party's copy, which may be in another dex file of the same package.
func copyOf(p Party, name model.Name) (model.Copy, bool) {
	c, found := p.Source.Find(name)
	if found || p.Source.DexVersion == 0 {
		return c, found
	}
	for _, e := range p.Loader.Path {
		if Unit(e.Source) == Unit(p.Source) {
			if c, found = e.Source.Find(name); found {
				break
			}
		}
	}
	return c, found
}

// definition returns nil for a copy that cannot be read.
func (cs *conflicts) definition(p Party, name model.Name) *model.Class {
	if p.Source == nil {
		return cs.graph.Platform.Class(name)
	}
	if c, found := copyOf(p, name); found {
		if class, err := c.Source.Content.Class(c.Index); err == nil {
			return class
		}
	}
	return nil
}

func (cs *conflicts) identical(name model.Name, a, b Party) bool {
	digest := func(p Party) string {
		if p.Source != nil {
			if c, found := copyOf(p, name); found {
				return c.Source.Content.Digest(c.Index)
			}
		}
		return ""
	}
	if a.Source == nil || b.Source == nil {
		return false
	}
	first := digest(a)
	return first != "" && first == digest(b)
}

// compare grades the copies. The grade stays empty where a side's members are unknown.
func (cs *conflicts) compare(c *Conflict) {
	grades := []model.Difference{"", model.Identical, model.SameAPI, model.DifferentAPI}
	parties := c.Parties
	if c.Sort == Duplicate && parties[0].Loader != c.Loader {
		parties = parties[1:] // the platform's copy is compared elsewhere
	}
	for _, name := range c.Classes {
		for _, other := range parties[1:] {
			grade := cs.grade(c, name, parties[0], other)
			c.Difference = grades[max(slices.Index(grades, grade), slices.Index(grades, c.Difference))]
		}
	}
}

func (cs *conflicts) grade(c *Conflict, name model.Name, loaded, hidden Party) model.Difference {
	a, b := cs.definition(loaded, name), cs.definition(hidden, name)
	if a == nil || b == nil || a.Opaque || b.Opaque {
		return ""
	}
	// The platform's tables and its internals differ from any library's copy.
	publicOnly := loaded.Source == nil || hidden.Source == nil
	if !sameDeclaration(a, b) {
		ours, theirs := api(a, publicOnly), api(b, publicOnly)
		change := model.ClassDiff{Class: name.Binary(), Loaded: loaded.Name(), Hidden: hidden.Name(), OnlyLoaded: without(ours, theirs), OnlyHidden: without(theirs, ours)}
		if len(change.OnlyLoaded)+len(change.OnlyHidden) > 0 {
			c.Changes = append(c.Changes, change)
			return model.DifferentAPI
		}
	} else if c.Difference != model.DifferentAPI && c.Difference != model.SameAPI && cs.identical(name, loaded, hidden) {
		return model.Identical
	}
	if cs.isCodeless(a, loaded) && cs.isCodeless(b, hidden) && slices.Equal(a.Annotations, b.Annotations) {
		return model.Identical
	}
	return model.SameAPI
}

// isCodeless reports whether a copy is an interface that loads and has nothing but its declaration.
// An annotation has default values too.
func (cs *conflicts) isCodeless(c *model.Class, p Party) bool {
	const annotation = 0x2000
	if p.Source == nil || !c.Access.Has(model.Interface) || c.Access.Has(annotation) ||
		slices.ContainsFunc(c.Methods, func(m model.Member) bool { return !m.Access.Has(model.Abstract) }) {
		return false
	}
	held, _ := copyOf(p, c.Name)
	_, err := cs.graph.Define(c.Name, model.Resolution{Copy: held})
	return err == nil
}

func sameDeclaration(a, b *model.Class) bool {
	return a.Access == b.Access && a.Super == b.Super && slices.Equal(a.Interfaces, b.Interfaces) &&
		slices.Equal(a.Permitted, b.Permitted) && slices.Equal(a.Methods, b.Methods) && slices.Equal(a.Fields, b.Fields)
}

// api lists, sorted, what other classes can use or depend on.
func api(c *model.Class, publicOnly bool) []string {
	kind := modifiers(c.Access) + "class"
	if c.Access.Has(model.Interface) {
		kind = modifiers(c.Access&^model.Abstract) + "interface"
	}
	items := []string{kind}
	if c.Super != 0 {
		items = append(items, "extends "+c.Super.Binary())
	}
	for _, name := range c.Interfaces {
		items = append(items, "implements "+name.Binary())
	}
	for _, name := range c.Permitted {
		items = append(items, "permits "+name.Binary())
	}
	for _, m := range slices.Concat(c.Fields, c.Methods) {
		open := m.Access.Has(model.Public | model.Protected)
		if open || !publicOnly && !m.Access.Has(model.Private|model.Synthetic) && m.Name.String() != "<clinit>" {
			items = append(items, modifiers(m.Access)+m.String())
		}
	}
	slices.Sort(items)
	return items
}

var modifierWords = []struct {
	flag model.Access
	word string
}{{model.Public, "public "}, {model.Protected, "protected "}, {model.Abstract, "abstract "}, {model.Static, "static "}, {model.Final, "final "}}

func modifiers(access model.Access) string {
	var words strings.Builder
	for _, m := range modifierWords {
		if access.Has(m.flag) {
			words.WriteString(m.word)
		}
	}
	return words.String()
}

func without(items, sorted []string) []string {
	rest := []string{}
	for _, item := range items {
		if _, shared := slices.BinarySearch(sorted, item); !shared {
			rest = append(rest, item)
		}
	}
	return rest
}

// Mixture says how the winner's classes end up beside those that only a loser
// has; nothing if they do not, or if the copies are identical.
func (d *Diagnosis) Mixture(c *Conflict) string {
	if c.Difference == model.Identical || c.Sort != Duplicate && c.Sort != Shadowed && c.Sort != Overriding {
		return ""
	}
	packages := map[string]bool{}
	for _, name := range c.Classes {
		packages[name.PackageText()] = true
	}
	mixture := ""
	for _, loser := range c.Parties[1:] {
		for _, name := range loser.Source.Classes {
			if !packages[name.PackageText()] || d.survey.Found(c.Loader.Name, name).Source != loser.Source || len(d.byClass[name]) > 0 {
				continue
			}
			outer, _, nested := strings.Cut(name.String(), "$")
			if nested && slices.Contains(d.byClass[model.ClassName(outer)], c) {
				return "two versions are mixed: " + model.ClassName(outer).Binary() + " comes from " + c.Parties[0].String() +
					", and its nested class " + name.Binary() + " from " + loser.String()
			}
			if mixture == "" && len(c.Changes) > 0 {
				mixture = "two versions are mixed in " + name.Package().Binary() + ": " + name.Binary() + " still comes from " + loser.String()
			}
		}
	}
	return mixture
}
