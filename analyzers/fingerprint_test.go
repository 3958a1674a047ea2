package analyzers_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor"
	"github.com/cldoctor/cldoctor/internal/testkit"
)

// Baselines store fingerprints. The sample may gain lines, but none may change.
func TestFingerprintsAreThoseThatUsersStored(t *testing.T) {
	path, sample := filepath.Join(testkit.Root(t), "testdata", "fingerprints-1.txt"), ""
	for _, c := range ruleCases {
		for _, f := range check(t, c.jars, c.config, c.options).Findings {
			sample += fmt.Sprintf("%s %s: %s\n", f.Fingerprint, f.Rule, c.name)
		}
	}
	testkit.Golden(t, path, sample)
}

func TestFingerprintFollowsTheLibrariesAlone(t *testing.T) {
	fingerprint := func(names string) string {
		files := jars{}
		for name := range strings.FieldsSeq(names) {
			files[name] = append(files[name], lib(name[:1]))
		}
		return check(t, files, "", cldoctor.Options{}).Findings[0].Fingerprint
	}
	first := fingerprint("core-1.0.jar shaded-2.0.jar")
	for names, same := range map[string]bool{
		"core-1.1.jar shaded-3.0-SNAPSHOT.jar":      true,
		"z/core-1.0.jar a/shaded-2.0.jar":           true,
		"core-1.0.jar other-2.0.jar":                false,
		"core-1.0.jar shaded-2.0.jar third-1.0.jar": false,
	} {
		if got := fingerprint(names); (got == first) != same {
			t.Errorf("%s: %s against %s", names, got, first)
		}
	}
}
