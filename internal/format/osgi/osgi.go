// Package osgi reads the headers that a bundle's manifest has.
package osgi

import (
	"slices"
	"strings"
)

// OptionalImports returns the packages that an Import-Package header marks resolution:=optional.
func OptionalImports(header string) []string {
	var optional []string
	for _, clause := range split(header, ',') {
		var packages []string
		marked := false
		for _, part := range split(clause, ';') {
			key, value, isParameter := strings.Cut(part, "=")
			if !isParameter {
				packages = append(packages, unquote(part))
			} else if strings.TrimRight(key, ": ") == "resolution" && unquote(value) == "optional" {
				marked = true
			}
		}
		if marked {
			optional = append(optional, packages...)
		}
	}
	return optional
}

// VersionOf returns the version, or the range, that an Import-Package or Export-Package header gives a package.
func VersionOf(header, pkg string) string {
	for _, clause := range split(header, ',') {
		parts := split(clause, ';')
		for _, part := range parts {
			if key, value, _ := strings.Cut(part, "="); strings.TrimSpace(key) == "version" && slices.Contains(parts, pkg) {
				return unquote(value)
			}
		}
	}
	return ""
}

// SymbolicName returns the name in a Bundle-SymbolicName header, without its directives.
func SymbolicName(header string) string {
	name, _, _ := strings.Cut(header, ";")
	return unquote(name)
}

func unquote(text string) string { return strings.Trim(text, `" `) }

// split cuts at each separator that is outside quotes.
func split(text string, separator byte) []string {
	var parts []string
	start, quoted := 0, false
	for i := range len(text) {
		switch {
		case text[i] == '"':
			quoted = !quoted
		case text[i] == separator && !quoted:
			parts, start = append(parts, strings.TrimSpace(text[start:i])), i+1
		}
	}
	return append(parts, strings.TrimSpace(text[start:]))
}
