package deploy

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	. "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/model"
)

func TestClassPath(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, Nested("app.jar", Manifest("Main-Class: p.Main", "Class-Path: lib/b.jar gone.jar"), New("p.Main").Release(21)),
		jar("lib/a.jar", "a.A"), jar("lib/b.jar", "b.B"), Under("classes/", New("c.C")),
		Text("args", "-Xmx1g -cp \"classes"+string(os.PathListSeparator)+"lib/*\" # why\r\nc.C argument"))
	g := buildOne(t, inputs("app.jar"))
	wantSketch(t, g, "app(app): +app.jar b.jar")
	if wantRoots(t, g, "entry p.Main"); !g.RootsComplete || !g.PlatformGuessed || g.Platform.Level() != 21 {
		t.Errorf("complete %v, guessed %v, release %d", g.RootsComplete, g.PlatformGuessed, g.Platform.Level())
	}
	wantSketch(t, buildOne(t, inputs("lib/b.jar", "./lib/b.jar", "lib/a.jar")), "app(app): b.jar a.jar")
	wantSketch(t, buildOne(t, inputs("lib")), "app(app): ~a.jar ~b.jar")
	g = buildOne(t, inputs("@args"))
	wantSketch(t, g, "app(app): +classes ~a.jar ~b.jar")
	wantRoots(t, g, "entry c.C")
	wantText(t, refusal(t, plan.Request{Inputs: []string{"app.jar"}, Entries: []string{"p.Mian"}}), "did you mean p.Main?")
	wantText(t, refusal(t, inputs("lib/*.war")), "no file matches")
}

func TestDeclaredLoaders(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, jar("host.jar", "p.A", "q.B"), jar("plugin.jar", "p.A", "q.B"), Nested("web.jar", servlet("w.S", javax)), Text("cldoctor.toml", `
		[[loader]]
		name = "plugin"
		parent = "app"
		kind = "child-first"
		path = ["plugin.jar"]
		parent-first = ["q."]
		[[loader]]
		name = "web"
		parent = "app"
		kind = "tomcat"
		path = ["web.jar"]`))
	g := buildOne(t, inputs("host.jar"))
	wantSketch(t, g, "app(app): host.jar", "plugin(child-first)<app: +plugin.jar", "web(tomcat-9)<app: +web.jar")
	wantLookup(t, g, "plugin", "p.A", "plugin.jar")
	wantLookup(t, g, "plugin", "q.B", "host.jar")
	wantText(t, refusal(t, plan.Request{}), "cldoctor.toml:2", `its parent is "app"`)
}

func TestManyDeployables(t *testing.T) {
	t.Chdir(t.TempDir())
	war := []Entry{ownClass(New("p.A")), jar("WEB-INF/lib/shared.jar", "s.S")}
	write(t, Nested("a/app-1.war", war...), Nested("b/app-2.war", war...), jar("one.jar", "p.One"), jar("two.jar", "p.Two"), Text("cldoctor.toml", `
		[[deployable]]
		name = "b/*.war"
		container = "jetty"
		entry = ["p.A"]
		platform.release = 21`))
	request := prepare(t, plan.Request{Inputs: []string{"a/app-1.war", "b/app-2.war", "one.jar", "two.jar"}, Each: true})
	deployables, problems, err := Build(request)
	if err != nil || len(problems) > 0 {
		t.Fatal(err, problems)
	}
	var got []string
	for _, d := range deployables {
		g := d.Newest()
		got = append(got, fmt.Sprint(d.Identity, " ", g.Platform.Level(), " ", g.Loaders[len(g.Loaders)-1].Kind.Name, " ", len(g.Roots)))
	}
	if want := []string{"a/app 17 tomcat-10 0", "b/app 21 jetty-12 1", "one 17 app 0", "two 17 app 0"}; !slices.Equal(got, want) {
		t.Errorf("the deployables are %q, want %q", got, want)
	}
	var parsed []*model.Class
	for _, d := range deployables[:2] {
		shared := d.Newest().Loader(webLoader).Path[1].Source
		class, err := shared.Content.Class(0)
		if err != nil {
			t.Fatal(err)
		}
		parsed = append(parsed, class)
	}
	if parsed[0] != parsed[1] {
		t.Error("a jar that two wars carry was parsed twice")
	}
}

func TestModulePath(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, jar("mods/a-1.0.jar", "a.A"), Nested("mods/b.jar", Manifest("Automatic-Module-Name: org.b"), New("b.B")), jar("cp.jar", "a.Hidden", "c.C"),
		jar("later/a-2.0.jar", "a.A"), jar("twice/t-1.jar", "t.T"), jar("twice/t-2.jar", "t.T"), jar("my-native.jar", "n.N"), jar("top.jar", "Top"),
		Nested("service.jar", New("s.S"), Service("s.S", "z.Missing")), Text("empty/README", ""))
	g := buildOne(t, plan.Request{ModulePath: []string{"mods"}, Inputs: []string{"cp.jar"}})
	wantSketch(t, g, "app(app): a-1.0.jar=a b.jar=org.b cp.jar")
	wantDefects(t, g)
	wantLookup(t, g, "app", "a.Hidden", "")
	wantLookup(t, g, "app", "c.C", "cp.jar")
	for path, want := range map[string]model.DefectKind{
		"later":         model.ModuleHidden,
		"twice":         model.ModuleTwice,
		"my-native.jar": model.InvalidModuleName,
		"top.jar":       model.ClassInNoPackage,
		"service.jar":   model.ForeignProvider,
	} {
		wantDefects(t, buildOne(t, plan.Request{ModulePath: []string{"mods", path}}), want)
	}
	wantText(t, refusal(t, plan.Request{ModulePath: []string{"empty"}}), "holds no jar")
	wantText(t, refusal(t, plan.Request{ModulePath: []string{"mods"}, Release: 8}), "Java 9")
}

