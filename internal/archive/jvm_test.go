package archive_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/internal/testkit/recording"
	"github.com/cldoctor/cldoctor/model"
)

func TestReadsAsJDK17Does(t *testing.T) {
	recording.Start(t)
	compareWithJVMs(t, 17)
}

// compareWithJVMs loads every scenario in real JVMs, and through this package.
func compareWithJVMs(t *testing.T, releases ...int) {
	scenarios := slices.Concat(zipScenarios(t), multiReleaseScenarios(), classPathScenarios(), sealingScenarios(), signingScenarios(t))
	root := t.TempDir()
	var script strings.Builder
	var names []string
	paths := make([][]string, len(scenarios))
	for i, s := range scenarios {
		dir := classgen.WriteDir(t, filepath.Join(root, strconv.Itoa(i)), jar("later.jar", marked("p.A", "later")))
		classgen.WriteDir(t, dir, s.files...)
		paths[i] = []string{filepath.Join(dir, "x.jar"), filepath.Join(dir, "later.jar")}
		fmt.Fprintf(&script, "%s\t%s\n", testkit.ClassPath(paths[i]...), s.classes)
		names = append(names, s.name, s.classes)
	}
	testkit.WriteFiles(t, root, map[string]string{"script": script.String()})
	compile := sync.OnceFunc(func() {
		testkit.JDK(t, 17).CompileFiles(t, root, []string{"testdata/Probe.java"}, "--release", "8", "-Xlint:all", "-Werror")
	})
	for _, release := range releases {
		// Many of the jars are damaged, and have no content but their bytes: the names stand for them.
		lines := recording.Output(t, recording.Key("java", release, names), func() []byte {
			compile()
			return []byte(testkit.Tool(t, root, testkit.JDK(t, release).Program("java"), "-XX:TieredStopAtLevel=1", "-cp", ".", "Probe", "script"))
		})
		outcomes := strings.Split(strings.TrimSpace(string(lines)), "\n")
		if len(outcomes) != len(scenarios) {
			t.Fatalf("JDK %d gave %d lines for %d scenarios", release, len(outcomes), len(scenarios))
		}
		o := newOpener(t, archive.Options{})
		for i, s := range scenarios {
			got, want := predict(searchPath(o, release, paths[i], map[string]bool{}), s.classes), strings.TrimSpace(outcomes[i])
			// A known difference, which docs/accuracy.md lists: JDK 8 does not end a line at a lone CR.
			if known := release == 8 && strings.Contains(s.name, `\rA`); (got != want) != known {
				t.Errorf("%s: got %q, and JDK %d gives %q", s.name, got, release, want)
			}
		}
	}
}

func searchPath(o *archive.Opener, release int, paths []string, seen map[string]bool) (sources []*model.Source) {
	for _, path := range paths {
		if a, err := o.Open(path); err == nil && !seen[path] {
			seen[path] = true
			sources = append(append(sources, a.Source(release)), searchPath(o, release, a.ClassPath(release, false), seen)...)
		}
	}
	return sources
}

// predict spells what Probe prints.
func predict(sources []*model.Source, classes string) string {
	defined := map[model.Name]model.Copy{}
	load := func(name model.Name) string {
		for _, s := range sources {
			c, found := s.Find(name)
			if !found {
				continue
			}
			class, err := s.Content.Class(c.Index)
			if bad, ok := errors.AsType[*model.BadClassError](err); ok {
				return bad.Throws
			} else if err != nil {
				return err.Error()
			}
			p := s.Content.Protection(c.Index)
			if p.Tampered != "" || clash(p, s, defined[name.Package()]) {
				return "SecurityException"
			}
			defined[name.Package()] = c
			return class.Fields[0].Name.String()
		}
		return "ClassNotFoundException"
	}
	var outcomes []string
	for name := range strings.FieldsSeq(classes) {
		outcomes = append(outcomes, load(model.ClassName(name)))
	}
	return strings.Join(outcomes, " ")
}

func clash(p model.Protection, s *model.Source, earlier model.Copy) bool {
	if earlier.Source == nil {
		return false
	}
	other := earlier.Source.Content.Protection(earlier.Index)
	return p.Signers != other.Signers || s != earlier.Source && (p.Sealed || other.Sealed)
}
