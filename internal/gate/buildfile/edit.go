package buildfile

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/cldoctor/cldoctor/model"
)

// edit puts text in place of the bytes from start to end of a document.
type edit struct {
	doc        *document
	start, end int
	text       string
}

func appendTo(doc *document, text string) edit {
	if !strings.HasSuffix(doc.text, "\n") {
		text = "\n" + text
	}
	return edit{doc, len(doc.text), len(doc.text), "\n" + text + "\n"}
}

// position counts as model.Location does.
func (doc *document) position(offset int) (line, column int) {
	before := doc.text[:offset]
	return 1 + strings.Count(before, "\n"), 1 + len(utf16.Encode([]rune(before[strings.LastIndexByte(before, '\n')+1:])))
}

// change is a fix in the build's own syntax, both to paste and to apply.
type change struct {
	*annotator
	steps []string
	edits []edit
}

// rewrite adds an edit within a line, and words it as that line's new text.
func (c *change) rewrite(e edit, comment func(format string, arguments ...any) string) {
	if slices.Contains(c.edits, e) {
		return
	}
	at := e.doc.span(e.start, e.end)
	line := e.doc.line(at.line)
	text := strings.TrimSpace(line[:min(at.start, len(line))] + e.text + line[at.end:])
	c.edits, c.steps = append(c.edits, e), append(c.steps, comment("%s: change the line to", c.describe(at)), text)
}

// exported returns the edits in order of file and place, with each file's own line endings.
func (a *annotator) exported(edits []edit) []model.Edit {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(cmp.Compare(a.doc.file, b.doc.file), a.start-b.start) })
	var all []model.Edit
	for i, e := range edits {
		if strings.Contains(e.doc.text, "\r\n") {
			e.text = strings.ReplaceAll(e.text, "\n", "\r\n")
		}
		// Viewers differ on the order of two insertions at one place.
		if i > 0 && e.doc.file == edits[i-1].doc.file && e.start == edits[i-1].start {
			all[len(all)-1].Text += e.text
			continue
		}
		out := model.Edit{File: a.relative(e.doc.file), Text: e.text}
		out.Line, out.Column = e.doc.position(e.start)
		out.EndLine, out.EndColumn = e.doc.position(e.end)
		all = append(all, out)
	}
	return all
}
