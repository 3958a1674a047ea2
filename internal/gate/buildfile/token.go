package buildfile

import "strings"

type tokenKind uint8

const (
	// A word is an identifier with any dotted members: libs.jackson.core.
	wordToken tokenKind = iota + 1
	// A string's text is what stands between its quotes.
	stringToken
	markToken
)

type token struct {
	kind tokenKind
	text string
	line int
	// start and end are offsets in the script.
	start, end int
}

func (t token) isMark(marks string) bool {
	return t.kind == markToken && strings.Contains(marks, t.text)
}

// tokenize splits Groovy or Kotlin and drops the comments. It need not be
// exact: a quote that it misreads, as in a slashy string, spoils one line only.
func tokenize(text string) []token {
	var tokens []token
	for line, offset := 1, 0; text != ""; {
		next, length := token{line: line, start: offset}, 1
		switch c := text[0]; {
		case c <= ' ':
		case strings.HasPrefix(text, "//"):
			length = lengthUntil(text, 0, "\n")
		case strings.HasPrefix(text, "/*"):
			length = min(lengthUntil(text, 2, "*/")+2, len(text))
		case c == '"' || c == '\'':
			next.kind = stringToken
			next.text, length = scanString(text)
		case isWordByte(c):
			name, _ := cutReference(text)
			next.kind, next.text, length = wordToken, name, len(name)
		default:
			next.kind, next.text = markToken, text[:1]
		}
		offset += length
		if next.kind != 0 {
			next.end = offset
			tokens = append(tokens, next)
		}
		line += strings.Count(text[:length], "\n")
		text = text[length:]
	}
	return tokens
}

// lengthUntil returns the offset of the first end at or after from, or the length of the text.
func lengthUntil(text string, from int, end string) int {
	if i := strings.Index(text[from:], end); i >= 0 {
		return from + i
	}
	return len(text)
}

// scanString returns the content of the literal that the text starts with, and its whole length.
func scanString(text string) (content string, length int) {
	quote := text[0]
	if triple := strings.Repeat(text[:1], 3); strings.HasPrefix(text, triple) {
		end := lengthUntil(text, 3, triple)
		return text[3:end], min(end+3, len(text))
	}
	inTemplate := false
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\n':
			return text[1:i], i
		case c == '\\':
			i++
		case inTemplate:
			inTemplate = c != '}'
		case c == quote:
			return text[1:i], i + 1
		case quote == '"' && strings.HasPrefix(text[i:], "${"):
			inTemplate = true
		}
	}
	return text[1:], len(text)
}

// tokenAt returns the zero token outside the list.
func tokenAt(tokens []token, i int) token {
	if i < 0 || i >= len(tokens) {
		return token{}
	}
	return tokens[i]
}

// lastName returns the last member of a dotted word.
func lastName(word string) string { return word[strings.LastIndexByte(word, '.')+1:] }
