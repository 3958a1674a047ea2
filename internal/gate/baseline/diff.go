package baseline

import (
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/model"
)

// Compare returns the newer report with only the findings that it adds or makes
// worse, and with Diff filled in but for the two names.
func Compare(older, newer *model.Report) *model.Report {
	sole := len(older.Deployables) == 1 && len(newer.Deployables) == 1
	before, after := merged(release(older, sole)), release(newer, sole)
	deployables := newer.Deployables
	if sole {
		deployables = []model.DeployableInfo{{}}
	}
	m := match(deployables, after, before, overlap)

	result := *newer
	result.Findings, result.Stale, result.Diff = nil, nil, &model.Diff{}
	result.Problems = slices.Concat(older.Problems, newer.Problems)
	result.Complete = older.Complete && newer.Complete
	for i, f := range newer.Findings {
		if partner := m.partners[after[i]]; partner == nil {
			result.Findings = append(result.Findings, f)
		} else if growth := after[i].growth(partner); growth != "" {
			f.Notes = append([]string{"the old release has this finding, but " + growth}, f.Notes...)
			result.Findings = append(result.Findings, f)
			result.Diff.Worse = append(result.Diff.Worse, f.Fingerprint)
		} else {
			result.Diff.Unchanged++
		}
	}
	slices.Sort(result.Diff.Worse)
	// What could not be read has not been cured.
	for _, e := range before {
		if newer.Complete && !m.taken[e] {
			result.Diff.Removed = append(result.Diff.Removed, *e.finding)
		}
	}
	return &result
}

// release returns an entry for each of a report's findings, the accepted ones last.
// Those of a sole deployable lack its name, so that old.war compares with new.war.
func release(r *model.Report, sole bool) []*Entry {
	findings := slices.Clone(r.Findings)
	for i := range r.Accepted {
		findings = append(findings, r.Accepted[i].Finding)
	}
	if !sole {
		return entries(r, findings, library)
	}
	d := r.Deployables[0]
	own := ownSources(d)
	list := entries(r, findings, func(r *model.Report, source string) string {
		if own[source] {
			return "the application's own copy"
		}
		return library(r, source)
	})
	for _, e := range list {
		if e.Deployable = ""; len(d.Loaders) == 1 {
			e.Loader = ""
		}
	}
	return list
}

// ownSources returns the sources that are named after a deployable or hold its code.
func ownSources(d model.DeployableInfo) map[string]bool {
	own := map[string]bool{}
	for _, l := range d.Loaders {
		for _, entry := range l.Path {
			part := strings.HasPrefix(entry.Source, d.Name+"!/") && !strings.HasSuffix(entry.Source, ".jar")
			only := len(d.Loaders) == 1 && len(l.Path) == 1
			own[entry.Source] = own[entry.Source] || entry.Own || entry.Source == d.Name || part || only
		}
	}
	return own
}

// overlap stands in for the subject of a fingerprint, which a report does not hold.
func overlap(current, known *Entry) bool {
	a, b := current.finding, known.finding
	names, others := slices.Concat(a.Classes, a.Resources), slices.Concat(b.Classes, b.Resources)
	slices.Sort(others)
	return len(names)+len(others) == 0 || slices.ContainsFunc(names, func(name string) bool {
		_, found := slices.BinarySearch(others, name)
		return found
	})
}
