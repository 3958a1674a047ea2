package containers

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	. "github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

// wantFindings takes "deployable: severity rule" for each finding, in any order.
func wantFindings(t *testing.T, dir, args string, want ...string) {
	t.Helper()
	report, _ := testkit.Check(t, dir, strings.Fields(args)...)
	var got []string
	for _, f := range report.Findings {
		got = append(got, fmt.Sprintf("%s: %s %s", f.Deployable, f.Severity, f.Rule))
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) || !report.Complete {
		t.Errorf("check %s finds %q, want %q\n%s", args, got, want, testkit.Run(t, dir, strings.Fields(args+" --all")...).Stdout)
	}
}

func wantOutput(t *testing.T, dir, args, want string) {
	t.Helper()
	if got := testkit.Run(t, dir, strings.Fields(args)...).Stdout; !strings.Contains(got, want) {
		t.Errorf("cldoctor %s does not say %q:\n%s", args, want, got)
	}
}

var (
	oldAPI = New("lib.Api")
	newAPI = New("lib.Api").Method(Public|Static, "added", "()V")
	caller = New("app.Main").Main(CallStatic("lib.Api", "added", "()V"))
)

func warOf(name string, libraries ...Entry) File {
	entries := []Entry{Under("WEB-INF/classes/", caller)}
	for _, library := range libraries {
		entries = append(entries, Under("WEB-INF/lib/", library))
	}
	return Nested(name, entries...)
}

func bootJarOf(name string, libraries ...Entry) File {
	entries := []Entry{Manifest("Start-Class: app.Main"), Text("BOOT-INF/classes/", ""), Under("BOOT-INF/classes/", caller)}
	for _, library := range libraries {
		entries = append(entries, Under("BOOT-INF/lib/", library))
	}
	return Nested(name, entries...)
}

func TestOnlyTomcatMayTakeTheLaterJar(t *testing.T) {
	libraries := []Entry{Nested("a-new.jar", newAPI), Nested("b-old.jar", oldAPI)}
	dir := WriteDir(t, t.TempDir(), warOf("app.war", libraries...), bootJarOf("app.jar", libraries...))
	wantFindings(t, dir, "app.war", "app.war: error duplicate-class")
	wantFindings(t, dir, "app.war --container jetty", "app.war: warning duplicate-class")
	wantFindings(t, dir, "app.jar", "app.jar: warning duplicate-class")
}

func TestBundledServletAPI(t *testing.T) {
	const base = "jakarta.servlet.http.HttpServlet"
	own := Under("WEB-INF/classes/", New("app.Page").Extends(base).Constructor())
	dir := WriteDir(t, t.TempDir(), Nested("thin.war", own), Nested("fat.war", own, Nested("WEB-INF/lib/api.jar", New(base).Constructor())))
	for _, container := range []string{"tomcat", "jetty"} {
		wantFindings(t, dir, "thin.war --container "+container)
		wantFindings(t, dir, "fat.war --container "+container, "fat.war: warning parent-first-shadow")
	}
}

func TestWarForTheOtherServletAPI(t *testing.T) {
	library := Nested("WEB-INF/lib/agent.jar", New("lib.Agent").Extends("javax.servlet.http.HttpServlet").Constructor())
	dir := WriteDir(t, t.TempDir(), Nested("unused.war", library),
		Nested("app.war", library, Text("WEB-INF/web.xml", "<web-app><servlet><servlet-class>lib.Agent</servlet-class></servlet></web-app>")))
	wantFindings(t, dir, "app.war")
	wantFindings(t, dir, "app.war --container tomcat-10", "app.war: error missing-class")
	wantOutput(t, dir, "app.war --container tomcat-10", "app.war is written for javax.servlet, which Tomcat 10 does not have")
	wantFindings(t, dir, "unused.war --container tomcat-10", "unused.war: warning missing-class")
}

func TestJettyShowsOnlySomeOfItsClasses(t *testing.T) {
	naming := func(name, class string) File {
		return Nested(name, Under("WEB-INF/classes/", New("app.Empty")),
			Text("WEB-INF/web.xml", "<web-app><servlet><servlet-class>"+class+"</servlet-class></servlet></web-app>"))
	}
	dir := WriteDir(t, t.TempDir(),
		naming("shown.war", "org.eclipse.jetty.ee10.servlet.DefaultServlet"), naming("hidden.war", "org.eclipse.jetty.server.Server"))
	wantFindings(t, dir, "shown.war hidden.war --container jetty", "hidden.war: error missing-class")
}

