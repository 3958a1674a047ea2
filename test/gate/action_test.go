//go:build oracle || field

package gate

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/sarifschema"
	"github.com/cldoctor/cldoctor/model"
	"github.com/cldoctor/cldoctor/report"
)

// This gives the action's scripts the variables and files that a runner would.
func TestActionScripts(t *testing.T) {
	dir, args := conflict(t, "1.0")
	runner, action := t.TempDir(), filepath.Join(testkit.Root(t), "integrations", "github-action")
	step := func(script string, env ...string) testkit.Result {
		testkit.WriteFiles(t, runner, map[string]string{"output": "", "summary": ""})
		return testkit.Command{Program: "bash", Args: []string{filepath.Join(action, script)}, Dir: dir, Env: with(env,
			"RUNNER_TEMP="+runner, "GITHUB_ACTION_PATH="+action, "GITHUB_PATH="+runner+"/path",
			"GITHUB_OUTPUT="+runner+"/output", "GITHUB_STEP_SUMMARY="+runner+"/summary")}.Run(t)
	}
	expect(t, step("install.sh"), 0)
	run := func(failOn string, paths ...string) testkit.Result {
		return step("check.sh", "PATH="+strings.TrimSpace(read(t, runner, "path"))+":"+os.Getenv("PATH"), "INPUT_FAIL_ON="+failOn,
			"INPUT_ARGUMENTS=--entry=app.Main\r\n\n--no-cache\n", "INPUT_PATHS="+strings.Join(paths, "\n"))
	}
	expect(t, run("error", args[2:]...), 1, "::error file=build.gradle,line=2,")
	_, log, _ := strings.Cut(read(t, runner, "output"), "sarif=")
	check(t, sarifschema.Validate(read(t, strings.TrimSpace(log))))
	if summary := read(t, runner, "summary"); !strings.HasPrefix(summary, "## cldoctor: 1 error") {
		t.Errorf("the summary is %q", summary)
	}
	expect(t, run("never", "app.jar", "lib/*"), 0, "::error file=")
	expect(t, run("never", "app.jar", "no $(such) file.jar"), 2, "no $(such) file.jar: no such file")
	if strings.Contains(read(t, runner, "output"), "sarif=") {
		t.Error("an incomplete scan is offered for upload")
	}
}

func TestTheLogsOfManyModulesFitOneUpload(t *testing.T) {
	const modules, notes = 21, 1250
	dir, logs := t.TempDir(), []string{}
	for i := range modules + 1 {
		r := &model.Report{Complete: i < modules}
		for n := range notes + 1 {
			r.Findings = append(r.Findings, model.Finding{Rule: "r", Severity: model.Note, Message: "m", Deployable: "app", Fingerprint: fmt.Sprint(i, n)})
		}
		r.Findings[0].Severity = model.Error
		var log strings.Builder
		check(t, report.Write(&log, "sarif", r, report.Options{Category: fmt.Sprint(i), Root: dir}))
		logs = append(logs, fmt.Sprint(i, ".sarif"))
		testkit.WriteFiles(t, dir, map[string]string{logs[i]: log.String()})
	}
	script := filepath.Join(testkit.Root(t), "integrations", "github-action", "merge-sarif.sh")
	testkit.Tool(t, dir, "bash", with([]string{script, "all"}, logs[:modules]...)...)
	const counts = `[(.runs | length), (.runs[0].results | length, (map(select(.level == "error")) | length))]`
	if got := testkit.Tool(t, dir, "jq", "-c", counts, "all"); got != "[1,25000,21]\n" {
		t.Errorf("runs, results and errors: %s", got)
	}
	testkit.Tool(t, dir, "bash", script, "two", logs[0], logs[1])
	check(t, sarifschema.Validate(read(t, dir, "two")))
	for _, some := range [][]string{nil, logs[modules-1:]} {
		testkit.Tool(t, dir, "bash", with([]string{script, "none"}, some...)...)
		if _, err := os.Stat(filepath.Join(dir, "none")); err == nil {
			t.Errorf("%s is offered for upload", some)
		}
	}
}
