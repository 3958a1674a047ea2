package link

import (
	"iter"
	"maps"
	"slices"
	"sync"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/model"
)

// slot is a place where objects pass between methods.
type slot struct {
	owner *class
	// at is the member's position, and param a parameter's, or one of the following.
	at, param int32
}

const (
	methodResult = -1 - iota
	fieldValue
	// anyMember stands for all that goes into a class, such as a registry, to come out elsewhere.
	anyMember
)

// object is a class that has a twin among its supertypes, and the method that hands it on.
type object struct {
	class, from *class
	at          int32
}

// feed is a slot whose objects a method of some class returns.
type feed struct {
	slot
	by *class
}

// move puts an object into a slot or, if it has no class, all those of another slot.
type move struct {
	object
	into, source slot
}

// cast is those of one method to one twin.
type cast struct {
	from   *class
	method int32
	to     model.Name
}

// traffic is what goes into a slot, and the casts that depend on it.
type traffic struct {
	objects []object
	readers []cast
}

// junction is all that is known of a slot.
type junction struct {
	traffic
	feeds []feed
	// byTwin is made for a busy one: all loaders meet at the platform's containers.
	byTwin map[model.Name]traffic
}

// typed returns at least the objects and the casts of one type.
func (j *junction) typed(twin model.Name) traffic {
	if j.byTwin == nil {
		return j.traffic
	}
	return j.byTwin[twin]
}

// flowGraph is how objects whose static type is hidden move, and the casts that they meet.
type flowGraph struct {
	linker *Linker
	facts  *facts
	*interest
	junctions map[slot]*junction
	failing   map[cast]*Fault
	// reflective has the casts of what reflection makes.
	reflective map[reflection][]cast
	// namers are by loader.
	namers []func() namers
}

// reflection is a class that is made by name or, if that is not known, the type that it is cast to.
type reflection struct{ class, cast model.Name }

// flows builds and asks a flowGraph.
type flows struct {
	*resolver
	*flowGraph
	// In a trial, earlier holds for every class but the redone ones.
	earlier *flowGraph
	redone  map[classKey]bool
	// implementations are what reflection may make of a type, as a loader sees it.
	implementations map[classKey][]*class
	sources         map[slot]sources
	// seenOn has the last of the walks along the feeds that met a slot.
	seenOn map[slot]int
	walks  int
}

// sources are the slots whose objects get into one, and the first of those objects.
type sources struct {
	slots []slot
	first *class
}

func (f *facts) newFlows(k *Linker) *flows {
	g := &flowGraph{linker: k, facts: f, interest: f.interest(), junctions: map[slot]*junction{}}
	return &flows{resolver: k.resolver(), flowGraph: g, implementations: map[classKey][]*class{}, sources: map[slot]sources{}, seenOn: map[slot]int{}}
}

// followFlows predicts "X cannot be cast to X". It returns nil if nothing is cast to a twin.
func (s *Survey) followFlows() *flowGraph {
	if s.facts.interest().targets.Empty() {
		return nil
	}
	w := s.facts.newFlows(s.linker)
	w.failing, w.reflective = map[cast]*Fault{}, map[reflection][]cast{}
	var casts []cast
	for id, space := range w.spaces {
		var carriers []*class
		for name := range space.loader.Classes() {
			if c := w.carrier(spaceID(id), name); c != nil {
				carriers, casts = append(carriers, c), w.scan(c, casts, w.add)
			}
		}
		w.forget()
		w.namers = append(w.namers, sync.OnceValue(func() namers { return indexNamers(carriers) }))
	}
	w.sortBusyJunctions()
	for i, c := range casts {
		if f := w.check(c); f != nil {
			w.failing[c] = f
		}
		if i+1 == len(casts) || casts[i+1].from.space != c.from.space {
			w.forget()
			clear(w.sources)
			clear(w.seenOn)
		}
	}
	w.sortBusyJunctions()
	return w.flowGraph
}

// carrier returns the class if the loader defines it and it has flows.
func (k *Linker) carrier(id spaceID, name model.Name) *class {
	if c := k.own(id, name); c != nil && c.err == nil && c.Code != nil && len(c.Code.Flows) > 0 && !c.APIStub {
		return c
	}
	return nil
}

func (g *flowGraph) faults() []*Fault {
	if g == nil {
		return nil
	}
	return slices.Collect(maps.Values(g.failing))
}

func (g *flowGraph) junction(s slot) *junction {
	j := g.junctions[s]
	if j == nil {
		j = new(junction)
		g.junctions[s] = j
	}
	return j
}

func (g *flowGraph) add(m move) {
	if j := g.junction(m.into); m.class == nil {
		j.feeds = append(j.feeds, feed{m.source, m.from})
	} else if len(j.objects) == 0 || j.objects[len(j.objects)-1] != m.object {
		j.objects = append(j.objects, m.object)
	}
}

func (g *flowGraph) sortBusyJunctions() {
	const busy = 32
	for _, j := range g.junctions {
		if len(j.objects)+len(j.readers) < busy {
			continue
		}
		if j.byTwin == nil {
			j.byTwin = map[model.Name]traffic{}
			for _, o := range j.objects {
				g.eachTarget(o.class, func(name model.Name) { j.byTwin[name] = traffic{objects: append(j.byTwin[name].objects, o)} })
			}
		}
		for _, c := range j.readers {
			j.byTwin[c.to] = traffic{j.byTwin[c.to].objects, append(j.byTwin[c.to].readers, c)}
		}
	}
}

