package diagnose

import (
	"iter"
	"slices"

	"github.com/cldoctor/cldoctor/internal/evidence"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/model"
)

// Skew is a library that is present at another version than its neighbours were built with, or that is absent.
type Skew struct {
	// Library is nil if a dependency is absent, or if nothing shows which library is at fault.
	Library *evidence.Library
	// Mismatches has each pair of libraries once, the worst first.
	Mismatches []Mismatch

	// Cure is nil if no version is known. Checked says that it has passed its trial.
	Cure    *evidence.Proposal
	Checked bool
	// Candidates are the jars that trials lacked, and Objections say why others failed.
	Candidates, Objections []string
}

// Mismatch is a caller and what it misses.
type Mismatch struct {
	evidence.Mismatch
	// Asked is the version of Target that the caller was built with, if that is known.
	Asked    string
	Severity model.Severity
}

// mismatchOf has no Caller unless another version of something could cure the failure.
func (d *diagnosis) mismatchOf(f *Failure) (m Mismatch) {
	if !f.Differs || f.Kind == link.Rejected || f.Kind > link.Unimplemented || f.From == 0 || d.graph.Platform.Runtime() != model.JVM {
		return m
	}
	m = Mismatch{Mismatch: d.evidence.Sides(referenceOf(f.Fault), f.Verdict), Severity: f.Severity}
	if m.Target != nil {
		m.Asked = d.evidence.Asked(m.Caller, m.Target, m.Class)
	}
	return m
}

// release names the libraries of one family that have one version, by the first of them.
func (d *diagnosis) release(l *evidence.Library) *evidence.Library {
	if !l.IsMovable() {
		return nil
	}
	family := d.evidence.Family(l)
	at := slices.IndexFunc(d.evidence.Libraries(), func(other *evidence.Library) bool {
		return other.Version == l.Version && slices.Contains(family, other)
	})
	if at < 0 {
		return l
	}
	return d.evidence.Libraries()[at]
}

// oddness is positive for a library whose version most of its family, or of those who declare it, do not share.
func (d *diagnosis) oddness(l *evidence.Library) (odd int) {
	versions := d.evidence.Requests(l)
	for _, member := range d.evidence.Family(l)[1:] {
		versions = append(versions, member.Version)
	}
	for _, version := range versions {
		if version == l.Version {
			odd--
		} else {
			odd++
		}
	}
	return odd
}

// mergeSkews leaves one cause for each library at the wrong version, and one for each that is absent.
// It takes first the library that accounts for most, and goes on until no mismatch is left.
func (d *diagnosis) mergeSkews(causes []*Cause) []*Cause {
	open := map[*Cause]Mismatch{}
	var suspects []*evidence.Library
	for _, c := range causes {
		if m := d.mismatchOf(c.Worst); m.Caller != nil {
			open[c] = m
			// A caller that agrees with its neighbours is only a victim, be it of several libraries.
			for _, l := range []*evidence.Library{m.Target, m.Caller} {
				if l.IsMovable() && !slices.Contains(suspects, l) && (l == m.Target || d.oddness(l) > 0) {
					suspects = append(suspects, l)
				}
			}
		}
	}
	releases := map[*evidence.Library]*evidence.Library{}
	for _, m := range open {
		releases[m.Caller], releases[m.Target] = d.release(m.Caller), d.release(m.Target)
	}
	covered := func(l *evidence.Library) []*Cause {
		return slices.DeleteFunc(slices.Clone(causes), func(c *Cause) bool {
			m, isOpen := open[c]
			return !isOpen || releases[m.Target] != releases[l] && m.Caller != l
		})
	}
	merge := func(l *evidence.Library, parts []*Cause) {
		for _, part := range parts {
			delete(open, part)
		}
		whole := d.join(parts...)
		whole.Skew = &Skew{Library: l}
		causes[slices.Index(causes, parts[0])] = whole
		causes = slices.DeleteFunc(causes, func(c *Cause) bool { return slices.Contains(parts, c) })
	}
	oddness := map[*evidence.Library]int{}
	for _, l := range suspects {
		oddness[l] = d.oddness(l)
	}
	strangersDone := false
	for len(suspects) > 0 {
		weights := map[*evidence.Library][]int{}
		for _, l := range suspects {
			weights[l] = append(countBySeverity(covered(l)), oddness[l])
		}
		l := slices.MaxFunc(suspects, func(a, b *evidence.Library) int { return slices.Compare(weights[a], weights[b]) })
		if weights[l][0] == 0 && !strangersDone {
			strangersDone = true
			for l, parts := range strangers(slices.Clone(causes), open, releases, oddness) {
				merge(l, parts)
			}
			continue
		}
		if parts := covered(l); len(parts) > 0 {
			merge(l, parts)
		}
		suspects = slices.DeleteFunc(suspects, func(other *evidence.Library) bool { return other == l })
	}
	for _, c := range slices.Clone(causes) {
		if m, isOpen := open[c]; isOpen && (m.Absent.Artifact != "" || m.Caller.IsMovable()) {
			merge(nil, slices.DeleteFunc(slices.Clone(causes), func(other *Cause) bool {
				absent := open[other].Absent
				return other != c && (absent.Artifact == "" || absent.Artifact != m.Absent.Artifact || absent.Group != m.Absent.Group)
			}))
		}
	}
	return causes
}

