package deploy

import (
	"testing"

	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	. "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/model"
)

func bootEntries(more ...Entry) []Entry {
	return append([]Entry{
		Manifest("Main-Class: boot.Launcher", "Start-Class: p.Main", "Add-Opens: java.base/sun.nio.ch"), New("boot.Launcher"),
		Text("BOOT-INF/classes/", ""), Under("BOOT-INF/classes/", New("p.Main").Main()),
		jar("BOOT-INF/lib/z.jar", "l.L"), jar("BOOT-INF/lib/a.jar", "l.L"), jar("BOOT-INF/lib/m.jar", "l.L"),
		Text("BOOT-INF/lib/README", "not a jar"),
	}, more...)
}

func TestBootOrder(t *testing.T) {
	t.Chdir(t.TempDir())
	entries := bootEntries(Text("BOOT-INF/classpath.idx", "- \"BOOT-INF/lib/a.jar\"\r\n\r\n- \"BOOT-INF/lib/gone.jar\"\r\n- \"BOOT-INF/lib/z.jar\""))
	write(t, Nested("app.jar", entries...))
	WriteDir(t, "dir", entries...)
	g := buildOne(t, inputs("app.jar"))
	wantSketch(t, g, "app(app): -app.jar", "spring-boot(spring-boot)<app: +classes z.jar a.jar m.jar")
	if wantDefects(t, g); len(g.Opened) != 1 || g.RootsComplete {
		t.Errorf("opened %v, roots complete %v", g.Opened, g.RootsComplete)
	}
	wantSketch(t, buildOne(t, inputs("dir")), "app(app): -dir", "spring-boot(spring-boot-exploded)<app: +classes m.jar a.jar z.jar")

	write(t, Text("dir/BOOT-INF/classpath.idx", "a.jar\n"))
	wantDefects(t, buildOne(t, inputs("dir")), model.BrokenIndex)
}

func TestBootWarRunsByItselfUnlessAContainerIsNamed(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, Nested("app.war", Manifest("Start-Class: p.Main"), Text(webClasses, ""), ownClass(New("p.Main")),
		jar("WEB-INF/lib/a.jar", "a.A"), jar("WEB-INF/lib-provided/server.jar", "s.S")))
	wantSketch(t, buildOne(t, inputs("app.war")), "app(app): -app.war", "spring-boot(spring-boot)<app: +classes a.jar server.jar")
	wantSketch(t, buildOne(t, plan.Request{Inputs: []string{"app.war"}, Container: "tomcat"}),
		"common(app): -Tomcat 10 (assumed)", "webapp(tomcat-10)<common: +classes a.jar")
}

func TestBootDefects(t *testing.T) {
	t.Chdir(t.TempDir())
	deflated := File{Name: "BOOT-INF/lib/d.jar", Data: Jar(New("d.D"))}
	write(t, Nested("new.jar", bootEntries(deflated)...),
		Nested("old.jar", bootEntries(deflated, New("org.springframework.boot.loader.jar.JarFileEntries"))...),
		Nested("flat.jar", Manifest("Start-Class: p.Main"), Under("BOOT-INF/classes/", New("p.Main"))))
	g := buildOne(t, inputs("new.jar"))
	wantDefects(t, g, model.CompressedNestedJar)
	wantLookup(t, g, "spring-boot", "d.D", "")
	old := buildOne(t, inputs("old.jar"))
	if wantDefects(t, old, model.CompressedNestedJar); g.Defects[0].Stops() || !old.Defects[0].Stops() {
		t.Error("only the older launcher is stopped by a compressed jar")
	}
	g = buildOne(t, inputs("flat.jar"))
	wantDefects(t, g, model.NoDirectoryEntry)
	wantRoots(t, g, "startup p.Main")
}
