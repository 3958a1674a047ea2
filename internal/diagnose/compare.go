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
func (cs *Contests) definition(p Party, name model.Name) *model.Class {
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

func (cs *Contests) identical(name model.Name, a, b Party) bool {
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
func (cs *Contests) compare(c *Conflict) {
	grades := []model.Difference{"", model.Identical, model.SameAPI, model.DifferentAPI}
	if c.Role == Namesakes {
		return
	}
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

// lendGrade gives a conflict of another level the grade that it has here, and reports whether it could.
func (cs *Contests) lendGrade(c *Conflict) bool {
	if slices.ContainsFunc(c.Parties, func(p Party) bool { return p.Source == nil }) {
		return false // the platform's copy depends on the level
	}
	for _, same := range cs.byClass[c.Classes[0]] {
		if same.Sort == c.Sort && same.Role == c.Role && same.Loader == c.Loader && slices.Equal(same.Parties, c.Parties) && slices.Equal(same.Classes, c.Classes) {
			c.Difference, c.Changes, c.Trimmed = same.Difference, slices.Clip(same.Changes), slices.Clip(same.Trimmed)
			return true
		}
	}
	return false
}

func (cs *Contests) grade(c *Conflict, name model.Name, loaded, hidden Party) model.Difference {
	a, b := cs.definition(loaded, name), cs.definition(hidden, name)
	if a == nil || b == nil || a.Opaque || b.Opaque {
		return ""
	}
	if a == b {
		return model.Identical // copies of one jar share their classes
	}
	if !sameDeclaration(a, b) {
		if found := cs.comparison(name, a, b, loaded, hidden); found.Class != "" {
			found.Loaded, found.Hidden = loaded.Name(), hidden.Name()
			if c.Changes = append(c.Changes, found.ClassDiff); found.isTrimmed {
				c.Trimmed = append(c.Trimmed, name)
			}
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

// comparison is how two definitions differ, wherever they lie. It is empty if other classes cannot tell.
type comparison struct {
	model.ClassDiff
	isTrimmed bool
}

func (cs *Contests) comparison(name model.Name, a, b *model.Class, loaded, hidden Party) (found comparison) {
	// Titles depend on the mapping of an APK.
	key := [...]any{a, b, loaded.APK(), hidden.APK()}
	if known, ok := cs.comparisons.Load(key); ok {
		return known.(comparison)
	}
	// The platform's tables and its internals differ from any library's copy.
	publicOnly := loaded.Source == nil || hidden.Source == nil
	ours, theirs := api(a, publicOnly), api(b, publicOnly)
	if ours, theirs = without(ours, theirs), without(theirs, ours); len(ours)+len(theirs) > 0 {
		found.Class, found.isTrimmed = cs.graph.ClassTitle(name, loaded.Source, hidden.Source), isTrimmed(ours, theirs)
		found.OnlyLoaded, found.OnlyHidden = cs.titles(ours, name, loaded.Source), cs.titles(theirs, name, hidden.Source)
	}
	cs.comparisons.Store(key, found)
	return found
}

// isCodeless reports whether a copy is an interface that loads and has nothing but its declaration.
// An annotation has default values too.
func (cs *Contests) isCodeless(c *model.Class, p Party) bool {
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

// item is a fact about a class: some words, and the class or member that they are about.
type item struct {
	words  string
	class  model.Name
	member model.Member
}

// api lists what other classes can use or depend on.
func api(c *model.Class, publicOnly bool) []item {
	kind := modifiers(c.Access) + "class"
	if c.Access.Has(model.Interface) {
		kind = modifiers(c.Access&^model.Abstract) + "interface"
	}
	items := []item{{words: kind}}
	if c.Super != 0 {
		items = append(items, item{words: "extends ", class: c.Super})
	}
	for _, name := range c.Interfaces {
		items = append(items, item{words: "implements ", class: name})
	}
	for _, name := range c.Permitted {
		items = append(items, item{words: "permits ", class: name})
	}
	for _, m := range slices.Concat(c.Fields, c.Methods) {
		open := m.Access.Has(model.Public | model.Protected)
		if open || !publicOnly && !m.Access.Has(model.Private|model.Synthetic) && m.Name.String() != "<clinit>" {
			items = append(items, item{member: model.Member{Name: m.Name, Desc: m.Desc, Access: m.Access & worded}})
		}
	}
	return items
}

func (cs *Contests) titles(items []item, owner model.Name, source *model.Source) []string {
	titles := make([]string, len(items))
	for i, it := range items {
		titles[i] = it.words + modifiers(it.member.Access) + cs.graph.ClassTitle(it.class, source) + cs.graph.MemberTitle(owner, it.member, source)
	}
	slices.Sort(titles)
	return titles
}

// isTrimmed reports whether the loaded copy lacks members and adds none. R8 also changes modifiers.
func isTrimmed(onlyLoaded, onlyHidden []item) bool {
	members := func(items []item) (bare []item) {
		for _, it := range items {
			if it.member.Name != 0 {
				bare = append(bare, item{member: model.Member{Name: it.member.Name, Desc: it.member.Desc}})
			}
		}
		return bare
	}
	loaded, hidden := members(onlyLoaded), members(onlyHidden)
	return len(hidden) > len(loaded) && len(without(loaded, hidden)) == 0
}

const worded = model.Public | model.Protected | model.Abstract | model.Static | model.Final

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

func without(items, others []item) []item {
	shared := make(map[item]bool, len(others))
	for _, it := range others {
		shared[it] = true
	}
	return slices.DeleteFunc(slices.Clone(items), func(it item) bool { return shared[it] })
}

// mixture says how the winner's classes end up beside those that only a loser
// has; nothing if they do not, or if the copies are identical.
func (d *diagnosis) mixture(c *Conflict) string {
	if c.Difference == model.Identical || c.Role != Copies || c.Sort != Duplicate && c.Sort != Shadowed && c.Sort != Overriding {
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
			title := d.graph.ClassTitle(name, loser.Source)
			outer, _, nested := strings.Cut(name.String(), "$")
			if nested && slices.Contains(d.byClass[model.ClassName(outer)], c) {
				return "two versions are mixed: " + d.graph.ClassTitle(model.ClassName(outer), loser.Source) + " comes from " + c.Title(c.Parties[0]) +
					", and its nested class " + title + " from " + c.Title(loser)
			}
			if mixture == "" && len(c.Changes) > 0 {
				mixture = "two versions are mixed in " + model.ClassName(title).Package().Binary() + ": " + title + " still comes from " + c.Title(loser)
			}
		}
	}
	return mixture
}
