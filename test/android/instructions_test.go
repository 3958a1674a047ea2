package android

import (
	"os"
	"regexp"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/droid"
	"github.com/cldoctor/cldoctor/model"
)

func TestEveryKindOfInstructionIsFollowed(t *testing.T) {
	w := newWorkspace(t)
	source, err := os.ReadFile("testdata/Instructions.smali")
	if err != nil {
		t.Fatal(err)
	}
	w.zip("app.apk", apk(t, manifest{min: 28}, droid.Smali(t, 28, string(source))))
	if names := droid.DumpNames(t, w.path("app.apk")); len(names) != 1 {
		t.Fatalf("dexdump finds %v", names)
	}
	report, _ := testkit.Check(t, w.dir, "app.apk")
	failures := map[string]model.Failure{}
	for _, finding := range report.Findings {
		for _, f := range finding.Failures {
			failures[f.Class] = f
		}
	}
	for _, match := range regexp.MustCompile(`gone[/.](\w+)`).FindAllStringSubmatch(string(source), -1) {
		if f, found := failures["gone."+match[1]]; !found || f.Caught != (match[1] == "Swallowed") {
			t.Errorf("gone.%s: got %+v", match[1], f)
		}
	}
}
