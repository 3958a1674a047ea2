package report

import (
	"fmt"
	"strings"

	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

// message words a result within GitHub's limit. The headline, the failure and
// the fix always get room; the sources take what is left.
func (s sarifWriter) message(f *model.Finding) (string, []sarifLocation) {
	const room = 250
	head := s.headline(f)
	if len(f.Classes) > 0 && !strings.Contains(head, f.Classes[0]) {
		head += ": " + prose.Some(f.Classes, 2)
	}
	text := sarifSentence(head, room+room/2)
	var tail string
	if failures := worstFirst(f.Failures); len(failures) > 0 {
		worst := failures[0]
		tail += " " + sarifSentence(strings.TrimSpace("Throws "+thrown(worst)+" "+site(worst))+prose.More(len(failures)-1), room)
	}
	if f.Fix != nil {
		tail += " " + sarifSentence("Fix: "+fixText(f), room)
	}
	var related []sarifLocation
	for _, source := range involved(f) {
		name := sarifEscape(source)
		location, linked := s.anchors.source(source, f)
		if linked = linked && !location.outside(); linked {
			brackets := strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)
			name = fmt.Sprintf("[%s](%d)", brackets.Replace(name), len(related)+1)
		}
		sentence := " " + role(f, source) + ": " + name + "."
		if len(text)+len(sentence)+len(tail) > maxSARIFText {
			break
		}
		text += sentence
		if linked {
			related = append(related, sarifLocation{ID: len(related) + 1, Physical: physical(location)})
		}
	}
	return text + tail, related
}

func role(f *model.Finding, source string) string {
	if f.Contest == nil {
		return "Source"
	}
	for _, hidden := range f.Hidden {
		if hidden == source && f.Winner == nil {
			return "May be loaded"
		} else if hidden == source {
			return "Hidden"
		}
	}
	if f.Winner != nil && *f.Winner == source {
		return "Loaded"
	}
	return "Source"
}

// sarifEscape keeps text from being read as a placeholder or a link.
func sarifEscape(text string) string {
	return strings.NewReplacer("{", "{{", "}", "}}", "](", "] (").Replace(prose.Printable(text))
}

// sarifSentence escapes text and ends it, in at most limit bytes. It cuts
// before escaping, so that no pair of braces is split.
func sarifSentence(text string, limit int) string {
	for room := limit; ; room -= room / 8 {
		sentence := sarifEscape(prose.Clip(text, room))
		if !strings.HasSuffix(sentence, ".") {
			sentence += "."
		}
		if len(sentence) <= limit {
			return sentence
		}
	}
}
