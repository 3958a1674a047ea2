package reach

import (
	"slices"

	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/model"
)

// node is a method, a virtual call, a stage in the life of a class, or a failure. There may be millions, so it is small.
type node struct {
	// class and at locate a method; at is a stage otherwise.
	class *class
	*role
	search *search

	id, depth, at int32
	// callers are its predecessors in the cheap graph, the nearest to a root first.
	callers        list
	queued, opened bool
	// isCertain says that every run may get there.
	isCertain bool
	// isEvaluated says that its control flow has had a part in some answer.
	isEvaluated bool
	// best is the strength that the cheap graph allows it.
	best     strength
	delicacy delicacy
}

// role is what a node stands for, if that is neither a method nor a stage.
type role struct {
	// leads gives its edges.
	leads   func(origin)
	call    *call
	failure *link.Fault
	closure *closure
}

var noRole role

func (n *node) isMethod() bool       { return n.class != nil && n.at >= 0 }
func (n *node) method() model.Member { return n.class.Methods[n.at] }
func (n *node) member() link.Member  { return n.class.MemberAt(int(n.at)) }

// lead gives the edges of a node that is no method.
func (o origin) lead() {
	switch n := o.from; {
	case n.class != nil:
		o.leaveStage(n.class, stage(-1-n.at))
	case n.leads != nil:
		n.leads(o)
	default:
		o.leaveCall(n.call)
	}
}

func (g *Graph) addNode(r *role) *node {
	n, id := g.nodes.add()
	n.id, n.role = id, r
	return n
}

func (g *Graph) newNode(leads func(origin)) *node { return g.addNode(&role{leads: leads}) }

func (g *Graph) method(m link.Member) *node {
	c := g.class(m.Owner())
	if c.methods == nil {
		c.methods = make([]*node, len(c.Methods))
	}
	n := c.methods[m.At()]
	if n == nil {
		n = g.addNode(&noRole)
		n.class, n.at, c.methods[m.At()] = c, m.At(), n
	}
	return n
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

// slab allocates values in chunks, and numbers them from one.
type slab[T any] struct {
	chunks []*[slabChunk]T
	count  int32
}

const slabChunk = 128

func (s *slab[T]) add() (*T, int32) {
	if s.count++; int(s.count)/slabChunk == len(s.chunks) {
		s.chunks = append(s.chunks, new([slabChunk]T))
	}
	return s.at(s.count), s.count
}

// at returns a value by its number; nil for zero.
func (s *slab[T]) at(number int32) *T {
	if number == 0 {
		return nil
	}
	return &s.chunks[number/slabChunk][number%slabChunk]
}

// list is a sequence of nodes, as the number of its last cell. Few are ever read, and the collector need not look at them.
type list int32

type cell struct {
	node   int32
	before list
}

// extend adds a node to a list, unless it is the last one already.
func (g *Graph) extend(l *list, n *node) {
	if *l == 0 || g.cells.at(int32(*l)).node != n.id {
		added, number := g.cells.add()
		*added, *l = cell{n.id, *l}, list(number)
	}
}

// appendList appends the nodes that a list has gained since it was earlier.
func (g *Graph) appendList(nodes []*node, l, earlier list) []*node {
	start := len(nodes)
	for l != earlier {
		c := g.cells.at(int32(l))
		nodes, l = append(nodes, g.nodes.at(c.node)), c.before
	}
	slices.Reverse(nodes[start:])
	return nodes
}

func (g *Graph) callersOf(n *node) []*node {
	s := n.searched()
	s.callers, s.listed = g.appendList(s.callers, n.callers, s.listed), n.callers
	return s.callers
}
