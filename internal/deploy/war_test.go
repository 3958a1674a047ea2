package deploy

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	. "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/model"
)

func servlet(name, namespace string) *Class {
	return New(name).Extends(namespace + ".servlet.http.HttpServlet")
}

func ownClass(c *Class) Entry { return Under(webClasses, c) }

func TestWarDefaultsToTomcatAndGivesItsJarsNoOrder(t *testing.T) {
	t.Chdir(t.TempDir())
	entries := []Entry{ownClass(New("p.A")), jar("WEB-INF/lib/b.jar", "p.B"), jar("WEB-INF/lib/a.jar", "p.B"), jar("WEB-INF/lib-provided/c.jar", "p.C")}
	write(t, Nested("app.war", entries...))
	WriteDir(t, "exploded é", entries...)
	for _, input := range []string{"app.war", "exploded é"} {
		wantSketch(t, buildOne(t, inputs(input)), "common(app): -Tomcat 10 (assumed)", "webapp(tomcat-10)<common: +classes ~a.jar ~b.jar")
	}
	wantSketch(t, buildOne(t, plan.Request{Inputs: []string{"app.war"}, Container: "jetty"}),
		"server(app): -Jetty 12 (assumed)", "webapp(jetty-12)<server: +classes a.jar b.jar")
}

func TestVersionFollowsTheServletNamespace(t *testing.T) {
	descriptor := func(space, body string) Entry {
		return Text(plan.WebXML, `<web-app xmlns="`+space+`">`+body+"</web-app>")
	}
	const oldSpace, newSpace = "http://xmlns.jcp.org/xml/ns/javaee", "https://jakarta.ee/xml/ns/jakartaee"
	both := Nested("WEB-INF/lib/both.jar", servlet("l.Old", javax), servlet("l.Older", javax), servlet("l.New", jakarta), New("l.Sub").Extends("l.New"))
	for name, test := range map[string]struct {
		entries []Entry
		want    string
	}{
		"own javax":                  {[]Entry{ownClass(servlet("p.S", javax))}, "tomcat-9"},
		"own code beats the rest":    {[]Entry{ownClass(servlet("p.S", jakarta)), descriptor(oldSpace, ""), both}, "tomcat-10"},
		"a declared servlet":         {[]Entry{descriptor(oldSpace, "<servlet><servlet-class>l.Sub</servlet-class></servlet>"), both}, "tomcat-10"},
		"a jakarta descriptor":       {[]Entry{descriptor(newSpace, ""), both}, "tomcat-10"},
		"libraries alone":            {[]Entry{both}, "tomcat-9"},
		"an old descriptor and none": {[]Entry{descriptor(oldSpace, ""), ownClass(New("p.A"))}, "tomcat-9"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			write(t, Nested("app.war", test.entries...))
			if got := buildOne(t, inputs("app.war")).Loader(webLoader).Kind.Name; got != test.want {
				t.Errorf("the kind is %s, want %s", got, test.want)
			}
		})
	}
}

func TestContainerAPIIsAssumed(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, Nested("app.war", ownClass(servlet("p.S", jakarta)),
		jar("WEB-INF/lib/api.jar", "jakarta.servlet.Servlet"), jar("WEB-INF/lib/jdbc.jar", "org.apache.tomcat.extra.Brought")))
	g := buildOne(t, inputs("app.war"))
	wantLookup(t, g, webLoader, "jakarta.servlet.Servlet", "(assumed)")
	wantLookup(t, g, webLoader, "org.apache.catalina.Context", "(assumed)")
	wantLookup(t, g, webLoader, "org.apache.tomcat.extra.Brought", "jdbc.jar")
	wantLookup(t, g, webLoader, "org.apache.tomcat.extra.Absent", "")
	wantLookup(t, g, webLoader, "jakarta.servlet.jsp.jstl.core.Config", "")
	wantLookup(t, g, webLoader, "javax.servlet.Servlet", "")

	write(t, Text("cldoctor.toml", "[containers.tomcat]\nprovides = ['org.postgresql.']"))
	write(t, Nested("old.war", ownClass(servlet("p.S", javax))))
	g = buildOne(t, inputs("old.war"))
	wantLookup(t, g, webLoader, "org.postgresql.Driver", "(assumed)")
	wantLookup(t, g, webLoader, "javax.servlet.Servlet", "Tomcat 9 (assumed)")
}

