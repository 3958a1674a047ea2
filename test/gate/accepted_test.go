package gate

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

// copies is a jar of n classes that have the methods, whose code prints the text.
type copies struct {
	jar     string
	n       int
	text    string
	methods []string
}

func (c copies) write(t *testing.T, dir string) string {
	var classes []classgen.Entry
	for i := range c.n {
		class := classgen.New(fmt.Sprint("p.C", i)).Method(classgen.Public|classgen.Static, "m", "()V", classgen.Print(c.text))
		for _, method := range c.methods {
			class.Method(classgen.Public|classgen.Static, method, "()V")
		}
		classes = append(classes, class)
	}
	classgen.WriteJar(t, filepath.Join(dir, c.jar), classes...)
	return c.jar
}

func TestWhatCountsAsAnotherConflict(t *testing.T) {
	jar := func(name string, n int, text string, methods ...string) copies {
		return copies{name + ".jar", n, text, methods}
	}
	a, b, c := jar("a-1.0", 10, "a"), jar("b-1.0", 10, "b"), jar("c-1.0", 10, "c")
	type path = []copies
	for _, test := range []struct {
		name          string
		before, after path
		// note is empty where the conflict stays accepted.
		note string
	}{
		{"another winner", path{a, b}, path{b, a}, "but a won"},
		{"another loser in front", path{a, b, c}, path{a, c, b}, ""},
		{"the winner is removed", path{a, b, c}, path{b, c}, ""},
		{"a loser is removed, and another wins", path{a, b, c}, path{b, a}, "but a won"},
		{"identical copies change places", path{a, jar("b-1.0", 10, "a")}, path{jar("b-1.0", 10, "a"), a}, ""},
		{"the older version comes to win", path{jar("a-1.10", 10, "b"), jar("a-1.9", 10, "a")}, path{jar("a-1.9", 10, "a"), jar("a-1.10", 10, "b")}, "the newest version won"},
		{"the newer version comes to win", path{a, jar("a-2.0", 10, "b")}, path{jar("a-2.0", 10, "b"), a}, "an older version won"},
		{"both versions are raised", path{a, jar("a-2.0", 10, "b")}, path{jar("a-2.1", 10, "a"), jar("a-3.0", 10, "b")}, ""},
		{"identical copies come to differ", path{a, jar("b-1.0", 10, "a")}, path{a, b}, "this finding, but"},
		{"the APIs come to differ", path{a, b}, path{jar("a-1.1", 10, "a", "more"), b}, "this finding, but"},
		{"the difference shrinks", path{jar("a-1.1", 10, "a", "more"), b}, path{a, b}, ""},
		{"three times the classes", path{a, b}, path{jar("a-2.0", 30, "a"), jar("b-2.0", 30, "b")}, "it covered only 10 classes"},
		{"a few more classes", path{a, b}, path{jar("a-2.0", 15, "a"), jar("b-2.0", 15, "b")}, ""},
		{"one class becomes two", path{a, jar("b-1.0", 1, "b")}, path{a, jar("b-2.0", 2, "b")}, ""},
		{"other spellings of versions", path{jar("a-v1.2", 3, "a"), jar("b_r17", 3, "b")}, path{jar("a-v1.3", 3, "a"), jar("b_r18", 3, "b")}, ""},
		{"those spellings, and another winner", path{jar("a-v1.2", 3, "a"), b}, path{b, jar("a-v1.3", 3, "a")}, "but a-v1.2 won"},
	} {
		t.Run(test.name, func(t *testing.T) {
			dir := t.TempDir()
			run := func(jars path, args ...string) testkit.Result {
				for _, jar := range jars {
					args = append(args, jar.write(t, dir))
				}
				return testkit.Run(t, dir, with(args, "--fail-on=note")...)
			}
			exit := min(1, len(test.note))
			expect(t, run(test.before, "--output=json=old.json"), 1)
			expect(t, run(test.before, "--write-baseline=b.json"), 0)
			expect(t, run(test.after, "--baseline=b.json", "--output=json=new.json"), exit, test.note)
			expect(t, run(test.after, "--output=json=new.json"), 1)
			expect(t, testkit.Run(t, dir, "diff", "old.json", "new.json", "--fail-on=note"), exit, test.note, " 0 removed")
		})
	}
}

