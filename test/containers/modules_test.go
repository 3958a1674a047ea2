//go:build oracle || field

package containers

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	. "github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

func writeModules(t *testing.T) string {
	dir := WriteDir(t, t.TempDir(),
		Nested("a-1.0.jar", classes("a.A")...), Nested("a-2.0.jar", classes("a.A", "a2.A")...), Nested("split.jar", classes("a.Split")...),
		Nested("named.jar", Manifest("Automatic-Module-Name: org.named"), New("n.N")),
		Nested("twice/t-1.jar", New("t.T")), Nested("twice/t-2.jar", New("u.U")),
		Nested("my-native.jar", New("k.K")), Nested("top.jar", New("Top")), Nested("prohibited.jar", New("java.nowhere.J")),
		Nested("service.jar", New("s.S"), Service("s.S", "z.Missing")),
		Nested("dom.jar", New("org.w3c.dom.Added")), Nested("java.xml.jar", New("org.w3c.dom.Added")),
		Nested("cp.jar", classes("a.Hidden", "c.C", "m.Hidden", "unused.U", "provider.Hidden")...))
	sources := testkit.WriteFiles(t, t.TempDir(), map[string]string{
		"m/module-info.java":        "module m { requires a; requires static unused; uses m.M; exports m; }",
		"m/m/M.java":                "package m; public interface M {}",
		"unused/module-info.java":   "module unused {}",
		"unused/unused/U.java":      "package unused; public class U {}",
		"provider/module-info.java": "module provider { requires m; provides m.M with provider.P; }",
		"provider/provider/P.java":  "package provider; public class P implements m.M {}",
	})
	testkit.Tool(t, dir, java(t).Program("javac"), "-p", "a-1.0.jar", "--module-source-path", sources, "-m", "m,unused,provider", "-d", "explicit")
	return dir
}

func TestModulePath(t *testing.T) {
	t.Parallel()
	dir := writeModules(t)
	for paths, throws := range map[string]string{
		"a-1.0.jar named.jar explicit": "",
		"a-1.0.jar a-2.0.jar":          "",
		"a-1.0.jar java.xml.jar":       "",
		"a-1.0.jar split.jar":          "ResolutionException",
		"dom.jar":                      "ResolutionException",
		"twice":                        "FindException",
		"my-native.jar":                "FindException",
		"top.jar":                      "FindException",
		"service.jar":                  "FindException",
		"explicit":                     "FindException",
		"prohibited.jar":               "LayerInstantiationException",
	} {
		t.Run(paths, func(t *testing.T) {
			path := testkit.ClassPath(strings.Fields(paths)...)
			real := java(t).Run(t, dir, "-p", path, "--add-modules", "ALL-MODULE-PATH,ALL-DEFAULT", "-version")
			if wantThrown(t, real, throws); (real.Exit == 0) != (throws == "") {
				t.Fatalf("java: exit status %d\n%s", real.Exit, real.Stdout)
			}
			if result := testkit.Run(t, dir, "--module-path", path); result.Exit != real.Exit {
				t.Errorf("exit status %d, and java's is %d\n%s%s%s", result.Exit, real.Exit, result.Stdout, result.Stderr, real.Stdout)
			}
		})
	}
	t.Run("lookups", func(t *testing.T) {
		options := []string{"-p", testkit.ClassPath("a-1.0.jar", "a-2.0.jar", "named.jar", "explicit"), "--add-modules", "m", "-cp", testkit.ClassPath("cp.jar", probeClasses(t))}
		testkit.WriteFiles(t, dir, map[string]string{"args": `"` + filepath.ToSlash(strings.Join(options, `" "`)) + `"`})
		rows := comparison{dir, []string{"@args"}, slices.Concat(options, []string{"probe.Probe"}), "app"}.agree(t)
		for class, want := range map[string]string{
			"a.Hidden": "ClassNotFoundException", "provider.Hidden": "ClassNotFoundException", "unused.U": "cp.jar", "n.N": "named.jar",
		} {
			wantSource(t, rows, "app", class, want)
		}
	})
}
