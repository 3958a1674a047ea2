package android

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/internal/testkit/droid"
	"github.com/cldoctor/cldoctor/internal/testkit/recording"
	"github.com/cldoctor/cldoctor/model"
)

// manifest is an AndroidManifest.xml. Its zero value has one activity, com.acme.Main, and minSdk 21.
type manifest struct {
	pkg         string
	min, target int
	// attributes go on <manifest> and appAttributes on <application>; head goes before that and body into it.
	attributes, appAttributes, head, body string
}

const mainActivity = `<activity android:name="com.acme.Main"/>`

func (m manifest) String() string {
	if m.pkg == "" {
		m.pkg = "com.acme"
	}
	if m.body == "" {
		m.body = mainActivity
	}
	if m.target == 0 {
		m.target = 34
	}
	return fmt.Sprintf(`<manifest xmlns:android="http://schemas.android.com/apk/res/android" package=%q %s>
<uses-sdk android:minSdkVersion="%d" android:targetSdkVersion="%d"/>%s<application %s>%s</application></manifest>`,
		m.pkg, m.attributes, max(m.min, 21), m.target, m.head, m.appAttributes, m.body)
}

const noComponents = " "

// apk returns the entries of an APK.
func apk(t *testing.T, m manifest, dexFiles ...[]byte) []cg.Entry {
	t.Helper()
	return append(numbered("", dexFiles), cg.File{Name: "AndroidManifest.xml", Data: droid.Manifest(t, m.String())})
}

// module returns the entries of a module of an app bundle.
func module(t *testing.T, name string, m manifest, dexFiles ...[]byte) []cg.Entry {
	t.Helper()
	return append(numbered(name+"/dex/", dexFiles), cg.File{Name: name + "/manifest/AndroidManifest.xml", Data: droid.ProtoManifest(t, m.String())})
}

func numbered(folder string, dexFiles [][]byte) []cg.Entry {
	var entries []cg.Entry
	for i, data := range dexFiles {
		name := fmt.Sprintf("classes%d.dex", i+1)
		if i == 0 {
			name = "classes.dex"
		}
		entries = append(entries, cg.File{Name: folder + name, Data: data})
	}
	return entries
}

// activity runs the statements in onResume.
func activity(name string, body ...cg.Op) *cg.Class {
	return cg.New(name).Extends("android.app.Activity").Constructor().Method(cg.Protected, "onResume", "()V", body...)
}

// utility has static methods with no parameters.
func utility(name string, methods ...string) *cg.Class {
	c := cg.New(name).Constructor()
	for _, method := range methods {
		c.Method(cg.Public|cg.Static, method, "()V")
	}
	return c
}

func call(class, method string) cg.Op { return cg.CallStatic(class, method, "()V") }

// workspace is a directory in which a test writes its inputs and runs cldoctor.
type workspace struct {
	*testing.T
	dir string
}

// newWorkspace is for our own fixtures, on which the tools' outputs are recorded.
func newWorkspace(t *testing.T) workspace {
	t.Helper()
	recording.Start(t)
	return liveWorkspace(t)
}

// liveWorkspace is for third-party files, and needs the build tag oracle.
func liveWorkspace(t *testing.T) workspace {
	t.Helper()
	t.Parallel()
	return workspace{t, t.TempDir()}
}

func (w workspace) path(name string) string { return filepath.Join(w.dir, name) }

func (w workspace) zip(name string, entries ...[]cg.Entry) {
	w.Helper()
	cg.WriteJar(w, w.path(name), slices.Concat(entries...)...)
}

func (w workspace) write(name, content string) {
	w.Helper()
	testkit.WriteFiles(w, w.dir, map[string]string{name: content})
}

func (w workspace) dex(classes ...cg.Entry) []byte {
	w.Helper()
	return droid.Dex(w, classes...)
}

func files(entries ...cg.Entry) []cg.Entry { return entries }

// want describes a finding. Fields that are left out are not compared.
type want struct {
	rule     string
	severity model.Severity
	// levels is the lowest and the highest, as in "21-27".
	levels  string
	classes []string
	// failure is part of "Throws class.member".
	failure string
	// says has parts of the message, the notes or the fix; omits has what none of them may say.
	says, omits []string
}

