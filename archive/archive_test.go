package archive_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/archive"
	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/model"
)

func TestOpen(t *testing.T) {
	path := classgen.WriteJar(t, filepath.Join(t.TempDir(), "a.jar"), classgen.New("p.A").Extends("p.Base"), classgen.Text("classes.dex", "damaged"))
	file, err := archive.Open(t.Context(), path, archive.DefaultLimits())
	if err != nil {
		t.Fatal(err)
	}
	if class, err := file.Classes(17).Content.Class(0); err != nil || class.Super != model.ClassName("p.Base") {
		t.Errorf("the class is %+v, %v", class, err)
	}
	if sources := file.Dex(); len(sources) > 0 {
		t.Errorf("a damaged dex file gives %d sources", len(sources))
	}
	if err := file.Close(); err == nil || !strings.Contains(err.Error(), "classes.dex") {
		t.Errorf("Close returns %v, want the damaged entry", err)
	}
	if _, err := archive.Open(t.Context(), path, archive.Limits{Entries: 1}); err == nil || !strings.Contains(err.Error(), "--max-entries") {
		t.Errorf("Open returns %v, want the limit", err)
	}
}
