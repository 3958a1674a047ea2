package report

import (
	"io"
	"strings"
	"unicode/utf8"

	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

const (
	labelWidth = 9
	rowIndent  = 2 + labelWidth
	// maxListed caps the lists that follow the findings.
	maxListed = 10
)

type textWriter struct {
	*explainer
	prose.Palette
	options Options
	out     strings.Builder
}

func writeText(w io.Writer, r *model.Report, o Options) error {
	t := &textWriter{explainer: newExplainer(r, o.All), Palette: prose.Palette(o.Color), options: o}
	d := newDigest(r, o)
	for _, f := range d.full {
		t.finding(diffPrefix(r, f), f)
	}
	for _, f := range d.brief {
		t.briefFinding(diffPrefix(r, f), f)
	}
	if folded := d.foldedText(); folded != "" {
		t.line("", prose.Plain, prose.Faint, folded)
	}
	t.endParagraph()
	t.removed()
	t.accepted()
	t.staleAndProblems()
	t.summary(len(d.brief)+len(d.folded) > 0)
	_, err := io.WriteString(w, t.out.String())
	return err
}

func severityStyle(s model.Severity) prose.Style {
	switch s {
	case model.Error:
		return prose.Red
	case model.Warning:
		return prose.Yellow
	}
	return prose.Cyan
}

// line writes a lead and a text, which it wraps with a hanging indent.
func (t *textWriter) line(lead string, leadStyle, style prose.Style, text string) {
	const hang = "    "
	lead = prose.Printable(lead)
	lines := prose.Wrap(lead+prose.Printable(text), t.options.Width-len(hang))
	if first, found := strings.CutPrefix(lines[0], lead); found {
		t.out.WriteString(t.Paint(leadStyle, lead) + t.Paint(style, first) + "\n")
	} else {
		t.out.WriteString(t.Paint(leadStyle, lines[0]) + "\n")
	}
	for _, line := range lines[1:] {
		t.out.WriteString(hang + t.Paint(style, line) + "\n")
	}
}

func (t *textWriter) endParagraph() {
	if text := t.out.String(); text != "" && !strings.HasSuffix(text, "\n\n") {
		t.out.WriteByte('\n')
	}
}

func lead(prefix string, f *model.Finding) string {
	return prefix + string(f.Severity) + "[" + f.Rule + "]: "
}

func (t *textWriter) briefFinding(prefix string, f *model.Finding) {
	t.line(lead(prefix, f), severityStyle(f.Severity), prose.Plain, t.headline(f))
}

// headline is the message of a finding that has no rows to say where it applies.
func (e *explainer) headline(f *model.Finding) string {
	if len(e.Deployables) > 1 {
		return f.Message + " (in " + f.Deployable + ")"
	}
	return f.Message
}

func (t *textWriter) finding(prefix string, f *model.Finding, more ...row) {
	t.line(lead(prefix, f), severityStyle(f.Severity), prose.Bold, f.Message)
	rows := append(t.rows(f), more...)
	nameWidth := 0
	for _, r := range rows {
		if r.aside != "" {
			nameWidth = max(nameWidth, utf8.RuneCountInString(prose.Printable(r.text)))
		}
	}
	for _, r := range rows {
		t.row(r, nameWidth)
		if r.label == "fix" && f.Fix.Snippet != "" {
			for _, line := range snippetLines(f.Fix) {
				t.out.WriteString(prose.Pad("", rowIndent+2) + t.Paint(prose.Green, line) + "\n")
			}
		}
	}
	t.endParagraph()
}

func (t *textWriter) row(r row, nameWidth int) {
	const gap, narrowest = 3, 30
	indent, text, style := rowIndent, r.text, prose.Plain
	t.out.WriteString("  " + t.Paint(prose.Cyan, prose.Pad(r.label, labelWidth)))
	switch {
	case r.aside != "":
		text, style = r.aside, prose.Faint
		if name := prose.Printable(r.text); t.options.Width > 0 && t.options.Width-indent-nameWidth-gap < narrowest {
			t.out.WriteString(name + "\n" + prose.Pad("", indent))
		} else {
			t.out.WriteString(prose.Pad(name, nameWidth+gap))
			indent += nameWidth + gap
		}
	case r.label == "throws":
		style = prose.Bold
	case r.label == "fix":
		style = prose.Green
	}
	for i, line := range prose.Wrap(prose.Printable(text), t.options.Width-indent) {
		if i > 0 {
			t.out.WriteString(prose.Pad("", indent))
		}
		t.out.WriteString(t.Paint(style, line) + "\n")
	}
}

// listed calls write for as many of n items as fit, and counts the rest.
func (t *textWriter) listed(n int, noun string, write func(i int)) {
	for i := range n {
		if i == maxListed && !t.options.All {
			t.line("", prose.Plain, prose.Faint, "not shown: "+prose.Count(n-i, "more "+noun))
			return
		}
		write(i)
	}
}

func (t *textWriter) removed() {
	if t.Diff == nil {
		return
	}
	t.listed(len(t.Diff.Removed), "removed finding", func(i int) {
		f := &t.Diff.Removed[i]
		t.line(lead("removed ", f), prose.Green, prose.Plain, t.headline(f))
	})
	t.endParagraph()
}

func (t *textWriter) accepted() {
	if !t.options.Accepted {
		return
	}
	for i := range t.Accepted {
		a := &t.Accepted[i]
		t.finding("accepted ", &a.Finding, row{label: "accepted", text: acceptanceText(a)})
	}
}

func (t *textWriter) staleAndProblems() {
	t.listed(len(t.Stale), "stale entry", func(i int) {
		t.line("stale: ", prose.Yellow, prose.Plain, place(t.Stale[i].Location)+": "+staleText(t.Stale[i]))
	})
	t.listed(len(t.Problems), "problem", func(i int) {
		t.line("problem: ", prose.Red, prose.Plain, t.Problems[i].String())
	})
	t.endParagraph()
}

func (t *textWriter) summary(abridged bool) {
	for _, r := range t.acceptedErrors(t.options) {
		t.line(r.label+": ", prose.Yellow, prose.Plain, r.text)
	}
	said := map[string]bool{}
	t.listed(len(t.Deployables), "deployable", func(i int) {
		t.line("checked ", prose.Faint, prose.Faint, checkedText(t.Deployables[i]))
		for _, note := range t.Deployables[i].Notes {
			if !said[note] {
				said[note] = true
				t.line("  ", prose.Plain, prose.Faint, note)
			}
		}
	})
	style := prose.Green
	switch {
	case t.Fails(model.Error) || !t.Complete:
		style = prose.Red
	case t.Fails(model.Warning):
		style = prose.Yellow
	}
	text := verdict(t.Report)
	if abridged {
		text += " (--all shows everything)"
	}
	t.line("", prose.Plain, style, text)
}
