package report

import (
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

// verdict is the last line of a report: "1 error, 2 warnings, 14 notes".
func verdict(r *model.Report) string {
	var counts []string
	for _, severity := range []model.Severity{model.Error, model.Warning, model.Note} {
		if n := r.Count(severity); n > 0 {
			counts = append(counts, prose.Count(n, string(severity)))
		}
	}
	text := strings.Join(counts, ", ")
	switch {
	case r.Diff != nil && counts == nil:
		text = "nothing added or made worse"
	case r.Diff != nil:
		text = "added or made worse: " + text
	case counts == nil && !r.Complete:
		text = "no findings in what could be read"
	case counts == nil && len(r.Accepted) > 0:
		text = "no new findings"
	case counts == nil:
		text = "no conflicts found"
	case !r.Fails(model.Warning):
		text = "no errors or warnings, " + text
	}
	if r.Diff != nil {
		text += "; " + prose.Number(len(r.Diff.Removed)) + " removed; " + prose.Number(r.Diff.Unchanged) + " unchanged"
	}
	return joinFacts(joinFacts(text, acceptedText(r.Accepted)), incompleteText(r))
}

func acceptedText(accepted []model.Accepted) string {
	counts := map[model.Acceptance]int{}
	for i := range accepted {
		counts[accepted[i].By]++
	}
	var parts []string
	if n := counts[model.ByBaseline]; n > 0 {
		parts = append(parts, prose.Number(n)+" in the baseline")
	}
	if n := counts[model.ByIgnore]; n > 0 {
		parts = append(parts, prose.Number(n)+" ignored")
	}
	return strings.Join(parts, ", ")
}

// acceptedErrors names the errors that do not fail the gate, unless the options show them in full.
// An ignore entry can come to cover what nobody has seen, so only those of a baseline are cut short.
func (e *explainer) acceptedErrors(o Options) (lines []row) {
	inBaseline := 0
	for i := range e.Accepted {
		a, label := &e.Accepted[i], "ignored"
		if a.Severity != model.Error || o.Accepted {
			continue
		}
		if a.By == model.ByBaseline {
			label = "known"
			if inBaseline++; inBaseline > maxListed && !o.All {
				continue
			}
		}
		lines = append(lines, row{label: label + " error (" + a.Rule + ")", text: e.headline(&a.Finding)})
	}
	if inBaseline > maxListed && !o.All {
		lines = append(lines, row{label: "not shown", text: prose.Count(inBaseline-maxListed, "more known error")})
	}
	return lines
}

func incompleteText(r *model.Report) string {
	if r.Complete {
		return ""
	}
	return "the scan is incomplete (" + prose.Count(len(r.Problems), "problem") + ")"
}

// checkedText says what a deployable holds and what it was checked against.
func checkedText(d model.DeployableInfo) string {
	sources := 0
	for _, l := range d.Loaders {
		sources += len(l.Path)
	}
	text := d.Name + ": " + prose.Count(d.Classes, "class") + " in " + prose.Count(sources, "source")
	if len(d.Loaders) > 1 {
		text += " and " + prose.Count(len(d.Loaders), "loader")
	}
	text += ", on " + d.Platform
	if d.PlatformReason != "" {
		text += " (" + d.PlatformReason + ")"
	}
	if d.Jars > 0 {
		text += ", with a POM for " + prose.Number(d.JarsWithPOM) + " of " + prose.Count(d.Jars, "jar")
	}
	return text
}

func staleText(s model.StaleEntry) string {
	return "this " + string(s.Kind) + " entry matches no finding and can be deleted: " + s.Entry
}

func acceptanceText(a *model.Accepted) string {
	text := "by the baseline"
	if a.By == model.ByIgnore {
		text = "by an ignore entry"
	}
	if a.Reason != "" {
		text += ": " + a.Reason
	}
	return text
}

// diffPrefix marks a finding of a comparison.
func diffPrefix(r *model.Report, f *model.Finding) string {
	switch {
	case r.Diff == nil:
		return ""
	case slices.Contains(r.Diff.Worse, f.Fingerprint):
		return "worse "
	}
	return "added "
}

// A digest splits findings by how much room each gets.
type digest struct {
	full, brief []*model.Finding
	// folded counts the rest by rule, in the order of the report.
	folded []ruleCount
}

type ruleCount struct {
	severity model.Severity
	rule     string
	count    int
}

// The room for findings, chosen so that a healthy application fits one screen.
const (
	fullErrors    = 20
	fullWarnings  = 3
	briefFindings = 40
	briefNotes    = 4
)

func newDigest(r *model.Report, o Options) digest {
	var d digest
	notesByRule := map[string]int{}
	for i := range r.Findings {
		if f := &r.Findings[i]; f.Severity == model.Note {
			notesByRule[f.Rule]++
		}
	}
	fewNotes := r.Count(model.Note) <= briefNotes
	crowded, notesShown := r.Count(model.Warning) > fullWarnings, 0
	for i := range r.Findings {
		f := &r.Findings[i]
		foldable := f.Severity == model.Note && !o.Notes
		isRemote := crowded && f.Severity == model.Warning && isUnreached(f)
		switch {
		case o.All, f.Severity == model.Error && len(d.full) < fullErrors, !foldable && !isRemote && len(d.full) < fullWarnings:
			d.full = append(d.full, f)
		case !foldable && len(d.brief) < briefFindings:
			d.brief = append(d.brief, f)
		case foldable && notesShown < briefNotes && (fewNotes || notesByRule[f.Rule] == 1):
			d.brief = append(d.brief, f)
			notesShown++
		default:
			d.fold(f)
		}
	}
	return d
}

// isUnreached reports whether a finding is only about code that no root leads to.
func isUnreached(f *model.Finding) bool {
	return len(f.Failures) > 0 && !slices.ContainsFunc(f.Failures, func(failure model.Failure) bool { return failure.Reachable || failure.Certainty == model.Possible })
}

func (d *digest) fold(f *model.Finding) {
	i := slices.IndexFunc(d.folded, func(c ruleCount) bool { return c.severity == f.Severity && c.rule == f.Rule })
	if i < 0 {
		i, d.folded = len(d.folded), append(d.folded, ruleCount{f.Severity, f.Rule, 0})
	}
	d.folded[i].count++
}

// foldedText returns "not shown: 31 missing-class notes, 2 duplicate-class notes".
func (d *digest) foldedText() string {
	if len(d.folded) == 0 {
		return ""
	}
	parts := make([]string, len(d.folded))
	for i, c := range d.folded {
		parts[i] = prose.Count(c.count, c.rule+" "+string(c.severity))
	}
	return "not shown: " + strings.Join(parts, ", ")
}
