package jvm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/model"
)

// trial is a deployment that both the JVM and cldoctor get.
type trial struct {
	deployment
	title string
	// stated, if not nil, is what the JVM must throw for the trial to test what it means to.
	stated *string
	// curable says that a failure must come with a verified fix.
	curable bool
	// conceivable are fixes that the JVM tries too, so that its recording outlasts a change of advice.
	conceivable []model.Finding

	runs   []*answer // one for each order of its jars
	report *model.Report
	cures  []cure
}

// cure is a verified fix, with what the JVM did after it was applied.
type cure struct {
	finding model.Finding
	runs    []*answer
}

// firstThrown returns the first run that failed, or nil.
func firstThrown(runs []*answer) *answer {
	if at := slices.IndexFunc(runs, func(a *answer) bool { return a.throws != "" }); at >= 0 {
		return runs[at]
	}
	return nil
}

// judge runs each trial on the JVM and checks it with cldoctor, then applies
// each verified fix and runs it again. It returns the number that ran clean.
func judge(t *testing.T, java testkit.Java, trials []*trial) int {
	t.Helper()
	var before, after questions
	for _, trial := range trials {
		trial.runs = before.run(trial.orders(t))
		for _, finding := range trial.conceivable {
			before.run(trial.fixed(t, finding))
		}
	}
	before.ask(t, java)

	clean, fixes := 0, 0
	for _, trial := range trials {
		t.Run(trial.title, func(t *testing.T) {
			trial.checkStatedOutcome(t)
			trial.report = trial.check(t, java, "")
			trial.checkPrediction(t)
			trial.applyFixes(t, &after)
		})
		if firstThrown(trial.runs) == nil {
			clean++
		}
		fixes += len(trial.cures)
	}
	after.ask(t, java)
	for _, trial := range trials {
		trial.checkCures(t)
	}
	t.Logf("%d programs: %d ran clean, %d threw; %d verified fixes applied and run", len(trials), clean, len(trials)-clean, fixes)
	return clean
}

func (r *trial) checkStatedOutcome(t *testing.T) {
	if got := r.runs[0]; r.stated != nil && got.throws != *r.stated {
		t.Errorf("the test is wrong: it states %q, and the JVM throws %q\n%s", *r.stated, got.throws, got.trace)
	}
}

func (r *trial) checkPrediction(t *testing.T) {
	if !r.report.Complete {
		t.Fatalf("in %s the scan is incomplete: %+v", r.dir, r.report.Problems)
	}
	if firstThrown(r.runs) == nil && r.report.Fails(model.Error) {
		t.Errorf("in %s the JVM runs clean, and cldoctor has an error:\n%s", r.dir, summary(r.report))
	}
	for _, run := range r.runs {
		if run.throws != "" && !predicts(r.report, run) {
			t.Errorf("in %s the JVM throws\n%s\nand cldoctor has no such error:\n%s", r.dir, run.head(), summary(r.report))
		}
	}
}

func predicts(report *model.Report, run *answer) bool {
	for _, finding := range report.Findings {
		for _, failure := range finding.Failures {
			if failure.Throws == run.throws && failure.Severity == model.Error && finding.Severity == model.Error {
				return true
			}
		}
	}
	return false
}

func (r *trial) applyFixes(t *testing.T, q *questions) {
	for _, finding := range r.report.Findings {
		if finding.Fix != nil && finding.Fix.Verified {
			r.cures = append(r.cures, cure{finding, q.run(r.fixed(t, finding))})
		}
	}
	cured := slices.ContainsFunc(r.cures, func(c cure) bool { return c.finding.Severity == model.Error })
	if r.curable && r.report.Count(model.Error) > 0 && !cured {
		t.Errorf("in %s removing a jar cures the failure, and cldoctor has no verified fix:\n%s", r.dir, summary(r.report))
	}
}

// checkCures requires a run to pass after a fix, unless what it throws is the business of another error.
func (r *trial) checkCures(t *testing.T) {
	for _, c := range r.cures {
		others := &model.Report{Findings: slices.DeleteFunc(slices.Clone(r.report.Findings),
			func(f model.Finding) bool { return f.Fingerprint == c.finding.Fingerprint })}
		if run := firstThrown(c.runs); run != nil && (firstThrown(r.runs) == nil || !predicts(others, run)) {
			t.Errorf("%s: in %s, after the verified fix %+v, the JVM throws\n%s", r.title, r.dir, *c.finding.Fix, run.head())
		}
	}
}

// head is the start of the stack trace, or as much as is recorded of it.
func (a *answer) head() string {
	lines := strings.SplitN(cmp.Or(a.trace, a.throws), "\n", 3)
	return strings.Join(lines[:min(2, len(lines))], "\n")
}

func summary(report *model.Report) string {
	const shown = 4
	var text strings.Builder
	for _, finding := range report.Findings {
		fmt.Fprintf(&text, "  %s[%s] %s\n", finding.Severity, finding.Rule, finding.Message)
		for _, f := range finding.Failures[:min(shown, len(finding.Failures))] {
			fmt.Fprintf(&text, "    %s %s: %s %s from %s.%s, %s: %s\n",
				f.Severity, f.Throws, f.Class, f.Member, f.From, f.Method, f.Certainty, f.Because)
		}
	}
	return text.String()
}
