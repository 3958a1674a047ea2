package art

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/internal/testkit/recording"
	"github.com/cldoctor/cldoctor/model"
)

// sdk is what the apps of levels.txt are compiled against, by package.
var sdk = [][2]string{
	{"android.os", "public class Build { public static class VERSION { public static int SDK_INT; } }"},
	{"android.os", "public class Bundle { }"},
	{"android.app", "public class Application { public static native String getProcessName(); }"},
	{"android.app", `public class Activity { protected native void onCreate(android.os.Bundle state); public native boolean isActivityTransitionRunning();
		public native void onTopResumedActivityChanged(boolean top); public native Object getLastNonConfigurationInstance(); }`},
	{"android.app", "public class OfTheFuture { public static native void use(); }"},
	{"android.window", "public interface OnBackInvokedCallback { }"},
	{"android.service.autofill", "public class AutofillService { }"},
	{"android.hardware.serial", "public class SerialManager { }"},
	{"j$.util", "public class DesugarCollections { public static native void use(); }"},
	{"absent", "public class Worker extends Thread { }"},
}

func (e entry) pkg() string { return "org.example." + strings.ReplaceAll(e.title[0], "-", "_") }

// all returns the rest of the lines that start with a keyword.
func (e entry) all(keyword string) (texts []string) {
	for _, line := range e.lines {
		if text, found := strings.CutPrefix(line, keyword+" "); found {
			texts = append(texts, strings.ReplaceAll(text, "%", e.pkg()))
		}
	}
	return texts
}

func (e entry) joined(keyword string) string { return strings.Join(e.all(keyword), " ") }

func TestAPIsThatALevelLacks(t *testing.T) {
	recording.Start(t)
	entries := readEntries(t, "testdata/levels.txt")
	var sources []source
	for _, declared := range sdk {
		sources = append(sources, source{pkg: declared[0], text: declared[1]})
	}
	for _, e := range entries {
		main := fmt.Sprintf("public class Main extends Activity { protected void onCreate(Bundle state) { %s } %s }", e.joined("create"), e.joined("members"))
		for _, text := range append(e.all("type"), main) {
			sources = append(sources, source{dex: e.title[0], pkg: e.pkg(), imports: "import android.app.*; import android.os.*;", text: text})
		}
	}
	files := compile(t, sources)
	for _, e := range entries {
		t.Run(e.title[0], func(t *testing.T) {
			components := fmt.Sprintf(`<activity android:name="%s.Main"/>%s`, e.pkg(), e.joined("manifest"))
			dir := cg.WriteDir(t, t.TempDir(), apk("app.apk", manifest(t, 24, components), files[e.title[0]]))
			report := check(t, cldoctor.Options{Inputs: []string{filepath.Join(dir, "app.apk")}})
			if got := headlines(report, len(e.title) == 1); !slices.Equal(got, e.title[1:]) {
				t.Errorf("want %v, got\n%s", e.title[1:], summary(report))
			}
		})
	}
}

func check(t *testing.T, options cldoctor.Options) *model.Report {
	t.Helper()
	report, err := cldoctor.Check(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// headlines returns the severity, the levels and the worst throwable of each finding.
func headlines(report *model.Report, withNotes bool) (words []string) {
	for _, f := range report.Findings {
		if f.Severity == model.Note && !withNotes {
			continue
		}
		words = append(words, string(f.Severity), fmt.Sprintf("%d-%d", f.APILevels[0], f.APILevels[1]))
		if len(f.Failures) > 0 {
			words = append(words, slices.MinFunc(f.Failures, model.CompareFailures).Throws)
		}
	}
	return words
}
