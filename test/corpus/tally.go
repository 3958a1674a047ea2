package main

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
)

// The thresholds hold for the programs kept aside as for the others.
const (
	leastQuietPercent   = 95
	mostMedianWarnings  = 1
	leastCaughtPercent  = 90
	leastReachedPercent = 90
	leastSinglePercent  = 90
	leastCuredPercent   = 80
)

type share struct{ part, whole int }

func (s *share) add(counts bool) {
	s.whole++
	if counts {
		s.part++
	}
}

func (s share) below(percent int) bool { return 100*s.part < percent*s.whole }

func (s share) String() string {
	if s.whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%d of %d (%.1f%%)", s.part, s.whole, 100*float64(s.part)/float64(s.whole))
}

// tally is the result on one group of programs.
type tally struct {
	quiet, dropped, swapped share
	// Of the swaps that are caught, single are one finding, and cured name a version that runs. restored
	// is the same for the drops, and checked for the fixes of either kind that claim a trial.
	single, cured, restored, checked share
	warnings, notes                  []int
}

func (t *tally) caught() share {
	return share{t.dropped.part + t.swapped.part, t.dropped.whole + t.swapped.whole}
}

func median(counts []int) float64 {
	if len(counts) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(counts))
	return float64(sorted[(len(sorted)-1)/2]+sorted[len(sorted)/2]) / 2
}

type programReach struct {
	name string
	share
}

type results struct {
	open, aside tally
	reach       []programReach
}

func (r *results) of(s subject) *tally {
	if s.Aside {
		return &r.aside
	}
	return &r.open
}

func (r *results) meetThresholds() bool {
	for _, t := range []tally{r.open, r.aside} {
		if t.quiet.below(leastQuietPercent) || median(t.warnings) > mostMedianWarnings || t.caught().below(leastCaughtPercent) ||
			t.single.below(leastSinglePercent) || t.cured.below(leastCuredPercent) || t.checked.below(100) {
			return false
		}
	}
	return !slices.ContainsFunc(r.reach, func(p programReach) bool { return p.below(leastReachedPercent) })
}

func (r *results) print(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	row := func(name, target string, cell func(*tally) any) {
		fmt.Fprintf(table, "%s\t%v\t%v\t%s\n", name, cell(&r.open), cell(&r.aside), target)
	}
	middle := func(counts []int) any {
		if len(counts) == 0 {
			return "-"
		}
		return median(counts)
	}
	atLeast := func(percent int) string { return fmt.Sprintf("at least %d%%", percent) }
	fmt.Fprint(table, "\n\tIn the open\tKept aside\tThreshold\n")
	row("Working programs with no error", atLeast(leastQuietPercent), func(t *tally) any { return t.quiet })
	row("  median of warnings", fmt.Sprint("at most ", mostMedianWarnings), func(t *tally) any { return middle(t.warnings) })
	row("  median of notes", "", func(t *tally) any { return middle(t.notes) })
	row("Mutants caught", atLeast(leastCaughtPercent), func(t *tally) any { return t.caught() })
	row("  a jar dropped", "", func(t *tally) any { return t.dropped })
	row("  a jar at another version", "", func(t *tally) any { return t.swapped })
	row("Skews that are one finding", atLeast(leastSinglePercent), func(t *tally) any { return t.single })
	row("Skews whose version runs", atLeast(leastCuredPercent), func(t *tally) any { return t.cured })
	row("Drops whose dependency runs", "", func(t *tally) any { return t.restored })
	row("Checked versions that run", "all", func(t *tally) any { return t.checked })
	for _, p := range r.reach {
		fmt.Fprintf(table, "Executed methods reached, %s\t%v\t\t%s\n", p.name, p.share, atLeast(leastReachedPercent))
	}
	return table.Flush()
}
