//go:build unix

package gate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/report"
)

func TestNoOutputReplacesAFileOfTheUser(t *testing.T) {
	dir, args := conflict(t, "1.0")
	expect(t, testkit.Run(t, dir, with(args, "--write-baseline=b.json", "--output=json=report.json", "--output=text=report.txt", "--output=markdown=report.md")...), 0)
	baseline := read(t, dir, "b.json")
	testkit.WriteFiles(t, dir, map[string]string{
		"boot.jar": "#!/bin/bash\nexit\n" + read(t, dir, "app.jar"), "pom.xml": "<project/>", "empty.toml": "", "empty.jar": "", "hollow/empty.jar": "",
		"rules.toml": ignoreEntry + "reason = 'x'\n", "info.json": `{"schema": 1, "class_path": []}`,
		"merged.json":  strings.Replace(baseline, "    {", "<<<<<<< HEAD\n    {", 1),
		"doubled.json": strings.Replace(baseline, `"contest"`, `"reason": "ours", "reason": "theirs", "contest"`, 1),
		"remarks.json": strings.Replace(baseline, `"contest"`, `"ticket": "T-1", "contest"`, 1),
		"future.json":  `{"version": 99, "entries": []}`,
		"ci.log":       "building\n" + read(t, dir, "report.txt"), "notes.md": read(t, dir, "report.md") + "\nMy notes\n",
	})
	check(t, os.Symlink("pom.xml", filepath.Join(dir, "link.sarif")))
	for _, c := range []struct{ file, line, why string }{
		{"boot.jar", "-o json=boot.jar boot.jar", "an input"},
		{"boot.jar", "-o json=boot.jar", "not a report"},
		{"pom.xml", "-o sarif=link.sarif", "not a report"},
		{"info.json", "-o json=info.json", "not a report"},
		{"ci.log", "-o text=ci.log", "not a report"},
		{"notes.md", "-o markdown=notes.md", "not a report"},
		{"b.json", "--baseline b.json -o json=b.json", "an input"},
		{"b.json", "-o json=b.json", "not a report"},
		{"empty.toml", "--config empty.toml -o text=./empty.toml", "an input"},
		{"empty.jar", "empty.jar --write-baseline empty.jar", "an input"},
		{"hollow/empty.jar", "hollow/* -o json=hollow/empty.jar", "an input"},
		{"rules.toml", "--write-baseline rules.toml", "not a baseline"},
		{"report.json", "--write-baseline report.json", "not a baseline"},
		{"merged.json", "--write-baseline merged.json", "merged.json:4"},
		{"doubled.json", "--write-baseline doubled.json", `"reason" twice`},
		{"remarks.json", "--write-baseline remarks.json", `"ticket"`},
		{"future.json", "--write-baseline future.json", "upgrade cldoctor"},
		{"report.json", "diff report.json app.jar -o json=report.json", "an input"},
		{"pom.xml", "init --force --config pom.xml app.jar", "not a config"},
		{"boot.jar", "init --force --config boot.jar boot.jar", "not a config"},
		{"rules.toml", "init --config rules.toml app.jar", "--force replaces it"},
	} {
		before, line := read(t, dir, c.file), strings.Fields(c.line)
		if line[0] != "init" && line[0] != "diff" {
			line = with(args, line...)
		}
		if expect(t, testkit.Run(t, dir, line...), 2, "will not replace", c.why); read(t, dir, c.file) != before {
			t.Errorf("%s: the file has changed", c.line)
		}
	}
	expect(t, testkit.Run(t, dir, with(args, "--write-baseline=new", "-o", "json="+filepath.Join(dir, "new"))...), 2, "two outputs")
	expect(t, testkit.Run(t, dir, "init", "--force", "--config=rules.toml", "app.jar"), 0, "wrote rules.toml")
	expect(t, testkit.Run(t, dir, with(args, "--write-baseline=b.json", "--baseline=b.json")...), 0)
}

func TestEveryReportCanBeReplaced(t *testing.T) {
	dir, args := conflict(t, "1.0")
	hostileDir, hostileArgs := hostileConflict(t)
	testkit.WriteFiles(t, dir, map[string]string{"ignore.toml": ignoreEntry + "reason = 'x'\n"})
	for _, format := range report.Formats() {
		outputs := []string{testkit.Run(t, hostileDir, with(hostileArgs, "--format", format)...).Stdout}
		for _, line := range [][]string{
			args, with(args, storedBaseline(t)), with(args, "--config=ignore.toml", "--show-accepted"), {"lib/modern-1.0.jar"}, {"app.jar"},
			{"lib/modern-1.0.jar", storedBaseline(t)}, {"missing.jar"}, {"diff", "lib", "app.jar"}, {"diff", "lib", "lib"},
		} {
			outputs = append(outputs, testkit.Run(t, dir, with(line, "--format", format)...).Stdout)
		}
		for _, output := range outputs {
			if !report.Recognise(output) || !report.Recognise(strings.ReplaceAll(output, "\n", "\r\n")) || report.Recognise(output+"\nmore") {
				t.Errorf("%s:\n%.600s\n...%s", format, output, output[max(0, len(output)-200):])
			}
		}
	}
}

func TestStreamsAreWrittenTo(t *testing.T) {
	dir, args := conflict(t, "1.0")
	for script, want := range map[string]string{
		`"$@" -o github=/dev/stdout`:                    "::error file=",
		`"$@" -o github=ci.log`:                         "::error file=",
		`"$@" -o github=/dev/stderr 2>&1 >/dev/null`:    "::error file=",
		`"$@" -o github=/dev/fd/7 7>&1 >/dev/null 2>&1`: "::error file=",
		`"$@" --write-baseline=/dev/stdout`:             `"entries"`,
	} {
		testkit.Command{Program: "sh", Dir: dir, Args: with([]string{"-c", "{ echo before; " + script + "; echo after; } >>ci.log", "sh", testkit.Binary(t)}, args...)}.Run(t)
		if log := read(t, dir, "ci.log"); !strings.HasPrefix(log, "before\n") || !strings.Contains(log, want) || !strings.HasSuffix(log, "after\n") {
			t.Errorf("%s:\n%s", script, log)
		}
		check(t, os.Remove(filepath.Join(dir, "ci.log")))
	}
	testkit.ValidateReport(t, testkit.Run(t, dir, with(args, "-o", "json=-")...).Stdout)
	expect(t, testkit.Run(t, dir, "init", "--config=/dev/stdout", "app.jar"), 0, `"app.jar"`)
	if _, err := os.Stat(filepath.Join(dir, "-")); err == nil {
		t.Error("there is a file named -")
	}
}
