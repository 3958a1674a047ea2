package analyzers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/diagnose"
	"github.com/cldoctor/cldoctor/internal/evidence"
	"github.com/cldoctor/cldoctor/internal/format/pom"
	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

// wordSkew words a case that a version may cure. A single pair of libraries keeps the message of its rule.
func (p *Pass) wordSkew(c *diagnose.Case, f *model.Finding) {
	const mostListed = 4
	skew := c.Skew
	if len(skew.Mismatches) == 0 {
		return
	}
	var callers, targets, requests []string
	for _, m := range skew.Mismatches {
		callers = append(callers, m.Caller.Title())
		if m.Target != nil {
			targets = append(targets, m.Target.Title())
		}
		if m.Target != nil && m.Asked != "" && m.Asked != m.Target.Version {
			requests = append(requests, fmt.Sprintf("%s asks for %s %s, and %s is present", m.Caller.Title(), m.Target.Artifact, m.Asked, m.Target.Version))
		}
	}
	if len(requests) > mostListed {
		requests = append(requests[:mostListed:mostListed], "so do "+prose.Count(len(requests)-mostListed, "other caller")+", for other versions than are present")
	}
	f.Notes = slices.Concat(f.Notes, requests, skew.Objections)
	worst := skew.Mismatches[0]
	if len(c.Parts) > 1 && skew.Library != nil {
		f.Subject = "version of " + skew.Library.Artifact
	} else if len(c.Parts) > 1 {
		f.Subject = "without " + worst.Absent.Artifact
	}
	thrown := c.Worst.Throws
	if len(c.Failures) > 1 {
		thrown += ", in " + prose.Count(len(c.Failures), "place")
	}
	switch l := skew.Library; {
	case l != nil && (len(c.Parts) > 1 || c.Worst.Target == nil && worst.Target != nil):
		if !slices.Contains(targets, l.Title()) && slices.Contains(callers, l.Title()) && targets != nil {
			callers = nil // the other callers are of its own release
		}
		others := slices.DeleteFunc(distinct(append(callers, targets...)), func(title string) bool { return title == l.Title() })
		if len(others) > 0 {
			f.Message = fmt.Sprintf("%s does not fit %s: %s", l.Title(), prose.Some(others, 2), thrown)
		}
	case len(c.Parts) > 1 && worst.Absent.Artifact != "":
		f.Message = fmt.Sprintf("%s is absent, and needed by %s: %s", worst.Absent.Artifact, prose.Some(distinct(callers), 2), thrown)
	}
	f.Fix = cmp.Or(p.versionFix(skew), f.Fix)
}

// skewedFirst puts the library at the wrong version in front of the other sources, if it is one of them.
func skewedFirst(c *diagnose.Case) []*model.Source {
	l := c.Skew.Library
	if l == nil || len(c.Parts) == 1 && !slices.Contains(c.Sources, l.Source()) {
		return c.Sources // a single pair keeps its fingerprint
	}
	return distinct(append([]*model.Source{l.Source()}, c.Sources...))
}

func distinct[T comparable](items []T) (each []T) {
	for _, item := range items {
		if !slices.Contains(each, item) {
			each = append(each, item)
		}
	}
	return each
}

// versionFix returns nil if there is nothing to say about versions.
func (p *Pass) versionFix(skew *diagnose.Skew) *model.Fix {
	worst := skew.Mismatches[0]
	var raise string
	asksForOlder := worst.Asked != "" && pom.CompareVersions(worst.Asked, worst.Target.Version) < 0
	laterOneFits := skew.Checked && skew.Cure.Moves[0].Old == worst.Caller && pom.CompareVersions(skew.Cure.Moves[0].To.Version, worst.Caller.Version) > 0
	if worst.Target != nil && worst.Target != worst.Caller && worst.Caller.IsMovable() && (asksForOlder || laterOneFits) {
		raise = fmt.Sprintf("%s is too old for %s, so raise it", worst.Caller.Title(), worst.Target.Title())
	}
	if skew.Cure == nil {
		switch {
		case raise != "":
			return advice(raise)
		case worst.Target != nil && skew.Library != nil && worst.Target != worst.Caller:
			return advice(fmt.Sprintf("use the version of %s that %s was compiled against, or another version of %[2]s",
				worst.Target.Source().Title(), worst.Caller.Source().Title()))
		}
		return nil
	}
	fix := setVersions(skew.Cure.Moves, p.evidence().FromBuild())
	fix.Verified, fix.Candidates = skew.Checked, skew.Candidates
	switch moved := skew.Cure.Moves[0].Old; {
	case raise != "" && moved == worst.Caller:
		fix.Text = raise + ": " + fix.Text
	case raise != "" && !skew.Checked && len(fix.Set) > 1:
		fix.Text = raise + ", or else " + fix.Text
	}
	return fix
}

// setVersions words moves. A build brings what the new versions require by itself.
func setVersions(moves []evidence.Move, inBuild bool) *model.Fix {
	fix := &model.Fix{Action: model.SetVersion}
	var moved, added, clauses []string
	for _, m := range moves {
		if m.Brought && inBuild {
			continue
		}
		pin := model.Pin{Group: m.To.Group, Artifact: m.To.Artifact, Version: m.To.Version}
		switch {
		case m.Old == nil:
			added = append(added, m.To.String())
		case m.Old.Artifact != m.To.Artifact:
			pin.Source, clauses = m.Old.Source().Name, append(clauses, fmt.Sprintf("use %s in place of %s", m.To, m.Old.Artifact))
		default:
			pin.Source, pin.Replaces, moved = m.Old.Source().Name, m.Old.Version, append(moved, m.To.Artifact)
		}
		fix.Set = append(fix.Set, pin)
	}
	if fix.Source = fix.Set[0].Source; len(moved) > 0 {
		moved[0] = model.Coordinates{Group: fix.Set[0].Group, Artifact: moved[0]}.String()
		clauses = append(clauses, fmt.Sprintf("set %s to %s", prose.Some(moved, 3), fix.Set[0].Version))
	}
	if len(added) > 0 {
		clauses = append(clauses, "add "+prose.Some(added, 3))
	}
	fix.Text = strings.Join(clauses, ", and ")
	return fix
}

func (p *Pass) evidence() *evidence.Evidence { return p.settings.Evidence(p.Graph) }
