package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/model"
)

// firstWithCovariants has, beside a method of the SDK, the one that later JDKs declare with a narrower result.
const firstWithCovariants = 29

// coreClass is what the sources say about a class that comes from OpenJDK, for one level.
// Where they leave a member's first level open, it gets the earliest that is possible.
type coreClass struct {
	*sdk
	name  model.Name
	level int
	// counterparts are the class in each JDK that has it, the oldest first.
	counterparts []*model.Class
	// below and above are the nearest signatures. Past the last, the newest JDK stands for the one above.
	below, above *model.Class
}

// class describes a class that comes from OpenJDK; nil for any other. The
// signatures have no access flags, so those are the JDK's.
func (s *sdk) class(name model.Name, level int) *model.Class {
	below, above := s.around(level)
	k := coreClass{sdk: s, name: name, level: level, below: below[name], above: above[name]}
	for _, jdk := range s.jdks {
		if c := jdk.Class(name); c != nil {
			k.counterparts = append(k.counterparts, c)
		}
	}
	if k.counterparts == nil {
		return nil
	}
	if above == nil && s.histories[name] != nil {
		k.above = k.offered(k.counterparts[len(k.counterparts)-1])
	}
	c := &model.Class{Name: name, Access: k.counterparts[0].Access}
	if k.below == nil && k.above == nil {
		c.Opaque = true
		return c
	}
	k.addSupertypes(c)
	fields, allFields := k.members(func(c *model.Class) []model.Member { return c.Fields })
	methods, allMethods := k.members(func(c *model.Class) []model.Member { return c.Methods })
	c.Fields, c.Methods, c.Opaque = fields, append(methods, k.covariants(methods)...), !allFields || !allMethods
	return c
}

// offered leaves, of a JDK's class, the members that the typings have.
func (k coreClass) offered(c *model.Class) *model.Class {
	return filtered(c, func(m model.Member) bool {
		return k.isOffered(m) && m.Access.Has(model.Public|model.Protected)
	})
}

func (k coreClass) addSupertypes(c *model.Class) {
	nearest := cmp.Or(k.below, k.above)
	c.Super = nearest.Super
	if k.below != nil {
		c.Interfaces = slices.Clone(k.below.Interfaces)
	}
	if k.above == nil {
		return
	}
	if k.level <= newestSignature && k.has(k.above.Super, k.level) {
		c.Super = k.above.Super
	}
	for _, name := range k.above.Interfaces {
		if k.has(name, k.level) && !slices.Contains(c.Interfaces, name) {
			c.Interfaces = append(c.Interfaces, name)
		}
	}
}

// members returns the fields or the methods, and whether some JDK has given flags to them all.
func (k coreClass) members(of func(*model.Class) []model.Member) (known []model.Member, complete bool) {
	var listed []model.Member
	if k.below != nil {
		listed = slices.Clone(of(k.below))
	}
	if k.above != nil {
		for _, m := range of(k.above) {
			if find(listed, m) < 0 && k.addedBy(m) {
				listed = append(listed, m)
			}
		}
	}
	complete = true
	for _, m := range listed {
		counterpart, found := k.counterpartOf(m, of)
		if !found {
			complete = complete && !k.isOffered(m)
			continue
		}
		// The signatures misspell the types of fields.
		if !code.IsMethod(m.Desc) {
			m.Desc = counterpart.Desc
		}
		// Android makes some members public that the JDK hides, and the signatures list only what an app may use.
		if m.Access = counterpart.Access; !m.Access.Has(model.Public | model.Protected) {
			m.Access = m.Access&^model.Private | model.Public
		}
		if find(known, m) < 0 {
			known = append(known, m)
		}
	}
	return known, complete
}

// counterpartOf returns the same member in the oldest JDK that has it, or else one of the same shape.
func (k coreClass) counterpartOf(m model.Member, of func(*model.Class) []model.Member) (alike model.Member, found bool) {
	for _, c := range slices.Concat(k.counterparts, k.inherited(m)) {
		if at := find(of(c), m); at >= 0 {
			return of(c)[at], true
		}
		if at := slices.IndexFunc(of(c), func(other model.Member) bool { return other.Name == m.Name && shapeOf(other) == shapeOf(m) }); at >= 0 && !found {
			alike, found = of(c)[at], true
		}
	}
	return alike, found
}

// inherited returns the newest JDK's supertypes of the class, from which Android may have taken a method over.
func (k coreClass) inherited(m model.Member) []*model.Class {
	all := slices.Clone(k.counterparts[len(k.counterparts)-1:])
	for i := 0; i < len(all) && code.IsMethod(m.Desc); i++ {
		for _, name := range append([]model.Name{all[i].Super}, all[i].Interfaces...) {
			if super := k.jdks[len(k.jdks)-1].Class(name); super != nil {
				all = append(all, super)
			}
		}
	}
	return all[1:]
}

// isOffered reports whether the typings have a member, or know nothing of its class.
func (k coreClass) isOffered(m model.Member) bool {
	h := k.histories[k.name]
	if h == nil {
		return true
	}
	_, listed := h.members[shapeOf(m)]
	return listed
}

// addedBy reports whether the level has a member that the signature below it lacks.
func (k coreClass) addedBy(m model.Member) bool {
	var since int
	if h := k.histories[k.name]; h != nil {
		since = h.members[shapeOf(m)]
	}
	// The typings do not date a member that came with an interface.
	for i := 0; since == 0 && i < len(k.above.Interfaces); i++ {
		if h := k.histories[k.above.Interfaces[i]]; h != nil {
			if dated, listed := h.members[shapeOf(m)]; listed {
				since = max(dated, h.since)
			}
		}
	}
	return since <= k.level
}

// covariants returns the methods of the JDKs that differ only in their result from one that the level has.
func (k coreClass) covariants(methods []model.Member) (added []model.Member) {
	if k.level < firstWithCovariants {
		return nil
	}
	params := func(m model.Member) string { return m.Desc.String()[:strings.IndexByte(m.Desc.String(), ')')] }
	signature, _ := k.around(k.level)
	present := slices.Clone(methods)
	for c := signature[k.name]; c != nil; c = signature[c.Super] {
		present = append(present, c.Methods...)
	}
	for _, c := range k.counterparts {
		for _, m := range c.Methods {
			if m.Access&(model.Public|model.Static) == model.Public && find(present, m) < 0 && find(added, m) < 0 &&
				slices.ContainsFunc(present, func(other model.Member) bool { return other.Name == m.Name && params(other) == params(m) }) {
				added = append(added, m)
			}
		}
	}
	return added
}

func find(members []model.Member, m model.Member) int {
	return slices.IndexFunc(members, func(other model.Member) bool { return other.Name == m.Name && other.Desc == m.Desc })
}
