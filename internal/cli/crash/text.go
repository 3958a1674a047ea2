package crash

import (
	"strings"

	"github.com/cldoctor/cldoctor/internal/text/prose"
)

// Text renders diagnoses for people, to stand above the findings that they name.
// A width of zero wraps no line.
func Text(diagnoses []Diagnosis, hadInputs bool, palette prose.Palette, width int) string {
	const labelWidth, longestMessage, shown = 9, 240, 20
	var out strings.Builder
	row := func(label, text string) {
		for _, line := range prose.Wrap(prose.Printable(text), width-labelWidth-2) {
			out.WriteString("  " + palette.Paint(prose.Cyan, prose.Pad(label, labelWidth)) + line + "\n")
			label = ""
		}
	}
	for _, d := range diagnoses[:min(len(diagnoses), shown)] {
		headline := strings.TrimSuffix(d.Throws+": "+prose.Clip(d.Message, longestMessage), ": ")
		out.WriteString(palette.Paint(prose.Red, "crash: ") + palette.Paint(prose.Bold, headline) + "\n")
		if d.At != "" {
			row("in", d.At)
		}
		row("means", d.Meaning)
		if d.LoadedFrom != "" {
			row("loaded", d.Class+" from "+d.LoadedFrom+", says the trace")
		}
		row("cause", d.cause(hadInputs))
		for _, fact := range d.Facts {
			row("", fact)
		}
		out.WriteString("\n")
	}
	switch left := len(diagnoses) - shown; {
	case len(diagnoses) == 0:
		out.WriteString("the trace has no error that a class conflict causes\n")
	case left > 0:
		out.WriteString("not shown: " + prose.Count(left, "more error") + "; --format json lists all\n\n")
	}
	return out.String()
}

func (d *Diagnosis) cause(hadInputs bool) string {
	switch {
	case !hadInputs:
		return "unknown; name the jars, the war or the APK after the trace, and cldoctor will look for it"
	case d.Verdict == Predicted:
		return strings.Join(d.headlines, "; or ")
	case len(d.headlines) > 0:
		return "probably this, although no instruction shows the failure: " + strings.Join(d.headlines, "; or ")
	case d.Verdict == Likely:
		return "probably that several loaders define " + d.Class
	}
	return "no conflict among these inputs accounts for it"
}
