package gate

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/model"
	"github.com/cldoctor/cldoctor/report"
)

func TestTranscript(t *testing.T) {
	dir, _ := conflict(t, "1.0")
	const broken, cured = "app.jar lib/legacy-1.0.jar lib/modern-1.0.jar", "app.jar lib/modern-1.0.jar"
	testkit.Golden(t, "testdata/transcript.txt", transcript(t, dir,
		"check --entry app.Main "+broken,
		"--entry app.Main "+cured,
		"check --entry app.Main --format github "+broken,
		"which p.Api "+broken,
		"classes "+broken,
		"graph "+broken,
		"--entry app.Main --write-baseline baseline.json "+broken,
		"--entry app.Main --baseline baseline.json "+cured,
		"",
		"chek app.jar",
		"check --relase 17 app.jar",
		"check --format xml app.jar",
		"check --only duplicate-clas app.jar",
		"check --output report.sarif app.jar",
		"check --baseline none.json app.jar",
		"check --jobs 0 app.jar",
		"diff app.jar",
	))
}

// transcript runs the command lines, and returns them with what each printed.
func transcript(t *testing.T, dir string, lines ...string) string {
	var out strings.Builder
	for _, line := range lines {
		result := testkit.Run(t, dir, strings.Fields(line)...)
		fmt.Fprintf(&out, "$ %s\n%s", strings.TrimSpace("cldoctor "+line), result.Stdout)
		for text := range strings.Lines(result.Stderr) {
			out.WriteString("(stderr) " + text)
		}
		fmt.Fprintf(&out, "(exit status %d)\n\n", result.Exit)
	}
	return out.String()
}

func TestABadInputIsNamedAndTheRestIsChecked(t *testing.T) {
	dir, args := conflict(t, "1.0")
	whole := read(t, dir, "app.jar")
	testkit.WriteFiles(t, dir, map[string]string{"cut.jar": whole[:len(whole)/2], "page.jar": "<!DOCTYPE html><h1>404</h1>", "zero.jar": ""})
	check(t, os.Mkdir(filepath.Join(dir, "empty"), 0o755))
	for input, cause := range map[string]string{
		"cut.jar": "truncated", "page.jar": "HTML", "zero.jar": "file is empty", "missing.jar": "no such file", "empty": "directory is empty",
	} {
		t.Run(input, func(t *testing.T) {
			result := testkit.Run(t, dir, with(args, input, "--fail-on=never")...)
			expect(t, result, 2, "cldoctor: "+input+": ", cause, "error[duplicate-class]")
			r, _ := testkit.Check(t, dir, with(args, input)...)
			if r.Complete || len(r.Problems) != 1 || r.Problems[0].Source != input || r.Count(model.Error) != 1 {
				t.Errorf("got %+v", r)
			}
			for _, command := range [][]string{{"check"}, {"classes"}, {"graph"}, {"which", "p.Api"}, {"diff", "app.jar"}} {
				expect(t, testkit.Run(t, dir, with(command, input)...), 2, input)
			}
		})
	}
}

func TestNoClassIsNeverGreen(t *testing.T) {
	dir := t.TempDir()
	classgen.WriteJar(t, filepath.Join(dir, "sources.jar"), classgen.Text("p/A.java", "class A {}"))
	expect(t, testkit.Run(t, dir, "sources.jar", "--fail-on=never"), 2, "sources.jar", "no class")
}

func TestEveryFormatHasTheSameStatus(t *testing.T) {
	dir, args := conflict(t, "1.0")
	for _, format := range report.Formats() {
		expect(t, testkit.Run(t, dir, with(args, "--format", format)...), 1, "legacy")
		result := testkit.Run(t, dir, with(args, "--format", format, "--fail-on=never", "--output", format+"=out")...)
		if expect(t, result, 0); read(t, dir, "out") != result.Stdout {
			t.Errorf("%s: the file differs from standard output", format)
		}
	}
	expect(t, testkit.Run(t, dir, with(args, "--fail-on=never", "--output=json=no/folder.json")...), 2, "cannot write no/folder.json")
}

func TestFailOn(t *testing.T) {
	dir, args := conflict(t, "1.0")
	writeApp(t, dir, "kept") // the copies still differ, which is a warning
	for level, exit := range map[string]int{"error": 0, "warning": 1, "note": 1, "never": 0} {
		expect(t, testkit.Run(t, dir, with(args, "--fail-on", level)...), exit, "warning[duplicate-class]")
	}
}

