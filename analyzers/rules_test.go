package analyzers_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor"
	"github.com/cldoctor/cldoctor/analyzers"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

// ruleCases pin what each rule says. The tests in test/jvm show that a JVM agrees.
var ruleCases = []struct {
	rule, name string
	jars       jars
	config     string
	options    cldoctor.Options
	want       string
}{
	{
		rule: "duplicate-class", name: "identical", jars: jars{"a.jar": {lib()}, "b.jar": {lib()}},
		want: "note duplicate-class winner=a.jar identical",
	},
	{
		rule: "duplicate-class", name: "same API", jars: jars{"a.jar": {lib()}, "b.jar": {lib().SourceFile("Other.java")}},
		want: "warning duplicate-class winner=a.jar same-api",
	},
	{
		rule: "duplicate-class", name: "the winner suffices", jars: jars{"a.jar": {lib("m")}, "b.jar": {lib()}, "main.jar": {app(call("m"))}},
		want: "warning duplicate-class winner=a.jar different-api",
	},
	{
		rule: "duplicate-class", name: "the winner lacks a method", jars: jars{"a.jar": {lib()}, "b.jar": {lib("m")}, "main.jar": {app(call("m"))}},
		want: "error duplicate-class winner=a.jar different-api NoSuchMethodError remove=a.jar",
	},
	{
		rule: "duplicate-class", name: "the winner is needed too",
		jars: jars{"a.jar": {lib(), cg.New("p.Only").Constructor()}, "b.jar": {lib("m")}, "main.jar": {app(call("m"), cg.Construct("p.Only"))}},
		want: "error duplicate-class winner=a.jar different-api NoSuchMethodError move-first=b.jar",
	},
	{
		rule: "duplicate-class", name: "no change cures it", jars: jars{"a.jar": {lib("old")}, "b.jar": {lib("m")}, "main.jar": {app(call("old"), call("m"))}},
		want: "error duplicate-class winner=a.jar different-api NoSuchMethodError",
	},
	{
		rule: "duplicate-class", name: "another order fails", options: cldoctor.Options{Inputs: []string{"main.jar", "lib/*"}},
		jars: jars{"lib/a.jar": {lib("m")}, "lib/b.jar": {lib()}, "main.jar": {app(call("m"))}},
		want: "error duplicate-class different-api NoSuchMethodError remove=lib/b.jar",
	},
	{
		rule: "duplicate-class", name: "package-info and versioned entries",
		jars: jars{
			"a.jar": {cg.Manifest("Multi-Release: true"), lib(), cg.Under("META-INF/versions/11/", lib("m")), cg.NewInterface("p.package-info")},
			"b.jar": {cg.NewInterface("p.package-info")},
		},
	},
	{
		rule: "shadowed-core-class", name: "the JDK wins", jars: jars{"a.jar": {cg.NewInterface("org.w3c.dom.Node")}},
		want: "warning shadowed-core-class winner=platform different-api",
	},
	{rule: "shadowed-core-class", name: "a class that the JDK has dropped", jars: jars{"a.jar": {cg.New("javax.xml.bind.JAXB")}}},
	{
		rule: "parent-first-shadow", name: "the host wins", config: plugin("parent-first"),
		jars: jars{"host.jar": {lib()}, "plugin.jar": {lib("m"), app(call("m"))}},
		want: "error parent-first-shadow winner=host.jar different-api NoSuchMethodError remove=host.jar",
	},
	{rule: "parent-first-shadow", name: "only the host has it", config: plugin("parent-first"), jars: jars{"host.jar": {lib("m")}, "plugin.jar": {app(call("m"))}}},
	{
		rule: "delegate-last-override", name: "the copies never meet", config: plugin("child-first"),
		jars: jars{"host.jar": {lib()}, "plugin.jar": {lib(), app(cg.Construct("p.Lib"))}},
		want: "note delegate-last-override winner=plugin.jar identical",
	},
	{
		rule: "delegate-last-override", name: "the copies meet in a descriptor", config: plugin("child-first"),
		jars: jars{
			"host.jar":   {lib(), cg.New("p.Host").Method(cg.Public|cg.Static, "make", "()Lp/Lib;", cg.Instance("p.Lib"), cg.Return())},
			"plugin.jar": {lib(), app(cg.Construct("p.Lib"), cg.CallStatic("p.Host", "make", "()Lp/Lib;"))},
		},
		want: "error delegate-last-override winner=plugin.jar identical LinkageError parent-first=p.",
	},
	{rule: "delegate-last-override", name: "only the plugin has it", config: plugin("child-first"), jars: jars{"host.jar": {cg.New("q.Host")}, "plugin.jar": {lib()}}},
	{rule: "prohibited-package", name: "java.*", jars: jars{"a.jar": {cg.New("java.acme.Tool")}}, want: "warning prohibited-package"},
	{
		rule: "prohibited-package", name: "in use", jars: jars{"a.jar": {cg.New("java.acme.Tool").Constructor(), app(cg.Construct("java.acme.Tool"))}},
		want: "error prohibited-package SecurityException",
	},
	{rule: "prohibited-package", name: "javax.*", jars: jars{"a.jar": {cg.New("javax.acme.Tool"), cg.New("javaacme.Tool")}}},
	{rule: "split-package", name: "a module's package", jars: jars{"a.jar": {cg.New("org.w3c.dom.Extra")}}, want: "warning split-package winner=platform"},
	{rule: "split-package", name: "JDK 8 has no modules", jars: jars{"a.jar": {cg.New("org.w3c.dom.Extra")}}, options: cldoctor.Options{Release: 8}},
	{
		rule: "split-package", name: "sealed",
		jars: jars{"a.jar": {cg.Manifest("Sealed: true"), lib("m")}, "b.jar": {cg.New("p.More").Constructor(), app(call("m"), cg.Construct("p.More"))}},
		want: "error split-package SecurityException",
	},
	{rule: "split-package", name: "not sealed", jars: jars{"a.jar": {lib("m")}, "b.jar": {cg.New("p.More").Constructor(), app(call("m"), cg.Construct("p.More"))}}},
	{
		rule: "unloadable-code", name: "wrong name", jars: jars{"a.jar": {cg.New("q.Fine"), cg.File{Name: "p/Other.class", Data: lib().Bytes()}}},
		want: "warning unloadable-code",
	},
	{rule: "unloadable-code", name: "right name", jars: jars{"a.jar": {lib()}}},
	{
		rule: "class-version", name: "too new for the named release", jars: jars{"a.jar": {lib().Release(21)}}, options: cldoctor.Options{Release: 17},
		want: "error class-version",
	},
	{rule: "class-version", name: "the guess follows the classes", jars: jars{"a.jar": {lib().Release(21)}}},
	{
		rule: "class-version", name: "a versioned entry", options: cldoctor.Options{Release: 17},
		jars: jars{"a.jar": {cg.Manifest("Multi-Release: true"), lib(), cg.Under("META-INF/versions/21/", lib().Release(21))}},
	},
	{rule: "linkage-error", name: "reachable", jars: jars{"a.jar": {lib()}, "main.jar": {app(call("m"))}}, want: "error linkage-error NoSuchMethodError"},
	{
		rule: "linkage-error", name: "in a method that nothing calls", jars: jars{"a.jar": {lib()}, "main.jar": {app().Method(cg.Public, "idle", "()V", call("m"))}},
		want: "warning linkage-error NoSuchMethodError",
	},
	{
		rule: "linkage-error", name: "caught by a caller",
		jars: jars{"a.jar": {lib()}, "main.jar": {
			app(cg.Try("java.lang.LinkageError", cg.CallStatic("app.Main", "probe", "()V"))).Method(cg.Static, "probe", "()V", call("m")),
		}},
		want: "note linkage-error NoSuchMethodError",
	},
	{
		rule: "linkage-error", name: "handlers that do not catch it",
		jars: jars{"a.jar": {lib()}, "main.jar": {app(cg.Try("java.lang.Exception", cg.Finally(call("m"))))}},
		want: "error linkage-error NoSuchMethodError",
	},
	{rule: "linkage-error", name: "inherited", jars: jars{"a.jar": {cg.New("p.Base").Method(cg.Public|cg.Static, "m", "()V"), cg.New("p.Lib").Extends("p.Base")}, "main.jar": {app(call("m"))}}},
	{rule: "missing-class", name: "own code needs it", jars: jars{"main.jar": {app(call("m"))}}, want: "error missing-class NoClassDefFoundError"},
	{
		rule: "missing-class", name: "an optional dependency",
		jars: jars{"a.jar": {lib().Method(cg.Public|cg.Static, "m", "()V", cg.Sometimes(cg.Construct("org.optional.Logger")))}, "main.jar": {app(call("m"))}},
		want: "note missing-class NoClassDefFoundError",
	},
	{
		rule: "missing-class", name: "one that every run needs",
		jars: jars{"a.jar": {lib().Method(cg.Public|cg.Static, "m", "()V", cg.Construct("org.optional.Logger"))}, "main.jar": {app(call("m"))}},
		want: "error missing-class NoClassDefFoundError",
	},
	{
		rule: "missing-class", name: "a library has asked for it first", jars: probing(cg.Try("java.lang.ClassNotFoundException", cg.ForName("p.Gone"))),
		want: "error missing-class NoClassDefFoundError",
	},
	{
		rule: "missing-class", name: "a library has tried it first", jars: probing(cg.Try("java.lang.NoClassDefFoundError", cg.Construct("p.Gone"))),
		want: "error missing-class NoClassDefFoundError",
	},
	{
		rule: "missing-class", name: "a library has asked for another", jars: probing(cg.Try("java.lang.ClassNotFoundException", cg.ForName("p.Other"))),
		want: "error missing-class NoClassDefFoundError",
	},
	{
		rule: "missing-class", name: "behind a probe that fails", want: "note missing-class NoClassDefFoundError",
		jars: jars{"main.jar": {app(cg.Try("java.lang.ClassNotFoundException", cg.ForName("p.Other"), call("m")))}},
	},
	{
		rule: "missing-class", name: "behind a probe that succeeds", want: "error missing-class NoClassDefFoundError",
		jars: jars{"main.jar": {app(cg.Try("java.lang.ClassNotFoundException", cg.ForName("app.Main"), call("m")))}},
	},
	{rule: "missing-class", name: "a probe", jars: jars{"main.jar": {app(cg.Try("java.lang.ClassNotFoundException", cg.ForName("p.Lib")))}}},
	{
		rule: "duplicate-resource", name: "differing", jars: jars{"a.jar": {lib(), cg.Text("logback.xml", "<a/>")}, "b.jar": {cg.Text("logback.xml", "<b/>")}},
		want: "warning duplicate-resource winner=a.jar",
	},
	{
		rule: "duplicate-resource", name: "saved by another editor, or merged",
		jars: jars{
			"a.jar": {lib(), cg.Text("logback.xml", "<a>\n</a>"), cg.Text("reference.conf", "a")},
			"b.jar": {cg.Text("logback.xml", "\uFEFF<a>\r\n</a>\r\n"), cg.Text("reference.conf", "b")},
		},
	},
}

