//go:build oracle || field

package gate

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/sarifschema"
)

// objections returns what Microsoft's validator, with GitHub's rules, says against the logs.
func objections(t *testing.T, dir string, logs ...string) []json.RawMessage {
	validator := filepath.Join(testkit.NPM(t, "@microsoft/sarif-multitool-linux@5.7.0"), "Sarif.Multitool")
	check(t, os.Chmod(validator, 0o755))
	settings, err := filepath.Abs("testdata/github-rules.xml")
	check(t, err)
	result := testkit.Command{
		Program: validator, Dir: dir, Env: []string{"DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1"},
		Args: with(append([]string{"validate"}, logs...), "--rule-kind", "Sarif;Ghas", "--config", settings, "--output", "verdict.json", "--log", "ForceOverwrite"),
	}.Run(t)
	expect(t, result, 0) // whatever it finds
	var verdict struct {
		Runs []struct{ Results []json.RawMessage }
	}
	check(t, json.Unmarshal([]byte(strings.TrimPrefix(read(t, dir, "verdict.json"), "\ufeff")), &verdict))
	return verdict.Runs[0].Results
}

func TestMicrosoftsValidatorAcceptsTheSARIF(t *testing.T) {
	dir, args := conflict(t, "1.0")
	hostileDir, hostileArgs := hostileConflict(t)
	logs := map[string]string{
		"conflict.sarif": testkit.Run(t, dir, with(args, "--format=sarif", "--sarif-category=app")...).Stdout,
		"accepted.sarif": testkit.Run(t, dir, with(args, "--format=sarif", "--show-accepted", storedBaseline(t))...).Stdout,
		"stale.sarif":    testkit.Run(t, dir, "app.jar", "lib/modern-1.0.jar", "--format=sarif", storedBaseline(t)).Stdout,
		"crowd.sarif":    testkit.Run(t, crowd(t), "lib/*", "--format=sarif").Stdout,
		"hostile.sarif":  testkit.Run(t, hostileDir, with(hostileArgs, "--format=sarif")...).Stdout,
	}
	var names []string
	for name, log := range logs {
		check(t, sarifschema.Validate(log))
		names = append(names, name)
	}
	if found := objections(t, testkit.WriteFiles(t, t.TempDir(), logs), names...); len(found) > 0 {
		t.Errorf("%s", found)
	}
	// Silence counts only if the validator can speak.
	spoilt := map[string]string{"spoilt.sarif": strings.Replace(logs["conflict.sarif"], `"build.gradle"`, `"jar:file:/a.jar!/b"`, 1)}
	if len(objections(t, testkit.WriteFiles(t, t.TempDir(), spoilt), "spoilt.sarif")) == 0 {
		t.Error("the validator accepts a jar: URI")
	}
}
