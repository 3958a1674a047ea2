package gate

import (
	"path/filepath"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

const hostAndPlugin = `[[loader]]
name = "host"
path = ["host.jar", "lib/*"]

[[loader]]
name = "plugin"
parent = "host"
kind = "child-first"
parent-first = ["app."]
path = ["plugin.jar"]
`

func TestTranscriptOfTwoLoaders(t *testing.T) {
	dir := testkit.WriteFiles(t, t.TempDir(), map[string]string{
		"cldoctor.toml": hostAndPlugin,
		"cast.log":      "java.lang.ClassCastException: p.Shared cannot be cast to p.Shared\n\tat plugin.Hook.run(Hook.java:1)",
		"unseen.log":    "java.lang.ClassNotFoundException: plugin.Hook",
		"absent.log":    "java.lang.NoClassDefFoundError: p/Gone",
		"lacking.log":   "java.lang.NoSuchMethodError: 'void app.Host.stop()'",
		"present.log":   "java.lang.NoSuchMethodError: 'int app.Host.hashCode()'",
		"other.log":     "java.lang.NullPointerException\n\tat app.Host.run(Host.java:1)",
		"prose.log":     "it does not start",
	})
	classgen.WriteJar(t, filepath.Join(dir, "host.jar"), classgen.New("app.Host"), classgen.New("p.Shared"), classgen.New("p.Outer$Inner"), classgen.New("p.Orphan").Extends("q.Gone"))
	classgen.WriteJar(t, filepath.Join(dir, "plugin.jar"), classgen.New("plugin.Hook"), classgen.New("p.Shared"), classgen.New("plugin.Api"))
	writeLibrary(t, dir, "legacy", "1.0", api())
	writeLibrary(t, dir, "modern", "1.0", api("added"))
	testkit.Golden(t, "testdata/loaders.txt", transcript(t, dir,
		"graph", "graph --format json", "classes --loader plugin", "classes --loader none",
		"which p/Shared.class", "which Lp/Api; --loader host", "which p.Outer.Inner --format json", "which Hook", "which Api",
		"which p.Orphan", "which java.lang.String", "which host.jar",
		"crash cast.log", "crash unseen.log", "crash absent.log", "crash lacking.log", "crash present.log --format json",
		"crash other.log", "crash prose.log", "crash absent.log --config=", "crash",
	))
}

func TestCrashNamesTheConflict(t *testing.T) {
	dir, args := conflict(t, "1.0")
	crash := testkit.Command{
		Dir: dir, Args: with([]string{"crash", "-"}, args...),
		Stdin: "java.lang.NoSuchMethodError: 'void p.Api.added()'\n\tat app.Main.main(Main.java:3)",
	}
	expect(t, crash.Run(t), 1, "error[duplicate-class]: legacy-1.0.jar hides")
	expect(t, testkit.Run(t, dir, "crash", "missing.log"), 2, "missing.log")
}

func TestHelpAndRules(t *testing.T) {
	expect(t, testkit.Run(t, "", "--help"), 0, "Commands:\n  check ", "--version")
	expect(t, testkit.Run(t, "", "check", "--help"), 0, "\nOutput:\n", "-o, --output FORMAT=FILE", "(default: 8)")
	expect(t, testkit.Run(t, "", "rules"), 0, "\nduplicate-class ", "cldoctor rules RULE explains one")
	expect(t, testkit.Run(t, "", "rules", "missing-class"), 0, "missing-class: ", "NoClassDefFoundError")
	expect(t, testkit.Run(t, "", "rules", "missing-class", "--format=json"), 0, `"id": "missing-class"`)
	expect(t, testkit.Run(t, "", "rules", "missing-clas"), 2, `did you mean "missing-class"`)
}

func TestInitGivesTheSameFindings(t *testing.T) {
	dir, args := conflict(t, "1.0")
	expect(t, testkit.Run(t, dir, "init"), 2, "no input")
	expect(t, testkit.Run(t, dir, "init", "missing.jar"), 2, "missing.jar")
	expect(t, testkit.Run(t, dir, "init", "--loader-context=PCL[]"), 2)
	expect(t, testkit.Run(t, dir, with([]string{"init"}, args...)...), 0, "wrote cldoctor.toml")
	expect(t, testkit.Run(t, dir), 1, "error[duplicate-class]: legacy-1.0.jar hides")
	expect(t, testkit.Run(t, dir, "--config=", "--entry=app.Main", "-cp", testkit.ClassPath(args[2:]...)), 1, "error[duplicate-class]")
}

func TestOriginalNames(t *testing.T) {
	dir := testkit.WriteFiles(t, t.TempDir(), map[string]string{
		"classes.dex":  read(t, testkit.Root(t), "internal/format/dex/testdata/sample.dex"),
		"m.txt":        "com.acme.Screen$Part -> p.Base:\ncom.acme.Screen -> p.Sample:\ncom.acme.Widget -> q.Made:\n",
		"shipped.log":  "java.lang.NoClassDefFoundError: Failed resolution of: Lq/Made;\n\tat p.Sample.run(SourceFile:1)",
		"original.log": "java.lang.NoClassDefFoundError: Failed resolution of: Lcom/acme/Widget;\n\tat com.acme.Screen.run(Screen.java:1)",
		"member.log":   "java.lang.NoSuchMethodError: No virtual method gone()V in class Lcom/acme/Screen$Part;",
	})
	run := func(args ...string) testkit.Result {
		return testkit.Run(t, dir, with(args, "classes.dex", "--mapping=m.txt", "--android-api=34")...)
	}
	for _, name := range []string{"com.acme.Screen$Part", "com.acme.Screen.Part", "Screen$Part"} {
		expect(t, run("which", name), 0, "com.acme.Screen$Part (shipped as p.Base) on API 34", "loads it from classes.dex")
	}
	expect(t, run("which", "p.Base"), 0, "p.Base on API 34", "loads it from classes.dex")
	expect(t, run("which", "com.acme.Other"), 0, "throws ClassNotFoundException")
	for _, trace := range []string{"shipped.log", "original.log"} {
		expect(t, run("crash", trace, "--format=json"), 1, `"verdict": "predicted"`, `"at": "com.acme.Screen.run"`)
	}
	expect(t, run("crash", "member.log"), 0, "com.acme.Screen$Part comes from classes.dex")
}
