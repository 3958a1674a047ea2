package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/cldoctor/cldoctor/internal/text/jsonout"
	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

// maxNotices is how many notices of one step GitHub shows. More only fill the log.
const maxNotices = 10

// writeGitHub writes workflow commands, which GitHub shows as annotations.
func writeGitHub(w io.Writer, r *model.Report, o Options) error {
	var out strings.Builder
	for _, p := range r.Problems {
		fmt.Fprintf(&out, "::error title=cldoctor::%s\n", commandData(p.String()))
	}
	e, a := newExplainer(r, o.All), newAnchors(r, o)
	levels := map[model.Severity]string{model.Error: "error", model.Warning: "warning", model.Note: "notice"}
	notes := 0
	for i := range r.Findings {
		f := &r.Findings[i]
		if f.Severity == model.Note && !o.All && !o.Notes {
			if notes++; notes > maxNotices {
				continue
			}
		}
		lines := []string{f.Message}
		for _, row := range e.rows(f) {
			lines = append(lines, strings.TrimRight(prose.Pad(row.label, labelWidth)+row.text+"  "+row.aside, " "))
		}
		if f.Fix != nil && f.Fix.Snippet != "" {
			lines = append(lines, snippetLines(f.Fix)...)
		}
		annotate(&out, levels[f.Severity], a.finding(f), f.Rule, lines...)
	}
	for _, stale := range r.Stale {
		annotate(&out, "notice", a.line(stale.Location), "stale entry", staleText(stale))
	}
	if notes > maxNotices {
		fmt.Fprintf(&out, "not annotated: %s (--all shows everything)\n", prose.Count(notes-maxNotices, "more note"))
	}
	for _, row := range e.acceptedErrors(Options{All: o.All}) {
		out.WriteString(prose.Printable(row.label+": "+row.text) + "\n")
	}
	out.WriteString("cldoctor: " + verdict(r) + "\n")
	_, err := io.WriteString(w, out.String())
	return err
}

func snippetLines(fix *model.Fix) []string {
	return strings.Split(strings.TrimRight(strings.NewReplacer("\r", "", "\t", "    ").Replace(fix.Snippet), "\n"), "\n")
}

func annotate(out *strings.Builder, level string, at spot, title string, lines ...string) {
	property := func(text string) string {
		return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(commandData(text))
	}
	fmt.Fprintf(out, "::%s file=%s,line=%d,title=%s::%s\n",
		level, property(at.path), at.line, property("cldoctor "+title), commandData(lines...))
}

func commandData(lines ...string) string {
	escaped := make([]string, len(lines))
	for i, line := range lines {
		escaped[i] = strings.ReplaceAll(prose.Printable(line), "%", "%25")
	}
	return strings.Join(escaped, "%0A")
}

type codeQualityIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

// writeGitLab writes a Code Quality report.
func writeGitLab(w io.Writer, r *model.Report, o Options) error {
	e, a := newExplainer(r, false), newAnchors(r, o)
	severities := map[model.Severity]string{model.Error: "critical", model.Warning: "minor", model.Note: "info"}
	issues := make([]codeQualityIssue, len(r.Findings))
	for i := range r.Findings {
		f := &r.Findings[i]
		description := e.headline(f) + "."
		if failures := worstFirst(f.Failures); len(failures) > 0 {
			description += " Throws " + thrown(failures[0]) + "."
		}
		if f.Fix != nil {
			description += " Fix: " + fixText(f) + "."
		}
		issues[i] = codeQualityIssue{
			Description: prose.Printable(description), CheckName: f.Rule, Fingerprint: f.Fingerprint, Severity: severities[f.Severity],
		}
		at := a.finding(f)
		issues[i].Location.Path, issues[i].Location.Lines.Begin = at.path, at.line
	}
	return jsonout.Write(w, issues)
}
