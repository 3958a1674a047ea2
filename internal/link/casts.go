package link

import (
	"fmt"
	"slices"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// slot is a place where objects pass between methods.
type slot struct {
	member
	// param is a parameter's position, or one of the following.
	param int
}

const (
	methodResult = -1 - iota
	fieldValue
	// anyMember stands for all that goes into a class, such as a registry, to come out elsewhere.
	anyMember
)

// object is a class that has a twin among its supertypes, and where it is handed on.
type object struct {
	class *class
	from  point
}

// flows follows objects whose static type is hidden, to the casts that they meet.
type flows struct {
	*resolver
	facts   *facts
	objects map[slot][]object
	feeds   map[slot][]slot // the slots whose objects a result passes on
	casts   []cast
}

type cast struct {
	from *class
	flow code.Flow
}

// castFaults predicts "X cannot be cast to X".
func (s *Survey) castFaults() (faults []*Fault) {
	if s.facts.twins.Empty() {
		return nil
	}
	w := flows{resolver: s.linker.resolver(), facts: s.facts, objects: map[slot][]object{}, feeds: map[slot][]slot{}}
	for _, p := range s.facts.pools() {
		for _, h := range p.holders {
			if len(h.class.Code.Flows) > 0 && w.live(h) {
				w.collect(w.class(h.space, h.class.Name))
			}
		}
		w.forget()
	}
	for _, c := range w.casts {
		if f := w.check(c); f != nil {
			faults = append(faults, f)
		}
	}
	return distinct(faults)
}

func (w *flows) collect(c *class) {
	s := w.scope(c)
	for _, flow := range c.Code.Flows {
		method := member{c, int32(flow.Method)}
		switch flow.Kind {
		case code.CastResult, code.CastParam:
			if w.facts.twins.Has(flow.Type) {
				w.casts = append(w.casts, cast{c, flow})
			}
		case code.ReturnResult:
			if via, ok := s.slotOf(flow.Via); ok {
				for _, m := range withOverridden(method) {
					w.feeds[slot{m, methodResult}] = append(w.feeds[slot{m, methodResult}], via)
				}
			}
		default:
			if o := (object{w.class(c.space, flow.Type), point{c.classKey, method.at}}); w.hasTwin(o.class) {
				for _, into := range s.destinations(flow, method) {
					w.objects[into] = append(w.objects[into], o)
				}
			}
		}
	}
}

func (w *flows) hasTwin(c *class) bool {
	return c.err == nil && (w.facts.twins.Has(c.name) || slices.ContainsFunc(c.supertypes(), func(s *class) bool { return w.facts.twins.Has(s.name) }))
}

func (s *scope) destinations(flow code.Flow, method member) (slots []slot) {
	if flow.Kind == code.ReturnValue {
		for _, m := range withOverridden(method) {
			slots = append(slots, slot{m, methodResult})
		}
		return slots
	}
	via, ok := s.slotOf(flow.Via)
	switch {
	case !ok:
		return nil
	case flow.Kind == code.StoreValue:
		return []slot{via}
	}
	return []slot{{via.member, int(flow.Param)}, {member{owner: via.owner}, anyMember}}
}

// slotOf returns the field or the result that a reference names.
func (s *scope) slotOf(id code.RefID) (slot, bool) {
	if s.refs[id].Desc == 0 {
		return slot{}, false
	}
	t := s.resolve(id)
	if isMethod(s.refs[id].Desc) {
		return slot{t.member, methodResult}, t.owner != nil
	}
	return slot{t.member, fieldValue}, t.owner != nil
}

// withOverridden leaves out the platform's methods, through which everything would meet.
func withOverridden(m member) []member {
	all, declared := []member{m}, m.method()
	if !isVirtual(declared) {
		return all
	}
	for _, s := range m.owner.supertypes() {
		if at := s.method(selectorOf(declared)); at >= 0 && !s.onPlatform() {
			all = append(all, member{s, at})
		}
	}
	return all
}

func (w *flows) objectsIn(start slot) (objects []object) {
	seen := map[slot]bool{start: true}
	for pending := []slot{start}; len(pending) > 0; pending = pending[1:] {
		objects = append(objects, w.objects[pending[0]]...)
		for _, feed := range w.feeds[pending[0]] {
			if !seen[feed] {
				seen[feed] = true
				pending = append(pending, feed)
			}
		}
	}
	return objects
}

// arriving returns the objects that reach a cast, and whether they are sure to.
func (w *flows) arriving(c cast, s *scope) (objects []object, certain bool) {
	here := point{c.from.classKey, int32(c.flow.Method)}
	if c.flow.Kind == code.CastParam {
		for _, m := range withOverridden(member{c.from, here.at}) {
			objects = append(objects, w.objects[slot{m, int(c.flow.Param)}]...)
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
		return w.objects[slot{member{owner: via.owner}, anyMember}], false
	}
	// Otherwise the member yields a container, which may hold other things too.
	declared := code.ParseDescriptor(ref.Desc.String()).Result.Type
	return objects, objects[0].class.supertypeNamed(declared) != nil
}

// reflected returns what reflection may instantiate: the named class, or else any
// implementation in the own code of a loader beneath.
func (w *flows) reflected(name model.Name, c cast, here point) (objects []object, certain bool) {
	if name != 0 {
		found := w.byName(c.from.space, name)
		return []object{{found, here}}, true
	}
	_, subtypes := w.facts.closure([]model.Name{c.flow.Type})
	slices.SortFunc(subtypes, symbol.Compare)
	for _, subtype := range subtypes {
		for _, id := range w.holders(subtype) {
			found := w.class(id, subtype)
			if found.err == nil && found.isConcrete() && found.own() && w.spaces[id].loader.Sees(w.spaces[c.from.space].loader) {
				objects = append(objects, object{found, here})
			}
		}
	}
	return objects, false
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
		switch other := o.class.supertypeNamed(expected.name); {
		case o.class.isA(expected):
			certain = false
		case other != nil && f == nil:
			reason := fmt.Sprintf("%s hands over an instance of the copy in %s, which is cast to the one in %s",
				o.from.name.Binary(), w.describe(other), w.describe(expected))
			f = w.fault(c.from, int32(c.flow.Method), TwoIdentities, classCast, expected, reason)
			f.caught, f.needs, f.Suspects = c.flow.Caught, []point{o.from}, []model.Name{expected.name}
		}
	}
	if f != nil {
		f.Doubtful = !certain
	}
	return f
}
