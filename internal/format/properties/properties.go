// Package properties reads the text format of java.util.Properties.
package properties

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
)

const blanks = " \t\f"

var (
	lineEnd = regexp.MustCompile(`\r\n?|\n`)
	pair    = regexp.MustCompile(`^((?:\\.|[^\\=: \t\f])*)[ \t\f]*[=:]?[ \t\f]*(.*)`)
	escape  = regexp.MustCompile(`(?:\\u[0-9a-fA-F]{4})+|\\.`)
)

// Parse returns the last value of each key.
func Parse(text string) (values map[string]string, err error) {
	unescape := func(escaped string) string {
		if escaped == `\u` {
			err = errors.New(`not a properties file: a \u is not followed by four hex digits`)
		} else if i := strings.Index("tnrf", escaped[1:]); i >= 0 {
			return "\t\n\r\f"[i : i+1]
		} else if escaped[1] != 'u' {
			return escaped[1:]
		}
		var units []uint16
		for _, digits := range strings.Split(escaped, `\u`)[1:] {
			unit, _ := strconv.ParseUint(digits, 16, 16) // the pattern has checked them
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	}
	values = map[string]string{}
	var logical strings.Builder
	for _, line := range lineEnd.Split(text+"\n\n", -1) {
		line = strings.TrimLeft(line, blanks)
		if logical.Len() == 0 && (line == "" || line[0] == '#' || line[0] == '!') {
			continue
		}
		if backslashes := len(line) - len(strings.TrimRight(line, `\`)); backslashes%2 == 1 {
			logical.WriteString(line[:len(line)-1])
			continue
		}
		match := pair.FindStringSubmatch(logical.String() + line)
		values[escape.ReplaceAllStringFunc(match[1], unescape)] = escape.ReplaceAllStringFunc(match[2], unescape)
		logical.Reset()
	}
	return values, err
}
