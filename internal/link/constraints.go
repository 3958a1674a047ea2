package link

import (
	"fmt"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/model"
)

// checkConstraints compares the types in a member's descriptor as the two loaders
// see them. It reports whether there is nothing to compare. ART has no such check,
// but its verifier takes the type of a field from the loader of the field's class.
func (in *inspection) checkConstraints(t *target, m model.Member) bool {
	if t.owner.space == in.from.space || in.art && in.use.Op != code.PutField && in.use.Op != code.PutStatic {
		return true
	}
	twins := in.facts.twinsIn(m.Desc)
	for _, name := range twins {
		in.volatile = true
		switch ours, theirs := in.class(in.from.space, name), in.class(t.owner.space, name); {
		case !differ(ours, theirs):
		case !in.art:
			in.constrain(in.report(Constraint, linkageError, ours, ""), m, in.from, t.owner)
		case !theirs.IsInterface() && in.makes(ours):
			f := in.report(TwoIdentities, verifyError, ours, "")
			in.constrain(f, m, in.from, t.owner)
			in.rejectClass(f)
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
		if !in.art && !c.IsProvided() {
			f.needs = append(f.needs, point{c.classKey, Loaded})
		}
	}
}

// checkOverrides compares the descriptors of methods that override across loaders.
func (in *inspection) checkOverrides() {
	c := in.from
	if in.facts.twins.Empty() && (!in.art || len(in.spaces) == 1) || c.IsInterface() {
		return
	}
	for _, s := range c.Supertypes() {
		inherited := c.super != nil && c.super.IsA(s)
		// ART looks no further than the direct superclass, unless at an interface.
		if in.art && (s.space == c.space || !s.IsInterface() && c.super.space == c.space) {
			continue
		}
		for at, m := range s.Methods {
			twins := in.facts.twinsIn(m.Desc)
			if in.art && !s.OnPlatform() {
				// ART loads every type of the descriptor on both sides.
				twins = code.ParseDescriptor(m.Desc.String()).Classes()
			}
			if len(twins) == 0 || !IsVirtual(m) {
				continue
			}
			override, _ := c.dispatch(member{s, int32(at)})
			if override.owner.space == s.space || inherited && override.owner != c {
				continue
			}
			in.volatile = true
			for _, name := range twins {
				switch ours, theirs := in.class(override.owner.space, name), in.class(s.space, name); {
				case differ(ours, theirs):
					f := in.fault(c, Linked, Constraint, linkageError, ours, "")
					in.constrain(f, m, override.owner, s)
					in.faults = append(in.faults, f)
				case in.art && ours.err != nil:
					in.reportUnresolved(ours, m, override.owner, s)
				case in.art && theirs.err != nil:
					in.reportUnresolved(theirs, m, s, override.owner)
				}
			}
		}
	}
}

// reportUnresolved is for a type in the descriptor of an override, which one of its two sides cannot load.
func (in *inspection) reportUnresolved(t *class, m model.Member, side, other *class) {
	reason := fmt.Sprintf("%s and %s have different loaders, so ART loads the types of their common method, and %s cannot load %s",
		side.title(), other.title(), in.describe(side), t.title())
	f := in.fault(in.from, Linked, t.err.kind, linkageError, t.err.culprit, reason)
	f.Member = bare(m)
	in.faults = append(in.faults, f)
}
