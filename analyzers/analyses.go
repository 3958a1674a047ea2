package analyzers

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/cldoctor/cldoctor/internal/diagnose"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/model"
)

// Graph's result is the *model.Graph to check: on Android, that of the highest level.
var Graph = newAnalyzer("graph", "gives the loader graph", func(_ *analysis.Pass, in *input) *model.Graph { return in.deployable.Newest() })

// Links loads, links and verifies every class on every level. Its result is a [*LinkSet].
var Links = newAnalyzer("links", "links every class as the runtime would", func(_ *analysis.Pass, in *input) *LinkSet {
	return &LinkSet{in.deployable.Graphs, link.NewSurveys(in.ctx, in.deployable.Graphs, in.Jobs)}
})

// Conflicts finds and compares the classes that several sources have. Its result is a [*ConflictSet].
var Conflicts = newAnalyzer("conflicts", "finds the contested classes", func(pass *analysis.Pass, in *input) *ConflictSet {
	links := pass.ResultOf[Links].(*LinkSet)
	return &ConflictSet{links.graphs, diagnose.FindConflicts(links.graphs, links.surveys, in.Jobs)}
}, Links)

var causes = newAnalyzer("causes", "puts each failure down to its cause, and tries fixes", func(pass *analysis.Pass, in *input) []*diagnose.Case {
	conflicts := pass.ResultOf[Conflicts].(*ConflictSet)
	settings := diagnose.Settings{Jobs: in.Jobs, Runs: in.runs, Inert: in.InertResources, Evidence: in.Evidence, Open: in.Open}
	return diagnose.Diagnose(in.ctx, conflicts.graphs, conflicts.levels, pass.ResultOf[Reachability].(*Reach).levels, settings)
}, Conflicts, Reachability)

// LinkSet is the result of [Links]. Its methods take one of the deployable's graphs.
type LinkSet struct {
	graphs  []*model.Graph
	surveys []*link.Survey
}

// Failures returns all that the runtime throws if execution gets there, harmless or not. They have no Severity and no Certainty.
func (s *LinkSet) Failures(g *model.Graph) []model.Failure {
	survey := s.surveys[slices.Index(s.graphs, g)]
	failures := make([]model.Failure, len(survey.Faults))
	for i, fault := range survey.Faults {
		failures[i] = (&diagnose.Failure{Fault: fault}).Report(g)
	}
	return failures
}

// ConflictSet is the result of [Conflicts].
type ConflictSet struct {
	graphs []*model.Graph
	levels []*diagnose.Contests
}

// Conflict is the classes that one set of sources contests in one way.
type Conflict struct {
	// Rule is the built-in rule that reports it.
	Rule   string
	Loader *model.Loader
	// Sources has the winner in front, unless the order is Undefined. The platform is nil.
	Sources    []*model.Source
	Undefined  bool
	Classes    []model.Name
	Difference model.Difference
}

// On returns the conflicts in one of the deployable's graphs.
func (s *ConflictSet) On(g *model.Graph) (conflicts []Conflict) {
	for _, c := range s.levels[slices.Index(s.graphs, g)].Conflicts {
		sources := make([]*model.Source, len(c.Parties))
		for i, p := range c.Parties {
			sources[i] = p.Source
		}
		conflicts = append(conflicts, Conflict{c.Rule(), c.Loader, sources, c.Undefined, slices.Clone(c.Classes), c.Difference})
	}
	return conflicts
}

// input is what Check gives the analyzers.
type input struct {
	Settings
	ctx        context.Context
	deployable *model.Deployable
	rules      []*Rule
}

func (in *input) runs(id string) bool {
	return slices.ContainsFunc(in.rules, func(rule *Rule) bool { return rule.Doc.ID == id })
}

var given = &analysis.Analyzer{
	Name: "given", Doc: "gives the deployable and the settings", ResultType: reflect.TypeFor[*input](),
	Run: func(*analysis.Pass) (any, error) { return nil, errors.New("only analyzers.Check can run this") },
}

// newAnalyzer makes one that stops what requires it once the context is done.
func newAnalyzer[T any](name, doc string, run func(*analysis.Pass, *input) T, requires ...*analysis.Analyzer) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name: name, Doc: doc, Requires: append([]*analysis.Analyzer{given}, requires...), ResultType: reflect.TypeFor[T](),
		Run: func(pass *analysis.Pass) (any, error) {
			in := pass.ResultOf[given].(*input)
			return run(pass, in), in.ctx.Err()
		},
	}
}
