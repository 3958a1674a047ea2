package textfile

import (
	"os"
	"path/filepath"
	"testing"
)

func TestEveryWayToSaveGivesTheSameText(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	for _, data := range []string{"é", "\ufeffé", "\xff\xfe\xe9\x00", "\xfe\xff\x00\xe9"} {
		if err := os.WriteFile(path, []byte(data), 0o644); err != nil {
			t.Fatal(err)
		}
		if text, err := Read(path); text != "é" || err != nil {
			t.Errorf("%q: got %q, %v", data, text, err)
		}
	}
	if _, err := Read(filepath.Dir(path)); err == nil {
		t.Error("a directory was read")
	}
}

func TestXMLIsReadAsItDeclares(t *testing.T) {
	declare := func(encoding string) string { return `<?xml version="1.0" encoding="` + encoding + `"?>` }
	for encoding, data := range map[string]string{"ISO-8859-1": "\xe9", "UTF-8": "é", "UTF-16": "é"} {
		if text, err := DecodeXML([]byte(declare(encoding) + data)); text != declare(encoding)+"é" || err != nil {
			t.Errorf("%s: got %q, %v", encoding, text, err)
		}
	}
	if _, err := DecodeXML([]byte(declare("runes") + "\xe9")); err == nil {
		t.Error("an unknown encoding was read")
	}
}
