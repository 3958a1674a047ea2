package link

import (
	"slices"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/model"
)

// checkAbstractMethods finds what a concrete class fails to implement for another
// library. Within one jar and against the platform, only a reachable call counts.
func (in *inspection) checkAbstractMethods() {
	c := in.from
	if !c.IsConcrete() || c.vague {
		return
	}
	for _, s := range c.Supertypes() {
		if s.OnPlatform() || s.found.Source == c.found.Source || s.IsConcrete() || c.isShrunkWith(s) {
			continue
		}
		for at, m := range s.Methods {
			if !m.Access.Has(model.Abstract) {
				continue
			}
			// The method that dispatch ends at is reported, not each one that it overrides.
			declared := member{s, int32(at)}
			if run := in.selectVirtual(c, s, declared); run.owner == s || run.throws == illegalAccess {
				in.faults = append(in.faults, in.unselectable(c, declared, run))
			}
		}
	}
}

// dropUncalled removes the unimplemented methods that no code calls.
func (k *Linker) dropUncalled(faults []*Fault, facts *facts) []*Fault {
	return slices.DeleteFunc(faults, func(f *Fault) bool {
		return f.Kind == Unimplemented && !slices.ContainsFunc(f.Suspects, func(owner model.Name) bool {
			through := k.class(k.ids[f.Loader], owner)
			return (through.err != nil || through.vague || through.findMethod(selectorOf(f.Member)).owner != nil) &&
				slices.ContainsFunc(facts.virtualCallers(code.Ref{Class: owner, Name: f.Member.Name, Desc: f.Member.Desc}), k.live)
		})
	})
}
