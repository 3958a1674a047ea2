// Package reach decides whether a failure is thrown: whether a root leads to it on
// live branches, and whether a handler recovers from it on the way back.
//
// It first builds a cheap call graph from the flat summaries, in which every branch
// is taken and nothing is caught. A question about a failure then searches that graph
// backwards, and opens each node that it meets: a method is evaluated, and only the
// edges that are left count.
package reach

import (
	"context"
	"sync"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/flow"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// Graph is what the roots of one survey lead to. It is safe for concurrent use.
type Graph struct {
	// Faults are all those of the survey, sorted by Identity, with those that only running code meets.
	Faults []*link.Fault

	lock     sync.Mutex
	ctx      context.Context
	survey   *link.Survey
	resolver *link.Resolver
	model    *model.Graph
	library  *library
	// release is that of Java, or the API level. Several levels may share a survey.
	release int

	root    *node
	nodes   int32
	size    int
	classes map[*link.Class]*class
	queue   []*node
	// The cheap graph grows by strength. phase is the weakest so far, and deferred has the edges that are weaker.
	phase    strength
	deferred [strengths][]edge
	// reflective has the methods that must be evaluated to learn whom they call.
	reflective []*node
	// complete says that the cheap graph is, so that conclusions may rest on what it lacks.
	complete bool
	// tracksLoads says that some fault depends on which classes are merely loaded.
	tracksLoads bool

	failures map[link.Identity]*node
	// found has the faults that linking alone does not show.
	found      []*link.Fault
	outcomes   map[link.Identity]Outcome
	throwables throwables
	frameworks []*framework
	// managed says that a framework or a container runs code, so that a guess is likely to be right.
	managed    bool
	searched   map[*model.Source]*node
	serialised map[symbol.Name]*node
	handoffs   map[link.Member][]handoff
	// platformServices are by the package of the classes that load them.
	platformServices map[model.Name]*node
	evaluations      evaluations
	closures         map[place]*closure
	arrays           map[place]value
	late             []question
	nesting          int
	watched          *watch
	// asksLevel says that the platform's version has decided something.
	asksLevel, certainAreOpen bool
}

// node is a method, a virtual call, a stage in the life of a class, or a failure.
type node struct {
	id, depth int32
	// class and at locate a method; at is a stage otherwise.
	class *class
	at    int32
	// leads gives the edges of any other node.
	leads   func(origin)
	call    *call
	failure *link.Fault

	// callers are its predecessors in the cheap graph, the nearest to a root first.
	callers        []*node
	queued, opened bool
	// isCertain says that every run may get there.
	isCertain bool
	// isEvaluated says that its control flow has had a part in some answer.
	isEvaluated bool
	// best is the strength that the cheap graph allows it.
	best     strength
	delicacy delicacy
	search   *search
}

func (n *node) isMethod() bool       { return n.class != nil && n.at >= 0 }
func (n *node) method() model.Member { return n.class.Methods[n.at] }

func (n *node) member() link.Member { return n.class.MemberAt(int(n.at)) }

// place is an instruction.
type place struct {
	method *node
	at     int32
}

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
	from, to, needs *node
	strength        strength
	// behind, if set, is a failure in from that comes first. The edge counts where that
	// is thrown, and so reported, because it will be taken once that is cured.
	behind throwable
	// barriers are what a throwable passes on its way back, the innermost first.
	barriers []barrier
	// via has the helpers in between, for a value that from has handed down.
	via []*node
	// call is set for a virtual call, and args where they are known.
	call *call
	args []value

	// at is the instruction. given says that the edge is due to an argument of the
	// evaluation, and reflects that the flat summary does not show it.
	at              int32
	given, reflects bool
	// isOption says that the instruction is one of many cases of a switch.
	isOption bool
}

// class is what is known of a loaded class beyond linking.
type class struct {
	*link.Class
	id int32
	// unverifiable is the fault for which none of its code runs.
	unverifiable *link.Fault
	methods      []*node
	stages       [stageCount]*node
	// failures are by the method or stage where they are thrown.
	failures map[int32][]*node
	// calls are the virtual calls made through this type; instances and lambdas may receive them.
	calls     []*call
	callTo    map[link.Member]*call
	instances []instance
	stored    []*closure
	writers   map[int32][]*node
}

