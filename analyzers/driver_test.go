package analyzers_test

import (
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/cldoctor/cldoctor"
	"github.com/cldoctor/cldoctor/analyzers"
	"github.com/cldoctor/cldoctor/model"
)

func TestSharedWorkRunsOnce(t *testing.T) {
	var runs atomic.Int32
	firstLoader := &analysis.Analyzer{
		Name: "first", Doc: "names the first loader", Requires: []*analysis.Analyzer{analyzers.Graph}, ResultType: reflect.TypeFor[string](),
		Run: func(pass *analysis.Pass) (any, error) {
			runs.Add(1)
			return pass.ResultOf[analyzers.Graph].(*model.Graph).Loaders[0].Name, nil
		},
	}
	say := func(pass *analyzers.Pass) []model.Finding {
		return []model.Finding{{Message: pass.ResultOf[firstLoader].(string)}}
	}
	rules := []*analyzers.Rule{
		analyzers.NewRule(model.RuleDoc{ID: "one"}, say, firstLoader),
		analyzers.NewRule(model.RuleDoc{ID: "two", Severity: model.Note}, say, firstLoader),
	}
	for _, jobs := range []int{1, 4} {
		runs.Store(0)
		report := check(t, jars{"a.jar": {lib()}}, "", cldoctor.Options{Rules: rules, Jobs: jobs})
		if got := outline(report); got != "warning one; note two" || report.Findings[0].Message != "app" || runs.Load() != 1 {
			t.Errorf("%d jobs: %d runs, and %s", jobs, runs.Load(), got)
		}
	}
}

func TestARuleThatPanicsSpoilsNeitherTheOthersNorTheGate(t *testing.T) {
	broken := analyzers.NewRule(model.RuleDoc{ID: "broken"}, func(*analyzers.Pass) []model.Finding { panic("no luck") })
	report := check(t, jars{"a.jar": {lib()}, "b.jar": {lib()}}, "", cldoctor.Options{Rules: []*analyzers.Rule{broken}})
	if got := outline(report); report.Complete || !strings.HasPrefix(got, "note duplicate-class") || !strings.Contains(got, "rule broken") || !strings.Contains(got, "no luck") {
		t.Errorf("complete is %v: %s", report.Complete, got)
	}
}
