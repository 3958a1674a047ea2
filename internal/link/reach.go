package link

import (
	"slices"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/symbol"
)

// reach is what the roots lead to.
type reach struct {
	classes map[classKey]*reached
	// touched has every name that was looked up on the way.
	touched symbol.Set
	// faults are those that only the walk finds: of roots, and of virtual calls.
	faults []*Fault
}

// reached is a class that the walk has met.
type reached struct {
	class *class
	steps []*step // by stages+position
	// calls are the virtual calls made through this type, and instances its known subtypes.
	calls     []*step
	callAt    map[member]*step
	instances []instance
}

// step is a method, a stage of a class, or a virtual call.
type step struct {
	of *reached
	at int32
	// escapes has the throwables that some path from a root does not catch.
	escapes code.Caught
	// arrivals are the callers that added to escapes, the first in front.
	arrivals        []arrival
	queued, visited bool
	// call is set for a virtual call through the type of.
	call member
}

type arrival struct {
	from    *step // nil at a root
	escapes code.Caught
}

func (r *reach) step(p point) *step {
	if c := r.classes[p.classKey]; c != nil && int(p.at+stages) < len(c.steps) {
		return c.steps[p.at+stages]
	}
	return nil
}

// Outcome says whether a fault is thrown.
type Outcome struct {
	Reachable bool
	// Caught says that a handler takes it on every known path.
	Caught bool
	last   *step
	bit    code.Caught
}

// Outcome follows a fault back to the roots.
func (s *Survey) Outcome(f *Fault) Outcome {
	if f.From == 0 {
		return Outcome{Reachable: true}
	}
	o := Outcome{last: s.reach.step(f.site)}
	if o.last == nil && f.caught == 0 {
		return o
	}
	o.bit = f.throwable()
	o.Caught = f.caught&o.bit != 0
	if o.last == nil {
		return o
	}
	o.Reachable = !slices.ContainsFunc(f.needs, func(p point) bool { return s.reach.step(p) == nil })
	o.Caught = o.Caught || o.last.escapes&o.bit == 0
	return o
}

// Chain returns the methods from a root to the fault, by a path that does not catch it if there is one.
func (o Outcome) Chain() (methods []Method) {
	if !o.Reachable {
		return nil
	}
	for s := o.last; s != nil; {
		if s.at >= 0 && s.call.owner == nil {
			methods = append(methods, Method{s.of.class, s.at})
		}
		first := slices.IndexFunc(s.arrivals, func(a arrival) bool { return a.escapes&o.bit != 0 })
		s = s.arrivals[max(first, 0)].from
	}
	slices.Reverse(methods)
	return methods
}

// Reached yields, in no order, each method of the inputs that a root leads to.
// It counts as caught if every known path has a handler for LinkageError.
func (s *Survey) Reached(yield func(Method, Outcome) bool) {
	for _, r := range s.reach.classes {
		for _, step := range r.steps {
			if step != nil && step.at >= 0 && step.call.owner == nil &&
				!yield(Method{r.class, step.at}, Outcome{Reachable: true, Caught: step.escapes&code.Linkage == 0, last: step, bit: code.Linkage}) {
				return
			}
		}
	}
}
