package link

import (
	"fmt"

	"github.com/cldoctor/cldoctor/model"
)

// checkConstraints compares the types in a member's descriptor as the two loaders
// see them. It reports whether there is nothing to compare. ART has no such check.
func (in *inspection) checkConstraints(t *target, m model.Member) bool {
	if in.art || t.owner.space == in.from.space {
		return true
	}
	twins := in.facts.twinsIn(m.Desc)
	for _, name := range twins {
		in.volatile = true
		if ours, theirs := in.class(in.from.space, name), in.class(t.owner.space, name); differ(ours, theirs) {
			f := in.report(Constraint, linkageError, ours, "")
			in.constrain(f, m, in.from, t.owner)
		}
	}
	return len(twins) == 0
}

func differ(a, b *class) bool { return a.err == nil && b.err == nil && a.classKey != b.classKey }

// constrain completes the fault of a type that two classes do not agree on.
func (in *inspection) constrain(f *Fault, m model.Member, a, b *class) {
	ours, theirs := in.class(a.space, f.Class), in.class(b.space, f.Class)
	f.Member, f.Suspects = bare(m), []model.Name{f.Class}
	f.Reason = fmt.Sprintf("%s means the copy in %s, and %s the one in %s", a.title(), in.describe(ours), b.title(), in.describe(theirs))
	for _, c := range []*class{ours, theirs} {
		// The JVM only objects once both are loaded. A container loads what it likes.
		if !in.art && !c.provided() {
			f.needs = append(f.needs, point{c.classKey, Loaded})
		}
	}
}

// checkOverrides compares the descriptors of methods that override across loaders.
func (in *inspection) checkOverrides() {
	c := in.from
	if in.facts.twins.Empty() || c.isInterface() {
		return
	}
	for _, s := range c.supertypes() {
		inherited := c.super != nil && c.super.isA(s)
		// ART looks no further than the direct superclass, unless at an interface.
		if in.art && (s.space == c.space || !s.isInterface() && c.super.space == c.space) {
			continue
		}
		for at, m := range s.Methods {
			twins := in.facts.twinsIn(m.Desc)
			if len(twins) == 0 || !isVirtual(m) {
				continue
			}
			override, _ := c.dispatch(member{s, int32(at)})
			if override.owner.space == s.space || inherited && override.owner != c {
				continue
			}
			in.volatile = true
			for _, name := range twins {
				if ours := in.class(override.owner.space, name); differ(ours, in.class(s.space, name)) {
					f := in.fault(c, Linked, Constraint, linkageError, ours, "")
					in.constrain(f, m, override.owner, s)
					in.faults = append(in.faults, f)
				}
			}
		}
	}
}
