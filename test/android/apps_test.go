//go:build oracle || field

package android

import (
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/droid"
	"github.com/cldoctor/cldoctor/model"
)

func TestRealAppsHaveTheClassesThatDexdumpFinds(t *testing.T) {
	t.Parallel()
	for _, path := range droid.RealApps(t).All() {
		var names []string
		for _, row := range testkit.Classes(t, "", path) {
			names = append(names, row.Class)
		}
		slices.Sort(names)
		if names, dumped := slices.Compact(names), droid.DumpNames(t, path); !slices.Equal(names, dumped) {
			t.Errorf("%s has %d classes, but dexdump finds %d", path, len(names), len(dumped))
		}
	}
}

func TestRealAppsGiveShortReports(t *testing.T) {
	t.Parallel()
	const twoScreens = 100
	apps := droid.RealApps(t)
	for _, inputs := range [][]string{{apps.Server}, {apps.Server, apps.ServerTest}, {apps.ServerTest}, {apps.Settings}, {apps.Demos}} {
		wantExit := 0
		if inputs[0] == apps.Settings {
			wantExit = 1 // see TestTheErrorInARealAppIsReal
		}
		result := testkit.Run(t, "", append([]string{"check"}, inputs...)...)
		if lines := strings.Count(result.Stdout, "\n"); result.Exit != wantExit || lines > twoScreens {
			t.Errorf("%v: exit status %d and %d lines:\n%s%s", inputs, result.Exit, lines, result.Stdout, result.Stderr)
		}
	}
}

// Play services in this app need a newer androidx.core than it ships.
func TestTheErrorInARealAppIsReal(t *testing.T) {
	const missing = "androidx.core.app.PendingIntentCompat"
	w, path := liveWorkspace(t), droid.RealApps(t).Settings
	w.checkErrors([]string{path}, want{rule: "missing-class", severity: model.Error, classes: []string{missing}, says: []string{"androidx.core:core:1.9.0"}})
	if slices.Contains(droid.DumpNames(t, path), missing) {
		t.Errorf("dexdump finds %s", missing)
	}
	if code := testkit.Tool(t, "", "dexdump", "-d", path); !strings.Contains(code, "}, Landroidx/core/app/PendingIntentCompat;.getActivity:") {
		t.Errorf("dexdump finds no call to %s", missing)
	}
}

func TestPlatformCopiesAreReportedAndStubsAreNot(t *testing.T) {
	t.Parallel()
	apps := droid.RealApps(t)
	server, _ := testkit.Check(t, "", apps.Server, "--only", "shadowed-core-class")
	for _, class := range []string{"org.w3c.dom.Node", "org.xml.sax.XMLReader", "javax.xml.parsers.DocumentBuilder"} {
		if !mentions(server, class) {
			t.Errorf("no finding has %s", class)
		}
	}
	settings, _ := testkit.Check(t, "", apps.Settings)
	ofPlatform := func(class string) bool { return strings.HasPrefix(class, "android.") }
	if i := slices.IndexFunc(settings.Findings, func(f model.Finding) bool {
		return f.Rule == "shadowed-core-class" || f.Rule != "missing-api" && slices.ContainsFunc(f.Classes, ofPlatform)
	}); i >= 0 {
		t.Errorf("got %s: %v", settings.Findings[i].Message, settings.Findings[i].Classes)
	}
}
