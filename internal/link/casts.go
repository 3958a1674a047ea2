package link

import (
	"fmt"
	"slices"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// arriving returns the objects that reach a cast, and whether they are sure to.
func (w *flows) arriving(c cast, s *scope) (objects []object, certain bool) {
	here := point{c.from.classKey, int32(c.flow.Method)}
	if c.flow.Kind == code.CastParam {
		for _, m := range withOverridden(member{c.from, here.at}) {
			objects = append(objects, w.objectsAt(slot{m, int(c.flow.Param)})...)
		}
		return objects, true
	}
	ref := s.refs[c.flow.Via]
	if ref.Desc == 0 {
		return w.reflected(ref.Class, c, here)
	}
	via, ok := s.slotOf(c.flow.Via)
	// Enum.valueOf returns a constant of the class that it is given, whatever compareTo has seen.
	if !ok || via.owner.name == enumClass {
		return nil, false
	}
	if objects = w.objectsIn(via); len(objects) == 0 {
		return w.objectsAt(slot{member{owner: via.owner}, anyMember}), false
	}
	// Otherwise the member yields a container, which may hold other things too.
	declared := code.ParseDescriptor(ref.Desc.String()).Result.Type
	return objects, objects[0].class.SupertypeNamed(declared) != nil
}

// reflected returns what reflection may instantiate: the named class, or else any
// implementation in the own code of a loader beneath.
func (w *flows) reflected(name model.Name, c cast, here point) (objects []object, certain bool) {
	if name != 0 {
		found := w.byName(c.from.space, name)
		return []object{{found, here}}, true
	}
	for _, found := range w.implementationsOf(classKey{c.from.space, c.flow.Type}) {
		objects = append(objects, object{found, here})
	}
	return objects, false
}

func (w *flows) implementationsOf(t classKey) []*class {
	all, known := w.implementations[t]
	if known {
		return all
	}
	var beneath []spaceID
	for id, s := range w.spaces {
		if s.loader.Sees(w.spaces[t.space].loader) {
			beneath = append(beneath, spaceID(id))
		}
	}
	for _, subtype := range w.facts.ownSubtypes(t.name) {
		for _, id := range beneath {
			if found := w.class(id, subtype); found.space == id && found.err == nil && found.IsConcrete() && found.IsOwn() {
				all = append(all, found)
			}
		}
	}
	w.implementations[t] = all
	return all
}

// byName loads a class for reflection, which may use any loader that has it.
func (k *Linker) byName(id spaceID, name model.Name) *class {
	c := k.class(id, name)
	if !c.found.Found() {
		if holders := k.holders(name); len(holders) > 0 {
			return k.class(holders[0], name)
		}
	}
	return c
}

var enumClass = symbol.Of("java/lang/Enum")

var typeTests = []model.Name{symbol.Of("getClass"), symbol.Of("isInstance"), symbol.Of("isAssignableFrom")}

func (w *flows) check(c cast) *Fault {
	s := w.scope(c.from)
	expected := w.class(c.from.space, c.flow.Type)
	guarded := slices.ContainsFunc(c.from.Code.UsesOf(int(c.flow.Method)), func(use code.Use) bool {
		ref := s.refs[use.Ref]
		return use.Op == code.InstanceOf && ref.Class == expected.name || use.Op.IsCall() && slices.Contains(typeTests, ref.Name)
	})
	if guarded || expected.err != nil {
		return nil
	}
	objects, certain := w.arriving(c, &s)
	var f *Fault
	for _, o := range objects {
		if o.class.err != nil {
			continue
		}
		switch other := o.class.SupertypeNamed(expected.name); {
		case o.class.IsA(expected):
			certain = false
		case other != nil && f == nil:
			reason := fmt.Sprintf("%s hands over an instance of the copy in %s, which is cast to the one in %s",
				w.class(o.from.space, o.from.name).title(), w.describe(other), w.describe(expected))
			f = w.fault(c.from, int32(c.flow.Method), TwoIdentities, classCast, expected, reason)
			f.needs, f.Suspects = []point{o.from}, []model.Name{expected.name}
		case other != nil:
			f.needs = append(f.needs, o.from)
		}
	}
	if f != nil {
		f.Doubtful = !certain
	}
	return f
}
