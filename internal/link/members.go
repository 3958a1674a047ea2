package link

import (
	"slices"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// member is a field or a method, by its position in the class that declares it.
type member struct {
	owner *class // nil if there is none
	at    int32
}

func (m member) method() model.Member { return m.owner.Methods[m.at] }
func (m member) field() model.Member  { return m.owner.Fields[m.at] }

func (c *class) findField(s selector) member {
	for ; c != nil; c = c.super {
		if at := position(c.Fields, s); at >= 0 {
			return member{c, at}
		}
		for _, direct := range c.interfaces {
			for _, i := range append([]*class{direct}, direct.Supertypes()...) {
				if at := position(i.Fields, s); at >= 0 {
					return member{i, at}
				}
			}
		}
	}
	return member{}
}

var polymorphicOwners = []model.Name{symbol.Of("java/lang/invoke/MethodHandle"), symbol.Of("java/lang/invoke/VarHandle")}

func (c *class) findMethod(s selector) member {
	if at := c.method(s); at >= 0 {
		return member{c, at}
	}
	if s.name == constructor && !c.onART {
		return member{}
	}
	if slices.Contains(polymorphicOwners, c.name) {
		// The descriptor is the call site's own.
		if at := slices.IndexFunc(c.Methods, func(m model.Member) bool { return m.Name == s.name && m.Access.Has(model.Native) }); at >= 0 {
			return member{c, int32(at)}
		}
	}
	for super := c.super; super != nil; super = super.super {
		at := super.method(s)
		if at >= 0 && (!c.IsInterface() || super.Methods[at].Access&(model.Public|model.Static) == model.Public) {
			return member{super, at}
		}
	}
	m, _ := c.interfaceMethod(s)
	return m
}

// interfaceMethod returns the most specific method of the superinterfaces, a
// default if there is one, and how many defaults are equally specific.
func (c *class) interfaceMethod(s selector) (best member, defaults int) {
	var buffer [4]member
	candidates := buffer[:0]
	for _, i := range c.Supertypes() {
		if !i.IsInterface() {
			continue
		}
		if at := i.method(s); at >= 0 && IsVirtual(i.Methods[at]) {
			candidates = append(candidates, member{i, at})
		}
	}
	for _, m := range candidates {
		if slices.ContainsFunc(candidates, func(other member) bool { return other.owner != m.owner && other.owner.IsA(m.owner) }) {
			continue
		}
		if !m.method().Access.Has(model.Abstract) {
			best = m
			defaults++
		} else if best.owner == nil {
			best = m
		}
	}
	return best, defaults
}

func (c *class) isPublicMember(m model.Member) bool {
	switch found := c.Find(m.Name, m.Desc); {
	case found.owner == nil:
		return false
	case code.IsMethod(m.Desc):
		return found.method().Access.Has(model.Public)
	default:
		return found.field().Access.Has(model.Public)
	}
}
