package manifest

import (
	"bytes"
	"reflect"
	"strings"
	"testing"
)

const sample = "Manifest-Version: 1.0\r\nClass-Path: a.jar\r\n  b.jar\r\n\r\nName: p/\r\nSealed: true\r\n\r\n"

func TestLineEndingsMakeNoDifference(t *testing.T) {
	for _, ending := range []string{"\r\n", "\n", "\r"} {
		m, err := Parse([]byte(strings.ReplaceAll(sample, "\r\n", ending)))
		if path, _ := m.Main.Get("class-path"); err != nil || path != "a.jar b.jar" || len(m.Sections) != 1 || m.Sections[0].Name != "p/" {
			t.Errorf("%q: got %+v, %v", ending, m, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample))
	f.Add([]byte("A: " + strings.Repeat("x", lineLimit-4) + "\r\nB: no ending"))
	f.Fuzz(func(t *testing.T, data []byte) {
		original := bytes.Clone(data)
		m, err := Parse(data)
		if !bytes.Equal(data, original) {
			t.Fatal("the input was changed")
		}
		if err != nil {
			if !strings.HasPrefix(err.Error(), "line ") {
				t.Fatalf("the error names no line: %v", err)
			}
			return
		}
		// Signatures cover Raw, so it must hold all that was read from it.
		for _, s := range m.Sections {
			alone, err := Parse(append([]byte("\r\n"), s.Raw...))
			if err != nil || !reflect.DeepEqual(alone.Sections, []Section{s}) {
				t.Fatalf("%q alone is %+v, %v", s.Raw, alone, err)
			}
		}
	})
}
