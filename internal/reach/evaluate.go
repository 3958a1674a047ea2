package reach

import (
	"encoding/binary"
	"slices"

	"github.com/cldoctor/cldoctor/internal/flow"
	"github.com/cldoctor/cldoctor/internal/link"
)

const (
	// deepestEvaluation bounds the helpers and initialisers that are evaluated within one another.
	deepestEvaluation = 8
	// mostWork bounds one method, and mostWorkInAll one graph, in instructions and joined registers.
	mostWork, mostWorkInAll = 1 << 21, 1 << 30
)

// evaluation is what a method does, found by conditional constant propagation.
type evaluation struct {
	edges []edge
	// result is what it returns, if it does; raises is what it is known to throw, and exits the statuses with which it ends the process.
	returns               bool
	result, raises, exits value
	// curable has the failures that end it and would be reported, so that the code behind them matters too.
	curable throwable
	// looked has the classes that it looks up by a name that it was given.
	looked value
	// handsOn says that it passes a throwable that it was given to some object.
	handsOn bool
	stores  map[link.Member]value

	// A result that lacks some helper's is made again when there is more depth to spare.
	depth   int
	partial bool
}

// evaluations remembers results. One that is under way, or has run out of budget, is nil.
type evaluations struct {
	// known is by method and arguments.
	known map[string]**evaluation
	key   []byte
	// idle has the interpreters whose buffers can be used again.
	idle        []*interpreter
	depth, work int
	partial     bool
}

// evaluate returns what a method does with the given arguments, or with any. It is nil if that cannot be told.
func (g *Graph) evaluate(n *node, args []value) *evaluation {
	all := &g.evaluations
	all.key = appendKey(binary.AppendUvarint(all.key[:0], uint64(n.id)), args)
	var e *evaluation
	slot, known := all.known[string(all.key)]
	if known {
		e = *slot
	}
	if known && (e == nil || !e.partial || e.depth == 0 || all.depth > 0 && e.depth < all.depth+deepestEvaluation/2) || all.depth >= deepestEvaluation {
		all.partial = all.partial || !known || e != nil && e.partial
		return e
	}
	if !known {
		slot = new(*evaluation)
		all.known[string(all.key)] = slot
	}
	outer := all.partial
	*slot, all.partial = nil, false
	all.depth++
	e = g.run(n, args, false)
	if all.depth--; e != nil {
		e.depth, e.partial = all.depth, all.partial
	}
	*slot, all.partial = e, outer || all.partial
	return e
}

// exactEdges returns those of a method; nil if it cannot be evaluated.
func (g *Graph) exactEdges(n *node) []edge {
	if !n.isMethod() {
		return nil
	}
	strict := g.evaluate(n, nil)
	if strict == nil {
		return nil
	}
	edges := slices.Clip(strict.edges)
	if strict.curable == 0 {
		return edges
	}
	cured := g.run(n, nil, true)
	if cured == nil {
		return nil
	}
	taken := map[place]bool{}
	for _, e := range edges {
		taken[place{e.to, e.at}] = true
	}
	for _, e := range cured.edges {
		if !taken[place{e.to, e.at}] {
			e.strength, e.behind = max(e.strength, conditional), strict.curable
			edges = append(edges, e)
		}
	}
	return edges
}

// run evaluates a method anew. cures says that it goes on behind curable failures.
func (g *Graph) run(n *node, args []value, cures bool) *evaluation {
	r := g.newInterpreter(frame{node: n, body: g.library.body(n.member())})
	defer r.close()
	if r.sink, r.cures = allEdges, cures; args != nil {
		r.sink = givenEdges
	}
	if !r.interpret(args) {
		return nil
	}
	e := r.evaluation
	e.edges = append([]edge{}, r.recorded[r.firstEdge:]...)
	return &e
}

// connectReflection adds to the cheap graph what a method's summary does not show.
func (g *Graph) connectReflection(n *node, body *flow.Method) {
	r := g.newInterpreter(frame{node: n, body: body})
	defer r.close()
	if r.sink, r.cures = reflectingEdges, true; r.interpret(nil) {
		for i := r.firstEdge; i < len(r.recorded); i++ {
			e := &r.recorded[i]
			g.connect(e.from, e.to, e.needs, e.strength)
		}
	}
}
