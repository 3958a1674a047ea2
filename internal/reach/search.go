package reach

import (
	"cmp"
	"math/bits"
	"slices"
)

// mostCertain bounds the nodes that are opened to find what every run does. The rest is conditional.
const mostCertain = 1 << 15

// deepestSearch bounds the stack. A question that lies deeper is taken up later.
const deepestSearch = 1 << 12

// search is what questions have established about a node.
type search struct {
	// callers spells out the list of the node, as it was when last asked for.
	callers []*node
	listed  list
	// inbound and outbound are the edges of opened nodes.
	inbound, outbound []*edge
	// asked has the throwables that were asked about, and escapes those that some chain from
	// a root, with no edge weaker than the index, lets through. Plain reaching counts as one.
	asked, escapes [strengths]throwable
	proofs         []proof
	// waiting are the questions that an answer here may settle, and blocked those to take up again once it is reached.
	waiting, blocked []question
}

// question asks whether a throwable gets back to a root by way of an edge.
type question struct {
	*edge
	thrown throwable
	bound  strength
}

// proof answers a question with what the throwable has become before the edge.
type proof struct {
	question
	outer throwable
	// trail is made when first needed.
	trail *trail
}

func (n *node) searched() *search {
	if n.search == nil {
		n.search = new(search)
	}
	return n.search
}

func (n *node) lets(t throwable, bound strength) bool {
	return n.search != nil && n.search.escapes[bound]&t != 0
}

func (n *node) isWeakerThan(bound strength) bool { return n.best > max(bound, conditional) }

// open replaces the cheap edges of a node by exact ones.
func (g *Graph) open(n *node) {
	if n.opened || g.ctx.Err() != nil {
		return
	}
	n.opened = true
	o := origin{g, outset{from: n}, openedGraph}
	switch e := g.exactEdges(n); {
	case !n.isMethod():
		o.lead()
	case e == nil:
		// Running out of budget keeps what the summary says.
		steps := g.scanner().appendSteps(nil, []*node{n})
		g.aim(steps)
		o.atMost(g.choice()).take(steps)
	default:
		for i := range e {
			g.install(&e[i])
		}
	}
	g.grow()
}

func (g *Graph) install(e *edge) {
	if !e.to.queued {
		g.connect(e.from, e.to, e.needs, e.strength)
	}
	if c := e.to.call; c != nil && e.to != c.node {
		c.sites = append(c.sites, e.to)
	}
	to, from := e.to.searched(), e.from.searched()
	to.inbound, from.outbound = append(to.inbound, e), append(from.outbound, e)
	for bound := range strengths {
		for t := range (to.asked[bound] &^ to.escapes[bound]).each {
			g.late = append(g.late, question{e, t, bound})
		}
	}
}

// openCertain opens all that every run gets to. It is little, and far cheaper to find forwards.
func (g *Graph) openCertain() {
	if g.certainAreOpen {
		return
	}
	g.certainAreOpen = true
	count := 0
	for pending := []*node{g.root}; len(pending) > 0 && count < mostCertain; pending = pending[1:] {
		g.open(pending[0])
		for _, e := range pending[0].searched().outbound {
			if e.strength == always && !e.to.isCertain {
				e.to.isCertain, pending, count = true, append(pending, e.to), count+1
			}
		}
	}
}

// escapes reports whether a throwable at the node gets back to a root, by edges no weaker than bound.
func (g *Graph) escapes(n *node, t throwable, bound strength) bool {
	g.ask(n, t, bound)
	// Opening one node may have given an edge to another, or reached one, whose question had been closed.
	for len(g.late) > 0 && !n.lets(t, bound) {
		q := g.late[len(g.late)-1]
		g.late = g.late[:len(g.late)-1]
		g.pursue(q)
	}
	return n.lets(t, bound)
}

