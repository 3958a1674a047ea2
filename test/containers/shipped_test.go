//go:build oracle || field

package containers

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	. "github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

const finished = "all done"

// program is the main class of every form, and library what it calls: at the right version, or skewed.
func program() *Class {
	return New("p.Main").Main(CallStatic("l.Library", "run", "()V"), Print(finished))
}

func library(skewed bool) *Class {
	if skewed {
		return New("l.Library")
	}
	return New("l.Library").Method(Public|Static, "run", "()V")
}

// wantVerdict fails unless the run ended as the library lets it, and the gate says the same of each input.
func wantVerdict(t *testing.T, run testkit.Result, skewed bool, dir string, inputs ...string) {
	t.Helper()
	exit, text := 0, finished
	if skewed {
		exit, text = 1, "NoSuchMethodError"
	}
	if (run.Exit != 0) != skewed || !strings.Contains(run.Stdout+run.Stderr, text) {
		t.Fatalf("the JVM does not end with %q:\n%s%s", text, run.Stdout, run.Stderr)
	}
	for _, input := range inputs {
		if gate := testkit.Run(t, dir, "check", input); gate.Exit != exit || skewed && !strings.Contains(gate.Stdout, text) {
			t.Errorf("%s: exit status %d, want %d\n%s%s", input, gate.Exit, exit, gate.Stdout, gate.Stderr)
		}
	}
}

func bothWays(t *testing.T, name string, test func(t *testing.T, skewed bool)) {
	t.Run(name, func(t *testing.T) { t.Parallel(); test(t, false) })
	t.Run(name+" skewed", func(t *testing.T) { t.Parallel(); test(t, true) })
}

func runScript(t *testing.T, dir, script string) testkit.Result {
	env := []string{"JAVA_HOME=" + java(t).Home, "JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData"}
	return testkit.Command{Program: "sh", Args: []string{script}, Dir: dir, Env: env}.Run(t)
}

func TestDistributions(t *testing.T) {
	t.Parallel()
	start := func(command string) File {
		return Text("bin/app", "#!/bin/sh\nH=`dirname \"$0\"`/..\nexec \"$JAVA_HOME/bin/java\" "+command+" \"$@\"\n")
	}
	app, runnable := Nested("lib/app.jar", program()), Manifest("Main-Class: p.Main", "Class-Path: lib/z.jar lib/a.jar")
	for name, form := range map[string]struct {
		// java is empty for a script. other says that a.jar has the other version, which must lose.
		java  string
		other bool
		files []Entry
	}{
		"script":   {"", true, []Entry{app, start(`-cp "$H/lib/app.jar:$H/lib/z.jar:$H/lib/a.jar" p.Main`)}},
		"wildcard": {"", false, []Entry{app, start(`-cp "$H/conf:$H/lib/*" p.Main`)}},
		"modules":  {"", false, []Entry{app, start(`-p "$H/lib" -m app/p.Main`)}},
		"manifest": {"-jar app.jar", true, []Entry{Nested("app.jar", runnable, program())}},
		"launcher": {"-cp app.jar:lib/* p.Main", false, []Entry{Nested("app.jar", Manifest("Main-Class: p.Main"), program())}},
		"Lambda":   {"-cp .:lib/* p.Main", false, []Entry{program()}},
		"target":   {"-jar app.jar", true, []Entry{Nested("app.jar", runnable, program()), Under("classes/", program()), Nested("original-app.jar", program())}},
	} {
		bothWays(t, name, func(t *testing.T, skewed bool) {
			files := append(slices.Clone(form.files), Nested("lib/z.jar", library(skewed)))
			if form.other {
				files = append(files, Nested("lib/a.jar", library(!skewed)))
			}
			var packed bytes.Buffer
			w := gzip.NewWriter(&packed)
			if _, err := w.Write(Tar(files...)); err != nil || w.Close() != nil {
				t.Fatal(err)
			}
			dir := WriteDir(t, t.TempDir(), Nested("d.zip", files...), File{Name: "d.tar", Data: Tar(files...)}, File{Name: "d.tar.gz", Data: packed.Bytes()})
			home, inputs := WriteDir(t, filepath.Join(dir, "d"), files...), []string{"d", "d.zip", "d.tar", "d.tar.gz"}
			if name == "target" {
				inputs = inputs[:1]
			}
			if form.java == "" {
				wantVerdict(t, runScript(t, home, "bin/app"), skewed, dir, inputs...)
			} else {
				wantVerdict(t, java(t).Run(t, home, strings.Fields(form.java)...), skewed, dir, inputs...)
			}
		})
	}
}

