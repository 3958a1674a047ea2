// Package jsonout writes JSON that is readable in a diff and inert in a terminal
// or a CI log.
package jsonout

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

const step = "  "

// List is a long list in a value, under a key at its top.
type List struct {
	key   string
	items iter.Seq[any]
}

// ListOf returns the items to write for a key, whose own list must be empty and not nil.
func ListOf[T any](key string, items []T) List {
	return List{key, func(yield func(any) bool) {
		for i := 0; i < len(items) && yield(&items[i]); i++ {
		}
	}}
}

// Write writes an indented value.
func Write(w io.Writer, value any) error { return WriteLong(w, value) }

// WriteLong is Write for a value with long lists, given in the order of their keys. They are
// encoded item by item, so that their text is never in memory as a whole.
func WriteLong(w io.Writer, value any, lists ...List) error {
	rest, err := encoder("", step)(value)
	if err != nil {
		return err
	}
	for _, list := range lists {
		opening := fmt.Sprintf("\n%s%q: [", step, list.key)
		end := bytes.Index(rest, []byte(opening+"]")) + len(opening)
		if end < len(opening) {
			return fmt.Errorf("no empty list under %q", list.key)
		}
		if _, err := w.Write(rest[:end]); err != nil {
			return err
		}
		if err := writeItems(w, list.items); err != nil {
			return err
		}
		rest = rest[end:]
	}
	_, err = w.Write(rest)
	return err
}

func writeItems(w io.Writer, items iter.Seq[any]) error {
	comma, closing, encode := "", "", encoder(step+step, step)
	for item := range items {
		text, err := encode(item)
		if err == nil {
			_, err = io.WriteString(w, comma+"\n"+step+step)
		}
		if err == nil {
			_, err = w.Write(text[:len(text)-1])
		}
		if comma, closing = ",", "\n"+step; err != nil {
			return err
		}
	}
	_, err := io.WriteString(w, closing)
	return err
}

// WriteLine writes a value on one line.
func WriteLine(w io.Writer, value any) error {
	text, err := encoder("", "")(value)
	if err == nil {
		_, err = w.Write(text)
	}
	return err
}

// encoder returns a function whose text is valid until its next call.
func encoder(prefix, indent string) func(value any) ([]byte, error) {
	var encoded bytes.Buffer
	e := json.NewEncoder(&encoded)
	e.SetEscapeHTML(false)
	e.SetIndent(prefix, indent)
	return func(value any) ([]byte, error) {
		encoded.Reset()
		err := e.Encode(value)
		return defuse(encoded.Bytes()), err
	}
}

// defuse escapes what encoding/json lets through: C1 controls, direction marks,
// and the "##" of log commands. These occur only inside strings.
func defuse(data []byte) []byte {
	var out []byte
	done := 0
	for i := 0; i < len(data); {
		if c := data[i]; c < unicode.MaxASCII && (c != '#' || data[i+1] != '#') {
			i++
			continue
		}
		r, size := utf8.DecodeRune(data[i:])
		if r == '#' || !unicode.IsPrint(r) {
			out = append(out, data[done:i]...)
			for _, unit := range utf16.AppendRune(nil, r) {
				out = fmt.Appendf(out, `\u%04x`, unit)
			}
			done = i + size
		}
		i += size
	}
	if out == nil {
		return data
	}
	return append(out, data[done:]...)
}
