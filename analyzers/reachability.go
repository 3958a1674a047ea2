package analyzers

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/model"
)

// Reachability lists the methods of the inputs that a root leads to on some level. Its result is a [*Reach].
var Reachability = newAnalyzer("reachability", "lists the methods that can run", func(pass *analysis.Pass, in *input) *Reach {
	r := &Reach{byClass: map[string][]Reached{}}
	type key struct {
		found  model.Copy
		loader string
		member model.Member
	}
	positions := map[key]int{}
	g := in.deployable.Newest()
	for _, survey := range slices.Backward(slices.Compact(slices.Clone(pass.ResultOf[Links].(*LinkSet).surveys))) {
		for m, outcome := range survey.Reached {
			found := m.Found()
			reached := Reached{
				Loader: found.Loader.Name, Source: found.Source, Caught: outcome.Caught,
				Class: g.ClassTitle(m.Class(), found.Source), Method: g.MemberTitle(m.Class(), m.Member(), found.Source),
				graph: g, survey: survey, method: m, outcome: outcome,
			}
			k, known := key{found.Copy, reached.Loader, m.Member()}, r.byClass[reached.Class]
			if at, repeated := positions[k]; !repeated {
				positions[k], r.byClass[reached.Class] = len(known), append(known, reached)
			} else if known[at].Caught && !reached.Caught {
				known[at] = reached
			}
		}
	}
	return r
}, Links)

// Reach is the result of [Reachability]. Classes have their binary names, as they were before they were shrunk.
type Reach struct{ byClass map[string][]Reached }

// Reached is a method that can run.
type Reached struct {
	// Loader defines Class, from Source.
	Loader string
	Source *model.Source
	// Method is a name and a descriptor, as in m(I)V.
	Class, Method string
	// Caught says that every known path to it has a handler for LinkageError.
	Caught bool

	graph   *model.Graph
	survey  *link.Survey
	method  link.Method
	outcome link.Outcome
}

// Chain returns one shortest chain of methods from a root to this one.
func (m Reached) Chain() (chain []string) {
	for _, step := range m.outcome.Chain() {
		chain = append(chain, step.Title(m.graph))
	}
	return chain
}

// Method returns a method once for each copy of it that can run; nothing if none can.
func (r *Reach) Method(class, name, descriptor string) []Reached {
	return sortedMethods(slices.DeleteFunc(slices.Clone(r.byClass[class]), func(m Reached) bool { return m.Method != name+descriptor }))
}

// Callers returns the methods that can run and that call one of this name which the
// class declares, also through a subclass that inherits it. The class may be the platform's.
func (r *Reach) Callers(class, name string) (callers []Reached) {
	for _, methods := range r.byClass {
		for _, m := range methods {
			if slices.ContainsFunc(m.survey.Callees(m.method), func(callee link.Method) bool {
				return m.graph.ClassTitle(callee.Class(), m.Source) == class &&
					strings.HasPrefix(m.graph.MemberTitle(callee.Class(), callee.Member(), m.Source), name+"(")
			}) {
				callers = append(callers, m)
			}
		}
	}
	return sortedMethods(callers)
}

func sortedMethods(methods []Reached) []Reached {
	slices.SortFunc(methods, func(a, b Reached) int {
		return cmp.Or(cmp.Compare(a.Class, b.Class), cmp.Compare(a.Method, b.Method), cmp.Compare(a.Loader, b.Loader), cmp.Compare(a.Source.Name, b.Source.Name))
	})
	return methods
}
