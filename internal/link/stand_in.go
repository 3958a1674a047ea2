package link

import (
	"slices"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/model"
)

// standIn is how a stale class differs from the base's, to code that does not extend it.
// Most copies of a class differ in little that is used, so that few of their users need inspecting.
type standIn struct {
	// isAlike says that they differ in no more than the rebound members.
	isAlike bool
	rebound map[selector]bool
}

func (k *Linker) standIn(key classKey, facts *facts) standIn {
	before, after := k.base.class(key.space, key.name), k.class(key.space, key.name)
	if !k.isDeclaredAlike(before, after) || !slices.EqualFunc(before.Supertypes(), after.Supertypes(), k.isDeclaredAlike) {
		return standIn{}
	}
	sameMembers := func(a, b *class) bool {
		return a == b || slices.Equal(a.Methods, b.Methods) && slices.Equal(a.Fields, b.Fields)
	}
	if sameMembers(before, after) && slices.EqualFunc(before.Supertypes(), after.Supertypes(), sameMembers) {
		return standIn{isAlike: true}
	}
	rebound := map[selector]bool{}
	for _, used := range facts.usedMembers(key.name) {
		a, b, declared := before.Find(used.name, used.desc), after.Find(used.name, used.desc), member.field
		if code.IsMethod(used.desc) {
			declared = member.method
		}
		if (a.owner == nil) != (b.owner == nil) || a.owner != nil && (!isNamesake(a.owner, b.owner) || declared(a) != declared(b)) {
			rebound[used] = true
		}
	}
	return standIn{true, rebound}
}

// serves reports whether a user of the class has the same faults as before, but for their wording.
func (s standIn) serves(user holder, class model.Name) bool {
	return s.isAlike && (len(s.rebound) == 0 || !user.uses(func(_ code.Op, ref code.Ref) bool {
		return ref.Class == class && s.rebound[selector{ref.Name, ref.Desc}]
	}))
}

// isDeclaredAlike compares a class of the base with one of k, in all but members and supertypes.
func (k *Linker) isDeclaredAlike(a, b *class) bool {
	return a == b || a.err == nil && b.err == nil && isNamesake(a, b) && a.Access == b.Access && a.Opaque == b.Opaque && a.APIStub == b.APIStub &&
		a.vague == b.vague && a.unrooted == b.unrooted && a.NestHost == b.NestHost && isNamesake(k.base.nestHost(a), k.nestHost(b)) &&
		slices.Equal(a.NestMembers, b.NestMembers)
}

// usedMembers returns those that some copy of some class uses through this one.
func (f *facts) usedMembers(class model.Name) []selector {
	return remembered(&f.used, class, func() (used []selector) {
		seen := map[selector]bool{}
		for copies, position := range f.namings().of(class) {
			for _, user := range copies[0].Index().Users.At(int(position)) {
				holder{copies[0], user.Position()}.uses(func(op code.Op, ref code.Ref) bool {
					if s := (selector{ref.Name, ref.Desc}); ref.Class == class && (op.IsCall() || op.IsField()) && !seen[s] {
						seen[s], used = true, append(used, s)
					}
					return false
				})
			}
		}
		return used
	})
}
