package analyzers_test

import (
	"testing"

	"github.com/cldoctor/cldoctor"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

func TestACrashFallsToTheNextRule(t *testing.T) {
	hidden := jars{"a.jar": {lib()}, "b.jar": {lib("m")}, "main.jar": {app(call("m"))}}
	sealed := jars{"a.jar": {cg.Manifest("Sealed: true"), lib("m")}, "b.jar": {cg.New("p.More").Constructor(), app(call("m"), cg.Construct("p.More"))}}
	off := func(rules ...string) cldoctor.Options { return cldoctor.Options{Disable: rules} }
	for name, c := range map[string]struct {
		jars    jars
		config  string
		options cldoctor.Options
		want    string
	}{
		"disabled":      {hidden, "", off("duplicate-class"), "error linkage-error NoSuchMethodError"},
		"only":          {hidden, "", cldoctor.Options{Only: []string{"linkage-error"}}, "error linkage-error NoSuchMethodError"},
		"no crash":      {jars{"a.jar": {lib("m")}, "b.jar": {lib()}, "main.jar": {app(call("m"))}}, "", off("duplicate-class"), ""},
		"a seal":        {sealed, "", off("split-package"), "error linkage-error SecurityException"},
		"a class":       {jars{"main.jar": {app(call("m"))}}, "", off("missing-class"), "error linkage-error NoClassDefFoundError"},
		"a caught miss": {jars{"main.jar": {app(cg.Try("java.lang.LinkageError", call("m")))}}, "", off("missing-class"), ""},
		"a module's package": {
			jars{"a.jar": {cg.New("org.w3c.dom.Extra").Constructor(), app(cg.Construct("org.w3c.dom.Extra"))}}, "", off("split-package"),
			"error missing-class NoClassDefFoundError",
		},
		"off in the config": {
			jars{"host.jar": {lib()}, "plugin.jar": {lib("m"), app(call("m"))}}, plugin("parent-first") + "\n[rules.parent-first-shadow]\nseverity = 'off'",
			off(), "error linkage-error NoSuchMethodError",
		},
	} {
		t.Run(name, func(t *testing.T) {
			if got := outline(check(t, c.jars, c.config, c.options)); got != c.want {
				t.Errorf("\n got: %s\nwant: %s", got, c.want)
			}
		})
	}
}
