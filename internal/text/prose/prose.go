// Package prose holds the wording that all output for people shares: counts,
// lists, Java's spelling of members, colour, and text that is safe to print.
package prose

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable escapes whatever a terminal or a CI runner would act on: control
// and direction characters, line breaks, and the marks that start a log command.
// Applying it twice changes nothing more.
func Printable(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		switch {
		case r == utf8.RuneError && size == 1, startsLogCommand(text, i):
			fmt.Fprintf(&out, `\x%02x`, text[i])
		case !unicode.IsPrint(r):
			quoted := strconv.QuoteRune(r)
			out.WriteString(quoted[1 : len(quoted)-1])
		default:
			out.WriteRune(r)
		}
		i += size
	}
	return out.String()
}

// GitHub obeys a line that starts with "::" after any indent, and wrapping can
// bring any word there. Several runners obey "##" anywhere in a line.
func startsLogCommand(text string, at int) bool {
	rest := text[at:]
	return strings.HasPrefix(rest, "##") || strings.HasPrefix(rest, "::") && (at == 0 || text[at-1] == ' ')
}

// Number writes a count with commas between thousands.
func Number(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Count returns "1 class" or "2 classes".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "s"):
		noun += "es"
	case strings.HasSuffix(noun, "y"):
		noun = noun[:len(noun)-1] + "ies"
	default:
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Some joins at most limit items and counts the rest: "a, b (and 3 more)".
func Some(items []string, limit int) string {
	shown := min(len(items), limit)
	return strings.Join(items[:shown], ", ") + More(len(items)-shown)
}

// More returns " (and 3 more)", or nothing for none.
func More(n int) string {
	if n <= 0 {
		return ""
	}
	return " (and " + Number(n) + " more)"
}

// Clip cuts text to at most limit bytes, and marks the cut.
func Clip(text string, limit int) string {
	const mark = "..."
	if len(text) <= limit {
		return text
	}
	end := limit - len(mark)
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + mark
}

// Wrap breaks text at spaces into lines of at most width characters. A longer
// word stays whole, and a width of zero or less means no limit.
func Wrap(text string, width int) []string {
	if width <= 0 {
		return []string{text}
	}
	var lines []string
	words := strings.Split(text, " ")
	line := words[0]
	for _, word := range words[1:] {
		if word != "" && utf8.RuneCountInString(line)+1+utf8.RuneCountInString(word) > width {
			lines, line = append(lines, strings.TrimRight(line, " ")), word
		} else {
			line += " " + word
		}
	}
	return append(lines, line)
}

// Pad adds spaces to make text width characters long.
func Pad(text string, width int) string {
	return text + strings.Repeat(" ", max(0, width-utf8.RuneCountInString(text)))
}

// Levels words a range of Android levels, "API 21 to 27"; nothing for no range.
func Levels(levels []int) string {
	switch {
	case len(levels) != 2:
		return ""
	case levels[0] == levels[1]:
		return fmt.Sprintf("API %d", levels[0])
	}
	return fmt.Sprintf("API %d to %d", levels[0], levels[1])
}
