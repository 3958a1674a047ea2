// Package servicefile reads the files that list the providers of a service, as ServiceLoader does.
package servicefile

import (
	"fmt"
	"strings"
	"unicode"
)

// Folder has a file for each service.
const Folder = "META-INF/services/"

// Lines returns every line, without its comment and what Java takes for white space.
func Lines(text string) []string {
	lines := strings.Split(lineEnds.Replace(text), "\n")
	for i, line := range lines {
		line, _, _ = strings.Cut(line, "#")
		lines[i] = strings.TrimFunc(line, func(r rune) bool { return r <= ' ' })
	}
	return lines
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Flaw says why ServiceLoader refuses the whole file; empty if it does not.
func Flaw(text string) string {
	for i, line := range Lines(text) {
		if strings.HasPrefix(line, "\uFEFF") {
			return fmt.Sprintf("line %d starts with a byte order mark", i+1)
		}
		for at, r := range line {
			if !startsIdentifier(r) && (at == 0 || r != '.' && !continuesIdentifier(r)) {
				return fmt.Sprintf("line %d is not one class name", i+1)
			}
		}
	}
	return ""
}

func startsIdentifier(r rune) bool {
	return unicode.In(r, unicode.L, unicode.Nl, unicode.Sc, unicode.Pc)
}

func continuesIdentifier(r rune) bool {
	isSpace := r >= '\t' && r <= '\r' || r >= 0x1C && r <= 0x1F
	return !isSpace && unicode.In(r, unicode.Nd, unicode.Mc, unicode.Mn, unicode.Cf, unicode.Cc)
}
