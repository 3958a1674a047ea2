package link_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/internal/reach"
	"github.com/cldoctor/cldoctor/internal/testkit"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/model"
)

// generator makes jars whose classes share a few names, and so hide, extend and call one another.
type generator struct {
	*rand.Rand
	// defined are the names that jars may have, and foreign those that they only use.
	defined, foreign []string
}

func pick[T any](g generator, from []T) T { return from[g.IntN(len(from))] }

func (g generator) name() string { return pick(g, slices.Concat(g.defined, g.foreign)) }

func (g generator) statement() cg.Op {
	name, method := g.name(), pick(g, []string{"a", "b"})
	switch g.IntN(14) {
	case 0, 1, 2:
		return cg.CallStatic(name, method, "()V")
	case 3:
		return cg.Construct(name)
	case 4:
		return cg.CallVirtual(name, "run", "()V")
	case 5:
		return cg.Call(cg.Null(), cg.ViaInterface, "p.Task", "run", "()V")
	case 6:
		return cg.Try("java.lang.LinkageError", g.statement())
	case 7:
		return cg.ForName(name)
	case 8:
		return cg.Seq(cg.Instance(name), cg.Invoke(cg.OnClass, "p.C0", "take", "(Lp/C1;)V"))
	case 9:
		return cg.Seq(cg.Invoke(cg.OnClass, name, "make", "()Ljava/lang/Object;"), cg.Cast(pick(g, g.defined)), cg.Pop())
	case 10:
		return cg.Seq(cg.Opaque("java.util.List"), cg.Instance(pick(g, g.defined)), cg.Invoke(cg.ViaInterface, "java.util.List", "add", "(Ljava/lang/Object;)Z"), cg.Pop())
	case 11:
		return cg.Seq(cg.Opaque("java.util.List"), cg.Raw(0x03), cg.Invoke(cg.ViaInterface, "java.util.List", "get", "(I)Ljava/lang/Object;"), cg.Cast(pick(g, g.defined)), cg.Pop())
	case 12:
		return cg.Seq(cg.Invoke(cg.OnClass, name, "relay", "()Ljava/lang/Object;"), cg.Cast(pick(g, g.defined)), cg.Pop())
	}
	return cg.Seq(cg.ClassLiteral("p.Task"), cg.Invoke(cg.OnClass, "java/util/ServiceLoader", "load", "(Ljava/lang/Class;)Ljava/util/ServiceLoader;"), cg.Pop())
}

func (g generator) class(name string) *cg.Class {
	c := cg.New(name)
	if at := slices.Index(g.defined, name); g.IntN(3) == 0 {
		c.Extends(pick(g, slices.Concat(g.defined[at+1:], g.foreign)))
	}
	if c.Constructor(); g.IntN(3) == 0 {
		c.Implements("p.Task")
	}
	for _, method := range []string{"a", "b"} {
		if g.IntN(6) > 0 {
			c.Method(cg.Public|cg.Static, method, "()V", g.statement(), g.statement())
		}
	}
	if g.IntN(3) > 0 {
		c.Method(cg.Public, "run", "()V", g.statement())
	}
	return c.Method(cg.Public|cg.Static, "take", "(Lp/C1;)V").
		Method(cg.Public|cg.Static, "relay", "()Ljava/lang/Object;", cg.Invoke(cg.OnClass, pick(g, g.defined), "make", "()Ljava/lang/Object;"), cg.Return()).
		Method(cg.Public|cg.Static, "make", "()Ljava/lang/Object;", cg.Instance(pick(g, g.defined)), cg.Return())
}

func (g generator) jar(t *testing.T, path string) string {
	var entries []cg.Entry
	for _, name := range g.defined {
		if g.IntN(3) == 0 {
			entries = append(entries, g.class(name))
		}
	}
	if g.IntN(2) == 0 {
		entries = append(entries, cg.NewInterface("p.Task").Method(cg.Public|cg.Abstract, "run", "()V"))
	}
	if g.IntN(3) == 0 {
		entries = append(entries, cg.Service("p.Task", g.name()))
	}
	return cg.WriteJar(t, path, append(entries, cg.New("q."+strings.TrimSuffix(filepath.Base(path), ".jar")))...)
}

// main is a directory, and so own code.
func (g generator) main(t *testing.T, dir string) string {
	return cg.WriteDir(t, filepath.Join(dir, "classes"), cg.New("app.Main").Main(g.statement(), g.statement(), g.statement()), g.class(pick(g, g.defined)))
}

