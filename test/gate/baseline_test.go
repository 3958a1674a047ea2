package gate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

// storedBaseline was written for conflict(t, "1.0"). Teams have committed its
// like, so a change that needs it rewritten breaks their gates.
func storedBaseline(t *testing.T) string {
	path, err := filepath.Abs("testdata/baseline-1.json")
	check(t, err)
	return "--baseline=" + path
}

func TestABaselineOutlivesVersionsAndCheckouts(t *testing.T) {
	var written []string
	for _, version := range []string{"1.0", "2.1-SNAPSHOT"} {
		dir, args := conflict(t, version)
		expect(t, testkit.Run(t, dir, with(args, storedBaseline(t))...), 0, "no new findings; 1 in the baseline")
		expect(t, testkit.Run(t, dir, with(args, "--write-baseline=new.json")...), 0, "accepted 1 finding")
		written = append(written, read(t, dir, "new.json"))
	}
	if written[0] != written[1] {
		t.Errorf("the baselines differ:\n%s\n%s", written[0], written[1])
	}
}

func TestABaselineFailsAgain(t *testing.T) {
	dir, args := conflict(t, "1.0")
	third := writeLibrary(t, dir, "fork", "1.0", api("other"))
	expect(t, testkit.Run(t, dir, with(args, third, storedBaseline(t))...), 1, "fork-1.0.jar")

	writeApp(t, dir, "added", "unused")
	expect(t, testkit.Run(t, dir, with(args, storedBaseline(t))...), 1, "this failure is new", "unused")

	writeApp(t, dir, "kept")
	expect(t, testkit.Run(t, dir, with(args, "--write-baseline=mild.json")...), 0)
	writeApp(t, dir, "added")
	expect(t, testkit.Run(t, dir, with(args, "--baseline=mild.json")...), 1, "it was only a warning")
}

func TestAnIncompleteScanKeepsTheOldBaseline(t *testing.T) {
	dir, args := conflict(t, "1.0")
	old := read(t, "testdata/baseline-1.json")
	testkit.WriteFiles(t, dir, map[string]string{"baseline.json": old})
	expect(t, testkit.Run(t, dir, with(args, "missing.jar", "--write-baseline=baseline.json")...), 2, "baseline.json was not written")
	if read(t, dir, "baseline.json") != old {
		t.Error("it was replaced")
	}
}

const ignoreEntry = "[[ignore]]\nrule = \"duplicate-class\"\nclasses = [\"p.**\"]\n"

func TestIgnoreEntries(t *testing.T) {
	dir, args := conflict(t, "1.0")
	testkit.WriteFiles(t, dir, map[string]string{"cldoctor.toml": ignoreEntry})
	expect(t, testkit.Run(t, dir, args...), 2, "cldoctor.toml:1", "reason")
	testkit.WriteFiles(t, dir, map[string]string{"cldoctor.toml": ignoreEntry + "reason = \"known\"\n"})
	expect(t, testkit.Run(t, dir, args...), 0, "1 ignored")
	for _, format := range []string{"text", "markdown", "github"} {
		expect(t, testkit.Run(t, dir, with(args, "--format", format)...), 0, "ignored error (duplicate-class)", "needs a method")
	}
	expect(t, testkit.Run(t, dir, "app.jar", "lib/modern-1.0.jar", storedBaseline(t)), 0, "cldoctor.toml:1: this ignore entry", "this baseline entry")
}

func TestFilesFromWindowsGiveTheSameResult(t *testing.T) {
	dir, args := conflict(t, "1.0")
	files := map[string]string{"baseline.json": read(t, "testdata/baseline-1.json"), "config.toml": ignoreEntry + "reason = \"déjà vu\"\n"}
	results := func(encode func(string) string) (output string) {
		for name, text := range files {
			testkit.WriteFiles(t, dir, map[string]string{name: encode(text)})
		}
		for _, flag := range []string{"--baseline=baseline.json", "--config=config.toml"} {
			result := testkit.Run(t, dir, with(args, flag, "--format=json")...)
			expect(t, result, 0)
			output += result.Stdout
		}
		return output
	}
	withBOM := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
	asUTF16 := func(text string) string {
		var data []byte
		for _, unit := range utf16.Encode([]rune(withBOM(text))) {
			data = append(data, byte(unit), byte(unit>>8))
		}
		return string(data)
	}
	if want := results(strings.Clone); results(withBOM) != want || results(asUTF16) != want {
		t.Error("the reports differ")
	}
}

func TestDiff(t *testing.T) {
	dir := t.TempDir()
	main := classgen.New("app.Main").Main(classgen.CallStatic("p.Api", "added", "()V"))
	// Each release is written as a directory of jars, as a war and as a report.
	for release, libraries := range map[string]map[string]*classgen.Class{
		"clean":  {"modern-1.0.jar": api("added")},
		"broken": {"modern-1.1.jar": api("added"), "legacy-1.0.jar": api()},
		"bumped": {"modern-2.0.jar": api("added"), "legacy-1.5.jar": api()},
	} {
		classgen.WriteJar(t, filepath.Join(dir, release, "app.jar"), main)
		war := []classgen.Entry{classgen.Under("WEB-INF/classes/", main)}
		for name, class := range libraries {
			classgen.WriteJar(t, filepath.Join(dir, release, name), class)
			war = append(war, classgen.Nested("WEB-INF/lib/"+name, class))
		}
		classgen.WriteJar(t, filepath.Join(dir, release+".war"), war...)
		result := testkit.Run(t, dir, "--format=json", "--entry=app.Main", release)
		check(t, os.WriteFile(filepath.Join(dir, release+".json"), []byte(result.Stdout), 0o644))
	}
	for _, forms := range [][2]string{{"", ""}, {".war", ".war"}, {".json", ".json"}, {".json", ""}} {
		diff := func(older, newer string, more ...string) testkit.Result {
			return testkit.Run(t, dir, with(more, "diff", "--entry=app.Main", older+forms[0], newer+forms[1])...)
		}
		expect(t, diff("clean", "broken"), 1, "added error[duplicate-class]")
		expect(t, diff("broken", "bumped"), 0, "0 removed; 1 unchanged")
		expect(t, diff("bumped", "clean"), 0, "removed error[duplicate-class]")
		testkit.ValidateReport(t, diff("bumped", "clean", "--format=json").Stdout)
	}
	testkit.WriteFiles(t, dir, map[string]string{"other.json": `{"name": "x"}`})
	expect(t, testkit.Run(t, dir, "diff", "other.json", "clean"), 2, "other.json: not a report")
}

func TestNotesGoIntoABaselineOnlyWhereTheyFail(t *testing.T) {
	library := classgen.New("p.Lib")
	dir := classgen.WriteDir(t, t.TempDir(), classgen.Nested("a.jar", library), classgen.Nested("b.jar", library))
	expect(t, testkit.Run(t, dir, "a.jar", "b.jar", "--write-baseline=quiet.json"), 0, "accepted 0 findings")
	expect(t, testkit.Run(t, dir, "a.jar", "b.jar", "--baseline=quiet.json", "--fail-on=note"), 1)
	expect(t, testkit.Run(t, dir, "a.jar", "b.jar", "--write-baseline=strict.json", "--fail-on=note"), 0, "accepted 1 finding")
	expect(t, testkit.Run(t, dir, "a.jar", "b.jar", "--baseline=strict.json", "--fail-on=note"), 0)
}