// strangers yields the releases that were built for other surroundings, with their warnings. Several
// libraries that do not fit one caller, and that nothing else speaks against, are not each at fault.
func strangers(causes []*Cause, open map[*Cause]Mismatch, releases map[*evidence.Library]*evidence.Library, oddness map[*evidence.Library]int) iter.Seq2[*evidence.Library, []*Cause] {
	const several = 3
	var callers []*evidence.Library
	parts, targets := map[*evidence.Library][]*Cause{}, map[*evidence.Library]map[*evidence.Library]bool{}
	for _, c := range causes {
		m := open[c]
		caller, target := releases[m.Caller], releases[m.Target]
		if c.Severity != model.Warning || caller == nil || target == nil || caller == target || oddness[m.Target] > 1 {
			continue
		}
		if parts[caller] == nil {
			callers, targets[caller] = append(callers, caller), map[*evidence.Library]bool{}
		}
		parts[caller], targets[caller][target] = append(parts[caller], c), true
	}
	return func(yield func(*evidence.Library, []*Cause) bool) {
		for _, caller := range callers {
			if len(targets[caller]) >= several && !yield(commonestCaller(parts[caller], open), parts[caller]) {
				return
			}
		}
	}
}

func commonestCaller(causes []*Cause, open map[*Cause]Mismatch) (commonest *evidence.Library) {
	counts := map[*evidence.Library]int{}
	for _, c := range causes {
		caller := open[c].Caller
		if counts[caller]++; counts[caller] > counts[commonest] {
			commonest = caller
		}
	}
	return commonest
}

// countBySeverity counts the errors, and the warnings.
func countBySeverity(causes []*Cause) []int {
	counts := map[model.Severity]int{}
	for _, c := range causes {
		counts[c.Severity]++
	}
	return []int{counts[model.Error], counts[model.Warning]}
}

// listMismatches completes a skew from its failures. Those that are milder than the cause count only as far as they are warnings.
func (d *diagnosis) listMismatches(c *Cause) {
	c.Skew.Mismatches = nil
	byStanding := func(a, b *Failure) int { return model.CompareFailures(a.standing(), b.standing()) }
	for _, f := range slices.SortedStableFunc(slices.Values(c.Failures), byStanding) {
		if f.Severity == model.Note && c.Severity != model.Note {
			break
		}
		m := d.mismatchOf(f)
		if m.Caller != nil && !slices.ContainsFunc(c.Skew.Mismatches, func(known Mismatch) bool {
			return known.Caller == m.Caller && known.Target == m.Target && known.Absent == m.Absent
		}) {
			c.Skew.Mismatches = append(c.Skew.Mismatches, m)
		}
	}
}

// join makes one cause of several. It has the rule and the subject of the worst, or of the first optional one.
func (d *diagnosis) join(causes ...*Cause) *Cause {
	var parts []*Cause
	for _, c := range causes {
		if c.Parts == nil {
			parts = append(parts, c)
		}
		parts = append(parts, c.Parts...)
	}
	if !parts[0].IsOptional() {
		slices.SortStableFunc(parts, func(a, b *Cause) int { return model.CompareFailures(a.Worst.standing(), b.Worst.standing()) })
	}
	whole := &Cause{Rule: parts[0].Rule, Loader: parts[0].Loader, Subject: parts[0].Subject, Parts: parts}
	for _, part := range parts {
		whole.Failures, whole.Classes = append(whole.Failures, part.Failures...), append(whole.Classes, part.Classes...)
		for _, s := range part.Sources {
			whole.addSource(s)
		}
	}
	whole.sortClasses()
	return d.conclude(whole, "")
}
