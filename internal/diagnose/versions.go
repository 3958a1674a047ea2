package diagnose

import (
	"maps"
	"slices"

	"github.com/cldoctor/cldoctor/internal/evidence"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/internal/reach"
	"github.com/cldoctor/cldoctor/model"
)

// A trial of a version links the whole deployable again, and a candidate costs a plugin a download.
const (
	mostTrialsOfSkew  = 4
	mostVersionTrials = 10
	mostUntriedOfSkew = 3
)

// cureSkews looks for the version that cures each skew, the worst first. Mismatches that vanish with one are part of it.
func (d *diagnosis) cureSkews(causes []*Cause) []*Cause {
	trials := mostVersionTrials
	bySeverity := func(a, b *Cause) int { return b.Severity.Rank() - a.Severity.Rank() }
	for _, c := range slices.SortedStableFunc(slices.Values(causes), bySeverity) {
		if c.Skew == nil || !slices.Contains(causes, c) {
			continue
		}
		if d.listMismatches(c); c.Severity == model.Note {
			continue
		}
		after := d.cure(c, &trials)
		if after == nil {
			continue
		}
		cured := slices.DeleteFunc(slices.Clone(causes), func(other *Cause) bool {
			return other == c || other.Severity == model.Note || other.Skew != nil && other.Skew.Checked || len(remaining(other, after)) > 0
		})
		skew := c.Skew
		*c = *d.join(append([]*Cause{c}, cured...)...)
		c.Skew = skew
		d.listMismatches(c)
		causes = slices.DeleteFunc(causes, func(other *Cause) bool { return slices.Contains(cured, other) })
	}
	return causes
}

// cure takes the first proposal that passes its trial and returns the failures that are left with it.
// Failing that it takes the first that could not be tried, and returns nil.
func (d *diagnosis) cure(c *Cause, trials *int) map[link.Identity]*Failure {
	var mismatches []evidence.Mismatch
	for _, m := range c.Skew.Mismatches {
		if m.Severity == c.Severity {
			mismatches = append(mismatches, m.Mismatch)
		}
	}
	if len(mismatches) == 0 {
		return nil
	}
	// Programs that work have warnings too, and must not pay for trials on every run. A build wants its edit checked.
	budget, untried := mostTrialsOfSkew, 0
	if c.Severity != model.Error && !d.evidence.FromBuild() {
		budget = 0
	}
	for _, p := range d.evidence.Proposals(c.Skew.Library, mismatches) {
		var swaps []model.Swap
		var lacking []string
		if budget > 0 && *trials > 0 && d.ctx.Err() == nil {
			swaps, lacking = d.swapsFor(p, c.Loader)
		}
		if swaps != nil {
			budget, *trials = budget-1, *trials-1
			after := d.failuresWith(swaps)
			objection := d.objectionTo(c, after)
			if objection == "" && d.ctx.Err() == nil {
				p.Moves = slices.DeleteFunc(p.Moves, func(m evidence.Move) bool { return m.Brought && m.Jar == "" })
				c.Skew.Cure, c.Skew.Checked, c.Skew.Objections = &p, true, nil
				return after
			}
			if lacking == nil {
				c.Skew.Objections = append(c.Skew.Objections, p.Moves[0].To.Artifact+" "+p.Moves[0].To.Version+" "+objection)
				continue
			}
		}
		if !p.Guess && untried < mostUntriedOfSkew {
			if untried++; c.Skew.Cure == nil {
				c.Skew.Cure = &p
			}
			c.Skew.Candidates = slices.Compact(slices.Sorted(slices.Values(append(c.Skew.Candidates, lacking...))))
		}
	}
	return nil
}

// swapsFor opens a proposal's jars, and lists those that no repository has. It returns no swaps if a trial needs one of them.
func (d *diagnosis) swapsFor(p evidence.Proposal, loader string) (swaps []model.Swap, lacking []string) {
	// What a library left in a merged jar's shared files cannot be taken out again.
	if d.Open == nil || slices.ContainsFunc(p.Moves, func(m evidence.Move) bool { return m.Old != nil && m.Old.IsMerged() }) {
		return nil, nil
	}
	for _, m := range p.Moves {
		if m.Jar == "" && m.To.Group != "" {
			lacking = append(lacking, m.To.String())
		}
	}
	if slices.ContainsFunc(p.Moves, func(m evidence.Move) bool { return m.Jar == "" && !m.Brought }) {
		return nil, lacking
	}
	for _, m := range p.Moves {
		if m.Jar == "" {
			continue
		}
		swap := model.Swap{New: d.Open(m.Jar, d.graph.Platform.Level()), Loader: loader}
		if swap.New == nil {
			return nil, lacking
		}
		if m.Old != nil {
			swap.Old = m.Old.Source()
		}
		swaps = append(swaps, swap)
	}
	return swaps, lacking
}

// failuresWith links and grades the deployable with other jars.
func (d *diagnosis) failuresWith(swaps []model.Swap) map[link.Identity]*Failure {
	graphs := []*model.Graph{d.graph.Swapped(swaps...)}
	surveys := link.NewSurveys(d.ctx, graphs, d.Jobs)
	if d.ctx.Err() != nil {
		return nil
	}
	return newDiagnosis(d.ctx, FindConflicts(graphs, surveys, d.Jobs)[0], reach.NewLevels(d.ctx, graphs, surveys, 1)[0], d.Settings).failures()
}

// failures returns those that are more than notes.
func (d *diagnosis) failures() map[link.Identity]*Failure {
	all := map[link.Identity]*Failure{}
	for _, list := range slices.Concat(slices.Collect(maps.Values(d.ofConflict)), slices.Collect(maps.Values(d.ofDefect)), [][]*Failure{d.uncaused}) {
		for _, f := range list {
			if f.Severity != model.Note {
				all[f.Identity] = f
			}
		}
	}
	return all
}

// matters reports whether a failure speaks against a cure of the cause. Beside an error, one that nothing reaches does not.
func (c *Cause) matters(f *Failure) bool {
	return f.Severity.Rank() >= c.Severity.Rank() || f.Severity == model.Warning && f.Reachable
}

func remaining(c *Cause, after map[link.Identity]*Failure) (left []*link.Fault) {
	for _, f := range c.Failures {
		if f.Severity == c.Severity && after[f.Identity] != nil {
			left = append(left, f.Fault)
		}
	}
	return left
}

func (d *diagnosis) objectionTo(c *Cause, after map[link.Identity]*Failure) string {
	if left := remaining(c, after); len(left) > 0 {
		return "would leave " + d.summarise(left)
	}
	var added []*link.Fault
	before := d.failures()
	for identity, f := range after {
		if known := before[identity]; c.matters(f) && (known == nil || known.Severity.Rank() < f.Severity.Rank()) {
			added = append(added, f.Fault)
		}
	}
	if len(added) > 0 {
		return "would cause " + d.summarise(link.Sorted(added))
	}
	return ""
}
