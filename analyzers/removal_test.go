package analyzers_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/cldoctor/cldoctor"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/model"
)

func TestACheckedRemovalIsSafe(t *testing.T) {
	native, only := cg.Text("META-INF/native/libp.so", "ELF"), cg.New("p.Only").Constructor()
	other, service := lib().SourceFile("Other.java"), "java.lang.Runnable"
	task := func(name string) cg.Entry { return cg.New(name).Implements(service).Constructor() }
	tasks := []cg.Entry{task("q.A"), task("q.B")}
	bridge := lib().Method(cg.Static, "log", "()V", cg.Construct("q.A"))
	requiring := cg.Text("META-INF/maven/g/user/pom.xml", `<?xml version="1.0" encoding="ISO-8859-1"?>
		<project><dependencies><dependency><groupId>g</groupId><artifactId>b</artifactId></dependency></dependencies></project>`)
	for name, c := range map[string]struct {
		jars jars
		want string
	}{
		"nothing is lost": {jars{"a.jar": {lib()}, "b.jar": {other, cg.Text("META-INF/LICENSE.txt", "x"), cg.Pom("g", "b", "1")}}, "true: remove b.jar"},
		"a native library": {
			jars{"a.jar": {lib()}, "b.jar": {other, native}}, "false: remove b.jar, unless code needs META-INF/native/libp.so, which only it has",
		},
		"the same classes without the native library": {jars{"p-1.0.jar": {lib()}, "p-1.0_linux.jar": {lib(), native}}, "true: remove p-1.0.jar"},
		"both have the native library":                {jars{"a.jar": {lib(), native}, "b.jar": {other, native}}, "true: remove b.jar"},
		"a provider": {
			jars{"a.jar": {lib(), cg.Service(service, "q.A")}, "b.jar": {other, cg.Service(service, "q.B")}, "c.jar": tasks},
			"false: remove b.jar, unless code needs META-INF/services/java.lang.Runnable, which only it has",
		},
		"a provider that stays listed": {
			jars{"a.jar": {lib(), cg.Service(service, "q.A", "q.B")}, "b.jar": {other, cg.Service(service, "q.B")}, "c.jar": tasks}, "true: remove b.jar",
		},
		"a public class":          {jars{"a.jar": {lib()}, "b.jar": {other, only}}, "false: remove b.jar, unless reflection needs the 1 class that only it has"},
		"a class of an old build": {jars{"p-1.jar": {lib()}, "p-2.jar": {other, only}}, "true: remove p-2.jar"},
		"a class that is probed": {
			jars{"p-1.jar": {lib()}, "p-2.jar": {other, only}, "main.jar": {app(cg.Try("java.lang.Exception", cg.ForName("p.Only")))}},
			"false: remove p-2.jar, unless reflection needs the 1 class that only it has",
		},
		"a class that a setting names": {
			jars{"p-1.jar": {lib()}, "p-2.jar": {other, only}, "main.jar": {app(), cg.Text("app.properties", "driver=p.Only")}},
			"false: remove p-2.jar, unless reflection needs the 1 class that only it has",
		},
		"a bridge":                 {jars{"a.jar": {lib()}, "b.jar": {bridge}, "c.jar": tasks}, "true: remove a.jar"},
		"a bridge that leads away": {jars{"a.jar": {lib()}, "b.jar": {bridge}}, "true: remove b.jar"},
		"a copy that a POM requires": {
			jars{"a.jar": {lib()}, "b.jar": {other, cg.Pom("g", "b", "1")}, "user.jar": {cg.Pom("g", "user", "1"), requiring}}, "true: remove a.jar",
		},
	} {
		t.Run(name, func(t *testing.T) {
			findings := check(t, c.jars, "", cldoctor.Options{}).Findings
			fix := findings[slices.IndexFunc(findings, func(f model.Finding) bool { return f.Rule == "duplicate-class" })].Fix
			if got := fmt.Sprintf("%v: %s", fix.Verified, fix.Text); got != c.want {
				t.Errorf("\n got: %s\nwant: %s", got, c.want)
			}
		})
	}
}

func TestARemovalTakesAlongWhatItsManifestBrought(t *testing.T) {
	files := jars{
		"lib/a.jar": {cg.Manifest("Class-Path: ../extra.jar"), lib()}, "lib/b.jar": {lib("m")}, "extra.jar": {cg.New("q.Extra").Constructor()},
		"main.jar": {app(call("m"), cg.Construct("q.Extra"))},
	}
	for _, inputs := range [][]string{{"main.jar", "lib/*"}, {"main.jar", "lib/a.jar", "lib/b.jar"}} {
		if fix := check(t, files, "", cldoctor.Options{Inputs: inputs}).Findings[0].Fix; fix.Action != model.MoveFirst {
			t.Errorf("%v: the fix is %+v", inputs, fix)
		}
		if fix := check(t, files, "", cldoctor.Options{Inputs: append(inputs, "extra.jar")}).Findings[0].Fix; fix.Action != model.Remove || !fix.Verified {
			t.Errorf("%v and extra.jar: the fix is %+v", inputs, fix)
		}
	}
}
