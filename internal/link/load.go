package link

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cldoctor/cldoctor/model"
)

// loadError says why a class cannot be loaded. Subclasses share their supertype's.
type loadError struct {
	kind           Kind
	throws, reason string
	// culprit is the class that is missing, rejected or unfit as a supertype.
	culprit *class
	member  model.Member
	// subtype names culprit as its supertype; nil if culprit itself was asked for.
	subtype *class
}

// descent finds cycles of supertypes without a stack, by Brent's method.
type descent struct {
	depth int
	mark  classKey
}

func (d descent) enter(key classKey) descent {
	if d.depth++; d.depth&(d.depth-1) == 0 {
		d.mark = key
	}
	return d
}

func (k *Linker) class(id spaceID, name model.Name) *class {
	if id >= 0 {
		if c := k.spaces[id].classes.Get(name); c != nil {
			return c
		}
	}
	return k.load(id, name, descent{})
}

// found is where class would find it. It loads nothing.
func (k *Linker) found(id spaceID, name model.Name) model.Resolution {
	if k.base != nil && !k.isStale(classKey{id, name}) {
		return k.lender(name).found(id, name)
	}
	if c := k.spaces[id].classes.Get(name); c != nil {
		return c.found
	}
	r := k.graph.Lookup(k.spaces[id].loader, name)
	if r.Loader != nil && r.Loader != k.spaces[id].loader {
		return k.found(k.ids[r.Loader.Name], name)
	}
	return r
}

func (k *Linker) load(id spaceID, name model.Name, d descent) *class {
	if id < 0 {
		return k.platformClass(name)
	}
	s := k.spaces[id]
	if k.base != nil && !k.isStale(classKey{id, name}) {
		return k.lender(name).class(id, name)
	}
	if c := s.classes.Get(name); c != nil {
		return c
	}
	r := k.graph.Lookup(s.loader, name)
	switch {
	case r.Tier != model.NoTier:
		return s.classes.Put(name, k.platformClass(name))
	case r.Loader != nil && r.Loader != s.loader:
		return s.classes.Put(name, k.load(k.ids[r.Loader.Name], name, d))
	}
	c := &class{classKey: classKey{id, name}, found: r, onART: k.art}
	if d.depth > 0 && d.mark == c.classKey {
		c.err = circular(c)
		return c
	}
	if d = d.enter(c.classKey); k.define(c, d) {
		c.err = k.inherit(c, d)
	}
	return s.classes.Put(name, c)
}

func circular(c *class) *loadError {
	return &loadError{kind: Incompatible, throws: classCircularity, reason: "its supertypes form a cycle", culprit: c, subtype: c}
}

func (k *Linker) platformClass(name model.Name) *class {
	if k.base != nil && k.highest == nil {
		return k.base.platformClass(name)
	}
	if c := k.system.Get(name); c != nil {
		return c
	}
	tier := k.graph.Platform.Locate(name)
	c := &class{Class: k.graph.Platform.Class(name), found: model.Resolution{Tier: tier}, onART: k.art}
	c.classKey = classKey{-spaceID(max(tier, model.BootTier)), name}
	if c.Class == nil {
		c.err = &loadError{kind: MissingClass, throws: classNotFound, culprit: c}
		return k.system.Put(name, k.orAbove(c))
	}
	c.describe()
	for _, super := range append([]model.Name{c.Super}, c.Interfaces...) {
		if super == 0 {
			continue
		}
		if s := k.platformClass(super); s.err != nil {
			c.vague, c.unrooted = true, true
		} else {
			c.extend(s, super == c.Super)
		}
	}
	return k.system.Put(name, k.orAbove(c))
}

// define reads the copy that was found, and reports whether the runtime accepts it.
func (k *Linker) define(c *class, d descent) bool {
	if !c.found.Found() {
		c.err = &loadError{kind: MissingClass, throws: classNotFound, culprit: c}
		return false
	}
	definition, err := k.graph.Define(c.name, c.found)
	if bad, rejected := errors.AsType[*model.BadClassError](err); rejected {
		for _, name := range bad.Interfaces {
			if c.err = k.inheritFrom(c, name, false, d); c.err != nil {
				return false
			}
		}
		c.err = &loadError{kind: Rejected, throws: bad.Throws, reason: bad.Reason, culprit: c}
		return false
	}
	if err != nil {
		// The scan reports what it could not read; guesses would only add noise.
		definition = &model.Class{Name: c.name, Access: model.Public, Opaque: true}
	} else if why := k.tampering(c.found); why != "" {
		c.err = &loadError{kind: Rejected, throws: securityException, reason: why, culprit: c}
		return false
	}
	if definition.APIStub {
		// It stands for an API that the device lacks, and has none of its members.
		stub := *definition
		stub.Opaque, definition = true, &stub
	}
	c.Class = definition
	c.describe()
	return true
}

// tampering says why the loader refuses a copy for its signature; nothing if it does not.
func (k *Linker) tampering(r model.Resolution) string {
	if k.art || r.Index < 0 || r.Loader.Kind.IgnoresSigners {
		return ""
	}
	return r.Source.Content.Protection(r.Index).Tampered
}