func wording(f model.Finding) string {
	parts := append([]string{f.Message}, f.Notes...)
	if f.Fix != nil {
		parts = append(parts, f.Fix.Text)
	}
	return strings.Join(parts, "\n")
}

func (want want) matches(f model.Finding) bool {
	said := func(part string) bool { return strings.Contains(wording(f), part) }
	return f.Rule == want.rule && f.Severity == want.severity &&
		(want.levels == "" || len(f.APILevels) == 2 && want.levels == fmt.Sprintf("%d-%d", f.APILevels[0], f.APILevels[1])) &&
		(want.classes == nil || slices.Equal(f.Classes, want.classes)) &&
		(want.failure == "" || slices.ContainsFunc(f.Failures, func(failure model.Failure) bool {
			return strings.Contains(failure.Throws+" "+failure.Class+"."+failure.Member, want.failure)
		})) &&
		!slices.ContainsFunc(want.says, func(part string) bool { return !said(part) }) && !slices.ContainsFunc(want.omits, said)
}

// check runs cldoctor with the words of args, and requires exactly these findings.
func (w workspace) check(args string, wanted ...want) *model.Report {
	w.Helper()
	return w.compare(strings.Fields(args), model.Note, wanted)
}

// checkErrors is check for real libraries, whose lesser findings are left aside.
func (w workspace) checkErrors(args []string, wanted ...want) *model.Report {
	w.Helper()
	return w.compare(args, model.Error, wanted)
}

func (w workspace) compare(args []string, lowest model.Severity, wanted []want) *model.Report {
	w.Helper()
	report, exit := testkit.Check(w, w.dir, args...)
	rest := slices.DeleteFunc(slices.Clone(report.Findings), func(f model.Finding) bool { return f.Severity.Rank() < lowest.Rank() })
	wantExit, failed := 0, false
	fail := func(format string, values ...any) {
		w.Helper()
		w.Errorf("check %s: %s", strings.Join(args, " "), fmt.Sprintf(format, values...))
		failed = true
	}
	for _, want := range wanted {
		if want.severity == model.Error {
			wantExit = 1
		}
		if i := slices.IndexFunc(rest, want.matches); i >= 0 {
			rest = slices.Delete(rest, i, i+1)
		} else {
			fail("no finding is like %+v", want)
		}
	}
	if len(rest) > 0 || exit != wantExit {
		fail("%d unexpected findings, and exit status %d", len(rest), exit)
	}
	fingerprints := map[string]bool{}
	for _, f := range report.Findings {
		if fingerprints[f.Fingerprint] {
			fail("two findings have the fingerprint %s", f.Fingerprint)
		}
		fingerprints[f.Fingerprint] = true
	}
	if failed {
		result := testkit.Run(w, w.dir, append([]string{"check", "--all"}, args...)...)
		w.Log("\n" + result.Stdout + result.Stderr)
	}
	return report
}

// refuses requires exit status 2, with the parts in the output.
func (w workspace) refuses(args string, parts ...string) {
	w.Helper()
	result := testkit.Run(w, w.dir, append([]string{"check"}, strings.Fields(args)...)...)
	output := result.Stdout + result.Stderr
	if result.Exit != 2 || slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(strings.Join(strings.Fields(output), " "), part) }) {
		w.Errorf("check %s: exit status %d, want 2 and %q:\n%s", args, result.Exit, parts, output)
	}
}

// source returns where a loader gets a class on the highest level; empty if it does not.
func (w workspace) source(args, loader, class string) string {
	w.Helper()
	for _, row := range testkit.Classes(w, w.dir, strings.Fields(args)...) {
		if row.Loader == loader && row.Class == class {
			return row.Source
		}
	}
	w.Fatalf("classes %s has no row for %s in %s", args, class, loader)
	return ""
}

func (w workspace) requireNote(report *model.Report, part string) {
	w.Helper()
	if notes := report.Deployables[0].Notes; !strings.Contains(strings.Join(notes, "\n"), part) {
		w.Errorf("the notes are %q, want one with %q", notes, part)
	}
}

func mentions(report *model.Report, class string) bool {
	return slices.ContainsFunc(report.Findings, func(f model.Finding) bool { return slices.Contains(f.Classes, class) })
}
