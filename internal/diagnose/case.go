package diagnose

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/sourcegraph/conc"
	"github.com/sourcegraph/conc/iter"

	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/internal/reach"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// Case is a finding before it is worded: one cause, on all the levels that have it.
type Case struct {
	// Cause is that of the level where it is worst.
	*Cause
	// AllClasses and AllFailures are those of every level. A class may be repeated.
	AllClasses  []model.Name
	AllFailures []*Failure
	// Levels and WorstLevels each hold a lowest and a highest API level; nil on the JVM.
	Levels, WorstLevels []int

	// The rest is for a conflict. Fix is nil if no change has passed its trial.
	Fix        *model.Fix
	Objections []string
	Mixture    string
	// NeededLater says that the highest level takes from the app what the device hides here.
	NeededLater bool
}

// Diagnose returns the cases of the rules that run. Those of higher levels come first.
func Diagnose(ctx context.Context, graphs []*model.Graph, contests []*Contests, reached []*reach.Graph, settings Settings) []*Case {
	type level struct {
		*Contests
		*reach.Graph
	}
	levels := make([]level, len(graphs))
	for i := range levels {
		levels[i] = level{contests[i], reached[i]}
	}
	distinct := slices.Compact(slices.Clone(levels))
	var spare conc.WaitGroup
	defer spare.Wait()
	causes := iter.Mapper[level, []*Cause]{MaxGoroutines: settings.Jobs}.Map(distinct, func(l *level) []*Cause {
		d := newDiagnosis(ctx, l.Contests, l.Graph, settings)
		// Of several levels, it is not yet known which will need its fixes.
		if len(distinct) == 1 {
			reported := slices.DeleteFunc(slices.Clone(d.Conflicts), func(c *Conflict) bool { return !d.Runs(c.Rule()) })
			defer ahead(&spare, d.Jobs, slices.All(reported), func(c *Conflict) { d.fixes[c]() })()
		}
		return d.causes()
	})
	var cases []*Case
	byKey := map[string]*Case{}
	for i, g := range slices.Backward(graphs) {
		for _, cause := range causes[slices.Index(distinct, levels[i])] {
			c := &Case{Cause: cause, AllClasses: cause.Classes, AllFailures: cause.Failures}
			if level := g.Platform.Level(); g.Platform.Runtime() == model.ART {
				key := cause.key()
				for byKey[key] != nil && byKey[key].Levels[0] == level {
					key += "+" // a second cause with the same sources
				}
				if known := byKey[key]; known != nil {
					known.extend(cause, level)
					continue
				}
				c.Levels, c.WorstLevels, byKey[key] = []int{level, level}, []int{level, level}, c
			}
			cases = append(cases, c)
		}
	}
	iter.Iterator[*Case]{MaxGoroutines: settings.Jobs}.ForEach(cases, func(c **Case) { (*c).treat(graphs[len(graphs)-1]) })
	return cases
}

// key is the same on every level. It tells dex files apart only by their package, since another level may blame another file.
func (c *Cause) key() string {
	parts := []string{c.Rule, c.Loader, c.Subject}
	if c.Defect != nil {
		parts = append(parts, fmt.Sprint(c.Defect.Kind), c.Defect.Found+" "+c.Defect.Expected)
	} else if c.Conflict != nil && c.Conflict.Parties[0].Source == nil {
		parts = append(parts, model.PlatformSource)
	}
	for _, s := range c.Sources {
		parts = append(parts, Unit(s))
	}
	return fmt.Sprintf("%q", slices.Compact(parts))
}

// extend adds a lower level.
func (c *Case) extend(lower *Cause, level int) {
	order := lower.Severity.Rank() - c.Severity.Rank()
	if c.Levels[0] = level; order > 0 {
		c.WorstLevels = []int{level, level}
	} else if order == 0 {
		c.WorstLevels[0] = level
	}
	if lower == c.Cause {
		return
	}
	first, second := c.AllFailures, lower.Failures
	if cmp.Or(order, len(lower.Classes)-len(c.Classes), len(lower.Failures)-len(c.AllFailures)) > 0 {
		c.Cause, first, second = lower, second, first
	}
	if !slices.Equal(c.AllClasses, lower.Classes) {
		c.AllClasses = slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.AllClasses, lower.Classes))))
	}
	c.AllFailures = slices.Clone(first)
	positions := make(map[link.Identity]int, len(first))
	for i, f := range first {
		positions[f.Identity] = i
	}
	for _, f := range second {
		if at, known := positions[f.Identity]; !known {
			c.AllFailures = append(c.AllFailures, f)
		} else if f.Severity.Rank() > first[at].Severity.Rank() {
			c.AllFailures[at] = f
		}
	}
}

// treat looks for the cure of a conflict.
func (c *Case) treat(newest *model.Graph) {
	if c.Conflict == nil {
		return
	}
	c.Mixture = c.level.mixture(c.Conflict)
	c.Fix, c.Objections = c.level.fixes[c.Conflict]()
	if l := newest.Loader(c.Loader); c.Conflict.Sort == Core && l != nil && c.Conflict.Parties[0].Loader != c.Conflict.Loader {
		found := newest.Lookup(l, slices.MinFunc(c.AllClasses, symbol.Compare))
		if c.NeededLater = found.Source != nil && !found.Element.Provided && c.Levels != nil; c.NeededLater {
			c.Fix = nil
		}
	}
}