func (g *Graph) class(c *link.Class) *class {
	known := g.classes[c]
	if known == nil {
		known = &class{Class: c, id: int32(len(g.classes)) + 1, unverifiable: g.survey.Unverifiable(c)}
		g.classes[c] = known
	}
	return known
}

// resolve returns the class that a name means to another.
func (g *Graph) resolve(from *class, name model.Name) *class {
	return g.class(g.survey.Resolve(from.Class, name))
}

func (g *Graph) details(c *class) *flow.Class { return g.library.details(c.Copy()) }

func (g *Graph) newNode(leads func(origin)) *node {
	g.nodes++
	return &node{id: g.nodes, leads: leads}
}

func (g *Graph) method(m link.Member) *node {
	c := g.class(m.Owner())
	if c.methods == nil {
		c.methods = make([]*node, len(c.Methods))
	}
	if c.methods[m.At()] == nil {
		n := g.newNode(nil)
		n.class, n.at, c.methods[m.At()] = c, m.At(), n
	}
	return c.methods[m.At()]
}

// failure returns the node of a fault, and remembers the fault if linking did not show it.
func (g *Graph) failure(f *link.Fault) *node {
	n := g.failures[f.Identity]
	if n == nil {
		n = g.newNode(func(origin) {})
		n.failure, g.failures[f.Identity], g.found = f, n, append(g.found, f)
	}
	return n
}

// origin is a place in a node that edges start from.
type origin struct {
	*Graph
	edge
	emit func(edge)
}

func (o origin) to(n *node) {
	o.edge.to = n
	o.emit(o.edge)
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
	o.barriers = append([]barrier{b}, o.barriers...)
	return o
}

// cheaply returns an origin whose edges go into the cheap graph.
func (g *Graph) cheaply(from *node) origin {
	return origin{g, edge{from: from}, g.connect}
}

func (g *Graph) connect(e edge) {
	n := e.to
	if last := len(n.callers) - 1; last < 0 || n.callers[last] != e.from {
		n.callers = append(n.callers, e.from)
	}
	switch {
	case n.queued:
	case e.strength > g.phase:
		g.deferred[e.strength] = append(g.deferred[e.strength], edge{from: e.from, to: n, strength: e.strength})
	default:
		g.enqueue(e)
	}
}

func (g *Graph) enqueue(e edge) {
	n := e.to
	if n.best = max(e.strength, e.from.best); e.needs != nil {
		n.best = max(n.best, e.needs.best)
	}
	n.queued, n.depth, g.queue = true, e.from.depth+1, append(g.queue, n)
}

// growWeakly adds what only guesses lead to.
func (g *Graph) growWeakly() {
	for g.grow(); g.phase < rumoured; g.grow() {
		g.phase++
		for _, e := range g.deferred[g.phase] {
			if !e.to.queued {
				g.enqueue(e)
			}
		}
		g.deferred[g.phase] = nil
	}
}

// grow completes the cheap graph, breadth first so that chains are short.
func (g *Graph) grow() {
	for len(g.queue)+len(g.reflective) > 0 && g.ctx.Err() == nil {
		for len(g.queue) > 0 {
			n := g.queue[0]
			if g.queue = g.queue[1:]; n.isMethod() {
				g.scanMethod(g.cheaply(n))
			} else {
				n.leads(g.cheaply(n))
			}
		}
		pending := g.reflective
		g.reflective = nil
		for _, n := range pending {
			if e := g.run(n, nil, true); e != nil {
				for _, edge := range e.edges {
					if edge.reflects {
						g.connect(edge)
					}
				}
			}
		}
	}
}

// library keeps the classes that were read again. The graphs of one deployable share it.
type library struct {
	signatures symbol.Table[code.Signature]
	classes    sync.Map // a model.Copy to a function that gives its *flow.Class
	names      sync.Map // a *model.Source to a function that gives the classes that its resources name
}

func (l *library) details(c model.Copy) *flow.Class {
	if c.Source == nil || c.Index < 0 {
		return nil
	}
	return remember(&l.classes, c, func() *flow.Class { return c.Source.Content.Details(c.Index) })
}

func remember[T any](m *sync.Map, key any, compute func() T) T {
	known, ok := m.Load(key)
	if !ok {
		known, _ = m.LoadOrStore(key, sync.OnceValue(compute))
	}
	return known.(func() T)()
}
