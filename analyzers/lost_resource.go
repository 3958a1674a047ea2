package analyzers

import (
	"fmt"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/cldoctor/cldoctor/internal/diagnose"
	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

var lostResource = NewRule(model.RuleDoc{
	ID:       diagnose.LostResource,
	Summary:  "A fat jar that kept one copy of a file whose copies must be merged",
	Severity: model.Warning,
	Finds: "Service files, `reference.conf`, plugin indexes and the others of the list `merged-resources`, where\n" +
		"a fat jar has a library's classes but not its part of the file.",
	Runtime: "The providers, plugins or defaults of that library are unknown, and whatever needs them fails in its own way.",
	Example: "Two jars of gRPC list a `NameResolverProvider`. The fat jar keeps one list, and can resolve no host name.",
	Fix: "Merge the copies: with `ServicesResourceTransformer` or `AppendingTransformer` in Maven's Shade plugin,\n" +
		"or `mergeServiceFiles()` or `append` in Gradle's Shadow plugin. A binary index needs its library's own transformer.",
	Limits: "It compares the fat jar with the libraries' jars, so these must be in a local repository.",
}, findLostResources)

func findLostResources(p *Pass) (findings []model.Finding) {
	if p.onAndroid() {
		return nil
	}
	isMerged := func(name string) bool {
		return slices.ContainsFunc(p.settings.List("merged-resources"), func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) }) &&
			!slices.ContainsFunc(p.settings.List("single-services"), func(service string) bool { return name == "META-INF/services/"+service })
	}
	evidence := p.evidence()
	for _, l := range p.Graph.Loaders {
		for _, e := range l.Path {
			if !e.Own {
				continue
			}
			for _, loss := range evidence.Losses(e.Source, isMerged) {
				f := model.Finding{
					Loader: l.Name, Subject: loss.Resource, Severity: diagnose.Severity(p.Graph, diagnose.Clash{}),
					Sources: []string{e.Source.Name}, Resources: []string{loss.Resource}, Classes: loss.Classes,
					Message: fmt.Sprintf("%s in %s has lost the part of %s", loss.Resource, e.Source.ShortName(), prose.Some(loss.Libraries, 2)),
					Fix:     advice("merge the copies of " + loss.Resource + " when the jar is built"),
				}
				if len(loss.Classes) > 0 {
					f.Notes = []string{"in the jar but unlisted: " + prose.Some(loss.Classes, 2)}
				}
				if doublestar.MatchUnvalidated("META-INF/services/*", loss.Resource) {
					f.Fix.Text += ": use Shade's ServicesResourceTransformer, or Shadow's mergeServiceFiles()"
				}
				findings = append(findings, f)
			}
		}
	}
	return findings
}
