package analyzers_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor"
	"github.com/cldoctor/cldoctor/internal/testkit"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/model"
)

// jars holds the entries of each file. Those in a class path go in the order of their names.
type jars map[string][]cg.Entry

// plugin puts plugin.jar in a loader of some kind under host.jar.
func plugin(kind string) string {
	return fmt.Sprintf(`
		[[loader]]
		name = "host"
		path = ["host.jar"]
		[[loader]]
		name = "plugin"
		parent = "host"
		kind = %q
		path = ["plugin.jar"]`, kind)
}

// check runs in a directory of its own. A class named app.Main is the entry.
func check(t *testing.T, files jars, config string, options cldoctor.Options) *model.Report {
	t.Helper()
	t.Chdir(t.TempDir())
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		cg.WriteJar(t, filepath.FromSlash(name), files[name]...)
		if slices.ContainsFunc(files[name], func(e cg.Entry) bool { return e.File().Name == "app/Main.class" }) {
			options.Entries = []string{"app.Main"}
		}
	}
	if config != "" {
		options.Config = filepath.Join(testkit.WriteFiles(t, ".", map[string]string{"cldoctor.toml": config}), "cldoctor.toml")
	} else if options.Inputs == nil {
		options.Inputs = names
	}
	report, err := cldoctor.Check(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// outline gives each finding's severity, rule, winner, throwables and checked fix.
func outline(r *model.Report) string {
	var lines []string
	for _, f := range r.Findings {
		words := []string{string(f.Severity), f.Rule}
		if f.Contest != nil && f.Winner != nil {
			words = append(words, "winner="+*f.Winner)
		}
		if f.Difference != "" {
			words = append(words, string(f.Difference))
		}
		for _, failure := range f.Failures {
			words = append(words, failure.Throws)
		}
		if f.Fix != nil && f.Fix.Verified && len(f.Failures) > 0 {
			words = append(words, string(f.Fix.Action)+"="+f.Fix.Source+strings.Join(f.Fix.Packages, ","))
		}
		lines = append(lines, strings.Join(slices.Compact(words), " "))
	}
	for _, p := range r.Problems {
		lines = append(lines, "problem "+p.Source+": "+p.Message)
	}
	return strings.Join(lines, "; ")
}

// lib is p.Lib with these static methods.
func lib(methods ...string) *cg.Class {
	c := cg.New("p.Lib").Constructor()
	for _, name := range methods {
		c.Method(cg.Public|cg.Static, name, "()V")
	}
	return c
}

// probing is a program whose library needs p.Gone, and has this static initialiser.
func probing(initialiser cg.Op) jars {
	library := lib().Method(cg.Static, "<clinit>", "()V", initialiser).Method(cg.Public|cg.Static, "m", "()V", cg.Construct("p.Gone"))
	return jars{"a.jar": {library}, "main.jar": {app(call("m"))}}
}

func call(method string) cg.Op { return cg.CallStatic("p.Lib", method, "()V") }

func app(body ...cg.Op) *cg.Class { return cg.New("app.Main").Main(body...) }
