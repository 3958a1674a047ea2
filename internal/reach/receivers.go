package reach

import (
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/model"
)

// mostTraced bounds the methods that are evaluated to trace one receiver.
const mostTraced = 16

// site returns the node of one ambiguous call. Opening it asks backwards which objects can get there.
func (g *Graph) site(c *call, receiver value) *node {
	n := g.newNode(func(o origin) {
		if !o.from.opened {
			return
		}
		t := tracer{Graph: g, seen: map[atom]bool{}, budget: mostTraced}
		t.trace(receiver)
		if len(t.objects) != 1 || t.lost {
			o = o.atMost(c.choice)
		}
		for _, a := range t.objects {
			if a.kind == lambda && a.node.closure.runsBody(c.member.Method()) {
				o.needing(a.node.closure.kept).to(a.node)
			} else {
				o.receive(a, c)
			}
		}
		switch {
		case t.lost || len(t.objects) == 0:
			o.to(c.node)
		case g.managed:
			// A framework may inject another.
			o.atMost(rumoured).to(c.node)
		}
	})
	n.call = c
	return n
}

// receive leads to what a call runs on a known object, apart from the body of a lambda.
func (o origin) receive(a atom, c *call) {
	switch {
	case a.kind == lambda:
		if a.node.closure.class.IsA(c.through.Class) {
			o.dispatch(a.node.closure.instance, c, o)
		}
	case !a.class.OnPlatform() && a.class.IsA(c.through.Class):
		o.dispatch(instance{class: a.class, made: o.stage(a.class, instantiated)}, c, o)
	}
}

// tracer follows a value back through parameters, fields and results to where its objects are made.
type tracer struct {
	*Graph
	objects value
	// lost says that further objects may come from where it cannot follow.
	lost   bool
	seen   map[atom]bool
	budget int
}

func (t *tracer) trace(v value) {
	for pending := append(value(nil), v...); len(pending) > 0; pending = pending[1:] {
		a := pending[0]
		if a.given = false; t.seen[a] {
			continue
		}
		t.seen[a] = true
		switch a.kind {
		case object, lambda:
			t.objects = append(t.objects, a)
		case parameter:
			pending = append(pending, t.arguments(a.node, int(a.number))...)
		case result:
			pending = append(pending, t.results(a.node)...)
		case content:
			pending = append(pending, t.stores(a.class, a.number)...)
		case anything, thrown:
			t.lost = true
		default: // null, or an object of the platform
		}
	}
}

func (t *tracer) evaluated(n *node) *evaluation {
	var e *evaluation
	if t.budget--; t.budget >= 0 && n.isMethod() {
		e = t.evaluate(n, nil)
	}
	t.lost = t.lost || e == nil
	return e
}

func (t *tracer) arguments(m *node, position int) (v value) {
	collect := func(caller *node, matches func(*edge) bool) {
		if e := t.evaluated(caller); e != nil {
			for i := range e.edges {
				if edge := &e.edges[i]; matches(edge) && position < len(edge.arguments()) {
					v = append(v, edge.arguments()[position]...)
				} else if matches(edge) {
					t.lost = true
				}
			}
		}
	}
	for _, caller := range t.callersOf(m) {
		if t.lost = t.lost || t.budget < 0; t.budget < 0 {
			break
		}
		if caller.call == nil {
			collect(caller, func(e *edge) bool { return e.to == m })
			continue
		}
		callers := t.callersOf(caller.call.node)
		t.lost = t.lost || len(callers) > t.budget
		for _, indirect := range callers[:min(len(callers), t.budget)] {
			collect(indirect, func(e *edge) bool { return e.call == caller.call })
		}
	}
	return v
}

func (t *tracer) results(callee *node) (v value) {
	targets := []*node{callee}
	if c := callee.call; c != nil {
		if targets = c.targets; len(targets) == 0 || c.isWide() || c.through.OnPlatform() || t.hasLambdas(c.through) {
			t.lost = true
			return nil
		}
	}
	for _, target := range targets {
		if e := t.evaluated(target); e != nil {
			v = append(v, e.result...)
		}
	}
	return v
}

func (t *tracer) hasLambdas(c *class) bool {
	for _, i := range c.instances {
		if i.isLambda() {
			return true
		}
	}
	return false
}

func (t *tracer) stores(c *class, field int32) (v value) {
	// Field updaters and serialisation write what no instruction does.
	writers := t.reachedWriters(c, field)
	t.lost = t.lost || len(writers) == 0 || c.Fields[field].Access.Has(model.Volatile)
	for _, writer := range writers {
		if e := t.evaluated(writer); e != nil {
			v = append(v, e.stores[c.MemberAt(int(field))]...)
		}
	}
	return v
}

// soleTarget returns the only method that a virtual call can run, if there is one.
func (g *Graph) soleTarget(c *call) link.Member {
	if !g.complete || len(c.targets) != 1 || c.through.OnPlatform() || len(c.cases) == 0 || c.cases[0].to != c.targets[0].id || !c.targets[0].isMethod() {
		return link.Member{}
	}
	return c.targets[0].member()
}
