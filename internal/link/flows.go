package link

import (
	"slices"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/symbol"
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

// flowGraph is how objects whose static type is hidden move, and the casts that they meet.
type flowGraph struct {
	objects map[slot][]object
	feeds   map[slot][]feed
	casts   []cast
	// earlier is the graph before a change. It holds for the code of the loaders that linker spares.
	earlier *flowGraph
	linker  *Linker
}

// feed is a slot whose objects a method of some loader returns.
type feed struct {
	slot
	by spaceID
}

type cast struct {
	from  *class
	flow  code.Flow
	fault *Fault
}

// flows builds and asks a flowGraph.
type flows struct {
	*resolver
	*flowGraph
	facts *facts
	// changed has the types of the objects that a change has touched.
	changed symbol.Set
	// implementations are what reflection may make of a type, as a loader sees it.
	implementations map[classKey][]*class
}

// followFlows predicts "X cannot be cast to X".
func (s *Survey) followFlows(earlier *flowGraph) *flowGraph {
	g := &flowGraph{objects: map[slot][]object{}, feeds: map[slot][]feed{}, earlier: earlier, linker: s.linker}
	if s.facts.twins.Empty() {
		return g
	}
	if !slices.ContainsFunc(s.linker.spaces, func(s *space) bool { return s.spared }) {
		g.earlier = nil
	}
	w := flows{resolver: s.linker.resolver(), flowGraph: g, facts: s.facts, implementations: map[classKey][]*class{}}
	defer w.forget()
	for _, b := range s.facts.batches {
		if g.linker.spaces[b.space].spared {
			continue
		}
		for at, name := range b.classes {
			if h := (holder{b, at}); h.read().Code != nil && len(h.read().Code.Flows) > 0 && w.live(h) {
				w.collect(w.class(b.space, name))
			}
		}
		w.forget()
	}
	for i, c := range g.casts {
		g.casts[i].fault = w.check(c)
	}
	if g.earlier != nil {
		w.takeOverCasts()
	}
	return g
}

// takeOverCasts adds those of the spared loaders, and checks again the ones that the change may reach.
func (w *flows) takeOverCasts() {
	for _, c := range w.earlier.casts {
		if !w.spaces[c.from.space].spared {
			continue
		}
		reflective := c.flow.Kind == code.CastResult && c.from.Code.Pool.Refs[c.flow.Via].Desc == 0
		if reflective || w.changed.Has(c.flow.Type) || c.fault != nil && slices.ContainsFunc(c.fault.needs, func(p point) bool { return !w.spaces[p.space].spared }) {
			c.fault = w.check(c)
		}
		w.casts = append(w.casts, c)
	}
}

func (g *flowGraph) faults() (faults []*Fault) {
	for _, c := range g.casts {
		if c.fault != nil {
			faults = append(faults, new(*c.fault)) // distinct changes it, and trials share it
		}
	}
	return distinct(faults)
}

func (g *flowGraph) objectsAt(s slot) []object {
	if g.earlier == nil {
		return g.objects[s]
	}
	kept := slices.DeleteFunc(slices.Clone(g.earlier.objectsAt(s)), func(o object) bool { return !g.linker.spaces[o.from.space].spared })
	return append(kept, g.objects[s]...)
}

func (g *flowGraph) feedsOf(s slot) []feed {
	if g.earlier == nil {
		return g.feeds[s]
	}
	kept := slices.DeleteFunc(slices.Clone(g.earlier.feedsOf(s)), func(f feed) bool { return !g.linker.spaces[f.by].spared })
	return append(kept, g.feeds[s]...)
}

func (w *flows) collect(c *class) {
	s := w.scope(c)
	for _, flow := range c.Code.Flows {
		method := member{c, int32(flow.Method)}
		switch flow.Kind {
		case code.CastResult, code.CastParam:
			if w.facts.twins.Has(flow.Type) {
				w.casts = append(w.casts, cast{from: c, flow: flow})
			}
		case code.ReturnResult:
			if via, ok := s.slotOf(flow.Via); ok {
				for _, m := range withOverridden(method) {
					w.feeds[slot{m, methodResult}] = append(w.feeds[slot{m, methodResult}], feed{via, c.space})
				}
			}
		case code.ReturnValue, code.PassValue, code.StoreValue:
			if o := (object{w.class(c.space, flow.Type), point{c.classKey, method.at}}); w.hasTwin(o.class) {
				w.noteIfChanged(o)
				for _, into := range s.destinations(flow, method) {
					w.objects[into] = append(w.objects[into], o)
				}
			}
		}
	}
}

func (w *flows) noteIfChanged(o object) {
	if w.isStale(o.from.classKey) || w.dirty.Has(o.class.name) {
		w.changed.Add(o.class.name)
		for _, s := range o.class.Supertypes() {
			w.changed.Add(s.name)
		}
	}
}

func (w *flows) hasTwin(c *class) bool {
	return c.err == nil && (w.facts.twins.Has(c.name) || slices.ContainsFunc(c.Supertypes(), func(s *class) bool { return w.facts.twins.Has(s.name) }))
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
	if code.IsMethod(s.refs[id].Desc) {
		return slot{t.member, methodResult}, t.owner != nil
	}
	return slot{t.member, fieldValue}, t.owner != nil
}

// withOverridden leaves out the platform's methods, through which everything would meet.
func withOverridden(m member) []member {
	all, declared := []member{m}, m.method()
	if !IsVirtual(declared) {
		return all
	}
	for _, s := range m.owner.Supertypes() {
		if at := s.method(selectorOf(declared)); at >= 0 && !s.OnPlatform() {
			all = append(all, member{s, at})
		}
	}
	return all
}

func (w *flows) objectsIn(start slot) (objects []object) {
	seen := map[slot]bool{start: true}
	for pending := []slot{start}; len(pending) > 0; pending = pending[1:] {
		objects = append(objects, w.objectsAt(pending[0])...)
		for _, feed := range w.feedsOf(pending[0]) {
			if !seen[feed.slot] {
				seen[feed.slot] = true
				pending = append(pending, feed.slot)
			}
		}
	}
	return objects
}
