package buildfile

import (
	"slices"
	"strings"
	"unicode/utf16"
)

// document is the text of a file, whose path is absolute and free of links.
type document struct {
	file, text string
	lineStarts []int
}

func newDocument(file, text string) *document {
	// Names of libraries are ASCII, so a byte of a legacy encoding only has to fill one column.
	doc := &document{file: file, text: string([]rune(text))}
	offset := 0
	for line := range strings.Lines(doc.text) {
		doc.lineStarts = append(doc.lineStarts, offset)
		offset += len(line)
	}
	return doc
}

// line returns the text of a line, counted from 1, without its ending.
func (doc *document) line(number int) string {
	if number < 1 || number > len(doc.lineStarts) {
		return ""
	}
	end := len(doc.text)
	if number < len(doc.lineStarts) {
		end = doc.lineStarts[number]
	}
	return strings.TrimRight(doc.text[doc.lineStarts[number-1]:end], "\r\n")
}

// place is a line of a document or, if end is not zero, the bytes from start to end of that line.
type place struct {
	doc              *document
	line, start, end int
}

func (doc *document) wholeLine(number int) place { return place{doc: doc, line: number} }

// span returns the text between two offsets, as far as it lies on one line.
func (doc *document) span(start, end int) place {
	number, _ := slices.BinarySearch(doc.lineStarts, start+1)
	offset := doc.lineStarts[number-1]
	return place{doc, number, start - offset, min(end-offset, len(doc.line(number)))}
}

func (p place) known() bool { return p.doc != nil }

// columns counts as model.Location does.
func (p place) columns() (column, endColumn int) {
	if p.end <= p.start {
		return 0, 0
	}
	at := func(offset int) int { return 1 + len(utf16.Encode([]rune(p.doc.line(p.line)[:offset]))) }
	return at(p.start), at(p.end)
}
