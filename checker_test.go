package cldoctor_test

import (
	"fmt"
	"path/filepath"
	"reflect"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"weak"

	"github.com/cldoctor/cldoctor"
	"github.com/cldoctor/cldoctor/analyzers"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/model"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// services are wars with a library in common and one each of their own, which calls what is not there.
func services(t *testing.T, count int) cldoctor.Options {
	o := cldoctor.Options{Repositories: []string{"none"}}
	for i := range count {
		own := cg.New(fmt.Sprint("own.C", i)).Main(cg.CallStatic("shared.S", "gone", "()V"))
		o.Inputs = append(o.Inputs, cg.WriteJar(t, filepath.Join(t.TempDir(), fmt.Sprint("s", i, ".war")),
			cg.File{Name: "WEB-INF/lib/own.jar", Data: cg.Jar(own)}, cg.File{Name: "WEB-INF/lib/shared.jar", Data: cg.Jar(cg.New("shared.S"))}))
	}
	return o
}

func TestADeployableIsReleasedOnceItIsChecked(t *testing.T) {
	var own []weak.Pointer[model.Class]
	shared := map[*model.Class]bool{}
	o := services(t, 4)
	o.Rules = []*analyzers.Rule{analyzers.NewRule(model.RuleDoc{ID: "watch"}, func(p *analyzers.Pass) []model.Finding {
		runtime.GC()
		runtime.GC() // the second empties the pools
		for i, earlier := range own {
			if earlier.Value() != nil {
				t.Errorf("%s: the classes of war %d are still in memory", p.Deployable.Name, i)
			}
		}
		path := p.Graph.Loader("webapp").Path
		class, _ := path[0].Source.Content.Class(0)
		own = append(own, weak.Make(class))
		class, _ = path[1].Source.Content.Class(0)
		shared[class] = true
		return nil
	})}
	r, err := cldoctor.Check(t.Context(), o)
	if check(t, err); len(own) != 4 || len(shared) != 1 || !r.Complete {
		t.Errorf("%d wars had %d copies of the shared class; problems: %v", len(own), len(shared), r.Problems)
	}
}

func TestAnOpenedScanReportsTheSame(t *testing.T) {
	o := services(t, 3)
	want, err := cldoctor.Check(t.Context(), o)
	check(t, err)
	scan, err := cldoctor.Open(t.Context(), o)
	check(t, err)
	defer scan.Close()
	check(t, scan.ReadAll())
	for range 2 {
		got, err := scan.Check(t.Context())
		if check(t, err); len(got.Findings) < 3 || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	}
}

func TestClassesAreParsedOnlyForRulesThatNeedThem(t *testing.T) {
	jar := func(name string) string {
		return cg.WriteJar(t, filepath.Join(t.TempDir(), name+".jar"), cg.New("p.A"), cg.New("p."+name), cg.Text("logback.xml", name))
	}
	own := analyzers.NewRule(model.RuleDoc{ID: "own"}, func(*analyzers.Pass) []model.Finding { return []model.Finding{{Message: "found"}} })
	for rule, want := range map[string]int{"duplicate-resource": 0, "duplicate-class": 4, "own": 4} {
		parsed := 0
		r, err := cldoctor.Check(t.Context(), cldoctor.Options{
			Inputs: []string{jar("a"), jar("b")}, Only: []string{rule}, Rules: []*analyzers.Rule{own}, Repositories: []string{"none"},
			Progress: func(stage cldoctor.Stage, done, _ int) {
				if stage == cldoctor.Reading {
					parsed = done
				}
			},
		})
		if check(t, err); parsed != want || len(r.Findings) != 1 {
			t.Errorf("%s: %d classes were parsed for %v", rule, parsed, r.Findings)
		}
	}
}

func TestMaxMemoryEndsACheckAndChangesNoSetting(t *testing.T) {
	limit := debug.SetMemoryLimit(-1)
	o := cldoctor.Options{MaxMemory: 500 << 20, Inputs: []string{cg.WriteJar(t, filepath.Join(t.TempDir(), "a.jar"), cg.New("p.A"), cg.Zeros("unread.bin", 900))}}
	r, err := cldoctor.Check(t.Context(), o)
	if check(t, err); !r.Complete {
		t.Fatal(r.Problems)
	}
	o.Inputs = []string{cg.WriteJar(t, filepath.Join(t.TempDir(), "a.jar"), cg.New("p.A"), cg.Zeros("META-INF/services/p.A", 900))}
	if r, err := cldoctor.Check(t.Context(), o); r != nil || err == nil || !strings.Contains(err.Error(), "a.jar!/META-INF/services/p.A") {
		t.Errorf("got %v and %v", r, err)
	}
	if debug.SetMemoryLimit(-1) != limit {
		t.Error("the limit of the process has changed")
	}
}
