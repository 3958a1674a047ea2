package reach

import (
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

type evaluationKey struct {
	method *node
	args   string
}

// evaluations remembers results. One that is under way, or has run out of budget, is nil.
type evaluations struct {
	known       map[evaluationKey]*evaluation
	depth, work int
	partial     bool
}

// evaluate returns what a method does with the given arguments, or with any. It is nil if that cannot be told.
func (g *Graph) evaluate(n *node, args []value) *evaluation {
	all, key := &g.evaluations, evaluationKey{n, keyOf(args)}
	e, known := all.known[key]
	if known && (e == nil || !e.partial || e.depth == 0 || all.depth > 0 && e.depth < all.depth+deepestEvaluation/2) || all.depth >= deepestEvaluation {
		all.partial = all.partial || !known || e != nil && e.partial
		return e
	}
	outer := all.partial
	all.known[key], all.partial = nil, false
	all.depth++
	e = g.run(n, args, false)
	if all.depth--; e != nil {
		e.depth, e.partial = all.depth, all.partial
	}
	all.known[key], all.partial = e, outer || all.partial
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
	edges := append([]edge{}, strict.edges...)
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

// interpreter runs the blocks of one method until what their registers may hold is settled.
type interpreter struct {
	*Graph
	*evaluation
	node *node
	body *flow.Method
	// specialised says that it was given arguments, and cures that it goes on behind curable failures.
	specialised, cures bool
	// statics is the first of the registers that stand for an initialiser's own fields; zero in other methods.
	statics int

	states    [][]value
	pending   []bool
	registers []value
	at        int32
	work      int

	// The last pass records edges, and the ways in which blocks normally follow one another.
	recording  bool
	successors [][]int32
	guards     map[int32]*guard
	// rescue is set while a handler is asked what becomes of a throwable.
	rescue *rescue
}

func (g *Graph) run(n *node, args []value, cures bool) *evaluation {
	body := g.details(n.class).Method(int(n.at))
	if body == nil || g.evaluations.work > mostWorkInAll {
		return nil
	}
	n.isEvaluated = n.isEvaluated || g.complete
	r := &interpreter{Graph: g, node: n, body: body, specialised: args != nil, cures: cures, guards: map[int32]*guard{}}
	entry := make([]value, body.Registers)
	for i, register := range body.Params {
		if entry[register] = (value{{kind: parameter, node: n, number: int32(i)}}); i < len(args) && args[i] != nil {
			entry[register] = args[i]
		}
	}
	entry = r.withStatics(entry)
	if !r.solve(0, entry) || r.closeFallbacks() && !r.solve(0, entry) {
		return nil
	}
	r.record()
	return r.evaluation
}

// solve reports whether the states have settled within the budget.
func (r *interpreter) solve(start int32, entry []value) bool {
	r.evaluation, r.registers = new(evaluation), make([]value, len(entry))
	r.states, r.pending = make([][]value, r.body.Blocks()), make([]bool, r.body.Blocks())
	r.states[start], r.pending[start] = slices.Clone(entry), true
	for again := true; again && r.work < mostWork; {
		again = false
		for block := range r.pending {
			if r.pending[block] {
				r.pending[block], again = false, true
				r.runBlock(int32(block))
			}
		}
	}
	r.evaluations.work += r.work
	return r.work < mostWork
}

func (r *interpreter) runBlock(block int32) {
	copy(r.registers, r.states[block])
	end := r.body.Starts[block+1]
	for r.at = r.body.Starts[block]; r.at < end; r.at++ {
		if r.work++; !r.execute(&r.body.Code[r.at]) {
			return
		}
	}
	r.at--
	r.jump(end)
}

// jump goes on at an instruction in the normal course of things.
func (r *interpreter) jump(to int32) {
	if r.arrive(to); r.recording {
		r.follows(r.body.Block(to))
	}
}

func (r *interpreter) follows(block int32) {
	from := r.body.Block(r.at)
	r.successors[from] = append(r.successors[from], block)
}

// leave ends a path in a way that a run may really end.
func (r *interpreter) leave() {
	if r.recording {
		r.follows(int32(r.body.Blocks()))
	}
}

func (r *interpreter) arrive(to int32) {
	block := r.body.Block(to)
	if r.rescue != nil && to <= r.at {
		r.rescue.recovers = true // it goes round a loop again
	}
	if r.recording {
		return
	}
	r.work += len(r.registers)
	state := r.states[block]
	if state == nil {
		r.states[block], r.pending[block] = slices.Clone(r.registers), true
		return
	}
	for i, v := range r.registers {
		if joined, grown := state[i].join(v); grown {
			state[i], r.pending[block] = joined, true
		}
	}
}

// record runs each live block once more, for its edges.
func (r *interpreter) record() {
	exit := int32(r.body.Blocks())
	r.evaluation, r.recording, r.successors = new(evaluation), true, make([][]int32, exit+1)
	for block, state := range r.states {
		if state != nil {
			r.runBlock(int32(block))
		}
	}
	if !r.specialised {
		r.placeOtherFailures()
	}
	for block, next := range r.successors {
		// A method that never returns is as good as over once it throws or loops.
		if !r.returns && block < int(exit) && (len(next) == 0 || slices.ContainsFunc(next, func(to int32) bool { return int(to) <= block })) {
			r.successors[block] = append(next, exit)
		}
	}
	unavoidable := flow.Dominators(r.successors, exit)
	for i := range r.edges {
		if e := &r.edges[i]; !unavoidable[r.body.Block(e.at)] {
			e.strength, e.isOption = max(e.strength, conditional), e.to.failure != nil && r.body.IsOneOfManyCases(e.at)
		}
	}
	r.doubtBranches()
	// Only the handlers' states are needed from here on.
	kept := make([][]value, len(r.states))
	for _, h := range r.body.Handlers {
		kept[r.body.Block(h.Target)] = r.states[r.body.Block(h.Target)]
	}
	r.states, r.successors = kept, nil
}

// here returns the origin of the current instruction's edges.
func (r *interpreter) here() origin {
	if !r.recording {
		return origin{r.Graph, edge{from: r.node}, func(edge) {}}
	}
	o := origin{r.Graph, edge{from: r.node, at: r.at}, r.add}
	if b := r.handlersHere(); b != nil {
		o.barriers = []barrier{b}
	}
	return o
}

// about returns the origin of the edges that are due to where an atom has got.
func (r *interpreter) about(a atom, among value) origin {
	o := r.here()
	if o.given, o.reflects = a.given, a.kind != lambda; len(among) > 1 {
		return o.atMost(conditional)
	}
	return o
}

func (r *interpreter) add(e edge) {
	if e.given || !r.specialised {
		r.edges = append(r.edges, e)
	}
}
