package cldoctor

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/cldoctor/cldoctor/analyzers"
	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/evidence"
	"github.com/cldoctor/cldoctor/internal/gate/baseline"
	"github.com/cldoctor/cldoctor/internal/gate/buildfile"
	"github.com/cldoctor/cldoctor/model"
)

// Check runs the rules. It fails only if there is none to run, or if a context is done.
func (s *Scan) Check(ctx context.Context) (*model.Report, error) {
	if len(s.rules.chosen) == 0 {
		return nil, errors.New("every rule is switched off, so nothing would be checked")
	}
	if err := s.ReadAll(); err != nil {
		return nil, err
	}
	candidates := s.newCandidates(ctx)
	defer candidates.close()
	var findings []model.Finding
	var failed []model.Problem
	run, withPOM, jars := evidence.NewRun(s.repositories, s.buildInfo), make([]int, len(s.Deployables)), make([]int, len(s.Deployables))
	for i, d := range s.Deployables {
		s.progress(Linking, i, len(s.Deployables))
		declared := run.Of(d.Newest())
		found, err := s.check(ctx, d, declared, candidates)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil {
			failed = append(failed, model.Problem{Source: d.Name, Message: err.Error()})
		}
		findings = append(findings, found...)
		withPOM[i], jars[i] = declared.Counts()
	}
	r := s.Describe()
	for i := range r.Deployables {
		r.Deployables[i].JarsWithPOM, r.Deployables[i].Jars = withPOM[i], jars[i]
	}
	r.Problems = append(r.Problems, failed...)
	r.Complete = len(r.Problems) == 0
	r.Findings = findings
	s.grade(r)
	s.locate(r)
	s.ignore(r)
	if s.baseline != nil {
		s.baseline.Apply(r, s.rules.ran)
	}
	r.ListChains()
	return r, nil
}

// check runs the rules on one deployable.
func (s *Scan) check(ctx context.Context, d *model.Deployable, declared *evidence.Evidence, candidates candidates) ([]model.Finding, error) {
	if s.options.Jobs != 1 {
		defer declared.ReadAhead()()
	}
	return analyzers.Check(ctx, d, s.rules.chosen, analyzers.Settings{
		Evidence: declared.Of, Open: candidates.open, List: s.config.List,
		Jobs: s.options.Jobs, Resources: s.config.Resources(), InertResources: s.config.List("inert-resources"),
	})
}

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
