// Package tomlline finds the line of each key and array item of a TOML text.
// The TOML library gives values, and no position that a caller can use.
package tomlline

import (
	"fmt"
	"strconv"
	"strings"
)

// Lines knows where each key first stands.
type Lines map[key]int

// Of returns the line of a key, in which an array item is its index; zero if there is none.
func (l Lines) Of(parts ...string) int { return l[key("\x00"+strings.Join(parts, "\x00"))] }

type key string

func (k key) and(part any) key { return k + key("\x00"+fmt.Sprint(part)) }

// Scan reads a text that is valid TOML.
func Scan(text string) Lines {
	s := &lineScanner{rest: text, line: 1, lines: Lines{}, tables: map[key]int{}}
	var table key
	for s.skipBlank(); s.rest != ""; s.skipBlank() {
		if s.rest[0] == '[' {
			table = s.header()
		} else {
			s.pair(table)
		}
	}
	return s.lines
}

type lineScanner struct {
	rest   string
	line   int
	lines  Lines
	tables map[key]int // how many tables each array of tables has so far
}

func (s *lineScanner) advance(n int) string {
	n = min(n, len(s.rest))
	passed := s.rest[:n]
	s.line += strings.Count(passed, "\n")
	s.rest = s.rest[n:]
	return passed
}

func (s *lineScanner) until(stops string) string {
	end := strings.IndexAny(s.rest, stops)
	if end < 0 {
		end = len(s.rest)
	}
	return s.advance(end)
}

func (s *lineScanner) take(prefix string) bool {
	found := strings.HasPrefix(s.rest, prefix)
	if found {
		s.advance(len(prefix))
	}
	return found
}

func (s *lineScanner) skipBlank() {
	for {
		s.advance(len(s.rest) - len(strings.TrimLeft(s.rest, " \t\r\n,")))
		if !s.take("#") {
			return
		}
		s.until("\n")
	}
}

func (s *lineScanner) note(k key) key {
	if _, seen := s.lines[k]; !seen {
		s.lines[k] = s.line
	}
	return k
}

func (s *lineScanner) header() key {
	s.take("[")
	isArray := s.take("[")
	var table key
	parts := s.dottedKey()
	for i, part := range parts {
		table = s.note(table.and(part))
		if isArray && i == len(parts)-1 {
			s.tables[table]++
		}
		if count := s.tables[table]; count > 0 {
			table = s.note(table.and(count - 1))
		}
	}
	s.until("\n")
	return table
}

func (s *lineScanner) dottedKey() []string {
	var parts []string
	for more := true; more; more = s.take(".") {
		s.skipBlank()
		if s.atString() {
			parts = append(parts, s.quoted())
		} else {
			parts = append(parts, s.until(" \t.=]"))
		}
		s.skipBlank()
	}
	return parts
}

func (s *lineScanner) pair(table key) {
	for _, part := range s.dottedKey() {
		table = s.note(table.and(part))
	}
	s.advance(len("="))
	s.skipBlank()
	s.value(table)
}

func (s *lineScanner) value(k key) {
	switch {
	case s.atString():
		s.quoted()
	case s.take("["):
		for i := 0; s.within("]"); i++ {
			s.value(s.note(k.and(i)))
		}
	case s.take("{"):
		for s.within("}") {
			s.pair(k)
		}
	default:
		s.advance(1)
		s.until(",]}#\n")
	}
}

// within reports whether another item comes before the closing bracket.
func (s *lineScanner) within(closer string) bool {
	s.skipBlank()
	return s.rest != "" && !s.take(closer)
}

func (s *lineScanner) atString() bool {
	return s.rest != "" && (s.rest[0] == '"' || s.rest[0] == '\'')
}

func (s *lineScanner) quoted() string {
	quote := s.rest[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(s.rest, triple) {
		quote = triple
	}
	end := len(quote)
	for end < len(s.rest) && !strings.HasPrefix(s.rest[end:], quote) {
		if s.rest[end] == '\\' && quote[0] == '"' {
			end++
		}
		end++
	}
	// Up to two more quotes belong to a multi-line string.
	for len(quote) > 1 && end < len(s.rest) && strings.HasPrefix(s.rest[end+1:], quote) {
		end++
	}
	literal := s.advance(end + len(quote))
	if text, err := strconv.Unquote(literal); err == nil {
		return text
	}
	return strings.Trim(literal, quote)
}
