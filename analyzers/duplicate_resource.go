package analyzers

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/cldoctor/cldoctor/internal/diagnose"
	"github.com/cldoctor/cldoctor/internal/text/glob"
	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/internal/text/textfile"
	"github.com/cldoctor/cldoctor/model"
)

var duplicateResource = NewRule(model.RuleDoc{
	ID:       "duplicate-resource",
	Summary:  "Differing copies of a resource where the first wins",
	Severity: model.Warning,
	Finds: "Configuration files such as `logback.xml` that a loader can see twice, with different content. The\n" +
		"names are the list `first-wins-resources`.",
	Runtime: "One copy configures the process, and the rest are ignored without a message.",
	Example: "A library ships a `log4j2.xml` and comes before the application's own.",
	Fix:     "Remove the file from the library, or name the one you want in a system property.",
	Limits: "It is a note if the application's own copy wins. Files that are merged, such as service files,\n" +
		"are not compared.",
}, findDuplicateResource)

func findDuplicateResource(p *Pass) []model.Finding {
	if p.onAndroid() {
		return nil
	}
	held := heldResources(p.Graph, p.settings.Resources)
	var names []string
	for key := range held {
		names = append(names, key.name)
	}
	slices.Sort(names)
	names = slices.Compact(names)
	var findings []model.Finding
	for _, l := range p.Graph.Loaders {
		for _, name := range names {
			if len(held[resourceKey{l, name}]) == 0 {
				continue
			}
			var copies []model.Element
			for _, searched := range p.Graph.SearchOrder(l) {
				copies = append(copies, held[resourceKey{searched, name}]...)
			}
			if f, differ := p.compareResources(l, name, copies); differ {
				findings = append(findings, f)
			}
		}
	}
	return findings
}

type resourceKey struct {
	loader *model.Loader
	name   string
}

func heldResources(g *model.Graph, globs []string) map[resourceKey][]model.Element {
	patterns := slices.DeleteFunc(slices.Clone(globs), func(name string) bool { return !glob.Has(name) })
	isListed := func(name string) bool {
		return slices.Contains(globs, name) || slices.ContainsFunc(patterns, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, name) })
	}
	held := map[resourceKey][]model.Element{}
	for _, l := range g.Loaders {
		for _, e := range l.Path {
			if e.Source.Content == nil {
				continue
			}
			for _, resource := range e.Source.Content.Resources() {
				if key := (resourceKey{l, resource.Name}); isListed(key.name) {
					held[key] = append(held[key], e)
				}
			}
		}
	}
	return held
}

func (p *Pass) compareResources(l *model.Loader, name string, copies []model.Element) (f model.Finding, differ bool) {
	if len(copies) < 2 || !slices.ContainsFunc(copies, func(e model.Element) bool { return !e.Provided }) {
		return f, false
	}
	first, text := copies[0], resourceText(copies[0], name)
	undefined := false
	f = model.Finding{Loader: l.Name, Subject: name, Resources: []string{name}, Sources: []string{first.Source.Name}}
	var hidden []string
	for _, e := range copies[1:] {
		if resourceText(e, name) != text {
			f.Sources, hidden = append(f.Sources, e.Source.Name), append(hidden, e.Source.ShortName())
			undefined = undefined || e.Group != 0 && e.Group == first.Group
		}
	}
	f.Message = fmt.Sprintf("%s in %s hides another in %s", name, first.Source.ShortName(), prose.Some(hidden, 2))
	f.Contest = &model.Contest{Winner: &first.Source.Name, Hidden: f.Sources[1:], Why: "found first"}
	f.Fix = advice("keep one " + name + ", in the application's own code")
	if undefined {
		f.Message = fmt.Sprintf("%s differs between %s and %s, which have no defined order", name, first.Source.ShortName(), prose.Some(hidden, 2))
		f.Contest = &model.Contest{Hidden: f.Sources, Why: "the file system decides"}
	}
	f.Severity = diagnose.Severity(p.Graph, diagnose.HiddenResource{OwnCopyWins: first.Own && !undefined})
	return f, len(hidden) > 0
}

// resourceText is the same however an editor saved the file. The scan reports one that cannot be read.
func resourceText(e model.Element, name string) string {
	data, _ := e.Source.Content.ReadResource(name)
	text, _ := textfile.Decode(data)
	return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
}