// writeWar writes a war in which the library hides a method of another, calls one that is not
// there, and lacks classes of two further families. Its jars end in the version.
func writeWar(t testing.TB, dir, name, library, version string, lacks ...string) string {
	calls := []classgen.Op{classgen.CallStatic("p.Api", "added", "()V"), classgen.CallStatic("q.Tool", "gone", "()V")}
	for _, class := range append(lacks, "org.one.Gone", "org.two.Gone") {
		calls = append(calls, classgen.CallStatic(class, "m", "()V"))
	}
	classgen.WriteJar(t, filepath.Join(dir, name),
		classgen.Under("WEB-INF/classes/", classgen.New("app.Main").Main(calls...)),
		classgen.Nested("WEB-INF/lib/"+library+version+".jar", api()),
		classgen.Nested("WEB-INF/lib/modern"+version+".jar", api("added")),
		classgen.Nested("WEB-INF/lib/tool"+version+".jar", classgen.New("q.Tool")))
	return name
}

func expectAccepted(t *testing.T, dir string, args ...string) {
	t.Helper()
	if r, exit := testkit.Check(t, dir, with(args, "--baseline=b.json")...); exit != 0 || len(r.Findings)+len(r.Stale) > 0 || len(r.Accepted) == 0 {
		t.Fatalf("%s: exit status %d, with %+v and stale %+v", args, exit, r.Findings, r.Stale)
	}
}

func TestABaselineOutlivesEverySpellingOfAVersion(t *testing.T) {
	for _, versions := range [][2]string{{"-v1.2", "-v1.3"}, {"_1.2", "_1.3"}, {"##41", "##42"}, {"-a1b2c3d", "-7e6f5a4"}, {"", "-v2"}, {"-build7", "-1.0"}} {
		dir := t.TempDir()
		older, newer := writeWar(t, dir, "shop"+versions[0]+".war", "legacy", versions[0]), writeWar(t, dir, "shop"+versions[1]+".war", "legacy", versions[1])
		expect(t, testkit.Run(t, dir, older, "--write-baseline=b.json"), 0, "accepted 4 findings")
		expectAccepted(t, dir, newer)
		expect(t, testkit.Run(t, dir, "diff", older, newer, "--fail-on=note"), 0, "0 removed; 4 unchanged")

		expect(t, testkit.Run(t, dir, newer, "--write-baseline=b.json", "--only=missing-class"), 0)
		expectAccepted(t, dir, newer)
		expect(t, testkit.Run(t, dir, writeWar(t, dir, newer, "legacy", versions[1], "org.three.Gone"), "--baseline=b.json", "--fail-on=note"), 1, "org.three", "4 in the baseline")
		expect(t, testkit.Run(t, dir, writeWar(t, dir, "store.war", "legacy", versions[0]), "--baseline=b.json"), 1)
	}
}

func TestASecondDeployableOfTheSameName(t *testing.T) {
	for _, joins := range []string{"a/ROOT.war", "z/ROOT.war", "ROOT.war"} {
		dir := t.TempDir()
		first, second := writeWar(t, dir, "m/ROOT.war", "legacy", "-1.0"), writeWar(t, dir, joins, "fork", "-1.0")
		expect(t, testkit.Run(t, dir, first, "--write-baseline=b.json"), 0)
		r, _ := testkit.Check(t, dir, second, first, "--baseline=b.json")
		if len(r.Accepted) != 4 || len(r.Findings) != 4 || r.Accepted[0].Deployable != first || len(r.Stale) > 0 {
			t.Errorf("%s joins: got %+v", joins, r.Findings)
		}
	}
}

