package analyzers

import (
	"context"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/cldoctor/cldoctor/internal/diagnose"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/model"
)

// level is one graph of a deployable, with the shared work that is done on it.
type level struct {
	ctx        context.Context
	deployable *model.Deployable
	graph      *model.Graph
	settings   Settings
	// newer is the API level above, whose work mostly holds here too.
	newer *level

	survey    *link.Survey
	diagnosis *diagnose.Diagnosis
}

func levelOf(pass *analysis.Pass) *level { return pass.ResultOf[scope].(*level) }

var linking = &analysis.Analyzer{
	Name: "linking", Doc: "links every class, and walks the calls from the roots",
	Requires: []*analysis.Analyzer{scope}, ResultType: reflect.TypeFor[*link.Survey](),
	Run: func(pass *analysis.Pass) (any, error) {
		l := levelOf(pass)
		if l.newer == nil || l.newer.survey == nil {
			l.survey = link.NewSurvey(l.ctx, l.graph, l.settings.Jobs)
			return l.survey, l.ctx.Err()
		}
		var same bool
		l.survey, same = l.newer.survey.OnOlderLevel(l.graph)
		if same && slices.Equal(l.graph.Loaders, l.newer.graph.Loaders) && len(l.graph.Defects)+len(l.newer.graph.Defects) == 0 {
			l.diagnosis = l.newer.diagnosis
		}
		return l.survey, nil
	},
}

var causes = &analysis.Analyzer{
	Name: "causes", Doc: "finds the contested classes, and puts each failure down to one of them",
	Requires: []*analysis.Analyzer{scope, linking}, ResultType: reflect.TypeFor[*diagnose.Diagnosis](),
	Run: func(pass *analysis.Pass) (any, error) {
		l := levelOf(pass)
		if l.diagnosis == nil {
			l.diagnosis = diagnose.New(l.ctx, l.graph, pass.ResultOf[linking].(*link.Survey), l.settings.Jobs)
		}
		return l.diagnosis, l.ctx.Err()
	},
}

func (p *Pass) diagnosis() *diagnose.Diagnosis { return p.ResultOf[causes].(*diagnose.Diagnosis) }
func (p *Pass) onAndroid() bool                { return p.Graph.Platform.Runtime() == model.ART }
