package link

import (
	"fmt"
	"slices"

	"github.com/cldoctor/cldoctor/model"
)

// checkAbstractMethods finds what a concrete class fails to implement for another
// library. Within one jar and against the platform, only a reachable call counts.
func (in *inspection) checkAbstractMethods() {
	c := in.from
	if !c.isConcrete() || c.vague {
		return
	}
	for _, s := range c.supertypes() {
		if s.onPlatform() || s.found.Source == c.found.Source || s.isConcrete() {
			continue
		}
		for at, m := range s.Methods {
			if !m.Access.Has(model.Abstract) {
				continue
			}
			// The method that dispatch ends at is reported, not each one that it overrides.
			if run, _ := c.dispatch(member{s, int32(at)}); run.owner == s {
				in.faults = append(in.faults, in.unimplemented(c, run, abstractMethod))
			}
		}
	}
}

func (k *Linker) unimplemented(receiver *class, m member, throws string) *Fault {
	reason := fmt.Sprintf("%s in %s does not implement this method of %s", receiver.name.Binary(), receiver.where(), m.owner.where())
	f := k.fault(receiver, instantiated, Unimplemented, throws, m.owner, reason)
	f.Member = bare(m.method())
	f.suspect(receiver)
	f.site = point{} // until the walk finds a call
	return f
}

// dropUncalled removes the unimplemented methods that no code calls.
func (s *Survey) dropUncalled(faults []*Fault) []*Fault {
	var selectors []selector
	for _, f := range faults {
		if f.Kind == Unimplemented {
			selectors = append(selectors, selectorOf(f.Member))
		}
	}
	callers := s.facts.virtualCallers(selectors)
	return slices.DeleteFunc(faults, func(f *Fault) bool {
		return f.Kind == Unimplemented && !slices.ContainsFunc(f.Suspects, func(owner model.Name) bool {
			return slices.ContainsFunc(callers[selectorOf(f.Member)][owner], s.linker.live)
		})
	})
}
