package link_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/cldoctor/cldoctor"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/internal/outline"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/model"
)

// editions has, for each jar of a program, one that links and then some that break another jar's class.
func editions() [][][]cg.Entry {
	root := func() *cg.Class { return cg.New("a.Root").Constructor() }
	middle := func() *cg.Class { return cg.New("b.Middle").Extends("a.Root") }
	task := func() *cg.Class { return cg.NewInterface("a.Task").Method(cg.Public|cg.Abstract, "run", "()V") }
	inner := cg.New("c.Host$Inner").Release(11).NestHost("c.Host").Main(cg.CallStatic("c.Host", "secret", "()V"))
	host := func() *cg.Class { return cg.New("c.Host").Release(11).Method(cg.Private|cg.Static, "secret", "()V") }
	tools := func(flags cg.Flags) *cg.Class {
		return cg.New("c.Tools").Method(flags, "help", "()V").Method(cg.Public|cg.Static, "take", "(La/Root;)V")
	}
	return [][][]cg.Entry{
		{
			{root().Method(cg.Public, "inherited", "()V")}, {root()}, {root().Method(cg.Public|cg.Final, "own", "()V")},
			{root().Flags(cg.Public | cg.Final)}, {root().Release(21)}, {root().Extends("b.Middle")}, {cg.Text("a/Root.class", "damaged")}, {cg.New("a.Other")},
		},
		{{middle().Constructor()}, {cg.New("b.Middle").Constructor()}, {middle().Constructor().Flags(0)}, {middle().Constructor().Implements("a.Gone")}},
		{{task()}, {task().Method(cg.Public|cg.Abstract, "added", "()V")}, {cg.New("a.Task")}, {task().Release(17).Permits("a.Other")}},
		{{host().NestMembers("c.Host$Inner")}, {host()}},
		{{tools(cg.Static)}, {tools(0)}, {tools(cg.Private | cg.Static)}, {tools(cg.Static), root()}},
		{{
			inner, cg.New("c.Leaf").Extends("b.Middle").Implements("a.Task").Constructor().Method(cg.Public, "run", "()V").Method(cg.Public, "own", "()V"),
			cg.New("c.Inherits").Main(cg.CallVirtual("b.Middle", "inherited", "()V")),
			cg.New("c.Helped").Main(cg.CallStatic("c.Tools", "help", "()V")),
			cg.New("c.Assigns").Main(cg.Instance("b.Middle"), cg.Invoke(cg.OnClass, "c.Tools", "take", "(La/Root;)V")),
			cg.New("c.Adds").Main(cg.Call(cg.Null(), cg.ViaInterface, "a.Task", "added", "()V")),
			cg.New("c.Modern").Main(cg.CallVirtual("java.lang.String", "isBlank", "()Z")),
		}},
	}
}

func faultsOf(t *testing.T, options cldoctor.Options) (lines []string) {
	g := open(t, options).Newest()
	survey := link.NewSurvey(t.Context(), g, 2)
	for _, f := range survey.Faults {
		lines = append(lines, fmt.Sprintln(f.Throws, f.Loader, f.From, f.Method, f.Class, f.Member, f.Reason))
	}
	for _, l := range g.Loaders {
		throws, _ := survey.Rejection(l, model.ClassName("a.Root"))
		lines = append(lines, throws)
	}
	return lines
}

func TestWhatEarlierRunsLinkedNeverChangesTheFaults(t *testing.T) {
	random, dir, cache, jars := rand.New(rand.NewPCG(1, 2)), t.TempDir(), t.TempDir(), editions()
	different := map[string]bool{}
	for range 150 {
		var paths [3][]string
		for i, editions := range jars {
			at := 0
			if random.IntN(6) == 0 {
				at = random.IntN(len(editions))
			}
			// Mostly in the host, and at times in the plugin, in both, or twice.
			for number, loader := range [][]int{{0}, {0}, {0}, {0}, {0}, {0}, {0}, {1}, {0, 1}, {0, 0}}[random.IntN(10)] {
				paths[loader] = append(paths[loader], cg.WriteJar(t, filepath.Join(dir, fmt.Sprintf("lib%d-%d.%d.jar", i, at, number)), editions[at]...))
			}
		}
		options := cldoctor.Options{Config: layout{paths: paths, kind: []string{"parent-first", "child-first"}[random.IntN(2)]}.write(t), Release: []int{17, 17, 8}[random.IntN(3)]}
		want := faultsOf(t, options)
		options.CacheDir, different[fmt.Sprint(want)] = cache, true
		if got := faultsOf(t, options); !slices.Equal(got, want) {
			t.Fatalf("%v: with the cache\n%s\nand without\n%s", paths, got, want)
		}
	}
	if len(different) < 40 {
		t.Errorf("only %d outcomes were met", len(different))
	}
}

// counted counts the classes that are read.
type counted struct {
	model.Content
	outline.Keeper
	reads *atomic.Int32
}

func (c counted) Class(index int) (*model.Class, error) {
	c.reads.Add(1)
	return c.Content.Class(index)
}

func TestOnlyTheUsersOfAChangedClassAreLinkedAgain(t *testing.T) {
	dir, cache := t.TempDir(), t.TempDir()
	users := []cg.Entry{cg.New("p.User").Main(cg.CallStatic("q.Changed", "m", "()V"))}
	for i := range 100 {
		users = append(users, cg.New(fmt.Sprint("p.Bystander", i)).Main(cg.CallStatic("q.Same", "m", "()V")))
	}
	library := cg.WriteJar(t, filepath.Join(dir, "users.jar"), users...)
	for _, run := range []struct {
		changed       *cg.Class
		reads, faults int
	}{
		{cg.New("q.Changed").Method(cg.Public|cg.Static, "m", "()V"), 101, 0},
		{cg.New("q.Changed").Method(cg.Public|cg.Static, "m", "()V", cg.Print("another body")), 0, 0},
		{cg.New("q.Changed"), 1, 1},
		{cg.New("q.Changed"), 1, 1},
	} {
		changed := cg.WriteJar(t, filepath.Join(dir, "changed.jar"), run.changed, cg.New("q.Same").Method(cg.Public|cg.Static, "m", "()V"))
		g := open(t, cldoctor.Options{Inputs: []string{library, changed}, Release: 17, CacheDir: cache}).Newest()
		source, reads := g.Loaders[0].Path[0].Source, new(atomic.Int32)
		source.Content = counted{source.Content, source.Content.(outline.Keeper), reads}
		if faults := link.NewSurvey(t.Context(), g, 1).Faults; int(reads.Load()) != run.reads || len(faults) != run.faults {
			t.Errorf("%d classes were read for %d faults, not %d for %d", reads.Load(), len(faults), run.reads, run.faults)
		}
	}
}
