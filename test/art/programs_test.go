package art

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor"
	oracle "github.com/cldoctor/cldoctor/internal/testkit/art"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/internal/testkit/recording"
	"github.com/cldoctor/cldoctor/model"
)

const programCount = 400

// routes lead from run to a scenario's statements, or stop short of them, or catch what they throw.
var routes = []struct{ name, body, members string }{
	{"Direct", "Use.go();", ""},
	{"Inline", "USE", ""},
	{"Virtual", "Step step = new Next(); step.take();", "interface Step { void take(); } static class Next implements Step { public void take() { Use.go(); } }"},
	{"Initialiser", "int i = Holder.value;", "static class Holder { static int value; static { Use.go(); } }"},
	{"OtherHandler", "try { Use.go(); } catch (IllegalStateException e) { }", ""},
	{"Uncalled", "", "static void never() { Use.go(); }"},
	{"UncalledInline", "", "static void never() { USE }"},
	{"Caught", "try { Use.go(); } catch (LinkageError e) { }", ""},
}

// arrangements are named as those of the JVM's test are.
var arrangements = []struct{ name, context string }{
	{"new-alone", "PCL[app:host:new]"},
	{"new-hides-old", "PCL[app:host:new:old]"},
	{"old-hides-new", "PCL[app:host:old:new]"},
	{"new-in-host", "PCL[app];PCL[host:new]"},
	{"new-in-shared-library", "PCL[app]{PCL[host:new]}"},
	{"host-hides-old", "PCL[app:old];PCL[host:new]"},
	{"new-overrides-host", "DLC[app:new];PCL[host:old]"},
	{"old-overrides-host", "DLC[app:old];PCL[host:new]"},
}

var (
	// needsStartedRuntime finds lambdas, reflection and what else the oracle cannot run.
	needsStartedRuntime = regexp.MustCompile(`->|::|ServiceLoader|java\.lang\.invoke|getDeclared|getAnnotations|forName|sun\.|(?m)^(since|file) `)
	partName            = regexp.MustCompile(`app|host|old|new`)
)

// scenario is a change to a library, with code that meets it.
type scenario struct {
	name, root, meets string
	sources           []source
}

func readScenarios(t *testing.T) (scenarios []scenario) {
	t.Helper()
	for _, e := range readEntries(t, "../jvm/testdata/scenarios.txt") {
		if !needsStartedRuntime.MatchString(strings.Join(e.lines, "\n")) {
			scenarios = append(scenarios, newScenario(e))
		}
	}
	return scenarios
}

func newScenario(e entry) scenario {
	s := scenario{name: e.title[0], root: strings.ReplaceAll(e.title[0], "-", "_")}
	add := func(part, pkg, imports, text string) {
		s.sources = append(s.sources, source{s.root + "-" + part, s.root + "." + pkg, strings.ReplaceAll(imports, "%", s.root), text, part == "new"})
	}
	const library, both = "import %.lib.*;", "import %.lib.*; import %.host.*;"
	for _, line := range slices.Concat(e.lines, []string{"lib public class Library { }"}) {
		// The clock is a native method.
		switch keyword, text, _ := strings.Cut(strings.ReplaceAll(line, "System.nanoTime()", "new Object().hashCode()"), " "); keyword {
		case "meets":
			s.meets = text
		case "old", "new":
			add(keyword, "lib", "", text)
		case "lib":
			add("old", "lib", "", text)
			add("new", "lib", "", text)
		case "peer":
			add("app", "lib", "", text)
		case "app":
			add("app", "app", both, text)
		case "host":
			add("host", "host", library, text)
			s.meets = cmp.Or(s.meets, "new-overrides-host")
		case "use":
			add("app", "app", both, "public class Use { public static void go() { "+text+" } }")
			for _, route := range routes {
				class := fmt.Sprintf("public class %s { public static void main(String[] args) { run(); } public static void run() { %s } %s }", route.name, route.body, route.members)
				add("app", "app", both, strings.ReplaceAll(class, "USE", text))
			}
		}
	}
	add("host", "host", "", "public class Host { }")
	s.meets = cmp.Or(s.meets, "new-alone")
	return s
}

// context spells an arrangement with the scenario's files.
func (s scenario) context(arrangement string) string {
	return partName.ReplaceAllStringFunc(arrangement, func(part string) string {
		if part == "app" {
			return s.root + "-app.apk"
		}
		return s.root + "-" + part + ".dex"
	})
}

func TestProgramsAgainstAnotherVersion(t *testing.T) {
	recording.Start(t)
	r, dir, scenarios := rand.New(rand.NewPCG(1, 3)), t.TempDir(), readScenarios(t)
	var sources []source
	for _, s := range scenarios {
		sources = append(sources, s.sources...)
	}
	declaration := manifest(t, oracle.Level, "")
	for name, data := range compile(t, sources) {
		if strings.HasSuffix(name, "-app") {
			cg.WriteDir(t, dir, apk(name+".apk", declaration, data))
		} else {
			cg.WriteDir(t, dir, cg.File{Name: name + ".dex", Data: data})
		}
	}
	jobs, titles := make([]oracle.Job, programCount), make([]string, programCount)
	for i := range jobs {
		s, route := scenarios[i%len(scenarios)], routes[0]
		arrangement := arrangements[slices.IndexFunc(arrangements, func(a struct{ name, context string }) bool { return a.name == s.meets })]
		if i >= len(scenarios) {
			if route = routes[r.IntN(len(routes))]; r.IntN(2) == 0 {
				arrangement = arrangements[r.IntN(len(arrangements))]
			}
		}
		jobs[i] = oracle.Job{Context: s.context(arrangement.context), Classes: []string{s.root + ".app." + route.name}}
		titles[i] = s.name + "," + route.name + "," + arrangement.name
	}
	answers, clean := oracle.Ask(t, dir, jobs), 0
	t.Chdir(dir)
	for i, job := range jobs {
		switch answers[i][0].Throws {
		case "":
			clean++
		case "ExceptionInInitializerError":
			answers[i][0].Throws = "ClassCastException" // of all failures to link, the one that is no Error
		}
		t.Run(titles[i], func(t *testing.T) { agree(t, job, answers[i][0]) })
	}
	t.Logf("%d programs of %d scenarios: %d ran clean", len(jobs), len(scenarios), clean)
	if share := 100 * clean / len(jobs); share < 30 || share > 70 {
		t.Errorf("%d%% of the programs run clean; want about half, so that false alarms and misses both count", share)
	}
}

// agree checks a job in the working directory.
func agree(t *testing.T, job oracle.Job, answer oracle.Answer) {
	t.Helper()
	report, err := cldoctor.Check(t.Context(), cldoctor.Options{LoaderContext: job.Context, Entries: job.Classes, AndroidAPI: fmt.Sprint(oracle.Level)})
	switch {
	case err != nil:
		t.Fatal(err)
	case answer.File == "":
		t.Errorf("ART does not load %s", job.Classes[0])
	case answer.Throws == "" && report.Fails(model.Error):
		t.Errorf("ART runs clean, and cldoctor has an error:\n%s", summary(report))
	case answer.Throws != "" && !hasError(report, answer.Throws):
		t.Errorf("ART throws %s, and cldoctor has no such error:\n%s", answer.Throws, summary(report))
	}
}
