package config

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/cldoctor/cldoctor/model"
)

var testRules = []string{"duplicate-class", "duplicate-resource", "missing-class"}

func defaults(t testing.TB) []byte {
	t.Helper()
	data, err := os.ReadFile("../../rules.toml")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// The defaults are not checked at run time, so they are checked here as a project's file.
func TestDefaultsAreAValidConfig(t *testing.T) {
	c, err := Load(defaults(t), "../../rules.toml", testRules)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{
		"app", "parent-first", "child-first", "delegate-last", "path", "dex", "in-memory", "tomcat", "jetty",
		"spring-boot", "flink", "spark", "kafka-connect", "tinker", "shadow", "replugin",
	} {
		if kind, err := c.Kind(name); err != nil || len(kind.Steps) == 0 {
			t.Errorf("kind %s: %+v, %v", name, kind, err)
		}
	}
}

const sampleFile = "../../testdata/config/version-1.toml"

func mustParse(t *testing.T, text string) *Config {
	t.Helper()
	c, err := parse(defaults(t), DefaultFile, text, testRules)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestVersion1StillOpens(t *testing.T) {
	c, err := Load(defaults(t), sampleFile, testRules)
	if err != nil {
		t.Fatal(err)
	}
	beside := func(name string) string { return filepath.Join(filepath.Dir(sampleFile), name) }
	billing, sandbox := c.For("out/billing-2.war"), c.Kinds["sandbox"]
	for what, pair := range map[string][2]any{
		"parents first":     {[]string{c.Loaders[0].Name, c.Loaders[1].Name}, []string{"host", "plugin"}},
		"a nested path":     {c.Loaders[0].Path[1].Name, beside("app.war") + "!/WEB-INF/lib/*"},
		"a starred prefix":  {c.Loaders[1].ParentFirst, []string{"org.slf4j."}},
		"a source's line":   {c.LineOf(beside("plugin-lib/a.jar")), 19},
		"general settings":  {c.For("shop.war").Platform.Release, 17},
		"its own platform":  {[]any{billing.Platform.Release, billing.Platform.JDK}, []any{0, beside("jdk-21")}},
		"its own container": {[]string{billing.Container, billing.ContainerHome}, []string{"house", beside("server")}},
		"ignores":           {len(c.Ignores), 2},
		"a rule off":        {c.Off("duplicate-resource"), true},
		"a floor":           {c.Severity("duplicate-class", model.Note), model.Warning},
		"a longer list":     {slices.Contains(c.Resources(), "acme.conf") && slices.Contains(c.Resources(), "logback.xml"), true},
		"an emptied list":   {len(c.List("web-services")), 0},
		"a kind":            {[]any{sandbox.Steps[0], sandbox.IgnoresSealing, len(sandbox.Exceptions)}, []any{model.StepPlatform, true, 1}},
		"a container":       {c.AtVersion(c.Containers["house"], "tomcat-9").Provides, []string{"org.postgresql."}},
	} {
		if !reflect.DeepEqual(pair[0], pair[1]) {
			t.Errorf("%s: %v, want %v", what, pair[0], pair[1])
		}
	}
}

func TestEncodingsAndLineEndsChangeNothing(t *testing.T) {
	text, file := readText(t, sampleFile), filepath.Join(t.TempDir(), "my cönfig.toml")
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	var first *Config
	for i, variant := range []string{text, crlf, "\ufeff" + text, wide} {
		if err := os.WriteFile(file, []byte(variant), 0o644); err != nil {
			t.Fatal(err)
		}
		c, err := Load(defaults(t), file, testRules)
		if i == 0 {
			first = c
		}
		if err != nil || !reflect.DeepEqual(c, first) {
			t.Errorf("variant %d reads otherwise: %v", i, err)
		}
	}
}

func TestFaultsNameLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"\nversion = 2\nfuture = 1":           ":2: this cldoctor reads format version 1, not 2",
		"\nentry = [":                         ":2: ",
		"\nentri = []":                        `:2: unknown key "entri"; did you mean "entry"?`,
		"entry = 'p.Main'":                    ":1: entry must be an array, not a string",
		"[platform]\nrelease = '17'":          ":2: platform.release must be a whole number",
		"[platform]\nrelease = 17\njdk = 'x'": ":3: a platform is one of",
		"container = 'jety'":                  `did you mean "jetty"?`,
		"[rules.duplicate-clas]":              `:1: unknown rule "duplicate-clas"; did you mean "duplicate-class"?`,
		"[rules.missing-class]\nseverity='note'\nmin-severity='error'":                      ":3: min-severity",
		"[[loader]]\nname = 'a'\nkind = 'childfirst'\n[[loader]]\nname = 'b'\nkind = 'app'": `:3: unknown kind "childfirst"`,
		"[[loader]]\nname = 'a'\n[[loader]]\nname = 'a'":                                    ":4: line 1 already defines",
		"[[loader]]\nname = 'a'\nparent = 'b'\n[[loader]]\nname = 'b'\nparent = 'a'":        "cycle: a -> b -> a",
		"[[loader]]\nname = 'a'\npath = [\n'a.jar',\n'',\n]":                                ":5: a path is empty",
		"[[loader]]\nname = 'a'\nparent-first = ['org/slf4j']":                              ":3: \"org/slf4j\" is not the start of a class name",
		"[[ignore]]\nrule = 'missing-class'":                                                ":1: an [[ignore]] needs a reason",
		"[[ignore]]\nreason = 'all'":                                                        ":1: an [[ignore]] needs a rule",
		"[[ignore]]\nreason = 'r'\nsources = ['[']":                                         ":3: \"[\" is not a valid glob",
		"[[deployable]]\nentry = []":                                                        ":1: a [[deployable]] needs a name or a path",
		"[kinds.a]\nextends = 'b'\n[kinds.b]\nextends = 'a'":                                "extends itself",
		"[kinds.a]": "needs steps",
		"[containers.a]\nextends = 'b'\n[containers.b]\nextends = 'a'": "extends itself",
		"[containers.a]\ntitle = 'A'":                                  "needs a kind",
		"[lists.resources]":                                            `unknown list "resources"`,
	} {
		if _, err := parse(defaults(t), DefaultFile, text, testRules); err == nil || !strings.HasPrefix(err.Error(), DefaultFile+":") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

func TestIgnoreLapsesWhenTheConflictGrows(t *testing.T) {
	c := mustParse(t, `
		[[deployable]]
		name = "shop*.war"
		[[deployable.ignore]]
		classes = ["org.acme.**"]
		sources = ["compat*.jar", "core*.jar"]
		reason = "on purpose"`)
	finding := func(deployable, class string, hidden ...string) *model.Finding {
		return &model.Finding{
			Deployable: deployable, Classes: []string{class},
			Contest: &model.Contest{Winner: new("shop.war!/WEB-INF/lib/compat-1.jar"), Hidden: hidden},
		}
	}
	for f, want := range map[*model.Finding]bool{
		finding("out/shop-2.war", "org.acme.a.B", "lib/core-2.jar"):        true,
		finding("admin.war", "org.acme.a.B", "lib/core-2.jar"):             false,
		finding("shop.war", "org.other.B", "lib/core-2.jar"):               false,
		finding("shop.war", "org.acme.a.B", "lib/core-2.jar", "third.jar"): false,
	} {
		if got := c.Ignores[0].Matches(f); got != want {
			t.Errorf("%s %v %v: accepted is %v", f.Deployable, f.Classes, f.Hidden, got)
		}
	}
}

func TestChangingAKindChangesThoseBuiltOnIt(t *testing.T) {
	c := mustParse(t, "[[kinds.tomcat-base.exception]]\nnames = ['com.acme.']\nsteps = ['parent']")
	matches := func(e model.Exception) bool { return e.Names.Match(model.ClassName("com.acme.A")) }
	if !slices.ContainsFunc(c.Kinds["tomcat-9"].Exceptions, matches) || slices.ContainsFunc(c.Kinds["jetty"].Exceptions, matches) {
		t.Errorf("tomcat-9 has %v", c.Kinds["tomcat-9"].Exceptions)
	}
}

func TestWrittenPathsAreReadBack(t *testing.T) {
	paths := []string{filepath.Join("lib", `a "é" #.jar`), filepath.Join("conf", "app.war") + "!/WEB-INF/lib/*"}
	w := NewWriter("conf")
	w.Comment("a name with\na line break")
	w.Table("[platform]")
	w.SetPaths("boot", paths)
	c, err := parse(defaults(t), filepath.Join("conf", DefaultFile), w.String(), testRules)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.EqualFunc(c.Platform.Boot, paths, func(p Path, name string) bool { return p.Name == name }) {
		t.Errorf("%v from\n%s", c.Platform.Boot, w)
	}
}
