package analyzers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/diagnose"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

// findings starts a finding of each wanted case with its facts, for word to complete.
func (p *Pass) findings(wanted func(*diagnose.Case) bool, word func(*diagnose.Case, *model.Finding)) (findings []model.Finding) {
	for _, c := range p.ResultOf[causes].([]*diagnose.Case) {
		if !wanted(c) {
			continue
		}
		f := p.factsOf(c)
		word(c, &f)
		findings = append(findings, f)
	}
	return findings
}

func (p *Pass) factsOf(c *diagnose.Case) model.Finding {
	f := model.Finding{Severity: c.Severity, Loader: c.Loader, Subject: c.Subject, APILevels: c.Levels, Failures: p.failures(c.AllFailures)}
	sources := sourcesToLookAt(c)
	for _, s := range sources {
		f.Sources = append(f.Sources, s.Name)
	}
	for _, class := range c.AllClasses {
		// What namesakes share is the name that they were given.
		if c.Conflict != nil && c.Conflict.Role == diagnose.Namesakes {
			f.Classes = append(f.Classes, class.Binary())
		} else {
			f.Classes = append(f.Classes, p.Graph.ClassTitle(class, sources...))
		}
	}
	slices.Sort(f.Classes)
	f.Classes = slices.Compact(f.Classes)
	if !slices.Equal(c.WorstLevels, c.Levels) && len(f.Failures) > 0 {
		f.Notes = []string{"it fails on " + prose.Levels(c.WorstLevels)}
	}
	if len(c.Parts) > 1 {
		for _, cause := range c.Parts {
			part := p.factsOf(&diagnose.Case{Cause: cause, AllClasses: cause.Classes, AllFailures: cause.Failures, Levels: c.Levels, WorstLevels: c.Levels})
			part.Rule, part.Deployable = cause.Rule, p.Deployable.Name
			f.Parts = append(f.Parts, part)
		}
	}
	return f
}

// sourcesToLookAt puts a conflict's source to change in front: the fix's, or else the one in the finding's loader.
func sourcesToLookAt(c *diagnose.Case) []*model.Source {
	if c.Skew != nil {
		return skewedFirst(c)
	} else if c.Conflict == nil {
		return c.Sources
	}
	rank := func(s *model.Source) int {
		switch {
		case c.Fix != nil && s.Name == c.Fix.Source:
			return 0
		case !s.OfDevice && slices.Contains(c.Conflict.Parties, diagnose.Party{Loader: c.Conflict.Loader, Source: s}):
			return 1
		}
		return 2
	}
	return slices.SortedStableFunc(slices.Values(c.Sources), func(a, b *model.Source) int { return rank(a) - rank(b) })
}

func (p *Pass) failures(all []*diagnose.Failure) []model.Failure {
	list := make([]model.Failure, len(all))
	for i, f := range all {
		list[i] = f.Report(p.Graph)
	}
	slices.SortStableFunc(list, func(a, b model.Failure) int {
		return cmp.Or(strings.Compare(a.Class, b.Class), strings.Compare(a.Member, b.Member),
			strings.Compare(a.From, b.From), strings.Compare(a.Method, b.Method), strings.Compare(a.Throws, b.Throws))
	})
	return list
}

// wording is what a rule says about a conflict.
type wording struct {
	headline string
	// why says what decides the contest; advice is the fix if no trial finds one.
	why, advice string
	notes       []string
}

