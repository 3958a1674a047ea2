package report

import (
	"io"

	"github.com/cldoctor/cldoctor/internal/text/jsonout"
	"github.com/cldoctor/cldoctor/model"
)

// writeJSON works on copies in which no list is nil, since scripts index lists
// without checking for null.
func writeJSON(w io.Writer, report *model.Report, _ Options) error {
	r := *report
	if r.Sources == nil {
		r.Sources = map[string]model.SourceInfo{}
	}
	r.Deployables = filled(r.Deployables, fillDeployable)
	r.Findings = filled(r.Findings, fillFinding)
	r.Accepted = filled(r.Accepted, func(a *model.Accepted) { fillFinding(&a.Finding) })
	r.Stale, r.Problems = list(r.Stale), list(r.Problems)
	if r.Diff != nil {
		diff := *r.Diff
		diff.Worse, diff.Removed = list(diff.Worse), filled(diff.Removed, fillFinding)
		r.Diff = &diff
	}
	r.ListChains()
	findings, accepted := jsonout.ListOf("findings", r.Findings), jsonout.ListOf("accepted", r.Accepted)
	r.Findings, r.Accepted = []model.Finding{}, []model.Accepted{}
	return jsonout.WriteLong(w, r, findings, accepted)
}

func fillDeployable(d *model.DeployableInfo) {
	d.Roots = list(d.Roots)
	d.Loaders = filled(d.Loaders, func(l *model.LoaderInfo) { l.Order, l.Path = list(l.Order), list(l.Path) })
}

func fillFinding(f *model.Finding) {
	f.Classes, f.Failures, f.Sources = list(f.Classes), list(f.Failures), list(f.Sources)
	f.Changes = filled(f.Changes, func(c *model.ClassDiff) {
		c.OnlyLoaded, c.OnlyHidden = list(c.OnlyLoaded), list(c.OnlyHidden)
	})
	if f.Contest != nil {
		contest := *f.Contest
		contest.Hidden = list(contest.Hidden)
		f.Contest = &contest
	}
}

func list[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

func filled[T any](items []T, fill func(*T)) []T {
	copied := append([]T{}, items...)
	for i := range copied {
		fill(&copied[i])
	}
	return copied
}
