package gate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t testing.TB, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	check(t, err)
	return string(data)
}

// expect fails the test unless a program ended so, and said each of the texts.
func expect(t testing.TB, result testkit.Result, exit int, texts ...string) {
	t.Helper()
	output := result.Stdout + result.Stderr
	if result.Exit != exit || strings.Contains(output, "goroutine ") {
		t.Fatalf("exit status %d, want %d:\n%s", result.Exit, exit, output)
	}
	for _, text := range texts {
		if !strings.Contains(output, text) {
			t.Fatalf("%q is not in:\n%s", text, output)
		}
	}
}

func api(methods ...string) *classgen.Class {
	class := classgen.New("p.Api")
	for _, method := range methods {
		class.Method(classgen.Public|classgen.Static, method, "()V")
	}
	return class
}

func writeApp(t testing.TB, dir string, calls ...string) {
	var body []classgen.Op
	for _, method := range calls {
		body = append(body, classgen.CallStatic("p.Api", method, "()V"))
	}
	classgen.WriteJar(t, filepath.Join(dir, "app.jar"), classgen.New("app.Main").Main(body...))
}

func writeLibrary(t testing.TB, dir, name, version string, entries ...classgen.Entry) string {
	jar := "lib/" + name + "-" + version + ".jar"
	classgen.WriteJar(t, filepath.Join(dir, jar), append(entries, classgen.Pom("com.acme", name, version))...)
	return jar
}

// conflict writes a repository in which legacy hides a method that app.jar needs
// of modern, and returns it with the arguments that check it.
func conflict(t testing.TB, version string) (dir string, args []string) {
	dir = testkit.WriteFiles(t, filepath.Join(t.TempDir(), "dépôt 1"), map[string]string{
		".git/HEAD":    "",
		"build.gradle": "dependencies {\n    implementation 'com.acme:legacy:" + version + "'\n    implementation 'com.acme:modern:" + version + "'\n}\n",
	})
	writeApp(t, dir, "added")
	return dir, []string{
		"--release=17", "--entry=app.Main", "app.jar",
		writeLibrary(t, dir, "legacy", version, api("kept")), writeLibrary(t, dir, "modern", version, api("kept", "added", "unused")),
	}
}

func with(args []string, more ...string) []string { return append(args[:len(args):len(args)], more...) }