// crowd writes jars whose classes overlap and call each other, and some that cannot be read.
func crowd(t testing.TB) string {
	dir := t.TempDir()
	for jar := range 24 {
		var entries []classgen.Entry
		for n := jar * 10; n < jar*10+12+jar%3*6; n++ {
			callee := fmt.Sprintf("p%d.C%d", (n+25)/10, n+25)
			entries = append(entries, classgen.New(fmt.Sprintf("p%d.C%d", n/10, n)).
				Method(classgen.Public|classgen.Static, fmt.Sprint("m", jar%2), "()V", classgen.CallStatic(callee, "m0", "()V")))
		}
		classgen.WriteJar(t, filepath.Join(dir, "lib", fmt.Sprintf("part%c.jar", 'a'+jar)), entries...)
	}
	return testkit.WriteFiles(t, dir, map[string]string{"lib/bad1.jar": "<html>", "lib/bad2.jar": "PK"})
}

func TestJobsAndCacheChangeNoByte(t *testing.T) {
	dir := crowd(t)
	outputs := func(options ...string) map[string]string {
		args := with(options, "--all", "lib/*")
		for _, format := range report.Formats() {
			args = append(args, "--output="+format+"=out."+format)
		}
		result := testkit.Run(t, dir, args...)
		expect(t, result, 2, "[duplicate-class]", "[missing-class]")
		got := map[string]string{"stderr": result.Stderr, "classes": testkit.Run(t, dir, with(options, "classes", "lib/*")...).Stdout}
		for _, format := range report.Formats() {
			got[format] = read(t, dir, "out."+format)
		}
		return got
	}
	want := outputs("--jobs=1", "--no-cache")
	for _, jobs := range []string{"2", "3", "16", "64"} {
		for name, got := range outputs("--jobs="+jobs, "--cache-dir=cache") {
			if got != want[name] || got == "" {
				t.Errorf("%s differs with %s jobs", name, jobs)
			}
		}
	}
	testkit.ValidateReport(t, want["json"])
}

const hostile = "<script>alert(1)<script>`\n::error::forged\x1b]0"

// hostileConflict has the name in a class, a method, a file and coordinates.
func hostileConflict(t testing.TB) (dir string, args []string) {
	dir = t.TempDir()
	class, jar := "p.A"+hostile, "old"+hostile+".jar"
	classgen.WriteJar(t, filepath.Join(dir, "app.jar"), classgen.New("app.Main").Main(classgen.CallStatic(class, "m`\x1b", "()V")))
	classgen.WriteJar(t, filepath.Join(dir, jar), classgen.New(class), classgen.Pom("g", "old", "1<script>\x1b"))
	classgen.WriteJar(t, filepath.Join(dir, "new.jar"), classgen.New(class).Method(classgen.Public|classgen.Static, "m`\x1b", "()V"))
	return dir, []string{"--entry=app.Main", "app.jar", jar, "new.jar", "missing" + hostile}
}

func TestNamesStayText(t *testing.T) {
	dir, args := hostileConflict(t)
	commands := [][]string{{"classes"}, {"graph"}, {"graph", "--format=dot"}, {"graph", "--format=mermaid"}, {"which", "p.A" + hostile}}
	for _, format := range report.Formats() {
		commands = append(commands, []string{"check", "--all", "--format=" + format})
	}
	for _, command := range commands {
		result := testkit.Run(t, dir, with(command, args...)...)
		expect(t, result, 2, "forged")
		output := result.Stdout + result.Stderr
		if strings.Contains(output, "\n::error::forged") || strings.ContainsFunc(output, func(r rune) bool { return r != '\n' && r != '\t' && !unicode.IsPrint(r) }) {
			t.Errorf("%q has a command or a control character:\n%q", command, output)
		}
		if format := command[len(command)-1]; (format == "--format=html" || format == "--format=markdown") && strings.Contains(result.Stdout, "<script>") {
			t.Errorf("%s has a script", format)
		}
	}
}

func TestVersionAndCompletion(t *testing.T) {
	expect(t, testkit.Run(t, "", "--version"), 0, "cldoctor ")
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		expect(t, testkit.Run(t, "", "completion", shell), 0, "__complete")
	}
	expect(t, testkit.Run(t, "", "__complete", "check", "--format", ""), 0, "sarif\n")
	expect(t, testkit.Run(t, "", "__complete", "check", "--only", "missing-class,"), 0, "missing-class,duplicate-class")
}