// conflictFindings makes a finding of each conflict of one sort.
func (p *Pass) conflictFindings(sort diagnose.Sort, word func(*diagnose.Case, *model.Finding) wording) []model.Finding {
	wanted := func(c *diagnose.Case) bool { return c.Conflict != nil && c.Conflict.Sort == sort }
	return p.findings(wanted, func(c *diagnose.Case, f *model.Finding) {
		w := word(c, f)
		if c.Conflict.Role != diagnose.Copies {
			w = wordRole(c, f, w.why)
		}
		f.Message, f.Contest = w.headline+p.consequence(c), contest(c.Conflict, w.why)
		f.Difference, f.Changes, f.Notes = c.Conflict.Difference, c.Conflict.Changes, append(f.Notes, w.notes...)
		if c.Worst != nil && c.Conflict.Undefined && c.Worst.Cure != nil {
			loaded := cmp.Or(c.Worst.Order, c.Conflict.Parties[0].Source)
			f.Notes = append(f.Notes, "it fails where "+loaded.Title()+" is listed first, which can differ from host to host")
		}
		if c.Mixture != "" {
			f.Notes = append(f.Notes, c.Mixture)
		}
		f.Notes = append(f.Notes, c.Objections...)
		switch {
		case c.Fix != nil:
			f.Fix = c.Fix
		case len(c.Objections) > 0 && (c.Worst != nil || c.Severity == model.Error):
			f.Fix = advice("no single change cures it; " + w.advice)
		case w.advice != "":
			f.Fix = advice(w.advice)
		}
	})
}

func contest(c *diagnose.Conflict, why string) *model.Contest {
	var rivals []string
	for _, party := range c.Parties {
		rivals = append(rivals, party.Name())
	}
	switch {
	case c.Undefined:
		return &model.Contest{Hidden: rivals, Why: why}
	case len(rivals) > 1:
		return &model.Contest{Winner: &rivals[0], Hidden: rivals[1:], Why: why}
	}
	return nil
}

// mismatchFindings makes a finding of each of the rule's groups of failures that nothing else explains.
func (p *Pass) mismatchFindings(rule string, word func(*diagnose.Case, *model.Finding)) []model.Finding {
	wanted := func(c *diagnose.Case) bool { return c.Rule == rule && c.Conflict == nil && c.Defect == nil }
	return p.findings(wanted, func(c *diagnose.Case, f *model.Finding) {
		_, ofPlatform := p.Graph.Platform.Package(c.Worst.Class.Package())
		f.RestsOnGuess = p.releaseGuessed() && (c.Worst.OnPlatform || c.Worst.Target == nil && ofPlatform)
		if word(c, f); c.Skew != nil {
			p.wordSkew(c, f)
		}
	})
}

// referrer names the source whose code fails.
func referrer(c *diagnose.Case) string {
	if c.Worst.Source == nil {
		return c.Worst.NamedBy
	}
	return c.Worst.Source.Title()
}

// consequence ends a headline with the worst that follows.
func (p *Pass) consequence(c *diagnose.Case) string {
	if !fails(c) {
		return ""
	}
	f, named := c.Worst, c.Worst.Report(p.Graph)
	switch {
	case f.From == 0:
		return ", and " + f.NamedBy + " needs " + named.Class
	case f.Kind == link.MissingMember && f.Cure != nil && c.Conflict != nil && c.Conflict.Role == diagnose.Copies:
		return ", and " + named.From + " needs a " + memberNoun(f.Member) + " that only " + c.Conflict.Title(*f.Cure) + " has"
	case f.Certainty == model.Always || f.Certainty == model.Conditional:
		return ", so " + named.From + " throws " + f.Throws
	}
	return ", so " + named.From + " can throw " + f.Throws
}

func fails(c *diagnose.Case) bool { return c.Worst != nil && c.Worst.Severity != model.Note }

func memberNoun(m model.Member) string {
	switch {
	case m.Name.String() == "<init>":
		return "constructor"
	case m.Desc.String()[0] == '(':
		return "method"
	}
	return "field"
}

func advice(text string) *model.Fix { return &model.Fix{Action: model.Other, Text: text} }

func classCount(c *diagnose.Case) string { return prose.Count(len(c.Classes), "class") }

func (p *Pass) onAndroid() bool { return p.Graph.Platform.Runtime() == model.ART }

// releaseGuessed reports whether another Java release could be the right one.
func (p *Pass) releaseGuessed() bool { return p.Graph.PlatformGuessed && !p.onAndroid() }

// platformNoun is "JDK 17" or "Android".
func (p *Pass) platformNoun() string {
	if p.onAndroid() {
		return "Android"
	}
	return "JDK " + model.PlatformName(p.Graph.Platform)[len("jdk "):]
}
