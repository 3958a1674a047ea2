package reach

import (
	"slices"
	"sync"

	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/model"
)

// Chain is the methods from a root on. It shares its start with others, and the empty one is nil.
type Chain struct {
	before *Chain
	method link.Member
	length int

	// The rest is made once for all the chains that go on from it.
	spelling sync.Once
	title    string
	stretch  *model.Stretch
}

func (c *Chain) then(n *node) *Chain {
	next := &Chain{before: c, method: n.member(), length: 1}
	if c != nil {
		next.length += c.length
	}
	return next
}

// Spell returns the titles as a model.Failure holds them. All calls must give the same graph.
func (c *Chain) Spell(g *model.Graph) (end []string, after *model.Stretch) {
	if c == nil {
		return nil, nil
	}
	c.spell(g)
	return c.sinceStretch()
}

func (c *Chain) spell(g *model.Graph) {
	c.spelling.Do(func() {
		if c.title = c.method.Title(g); c.before != nil {
			c.before.spell(g)
		}
		if c.length%model.StretchLength == 0 {
			steps, after := c.sinceStretch()
			c.stretch = model.NewStretch(after, steps)
		}
	})
}

func (c *Chain) sinceStretch() (titles []string, after *model.Stretch) {
	titles = make([]string, (c.length-1)%model.StretchLength+1)
	for i := range slices.Backward(titles) {
		titles[i], c = c.title, c.before
	}
	if c == nil {
		return titles, nil
	}
	return titles, c.stretch
}

// trail is what the edges from a root to a proof come to. Proofs that rest on one share it.
type trail struct {
	chain *Chain
	// last is the edge of the proof, and nearest the last method that an edge starts from.
	last    *edge
	nearest link.Member
	// weakest is the strength of the weakest edge, and decider what is nearest at the last such edge.
	weakest strength
	decider link.Member
	// barred has the trails whose last edge has barriers, the longest on top.
	barred *stack[*trail]
}

// proofOf is nil for a root.
func (n *node) proofOf(t throwable, bound strength) *proof {
	at := slices.IndexFunc(n.searched().proofs, func(p proof) bool { return p.bound <= bound && (p.thrown == t || t == reached) })
	if at < 0 {
		return nil
	}
	return &n.search.proofs[at]
}

// isForeseen reports whether a throwable is a checked exception once it has left the failing method and its caller.
func (g *Graph) isForeseen(n *node, t throwable, bound strength) bool {
	for range 2 {
		if p := n.proofOf(t, bound); p != nil {
			n, t, bound = p.from, p.outer, p.bound
		}
	}
	return t != reached && !catches(errorClass, g.classOf(t)) && !catches(runtimeException, g.classOf(t)) && !catches(invocationTarget, g.classOf(t))
}

// trail returns that of the proof of an answer. A root has an empty one.
func (n *node) trail(t throwable, bound strength) *trail {
	p := n.proofOf(t, bound)
	if p == nil {
		return new(trail)
	}
	if p.trail != nil {
		return p.trail
	}
	next := new(*p.from.trail(p.outer, p.bound))
	if next.last = p.edge; p.from.isMethod() {
		next.nearest = p.from.member()
	}
	if p.strength > always && p.strength >= next.weakest {
		next.weakest, next.decider = p.strength, next.nearest
	}
	if p.barriers != nil {
		next.barred = next.barred.under(next)
	}
	for helper := range p.via.all {
		next.chain = next.chain.then(helper)
	}
	if n.isMethod() {
		next.chain = next.chain.then(n)
	}
	p.trail = next
	return next
}

// outcome describes a chain that is known to let a throwable through.
func (n *node) outcome(t throwable, bound strength) Outcome {
	way := n.trail(t, bound)
	isRumoured := bound == rumoured || bound == guessed && way.last.isOption
	return Outcome{Certainty: certainties[bound], Reachable: true, Rumoured: isRumoured, Decider: way.decider, Chain: way.chain}
}

// recovery describes a chain to a node from which no chain lets a throwable through.
func (g *Graph) recovery(n *node, t throwable) Outcome {
	way := n.trail(reached, rumoured)
	o := Outcome{Certainty: model.Guarded, Reachable: true, Caught: true, Chain: way.chain}
	for barred := range way.barred.all {
		if t, _ = g.cross(barred.last.barriers, t); t == 0 {
			o.Decider = barred.nearest
			break
		}
	}
	return o
}