func TestLaunchOptions(t *testing.T) {
	t.Parallel()
	agent := New("g.Agent").Method(Public|Static, "premain", "(Ljava/lang/String;)V")
	uses := func(op Op) *Class {
		return New("p.Main").Main(op, CallStatic("l.Library", "run", "()V"), Print(finished))
	}
	// Without its options each launch fails, or has the other version of the library.
	for name, launch := range map[string]struct {
		options, rest string
		main          *Class
	}{
		"agent":          {"-javaagent:agent.jar", "-cp none:app.jar:other.jar p.Main", program()},
		"patched module": {"--patch-module other=z.jar", "-p app.jar:other.jar -m app/p.Main", program()},
		"patched JDK":    {"--patch-module java.base=patch.jar", "-cp app.jar:z.jar p.Main", uses(ClassLiteral("java.util.Added"))},
		"incubator":      {"--add-modules jdk.incubator.vector", "-jar app.jar", uses(ClassLiteral("jdk.incubator.vector.IntVector"))},
		"exports":        {"--add-exports java.base/sun.nio.ch=ALL-UNNAMED", "-jar app.jar", uses(ClassLiteral("sun.nio.ch.Net"))},
		"opens":          {"--add-opens=java.base/sun.nio.ch=ALL-UNNAMED", "-jar app.jar", uses(ClassLiteral("sun.nio.ch.Net"))},
		"preview":        {"--enable-preview", "-jar app.jar", program().Version(61, 0xFFFF)},
		"JDK's module":   {"--add-modules java.sql", "-p app.jar:z.jar -m app/p.Main", uses(ClassLiteral("java.sql.Date"))},
	} {
		bothWays(t, name, func(t *testing.T, skewed bool) {
			dir := WriteDir(t, t.TempDir(), Nested("app.jar", Manifest("Main-Class: p.Main", "Class-Path: z.jar"), launch.main),
				Nested("z.jar", library(skewed)), Nested("other.jar", library(!skewed)), Nested("patch.jar", New("java.util.Added")),
				Nested("agent.jar", Manifest("Premain-Class: g.Agent", "Boot-Class-Path: boot.jar"), agent), Nested("boot.jar", library(skewed)),
				Text("args", launch.options+" "+launch.rest), Text("bare", launch.rest))
			if name == "agent" {
				WriteDir(t, dir, Nested("app.jar", launch.main))
			}
			if wantVerdict(t, java(t).Run(t, dir, "@args"), skewed, dir, "@args"); skewed {
				return
			}
			if run, gate := java(t).Run(t, dir, "@bare"), testkit.Run(t, dir, "check", "@bare"); run.Exit != 1 || gate.Exit != 1 {
				t.Errorf("without the option java has exit status %d, and the gate %d\n%s%s", run.Exit, gate.Exit, run.Stderr, gate.Stdout)
			}
		})
	}
}

func TestJmods(t *testing.T) {
	t.Parallel()
	base := []string{"java.base"}
	bothWays(t, "linked", func(t *testing.T, skewed bool) {
		dir := WriteDir(t, t.TempDir(), Nested("app.jar", Module{Name: "app", Requires: append(base, "l"), Packages: []string{"p"}}, program()),
			Nested("l.jar", Module{Name: "l", Requires: base, Exports: []string{"l"}, Packages: []string{"l"}}, library(skewed)), Text("args", "-p mods -m app/p.Main"))
		if err := os.Mkdir(filepath.Join(dir, "mods"), 0o755); err != nil {
			t.Fatal(err)
		}
		testkit.Tool(t, dir, java(t).Program("jmod"), "create", "--class-path", "l.jar", "mods/l.jmod")
		WriteDir(t, dir, File{Name: "mods/app.jar", Data: read(t, filepath.Join(dir, "app.jar"))})
		wantVerdict(t, java(t).Run(t, dir, "-p", "app.jar:l.jar", "-m", "app/p.Main"), skewed, dir, "@args")
	})
}