func TestRules(t *testing.T) {
	for _, c := range ruleCases {
		t.Run(c.rule+"/"+c.name, func(t *testing.T) {
			if got := outline(check(t, c.jars, c.config, c.options)); got != c.want {
				t.Errorf("\n got: %s\nwant: %s", got, c.want)
			}
		})
	}
}

func TestEveryRuleHasAHitAndANearMiss(t *testing.T) {
	for _, rule := range analyzers.All() {
		if rule.Doc.ID == "reflection-target" || rule.Doc.ID == "native-library" || rule.Doc.ID == "missing-api" {
			continue // they need APKs, and have theirs in test/android and test/art
		}
		if slices.Contains([]string{"provider-conflict", "lost-resource", "mixed-versions"}, rule.Doc.ID) {
			continue // TestConflictsInWhichNoLinkBreaks has theirs
		}
		var fires []bool
		for _, c := range ruleCases {
			if c.rule == rule.Doc.ID {
				fires = append(fires, strings.Contains(c.want, c.rule))
			}
		}
		if !slices.Contains(fires, true) || !slices.Contains(fires, false) {
			t.Errorf("%s lacks one of them", rule.Doc.ID)
		}
	}
}

func TestInterfacesDifferOnlyByTheirCode(t *testing.T) {
	task := func() *cg.Class { return cg.NewInterface("p.Task").Method(cg.Public|cg.Abstract, "run", "()V") }
	for want, files := range map[string]jars{
		"note duplicate-class winner=a.jar identical":   {"a.jar": {task()}, "b.jar": {task().Release(11).SourceFile("Task.java")}},
		"warning duplicate-class winner=a.jar same-api": {"a.jar": {task().Method(cg.Public, "m", "()V")}, "b.jar": {task().Method(cg.Public, "m", "()V", cg.Print("b"))}},
	} {
		if got := outline(check(t, files, "", cldoctor.Options{})); got != want {
			t.Errorf("\n got: %s\nwant: %s", got, want)
		}
	}
}
