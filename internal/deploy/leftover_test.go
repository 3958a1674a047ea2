package deploy

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"

	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	. "github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

func TestAllCodeIsCheckedOrRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	plain, main, script := jar("", "a.A").Data, Manifest("Main-Class: p.Main"), []byte("#!/bin/sh\n")
	const quarkus = "io.quarkus.bootstrap.runner.QuarkusEntryPoint"
	write(t, jar("tool.jar", "t.T"), jar("stray/a.jar", "a.A"), Under("stray/", New("Stray")),
		Nested("home/launcher.jar", main, New("p.Main")), jar("home/lib/a.jar", "a.A"),
		Nested("whole/launcher.jar", Manifest("Class-Path: lib/a.jar"), New("p.Main")), jar("whole/lib/a.jar", "a.A"), Nested("whole/docs.zip", Text("a.html", "")),
		Nested("dist.zip", jar("app/a.jar", "a.A")), Nested("one.jar", main, New("p.Main"), New("p.Boot"), jar("lib/a.jar", "a.A")),
		Nested("capsule.jar", main, New("p.Main"), jar("a.jar", "a.A", "a.B")),
		Nested("bundle.jar", Manifest("Bundle-ClassPath: .,in/a.jar"), New("b.B"), jar("in/a.jar", "a.A")),
		Nested("carrier.jar", New("c.C"), jar("lib/agent.jar", "a.A", "a.B")), Nested("fat.jar", main, New("p.Main"), jar("agent.jar", "a.A")),
		Under("classes/", New("c.C")), jar("classes/samples/a.jar", "a.A"), jar("classes/lib/gradle-wrapper.jar", "w.W"),
		Under("target/classes/", New("c.C")), Nested("app.war", ownClass(New("p.A")), jar("applets/lib/a.jar", "a.A", "a.B")),
		Nested("app.ear", jar("lib/l.jar", "l.L"), jar("APP-INF/lib/a.jar", "a.A")),
		Nested("q/quarkus-run.jar", Manifest("Main-Class: "+quarkus, "Class-Path: lib/boot/b.jar")), jar("q/lib/boot/b.jar", quarkus), jar("q/app/a.jar", "a.A"),
		File{Name: "install.sh", Data: slices.Concat(script, Tar(File{Name: "app/lib/a.jar", Data: plain}))}, File{Name: "image.bin", Data: slices.Concat([]byte("\x00\x01"), plain, []byte("end"))},
		File{Name: "run.sh", Data: slices.Concat(script, plain)}, File{Name: "run.exe", Data: slices.Concat([]byte("MZ\x00"), plain)})
	for line, want := range map[string]string{
		"stray":                      "add 'stray/*'",
		"home":                       "",
		"tool.jar dist.zip":          "",
		"one.jar":                    "add 'one.jar!/lib/*'",
		"one.jar tool.jar":           "add 'one.jar!/lib/*'",
		"capsule.jar":                "add 'capsule.jar!/*'",
		"bundle.jar":                 "add 'bundle.jar!/in/*'",
		"target":                     "",
		"app.ear":                    "APP-INF/lib/a.jar",
		"q":                          "'q/app/*'",
		"q/quarkus-run.jar":          "add 'q/app/*'",
		"install.sh":                 "unpack it",
		"image.bin":                  "unpack it",
		"stray stray/*":              "",
		"home home/lib/*":            "",
		"whole":                      "",
		"tool.jar dist.zip!/app/*":   "",
		"one.jar one.jar!/lib/*":     "",
		"capsule.jar capsule.jar!/*": "",
		"q/quarkus-run.jar q/app/*":  "",
		"tool.jar bundle.jar":        "",
		"carrier.jar":                "",
		"fat.jar carrier.jar":        "",
		"classes":                    "",
		"app.war":                    "",
		"run.sh run.exe":             "",
	} {
		if got := refusal(t, inputs(strings.Fields(line)...)); !strings.Contains(got, want) || want == "" && got != "[]" {
			t.Errorf("%s: %s, want %q", line, got, want)
		}
	}
	buildOne(t, plan.Request{ClassPath: []string{"stray", "one.jar"}})
}

