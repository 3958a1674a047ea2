package analyzers_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor"
	"github.com/cldoctor/cldoctor/internal/testkit"
)

// Baselines store fingerprints. There may be more cases than the sample has lines, but no line may change.
func TestFingerprintsAreThoseThatUsersStored(t *testing.T) {
	stored, err := os.ReadFile(filepath.Join(testkit.Root(t), "testdata", "fingerprints-1.txt"))
	if err != nil {
		t.Fatal(err)
	}
	made := map[string]bool{}
	for _, c := range ruleCases {
		for _, f := range check(t, c.jars, c.config, c.options).Findings {
			made[fmt.Sprintf("%s %s: %s", f.Fingerprint, f.Rule, c.name)] = true
		}
	}
	for line := range strings.Lines(string(stored)) {
		if line = strings.TrimSpace(line); !made[line] {
			t.Errorf("no finding is %s", line)
		}
	}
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