// ask searches depth first, towards the roots. An answer that depends on a question still open comes later.
func (g *Graph) ask(n *node, t throwable, bound strength) {
	s := n.searched()
	if (s.asked[bound]|s.escapes[bound])&t != 0 || n.isWeakerThan(bound) {
		return
	}
	s.asked[bound] |= t
	openNext := g.opener(n, bound)
	if bound != always {
		openNext()
	}
	known := slices.Clone(s.inbound)
	slices.SortStableFunc(known, func(a, b *edge) int { return cmp.Compare(a.from.depth, b.from.depth) })
	for i := 0; !n.lets(t, bound); {
		switch {
		case i < len(known):
			g.pursue(question{known[i], t, bound})
			i++
		case i < len(s.inbound):
			g.pursue(question{s.inbound[i], t, bound})
			i++
		case bound == always || !openNext():
			return
		}
	}
}

// opener returns a function that opens one more of a node's callers, and reports whether there was one.
func (g *Graph) opener(n *node, bound strength) func() bool {
	callers, sites := 0, 0
	return func() bool {
		switch {
		case n.call != nil && n == n.call.node && sites < len(n.call.sites):
			sites++
			g.open(n.call.sites[sites-1])
		case callers < len(g.callersOf(n)):
			caller := n.search.callers[callers]
			if callers++; !caller.isWeakerThan(bound) {
				g.open(caller)
			}
		default:
			return false
		}
		return true
	}
}

func (g *Graph) pursue(q question) {
	if q.to.lets(q.thrown, q.bound) || q.strength > q.bound || q.from.isWeakerThan(q.bound) {
		return
	}
	if g.nesting >= deepestSearch {
		g.late = append(g.late, q)
		return
	}
	outer := g.outcome(q)
	if outer == 0 {
		return
	}
	g.nesting++
	defer func() { g.nesting-- }()
	// Whether a node is reached at all is asked once, however many throwables follow.
	for _, n := range [...]*node{q.needs, q.from} {
		if n == nil {
			continue
		}
		if g.ask(n, reached, q.bound); !n.lets(reached, q.bound) {
			n.search.blocked = append(n.search.blocked, q)
			return
		}
	}
	for _, set := range [...]throwable{outer, q.behind} {
		for t := range set.each {
			if !q.from.lets(set, q.bound) {
				g.ask(q.from, t, q.bound)
			}
		}
	}
	if !g.settle(q) {
		q.from.search.waiting = append(q.from.search.waiting, q)
	}
}

// outcome returns what a throwable has become when it leaves the source of an edge.
func (g *Graph) outcome(q question) throwable {
	outer, sure := g.cross(q.barriers, q.thrown)
	if !sure && q.bound == always {
		return 0
	}
	return outer
}

// settle answers a question if it can, and then those that waited for it.
func (g *Graph) settle(first question) bool {
	for pending := []question{first}; len(pending) > 0; pending = pending[1:] {
		q := pending[0]
		if q.to.lets(q.thrown, q.bound) || q.needs != nil && !q.needs.lets(reached, q.bound) || q.behind != 0 && !q.from.lets(q.behind, q.bound) {
			continue
		}
		outer := g.outcome(q) & q.from.searched().escapes[q.bound]
		if outer == 0 {
			continue
		}
		s := q.to.search
		s.proofs = append(s.proofs, proof{question: q, outer: 1 << bits.TrailingZeros64(uint64(outer))})
		for bound := q.bound; bound < strengths; bound++ {
			s.escapes[bound] |= q.thrown | reached
		}
		s.waiting = slices.DeleteFunc(s.waiting, func(w question) bool { return w.to.lets(w.thrown, w.bound) })
		pending = append(pending, s.waiting...)
		s.blocked = slices.DeleteFunc(s.blocked, func(b question) bool {
			if b.bound >= q.bound {
				g.late = append(g.late, b)
			}
			return b.bound >= q.bound
		})
	}
	return first.to.lets(first.thrown, first.bound)
}
