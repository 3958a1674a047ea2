package deploy

import (
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	"github.com/cldoctor/cldoctor/internal/gate/buildfile"
	. "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/model"
)

func launch(t *testing.T, options string) plan.Request {
	write(t, Text("args", options))
	return plan.Request{Inputs: []string{"@args"}, Release: 17}
}

func hasClass(g *model.Graph, class string) bool {
	return g.Platform.Class(model.ClassName(class)) != nil
}

func TestOptionsCountWhereverTheyAre(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, Nested("x/app.jar", Manifest("Main-Class: p.Main"), New("p.Main")), jar("x/patch.jar", "java.util.Added", "java.util.more.New", "java.sql.Foreign"),
		Nested("x/agent.jar", Manifest("Premain-Class: g.Agent", "Boot-Class-Path: agent.jar"), New("g.Agent")))
	options := func(dir string) []string {
		return []string{"-javaagent:" + dir + "agent.jar", "--add-modules=jdk.incubator.vector", "--patch-module", "java.base=" + dir + "patch.jar",
			"--add-exports", "java.base/sun.nio.ch=ALL-UNNAMED", "--add-opens=java.base/sun.net=other", "--enable-preview", "--limit-modules", "java.se"}
	}
	check := func(request plan.Request) {
		t.Helper()
		d := buildAll(t, request)[0]
		g := d.Newest()
		wantNotes(t, d, "not modelled: --limit-modules=java.se")
		wantSketch(t, g, "app(app): +app.jar")
		wantLookup(t, g, "app", "g.Agent", "agent.jar")
		if !g.Preview || !slices.Equal(g.Opened, []model.Name{model.ClassName("sun.nio.ch")}) || !hasClass(g, "jdk.incubator.vector.IntVector") ||
			!hasClass(g, "java.util.Added") || g.Platform.Locate(model.ClassName("java.util.more.New")) != model.BootTier || hasClass(g, "java.sql.Foreign") {
			t.Errorf("an option is lost in %+v", request)
		}
	}
	text := ""
	for _, option := range append(options("x/"), "-jar", "x/app.jar") {
		text += `"` + option + `", `
	}
	write(t, Text("args", "-cp other.jar "+strings.ReplaceAll(text, ",", "")))
	check(inputs("@args"))
	check(plan.Request{BuildInfo: &buildfile.Info{BuildFile: "x/pom.xml", JVMOptions: append(options(""), "-javaagent:/opt/none.jar"), ClassPath: []buildfile.Entry{{Path: "x/app.jar"}}}})
	scaffold, err := Scaffold(prepare(t, inputs("@args")), ".")
	if err != nil {
		t.Fatal(err)
	}
	for _, config := range []string{scaffold, "jvm-options = [" + text + "]"} {
		write(t, Text("cldoctor.toml", config))
		check(plan.Request{})
	}
}

func TestAbsentElements(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, jar("a.jar", "a.A"))
	wantNotes(t, buildAll(t, launch(t, "-cp build/resources/main:a.jar a.A"))[0], "passed over", "build/resources/main")
	for _, options := range []string{"-cp a.jar:gone.jar a.A", "-javaagent:gone -cp a.jar a.A", "-cp gone"} {
		wantText(t, refusal(t, launch(t, options)), "gone", "no such file")
	}
}

func TestModulesOfTheRelease(t *testing.T) {
	t.Chdir(t.TempDir())
	module := func(name string, requires ...string) File {
		return Nested(name+".jar", Module{Name: name, Requires: requires}, New(name+".Main"))
	}
	write(t, module("bare"), module("sql", "java.sql"), module("vector", "jdk.incubator.vector"), module("nashorn", "jdk.scripting.nashorn"), module("jdk.mine"),
		jar("patch.jar", "bare.Added"), File{Name: "jmods/m.jmod", Data: append([]byte("JM\x01\x00"), Jar(Under("classes/", Module{Name: "m"}), Under("classes/", New("m.M")))...)})
	for options, want := range map[string][2]bool{
		"-p bare.jar -m bare/bare.Main": {false, false}, "-p sql.jar -m sql/sql.Main": {true, false}, "-p vector.jar --add-modules vector": {true, true},
		"-p bare.jar --add-modules ALL-SYSTEM -m bare/bare.Main": {true, false}, "-p jdk.mine.jar": {true, false},
	} {
		g := buildOne(t, launch(t, options))
		if wantDefects(t, g); [2]bool{hasClass(g, "java.sql.Date"), hasClass(g, "jdk.incubator.vector.IntVector")} != want {
			t.Errorf("%s: java.sql and the incubator are not resolved as %v", options, want)
		}
	}
	wantDefects(t, buildOne(t, launch(t, "-p nashorn.jar")), model.MissingModule)
	wantDefects(t, buildOne(t, plan.Request{ModulePath: []string{"nashorn.jar"}, Release: 11}))
	wantText(t, refusal(t, launch(t, "--add-modules java.xml.bind -cp bare.jar bare.Main")), "nor has jdk 17")
	wantSketch(t, buildOne(t, launch(t, "-p sql.jar -cp bare.jar bare.Main")), "app(app): +bare.jar")
	wantLookup(t, buildOne(t, launch(t, "-p bare.jar --patch-module bare=patch.jar")), "app", "bare.Added", "bare.jar")
	wantSketch(t, buildOne(t, plan.Request{ModulePath: []string{"jmods"}}), "app(app): m.jmod=m")
	wantLookup(t, buildOne(t, inputs("jmods/m.jmod")), "app", "m.M", "m.jmod")
	wantSketch(t, buildOne(t, plan.Request{BuildInfo: &buildfile.Info{JVMOptions: []string{"-m", "sql/sql.Main"}, ClassPath: []buildfile.Entry{{Path: "patch.jar"}, {Path: "sql.jar"}}}}),
		"app(app): +sql.jar=sql patch.jar")
}

func TestJavaNewerThanTheTables(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, Nested("app.jar", New("p.Main").Release(26)))
	for _, release := range []int{0, 26} {
		d := buildAll(t, plan.Request{Inputs: []string{"app.jar"}, Release: release})[0]
		if wantNotes(t, d, "Java 26 is newer", "of Java 25"); d.Newest().Platform.Level() != 26 || !hasClass(d.Newest(), "java.lang.IO") {
			t.Error("it is not on Java 26 with the classes of Java 25")
		}
	}
}