func (c *class) describe() {
	c.vague = c.Opaque && c.name != objectClass
	c.unrooted = c.vague && c.Super == 0
	for _, m := range c.Methods {
		if m.Access.Has(model.Final) && !c.Access.Has(model.Final) && IsVirtual(m) {
			c.finals = append(c.finals, m)
		}
	}
}

func (c *class) extend(s *class, isSuperclass bool) {
	if isSuperclass {
		c.super = s
	} else {
		c.interfaces = append(c.interfaces, s)
	}
	c.vague, c.unrooted = c.vague || s.vague, c.unrooted || s.unrooted
}

// inherit loads and checks the supertypes, in the runtime's order.
func (k *Linker) inherit(c *class, d descent) *loadError {
	if k.art {
		if err := k.inheritFrom(c, c.Super, true, d); err != nil {
			return err
		}
	}
	for _, name := range c.Interfaces {
		if err := k.inheritFrom(c, name, false, d); err != nil {
			return err
		}
	}
	if !k.art {
		if err := k.inheritFrom(c, c.Super, true, d); err != nil {
			return err
		}
	}
	if err := k.checkSupertype(c, c.super); err != nil {
		return err
	}
	for _, s := range c.interfaces {
		if err := k.checkSupertype(c, s); err != nil {
			return err
		}
	}
	if err := k.checkFinalMethods(c); err != nil || !k.art {
		return err
	}
	return checkImplementations(c)
}

// checkImplementations is ART's: it refuses a class that answers an interface with a method that is not public.
func checkImplementations(c *class) *loadError {
	for _, i := range c.Supertypes() {
		if c.IsInterface() || !i.IsInterface() || c.super == nil || c.super.IsA(i) {
			continue
		}
		for at, m := range i.Methods {
			if !IsVirtual(m) {
				continue
			}
			if run, _ := c.dispatch(member{i, int32(at)}); !run.method().Access.Has(model.Public|model.Abstract) && !c.vague {
				err := unfit(c, run.owner, illegalAccess, "implements this method of "+i.title()+", and has not made it public")
				err.member = m
				return err
			}
		}
	}
	return nil
}

func (k *Linker) inheritFrom(c *class, name model.Name, isSuperclass bool, d descent) *loadError {
	if name == 0 {
		return nil
	}
	s := k.load(c.space, name, d)
	switch {
	case s.err == nil:
	case s.err.throws == classCircularity:
		return circular(c)
	case s.err.subtype != nil:
		return s.err
	case s.err.kind == MissingClass:
		return &loadError{kind: MissingClass, throws: noClassDefFound, reason: "the supertype " + k.graph.ClassTitle(name, c.found.Source) + " is missing", culprit: s, subtype: c}
	default:
		return &loadError{kind: Rejected, throws: s.err.throws, reason: "the supertype " + k.graph.ClassTitle(name, c.found.Source) + " is rejected: " + s.err.reason, culprit: s, subtype: c}
	}
	switch {
	case s.Opaque:
	case isSuperclass && s.IsInterface():
		return unfit(c, s, incompatibleChange, "is an interface, but is used as a superclass")
	case !isSuperclass && !s.IsInterface():
		return unfit(c, s, incompatibleChange, "is a class, but is implemented as an interface")
	}
	c.extend(s, isSuperclass)
	return nil
}

func unfit(c, super *class, throws, fault string) *loadError {
	return &loadError{kind: Incompatible, throws: throws, reason: fmt.Sprintf("%s in %s %s", super.title(), super.where(), fault), culprit: super, subtype: c}
}

func (k *Linker) checkSupertype(c, s *class) *loadError {
	const firstWithSealedClasses, firstToVerifyFinal = 17, 28
	switch {
	case s == nil || s.Opaque:
		return nil
	case s.Access.Has(model.Final):
		if k.art && k.release < firstToVerifyFinal {
			return unfit(c, s, incompatibleChange, "is final")
		}
		return unfit(c, s, k.finalViolation(verifyError), "is final")
	case !k.art && k.release >= firstWithSealedClasses && len(s.Permitted) > 0 &&
		(s.space != c.space || !slices.Contains(s.Permitted, c.name) || !c.Access.Has(model.Public) && !c.samePackage(s)):
		return unfit(c, s, incompatibleChange, "is sealed, and does not permit this subclass")
	}
	if why := k.classAccess(c, s); why != "" {
		err := unfit(c, s, illegalAccess, why)
		err.kind = accessKind(c, s)
		return err
	}
	return nil
}

func (k *Linker) checkFinalMethods(c *class) *loadError {
	for s := c.super; s != nil; s = s.super {
		for _, final := range s.finals {
			if at := c.method(selectorOf(final)); at >= 0 && IsVirtual(c.Methods[at]) && c.canOverride(s, final) {
				err := unfit(c, s, k.finalViolation(linkageError), "has made this overridden method final")
				err.member = final
				return err
			}
		}
	}
	return nil
}

func (k *Linker) finalViolation(onART string) string {
	const firstWithIncompatibleChange = 16
	switch {
	case k.art:
		return onART
	case k.release < firstWithIncompatibleChange:
		return verifyError
	}
	return incompatibleChange
}
