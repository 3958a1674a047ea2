package cldoctor

import (
	"cmp"
	"errors"
	"slices"

	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/gate/baseline"
	"github.com/cldoctor/cldoctor/internal/gate/buildfile"
	"github.com/cldoctor/cldoctor/model"
)

// grade applies the config's bounds, and puts the most severe findings first.
func (s *Scan) grade(r *model.Report) {
	for i := range r.Findings {
		f := &r.Findings[i]
		f.Severity = s.config.Severity(f.Rule, f.Severity)
		for j, part := range f.Parts {
			// A bound on one rule does not hide what another would have reported.
			if f.Parts[j].Severity = s.config.Severity(part.Rule, part.Severity); f.Parts[j].Severity.Rank() > f.Severity.Rank() {
				f.Severity = f.Parts[j].Severity
			}
		}
	}
	slices.SortStableFunc(r.Findings, func(a, b model.Finding) int { return cmp.Compare(b.Severity.Rank(), a.Severity.Rank()) })
}

// locate puts each finding on a line of a build file, or else of the config.
func (s *Scan) locate(r *model.Report) {
	buildfile.Annotate(r, s.buildInfo, s.Deployables...)
	for i := range r.Findings {
		f := &r.Findings[i]
		for _, source := range f.Sources {
			if f.Location != nil {
				break
			}
			if line := s.config.LineOf(source); line > 0 {
				f.Location = &model.Location{File: s.config.File, Line: line}
			}
		}
		listSources(r, f)
	}
}

// listSources makes every source that a finding names a key of r.Sources, be it
// the platform or a file that is on no loader's path.
func listSources(r *model.Report, f *model.Finding) {
	named := slices.Concat(f.Sources, f.Contenders())
	if f.Fix != nil && f.Fix.Source != "" {
		named = append(named, f.Fix.Source)
	}
	for _, source := range named {
		if _, listed := r.Sources[source]; !listed {
			r.Sources[source] = model.SourceInfo{}
		}
	}
}

// ignore accepts the findings that an [[ignore]] covers, and reports those that cover none.
func (s *Scan) ignore(r *model.Report) {
	used := map[*config.Ignore]bool{}
	covering := func(f *model.Finding) (first *config.Ignore) {
		for _, entry := range s.config.Ignores {
			if entry.Matches(f) {
				first, used[entry] = cmp.Or(first, entry), true
			}
		}
		return first
	}
	r.Findings = slices.DeleteFunc(r.Findings, func(f model.Finding) bool {
		entry := covering(&f)
		for i := range f.Parts {
			covering(&f.Parts[i])
		}
		if parts := f.Essentials(); entry == nil && len(parts) > 0 && !slices.ContainsFunc(parts, func(part model.Finding) bool { return covering(&part) == nil }) {
			entry = covering(&parts[0])
		}
		if entry != nil {
			r.Accepted = append(r.Accepted, model.Accepted{Finding: f, By: model.ByIgnore, Reason: entry.Reason})
		}
		return entry != nil
	})
	for _, entry := range s.config.Ignores {
		tried := s.rules.ran(entry.Rule) || entry.Rule == "" && !s.rules.narrowed
		concerned := slices.ContainsFunc(s.Deployables, func(d *model.Deployable) bool { return entry.Concerns(d.Name) })
		if r.Complete && tried && concerned && !used[entry] {
			r.Stale = append(r.Stale, model.StaleEntry{
				Kind: model.ByIgnore, Rule: entry.Rule, Entry: entry.String(),
				Location: model.Location{File: s.config.File, Line: entry.Line},
			})
		}
	}
}

// WriteBaseline saves the findings of a report that Check returned as a
// baseline, and moves them to its Accepted. It refuses an incomplete report, whose
// baseline would lack entries, and to replace anything but a baseline that it can read whole.
func (s *Scan) WriteBaseline(path string, r *model.Report) error {
	if !r.Complete {
		return errors.New("the scan is incomplete, so " + path + " was not written")
	}
	// What an older baseline accepted belongs in the new one too.
	all := *r
	all.Findings, all.Accepted = slices.Clone(r.Findings), nil
	for _, a := range r.Accepted {
		if a.By == model.ByBaseline {
			all.Findings = append(all.Findings, a.Finding)
		} else {
			all.Accepted = append(all.Accepted, a)
		}
	}
	all.Stale = slices.DeleteFunc(slices.Clone(r.Stale), func(e model.StaleEntry) bool { return e.Kind == model.ByBaseline })
	written, err := baseline.Write(path, &all, s.options.BaselineNotes, s.rules.ran)
	if err != nil {
		return err
	}
	written.Apply(&all, s.rules.ran)
	*r = all
	return nil
}
