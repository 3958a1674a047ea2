package link_test

import (
	"runtime"
	"testing"

	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/internal/testkit/growth"
	"github.com/cldoctor/cldoctor/model"
)

func TestATrialCostsTheSameAmongMoreFaults(t *testing.T) {
	allocated := func(conflicts int) float64 {
		options, err := growth.Conflicts(true)(t.TempDir(), conflicts)
		if err != nil {
			t.Fatal(err)
		}
		g := open(t, options).Newest()
		survey, change := link.NewSurvey(t.Context(), g, 1), model.Change{Kind: model.MovingFirst, Loader: g.Loaders[0], Source: g.Loaders[0].Path[1].Source}
		survey.Try(change) // builds the indexes
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		trial := survey.Try(change)
		runtime.ReadMemStats(&after)
		if len(trial.Gone) != 100 || len(trial.Added) != 0 {
			t.Fatalf("the trial cures %d faults and adds %d", len(trial.Gone), len(trial.Added))
		}
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	if few, many := allocated(2), allocated(200); many > 2*few {
		t.Errorf("a trial allocates %.0f bytes among 200 faults, and %.0f among 20,000", few, many)
	}
}