func open(t *testing.T, options cldoctor.Options) *model.Deployable {
	t.Helper()
	scan, err := cldoctor.Open(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(scan.Close)
	if err := scan.ReadAll(); err != nil {
		t.Fatal(err)
	}
	return scan.Deployables[0]
}

func follow(t *testing.T, levels ...*model.Graph) []*reach.Graph {
	return reach.NewLevels(t.Context(), levels, link.NewSurveys(t.Context(), levels, 1), 2)
}

func requireSame(t *testing.T, what string, got, want *reach.Graph) {
	t.Helper()
	lines := func(s *reach.Graph) (lines []string) {
		for _, f := range s.Faults {
			o, reason := s.Outcome(f), f.Reason
			if f.Kind != link.MissingMember {
				reason = "" // which of several objects it names depends on the order of the paths
			}
			lines = append(lines, fmt.Sprintln(f.Throws, f.Loader, f.From, f.Method, f.Class, f.Member, f.Kind, f.Doubtful, reason, o.Reachable, o.Caught, o.Certainty))
		}
		return lines
	}
	if got, want := lines(got), lines(want); !slices.Equal(got, want) {
		only := func(these, others []string) []string {
			return slices.DeleteFunc(slices.Clone(these), func(line string) bool { return slices.Contains(others, line) })
		}
		t.Fatalf("%s: only the shortcut has\n%s\nand only a fresh scan\n%s", what, only(got, want), only(want, got))
	}
}

// requireSameDifference holds what a trial adds and takes away against two whole surveys.
func requireSameDifference(t *testing.T, what string, trial *link.Trial, before, after *link.Survey) {
	t.Helper()
	only := func(these, others []*link.Fault) (ids []link.Identity) {
		for _, f := range these {
			if link.Find(others, f.Identity) == nil {
				ids = append(ids, f.Identity)
			}
		}
		return ids
	}
	if got, want := only(trial.Added, nil), only(after.Faults, before.Faults); !slices.Equal(got, want) {
		t.Fatalf("%s: the trial adds %v, and a fresh scan %v", what, got, want)
	}
	if got, want := only(trial.Gone, nil), only(before.Faults, after.Faults); !slices.Equal(got, want) {
		t.Fatalf("%s: the trial takes away %v, and a fresh scan %v", what, got, want)
	}
}

// requireSparedRightly holds the short answer to a trial against a fresh scan.
func requireSparedRightly(t *testing.T, what string, before *reach.Graph, changed *link.Trial, fresh *reach.Graph) {
	t.Helper()
	wasThrown := map[link.Identity]bool{}
	for _, f := range before.Faults {
		wasThrown[f.Identity] = before.Outcome(f).IsThrown()
	}
	isNew := func(f *link.Fault) bool { _, known := wasThrown[f.Identity]; return !known }
	if slices.ContainsFunc(changed.Added, isNew) || !before.Trials(func(*link.Fault) bool { return true }).Spares(changed) {
		return
	}
	for _, f := range fresh.Faults {
		if fresh.Outcome(f).IsThrown() && !wasThrown[f.Identity] {
			t.Fatalf("%s: it counts as spared, and a fresh scan throws %s on %s in %s", what, f.Throws, f.Class, f.From)
		}
	}
}

// layout is a host and up to two plugins, as a config gives them.
type layout struct {
	paths       [3][]string
	kind        string
	parentFirst []string
	entries     []string
}

func (l layout) open(t *testing.T) *model.Graph {
	return open(t, cldoctor.Options{Config: l.write(t), Release: 17, Entries: l.entries}).Newest()
}

func (l layout) write(t *testing.T) (config string) {
	list := func(items []string) string {
		if len(items) == 0 {
			return "[]"
		}
		return "['" + strings.Join(items, "', '") + "']"
	}
	text := "[[loader]]\nname = 'host'\npath = " + list(l.paths[0]) + "\n"
	if len(l.paths[1]) > 0 {
		text += fmt.Sprintf("[[loader]]\nname = 'plugin'\nparent = 'host'\nown = []\nkind = %q\npath = %s\nparent-first = %s\n", l.kind, list(l.paths[1]), list(l.parentFirst))
	}
	if len(l.paths[2]) > 0 {
		text += "[[loader]]\nname = 'sibling'\nparent = 'host'\nown = []\nkind = 'child-first'\npath = " + list(l.paths[2]) + "\n"
	}
	return filepath.Join(testkit.WriteFiles(t, t.TempDir(), map[string]string{"cldoctor.toml": text}), "cldoctor.toml")
}

// requireTrialsHold changes the model and the inputs alike, in two steps at once and one after the other.
func (l layout) requireTrialsHold(t *testing.T, random *rand.Rand, trials int) {
	g := l.open(t)
	survey := follow(t, g)[0]
	for range trials {
		changed, stepwise := l, survey
		var changes []model.Change
		for range 1 + random.IntN(2) {
			at := random.IntN(len(g.Loaders))
			path := slices.Clone(changed.paths[at])
			i := random.IntN(len(path))
			file, change := path[i], model.Change{Kind: model.ChangeKind(random.IntN(3)), Loader: g.Loaders[at]}
			source := change.Loader.Path[slices.Index(l.paths[at], file)].Source
			switch {
			case change.Kind == model.MarkingParentFirst && at == 1:
				change.Packages = model.Patterns{source.Classes[random.IntN(len(source.Classes))].Binary()}
				changed.parentFirst = slices.Concat(changed.parentFirst, change.Packages)
			case change.Kind == model.Removing && strings.HasSuffix(file, ".jar") && len(path) > 1:
				change.Source, changed.paths[at] = source, slices.Delete(path, i, i+1)
			default:
				change.Kind, change.Source, changed.paths[at] = model.MovingFirst, source, slices.Insert(slices.Delete(path, i, i+1), 0, file)
			}
			changes, stepwise = append(changes, change), stepwise.On(stepwise.Survey().With(change))
		}
		fresh := follow(t, changed.open(t))[0]
		trial := survey.Survey().Try(changes...)
		requireSame(t, fmt.Sprintf("%+v", changed), survey.On(trial.Survey()), fresh)
		requireSameDifference(t, fmt.Sprintf("%+v", changed), trial, survey.Survey(), fresh.Survey())
		requireSparedRightly(t, fmt.Sprintf("%+v", changed), survey, trial, fresh)
		requireSame(t, fmt.Sprintf("%+v, step by step", changed), stepwise, fresh)
	}
}

func TestATrialGivesWhatAFreshScanGives(t *testing.T) {
	for seed := range uint64(100) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := generator{rand.New(rand.NewPCG(seed, 0)), []string{"p.C0", "p.C1", "p.C2", "p.C3", "p.C4", "p.C5"}, []string{"java.lang.Thread"}}
			dir := t.TempDir()
			l := layout{kind: pick(g, []string{"parent-first", "child-first"})}
			loaders := 1 + g.IntN(3)
			for i := range 6 {
				l.paths[i%loaders] = append(l.paths[i%loaders], g.jar(t, filepath.Join(dir, fmt.Sprintf("J%d.jar", i))))
			}
			if l.paths[loaders-1] = append(l.paths[loaders-1], g.main(t, dir)); g.IntN(2) == 0 {
				l.entries = []string{"app.Main"}
			}
			l.requireTrialsHold(t, g.Rand, 4)
		})
	}
}

