package analyzers

import (
	"context"
	"reflect"
	"slices"
	"sync"

	"github.com/sourcegraph/conc/iter"
	"golang.org/x/tools/go/analysis"

	"github.com/cldoctor/cldoctor/internal/diagnose"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/model"
)

// level is one graph of a deployable.
type level struct {
	*work
	graph *model.Graph
}

// work is what the rules share on all graphs of a deployable. It is done when a rule first needs it.
type work struct {
	ctx        context.Context
	deployable *model.Deployable
	settings   Settings
	rules      []*Rule

	surveys   func() map[*model.Graph]*link.Survey
	diagnoses func() map[*model.Graph]*diagnose.Diagnosis
	// alike maps a graph to the newest one whose diagnosis holds for it.
	alike map[*model.Graph]*model.Graph
}

func newWork(ctx context.Context, d *model.Deployable, rules []*Rule, settings Settings) *work {
	w := &work{ctx: ctx, deployable: d, rules: rules, settings: settings, alike: map[*model.Graph]*model.Graph{}}
	w.surveys, w.diagnoses = sync.OnceValue(w.survey), sync.OnceValue(w.diagnose)
	return w
}

func (w *work) runs(id string) bool {
	return slices.ContainsFunc(w.rules, func(rule *Rule) bool { return rule.Doc.ID == id })
}

func (w *work) survey() map[*model.Graph]*link.Survey {
	surveys := map[*model.Graph]*link.Survey{}
	var newer *model.Graph
	for i, survey := range slices.Backward(link.NewSurveys(w.ctx, w.deployable.Graphs, w.settings.Jobs)) {
		g := w.deployable.Graphs[i]
		if surveys[g], w.alike[g] = survey, g; survey == surveys[newer] && len(g.Defects)+len(newer.Defects) == 0 {
			w.alike[g] = w.alike[newer]
		}
		newer = g
	}
	return surveys
}

func (w *work) diagnose() map[*model.Graph]*diagnose.Diagnosis {
	surveys := w.surveys()
	distinct := slices.DeleteFunc(slices.Clone(w.deployable.Graphs), func(g *model.Graph) bool { return w.alike[g] != g })
	found := iter.Mapper[*model.Graph, *diagnose.Diagnosis]{MaxGoroutines: w.settings.Jobs}.Map(distinct, func(g **model.Graph) *diagnose.Diagnosis {
		return diagnose.New(w.ctx, *g, surveys[*g], diagnose.Settings{Jobs: w.settings.Jobs, Runs: w.runs, Inert: w.settings.InertResources})
	})
	diagnoses := map[*model.Graph]*diagnose.Diagnosis{}
	for g, alike := range w.alike {
		diagnoses[g] = found[slices.Index(distinct, alike)]
	}
	return diagnoses
}

func levelOf(pass *analysis.Pass) *level { return pass.ResultOf[scope].(*level) }

var linking = &analysis.Analyzer{
	Name: "linking", Doc: "links every class, and walks the calls from the roots",
	Requires: []*analysis.Analyzer{scope}, ResultType: reflect.TypeFor[*link.Survey](),
	Run: func(pass *analysis.Pass) (any, error) {
		l := levelOf(pass)
		return l.surveys()[l.graph], l.ctx.Err()
	},
}

var causes = &analysis.Analyzer{
	Name: "causes", Doc: "finds the contested classes, and puts each failure down to one of them",
	Requires: []*analysis.Analyzer{scope, linking}, ResultType: reflect.TypeFor[*diagnose.Diagnosis](),
	Run: func(pass *analysis.Pass) (any, error) {
		l := levelOf(pass)
		return l.diagnoses()[l.graph], l.ctx.Err()
	},
}

func (p *Pass) diagnosis() *diagnose.Diagnosis { return p.ResultOf[causes].(*diagnose.Diagnosis) }
func (p *Pass) onAndroid() bool                { return p.Graph.Platform.Runtime() == model.ART }
