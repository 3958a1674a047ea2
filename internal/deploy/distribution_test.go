package deploy

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	"github.com/cldoctor/cldoctor/internal/format/quarkusindex"
	. "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/model"
)

func script(name, command string) File {
	return Text(name, "#!/bin/sh\nH=$(cd \"$(dirname \"$0\")/..\" && pwd)\nexec java "+command+" \"$@\"\n")
}

func under(folder string, entries ...Entry) []Entry {
	moved := make([]Entry, len(entries))
	for i, e := range entries {
		moved[i] = Under(folder, e)
	}
	return moved
}

func gzipped(data []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(data) // a buffer takes all
	_ = w.Close()
	return out.Bytes()
}

func wantNotes(t *testing.T, d *model.Deployable, parts ...string) {
	t.Helper()
	wantText(t, strings.Join(d.Notes, "\n"), parts...)
}

func TestEveryPackingOfADistribution(t *testing.T) {
	t.Chdir(t.TempDir())
	files := under("shop 1.0/", jar("lib/z.jar", "p.Main", "p.Tool"), jar("lib/a.jar", "a.A"), jar("examples/e.jar", "e.E"), Text("conf/options", "--enable-preview"),
		Nested("mods/m.jar", Module{Name: "m"}, New("m.Main")), Nested("agent/agent.jar", Manifest("Premain-Class: g.Agent", "Boot-Class-Path: boot.jar none.jar"), New("g.Agent")), jar("agent/boot.jar", "g.Boot"),
		script("bin/shop", `"@$H/conf/options" "-javaagent:$H/agent/agent.jar=x" -noverify -cp "$H/lib/z.jar:$H/lib/a.jar:$H/ext/*:/etc/shop" p.Main`),
		script("bin/tool", `-cp "$H/lib/*" p.Tool`), script("bin/tool-again", `-cp "$H/lib/*" p.Tool`), script("bin/modular", `-p "$H/mods" -m m/m.Main`), Text("bin/shop.bat", "java"))
	write(t, append(under("dir/", files...), Nested("shop.zip", files...), File{Name: "shop.tar", Data: Tar(files...)}, File{Name: "shop.tar.gz", Data: gzipped(Tar(files...))})...)
	for _, name := range []string{"dir", "dir/shop 1.0", "shop.zip", "shop.tar", "shop.tar.gz"} {
		all := buildAll(t, inputs(name))
		if len(all) != 3 || all[1].Identity != "shop" {
			t.Fatalf("%s has %d programs, want modular, shop and tool", name, len(all))
		}
		wantSketch(t, all[0].Newest(), "app(app): +m.jar=m")
		shop := all[1].Newest()
		wantSketch(t, shop, "app(app): +z.jar a.jar agent.jar")
		wantRoots(t, shop, "entry p.Main", "startup g.Agent")
		wantLookup(t, shop, "app", "g.Boot", "boot.jar")
		wantNotes(t, all[1], "those of "+name, "/etc/shop", "not modelled: -noverify", "examples/e.jar")
		if wantSketch(t, all[2].Newest(), "app(app): ~a.jar ~+z.jar"); !shop.Preview || !shop.RootsComplete || all[2].Newest().Preview {
			t.Errorf("%s: the options or the roots are not those of each script", name)
		}
	}
	text, err := Scaffold(prepare(t, inputs("shop.zip")), ".")
	if write(t, Text("cldoctor.toml", text)); err != nil || len(buildAll(t, plan.Request{})) != 3 {
		t.Errorf("init does not keep the programs: %v\n%s", err, text)
	}
}