func TestWarsOfAnEar(t *testing.T) {
	dir := WriteDir(t, t.TempDir(),
		Nested("apart.ear", warOf("shop.war", Nested("new.jar", newAPI)), Nested("admin.war", Nested("WEB-INF/lib/old.jar", oldAPI))),
		Nested("shared.ear", warOf("shop.war", Nested("new.jar", newAPI)), Nested("lib/old.jar", oldAPI)))
	wantFindings(t, dir, "apart.ear shared.ear", "shared.ear: error parent-first-shadow")
}

func TestShadedJarIsNamedByWhatItEmbeds(t *testing.T) {
	dir := WriteDir(t, t.TempDir(), bootJarOf("app.jar",
		Nested("all-3.jar", Pom("acme", "all", "3"), Pom("acme", "api", "1.0"), Pom("acme", "other", "7"), oldAPI),
		Nested("api-2.0.jar", Pom("acme", "api", "2.0"), newAPI)))
	wantFindings(t, dir, "app.jar", "app.jar: error duplicate-class")
	wantOutput(t, dir, "app.jar", "embeds acme:api:1.0\n")
}

func TestNestOfAnOptionalDependency(t *testing.T) {
	nest := func(host *Class) Entry {
		return Nested("nest.jar", newAPI, host.Release(11),
			New("lib.Host$A").Release(11).NestHost("lib.Host").Method(Private|Static, "m", "()V"),
			New("lib.Host$B").Release(11).NestHost("lib.Host").Method(Static, "m", "()V", CallStatic("lib.Host$A", "m", "()V")))
	}
	dir := WriteDir(t, t.TempDir(),
		bootJarOf("optional.jar", nest(New("lib.Host").Extends("absent.Base").NestMembers("lib.Host$A", "lib.Host$B"))),
		bootJarOf("disowned.jar", nest(New("lib.Host").NestMembers("lib.Host$A"))))
	wantFindings(t, dir, "optional.jar disowned.jar", "optional.jar: note missing-class", "disowned.jar: note linkage-error")
}

func TestEachDeployableHasItsOwnSettings(t *testing.T) {
	libraries := []Entry{Nested("old.jar", oldAPI), Nested("new.jar", newAPI)}
	dir := WriteDir(t, t.TempDir(), warOf("shop.war", libraries...), warOf("admin.war", libraries...), bootJarOf("billing.jar", libraries...))
	const all = "shop.war admin.war billing.jar"
	wantFindings(t, dir, all, "shop.war: error duplicate-class", "admin.war: error duplicate-class", "billing.jar: error duplicate-class")
	WriteDir(t, dir, Text("cldoctor.toml", `
		[[deployable]]
		name = "admin.war"
		container = "jetty"
		[[deployable]]
		name = "billing*"
		[[deployable.ignore]]
		rule = "duplicate-class"
		reason = "Known."`))
	wantFindings(t, dir, all, "shop.war: error duplicate-class", "admin.war: warning duplicate-class")
}

func TestInitGivesTheSameFindings(t *testing.T) {
	libraries := []Entry{Nested("old.jar", oldAPI), Nested("new.jar", newAPI)}
	dir := WriteDir(t, t.TempDir(), warOf("app.war", libraries...), bootJarOf("boot.jar", libraries...),
		Nested("app.ear", warOf("shop.war", libraries[1]), Under("lib/", libraries[0])),
		Under("lib/", libraries[0]), Under("lib/", libraries[1]), Nested("main.jar", caller), Nested("spark/jars/spark-core.jar", oldAPI))
	for _, args := range []string{
		"app.war", "app.war --container jetty --release 21", "boot.jar app.ear", "main.jar lib/* --entry app.Main", "--each main.jar boot.jar",
		"--module-path lib", "main.jar lib/new.jar --container-home spark",
	} {
		want, wantExit := testkit.Check(t, dir, strings.Fields(args)...)
		if result := testkit.Run(t, dir, strings.Fields("init "+args)...); result.Exit != 0 {
			t.Fatalf("init %s: %s", args, result.Stderr)
		}
		got, exit := testkit.Check(t, dir)
		for i := range got.Findings {
			got.Findings[i].Location = nil // the line of the config
		}
		if exit != wantExit || len(got.Findings) == 0 || !reflect.DeepEqual(got.Findings, want.Findings) {
			t.Errorf("after init %s, the findings are\n%+v\nwant\n%+v", args, got.Findings, want.Findings)
		}
		if again := testkit.Run(t, dir, "init", "main.jar"); again.Exit != 2 || !strings.Contains(again.Stderr, "--force") {
			t.Errorf("a second init: %+v", again)
		}
		if err := os.Remove(filepath.Join(dir, "cldoctor.toml")); err != nil {
			t.Fatal(err)
		}
	}
}