func describeAll(deployables []*model.Deployable) string {
	var text string
	for _, d := range deployables {
		g := d.Newest()
		text += fmt.Sprintln(d.Name, d.Identity, g.Platform.Level(), g.PlatformGuessed, len(g.Roots), g.RootsComplete, g.Opened) + sketch(g) + "\n"
	}
	return text
}

func TestScaffoldGivesTheSameLayout(t *testing.T) {
	t.Chdir(t.TempDir())
	war := Nested(`odd "é" #.war`, ownClass(servlet("p.S", javax)), jar("WEB-INF/lib/a.jar", "a.A"), jar("WEB-INF/lib/b.jar", "a.A"))
	write(t, war, Nested("boot.jar", bootEntries()...), Nested("app.ear", jar("lib/l.jar", "l.L"), Nested("w.war", ownClass(New("w.W")))),
		Nested("main.jar", Manifest("Main-Class: p.Main"), New("p.Main")), jar("lib/a.jar", "a.A"), jar("lib/b.jar", "b.B"),
		jar("home/lib/flink-dist.jar", "f.F"), Text("args", "-p lib --add-modules a --add-opens java.base/sun.nio.ch=ALL-UNNAMED -cp main.jar"))
	for name, request := range map[string]plan.Request{
		"jar":        inputs("main.jar"),
		"class path": {Inputs: []string{"main.jar", "lib/*"}, Entries: []string{"a.A"}, Release: 11},
		"modules":    inputs("@args"),
		"packaged":   inputs(war.Name, "boot.jar", "app.ear", "main.jar"),
		"jetty":      {Inputs: []string{war.Name}, Container: "jetty"},
		"each":       {Inputs: []string{"main.jar", "lib/*.jar", "boot.jar"}, Each: true},
		"job":        {Inputs: []string{"main.jar"}, ContainerHome: "home", ClassPath: []string{"lib/*"}},
		"plugin":     {Inputs: []string{"lib"}, Container: "kafka-connect"},
	} {
		t.Run(name, func(t *testing.T) {
			want := describeAll(buildAll(t, request))
			text := writeScaffold(t, request, func(text string) string { return text })
			if got := describeAll(buildAll(t, plan.Request{})); got != want {
				t.Errorf("the config gives\n%s\nwant\n%s\nfrom\n%s", got, want, text)
			}
		})
	}
	for _, input := range []string{war.Name, "boot.jar", "app.ear"} {
		t.Run("loaders of "+input, func(t *testing.T) {
			assumed := regexp.MustCompile(` -[^:\n]*\(assumed\)|\+`)
			want := assumed.ReplaceAllString(sketch(buildOne(t, inputs(input))), "")
			text := writeScaffold(t, inputs(input), func(text string) string {
				tables := text[strings.Index(text, "# [[loader]]"):strings.Index(text, "# To cap")]
				return regexp.MustCompile(`(?m)^# ?`).ReplaceAllString(tables, "")
			})
			if got := assumed.ReplaceAllString(sketch(buildOne(t, plan.Request{})), ""); got != want {
				t.Errorf("the tables give\n%s\nwant\n%s\nfrom\n%s", got, want, text)
			}
		})
	}
}

func writeScaffold(t *testing.T, request plan.Request, edit func(string) string) string {
	t.Helper()
	text, err := Scaffold(prepare(t, request), ".")
	if err != nil {
		t.Fatal(err)
	}
	write(t, Text("cldoctor.toml", edit(text)))
	t.Cleanup(func() { os.Remove("cldoctor.toml") })
	return text
}

func TestAKindActsByItsKeysAndNotByItsName(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, Nested("a.jar", Manifest("Class-Path: b.jar"), New("a.A")), jar("b.jar", "b.B"))
	for table, want := range map[[2]string]string{
		{"tomcat-like", `extends = "child-first"`}:              "a.jar b.jar",
		{"mine", `extends = "tomcat-10"`}:                       "a.jar",
		{"mine", "steps = [\"own\"]\nclass-path = \"ignored\""}: "a.jar",
	} {
		write(t, Text("cldoctor.toml", fmt.Sprintf("[[loader]]\nname = \"l\"\npath = [\"a.jar\"]\nkind = %q\n[kinds.%[1]s]\n%s", table[0], table[1])))
		wantSketch(t, buildOne(t, plan.Request{}), "l("+table[0]+"): "+want)
	}
}

func TestASourceKnowsWhatItLiesIn(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, Nested("odd!/app.ear", Nested("w.war", ownClass(New("w.W")), jar("WEB-INF/lib/a.jar", "a.A"))))
	for i, want := range []string{"WEB-INF/classes", "WEB-INF/lib/a.jar"} {
		a := buildOne(t, inputs("odd!/app.ear")).Loader("w.war").Path[i].Source.Artifact
		if a.Entry != want || a.Parent.Entry != "w.war" || a.Parent.Parent.Parent != nil || a.Title() != "app.ear!/w.war!/"+want {
			t.Errorf("%s is %s in %s", a.Title(), a.Entry, a.Parent.Name)
		}
	}
}
