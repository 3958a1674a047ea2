package reach_test

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/cldoctor/cldoctor"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/internal/reach"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/model"
)

const static = cg.Public | cg.Static

// wide is a program that looks up so many classes by name, each in a method of its own. Every
// initialiser needs a missing class, and every third lookup recovers from that.
func wide(t *testing.T, width int) ([]*model.Graph, []*link.Survey) {
	t.Helper()
	var entries []cg.Entry
	var calls []cg.Op
	for i := range width {
		caller, found := fmt.Sprint("p.Caller", i), fmt.Sprint("p.Found", i)
		lookup := cg.ForName(found)
		if i%3 == 0 {
			lookup = cg.Try("java.lang.LinkageError", lookup)
		}
		entries = append(entries, cg.New(caller).Method(static, "run", "()V", lookup), cg.New(found).Initializer(cg.CallStatic("q.Missing", "m", "()V")))
		calls = append(calls, cg.Sometimes(cg.CallStatic(caller, "run", "()V")))
	}
	return survey(t, append(entries, cg.New("p.Main").Main(calls...)))
}

func survey(t *testing.T, entries []cg.Entry) ([]*model.Graph, []*link.Survey) {
	t.Helper()
	jar := cg.WriteJar(t, filepath.Join(t.TempDir(), "app.jar"), entries...)
	scan, err := cldoctor.Open(t.Context(), cldoctor.Options{ClassPath: []string{jar}, Entries: []string{"p.Main"}, Release: 17})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(scan.Close)
	levels := scan.Deployables[0].Graphs
	return levels, link.NewSurveys(t.Context(), levels, 1)
}

// The width is more than the pipeline's buffers hold, and than the library keeps.
func TestAWideProgramHasTheSameOutcomesOnTwoGoroutines(t *testing.T) {
	const width = 1500
	levels, surveys := wide(t, width)
	for _, jobs := range []int{1, 2} {
		g := reach.NewLevels(t.Context(), levels, surveys, jobs)[0]
		if len(g.Faults) != width {
			t.Fatalf("%d jobs: %d faults", jobs, len(g.Faults))
		}
		for _, f := range g.Faults {
			var i int
			if _, err := fmt.Sscanf(f.From.String(), "p/Found%d", &i); err != nil {
				t.Fatal(err)
			}
			o := g.Outcome(f)
			chain, _ := o.Chain.Spell(levels[0])
			want := []string{"p.Main.main([Ljava/lang/String;)V", fmt.Sprintf("p.Caller%d.run()V", i), fmt.Sprintf("p.Found%d.<clinit>()V", i)}
			if !o.Reachable || o.Caught != (i%3 == 0) || !slices.Equal(chain, want) {
				t.Fatalf("%d jobs: %s has %+v by way of %v", jobs, f.From, o, chain)
			}
		}
	}
}

func TestTheWalkAllocatesLittleForEachMethod(t *testing.T) {
	const classes, methods, mostBytes = 500, 20, 200
	var entries []cg.Entry
	for i := range classes {
		class := cg.New(fmt.Sprint("p.C", i))
		for m := range methods {
			class.Method(static, fmt.Sprint("m", m), "()V",
				cg.CallStatic(fmt.Sprint("p.C", (i+1)%classes), fmt.Sprint("m", m), "()V"), cg.CallStatic(fmt.Sprint("p.C", i), fmt.Sprint("m", (m+1)%methods), "()V"))
		}
		entries = append(entries, class)
	}
	levels, surveys := survey(t, append(entries, cg.New("p.Main").Main(cg.CallStatic("p.C0", "m0", "()V"))))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	g := reach.NewLevels(t.Context(), levels, surveys, 1)[0]
	runtime.ReadMemStats(&after)
	if reached, each := len(g.Methods()), (after.TotalAlloc-before.TotalAlloc)/(classes*methods); reached != classes*methods+1 || each > mostBytes {
		t.Errorf("%d methods were reached, for %d bytes each", reached, each)
	}
}
