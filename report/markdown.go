package report

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

type markdownWriter struct {
	*explainer
	out strings.Builder
}

// writeMarkdown writes a job summary or a comment for a pull request.
func writeMarkdown(w io.Writer, r *model.Report, o Options) error {
	m := &markdownWriter{explainer: newExplainer(r, o.All)}
	fmt.Fprintf(&m.out, "## cldoctor: %s\n\n", verdict(r))
	m.list(len(r.Problems), func(i int) (string, string) { return "problem", r.Problems[i].String() })
	d := newDigest(r, o)
	for _, f := range d.full {
		m.finding(diffPrefix(r, f), f)
	}
	m.list(len(d.brief), func(i int) (string, string) { return m.brief(diffPrefix(r, d.brief[i]), d.brief[i]) })
	if folded := d.foldedText(); folded != "" {
		m.out.WriteString(markdownText(capitalised(folded)) + ".\n\n")
	}
	if r.Diff != nil {
		m.list(len(r.Diff.Removed), func(i int) (string, string) { return m.brief("removed ", &r.Diff.Removed[i]) })
	}
	if o.Accepted {
		m.list(len(r.Accepted), func(i int) (string, string) {
			label, text := m.brief("accepted ", &r.Accepted[i].Finding)
			return label, text + "; " + acceptanceText(&r.Accepted[i])
		})
	}
	accepted := m.acceptedErrors(o)
	m.list(len(accepted), func(i int) (string, string) { return accepted[i].label, accepted[i].text })
	m.list(len(r.Stale), func(i int) (string, string) {
		return "stale", place(r.Stale[i].Location) + ": " + staleText(r.Stale[i])
	})
	for _, deployable := range r.Deployables {
		text := strings.Join(append([]string{"Checked " + checkedText(deployable)}, deployable.Notes...), "; ")
		m.out.WriteString(markdownText(text) + ".\n\n")
	}
	_, err := io.WriteString(w, strings.TrimSuffix(m.out.String(), "\n"))
	return err
}

func (m *markdownWriter) brief(prefix string, f *model.Finding) (label, text string) {
	return prefix + string(f.Severity), f.Rule + ": " + m.headline(f)
}

func (m *markdownWriter) list(n int, item func(i int) (label, text string)) {
	for i := range n {
		label, text := item(i)
		fmt.Fprintf(&m.out, "- **%s** %s\n", markdownText(label), markdownText(text))
	}
	if n > 0 {
		m.out.WriteByte('\n')
	}
}

func (m *markdownWriter) finding(prefix string, f *model.Finding) {
	fmt.Fprintf(&m.out, "### %s\n", markdownText(prefix+string(f.Severity)+" ("+f.Rule+"): "+f.Message))
	for _, r := range m.rows(f) {
		if r.label == "" {
			m.out.WriteString("<br>")
		} else {
			m.out.WriteString("\n- **" + r.label + "** ")
		}
		if r.aside != "" {
			r.text += ": " + r.aside
		}
		m.out.WriteString(markdownText(r.text))
	}
	m.out.WriteString("\n\n")
	if f.Fix != nil && f.Fix.Snippet != "" {
		fence := "```"
		for strings.Contains(f.Fix.Snippet, fence) {
			fence += "`"
		}
		m.out.WriteString(fence + "\n")
		for _, line := range snippetLines(f.Fix) {
			m.out.WriteString(prose.Printable(line) + "\n")
		}
		m.out.WriteString(fence + "\n\n")
	}
}

// markdownText sets every word that is not plain English as code, where
// Markdown, HTML, links and mentions have no effect.
func markdownText(text string) string {
	words := strings.Split(prose.Printable(text), " ")
	for i, word := range words {
		name := strings.TrimRight(strings.TrimLeft(word, "("), ",;:)")
		if strings.Count(name, "(") > strings.Count(name, ")") && strings.Contains(word, name+")") {
			name += ")"
		}
		if name == "->" || name == ">" {
			words[i] = strings.Replace(word, ">", "&gt;", 1)
		} else if !consistsOf(name, "-,'()") {
			words[i] = strings.Replace(word, name, markdownCode(name), 1)
		}
	}
	return strings.Join(words, " ")
}

func markdownCode(name string) string {
	if consistsOf(name, `-,'()."/:;!$_+@=[]*~`) {
		return "`" + name + "`"
	}
	var out strings.Builder
	for _, r := range name {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "&#%d;", r)
		}
	}
	return "<code>" + out.String() + "</code>"
}

func consistsOf(word, punctuation string) bool {
	return !strings.ContainsFunc(word, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(punctuation, r)
	})
}
