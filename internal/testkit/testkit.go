// Package testkit gives tests their real tools and inputs: pinned downloads,
// JDKs, and the cldoctor binary. Whatever is missing fails the test; nothing skips.
package testkit

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cldoctor/cldoctor/internal/testkit/fetch"
)

// Root returns the root of the checkout.
func Root(t testing.TB) string {
	t.Helper()
	root, err := fetch.Root()
	check(t, err)
	return root
}

// Maven returns the files of artifacts, each named group:artifact:version[:type[:classifier]].
func Maven(t testing.TB, coordinates ...string) []string {
	t.Helper()
	paths, err := fetch.Maven(coordinates...)
	check(t, err)
	return paths
}

// NPM returns the directory with the files of an npm package, named name@version.
func NPM(t testing.TB, name string) string {
	t.Helper()
	dir, err := fetch.NPM(name)
	check(t, err)
	return dir
}

// Conda returns the prefix of a conda-forge package, named name=version=build.
func Conda(t testing.TB, name string) string {
	t.Helper()
	prefix, err := fetch.Conda(name)
	check(t, err)
	return prefix
}

// SparkJars returns the directory that holds the jars of Apache Spark 4.1.2.
func SparkJars(t testing.TB) string {
	t.Helper()
	dir, err := fetch.SparkJars()
	check(t, err)
	return dir
}

// WriteFiles writes text files, by slash-separated name, under dir and returns dir.
func WriteFiles(t testing.TB, dir string, files map[string]string) string {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		check(t, os.WriteFile(path, []byte(content), 0o644))
	}
	return dir
}

// ClassPath joins paths as java's -cp takes them.
func ClassPath(paths ...string) string { return strings.Join(paths, string(os.PathListSeparator)) }

// Command is a program to run.
type Command struct {
	// Program is cldoctor if it is empty.
	Program string
	Args    []string
	Dir     string
	Stdin   string
	// Env holds NAME=VALUE settings on top of the test's environment.
	Env []string
}

// Result is what a program did.
type Result struct {
	Exit           int
	Stdout, Stderr string
}

// longestRun turns a program that hangs into a failure that names it.
const longestRun = 10 * time.Minute

// Run runs the command to its end. Only a failure to start it or to end fails the test.
func (c Command) Run(t testing.TB) Result {
	t.Helper()
	env := os.Environ()
	if c.Program == "" {
		var settings []string
		c.Program, settings = cldoctor(t)
		env = append(env, settings...)
	}
	var stdout, stderr bytes.Buffer
	ctx, cancel := context.WithTimeout(t.Context(), longestRun)
	defer cancel()
	command := exec.CommandContext(ctx, c.Program, c.Args...)
	command.Dir, command.Env = c.Dir, append(env, c.Env...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(c.Stdin), &stdout, &stderr
	var exit *exec.ExitError
	if err := command.Run(); err != nil && (!errors.As(err, &exit) || ctx.Err() != nil) {
		t.Fatalf("running %s: %v", c.Program, cmp.Or(ctx.Err(), err))
	}
	return Result{command.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// Tool runs a program that must succeed, and returns its standard output.
func Tool(t testing.TB, dir, program string, args ...string) string {
	t.Helper()
	result := Command{Program: program, Args: args, Dir: dir}.Run(t)
	if result.Exit != 0 {
		t.Fatalf("%s %s: exit status %d\n%s%s", program, strings.Join(args, " "), result.Exit, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