func TestGlobs(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, jar("tree/a.jar", "a.A"), jar("tree/x/y/b.jar", "b.B"), Text("tree/x/README", ""),
		jar("shop [old]/plugins/p/1.jar", "p.A"), jar("shop [old]/plugins/p/2.jar", "p.B"), jar("shop [old]/plugins/q/1.jar", "q.A"), jar("shop [old]/plugins/no.jar", "n.N"),
		Nested("shop [old]/web/shop.war", ownClass(New("p.A")), jar("WEB-INF/lib/acme-1.jar", "a.A"), jar("WEB-INF/lib/other.jar", "o.O")),
		Text("shop [old]/cldoctor.toml", "[[deployable]]\npath = [\"**/*.war\"]\ncontainer = \"jetty\""))
	for _, pattern := range []string{"tree/**/*.jar", "tree/**", "tree/{a,x/y/b}.jar", "tree/**/[ab].ja?"} {
		wantSketch(t, buildOne(t, inputs(pattern)), "app(app): a.jar b.jar")
	}
	wantSketch(t, buildOne(t, inputs("shop [old]/web/*.war!/WEB-INF/lib/acme-*.jar")), "app(app): acme-1.jar")
	each := buildAll(t, plan.Request{Inputs: []string{"shop [old]/plugins/*/"}, Each: true})
	if len(each) != 2 {
		t.Fatalf("%d deployables, want one for each directory", len(each))
	}
	wantSketch(t, each[0].Newest(), "app(app): ~1.jar ~2.jar")

	request := prepare(t, plan.Request{})
	var err error
	if request.Config, err = config.Load(defaults, "shop [old]/cldoctor.toml", nil); err != nil {
		t.Fatal(err)
	}
	deployables, problems, err := Build(request)
	if err != nil || len(problems) > 0 || deployables[0].Newest().Loader(webLoader).Kind.Name != "jetty-12" {
		t.Errorf("the table's glob and container do not apply: %v %v", err, problems)
	}
}

func TestNamingMoreKeepsTheRoots(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, Nested("lib/app.jar", Manifest("Main-Class: p.Main"), New("p.Main"), New("p.Plugin"), New("p.Third")), jar("lib/b.jar", "b.B"),
		Nested("tools/tool.jar", Manifest("Main-Class: t.Main"), New("t.Main")), jar("tools/c.jar", "c.C"))
	g := buildOne(t, inputs("lib"))
	if wantRoots(t, g, "entry p.Main"); g.RootsComplete {
		t.Error("a guessed root makes the roots complete")
	}
	wantRoots(t, buildOne(t, inputs("lib/app.jar", "tools/*")), "entry p.Main")
	wantRoots(t, buildOne(t, plan.Request{Inputs: []string{"lib"}, Entries: []string{"b.B"}}), "entry p.Main", "entry b.B")
	write(t, Nested("user.jar", New("u.User").Extends("t.Main")))
	wantRoots(t, buildOne(t, inputs("user.jar", "tools/*")))
	d := buildAll(t, inputs("lib", "tools"))[0]
	wantRoots(t, d.Newest())
	wantText(t, strings.Join(d.Notes, "\n"), "no root", "--entry")
	write(t, Text("cldoctor.toml", `entry = ["p.Third"]`))
	wantRoots(t, buildOne(t, plan.Request{Inputs: []string{"lib/app.jar"}, Entries: []string{"p.Plugin"}}), "entry p.Main", "entry p.Plugin", "entry p.Third")
}

func TestOwnClassesDecideTheRelease(t *testing.T) {
	t.Chdir(t.TempDir())
	main, ffm := Manifest("Main-Class: p.Main"), New("j.Ffm").Release(22)
	write(t, Nested("app.jar", main, New("p.Main").Release(17)), Nested("shaded.jar", main, New("p.Main").Release(17), ffm),
		Nested("needs.jar", main, New("p.Main").Release(8).Main(CallStatic("n.New", "m", "()V"))), Nested("new.jar", New("n.New").Release(21)),
		Nested("mixed.jar", New("j.A").Release(8), New("j.B").Release(8), ffm), Nested("ffm.jar", ffm), Under("classes/", New("c.C").Release(21)), jar("old.jar", "o.O"))
	for line, want := range map[string]int{
		"app.jar mixed.jar": 17, "app.jar ffm.jar": 17, "shaded.jar": 17, "old.jar mixed.jar": 17,
		"classes ffm.jar": 21, "needs.jar new.jar ffm.jar": 21, "new.jar mixed.jar": 21, "ffm.jar": 25,
	} {
		if got := buildOne(t, inputs(strings.Fields(line)...)).Platform.Level(); got != want {
			t.Errorf("%s is checked on %d, want %d", line, got, want)
		}
	}
}

func TestDescriptorInItsDeclaredEncoding(t *testing.T) {
	t.Chdir(t.TempDir())
	const text = `<?xml version="1.0" encoding="ISO-8859-1"?><web-app><listener><listener-class>app.Café</listener-class></listener></web-app>`
	latin, err := charmap.ISO8859_1.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	write(t, Nested("app.war", ownClass(New("app.Café")), Text(plan.WebXML, latin)), Nested("odd.war", Text(plan.WebXML, strings.Replace(latin, "ISO-8859-1", "odd", 1))))
	wantRoots(t, buildOne(t, inputs("app.war")), "startup app.Café")
	wantText(t, refusal(t, inputs("odd.war")), `unknown encoding "odd"`)
}

func TestContainerMayUndoWhatItExtends(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, jar("home/jars/a.jar", "a.A"), jar("home/jars/spark-core.jar", "org.apache.spark.SparkConf"), jar("job.jar", "p.Job"),
		Text("cldoctor.toml", "[containers.mine]\nextends = \"spark\"\nunordered = false"))
	wantSketch(t, buildOne(t, plan.Request{Inputs: []string{"job.jar"}, Container: "mine", ContainerHome: "home"}),
		"spark(app): -a.jar -spark-core.jar", "job(parent-first)<spark: +job.jar")
}
