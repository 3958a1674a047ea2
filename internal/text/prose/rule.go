package prose

import (
	"strings"

	"github.com/cldoctor/cldoctor/model"
)

// Section is one part of a rule's description.
type Section struct{ Title, Body string }

// RuleSections returns the parts that a rule has, in reading order.
func RuleSections(doc model.RuleDoc) []Section {
	var sections []Section
	for _, s := range []Section{
		{"What it finds", doc.Finds}, {"At run time", doc.Runtime}, {"Example", doc.Example},
		{"How to fix it", doc.Fix}, {"Limits", doc.Limits},
	} {
		if body := strings.Trim(s.Body, "\n"); body != "" {
			sections = append(sections, Section{s.Title, Unwrap(body)})
		}
	}
	return sections
}

// RuleMarkdown returns a rule's description for the manual and for SARIF.
func RuleMarkdown(doc model.RuleDoc) string {
	var out strings.Builder
	for _, s := range RuleSections(doc) {
		separator := " "
		if startsBlock(s.Body) {
			separator = "\n\n"
		}
		out.WriteString("**" + s.Title + ".**" + separator + s.Body + "\n\n")
	}
	return out.String()
}

// Unwrap puts each paragraph of Markdown on one line, as GitHub shows every line
// break in a rule's help. Lists and code keep their lines.
func Unwrap(markdown string) string {
	var lines []string
	fenced, joinable := false, false
	for line := range strings.SplitSeq(markdown, "\n") {
		fence := strings.HasPrefix(line, "```")
		if joinable && line != "" && !startsBlock(line) {
			lines[len(lines)-1] += " " + strings.TrimSpace(line)
			continue
		}
		fenced = fenced != fence
		joinable = !fenced && !fence && line != "" && (!startsBlock(line) || strings.HasPrefix(line, "- "))
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func startsBlock(markdown string) bool {
	for _, mark := range []string{"```", "    ", "\t", "- ", "|"} {
		if strings.HasPrefix(markdown, mark) {
			return true
		}
	}
	return false
}
