package link

import (
	"cmp"
	"maps"
	"slices"

	"github.com/cldoctor/cldoctor/internal/symbol"
)

// resume continues the walk of an earlier survey from the classes that a change
// has touched. It returns nil where only a whole walk can tell what fails.
func (s *Survey) resume(earlier *Survey, inspected map[classKey]bool) *reach {
	k := s.linker
	for _, f := range earlier.reach.faults {
		if k.dirty.Has(f.From) || slices.ContainsFunc(f.Suspects, k.dirty.Has) {
			return nil
		}
	}
	for key := range inspected {
		if !k.isStale(key) && s.isUnverifiable(key) != earlier.isUnverifiable(key) {
			return nil
		}
	}
	w := s.newWalk()
	defer w.forget()
	w.earlier, w.isStale = earlier.reach, k.isStale
	for _, root := range k.graph.Roots {
		if k.isStale(classKey{k.ids[root.Loader.Name], root.Class}) {
			w.enterRoot(root)
		}
	}
	keys := slices.Collect(maps.Keys(inspected))
	for r := earlier.reach; r != nil; r = r.earlier {
		keys = slices.AppendSeq(keys, maps.Keys(r.reflective))
	}
	// The order decides which own methods count as entry points.
	slices.SortFunc(keys, func(a, b classKey) int { return cmp.Or(cmp.Compare(a.space, b.space), symbol.Compare(a.name, b.name)) })
	var own []*class
	for _, key := range slices.Compact(keys) {
		if c := k.class(key.space, key.name); k.isStale(key) && c.space == key.space && c.own() {
			own = append(own, c)
		} else if w.find(key) != nil {
			w.revisit(w.met(c))
		}
	}
	if w.run(); !k.graph.RootsComplete {
		w.enterOwnCode(own)
	}
	if w.undecided || len(w.faults) > 0 {
		return nil
	}
	w.faults = earlier.reach.faults
	return w.reach
}

func (w *walk) revisit(r *reached) {
	for _, s := range r.steps {
		if s != nil && s.at >= 0 && s.call.owner == nil && !s.queued {
			s.queued, w.queue = true, append(w.queue, s)
		}
	}
}

// inherited returns a copy of what earlier walks know of a class, or nil. Trials share those walks.
func (r *reach) inherited(key classKey) *reached {
	if r.earlier == nil || r.isStale(key) {
		return nil
	}
	c := r.earlier.classes[key]
	if c != nil {
		c = c.clone()
	} else if c = r.earlier.inherited(key); c == nil {
		return nil
	}
	c.instances = slices.DeleteFunc(c.instances, func(i instance) bool { return r.isStale(i.class.classKey) })
	return c
}

func (r *reached) clone() *reached {
	c := &reached{class: r.class, instances: slices.Clone(r.instances), callAt: make(map[member]*step, len(r.calls))}
	cloneAll := func(steps []*step) []*step {
		steps = slices.Clone(steps)
		for i, s := range steps {
			if s != nil {
				steps[i] = new(*s)
				steps[i].of, steps[i].arrivals = c, slices.Clip(s.arrivals)
			}
		}
		return steps
	}
	c.steps, c.calls = cloneAll(r.steps), cloneAll(r.calls)
	for _, call := range c.calls {
		c.callAt[call.call] = call
	}
	return c
}
