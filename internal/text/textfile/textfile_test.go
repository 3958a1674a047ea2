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
