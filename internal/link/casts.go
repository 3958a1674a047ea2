package link

import (
	"fmt"
	"slices"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// arriving returns the slots whose objects reach a cast, and whether they are sure to.
func (w *flows) arriving(c cast, flow code.Flow, s *scope) (slots []slot, certain bool) {
	if flow.Kind == code.CastParam {
		return w.read(c, withOverridden(member{c.from, c.method}, int32(flow.Param))...), true
	}
	via, ok := s.slotOf(flow.Via)
	// Enum.valueOf returns a constant of the class that it is given, whatever compareTo has seen.
	if !ok || via.owner.name == enumClass {
		return nil, false
	}
	found, known := w.sources[via]
	if !known {
		found.slots = w.feeding(via)
		for i := 0; i < len(found.slots) && found.first == nil; i++ {
			found.first = w.first(found.slots[i])
		}
		w.sources[via] = found
	}
	if w.read(c, found.slots...); found.first == nil {
		return w.read(c, slot{via.owner, 0, anyMember}), false
	}
	// Otherwise the member yields a container, which may hold other things too.
	declared := code.ParseDescriptor(s.refs[flow.Via].Desc.String()).Result.Type
	return found.slots, found.first.SupertypeNamed(declared) != nil
}

// read notes, for trials, that a cast depends on some slots.
func (w *flows) read(c cast, slots ...slot) []slot {
	for i := 0; w.earlier == nil && i < len(slots); i++ {
		j := w.junction(slots[i])
		j.readers = append(j.readers, c)
	}
	return slots
}

// reflected returns what reflection may instantiate: the named class, or else any
// implementation in the own code of a loader beneath.
func (w *flows) reflected(name model.Name, c cast) []*class {
	if w.earlier == nil {
		w.reflective[reflection{name, c.to}] = append(w.reflective[reflection{name, c.to}], c)
	}
	if name != 0 {
		return []*class{w.byName(c.from.space, name)}
	}
	return w.implementationsOf(classKey{c.from.space, c.to})
}

func (w *flows) implementationsOf(t classKey) []*class {
	all, known := w.implementations[t]
	if known {
		return all
	}
	for _, subtype := range w.facts.ownSubtypes(t.name) {
		for _, id := range w.beneath[t.space] {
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

func (w *flows) check(c cast) (fault *Fault) {
	s, expected := w.scope(c.from), w.class(c.from.space, c.to)
	guarded := slices.ContainsFunc(c.from.Code.UsesOf(int(c.method)), func(use code.Use) bool {
		ref := s.refs[use.Ref]
		return use.Op == code.InstanceOf && ref.Class == expected.name || use.Op.IsCall() && slices.Contains(typeTests, ref.Name)
	})
	if guarded || expected.err != nil {
		return nil
	}
	flows := c.from.Code.Flows
	start, _ := slices.BinarySearchFunc(flows, c.method, func(flow code.Flow, method int32) int { return int(flow.Method) - int(method) })
	for _, flow := range flows[start:] {
		if int32(flow.Method) != c.method {
			break
		}
		if !isCast(flow) || flow.Type != c.to {
			continue
		}
		if f := w.checkFlow(c, flow, &s, expected); fault == nil {
			fault = f
		} else if f != nil {
			fault.Doubtful = fault.Doubtful && f.Doubtful
		}
	}
	return fault
}

func (w *flows) checkFlow(c cast, flow code.Flow, s *scope, expected *class) (f *Fault) {
	var certain bool
	// A trial asks only whether it fails.
	meet := func(o object) (goesOn bool) {
		if o.class.err != nil {
			return true
		}
		switch other := o.class.SupertypeNamed(expected.name); {
		case other == nil:
		case o.class.IsA(expected):
			certain = false
		case f == nil:
			reason := fmt.Sprintf("%s hands over an instance of the copy in %s, which is cast to the one in %s", o.from.title(), w.describe(other), w.describe(expected))
			f = w.fault(c.from, c.method, TwoIdentities, classCast, expected, reason)
			f.Suspects = []model.Name{expected.name}
			fallthrough
		default:
			f.needs = append(f.needs, point{o.from.classKey, o.at})
		}
		return f == nil || w.earlier == nil
	}
	var slots []slot
	if flow.Kind == code.CastResult && s.refs[flow.Via].Desc == 0 {
		certain = s.refs[flow.Via].Class != 0
		for _, made := range w.reflected(s.refs[flow.Via].Class, c) {
			meet(object{made, c.from, c.method})
		}
	} else {
		slots, certain = w.arriving(c, flow, s)
	}
	for _, from := range slots {
		for o := range w.objectsAt(from, c.to) {
			if w.mayCross(from, o.from, c.from) && !meet(o) {
				return f
			}
		}
	}
	if f != nil {
		f.Doubtful = !certain
	}
	return f
}

// mayCross is false for two unrelated loaders that merely use the same class of the platform, as all code uses some Map.
// A static method may give both the same one, such as the system properties.
func (w *flows) mayCross(via slot, from, to *class) bool {
	a, b := w.spaces[from.space].loader, w.spaces[to.space].loader
	isGlobal := via.param == methodResult && via.owner.Methods[via.at].Access.Has(model.Static)
	return !via.owner.OnPlatform() || isGlobal || a.Sees(b) || b.Sees(a)
}
