package analyzers

import (
	"cmp"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"github.com/cldoctor/cldoctor/internal/diagnose"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/model"
)

// wording is what a rule says about a conflict.
type wording struct {
	headline string
	// why says what decides the contest; advice is the fix if no trial finds one.
	why, advice string
}

// conflictFindings makes a finding of each conflict of one sort.
func (p *Pass) conflictFindings(sort diagnose.Sort, word func(*diagnose.Conflict) wording) []model.Finding {
	conflicts := slices.DeleteFunc(slices.Clone(p.diagnosis().Conflicts), func(c *diagnose.Conflict) bool { return c.Sort != sort })
	mapper := iter.Mapper[*diagnose.Conflict, model.Finding]{MaxGoroutines: levelOf(p.Pass).settings.Jobs}
	return mapper.Map(conflicts, func(c **diagnose.Conflict) model.Finding { return p.conflictFinding(*c, word(*c)) })
}

func (p *Pass) conflictFinding(c *diagnose.Conflict, w wording) model.Finding {
	d := p.diagnosis()
	f := model.Finding{
		Severity: d.Severity(c), Message: w.headline + consequence(c.Failures), Loader: c.Loader.Name, Subject: c.Subject,
		Classes: binaryNames(c.Classes), Difference: c.Difference, Changes: c.Changes, Failures: failures(c.Failures),
	}
	var rivals []string
	for _, party := range c.Parties {
		rivals = append(rivals, party.Name())
	}
	switch {
	case c.Undefined:
		f.Contest = &model.Contest{Hidden: rivals, Why: w.why}
	case len(rivals) > 1:
		f.Contest = &model.Contest{Winner: &rivals[0], Hidden: rivals[1:], Why: w.why}
	}
	if worst := worstOf(c.Failures); worst != nil && c.Undefined && worst.Cure != nil {
		loaded := cmp.Or(worst.Order, c.Parties[0].Source)
		f.Notes = append(f.Notes, "it fails where "+loaded.ShortName()+" is listed first, which can differ from host to host")
	}
	if mixture := d.Mixture(c); mixture != "" {
		f.Notes = append(f.Notes, mixture)
	}
	fix, objections := d.Fix(c)
	if f.Fix = fix; fix == nil {
		f.Fix = &model.Fix{Action: model.Other, Text: w.advice}
		if len(objections) > 0 && (len(c.Failures) > 0 || f.Severity == model.Error) {
			f.Fix.Text = "no single change cures it; " + w.advice
		}
	}
	f.Notes = append(f.Notes, objections...)
	f.Sources = sourcesToLookAt(c, f.Fix.Source)
	return f
}

// sourcesToLookAt puts the source to change in front: the fix's, or else the one in the finding's loader.
func sourcesToLookAt(c *diagnose.Conflict, toChange string) (names []string) {
	rank := func(p diagnose.Party) int {
		switch {
		case p.Name() == toChange:
			return 0
		case p.Loader == c.Loader && !p.Source.OfDevice:
			return 1
		}
		return 2
	}
	parties := slices.Clone(c.Parties)
	slices.SortStableFunc(parties, func(a, b diagnose.Party) int { return rank(a) - rank(b) })
	for _, p := range parties {
		if p.Source != nil && !slices.Contains(names, p.Name()) {
			names = append(names, p.Name())
		}
	}
	return names
}

// worstOf returns the failure that a headline names; nil if there is none.
func worstOf(all []*diagnose.Failure) *diagnose.Failure {
	if len(all) == 0 {
		return nil
	}
	urgency := func(f *diagnose.Failure) int {
		points := 4 * f.Severity.Rank()
		if f.Reachable {
			points += 2
		}
		if f.Own {
			points++
		}
		return points
	}
	return slices.MaxFunc(all, func(a, b *diagnose.Failure) int { return urgency(a) - urgency(b) })
}

// consequence ends a headline with the worst that follows.
func consequence(all []*diagnose.Failure) string {
	f := worstOf(all)
	switch {
	case f == nil || f.Severity == model.Note:
		return ""
	case f.From == 0:
		return ", and " + f.NamedBy + " needs " + f.Class.Binary()
	case f.Kind == link.MissingMember && f.Cure != nil:
		return ", and " + f.From.Binary() + " needs a " + memberNoun(f.Member) + " that only " + f.Cure.String() + " has"
	case f.Reachable && !f.Doubtful:
		return ", so " + f.From.Binary() + " throws " + f.Throws
	}
	return ", so " + f.From.Binary() + " can throw " + f.Throws
}

func memberNoun(m model.Member) string {
	switch {
	case m.Name.String() == "<init>":
		return "constructor"
	case m.Desc.String()[0] == '(':
		return "method"
	}
	return "field"
}

func failures(all []*diagnose.Failure) []model.Failure {
	list := make([]model.Failure, len(all))
	for i, f := range all {
		list[i] = model.Failure{
			Throws: f.Throws, From: f.From.Binary(), Class: f.Class.Binary(), Member: f.Member.String(), Method: f.Method.String(),
			Reachable: f.Reachable, Caught: f.Caught, Chain: f.Chain(), Severity: f.Severity, Reason: f.Reason,
		}
		if f.Source != nil {
			list[i].Source = f.Source.Name
		}
	}
	slices.SortStableFunc(list, compareFailures)
	return list
}

func binaryNames(classes []model.Name) []string {
	names := make([]string, len(classes))
	for i, class := range classes {
		names[i] = class.Binary()
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// guessed marks findings that another Java release could change.
func (p *Pass) guessed(findings []model.Finding) []model.Finding {
	for i := range findings {
		findings[i].RestsOnGuess = p.Graph.PlatformGuessed && !p.onAndroid()
	}
	return findings
}

// platformNoun is "JDK 17" or "Android".
func (p *Pass) platformNoun() string {
	if p.onAndroid() {
		return "Android"
	}
	return "JDK " + model.PlatformName(p.Graph.Platform)[len("jdk "):]
}
