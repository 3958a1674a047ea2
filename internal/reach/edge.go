package reach

// strength says how sure it is that an edge is taken. The larger is the weaker.
type strength uint8

const (
	always strength = iota
	conditional
	// unsure is behind a branch that may stand for a test of the Android level. To other faults it is conditional.
	unsure
	// guessed is a class that code names and hands on, or that a framework makes under some condition.
	guessed
	// rumoured is a class that only a resource names, or a call that nearly any object could receive.
	rumoured
	strengths
)

// edge says that reaching from, and needs if it is set, leads on.
type edge struct {
	outset
	to *node
	// behind, if set, is a failure in from that comes first. The edge counts where that
	// is thrown, and so reported, because it will be taken once that is cured.
	behind throwable
	// via has the helpers in between, for a value that from has handed down.
	via *stack[*node]
}

// outset is what the edges from one place have in common.
type outset struct {
	from, needs *node
	// barriers are what a throwable passes on its way back, the innermost first.
	barriers *stack[barrier]
	// call is set for a virtual call, and args where they are known.
	call *call
	args *[]value

	// at is the instruction.
	at       int32
	strength strength
	// given says that the edge is due to an argument of the evaluation, and reflects that the flat summary does not show it.
	given, reflects bool
	// isOption says that the instruction is one of many cases of a switch.
	isOption bool
}

func (s *outset) arguments() []value {
	if s.args == nil {
		return nil
	}
	return *s.args
}

// stack is a list that shares its tail with others. The empty one is nil.
type stack[T any] struct {
	top  T
	rest *stack[T]
}

func (s *stack[T]) under(top T) *stack[T] { return &stack[T]{top, s} }

func (s *stack[T]) over(bottom *stack[T]) *stack[T] {
	switch {
	case bottom == nil:
		return s
	case s == nil:
		return bottom
	}
	return s.rest.over(bottom).under(s.top)
}

func (s *stack[T]) all(yield func(T) bool) {
	for ; s != nil && yield(s.top); s = s.rest {
	}
}

// origin is a place in a node that edges start from.
type origin struct {
	*Graph
	outset
	sink sink
}

// sink is where the edges of an origin go.
type sink uint8

const (
	nowhere sink = iota
	cheapGraph
	// callCases are those of the call that the edges start from.
	callCases
	openedGraph
	// The others are the evaluation under way, which takes all edges or only some.
	allEdges
	givenEdges
	reflectingEdges
)

// counts reports whether an edge from here would be kept, and so is worth finding.
func (o *origin) counts() bool {
	return o.sink != nowhere && (o.given || o.sink != givenEdges) && (o.reflects || o.sink != reflectingEdges)
}

func (o origin) to(n *node) {
	switch {
	case o.sink == cheapGraph:
		o.connect(o.from, n, o.needs, o.strength)
	case o.sink == callCases:
		o.addCase(o.from.call, n, o.needs, o.strength)
	case o.sink == openedGraph:
		o.install(&edge{outset: o.outset, to: n})
	case o.counts():
		o.recorded = append(o.recorded, edge{outset: o.outset, to: n})
	}
}

func (o origin) toAll(nodes []*node) {
	for _, n := range nodes {
		o.to(n)
	}
}

func (o origin) atMost(s strength) origin {
	o.strength = max(o.strength, s)
	return o
}

func (o origin) needing(n *node) origin {
	o.needs = n
	return o
}

// inside puts a barrier between the origin and what it leads to.
func (o origin) inside(b barrier) origin {
	if o.sink >= openedGraph {
		o.barriers = o.barriers.under(b)
	}
	return o
}