// objectsAt yields those of a slot. With a twin, it may leave out those of other types.
func (w *flows) objectsAt(s slot, twin model.Name) iter.Seq[object] {
	return func(yield func(object) bool) {
		for _, g := range [...]*flowGraph{w.earlier, w.flowGraph} {
			if g == nil || g.junctions[s] == nil {
				continue
			}
			objects := g.junctions[s].objects
			if twin != 0 {
				objects = g.junctions[s].typed(twin).objects
			}
			for _, o := range objects {
				if (g != w.earlier || !w.redone[o.from.classKey]) && !yield(o) {
					return
				}
			}
		}
	}
}

// first returns the class of a slot's first object, or nil.
func (w *flows) first(s slot) *class {
	for o := range w.objectsAt(s, 0) {
		return o.class
	}
	return nil
}

// feeding returns a slot and all whose objects get into it.
func (w *flows) feeding(start slot) []slot {
	slots := []slot{start}
	w.walks++
	for i := 0; i < len(slots); i++ {
		for _, g := range [...]*flowGraph{w.earlier, w.flowGraph} {
			if g == nil || g.junctions[slots[i]] == nil {
				continue
			}
			for _, f := range g.junctions[slots[i]].feeds {
				if f.slot != start && w.seenOn[f.slot] != w.walks && (g != w.earlier || !w.redone[f.by.classKey]) {
					w.seenOn[f.slot], slots = w.walks, append(slots, f.slot)
				}
			}
		}
	}
	return slots
}

func isCast(flow code.Flow) bool { return flow.Kind == code.CastResult || flow.Kind == code.CastParam }
func hasVia(flow code.Flow) bool { return flow.Kind != code.CastParam && flow.Kind != code.ReturnValue }

// scan visits the moves of a class, and appends its casts.
func (w *flows) scan(c *class, casts []cast, visit func(move)) []cast {
	s, first := w.scope(c), len(casts)
	for _, flow := range c.Code.Flows {
		method := member{c, int32(flow.Method)}
		switch flow.Kind {
		case code.CastResult, code.CastParam:
			if len(casts) > first && casts[len(casts)-1].method != method.at {
				first = len(casts)
			}
			if found := (cast{c, method.at, flow.Type}); w.facts.twins.Has(flow.Type) && !slices.Contains(casts[first:], found) {
				casts = append(casts, found)
			}
		case code.ReturnResult:
			if !w.members.Has(method.method().Name) {
				continue
			}
			if via, ok := s.slotOf(flow.Via); ok {
				for _, into := range withOverridden(method, methodResult) {
					visit(move{object{from: c}, into, via})
				}
			}
		case code.ReturnValue, code.PassValue, code.StoreValue:
			w.handOn(&s, flow, visit)
		}
	}
	return casts
}

func (w *flows) hasTwin(c *class) bool {
	return c.err == nil && (w.facts.twins.Has(c.name) || slices.ContainsFunc(c.Supertypes(), func(s *class) bool { return w.facts.twins.Has(s.name) }))
}

// handOn visits the moves of the object that a flow hands on.
func (w *flows) handOn(s *scope, flow code.Flow, visit func(move)) {
	method := member{s.from, int32(flow.Method)}
	if flow.Kind == code.ReturnValue && !w.members.Has(method.method().Name) || flow.Kind == code.StoreValue && !w.members.Has(s.refs[flow.Via].Name) {
		return
	}
	o := object{w.class(s.from.space, flow.Type), s.from, method.at}
	if !w.hasTwin(o.class) {
		return
	}
	if flow.Kind == code.ReturnValue {
		for _, into := range withOverridden(method, methodResult) {
			visit(move{object: o, into: into})
		}
		return
	}
	switch via, ok := s.slotOf(flow.Via); {
	case !ok:
	case flow.Kind == code.StoreValue:
		visit(move{object: o, into: via})
	default:
		asParameter, asContent := w.wantsArgument(o.class, via.owner, s.refs[flow.Via].Name)
		if asParameter {
			visit(move{object: o, into: slot{via.owner, via.at, int32(flow.Param)}})
		}
		if asContent {
			visit(move{object: o, into: slot{via.owner, 0, anyMember}})
		}
	}
}

// slotOf returns the field or the result that a reference names.
func (s *scope) slotOf(id code.RefID) (slot, bool) {
	if s.refs[id].Desc == 0 {
		return slot{}, false
	}
	t := s.resolve(id)
	if code.IsMethod(s.refs[id].Desc) {
		return slot{t.owner, t.at, methodResult}, t.owner != nil
	}
	return slot{t.owner, t.at, fieldValue}, t.owner != nil
}

// withOverridden leaves out the platform's methods, through which everything would meet.
func withOverridden(m member, param int32) []slot {
	all, declared := []slot{{m.owner, m.at, param}}, m.method()
	if !IsVirtual(declared) {
		return all
	}
	for _, s := range m.owner.Supertypes() {
		if at := s.method(selectorOf(declared)); at >= 0 && !s.OnPlatform() {
			all = append(all, slot{s, at, param})
		}
	}
	return all
}
