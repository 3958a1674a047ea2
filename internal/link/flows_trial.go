package link

import (
	"slices"

	"github.com/cldoctor/cldoctor/model"
)

// try returns the faults of the casts that a change may reach, before and after it. Of the latter only the Identity holds.
func (g *flowGraph) try(k *Linker) (before, after []*Fault) {
	if g == nil {
		return nil, nil
	}
	w := g.facts.newFlows(k)
	defer w.forget()
	w.earlier, w.redone = g, g.touched(k)
	old := flows{resolver: g.linker.resolver(), flowGraph: &flowGraph{facts: g.facts, interest: g.interest}}
	defer old.forget()

	// A move that both graphs have cancels out.
	const gone, come = 1, 2
	balance := map[move]int8{}
	var oldCasts, casts []cast
	for key := range w.redone {
		if c := g.linker.carrier(key.space, key.name); c != nil {
			oldCasts = old.scan(c, oldCasts, func(m move) {
				// The readers of a replaced class's slot are replaced too, or fed anew.
				if !k.isStale(m.into.owner.classKey) {
					balance[m.anonymous()] |= gone
				}
			})
		}
		if c := k.carrier(key.space, key.name); c != nil {
			casts = w.scan(c, casts, func(m move) {
				if w.add(m); g.junctions[m.into] != nil {
					balance[m.anonymous()] |= come
				}
			})
		}
	}
	reached := map[cast]bool{}
	reach := func(readers ...cast) {
		for _, c := range readers {
			if !reached[c] && !w.redone[c.from.classKey] {
				reached[c], oldCasts, casts = true, append(oldCasts, c), append(casts, c)
			}
		}
	}
	stays := func(need point) bool { return !w.redone[need.classKey] }
	for m, sides := range balance {
		j := g.junctions[m.into]
		if sides == gone|come || j == nil || len(j.readers) == 0 {
			continue
		}
		if m.class == nil || len(j.objects) == 0 || w.first(m.into) == nil {
			reach(j.readers...)
			continue
		}
		// One object more or less does not change which slots a cast reads.
		g.eachTarget(m.class, func(name model.Name) {
			for _, c := range j.typed(name).readers {
				if f := g.failing[c]; c.to == name && (f == nil && sides == come || f != nil && !slices.ContainsFunc(f.needs, stays)) {
					reach(c)
				}
			}
		})
	}
	for name, readers := range g.reflective {
		if k.dirty.Has(name.class) || name.class == 0 && slices.ContainsFunc(g.facts.ownSubtypes(name.cast), k.dirty.Has) {
			reach(readers...)
		}
	}
	for _, c := range oldCasts {
		if f := g.failing[c]; f != nil {
			before = append(before, f)
		}
	}
	for _, c := range casts {
		if f := w.check(c); f != nil {
			after = append(after, f)
		}
	}
	return before, after
}

// anonymous leaves out where an object is handed on, which makes no fault come or go.
func (m move) anonymous() move {
	m.from, m.at = nil, 0
	return m
}

// touched returns the classes that may move other objects in k.
func (g *flowGraph) touched(k *Linker) map[classKey]bool {
	keys := map[classKey]bool{}
	for _, id := range k.affected {
		for _, name := range k.spaces[id].staleNames {
			if k.has(id, name) || g.linker.has(id, name) {
				keys[classKey{id, name}] = true
			}
			all := g.namers[id]()
			for at, _ := slices.BinarySearch(all, uint64(name)<<32); at < len(all) && model.Name(all[at]>>32) == name; at++ {
				keys[classKey{id, model.Name(all[at])}] = true
			}
		}
	}
	return keys
}

// namers are sorted pairs: a class in the upper half, and in the lower one whose flows name it.
type namers []uint64

func indexNamers(carriers []*class) (all namers) {
	for _, c := range carriers {
		start := len(all)
		for _, flow := range c.Code.Flows {
			if all = append(all, uint64(flow.Type)<<32|uint64(c.name)); hasVia(flow) {
				all = append(all, uint64(c.Code.Pool.Refs[flow.Via].Class)<<32|uint64(c.name))
			}
		}
		slices.Sort(all[start:])
		all = all[:start+len(slices.Compact(all[start:]))]
	}
	slices.Sort(all)
	return all
}
