package crash

import (
	"slices"

	"github.com/cldoctor/cldoctor/internal/diagnose"
	"github.com/cldoctor/cldoctor/model"
)

// Verdict says how firmly a crash is tied to a conflict.
type Verdict string

// The verdicts.
const (
	// Predicted says that a finding has this very failure.
	Predicted Verdict = "predicted"
	// Likely says that the class is in a conflict which can have this effect.
	Likely Verdict = "likely"
	// Unexplained says that the inputs, if there are any, show no such conflict.
	Unexplained Verdict = "unexplained"
)

// Diagnosis is what is known about a crash.
type Diagnosis struct {
	Crash
	// Meaning is what the throwable says in general, and Facts what the inputs add.
	Meaning string   `json:"meaning"`
	Facts   []string `json:"facts"`
	Verdict Verdict  `json:"verdict"`
	// Causes are the fingerprints of the findings behind it.
	Causes []string `json:"causes"`

	// headlines are the messages of the same findings.
	headlines []string
}

// Explain finds the cause of each crash, and leaves only those findings in the
// report. A failure that a trace shows is an error, whatever its grade was.
func Explain(crashes []Crash, r *model.Report, deployables []*model.Deployable) []Diagnosis {
	findings := r.Findings
	// What a team has accepted can crash all the same.
	for _, accepted := range r.Accepted {
		findings = append(findings, accepted.Finding)
	}
	causes, seen := map[int]bool{}, map[position]*Crash{}
	diagnoses := make([]Diagnosis, len(crashes))
	for i := range crashes {
		c := crashes[i].retraced(deployables)
		d := Diagnosis{Crash: *c, Meaning: meanings[c.symptom], Facts: []string{}, Verdict: Unexplained, Causes: []string{}}
		blame := func(finding int, verdict Verdict) {
			causes[finding], d.Verdict = true, verdict
			if fingerprint := findings[finding].Fingerprint; !slices.Contains(d.Causes, fingerprint) {
				d.Causes = append(d.Causes, fingerprint)
				d.headlines = append(d.headlines, findings[finding].Message)
			}
		}
		for _, p := range c.predictions(findings) {
			seen[p] = c
			blame(p.finding, Predicted)
		}
		if c.symptom == unlinked {
			for j := range findings {
				if c.arisesFrom(&findings[j], deployables) {
					blame(j, Likely)
				}
			}
		} else if d.Verdict != Predicted {
			s := crashes[i].survey(deployables)
			if s.inTwoLoaders && c.symptom != missingClass && c.symptom != failedInitialiser {
				d.Verdict = Likely
			}
			for j := range findings {
				if c.suspects(&findings[j], s.inTwoLoaders) {
					blame(j, Likely)
				}
			}
			d.Facts = append(s.facts, c.conclusion(s, d.Verdict)...)
		}
		diagnoses[i] = d
	}
	diagnoses = slices.DeleteFunc(diagnoses, func(d Diagnosis) bool { return d.symptom == unlinked && d.Verdict == Unexplained })
	r.Findings, r.Accepted, r.Stale = nil, nil, nil
	for i := range findings {
		if causes[i] {
			r.Findings = append(r.Findings, narrowed(findings[i], i, seen))
		}
	}
	slices.SortStableFunc(r.Findings, func(a, b model.Finding) int { return b.Severity.Rank() - a.Severity.Rank() })
	return diagnoses
}

// narrowed returns a finding with only the failures that the trace shows.
func narrowed(f model.Finding, index int, seen map[position]*Crash) model.Finding {
	var failures []model.Failure
	for i, failure := range f.Failures {
		c := seen[position{index, i}]
		if c == nil {
			continue
		}
		// Without frames it is unknown which of several references ran.
		if failure.From == classOf(c.At) {
			if !failure.Reachable || failure.Caught {
				failure.Chain, failure.ChainAfter = slices.Clone(c.frames), nil
				slices.Reverse(failure.Chain)
			}
			failure.Reachable, failure.Caught = true, false
		}
		failure.Severity = diagnose.Severity(nil, diagnose.Sighting{Thrown: true})
		failures = append(failures, failure)
	}
	if seen := diagnose.Severity(nil, diagnose.Sighting{Thrown: len(failures) > 0}); seen.Rank() > f.Severity.Rank() {
		f.Severity = seen
	}
	if f.Failures = failures; len(failures) == 0 && f.Fix != nil {
		// The fix was tried against failures of which this crash is none.
		fix := *f.Fix
		fix.Verified, f.Fix = false, &fix
	}
	return f
}
