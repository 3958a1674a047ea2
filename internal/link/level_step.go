package link

import (
	"slices"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// levelStep is how the dirty classes differ from one level to the next. Nearly all code names
// one of them, but little uses the members in which they differ.
type levelStep struct {
	*Linker
	base *Survey
	// reshaped differ in more than members and interfaces, and retyped have other interfaces.
	reshaped, retyped symbol.Set
	// interfaces are those of the retyped, on either level.
	interfaces symbol.Set
	// names and descs are those of the members that some class gains, loses or declares otherwise.
	names, descs  symbol.Set
	otherVerifier bool
}

func (d *levelStep) compare(a, b *class) {
	if !isShapedAlike(a, b) {
		d.reshaped.Add(a.name)
	}
	if a.err != nil || b.err != nil {
		return
	}
	if a.Class != b.Class {
		d.compareMembers(a.Fields, b.Fields)
		d.compareMembers(a.Methods, b.Methods)
	}
	if !slices.EqualFunc(a.Supertypes(), b.Supertypes(), isNamesake) {
		d.retyped.Add(a.name)
		// Even another order may make a reference resolve to another member.
		for _, s := range slices.Concat(a.Supertypes(), b.Supertypes()) {
			if s.IsInterface() && d.interfaces.Add(s.name) {
				d.compareMembers(s.Fields, nil)
				d.compareMembers(s.Methods, nil)
			}
		}
	}
}

func isNamesake(a, b *class) bool { return a.classKey == b.classKey }

// isShapedAlike compares two classes and their superclasses in all but members and interfaces.
func isShapedAlike(a, b *class) bool {
	switch {
	case a == b:
		return true
	case a == nil || b == nil || a.classKey != b.classKey || a.err != nil || b.err != nil:
		return false
	}
	return a.found.Copy == b.found.Copy && a.Access == b.Access && a.Opaque == b.Opaque && a.vague == b.vague && a.unrooted == b.unrooted && isShapedAlike(a.super, b.super)
}

func (d *levelStep) compareMembers(a, b []model.Member) {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	surplus := make(map[model.Member]int, len(a))
	for _, m := range a {
		surplus[m]++
	}
	for _, m := range b {
		surplus[m]--
	}
	for m, count := range surplus {
		if count != 0 {
			d.names.Add(m.Name)
			d.descs.Add(m.Desc)
		}
	}
}

// revise returns the verdicts of a batch that may differ on this level.
func (d *levelStep) revise(of **batch) map[classKey]verdict {
	b, r, revised := *of, d.resolver(), map[classKey]verdict{}
	defer r.forget()
	for at, name := range b.classes {
		h := holder{b, at}
		old, had := d.base.verdicts[b.space][name]
		switch c := h.read(); {
		case old.volatile, d.reshaped.Has(name):
		case had && (d.dirty.Has(name) || d.otherVerifier || d.namesDirty(c)):
		case d.dirty.Has(name) && d.mayInheritFaults(d.class(b.space, name)):
		case !d.touches(b.space, c.Code):
			continue
		}
		var v verdict
		if c := d.own(b.space, name); c != nil && c.found.Source != b.source {
			continue
		} else if c != nil {
			v = r.inspect(c, d.base.facts)
		}
		if had || v.isUnsound() {
			revised[h.key()] = v
		}
	}
	return revised
}

// mayInheritFaults is for a dirty class that was sound.
func (d *levelStep) mayInheritFaults(c *class) bool {
	in := inspection{scope: scope{Linker: d.Linker, from: c}, facts: d.base.facts}
	in.checkOverrides()
	in.checkAbstractMethods()
	return in.isUnsound()
}

// namesDirty is for a class with faults, whose wording may depend on any difference.
func (d *levelStep) namesDirty(c *model.Class) bool {
	return c.Code != nil && slices.ContainsFunc(c.Code.Uses, func(use code.Use) bool {
		ref := c.Code.Pool.Refs[use.Ref]
		return d.dirty.Has(ref.Class) || ref.Desc == 0 && d.dirty.Has(ref.Name)
	})
}

// touches reports whether code that was sound may not be so now.
func (d *levelStep) touches(id spaceID, body *code.Body) bool {
	if body == nil {
		return false
	}
	refs := body.Pool.Refs
	for _, use := range body.Uses {
		switch ref := &refs[use.Ref]; {
		case d.reshaped.Has(ref.Class):
			return true
		case use.Op == code.Assign || use.Op == code.Receive:
			if d.reshaped.Has(ref.Name) || d.retyped.Has(ref.Class) && d.interfaces.Has(ref.Name) ||
				d.otherVerifier && use.Mode&code.Returned != 0 && (d.class(id, ref.Class).err != nil || d.class(id, ref.Name).err != nil) {
				return true
			}
		// A call of super may end at a class that it does not name.
		case d.names.Has(ref.Name) && d.descs.Has(ref.Desc) && (d.dirty.Has(ref.Class) || use.Op == code.InvokeSpecial && ref.Name != constructor):
			return true
		}
	}
	return slices.ContainsFunc(body.Flows, func(flow code.Flow) bool { return flow.Kind == code.ReceiveValue && d.reshaped.Has(flow.Type) })
}
