package analyzers

import (
	"cmp"
	"context"
	"runtime"

	"github.com/cldoctor/cldoctor/internal/evidence"
	"github.com/cldoctor/cldoctor/model"
)

// Settings are what the rules take from the options and the config.
type Settings struct {
	// Jobs bounds the goroutines of each stage; zero means one for each core.
	Jobs int
	// Resources are the names that duplicate-resource compares.
	Resources []string
	// InertResources are those that no code reads, so that a fix may remove them.
	InertResources []string
	// Evidence gives what the libraries of a graph declare. Without it, only the jars themselves are read.
	Evidence func(*model.Graph) *evidence.Evidence
	// Open reads a jar of a repository, and returns nil if it cannot. Without it no version is checked.
	Open func(path string, release int) *model.Source
	// List returns the values of a list in the config.
	List func(name string) []string
}

// Check runs the rules on a deployable and returns their findings, in the order
// of the rules. If a rule fails, the findings of the others come with the error.
func Check(ctx context.Context, d *model.Deployable, rules []*Rule, settings Settings) ([]model.Finding, error) {
	if settings.Jobs <= 0 {
		settings.Jobs = runtime.GOMAXPROCS(0)
	}
	if settings.Evidence == nil {
		settings.Evidence = evidence.NewRun(nil, nil).Of
	}
	if settings.List == nil {
		settings.List = func(string) []string { return nil }
	}
	byRule, failure := runRules(rules, &input{settings, ctx, d, rules})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	var findings []model.Finding
	for i, found := range byRule {
		for _, f := range found {
			f.Rule, f.Deployable, f.Severity = rules[i].Doc.ID, d.Name, cmp.Or(f.Severity, rules[i].Doc.Severity, model.Warning)
			if newest := d.Newest().Platform; newest.Runtime() == model.ART && f.APILevels == nil {
				f.APILevels = []int{d.Graphs[0].Platform.Level(), newest.Level()}
			}
			findings = append(findings, f)
		}
	}
	for i := range findings {
		fillLists(&findings[i])
	}
	fingerprint(d, findings)
	return findings, failure
}

// fillLists keeps null out of the JSON report.
func fillLists(f *model.Finding) {
	f.Classes, f.Sources = append([]string{}, f.Classes...), append([]string{}, f.Sources...)
	if f.Failures == nil {
		f.Failures = []model.Failure{}
	}
}
