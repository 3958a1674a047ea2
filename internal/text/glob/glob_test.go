package glob

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
)

func TestAGlobCoversWhatItExpandsTo(t *testing.T) {
	files := map[string]string{"shop [old]/a.jar": "", "shop [old]/deep/b.jar": "", "shop [old]/c.txt": "", "other/d.jar": ""}
	t.Chdir(testkit.WriteFiles(t, t.TempDir(), files))
	for name, want := range map[string]string{
		"shop [old]/*.jar":    "shop [old]/a.jar",
		"shop [old]/**/*.jar": "shop [old]/a.jar, shop [old]/deep/b.jar",
		"*/{c,d}.*":           "other/d.jar, shop [old]/c.txt",
	} {
		matches, err := Under(Split(name))
		if got := filepath.ToSlash(strings.Join(matches, ", ")); got != want || err != nil {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
		for file := range files {
			covered := strings.Contains(want, file)
			if Covers(name, file) != covered || Covers(name, file+"!/classes.dex") != covered {
				t.Errorf("%s should cover %s: %t", name, file, covered)
			}
		}
	}
}

func TestASlashAtTheEndExpandsToDirectories(t *testing.T) {
	dir := testkit.WriteFiles(t, t.TempDir(), map[string]string{"a.jar": "", "deep/b.jar": ""})
	if matches, err := Under(dir, "*/"); len(matches) != 1 || filepath.Base(matches[0]) != "deep" || err != nil {
		t.Errorf("got %s, %v", matches, err)
	}
}