// A JVM stands in for a later one: it runs the same classes with the version that it reads.
func TestJavaNewerThanTheTables(t *testing.T) {
	t.Parallel()
	bothWays(t, "26", func(t *testing.T, skewed bool) {
		main := Manifest("Main-Class: p.Main")
		later := program().Initializer(CallStatic("java.lang.System", "addedLater", "()V")).Release(26)
		dir := WriteDir(t, t.TempDir(), Nested("17.jar", main, program(), library(skewed)), Nested("26.jar", main, later, library(skewed).Release(26)))
		wantVerdict(t, java(t).Run(t, dir, "-jar", "17.jar"), skewed, dir, "26.jar")
	})
}

// compareExtracted starts each form that Spring Boot extracts an archive to. probed has the probe for its main class, and gated has program.
func compareExtracted(t *testing.T, probed, gated string) {
	findings := func(input string) (all []string) {
		report, _ := testkit.Check(t, "", input)
		for _, f := range report.Findings {
			if !strings.Contains(f.Message, "spring-") {
				all = append(all, string(f.Severity)+" "+f.Rule+" "+strings.Join(f.Classes, " "))
			}
		}
		slices.Sort(all)
		return all
	}
	for _, options := range []string{"", "--layers", "--launcher", "--layers --launcher"} {
		start, loaders, libraries := []string{"-jar", "image/out/app.jar"}, "app", "lib/"
		if strings.Contains(options, "launcher") {
			start, loaders, libraries = []string{"-cp", "image/out", "org.springframework.boot.loader.launch.JarLauncher"}, bootLoaders, "BOOT-INF/lib/"
		}
		extract := func(jar string) (dir string) {
			dir = t.TempDir()
			testkit.Tool(t, dir, java(t).Program("java"), append([]string{"-XX:TieredStopAtLevel=1", "-Djarmode=tools", "-jar", jar, "extract", "--destination", "out"}, strings.Fields(options)...)...)
			layers := []string{filepath.Join(dir, "out")}
			if strings.Contains(options, "layers") {
				layers, _ = filepath.Glob(filepath.Join(dir, "out", "*"))
			}
			for _, layer := range layers {
				if err := os.CopyFS(filepath.Join(dir, "image", "out"), os.DirFS(layer)); err != nil {
					t.Fatal(err)
				}
			}
			return dir
		}
		dir := extract(gated)
		wantVerdict(t, java(t).Run(t, dir, start...), false, dir, "out")
		old := Nested(libraries+"library-1.jar", library(true))
		if WriteDir(t, dir, Under("image/out/", old)); strings.Contains(options, "layers") {
			old = Under("dependencies/", old)
		}
		WriteDir(t, dir, Under("out/", old))
		wantVerdict(t, java(t).Run(t, dir, start...), true, dir, "out")

		dir = extract(probed)
		comparison{dir, []string{"out"}, start, loaders}.agreeOn(t, func(r testkit.Row) bool { return !strings.Contains(r.Source, "spring-") })
		// On a flat class path a class in one of the JDK's packages is lost, which Boot's loader defines.
		isLost := func(finding string) bool { return loaders == "app" && !strings.Contains(finding, " duplicate-class ") }
		if got, want := slices.DeleteFunc(findings(filepath.Join(dir, "out")), isLost), slices.DeleteFunc(findings(probed), isLost); !slices.Equal(got, want) || len(got) == 0 {
			t.Errorf("extract %s has the findings\n%.600q\nand the packaged form\n%.600q", options, got, want)
		}
	}
}