// requireLevelsHold compares each level of a range with a scan of that level alone: first the
// surveys, and then what the reports say of each failure and contested class.
func requireLevelsHold(t *testing.T, options cldoctor.Options, lowest, highest int) {
	verdicts := func(into map[string]int) map[string]int {
		report, err := cldoctor.Check(t.Context(), options)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range report.Findings {
			for _, class := range f.Classes {
				into[f.Rule+" "+class] = 1
			}
			for _, failure := range f.Failures {
				key := fmt.Sprintln(f.Rule, failure.Throws, failure.From, failure.Method, failure.Class, failure.Member)
				into[key] = max(into[key], failure.Severity.Rank())
			}
		}
		return into
	}
	options.AndroidAPI = fmt.Sprintf("%d-%d", lowest, highest)
	whole, union := verdicts(map[string]int{}), map[string]int{}
	for i, survey := range follow(t, open(t, options).Graphs...) {
		options.AndroidAPI = fmt.Sprint(lowest + i)
		requireSame(t, "level "+options.AndroidAPI, survey, follow(t, open(t, options).Newest())[0])
		verdicts(union)
	}
	for _, keys := range []map[string]int{whole, union} {
		for key := range keys {
			if whole[key] != union[key] {
				t.Errorf("%s has the rank %d on %d-%d, and %d on its single levels", key, whole[key], lowest, highest, union[key])
			}
		}
	}
}

const hex = "org.apache.commons.codec.binary.Hex"

func TestARangeOfLevelsGivesTheUnionOfItsLevels(t *testing.T) {
	for seed := range uint64(40) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			// These classes come, go and change between the levels.
			g := generator{
				rand.New(rand.NewPCG(seed, 1)), []string{"p.C0", "p.C1", hex, "junit.framework.Assert", "java.time.Clock", "org.json.JSONObject"},
				[]string{"junit.framework.TestCase", "org.apache.http.HttpHost", "android.app.Person", "android.window.Future"},
			}
			dir := t.TempDir()
			options := cldoctor.Options{ToDex: true, Inputs: []string{g.main(t, dir), g.jar(t, filepath.Join(dir, "A.jar")), g.jar(t, filepath.Join(dir, "B.jar"))}}
			if g.IntN(2) == 0 {
				options.Entries = []string{"app.Main"}
			}
			requireLevelsHold(t, options, 24+g.IntN(4), 28+g.IntN(4))
		})
	}
}

func TestTheDevicesOldCopyFailsInAnyRangeThatHasIt(t *testing.T) {
	const descriptor = "([B)Ljava/lang/String;"
	jar := cg.WriteJar(t, filepath.Join(t.TempDir(), "app.jar"),
		cg.New("app.Main").Main(cg.CallStatic(hex, "encodeHexString", descriptor)), cg.New(hex).Method(cg.Public|cg.Static, "encodeHexString", descriptor))
	for levels, want := range map[string]int{"": 1, "24": 1, "21-27": 1, "27-28": 1, "28-37": 0} {
		report, err := cldoctor.Check(t.Context(), cldoctor.Options{Inputs: []string{jar}, ToDex: true, AndroidAPI: levels, Entries: []string{"app.Main"}})
		if err != nil || report.Count(model.Error) != want {
			t.Errorf("levels %q: %v, %+v", levels, err, report)
		}
	}
}
