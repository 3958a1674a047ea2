// Package manifest parses jar manifests and signature files as
// java.util.jar.Manifest does, quirks included.
package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
)

const (
	lineLimit = 512 // the JDK's buffer, line ending included
	nameLimit = 70
)

// Header is one attribute, with its continuation lines joined.
type Header struct{ Name, Value string }

// Section is the main section, or one that starts with Name.
type Section struct {
	Name    string
	Headers []Header
	// Raw is the section as it was written, with the blank line that ends it.
	// Signature files hold digests of it.
	Raw []byte
}

// Get returns the value of an attribute. Case does not matter and the last one wins.
func (s *Section) Get(name string) (string, bool) {
	for i := len(s.Headers) - 1; i >= 0; i-- {
		if strings.EqualFold(s.Headers[i].Name, name) {
			return s.Headers[i].Value, true
		}
	}
	return "", false
}

// Manifest is a parsed manifest.
type Manifest struct {
	Main     Section
	Sections []Section
}

// Parse reads a manifest. With an error it returns what came before the fault.
func Parse(data []byte) (*Manifest, error) {
	var sections []Section
	main, err := Walk(data, func(s Section) { sections = append(sections, s) })
	return &Manifest{main, sections}, err
}

// Walk is Parse for a caller that need not keep the sections, of which there may be millions.
func Walk(data []byte, visit func(Section)) (main Section, err error) {
	p := parser{data: data}
	err = p.section(&main)
	for err == nil && p.skipBlankLines() {
		var s Section
		first := p.lineNumber + 1
		if err = p.section(&s); err != nil || len(s.Headers) == 0 {
			break
		}
		if !strings.EqualFold(s.Headers[0].Name, "Name") {
			return main, fmt.Errorf("line %d: a header follows a blank line, where only Name may", first)
		}
		s.Name, s.Headers = s.Headers[0].Value, s.Headers[1:]
		visit(s)
	}
	if err != nil {
		return main, fmt.Errorf("line %d: %w", p.lineNumber, err)
	}
	return main, nil
}

type parser struct {
	data       []byte
	position   int
	lineNumber int
}

// line returns the next line. One that has no ending does not count.
func (p *parser) line() (line []byte, found bool, err error) {
	rest := p.data[p.position:]
	end := bytes.IndexAny(rest[:min(len(rest), lineLimit)], "\r\n")
	p.lineNumber++
	if end < 0 {
		p.position = len(p.data)
		if len(rest) >= lineLimit {
			return nil, false, fmt.Errorf("longer than %d bytes", lineLimit)
		}
		return nil, false, nil
	}
	p.position += end + 1
	// A line feed that does not fit the buffer counts as a blank line.
	if rest[end] == '\r' && end+1 < lineLimit && p.next('\n') {
		p.position++
	}
	return rest[:end], true, nil
}

func (p *parser) next(c byte) bool { return p.position < len(p.data) && p.data[p.position] == c }

// skipBlankLines reports whether anything else follows.
func (p *parser) skipBlankLines() bool {
	for p.next('\r') || p.next('\n') {
		_, _, _ = p.line() // a blank line cannot be too long
	}
	return p.position < len(p.data)
}

func (p *parser) section(s *Section) error {
	start := p.position
	defer func() { s.Raw = p.data[start:p.position] }()
	for {
		line, found, err := p.line()
		if !found || len(line) == 0 {
			return err
		}
		name, first, separated := bytes.Cut(line, []byte(": "))
		if !separated || !validName(name) {
			return errors.New("not of the form \"Name: value\"")
		}
		value := first[:len(first):len(first)]
		for p.next(' ') {
			if line, found, err = p.line(); !found {
				return err // the JDK drops a header whose last line has no ending
			}
			value = append(value, line[1:]...)
		}
		s.Headers = append(s.Headers, Header{string(name), string(value)})
	}
}

func validName(name []byte) bool {
	for _, c := range name {
		if letter := c | 0x20; (letter < 'a' || letter > 'z') && (c < '0' || c > '9') && c != '_' && c != '-' {
			return false
		}
	}
	return len(name) > 0 && len(name) <= nameLimit
}

// Mentions reports whether the raw manifest holds the lower-case text in any
// case. The JDK searches so before it troubles to parse.
func Mentions(data []byte, text string) bool {
	return bytes.Contains(bytes.ToLower(data), []byte(text))
}
