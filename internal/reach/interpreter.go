package reach

import (
	"slices"

	"github.com/cldoctor/cldoctor/internal/flow"
)

// frame is a method that is evaluated.
type frame struct {
	node *node
	body *flow.Method
	// statics is the first of the registers that stand for an initialiser's own fields; zero in other methods.
	statics int
}

// interpreter runs the blocks of one method until what their registers may hold is settled.
type interpreter struct {
	*Graph
	frame
	evaluation
	buffers
	// sink says which edges are wanted, and cures that it goes on behind curable failures.
	sink  sink
	cures bool
	// firstEdge is where its own start among those that are recorded.
	firstEdge int

	at   int32
	work int
	// current is the call that it is at.
	current invocation
	// One pass records edges, and the ways in which blocks normally follow one another.
	recording bool
	// handling and barrier are made for the first edge, and the last instruction, that needed them.
	handling *handling
	barrier  *stack[barrier]
	// rescue is set while a handler is asked what becomes of a throwable.
	rescue *rescue
}

// buffers are what one interpreter leaves to the next.
type buffers struct {
	registers, saved []value
	// These are by block.
	states     [][]value
	pending    []bool
	guards     []guard
	successors [][]int32
	// operands and given are the arguments of the current call.
	operands, given []value
}

func (g *Graph) newInterpreter(f frame) *interpreter {
	var r *interpreter
	if idle := g.evaluations.idle; len(idle) > 0 {
		r, g.evaluations.idle = idle[len(idle)-1], idle[:len(idle)-1]
	} else {
		r = new(interpreter)
	}
	*r = interpreter{Graph: g, frame: f, buffers: r.buffers, firstEdge: len(g.recorded)}
	return r
}

func (r *interpreter) close() {
	r.recorded, r.evaluations.idle = r.recorded[:r.firstEdge], append(r.evaluations.idle, r)
}

// cleared returns so many zeros, in the buffer if they fit.
func cleared[T any](buffer []T, length int) []T {
	buffer = slices.Grow(buffer[:0], length)[:length]
	clear(buffer)
	return buffer
}

func (r *interpreter) isSpecialised() bool { return r.sink == givenEdges }

// isExact reports whether its edges may be searched. The cheap graph asks only where they lead, and whether by a guess.
func (r *interpreter) isExact() bool { return r.complete && r.sink != reflectingEdges }

// interpret reports whether the method could be evaluated.
func (r *interpreter) interpret(args []value) bool {
	if r.body == nil || r.evaluations.work > mostWorkInAll {
		return false
	}
	r.node.isEvaluated = r.node.isEvaluated || r.complete
	r.guards = cleared(r.guards, r.body.Blocks())
	solve := func() bool {
		r.setParameters(args)
		return r.solve(0)
	}
	if r.body.OnlyGoesForward {
		// Each block is run once, when all that leads to it is known.
		if r.startRecording(); !solve() {
			return false
		}
	} else {
		if !solve() || r.closeFallbacks() && !solve() {
			return false
		}
		r.startRecording()
		for block, state := range r.states {
			if state != nil {
				r.runBlock(int32(block))
			}
		}
	}
	r.finishEdges()
	return true
}

func (r *interpreter) setParameters(args []value) {
	r.registers = cleared(r.registers, r.body.Registers)
	for i, register := range r.body.Params {
		if i < len(args) && args[i] != nil {
			r.registers[register] = args[i]
		} else {
			r.registers[register] = value{{kind: parameter, node: r.node, number: int32(i)}}
		}
	}
	r.addStatics()
}

// solve starts with the registers as they are, and reports whether the states have settled within the budget.
func (r *interpreter) solve(start int32) bool {
	r.evaluation, r.saved = evaluation{}, r.saved[:0]
	r.states, r.pending = cleared(r.states, r.body.Blocks()), cleared(r.pending, r.body.Blocks())
	r.enterFirst(start)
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

func (r *interpreter) enterFirst(block int32) {
	if cap(r.saved)-len(r.saved) < len(r.registers) {
		r.saved = make([]value, 0, 2*max(cap(r.saved), len(r.registers)))
	}
	r.saved = append(r.saved, r.registers...)
	r.states[block], r.pending[block] = r.saved[len(r.saved)-len(r.registers):], true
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
	if r.recording && !r.body.OnlyGoesForward {
		return
	}
	r.work += len(r.registers)
	state := r.states[block]
	if state == nil {
		r.enterFirst(block)
		return
	}
	for i, v := range r.registers {
		if state[i].isSame(v) {
			continue
		}
		if joined, grown := state[i].join(v); grown {
			state[i], r.pending[block] = joined, true
		}
	}
}

func (r *interpreter) startRecording() {
	r.evaluation, r.recording = evaluation{}, true
	r.successors = slices.Grow(r.successors[:0], r.body.Blocks()+1)[:r.body.Blocks()+1]
	for block, next := range r.successors {
		r.successors[block] = next[:0]
	}
}

// finishEdges weakens those that some way through the method avoids.
func (r *interpreter) finishEdges() {
	if r.sink == allEdges {
		r.placeOtherFailures()
	}
	edges, exit := r.recorded[r.firstEdge:], int32(r.body.Blocks())
	if len(edges) == 0 {
		return
	}
	for block, next := range r.successors {
		// A method that never returns is as good as over once it throws or loops.
		if !r.returns && block < int(exit) && (len(next) == 0 || slices.ContainsFunc(next, func(to int32) bool { return int(to) <= block })) {
			r.successors[block] = append(next, exit)
		}
	}
	if r.isExact() {
		unavoidable := flow.Dominators(r.successors, exit)
		for i := range edges {
			if e := &edges[i]; !unavoidable[r.body.Block(e.at)] {
				e.strength, e.isOption = max(e.strength, conditional), e.to.failure != nil && r.body.IsOneOfManyCases(e.at)
			}
		}
	}
	r.doubtBranches(edges)
}

// here returns the origin of the current instruction's edges.
func (r *interpreter) here() origin {
	o := origin{Graph: r.Graph, outset: outset{from: r.node, at: r.at}}
	if r.recording {
		if o.sink = r.sink; len(r.body.Handlers) > 0 && r.isExact() {
			o.barriers = r.handlersHere()
		}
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