func TestDistributionForms(t *testing.T) {
	main, a, b := New("p.Main"), jar("lib/a.jar", "a.A"), jar("lib/b.jar", "b.B")
	runnable := func(name, classPath string, more ...Entry) File {
		return Nested(name, append(more, Manifest("Main-Class: p.Main", "Class-Path: "+classPath), main)...)
	}
	classes := Under("classes/", main)
	for name, test := range map[string]struct {
		files []Entry
		want  string
	}{
		"manifest":        {[]Entry{runnable("app.jar", "lib/b.jar lib/a.jar"), a, b}, "app(app): +app.jar b.jar a.jar"},
		"manifest in lib": {[]Entry{runnable("lib/app.jar", "b.jar a.jar"), a, b, Text("README", "")}, "app(app): +app.jar b.jar a.jar"},
		"library's main":  {[]Entry{runnable("lib/app.jar", "b.jar"), a, b, Text("README", "")}, "app(app): ~a.jar ~app.jar ~b.jar"},
		"two manifests":   {[]Entry{runnable("x.jar", "lib/a.jar"), runnable("y.jar", "lib/b.jar"), a, b}, "app(app): +x.jar a.jar | app(app): +y.jar b.jar"},
		"launcher":        {[]Entry{runnable("app.jar", ""), a, b}, "app(app): +app.jar ~a.jar ~b.jar"},
		"script's launcher": {[]Entry{runnable("boot/app.jar", ""), a, b, script("bin/app", "-jar $H/boot/app.jar"), Text("bin/app.conf", "main is b.B from no.Such")},
			"app(app): +app.jar\nlaunched(parent-first)<app: ~a.jar ~+b.jar"},
		"unread script":     {[]Entry{a, b, script("bin/a", "-cp $H/lib/a.jar a.A"), script("bin/b", "-cp $(find-jars) b.B")}, "app(app): +a.jar | app(app): ~a.jar ~b.jar"},
		"script's Boot":     {[]Entry{Nested("app.jar", bootEntries()...), script("bin/app", "-jar $H/app.jar")}, "spring-boot"},
		"server":            {[]Entry{Nested("webapps/x.war", ownClass(main)), Under("webapps/y/", ownClass(main))}, "webapp"},
		"classes and lib":   {[]Entry{main, a, b}, "~a.jar ~b.jar"},
		"Lambda":            {[]Entry{main, b, jar("lib/aws-lambda-java-core-1.2.3.jar", "c.C")}, " aws-lambda-java-core-1.2.3.jar b.jar"},
		"add-ons":           {[]Entry{jar("a.jar", "a.A"), jar("b.jar", "b.B"), jar("connect-repl/c.jar", "c.C")}, "app(app): ~a.jar ~b.jar"},
		"target, compiled":  {[]Entry{classes, Under("test-classes/", New("p.Test")), jar("dependency/a.jar", "a.A")}, "app(app): +classes a.jar"},
		"classes and a jar": {[]Entry{classes, jar("a.jar", "a.A")}, "app(app): +classes a.jar"},
		"target, shaded":    {[]Entry{classes, jar("original-app.jar", "p.Main"), jar("app.jar", "p.Main"), runnable("app-all.jar", "", New("a.A"))}, "app(app): +app-all.jar"},
		"target, war":       {[]Entry{classes, Nested("app.war", ownClass(main)), Under("app/", ownClass(main)), Under("app/WEB-INF/", a)}, "webapp"},
		"Gradle's build": {[]Entry{Under("classes/java/main/", main), jar("libs/app.jar", "p.Main"),
			Nested("distributions/app.zip", under("app/", a, script("bin/app", "-cp $H/lib/a.jar a.A"))...)}, "app(app): +a.jar"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			write(t, under("d/", test.files...)...)
			var sketches []string
			for _, d := range buildAll(t, inputs("d")) {
				sketches = append(sketches, sketch(d.Newest()))
			}
			if got := strings.Join(sketches, " | "); got != test.want && (strings.HasPrefix(test.want, "app(") || !strings.Contains(got, test.want)) {
				t.Errorf("the loaders are\n%s\nwant\n%s", got, test.want)
			}
		})
	}
}

func TestToolboxIsOneDeployable(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, jar("d/lib/a.jar", "p.Tool0"))
	for i := range 9 {
		write(t, script(fmt.Sprint("d/bin/tool", i), fmt.Sprint(`-cp "$H/lib/*" p.Tool`, i)))
	}
	if g := buildOne(t, inputs("d")); len(g.Roots) != 9 {
		t.Errorf("the roots are %v", g.Roots)
	}
}

func TestDistributionsThatAreRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	a, start := jar("lib/a.jar", "a.A"), script("bin/app", "-cp $H/lib/a.jar a.A")
	whole := Tar(a, start, Text("big", strings.Repeat("x", 1<<16)))
	packed := gzipped(whole)
	write(t, Nested("stray.zip", a, jar("lib/old.jar", "a.A"), start), Nested("plugin.zip", a, jar("plugins/p/p.jar", "p.P"), start),
		Nested("lacking.zip", a, script("bin/app", "-cp $H/lib/a.jar:$H/lib/gone.jar a.A")),
		File{Name: "oci.tar", Data: Tar(Text("oci-layout", "{}"))}, File{Name: "saved.tar", Data: Tar(Text("manifest.json", "[]"), File{Name: "1/layer.tar", Data: whole})},
		File{Name: "cut.tar", Data: whole[:len(whole)/2]}, File{Name: "cut.tgz", Data: packed[:len(packed)-4]}, File{Name: "jar.gz", Data: gzipped(a.Data)}, File{Name: "ok.tgz", Data: packed})
	for name, want := range map[string]string{
		"stray.zip": "no loader has lib/old.jar", "plugin.zip": "no loader has plugins/p/p.jar", "lacking.zip": "gone.jar: bin/app names it",
		"oci.tar": "container image", "saved.tar": "container image", "cut.tar": "damaged tar", "cut.tgz": "damaged gzip", "jar.gz": "holds no tar",
	} {
		wantText(t, refusal(t, inputs(name)), want)
	}
	wantText(t, refusal(t, plan.Request{ClassPath: []string{"ok.tgz"}}), "not on a class path")
	for flag, limits := range map[string]archive.Limits{
		"max-entry-size": {EntrySize: 16}, "max-total-size": {TotalSize: 1 << 15}, "max-entries": {Entries: 2}, "max-path-length": {PathLength: 5},
	} {
		request := prepare(t, inputs("ok.tgz"))
		request.Opener = archive.NewOpener(t.Context(), archive.Options{Limits: limits})
		_, problems, _ := Build(request)
		wantText(t, fmt.Sprint(problems), flag)
	}
}

func TestLinksInATar(t *testing.T) {
	t.Chdir(t.TempDir())
	var links bytes.Buffer
	w := tar.NewWriter(&links)
	for _, h := range []*tar.Header{
		{Typeflag: tar.TypeSymlink, Name: "./lib/a.jar", Linkname: "../src/b.jar"}, {Typeflag: tar.TypeLink, Name: "src/b.jar", Linkname: "./src/a-1.jar"},
		{Typeflag: tar.TypeSymlink, Name: "lib/loop.jar", Linkname: "loop.jar"}, {Typeflag: tar.TypeSymlink, Name: "lib/out.jar", Linkname: "../../out.jar"},
	} {
		if err := w.WriteHeader(h); err != nil {
			t.Fatal(err)
		}
	}
	write(t, jar("out.jar", "o.O"), File{Name: "d.tar", Data: slices.Concat(links.Bytes(), Tar(jar("src/a-1.jar", "a.A"), Text("lib/._a.jar", "attributes")))})
	wantSketch(t, buildOne(t, inputs("d.tar")), "app(app): a.jar")
}

func TestExtractedBoot(t *testing.T) {
	t.Chdir(t.TempDir())
	app := Nested("app.jar", Manifest("Main-Class: p.Main", "Spring-Boot-Version: 3.5.0", "Class-Path: lib/z.jar lib/a.jar"), New("p.Main"))
	a, z := jar("lib/a.jar", "a.A"), jar("lib/z.jar", "z.Z")
	write(t, under("flat/", app, a, z)...)
	write(t, under("layers/", Under("application/", app), Under("dependencies/", a), Under("snapshot-dependencies/", z))...)
	for _, name := range []string{"flat", "flat/app.jar", "layers"} {
		g := buildOne(t, inputs(name))
		if wantSketch(t, g, "app(app): +app.jar z.jar a.jar"); g.RootsComplete {
			t.Errorf("%s: the roots are complete, unlike those of the packaged form", name)
		}
	}
	write(t, under("launcher/", Under("application/", Manifest("Start-Class: p.Main", "Spring-Boot-Layers-Index: BOOT-INF/layers.idx")),
		Text("application/BOOT-INF/classpath.idx", "- \"BOOT-INF/lib/z.jar\"\n- \"BOOT-INF/lib/a.jar\"\n"), Under("application/BOOT-INF/classes/", New("p.Main")),
		Under("dependencies/BOOT-INF/", a), Under("snapshot-dependencies/BOOT-INF/", z), Under("spring-boot-loader/", New("o.Launcher")))...)
	g := buildOne(t, inputs("launcher"))
	wantSketch(t, g, "app(app): -launcher", "spring-boot(spring-boot-exploded)<app: +classes z.jar a.jar")
	if _, err := g.Define(model.ClassName("o.Launcher"), g.Lookup(g.Loader("app"), model.ClassName("o.Launcher"))); err != nil {
		t.Error(err)
	}
}

