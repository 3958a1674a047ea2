//go:build oracle || field

package gate

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/droid"
)

func TestAnInstalledBinaryChecksAnAPKWithoutJava(t *testing.T) {
	dir := t.TempDir()
	install := testkit.Command{Program: "go", Args: []string{"install", "./cmd/cldoctor"}, Dir: testkit.Root(t), Env: []string{"GOBIN=" + dir}}
	expect(t, install.Run(t), 0)
	check(t, os.Symlink(droid.RealApps(t).Server, filepath.Join(dir, "server.apk")))

	// With no PATH, JAVA_HOME or HOME there is no Java to find, and no cache folder either.
	command := exec.CommandContext(t.Context(), filepath.Join(dir, "cldoctor"), "server.apk", "--all", "--fail-on=never")
	command.Dir, command.Env = dir, []string{}
	output, err := command.CombinedOutput()
	if err != nil || !strings.Contains(string(output), "[shadowed-core-class]") || !strings.Contains(string(output), "org.w3c.dom") {
		t.Errorf("got %v:\n%s", err, output)
	}
}
