package link

import (
	"slices"

	"github.com/cldoctor/cldoctor/model"
)

// Supposition is a graph in which one hidden source wins wherever it can be seen.
// It is for one goroutine.
type Supposition struct {
	*resolver
	facts    *facts
	verdicts map[classKey]verdict
}

// Suppose asks what would be after a change, for a few faults. It is cheaper than With.
func (s *Survey) Suppose(change model.Change) *Supposition {
	k, _ := s.changed([]model.Change{change})
	return &Supposition{k.resolver(), s.facts, map[classKey]verdict{}}
}

// Cures reports whether the fault would be gone.
func (s *Supposition) Cures(f *Fault) bool {
	if f.From == 0 || f.NamedBy != "" {
		return s.class(s.ids[f.Loader], f.Class).err == nil
	}
	from := s.class(s.ids[f.Loader], f.From)
	if f.Kind == Unimplemented {
		return s.implements(from, f)
	}
	if f.byName {
		return s.class(from.space, f.Class).err == nil
	}
	if s.stillLacks(from, f) {
		return false
	}
	v, known := s.verdicts[from.classKey]
	if !known && !from.OnPlatform() {
		v = s.inspect(from, s.facts)
		s.verdicts[from.classKey] = v
		s.forget()
	}
	if f.service != 0 && from.err == nil && !from.OnPlatform() {
		if at, service := from.method(selectorOf(f.Method)), s.class(from.space, f.service); at >= 0 && service.err == nil {
			_, v.faults = s.providers(service, member{from, at}, s.facts)
		}
	}
	return !slices.ContainsFunc(v.faults, func(other *Fault) bool {
		return other.Class == f.Class && other.Member == f.Member && other.Method == f.Method
	})
}

// stillLacks tells, without inspecting the user, that one of very many copies has no more of the member than the winner.
func (s *Supposition) stillLacks(from *class, f *Fault) bool {
	if f.Kind != MissingMember || from.err != nil || from != s.base.class(s.ids[f.Loader], f.From) {
		return false
	}
	c := s.class(from.space, f.Class)
	return c.err == nil && !c.OnPlatform() && !c.vague && c.Access.Has(model.Public) && c.Find(f.Member.Name, f.Member.Desc).owner == nil
}

func (s *Supposition) implements(receiver *class, f *Fault) bool {
	declaring := s.class(receiver.space, f.Class)
	if receiver.err != nil || declaring.err != nil {
		return false
	}
	at := declaring.method(selectorOf(f.Member))
	if at < 0 {
		return true
	}
	if !receiver.IsA(declaring) {
		receiver = declaring // it holds a lambda
	}
	return s.selectVirtual(receiver, declaring, member{declaring, at}).throws == ""
}
