package link

import (
	"fmt"

	"github.com/cldoctor/cldoctor/model"
)

// selection is the method at which a call ends (JVMS 5.4.6).
type selection struct {
	member
	// throws is what the call throws instead of running it; empty if it runs.
	throws string
	// ambiguous says that it is one of several defaults, none more specific.
	ambiguous bool
}

// dispatch returns the method that a virtual call ends at on an instance of c. It
// is abstract if there is no implementation.
func (c *class) dispatch(resolved member) (m member, ambiguous bool) {
	declared := resolved.method()
	if !IsVirtual(declared) {
		return resolved, false
	}
	s := selectorOf(declared)
	for super := c; super != nil; super = super.super {
		if at := super.method(s); at >= 0 && IsVirtual(super.Methods[at]) && super.overrides(resolved) {
			return member{super, at}, false
		}
	}
	m, defaults := c.interfaceMethod(s)
	if m.owner == nil {
		return resolved, false
	}
	return m, defaults > 1
}

// overrides reports whether a method of c overrides an inherited one with the same
// selector. A class in between can open a package-private method to other packages.
func (c *class) overrides(inherited member) bool {
	declared := inherited.method()
	if c.canOverride(inherited.owner, declared) {
		return true
	}
	for between := c.super; between != nil && between != inherited.owner; between = between.super {
		at := between.method(selectorOf(declared))
		if at >= 0 && between.samePackage(inherited.owner) && c.canOverride(between, between.Methods[at]) {
			return true
		}
	}
	return false
}

// selectVirtual answers a virtual or interface call, made through a type, on an instance of receiver.
func (k *Linker) selectVirtual(receiver, through *class, resolved member) selection {
	const firstToSkipPrivate = 11
	m, ambiguous := receiver.dispatch(resolved)
	if through.IsInterface() && !k.art && k.release < firstToSkipPrivate && !ambiguous && IsVirtual(resolved.method()) {
		m, _ = receiver.instanceMethod(resolved)
	}
	s := selection{member: m, ambiguous: ambiguous}
	switch access := m.method().Access; {
	case ambiguous && !k.art && through.IsInterface() && k.release >= 11 && k.release <= 21:
		s.throws = abstractMethod // these releases depart from the JVMS
	case ambiguous:
		s.throws = incompatibleChange
	case through.IsInterface() && !access.Has(model.Public) && m != resolved:
		s.throws = illegalAccess
	case access.Has(model.Abstract):
		s.throws = abstractMethod
	}
	return s
}

// selectSpecial answers a call of a constructor, of a private method or of super.
func (s *scope) selectSpecial(t *target) selection {
	m, ambiguous := t.member, false
	switch declared := t.method(); {
	case declared.Name == constructor:
	case s.art && t.class != s.from && s.from.super != nil && !t.class.IsInterface() && s.from.IsA(t.class):
		m, ambiguous = s.from.super.dispatch(t.member)
	default:
		start := t.class
		if !t.class.IsInterface() && s.from.super != nil && s.from.super.IsA(t.class) {
			start = s.from.super
		}
		m, ambiguous = start.instanceMethod(t.member)
	}
	switch {
	case ambiguous:
		return selection{m, incompatibleChange, true}
	case m.method().Access.Has(model.Abstract):
		return selection{member: m, throws: abstractMethod}
	}
	return selection{member: m}
}

// instanceMethod returns the nearest namesake of a method that is not static, whether it overrides it or not.
func (c *class) instanceMethod(resolved member) (m member, ambiguous bool) {
	s := selectorOf(resolved.method())
	for super := c; super != nil; super = super.super {
		if at := super.method(s); at >= 0 && !super.Methods[at].Access.Has(model.Static) && (!c.IsInterface() || super == c || super == resolved.owner) {
			return member{super, at}, false
		}
	}
	m, defaults := c.interfaceMethod(s)
	if m.owner == nil {
		return resolved, false
	}
	return m, defaults > 1
}

// unselectable is the fault of a receiver on which a call of the resolved method fails.
func (k *Linker) unselectable(receiver *class, resolved member, s selection) *Fault {
	m := s.member
	reason := fmt.Sprintf("%s in %s does not implement this method of %s", receiver.title(), receiver.where(), m.owner.where())
	switch {
	case s.ambiguous:
		reason = fmt.Sprintf("%s inherits this method from two interfaces", receiver.title())
	case s.throws == illegalAccess:
		reason = fmt.Sprintf("%s implements this method with that of %s in %s, which is not public", receiver.title(), m.owner.title(), m.owner.where())
		m = resolved
	}
	f := k.fault(receiver, Loaded, Unimplemented, s.throws, m.owner, reason)
	f.Member = bare(m.method())
	if s.throws == illegalAccess && !s.owner.OnPlatform() && s.owner.found.Source != receiver.found.Source {
		f.Target, f.OnPlatform = s.owner.found.Source, false
	}
	f.suspect(receiver)
	if m.owner.OnPlatform() && s.throws == abstractMethod {
		k.dateFault(f, m.owner, func(later *class) bool {
			found := later.findMethod(selectorOf(f.Member))
			return found.owner != nil && !found.method().Access.Has(model.Abstract)
		})
	}
	f.site = point{} // it is thrown at a call
	return f
}