func TestRewritingKeepsOtherDeployables(t *testing.T) {
	for _, names := range [][2]string{{"shop.war", "admin.war"}, {"a/ROOT.war", "b/ROOT.war"}, {"api-v1.war", "api-v2.war"}} {
		dir := t.TempDir()
		wars := []string{writeWar(t, dir, names[0], "legacy", "-1.0"), writeWar(t, dir, names[1], "fork", "-1.0")}
		expect(t, testkit.Run(t, dir, with(wars, "--write-baseline=b.json")...), 0)
		testkit.WriteFiles(t, dir, map[string]string{"b.json": strings.ReplaceAll(read(t, dir, "b.json"), `"severity":`, `"reason": "until June", "severity":`)})
		for _, war := range wars {
			expectAccepted(t, dir, war)
			expect(t, testkit.Run(t, dir, war, "--write-baseline=b.json"), 0)
			expectAccepted(t, dir, wars...)
			if text := read(t, dir, "b.json"); strings.Count(text, "until June") != 8 || strings.Count(text, `"rule"`) != 8 {
				t.Fatalf("after %s:\n%s", war, text)
			}
		}
	}
}

func storedWars(t testing.TB, dir, version string) []string {
	return []string{
		writeWar(t, dir, "a/ROOT.war", "legacy", "-1.0"), writeWar(t, dir, "b/ROOT.war", "fork", "-1.0"),
		writeWar(t, dir, "shop"+version+".war", "legacy", version),
	}
}

// The first release wrote these for storedWars(t, dir, "-v1.2"). Its baselines have no winner, difference or size.
func TestTheFirstReleasesFilesStillAccept(t *testing.T) {
	for _, version := range []string{"-v1.2", "-v1.3"} {
		dir := testkit.WriteFiles(t, t.TempDir(), map[string]string{
			"b.json": read(t, "testdata/baseline-1-wars.json"), "old.json": read(t, "testdata/report-1-wars.json"),
		})
		wars := storedWars(t, dir, version)
		expectAccepted(t, dir, wars...)
		for _, war := range wars {
			expectAccepted(t, dir, war)
		}
		testkit.Run(t, dir, with(wars, "--output=json=new.json")...)
		expect(t, testkit.Run(t, dir, "diff", "old.json", "new.json"), 0, "0 removed; 12 unchanged")
	}
	dir, args := conflict(t, "1.0")
	writeApp(t, dir, "kept")
	args[3], args[4] = args[4], args[3]
	expect(t, testkit.Run(t, dir, with(args, storedBaseline(t), "--fail-on=note")...), 0, "1 in the baseline")
}

func TestModulesShareABaseline(t *testing.T) {
	dir, _ := conflict(t, "1.0")
	writeLibrary(t, dir, "fork", "1.0", api())
	info := func(name, hider string) string {
		testkit.WriteFiles(t, dir, map[string]string{name + ".json": fmt.Sprintf(`{"schema": 1, "name": %q, "class_path":
			[{"path": "app.jar", "own": true}, {"path": "lib/%s-1.0.jar"}, {"path": "lib/modern-1.0.jar"}]}`, name, hider)})
		return "--build-info=" + name + ".json"
	}
	modules := []string{info("web", "legacy"), info("batch", "fork"), info("admin", "legacy")}
	for _, module := range modules {
		expect(t, testkit.Run(t, dir, module, "--write-baseline=b.json"), 0)
	}
	for _, module := range modules {
		expectAccepted(t, dir, module)
	}
	expect(t, testkit.Run(t, dir, info("batch", "legacy"), "--baseline=b.json"), 1, "stale")
	expect(t, testkit.Run(t, dir, modules[0], "--write-baseline=own.json"), 0)
	expect(t, testkit.Run(t, dir, info("renamed", "legacy"), "--baseline=own.json"), 0, "1 in the baseline")
}
