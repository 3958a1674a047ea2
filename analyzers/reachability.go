package analyzers

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/internal/reach"
	"github.com/cldoctor/cldoctor/model"
)

// Reachability follows the calls from the roots, on each level. Its result is a [*Reach].
var Reachability = newAnalyzer("reachability", "finds what can run, and what is thrown", func(pass *analysis.Pass, in *input) *Reach {
	links := pass.ResultOf[Links].(*LinkSet)
	return &Reach{graph: in.deployable.Newest(), levels: reach.NewLevels(in.ctx, links.graphs, links.surveys, in.Jobs)}
}, Links)

// Reach is the result of [Reachability]. Classes have their binary names, as they were before they were shrunk.
type Reach struct {
	graph  *model.Graph
	levels []*reach.Graph

	indexing sync.Once
	byClass  map[string][]candidate
}

// candidate is a method that may turn out to run on a level.
type candidate struct {
	level  *reach.Graph
	method link.Member
}

// Reached is a method that can run.
type Reached struct {
	// Loader defines Class, from Source.
	Loader string
	Source *model.Source
	// Method is a name and a descriptor, as in m(I)V.
	Class, Method string
	// Caught says that every known path to it recovers from a LinkageError.
	Caught bool
	// Certainty is that of such an error.
	Certainty model.Certainty

	chain model.Failure
}

// Chain returns one short chain of methods from a root to this one.
func (m Reached) Chain() []string { return m.chain.Steps(0, m.chain.ChainLength()) }

func (r *Reach) candidates() map[string][]candidate {
	r.indexing.Do(func() {
		r.byClass = map[string][]candidate{}
		for _, level := range slices.Backward(slices.Compact(slices.Clone(r.levels))) {
			for _, m := range level.Methods() {
				class := r.graph.ClassTitle(m.Owner().Named(), m.Owner().Copy().Source)
				r.byClass[class] = append(r.byClass[class], candidate{level, m})
			}
		}
	})
	return r.byClass
}

func (r *Reach) title(m link.Member, seenFrom link.Member) (class, method string) {
	name, source := m.Owner().Named(), seenFrom.Owner().Copy().Source
	return r.graph.ClassTitle(name, source), r.graph.MemberTitle(name, m.Method(), source)
}

// Method returns a method once for each copy of it that can run; nothing if none can.
func (r *Reach) Method(class, name, descriptor string) []Reached {
	return r.settle(slices.DeleteFunc(slices.Clone(r.candidates()[class]), func(c candidate) bool {
		_, method := r.title(c.method, c.method)
		return method != name+descriptor
	}))
}

// Callers returns the methods that can run and that call one of this name which the
// class declares, also through a subclass that inherits it. The class may be the platform's.
func (r *Reach) Callers(class, name string) []Reached {
	var callers []candidate
	for _, candidates := range r.candidates() {
		for _, c := range candidates {
			if slices.ContainsFunc(c.level.Callees(c.method), func(callee link.Member) bool {
				owner, method := r.title(callee, c.method)
				return owner == class && strings.HasPrefix(method, name+"(")
			}) {
				callers = append(callers, c)
			}
		}
	}
	return r.settle(callers)
}

// settle keeps the candidates that can run, each as on the level where it is least guarded.
func (r *Reach) settle(candidates []candidate) (reached []Reached) {
	describe := func(c candidate) Reached {
		found := c.method.Owner().Found()
		m := Reached{Loader: found.Loader.Name, Source: found.Source}
		m.Class, m.Method = r.title(c.method, c.method)
		return m
	}
	compare := func(a, b Reached) int {
		return cmp.Or(cmp.Compare(a.Class, b.Class), cmp.Compare(a.Method, b.Method), cmp.Compare(a.Loader, b.Loader), cmp.Compare(a.Source.Name, b.Source.Name))
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return compare(describe(a), describe(b)) })
	for _, c := range candidates {
		m, outcome := describe(c), c.level.OutcomeAt(c.method)
		m.Caught, m.Certainty = outcome.Caught, outcome.Certainty
		m.chain.Chain, m.chain.ChainAfter = outcome.Chain.Spell(r.graph)
		switch last := len(reached) - 1; {
		case !outcome.Reachable:
		case last < 0 || compare(reached[last], m) != 0:
			reached = append(reached, m)
		case reached[last].Caught && !m.Caught:
			reached[last] = m
		}
	}
	return reached
}
