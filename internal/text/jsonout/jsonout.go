// Package jsonout writes JSON that is readable in a diff and inert in a terminal
// or a CI log.
package jsonout

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Write writes an indented value.
func Write(w io.Writer, value any) error { return write(w, value, "  ") }

// WriteLine writes a value on one line.
func WriteLine(w io.Writer, value any) error { return write(w, value, "") }

func write(w io.Writer, value any, indent string) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := w.Write(defuse(encoded.Bytes()))
	return err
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
