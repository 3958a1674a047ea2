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

	root              *node
	nodes             slab[node]
	cells             slab[cell]
	size              int
	classes           classes
	inheritedCalls    map[inherited]*call
	queue, spareQueue []*node
	// The cheap graph grows by strength. phase is the weakest so far, and deferred has the edges that are weaker.
	phase    strength
	deferred [strengths][]arc
	// reflective has the methods that must be evaluated to learn whom they call.
	reflective []*node
	steps      pipeline[step]
	bodies     pipeline[*flow.Method]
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
	// recorded has the edges of the evaluations that are under way, the innermost last.
	recorded []edge
	closures map[place]*closure
	arrays   map[place]value
	late     []question
	nesting  int
	watched  *watch
	// asksLevel says that the platform's version has decided something.
	asksLevel, certainAreOpen bool
}

// place is an instruction.
type place struct {
	method *node
	at     int32
}

// arc is an edge of the cheap graph, by the numbers of its nodes.
type arc struct{ from, to int32 }

// connect adds an edge to the cheap graph.
func (g *Graph) connect(from, to, needs *node, s strength) {
	switch g.extend(&to.callers, from); {
	case to.queued:
	case s > g.phase:
		g.deferred[s] = append(g.deferred[s], arc{from.id, to.id})
	case needs != nil:
		g.enqueue(from, to, max(s, needs.best))
	default:
		g.enqueue(from, to, s)
	}
}

func (g *Graph) enqueue(from, to *node, s strength) {
	to.best, to.queued, to.depth, g.queue = max(s, from.best), true, from.depth+1, append(g.queue, to)
}

// growWeakly adds what only guesses lead to.
func (g *Graph) growWeakly() {
	for g.grow(); g.phase < rumoured; g.grow() {
		g.phase++
		for _, a := range g.deferred[g.phase] {
			if to := g.nodes.at(a.to); !to.queued {
				g.enqueue(g.nodes.at(a.from), to, g.phase)
			}
		}
		g.deferred[g.phase] = nil
	}
}

// grow completes the cheap graph, breadth first so that chains are short.
func (g *Graph) grow() {
	for len(g.queue)+len(g.reflective) > 0 && g.ctx.Err() == nil {
		for len(g.queue) > 0 {
			g.scanQueue()
		}
		pending := g.reflective
		g.reflective = nil
		g.bodies.run(g.library.readsAhead, pending, g.library.appendBodies, func(methods []*node, bodies []*flow.Method) {
			for i, n := range methods {
				g.connectReflection(n, bodies[i])
			}
		})
	}
}

// dropBuffers gives up what only makes work faster, when a stage of it is over.
func (g *Graph) dropBuffers() {
	g.resolver = g.survey.Resolver()
	g.steps, g.bodies, g.spareQueue, g.queue, g.recorded, g.evaluations.idle = pipeline[step]{}, pipeline[*flow.Method]{}, nil, nil, nil, nil
}

// scanQueue adds the edges of the nodes that are queued now.
func (g *Graph) scanQueue() {
	// The resolver is for one goroutine, so the graph does without it meanwhile.
	wave, s := g.queue, g.scanner()
	g.queue, g.resolver = g.spareQueue[:0], nil
	g.steps.run(g.library.readsAhead, wave, s.appendSteps, func(nodes []*node, steps []step) {
		g.aim(steps)
		for _, n := range nodes {
			if o := (origin{g, outset{from: n}, cheapGraph}); n.isMethod() {
				steps = o.take(steps)
			} else {
				o.lead()
			}
		}
	})
	g.spareQueue, g.resolver = wave, s.resolver
}
