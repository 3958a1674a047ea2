//go:build oracle || field

package gate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/sarifschema"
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