func TestWebRoots(t *testing.T) {
	const declared = `<listener><listener-class>
		p.Listener </listener-class></listener><filter><filter-class>p.Filter</filter-class></filter>
		<servlet><servlet-class>p.Declared</servlet-class></servlet><servlet><servlet-class>${later}</servlet-class></servlet>`
	const annotation = "jakarta.servlet.annotation.WebServlet"
	always := []string{"startup p.Listener", "startup p.Filter", "component p.Declared"}
	for start, more := range map[string][]string{
		"<web-app>":                          {"component p.Annotated", "component l.Annotated", "startup l.Listener", "startup l.Initializer"},
		`<web-app metadata-complete="true">`: {"startup l.Initializer"},
		"<web-app><absolute-ordering/>":      {"component p.Annotated"},
		"<web-app><absolute-ordering><name>l</name></absolute-ordering>": {
			"component p.Annotated", "component l.Annotated", "startup l.Listener", "startup l.Initializer",
		},
	} {
		t.Chdir(t.TempDir())
		write(t, Nested("app.war", Text(plan.WebXML, start+declared+"</web-app>"), ownClass(servlet("p.Annotated", jakarta).Annotated(annotation)),
			Nested("WEB-INF/lib/l.jar", New("l.Annotated").Annotated(annotation), New("l.Old").Annotated("javax.servlet.annotation.WebServlet"),
				Service("jakarta.servlet.ServletContainerInitializer", "l.Initializer # why"), Service("javax.servlet.ServletContainerInitializer", "l.Old"),
				Text(fragmentXML, "<web-fragment><name>l</name><listener><listener-class>l.Listener</listener-class></listener></web-fragment>"))))
		g := buildOne(t, inputs("app.war"))
		if wantRoots(t, g, append(more, always...)...); g.RootsComplete {
			t.Error("the roots of a war are taken for complete")
		}
	}
}

func TestContextIsReadAsEditorsSaveIt(t *testing.T) {
	const body = "<!-- é -->\n<Context>\n<Loader delegate=\"TRUE\"/>\n</Context>\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>` + body)
	for text, want := range map[string]string{
		body: "tomcat-delegate",
		"\ufeff" + strings.ReplaceAll(body, "\n", "\r\n"): "tomcat-delegate",
		wide: "tomcat-delegate",
		`<?xml version="1.0" encoding="ISO-8859-1"?>` + strings.ReplaceAll(body, "é", "\xe9"): "tomcat-delegate",
		`<Context><!-- <Loader delegate="true"/> --></Context>`:                               "tomcat-10",
	} {
		t.Chdir(t.TempDir())
		write(t, Nested("app.war", ownClass(New("p.A")), Text("META-INF/context.xml", text)))
		if got := buildOne(t, inputs("app.war")).Loader(webLoader).Kind.Name; got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

func TestJarsThatTheContainerPassesOver(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, Nested("app.war", jar("WEB-INF/lib/a.jar", "p.A"), jar("WEB-INF/lib/b.JAR", "p.B"), jar("WEB-INF/lib/sub/c.jar", "p.C"),
		Nested("WEB-INF/lib/data.zip", Text("data.txt", "no class")), Text("WEB-INF/lib/README", "no jar")))
	wantDefects(t, buildOne(t, inputs("app.war")), model.LibraryMisnamed, model.LibraryInSubdirectory)
	wantDefects(t, buildOne(t, plan.Request{Inputs: []string{"app.war"}, Container: "jetty"}), model.LibraryInSubdirectory)
}

func TestTomcatHome(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, Nested("app.war", ownClass(servlet("p.S", javax))), jar("home/bin/bootstrap.jar", "b.B"), jar("home/lib/x.jar", "x.X"),
		Nested("java/catalina.jar", Manifest("Implementation-Version: 11.0.2"), New("jakarta.servlet.Servlet")), jar("home/more/s.jar", "s.S"))
	for link, target := range map[string]string{"catalina.jar": "../../java/catalina.jar", "dangling.jar": "../../java/gone.jar"} {
		if err := os.Symlink(target, "home/lib/"+link); err != nil {
			t.Fatal(err)
		}
	}
	request := plan.Request{Inputs: []string{"app.war"}, ContainerHome: "home"}
	g := buildOne(t, request)
	wantSketch(t, g, "system(app): -bootstrap.jar", "common(parent-first)<system: ~-catalina.jar ~-x.jar", "webapp(tomcat-11)<common: +classes")
	wantLookup(t, g, webLoader, "javax.servlet.http.HttpServlet", "")

	write(t, Text("home/conf/context.xml", `<Context delegate="true"/>`), Text("home/conf/catalina.properties",
		"\ufeffcommon.loader = \"${catalina.base}/lib/catalina.jar\"\r\nshared.loader=${unknown}/*.jar,\\\r\n  more/*.jar\r\nempty\r\n"))
	d := buildAll(t, request)[0]
	wantSketch(t, d.Newest(), "system(app): -bootstrap.jar", "common(parent-first)<system: -catalina.jar",
		"shared(parent-first)<common: -s.jar", "webapp(tomcat-delegate)<shared: +classes")
	wantText(t, strings.Join(d.Notes, "\n"), "${unknown}/*.jar")
}

func TestBadWarsAndHomesAreRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, Nested("app.war", ownClass(New("p.A"))), Text("empty/README", ""),
		Nested("xml.war", ownClass(New("p.A")), Text(plan.WebXML, "<web-app>\n<servlet></web-app>")),
		Nested("blank.war", ownClass(New("p.A")), Text(plan.WebXML, "\n")),
		Nested("void.war", ownClass(New("p.A")), Text(plan.WebXML, "")),
		Nested("jar.war", Text("WEB-INF/lib/a.jar", "<html>")))
	war := []string{"app.war"}
	wantText(t, refusal(t, inputs("xml.war")), "xml.war!/WEB-INF/web.xml", "line 2")
	wantText(t, refusal(t, inputs("blank.war")), "blank.war!/WEB-INF/web.xml", "no XML element")
	wantText(t, refusal(t, inputs("void.war")), "void.war!/WEB-INF/web.xml", "no XML element")
	wantText(t, refusal(t, inputs("jar.war")), "jar.war!/WEB-INF/lib/a.jar", "HTML")
	wantText(t, refusal(t, plan.Request{Inputs: war, ContainerHome: "gone"}), "gone is not a directory")
	wantText(t, refusal(t, plan.Request{Inputs: war, ContainerHome: "empty"}), "cannot tell what is installed in empty")
	wantText(t, refusal(t, plan.Request{Inputs: war, ContainerHome: "empty", Container: "tomcat"}), "no jar of Tomcat")
	wantText(t, refusal(t, plan.Request{Inputs: war, Container: "tomkat"}), `did you mean "tomcat"`)
}

func TestEar(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, Text("cldoctor.toml", "[lists.resource-archives]\nadd = [\"other/o.jar\"]"))
	modules := []Entry{
		jar("lib/l.jar", "l.L"), jar("other/o.jar", "o.O"), jar("beans-1.0.jar", "b.B"), jar("util/u.jar", "u.U"),
		Nested("shop-1.0.war", Manifest("Class-Path: lib/l.jar util/u.jar"), ownClass(New("s.S")),
			Text(plan.WebXML, "<web-app><servlet><servlet-class>s.S</servlet-class></servlet></web-app>")),
		Under("admin.war/", ownClass(New("a.A"))),
		Nested("client.jar", Manifest("Main-Class: c.Main"), New("c.Main")),
		Nested("mq.rar", jar("mq.jar", "m.M")),
	}
	write(t, Nested("app.ear", modules...))
	g := buildOne(t, inputs("app.ear"))
	wantSketch(t, g, "server(app): -an application server (assumed)", "ear(parent-first)<server: ~l.jar ~+beans-1.0.jar ~mq.jar",
		"admin.war(ear-module)<ear: +classes", "shop.war(ear-module)<ear: +classes u.jar", "client.jar(ear-module)<ear: +client.jar")
	wantRoots(t, g, "component s.S", "entry c.Main")
	wantLookup(t, g, "admin.war", "s.S", "")

	described := func(body string) plan.Request {
		write(t, Nested("app.ear", append(modules, Text(plan.ApplicationXML, "<application>"+body+"</application>"))...))
		return inputs("app.ear")
	}
	const admin = "<module><web><web-uri>/admin.war</web-uri></web></module>"
	wantText(t, refusal(t, described(admin)), "no loader has beans-1.0.jar")
	write(t, Text("cldoctor.toml", "[lists.resource-archives]\nadd = [\"**\"]"))
	g = buildOne(t, described(admin+"<library-directory>other/</library-directory>"))
	wantSketch(t, g, "server(app): -an application server (assumed)", "ear(parent-first)<server: o.jar", "admin.war(ear-module)<ear: +classes")
	wantLookup(t, buildOne(t, described(admin+"<library-directory/>")), "ear", "l.L", "")
	wantText(t, refusal(t, described("<module><ejb>gone.jar</ejb></module>")), "app.ear!/gone.jar")
}
