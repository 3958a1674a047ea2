package report

import (
	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

// codeFlows gives the calls that lead to the worst failures. Consumers need a file
// for every step, so one without source in the repository stays at the finding's own place.
func (s sarifWriter) codeFlows(f *model.Finding, own sarifPhysical) (flows []sarifCodeFlow) {
	const mostFlows, room = 3, 250
	for _, failure := range worstFirst(f.Failures) {
		if failure.ChainLength() == 0 || len(flows) == mostFlows || f.Severity == model.Note {
			continue
		}
		var steps []sarifStep
		methods := failure.PlacedSteps()
		for i, method := range methods {
			text := prose.Frame(method)
			if i == len(methods)-1 {
				text += " throws " + thrown(failure)
			}
			step := sarifStep{Importance: "important", Location: sarifLocation{Physical: own, Message: &sarifText{Text: sarifSentence(text, room)}}}
			if i < len(failure.Places) && failure.Places[i] != nil {
				if at := s.anchors.line(*failure.Places[i]); !at.outside() {
					step.Importance, step.Location.Physical = "essential", physical(at)
				}
			}
			steps = append(steps, step)
		}
		flows = append(flows, sarifCodeFlow{Message: sarifText{Text: sarifSentence(thrown(failure), room)}, Threads: []sarifThread{{Steps: steps}}})
	}
	return flows
}

// fixes offers the edits only if all of them are in the repository.
func (s sarifWriter) fixes(f *model.Finding) []sarifFix {
	if f.Fix == nil || len(f.Fix.Edits) == 0 {
		return nil
	}
	var changes []sarifChange
	for _, edit := range f.Fix.Edits {
		file := s.anchors.start(edit.File)
		if file.outside() {
			return nil
		}
		if artifact := physical(file).Artifact; len(changes) == 0 || changes[len(changes)-1].Artifact != artifact {
			changes = append(changes, sarifChange{Artifact: artifact})
		}
		change := &changes[len(changes)-1]
		change.Replacements = append(change.Replacements, sarifReplacement{
			Deleted: sarifRegion{edit.Line, edit.Column, edit.EndLine, edit.EndColumn}, Inserted: sarifText{Text: edit.Text},
		})
	}
	return []sarifFix{{Description: sarifText{Text: sarifSentence(capitalised(fixText(f)), maxSARIFText)}, Changes: changes}}
}
