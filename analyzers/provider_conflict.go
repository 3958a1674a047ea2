package analyzers

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/diagnose"
	"github.com/cldoctor/cldoctor/internal/format/servicefile"
	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

var providerConflict = NewRule(model.RuleDoc{
	ID:       diagnose.ProviderConflict,
	Summary:  "Two providers of a service that takes one, or bridges that feed each other",
	Severity: model.Warning,
	Finds: "Jars that list different providers of a service in the list `single-services`, and the pairs of\n" +
		"classes in `bridge-loops`, each of which forwards to the other's API.",
	Runtime: "The first provider is used and the others are ignored. Two bridges recurse until the stack overflows,\n" +
		"or one of them refuses to start.",
	Example: "`log4j-slf4j2-impl` comes before Logback, and `log4j-to-slf4j` sends its output back.",
	Fix:     "Exclude all but one of them.",
	Limits:  "A system property that chooses the provider is not seen, and nor is whether a bridge gets installed.",
}, findProviderConflicts)

func findProviderConflicts(p *Pass) (findings []model.Finding) {
	if p.onAndroid() {
		return nil
	}
	for _, l := range p.Graph.Loaders {
		var found []model.Finding
		for _, service := range p.settings.List("single-services") {
			if f, contested := p.rivalProviders(l, service); contested {
				found = append(found, f)
			}
		}
		for _, pair := range p.settings.List("bridge-loops") {
			found = p.withLoop(found, l, strings.Fields(pair))
		}
		findings = append(findings, found...)
	}
	return findings
}

// rivalProviders reports a service in the loader that brings one of the rivals.
func (p *Pass) rivalProviders(l *model.Loader, service string) (f model.Finding, contested bool) {
	if !p.Graph.Lookup(l, model.ClassName(service)).Found() {
		return f, false
	}
	file := "META-INF/services/" + service
	f = model.Finding{Loader: l.Name, Subject: service, Resources: []string{file}, Severity: diagnose.Severity(p.Graph, diagnose.Clash{})}
	var rivals []model.Element
	var titles []string
	for _, searched := range p.Graph.SearchOrder(l) {
		for _, e := range searched.Path {
			if e.Source.Content == nil {
				continue
			}
			data, _ := e.Source.Content.ReadResource(file) // most jars have none
			for _, provider := range servicefile.Lines(string(data)) {
				if provider != "" && !slices.Contains(f.Classes, provider) && p.Graph.Lookup(l, model.ClassName(provider)).Found() {
					f.Classes, f.Sources = append(f.Classes, provider), append(f.Sources, e.Source.Name)
					rivals, titles, contested = append(rivals, e), append(titles, e.Source.ShortName()), contested || searched == l && !e.Provided
				}
			}
		}
	}
	if len(rivals) < 2 || !contested {
		return f, false
	}
	if f.Sources = distinct(f.Sources); len(f.Sources) == 1 {
		titles = f.Classes
	}
	f.Message = fmt.Sprintf("%s takes one provider, and that of %s wins over %s", service, titles[0], prose.Some(titles[1:], 2))
	f.Contest = &model.Contest{Winner: &rivals[0].Source.Name, Hidden: slices.Clone(f.Sources[1:]), Why: "found first"}
	if rivals[0].Group != 0 && rivals[0].Group == rivals[1].Group && rivals[0].Source != rivals[1].Source {
		f.Message = fmt.Sprintf("%s takes one provider, and %s have no defined order", service, prose.Some(titles, 3))
		f.Contest = &model.Contest{Hidden: slices.Clone(f.Sources), Why: "the file system decides"}
	}
	f.Fix, f.Classes = advice("keep only one of "+prose.Some(titles, 3)), slices.Sorted(slices.Values(f.Classes))
	return f, true
}

// withLoop adds two bridges to the findings. If one of them is a rival provider, they are part of that finding.
func (p *Pass) withLoop(findings []model.Finding, l *model.Loader, classes []string) []model.Finding {
	if len(classes) != 2 {
		return findings
	}
	first, second := p.Graph.Lookup(l, model.ClassName(classes[0])), p.Graph.Lookup(l, model.ClassName(classes[1]))
	isOwn := func(r model.Resolution) bool { return r.Loader == l && !r.Element.Provided }
	if first.Source == nil || second.Source == nil || first.Index < 0 || second.Index < 0 || !isOwn(first) && !isOwn(second) {
		return findings
	}
	bridge := first.Source.ShortName()
	loop := fmt.Sprintf("%s and %s feed each other", bridge, second.Source.ShortName())
	if first.Source == second.Source {
		loop = fmt.Sprintf("%s and %s, both in %s, feed each other", classes[0], classes[1], bridge)
	}
	for i := range findings {
		if f := &findings[i]; f.Contest != nil && len(f.Sources) > 1 && slices.Contains(f.Sources, first.Source.Name) {
			f.Notes = append(f.Notes, "where "+bridge+" wins, "+loop)
			f.Fix = &model.Fix{Action: model.Remove, Source: first.Source.Name, Text: "remove " + bridge}
			return findings
		}
	}
	return append(findings, model.Finding{
		Loader: l.Name, Subject: strings.Join(classes, " "), Message: loop, Severity: diagnose.Severity(p.Graph, diagnose.Clash{}),
		Classes: slices.Sorted(slices.Values(classes)), Sources: distinct([]string{first.Source.Name, second.Source.Name}),
		Fix: advice("keep only the bridge that leads to the library which you configure"),
	})
}
