package reach

import (
	"github.com/cldoctor/cldoctor/internal/flow"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// class is what is known of a loaded class beyond linking.
type class struct {
	*link.Class
	id int32
	// soleAbstract is the result of function, once that is known.
	knowsFunction bool
	soleAbstract  link.Member
	// unverifiable is the fault for which none of its code runs.
	unverifiable *link.Fault
	methods      []*node
	// callAt has the virtual call of each of its own methods.
	callAt []*call
	// failures are by the method or stage where they are thrown.
	failures map[int32][]*node
	stages   [stageCount]*node
	// calls are the virtual calls made through this type; instances and lambdas may receive them.
	calls     []*call
	instances []instance
	stored    []*closure
	// writers has, for each field, the reached methods that store in it.
	writers []list
	writes  []write
}

// classes has those that a graph has met. Nearly every name has just one.
type classes struct {
	slab[class]
	first     symbol.Index
	namesakes map[*link.Class]*class
}

func (g *Graph) class(c *link.Class) *class {
	all := &g.classes
	first := all.at(int32(all.first.Get(c.Named())))
	if first != nil && first.Class == c {
		return first
	}
	if known := all.namesakes[c]; known != nil {
		return known
	}
	added, id := all.add()
	added.Class, added.id, added.unverifiable = c, id, g.survey.Unverifiable(c)
	if first == nil {
		all.first.Set(c.Named(), uint32(id))
	} else {
		all.namesakes[c] = added
	}
	return added
}

// resolve returns the class that a name means to another.
func (g *Graph) resolve(from *class, name model.Name) *class {
	return g.class(g.survey.Resolve(from.Class, name))
}

func (g *Graph) details(c *class) *flow.Class { return g.library.details(c.Class) }

func (g *Graph) reachedWriters(c *class, field int32) []*node {
	if c.writers == nil {
		return nil
	}
	return g.appendList(nil, c.writers[field], 0)
}