// quarkusIndex lists each jar with one folder. The launchers of test/containers confirm the formats.
func quarkusIndex(version uint32, jars ...[2]string) File {
	data := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, quarkusindex.Magic), version)
	text := func(s string) { data = append(binary.BigEndian.AppendUint16(data, uint16(len(s))), s...) }
	count := func(n int) {
		if version == 1 {
			data = append(data, 0, 0)
		}
		data = append(data, 0, byte(n))
	}
	if text("p.Main"); version >= 4 {
		data = append(data, 0)
	}
	count(len(jars))
	for _, jar := range jars {
		text(jar[0])
		if data = append(data, 1, 1, 0, 1, 'x', 0, 0, 0, 0, 0); version >= 3 {
			data = append(data, 0, 1)
		}
		count(1)
		if text(jar[1]); version >= 3 {
			data = append(data, 0, 0, 0, 0)
		}
	}
	count(1)
	text("boot")
	return File{Name: "quarkus/quarkus-application.dat", Data: data}
}

func TestQuarkus(t *testing.T) {
	t.Chdir(t.TempDir())
	const launcher = "io.quarkus.bootstrap.runner.QuarkusEntryPoint"
	jars := [][2]string{{"quarkus/transformed-bytecode.jar", "z"}, {"app/app.jar", "p"}, {"lib/main/z.jar", "z"}, {"lib/main/a.jar", "boot"}}
	files := []Entry{Nested("quarkus-run.jar", Manifest("Main-Class: "+launcher, "Class-Path: lib/boot/b.jar")), jar("lib/boot/b.jar", launcher, "boot.B", "z.Z"),
		jar("quarkus/transformed-bytecode.jar", "z.T"), jar("app/app.jar", "p.Main"), jar("lib/main/z.jar", "z.T", "z.Z", "unlisted.U"), jar("lib/main/a.jar", "boot.B")}
	for version := range uint32(quarkusindex.NewestVersion) {
		all := append(files, quarkusIndex(version+1, jars...))
		write(t, append(under("q/", all...), Nested("q.zip", under("quarkus-app/", all...)...))...)
		for _, name := range []string{"q", "q/quarkus-run.jar", "q.zip"} {
			g := buildOne(t, inputs(name))
			wantSketch(t, g, "app(app): quarkus-run.jar b.jar", "quarkus(quarkus)<app: transformed-bytecode.jar +app.jar z.jar a.jar")
			wantRoots(t, g, "entry p.Main")
			for class, want := range map[string]string{"z.Z": "z.jar", "boot.B": "b.jar", "unlisted.U": ""} {
				wantLookup(t, g, "quarkus", class, want)
			}
			if copies := g.Copies(g.Loader("quarkus"), model.ClassName("z.T")); len(copies) != 1 {
				t.Errorf("a transformed class has %d copies", len(copies))
			}
		}
	}
	cut := quarkusIndex(2, jars...)
	cut.Data = cut.Data[:40]
	for want, index := range map[string]File{
		"cut short": cut, "format 9": quarkusIndex(9), "no index": Text(cut.Name, "text"), "gone.jar": quarkusIndex(2, [2]string{"lib/main/gone.jar", ""}),
	} {
		write(t, Under("q/", index))
		wantText(t, refusal(t, inputs("q")), want)
	}
}
