package analyzers

import (
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"sync"

	"github.com/sourcegraph/conc/iter"
	"github.com/sourcegraph/conc/panics"
	"golang.org/x/tools/go/analysis"

	"github.com/cldoctor/cldoctor/model"
)

// tasks runs each analyzer at most once. A task calls its prerequisites itself,
// so a bounded pool cannot deadlock.
type tasks map[*analysis.Analyzer]func() (any, error)

// runRules returns each rule's findings. A rule that fails has none, and the rest still run.
func runRules(rules []*Rule, in *input) ([][]model.Finding, error) {
	planned := tasks{given: func() (any, error) { return in, nil }}
	for _, rule := range rules {
		if err := analysis.Validate([]*analysis.Analyzer{rule.Analyzer}); err != nil {
			return nil, fmt.Errorf("rule %s: %w", rule.Doc.ID, err)
		}
		planned.plan(rule.Analyzer)
	}
	findings, errs := make([][]model.Finding, len(rules)), make([]error, len(rules))
	iter.Iterator[*Rule]{MaxGoroutines: in.Jobs}.ForEachIdx(rules, func(i int, rule **Rule) {
		result, err := planned[(*rule).Analyzer]()
		found, isFindings := result.([]model.Finding)
		if err == nil && !isFindings {
			err = errors.New("its result is not a list of findings")
		}
		if findings[i] = found; err != nil {
			errs[i] = fmt.Errorf("rule %s: %w", (*rule).Doc.ID, err)
		}
	})
	return findings, errors.Join(errs...)
}

func (t tasks) plan(analyzer *analysis.Analyzer) {
	if t[analyzer] != nil {
		return
	}
	t[analyzer] = sync.OnceValues(func() (any, error) { return t.run(analyzer) })
	for _, required := range analyzer.Requires {
		t.plan(required)
	}
}

func (t tasks) run(analyzer *analysis.Analyzer) (result any, err error) {
	pass := &analysis.Pass{
		Analyzer: analyzer, Fset: token.NewFileSet(), Pkg: types.NewPackage("classes", "classes"),
		ResultOf: map[*analysis.Analyzer]any{},
		Report:   func(analysis.Diagnostic) { panic("return findings instead of calling Pass.Report") },
	}
	for _, required := range analyzer.Requires {
		if pass.ResultOf[required], err = t[required](); err != nil {
			return nil, err
		}
	}
	if recovered := panics.Try(func() { result, err = analyzer.Run(pass) }); recovered != nil {
		return nil, fmt.Errorf("%s failed: %v", analyzer.Name, recovered.Value)
	}
	if got := reflect.TypeOf(result); err == nil && got != analyzer.ResultType {
		return nil, fmt.Errorf("%s returned %v, not %v", analyzer.Name, got, analyzer.ResultType)
	}
	return result, err
}
