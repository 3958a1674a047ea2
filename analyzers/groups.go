package analyzers

import (
	"cmp"
	"slices"

	"github.com/cldoctor/cldoctor/internal/diagnose"
	"github.com/cldoctor/cldoctor/model"
)

// group is the failures between two libraries that no conflict explains.
type group struct {
	failures []*diagnose.Failure
	// worst gives the headline.
	worst *diagnose.Failure
	// subject is the family of packages referred to, where no jar names the library.
	subject string
}

// groupFindings makes a finding for each source that refers and each source or package referred to.
func (p *Pass) groupFindings(rule string, word func(group, *model.Finding)) []model.Finding {
	type key struct{ loader, from, to, subject string }
	var groups []*group
	byKey := map[key]*group{}
	for _, f := range p.diagnosis().Uncaused {
		if f.Rule != rule {
			continue
		}
		k := key{loader: f.Loader, from: diagnose.Unit(f.Source), to: diagnose.Unit(f.Target)}
		switch {
		case f.From == 0:
			k.subject = "roots"
		case f.OnPlatform:
			k.subject = model.PlatformSource
		case f.Target == nil:
			k.subject = diagnose.Family(f.Class)
		}
		if byKey[k] == nil {
			byKey[k] = &group{subject: k.subject}
			groups = append(groups, byKey[k])
		}
		byKey[k].failures = append(byKey[k].failures, f)
	}
	findings := make([]model.Finding, len(groups))
	for i, g := range groups {
		g.worst = worstOf(g.failures)
		findings[i] = g.finding()
		findings[i].RestsOnGuess = p.Graph.PlatformGuessed && !p.onAndroid() && p.concernsPlatform(g.worst)
		word(*g, &findings[i])
	}
	slices.SortStableFunc(findings, func(a, b model.Finding) int { return slices.Compare(a.Sources, b.Sources) })
	return findings
}

func (p *Pass) concernsPlatform(f *diagnose.Failure) bool {
	_, ofPlatform := p.Graph.Platform.Package(f.Class.Package())
	return f.OnPlatform || f.Target == nil && ofPlatform
}

func (g *group) finding() model.Finding {
	f := model.Finding{Severity: diagnose.Worst(model.Note, g.failures), Loader: g.worst.Loader, Subject: g.subject, Failures: failures(g.failures)}
	classes := make([]model.Name, len(g.failures))
	for i, failure := range g.failures {
		classes[i] = failure.Class
	}
	f.Classes = binaryNames(classes)
	for _, source := range []*model.Source{g.worst.Source, g.worst.Target} {
		if source != nil && !slices.Contains(f.Sources, source.Name) {
			f.Sources = append(f.Sources, source.Name)
		}
	}
	// Fingerprints sort their libraries, so the direction is kept here.
	if len(f.Sources) > 1 {
		f.Subject = cmp.Or(f.Subject, "into "+g.worst.Target.Library)
	}
	return f
}

// referrer names the source whose code fails.
func (g group) referrer() string {
	if g.worst.Source == nil {
		return g.worst.NamedBy
	}
	return g.worst.Source.ShortName()
}
