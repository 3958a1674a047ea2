package baseline

import (
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/model"
)

// Compare returns the newer report with only the findings that it adds or makes
// worse, and with Diff filled in but for the two names.
func Compare(older, newer *model.Report) *model.Report {
	before, after := newRelease(older), newRelease(newer)
	sole := len(older.Deployables) == 1 && len(newer.Deployables) == 1
	partners := pair(after.entries, before.entries, func(e, known *Entry) bool {
		a, b := after.anonymous(e, sole), before.anonymous(known, sole)
		same := a.Rule == b.Rule && a.Deployable == b.Deployable && a.Loader == b.Loader && slices.Equal(a.Libraries, b.Libraries)
		return (same || a.within(b)) && overlap(after.findings[e], before.findings[known])
	})

	result := *newer
	result.Findings, result.Stale, result.Diff = nil, nil, &model.Diff{}
	result.Problems = slices.Concat(older.Problems, newer.Problems)
	result.Complete = older.Complete && newer.Complete
	for i, f := range newer.Findings {
		if partners[i] == nil {
			result.Findings = append(result.Findings, f)
		} else if growth := after.entries[i].growth(partners[i]); growth != "" {
			f.Notes = append([]string{"the old release has this finding, but " + growth}, f.Notes...)
			result.Findings = append(result.Findings, f)
			result.Diff.Worse = append(result.Diff.Worse, f.Fingerprint)
		} else {
			result.Diff.Unchanged++
		}
	}
	slices.Sort(result.Diff.Worse)
	// What could not be read has not been cured.
	if newer.Complete {
		for _, e := range unpaired(before.entries, partners) {
			result.Diff.Removed = append(result.Diff.Removed, *before.findings[e])
		}
	}
	return &result
}

// A release has an entry for each of a report's findings, the accepted ones last.
type release struct {
	report   *model.Report
	entries  []*Entry
	findings map[*Entry]*model.Finding
	// own has the sources that are named after a deployable or hold its code.
	own map[string]bool
}

func newRelease(r *model.Report) *release {
	findings := slices.Clone(r.Findings)
	for i := range r.Accepted {
		findings = append(findings, r.Accepted[i].Finding)
	}
	rel := &release{report: r, entries: entries(r, findings), findings: map[*Entry]*model.Finding{}, own: map[string]bool{}}
	for i, e := range rel.entries {
		rel.findings[e] = &findings[i]
	}
	for _, d := range r.Deployables {
		for _, l := range d.Loaders {
			for _, entry := range l.Path {
				part := strings.HasPrefix(entry.Source, d.Name+"!/") && !strings.HasSuffix(entry.Source, ".jar")
				sole := len(d.Loaders) == 1 && len(l.Path) == 1
				rel.own[entry.Source] = rel.own[entry.Source] || entry.Own || entry.Source == d.Name || part || sole
			}
		}
	}
	return rel
}

// anonymous drops from an entry the name of the deployable, if it is the only
// one, so that old.war compares with new.war.
func (r *release) anonymous(e *Entry, sole bool) *Entry {
	if !sole {
		return e
	}
	nameless := &Entry{Rule: e.Rule, Loader: e.Loader, Contest: e.Contest}
	if loaders := r.report.Deployables[0].Loaders; len(loaders) == 1 {
		nameless.Loader = ""
	}
	for _, source := range contenders(r.findings[e]) {
		name := library(r.report, source)
		if r.own[source] {
			name = ""
		}
		nameless.Libraries = append(nameless.Libraries, name)
	}
	slices.Sort(nameless.Libraries)
	if !e.Contest {
		nameless.Libraries = slices.Compact(nameless.Libraries)
	}
	return nameless
}

// overlap stands in for the subject of a fingerprint, which a report does not hold.
func overlap(a, b *model.Finding) bool {
	names, others := slices.Concat(a.Classes, a.Resources), slices.Concat(b.Classes, b.Resources)
	slices.Sort(others)
	return len(names)+len(others) == 0 || slices.ContainsFunc(names, func(name string) bool {
		_, found := slices.BinarySearch(others, name)
		return found
	})
}
