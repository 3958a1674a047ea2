package pom

import (
	"cmp"
	"strings"
)

// withoutBulk drops the comments, and empties the elements that are half of a POM's tags and say nothing about
// its dependencies. The XML decoder would take longer over them than over all the rest.
func withoutBulk(text string) string {
	var kept strings.Builder
	depth := 0 // within such an element
	for text != "" {
		piece := firstPiece(text)
		if text = text[len(piece):]; depth > 0 && strings.HasPrefix(piece, "</") {
			depth--
		}
		if depth == 0 && !strings.HasPrefix(piece, "<!--") {
			kept.WriteString(piece)
		}
		opens := len(piece) > 2 && piece[0] == '<' && !strings.Contains("/!?", piece[1:2]) && !strings.HasSuffix(piece, "/>")
		if opens && (depth > 0 || piece == "<build>" || piece == "<reporting>" || piece == "<developers>" || piece == "<contributors>") {
			depth++
		}
	}
	return kept.String()
}

// firstPiece returns a tag, a comment, character data, or the text up to the next of these.
func firstPiece(text string) string {
	var end string
	switch {
	case strings.HasPrefix(text, "<!--"):
		end = "-->"
	case strings.HasPrefix(text, "<![CDATA["):
		end = "]]>"
	case text[0] == '<':
		return text[:tagLength(text)]
	}
	if at := strings.Index(text, cmp.Or(end, "<")); at >= 0 {
		return text[:at+len(end)]
	}
	return text
}

// tagLength allows for a > in the value of an attribute.
func tagLength(text string) int {
	var quote byte
	for i := range len(text) {
		switch c := text[i]; {
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"', c == '\'':
			quote = c
		case c == '>':
			return i + 1
		}
	}
	return len(text)
}
