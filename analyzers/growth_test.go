package analyzers_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor"
	"github.com/cldoctor/cldoctor/internal/testkit"
	cg "github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/internal/testkit/growth"
	"github.com/cldoctor/cldoctor/model"
	"github.com/cldoctor/cldoctor/report"
)

// checkShape returns the report, and the bytes that were allocated for it.
func checkShape(t *testing.T, shape growth.Shape, size int) (*model.Report, float64) {
	t.Helper()
	options, err := shape(t.TempDir(), size)
	if err != nil {
		t.Fatal(err)
	}
	options.Repositories, options.Jobs = []string{"none"}, 1
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	r, err := cldoctor.Check(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	runtime.ReadMemStats(&after)
	return r, float64(after.TotalAlloc - before.TotalAlloc)
}

func rendered(t *testing.T, format string, r *model.Report) []byte {
	t.Helper()
	var text bytes.Buffer
	if err := report.Write(&text, format, r, report.Options{All: true}); err != nil {
		t.Fatal(err)
	}
	return text.Bytes()
}

func TestWorkGrowsNoFasterThanTheInput(t *testing.T) {
	// Slices and maps grow in steps.
	const factor, slack = 8, 1.3
	for name, c := range map[string]struct {
		shape growth.Shape
		size  int
	}{
		"calls":        {growth.Calls(20), 20},
		"conflicts":    {growth.Conflicts(true), 15},
		"shared class": {growth.SharedClass(false), 40},
		"chain":        {growth.Chain, 150},
	} {
		t.Run(name, func(t *testing.T) {
			checkShape(t, c.shape, c.size) // what a process makes once
			_, small := checkShape(t, c.shape, c.size)
			r, large := checkShape(t, c.shape, factor*c.size)
			if large/small > factor*slack {
				t.Errorf("%d times the input allocates %.1f times as much", factor, large/small)
			}
			if slices.ContainsFunc(r.Findings, func(f model.Finding) bool { return len(f.Failures) > 0 && !f.Fix.Verified }) || len(r.Findings) == 0 {
				t.Errorf("some fix is not checked: %.300s", outline(r))
			}
		})
	}
}

func TestManyIncurableConflictsAreRefutedByLinking(t *testing.T) {
	_, curable := checkShape(t, growth.Conflicts(true), 40)
	r, incurable := checkShape(t, growth.Conflicts(false), 40)
	if incurable > 2*curable {
		t.Errorf("they allocate %.1f times as much as curable ones", incurable/curable)
	}
	for _, f := range r.Findings {
		if notes := strings.Join(f.Notes, "\n"); f.Fix.Verified || !strings.Contains(notes, "first would cause NoSuchMethodError on "+f.Classes[0]+".old") {
			t.Fatalf("the fix is %+v, with the notes %q", *f.Fix, notes)
		}
	}
}

// Every plugin would be rid of its conflict if the host did without its jar, which is tried once.
func TestWorkGrowsNoFasterThanThePlugins(t *testing.T) {
	const factor, slack, classes = 8, 1.3, 200
	var parts, users []cg.Entry
	for i := range classes {
		part := fmt.Sprint("part.C", i)
		parts = append(parts, cg.New(part).Constructor().Method(cg.Public|cg.Static, "take", "(Luser/C0;)V"))
		users = append(users, cg.New(fmt.Sprint("user.C", i)).Extends(part).Constructor().
			Method(cg.Public|cg.Static, "use", "()V", cg.Construct("java.lang.Object"), cg.CallStatic(part, "take", "(Luser/C0;)V")))
	}
	dir := t.TempDir()
	libraries := []string{cg.WriteJar(t, filepath.Join(dir, "part.jar"), parts...), cg.WriteJar(t, filepath.Join(dir, "user.jar"), users...)}
	shape := growth.Plugins(cg.CallStatic("user.C1", "use", "()V"), libraries)
	checkShape(t, shape, 1)
	_, small := checkShape(t, shape, 5)
	r, large := checkShape(t, shape, 5*factor)
	if large/small > factor*slack || len(r.Findings) != 2*5*factor {
		t.Errorf("%d times the plugins allocate %.1f times as much, for %d findings", factor, large/small, len(r.Findings))
	}
}

func TestReportsOfLongChainsGrowWithTheirFailures(t *testing.T) {
	small, _ := checkShape(t, growth.Chain, 4*model.StretchLength)
	large, _ := checkShape(t, growth.Chain, 16*model.StretchLength)
	for _, format := range report.Formats() {
		if factor := float64(len(rendered(t, format, large))) / float64(len(rendered(t, format, small))); factor > 4.5 {
			t.Errorf("4 times the failures make %.1f times the %s", factor, format)
		}
	}
}

func TestALongChainIsReadBackWhole(t *testing.T) {
	const size = 3*model.StretchLength + 5
	r, _ := checkShape(t, growth.Chain, size)
	text := rendered(t, "json", r)
	testkit.ValidateReport(t, string(text))
	var stored model.Report
	if err := json.Unmarshal(text, &stored); err != nil {
		t.Fatal(err)
	}
	want := []string{"app.Main.main([Ljava/lang/String;)V"}
	for i := range size {
		want = append(want, fmt.Sprintf("app.Step%d.run()V", i))
	}
	if len(stored.Findings[0].Failures) != size || !bytes.Equal(rendered(t, "json", &stored), text) {
		t.Errorf("the report has changed on its way back")
	}
	for _, f := range stored.Findings[0].Failures {
		whole := want[:slices.Index(want, f.From+".run()V")+1]
		if got := f.Steps(0, f.ChainLength()); !slices.Equal(got, whole) || len(whole) <= model.StretchLength && !slices.Equal(f.Chain, whole) {
			t.Fatalf("the chain to %s is %q", f.From, got)
		}
	}
	damaged := strings.Replace(string(text), `"id": "`, `"id": "x`, 1)
	if err := json.Unmarshal([]byte(damaged), new(model.Report)); err == nil {
		t.Error("a report that lacks the start of a chain is accepted")
	}
}
