package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

// worstFirst orders failures by how much they matter, and equals by the length of their chains.
func worstFirst(failures []model.Failure) []model.Failure {
	failures = slices.Clone(failures)
	slices.SortStableFunc(failures, func(a, b model.Failure) int {
		return cmp.Or(model.CompareFailures(a, b), a.ChainLength()-b.ChainLength())
	})
	return failures
}

// failureRows show the worst failures, and the call chain of the first.
func (e *explainer) failureRows(f *model.Finding) []row {
	failures := worstFirst(f.Failures)
	all := e.caps.failures >= len(failures)
	var rows []row
	shown, last, said := 0, 0, ""
	for i, failure := range failures {
		if !all && i > 0 && (shown == e.caps.failures || failure.Severity != model.Error) {
			break
		}
		if i == 0 || thrown(failure) != thrown(failures[i-1]) {
			rows = append(rows, row{label: "throws", text: thrown(failure)})
			if failure.Reason != "" && (i == 0 || failure.Reason != failures[i-1].Reason) {
				rows = append(rows, row{text: failure.Reason})
			}
		} else if !all {
			continue
		}
		if at := site(failure); at != "" {
			rows = append(rows, row{text: at})
		}
		shown, last = shown+1, len(rows)-1
		if failure.ChainLength() > 2 && (i == 0 || all) {
			rows = append(rows, row{label: "calls", text: e.chain(&failure)})
		}
		if why := grounds(failure); why != said && (i == 0 || all) {
			rows, said = append(rows, row{label: "why", text: why}), why
		}
	}
	if shown > 0 {
		rows[last].text += prose.More(len(failures) - shown)
	}
	return rows
}

// grounds says why a failure will happen, or why it was let off.
func grounds(f model.Failure) string {
	switch {
	case f.Certainty == "":
		return ""
	case f.Certainty == model.Guarded || f.Evidence == "" || f.Certainty == model.Always && !f.Differs:
		return string(f.Certainty) + ": " + f.Because
	}
	return string(f.Certainty) + ": " + f.Because + "; " + f.Evidence
}

// thrown returns the line that a person would search for.
func thrown(f model.Failure) string {
	switch {
	case f.Class == "":
		return f.Throws
	case f.Member == "":
		return f.Throws + ": " + f.Class
	case f.Throws == "LinkageError":
		// Class is the type with two identities, and does not declare Member.
		return f.Throws + ": " + f.Class + ", in " + prose.Member("", f.Member)
	}
	return f.Throws + ": " + prose.Member(f.Class, f.Member)
}

// site says where a failure is thrown, and whether anything leads there.
func site(f model.Failure) string {
	if f.From == "" {
		return ""
	}
	at := f.From
	if f.Method != "" {
		at += "." + prose.Frame(f.Method)
	}
	switch {
	case f.Caught:
		return "in " + at + ", where it is caught"
	case f.Certainty == model.Guarded:
		return "in " + at
	case !f.Reachable:
		return "in " + at + ", which no known entry point reaches"
	case f.ChainLength() == 0:
		return "in " + at
	}
	switch root := f.Steps(0, 1)[0]; {
	case prose.Frame(root) == at:
		return "in " + at
	case f.Method == "" && f.ChainLength() == 1 && strings.HasPrefix(root, at+"."):
		return "in " + prose.Frame(root)
	default:
		return "in " + at + ", reached from " + prose.Frame(root)
	}
}

// chain leaves out packages, as the line above it has those of both ends.
func (e *explainer) chain(f *model.Failure) string {
	frames := func(from, to int) string {
		steps := f.Steps(from, to)
		for i, method := range steps {
			parts := strings.Split(prose.Frame(method), ".")
			steps[i] = strings.Join(parts[max(0, len(parts)-2):], ".")
		}
		return strings.Join(steps, " -> ")
	}
	const head = 2
	if left := f.ChainLength() - e.caps.frames; left > 1 {
		return frames(0, head) + " -> (" + prose.Count(left, "call") + ") -> " + frames(head+left, f.ChainLength())
	}
	return frames(0, f.ChainLength())
}
