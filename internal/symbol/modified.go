package symbol

import (
	"bytes"
	"unicode/utf16"
	"unicode/utf8"
)

// Modified interns the modified UTF-8 of class files and dex files. That form
// spells a character beyond U+FFFF as two surrogates, while zip entries and file
// systems do not, and a class must equal the name of its entry.
func Modified(b []byte) Name { return Bytes(Standard(b)) }

// Standard returns modified UTF-8 as the text that Modified interns; mostly, b itself.
func Standard(b []byte) []byte {
	const surrogateLead = 0xED
	if bytes.IndexByte(b, surrogateLead) < 0 {
		return b
	}
	half := func(b []byte) rune { return 0xD000 | rune(b[1]&0x3F)<<6 | rune(b[2]&0x3F) }
	standard := make([]byte, 0, len(b))
	for len(b) > 0 {
		if len(b) >= 6 && b[0] == surrogateLead && b[3] == surrogateLead {
			if r := utf16.DecodeRune(half(b), half(b[3:])); r != utf8.RuneError {
				standard, b = utf8.AppendRune(standard, r), b[6:]
				continue
			}
		}
		standard, b = append(standard, b[0]), b[1:]
	}
	return standard
}
