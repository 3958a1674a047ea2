package analyzers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/cldoctor/cldoctor/internal/diagnose"
	"github.com/cldoctor/cldoctor/internal/evidence"
	"github.com/cldoctor/cldoctor/internal/format/pom"
	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

var mixedVersions = NewRule(model.RuleDoc{
	ID:       diagnose.MixedVersions,
	Summary:  "Jars that are released together, at different versions",
	Severity: model.Warning,
	Finds: "Members of a family in the list `released-together` that one loader has at versions which differ by\n" +
		"more than a patch, although every reference links.",
	Runtime: "They rely on each other's behaviour, which may change in any release. What is thrown is up to them.",
	Example: "JUnit's launcher 1.11 does not override a default method that the engine 1.12 calls.",
	Fix:     "Give them one version, best through the family's BOM.",
	Limits:  "Where a link breaks too, `linkage-error` or `missing-class` reports the family instead.",
}, findMixedVersions, causes)

func findMixedVersions(p *Pass) (findings []model.Finding) {
	if p.onAndroid() {
		return nil
	}
	declared := p.evidence()
	for _, l := range p.Graph.Loaders {
		for _, family := range p.settings.List("released-together") {
			if !mayHaveMembers(l, family) {
				continue
			}
			var members []*evidence.Library
			for _, library := range declared.Libraries() {
				// A second version of one artifact is a matter of duplicate classes.
				isRepeated := slices.ContainsFunc(members, func(m *evidence.Library) bool { return m.Artifact == library.Artifact })
				if library.IsMovable() && isMember(family, library.Coordinates) && !isRepeated && l.ElementOf(library.Source()) != nil &&
					(!library.IsMerged() || l.ElementOf(library.Source()).Own) {
					members = append(members, library)
				}
			}
			if f, mixed := p.compareMembers(declared, members); mixed {
				f.Loader, f.Subject = l.Name, family
				findings = append(findings, f)
			}
		}
	}
	return findings
}

// isMember takes a glob of group:artifact. A jar need not state its group.
func isMember(family string, c model.Coordinates) bool {
	group, artifact, _ := strings.Cut(family, ":")
	return doublestar.MatchUnvalidated(artifact, c.Artifact) && (c.Group == "" || doublestar.MatchUnvalidated(group, c.Group))
}

// mayHaveMembers spares most checks the search of the repositories.
func mayHaveMembers(l *model.Loader, family string) bool {
	versions := map[string]bool{}
	for _, e := range l.Path {
		for _, c := range append([]model.Coordinates{e.Source.Coordinates}, e.Source.Embeds...) {
			if isMember(family, model.Coordinates{Artifact: c.Artifact}) {
				versions[c.Version] = true
			}
		}
	}
	return len(versions) > 1
}

func (p *Pass) compareMembers(declared *evidence.Evidence, members []*evidence.Library) (f model.Finding, mixed bool) {
	if len(members) < 2 || slices.ContainsFunc(members, p.isSkewed) {
		return f, false
	}
	counts := map[string]int{}
	for _, m := range members {
		counts[m.Version]++
	}
	lead := slices.MaxFunc(members, func(a, b *evidence.Library) int {
		return cmp.Or(counts[a.Version]-counts[b.Version], pom.CompareVersions(a.Version, b.Version))
	})
	var strays []string
	var moves []evidence.Move
	for _, m := range members {
		if !evidence.SameLine(m.Version, lead.Version) {
			strays, f.Sources, moves = append(strays, m.Title()), append(f.Sources, m.Source().Name), append(moves, declared.Move(m, lead.Version))
		}
	}
	if len(strays) == 0 {
		return f, false
	}
	f.Sources, f.Severity = distinct(append(f.Sources, lead.Source().Name)), diagnose.Severity(p.Graph, diagnose.Clash{})
	f.Message = fmt.Sprintf("%s and %s are released together, and have different versions", prose.Some(strays, 2), lead.Title())
	f.Fix = setVersions(moves, false)
	return f, true
}

// isSkewed reports whether a failure has already put the library's version in doubt.
func (p *Pass) isSkewed(l *evidence.Library) bool {
	is := func(other *evidence.Library) bool { return other != nil && other.Coordinates == l.Coordinates }
	return slices.ContainsFunc(p.ResultOf[causes].([]*diagnose.Case), func(c *diagnose.Case) bool {
		return c.Skew != nil && c.Severity != model.Note && is(c.Skew.Library)
	})
}
