//go:build linux

package gate

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

const twoGigabytes = "ulimit -v 2097152"

// under runs the real binary after a line of the shell.
func under(t *testing.T, setting, dir string, args ...string) testkit.Result {
	t.Helper()
	shell := []string{"-c", setting + ` && exec "$0" "$@"`, testkit.Binary(t), "check", "--no-cache"}
	return testkit.Command{Program: "sh", Args: with(shell, args...), Dir: dir}.Run(t)
}

func TestLargeInputsThatNeedLittleMemoryPass(t *testing.T) {
	dir := t.TempDir()
	var jars []classgen.Entry
	for i := range 3 {
		jars = append(jars, classgen.Padded(fmt.Sprintf("WEB-INF/lib/l%d.jar", i), 1000, classgen.New(fmt.Sprint("p.A", i))))
	}
	classgen.WriteJar(t, filepath.Join(dir, "a.war"), jars...)
	expect(t, under(t, twoGigabytes, dir, "a.war"), 0, "3 classes")
	classgen.WriteJar(t, filepath.Join(dir, "a.jar"), classgen.New("p.A"), classgen.Zeros("model.bin", 9000))
	expect(t, under(t, twoGigabytes, dir, "a.jar"), 0, "1 class")
}

func TestAnInputPastTheBudgetIsNamed(t *testing.T) {
	dir := t.TempDir()
	classgen.WriteJar(t, filepath.Join(dir, "a.jar"), classgen.New("p.A"), classgen.Zeros("META-INF/services/p.A", 1000))
	for setting, follows := range map[string]string{twoGigabytes: "ulimit -v", "ulimit -d 1000000": "ulimit -d"} {
		expect(t, under(t, setting, dir, "a.jar", "--fail-on=never"), 2, "a.jar!/META-INF/services/p.A", "--max-memory", follows)
	}
}

func TestARunPastTheBudgetWritesNoReport(t *testing.T) {
	dir := t.TempDir()
	var classes []classgen.Entry
	for i := range 10_000 {
		class := classgen.New(fmt.Sprint("p.C", i))
		for m := range 10 {
			class.Method(classgen.Public|classgen.Static, fmt.Sprint("m", i, "_", m), "()V", classgen.CallStatic(fmt.Sprint("q.C", i), fmt.Sprint("m", m), "()V"))
		}
		classes = append(classes, class)
	}
	classgen.WriteJar(t, filepath.Join(dir, "a.jar"), classes...)
	result := under(t, "true", dir, "a.jar", "--fail-on=never", "--max-memory=30M", "--format=json", "-o", "sarif=a.sarif")
	expect(t, result, 2, "30 MB", "raise --max-memory")
	if files, _ := os.ReadDir(dir); result.Stdout != "" || len(files) != 1 {
		t.Errorf("it wrote %v and %.200q", files, result.Stdout)
	}
	expect(t, under(t, "export GOMEMLIMIT=30MiB", dir, "a.jar", "--fail-on=never"), 0)
}
