package link

import (
	"slices"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/model"
)

// standsIn reports whether all code that links to the base's class links to this one too, unless it extends it.
// Most copies of a class differ in nothing that is used, so that their users need not be read.
func (k *Linker) standsIn(key classKey, facts *facts) bool {
	before, after := k.base.class(key.space, key.name), k.class(key.space, key.name)
	if !k.isDeclaredAlike(before, after) || !slices.EqualFunc(before.Supertypes(), after.Supertypes(), k.isDeclaredAlike) {
		return false
	}
	sameMembers := func(a, b *class) bool {
		return a == b || slices.Equal(a.Methods, b.Methods) && slices.Equal(a.Fields, b.Fields)
	}
	if sameMembers(before, after) && slices.EqualFunc(before.Supertypes(), after.Supertypes(), sameMembers) {
		return true
	}
	return !slices.ContainsFunc(facts.usedMembers(key.name), func(used selector) bool {
		a, b := before.Find(used.name, used.desc), after.Find(used.name, used.desc)
		switch {
		case a.owner == nil || b.owner == nil:
			return a.owner != b.owner
		case code.IsMethod(used.desc):
			return !isNamesake(a.owner, b.owner) || a.method() != b.method()
		}
		return !isNamesake(a.owner, b.owner) || a.field() != b.field()
	})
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
