package testkit

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit/fetch"
)

// Java is a JDK.
type Java struct {
	Release int
	Home    string
}

// JDK returns JDK 8, 11, 17, 21 or 25. All but 17 may be large downloads, so they belong in field tests.
func JDK(t testing.TB, release int) Java {
	t.Helper()
	home, err := fetch.JDK(release)
	check(t, err)
	return Java{release, home}
}

// Program returns the path of one of the JDK's programs, such as "jarsigner".
func (j Java) Program(name string) string { return filepath.Join(j.Home, "bin", name) }

// Run runs java in dir, with options that suit a short run.
func (j Java) Run(t testing.TB, dir string, args ...string) Result {
	t.Helper()
	args = append([]string{"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"}, args...)
	return Command{Program: j.Program("java"), Args: args, Dir: dir}.Run(t)
}

// Compile compiles sources, given by file name ("p/A.java"), into the directory out
// and returns out. The options go to javac: "-cp", ClassPath(jars...), "--release", "8".
func (j Java) Compile(t testing.TB, out string, sources map[string]string, options ...string) string {
	t.Helper()
	dir := WriteFiles(t, t.TempDir(), sources)
	var files []string
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		files = append(files, filepath.Join(dir, filepath.FromSlash(name)))
	}
	return j.CompileFiles(t, out, files, options...)
}

// CompileFiles is Compile for sources on disk.
func (j Java) CompileFiles(t testing.TB, out string, files []string, options ...string) string {
	t.Helper()
	check(t, os.MkdirAll(out, 0o755))
	quick := []string{"-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-encoding", "UTF-8", "-proc:none", "-d", out}
	// Thousands of names would not fit on a command line.
	var list strings.Builder
	for _, file := range files {
		fmt.Fprintf(&list, "\"%s\"\n", filepath.ToSlash(file))
	}
	dir := WriteFiles(t, t.TempDir(), map[string]string{"sources": list.String()})
	Tool(t, "", j.Program("javac"), slices.Concat(quick, options, []string{"@" + filepath.Join(dir, "sources")})...)
	return out
}
