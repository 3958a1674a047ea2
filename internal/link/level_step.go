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
				d.note(s.Fields...)
				d.note(s.Methods...)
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

// compareMembers notes all that one list lacks, and little else if the two have the same order.
func (d *levelStep) compareMembers(a, b []model.Member) {
	for _, m := range a {
		if at := slices.Index(b, m); at < 0 {
			d.note(m)
		} else {
			d.note(b[:at]...)
			b = b[at+1:]
		}
	}
	d.note(b...)
}

func (d *levelStep) note(members ...model.Member) {
	for _, m := range members {
		d.names.Add(m.Name)
		d.descs.Add(m.Desc)
	}
}

// revise returns the verdicts of a batch that may differ on this level.
func (d *levelStep) revise(of **batch) map[classKey]verdict {
	b, r, revised := *of, d.resolver(), map[classKey]verdict{}
	rebound := map[code.Ref]bool{}
	defer r.forget()
	for at, name := range b.classes {
		h := holder{b, at}
		old, had := d.base.verdicts[b.space][name]
		switch c := h.read(); {
		case old.volatile, d.reshaped.Has(name):
		case had && (d.dirty.Has(name) || d.otherVerifier || d.namesDirty(c)):
		case d.dirty.Has(name) && d.mayInheritFaults(d.class(b.space, name)):
		case !d.touches(b.space, c.Code, rebound):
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

// touches reports whether code that was sound may not be so now. rebound remembers the answers of isRebound.
func (d *levelStep) touches(id spaceID, body *code.Body, rebound map[code.Ref]bool) bool {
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
		case !d.names.Has(ref.Name) || !d.descs.Has(ref.Desc):
		case use.Op == code.InvokeSpecial && ref.Name != constructor:
			return true // a call of super may end at a class that it does not name
		case d.dirty.Has(ref.Class):
			is, known := rebound[*ref]
			if !known {
				is = d.isRebound(id, *ref)
				rebound[*ref] = is
			}
			if is {
				return true
			}
		}
	}
	return slices.ContainsFunc(body.Flows, func(flow code.Flow) bool { return flow.Kind == code.ReceiveValue && d.reshaped.Has(flow.Type) })
}

// isRebound reports whether a reference to a class that is shaped alike finds a member that may be judged otherwise.
func (d *levelStep) isRebound(id spaceID, ref code.Ref) bool {
	through := d.class(id, ref.Class)
	if through.err != nil {
		return true
	}
	a, b := d.base.linker.class(id, ref.Class).Find(ref.Name, ref.Desc), through.Find(ref.Name, ref.Desc)
	if a.owner == nil || b.owner == nil {
		return a.owner != b.owner
	}
	declared := member.field
	if code.IsMethod(ref.Desc) {
		declared = member.method
	}
	before, now := declared(a).Access, declared(b).Access
	if a.owner.OnPlatform() && b.owner.OnPlatform() && a.owner.space == b.owner.space && before.Has(model.Public) && now.Has(model.Public) && a.owner.Opaque == b.owner.Opaque {
		return (before^now)&(model.Static|model.Final) != 0 // it has only moved
	}
	return before != now || !isShapedAlike(a.owner, b.owner)
}
