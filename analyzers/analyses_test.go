package analyzers_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor"
	"github.com/cldoctor/cldoctor/analyzers"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/model"
)

func TestARuleSeesTheAnalysesOnceForAllLevels(t *testing.T) {
	var seen []string
	see := func(values ...any) { seen = append(seen, strings.TrimSpace(fmt.Sprintln(values...))) }
	rule := analyzers.NewRule(model.RuleDoc{ID: "mine"}, func(pass *analyzers.Pass) []model.Finding {
		for _, g := range pass.Deployable.Graphs {
			for _, c := range pass.ResultOf[analyzers.Conflicts].(*analyzers.ConflictSet).On(g) {
				see(g.Platform.Level(), c.Rule, c.Classes, c.Sources[0] == nil)
			}
		}
		for _, f := range pass.ResultOf[analyzers.Links].(*analyzers.LinkSet).Failures(pass.Graph) {
			see(f.Throws, f.Member)
		}
		reach := pass.ResultOf[analyzers.Reachability].(*analyzers.Reach)
		for _, name := range []string{"open", "guarded", "idle"} {
			for _, m := range reach.Method("p.Lib", name, "()V") {
				see(m.Method, m.Source.Name, m.Caught, len(m.Chain()))
			}
		}
		for _, m := range slices.Concat(reach.Callers("p.Lib", "open"), reach.Callers("p.Lib", "ope")) {
			see("caller", m.Class)
		}
		return []model.Finding{{Message: "seen"}}
	}, analyzers.Links, analyzers.Conflicts, analyzers.Reachability)
	report := check(t, jars{
		"a.jar":    {lib("open", "guarded", "idle"), cg.New("p.Sub").Extends("p.Lib"), cg.New("org.apache.http.HttpHost")},
		"main.jar": {app(cg.CallStatic("p.Sub", "open", "()V"), cg.Try("java.lang.LinkageError", call("guarded")), call("gone"))},
	}, "", cldoctor.Options{Rules: []*analyzers.Rule{rule}, Only: []string{"mine"}, ToDex: true, AndroidAPI: "27-28"})
	want := []string{
		"27 shadowed-core-class [org/apache/http/HttpHost] true", "NoSuchMethodError gone()V",
		"open()V a.jar false 2", "guarded()V a.jar true 2", "caller app.Main",
	}
	if !slices.Equal(seen, want) || len(report.Findings) != 1 || !slices.Equal(report.Findings[0].APILevels, []int{27, 28}) {
		t.Errorf("the rule saw %q, and the findings are %+v", seen, report.Findings)
	}
}
