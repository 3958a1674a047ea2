//go:build oracle || field

package jvm

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
)

// onEachJDK runs a test on the releases that the build tags select.
func onEachJDK(t *testing.T, test func(*testing.T, testkit.Java)) {
	t.Helper()
	for _, release := range releases {
		t.Run(fmt.Sprint("jdk", release), func(t *testing.T) { test(t, testkit.JDK(t, release)) })
	}
}

// releases is filled in by the files of each build tag.
var releases []int

var compiling sync.Mutex

// oracleClasses returns the directory with the classes of testdata/oracle.
func oracleClasses(t *testing.T, java testkit.Java) string {
	t.Helper()
	compiling.Lock()
	defer compiling.Unlock()
	out := filepath.Join(testkit.Scratch(), fmt.Sprint("oracle-", java.Release))
	if _, err := os.Stat(filepath.Join(out, "Oracle.class")); err == nil {
		return out
	}
	sources, err := filepath.Glob("testdata/oracle/*.java")
	if err != nil {
		t.Fatal(err)
	}
	return java.CompileFiles(t, out, sources)
}

// answer is what the JVM did when it loaded or ran a class.
type answer struct {
	throws            string
	definedBy, source string
	trace             string
}

// questions collects work for one run of Oracle.java. The answers are empty until ask.
type questions struct {
	script  strings.Builder
	answers []*answer
}

func (q *questions) command(fields ...string) {
	q.script.WriteString(strings.Join(fields, "\t") + "\n")
}

// deploy replaces the loaders with fresh ones. The deployment has no wildcard.
func (q *questions) deploy(d deployment) {
	q.command("reset")
	for _, l := range d.loaders {
		path := make([]string, len(l.path))
		for i, element := range l.path {
			path[i] = d.resolve(element)
		}
		q.command("loader", l.name, l.kind, l.parent, strings.Join(l.parentFirst, ","), testkit.ClassPath(path...))
	}
}

func (q *questions) question(fields ...string) *answer {
	q.command(fields...)
	q.answers = append(q.answers, &answer{})
	return q.answers[len(q.answers)-1]
}

func (q *questions) load(loader, class string) *answer { return q.question("load", loader, class) }

// run starts the entry class once in each of the deployments.
func (q *questions) run(deployments []deployment) []*answer {
	var answers []*answer
	for _, d := range deployments {
		q.deploy(d)
		answers = append(answers, q.question("run", d.loaders[len(d.loaders)-1].name, d.entry))
	}
	return answers
}

// ask runs the JVM. The class path is for a loader of the kind "launcher".
func (q *questions) ask(t *testing.T, java testkit.Java, classPath ...string) {
	t.Helper()
	dir := testkit.WriteFiles(t, t.TempDir(), map[string]string{"questions": q.script.String()})
	args := []string{"-cp", testkit.ClassPath(append(classPath, oracleClasses(t, java))...), "Oracle", "questions", "answers"}
	if java.Release > 8 {
		args = append([]string{"--add-opens=java.base/jdk.internal.loader=ALL-UNNAMED"}, args...)
	}
	if result := java.Run(t, dir, args...); result.Exit != 0 {
		t.Fatalf("the oracle failed: %s%s", result.Stdout, result.Stderr)
	}
	lines := readLines(t, filepath.Join(dir, "answers"))
	if len(lines) != len(q.answers) {
		t.Fatalf("%d answers to %d questions", len(lines), len(q.answers))
	}
	for i, line := range lines {
		fields := strings.SplitN(line, "\t", 4)
		*q.answers[i] = answer{fields[0], fields[1], fields[2], strings.ReplaceAll(fields[3], "\x00", "\n")}
	}
}

func readLines(t *testing.T, path string) []string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
}

// workDir is kept when go test runs with -artifacts. The JVM reports paths without symlinks.
func workDir(t *testing.T) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.ArtifactDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}
