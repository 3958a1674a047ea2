package diagnose

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

// losses names what some changes take away that code may need and that no trial
// would miss, as the end of "unless ..."; nothing if there is none.
func (d *diagnosis) losses(c *Conflict, steps []model.Change, changed *link.Trial) string {
	if steps[0].Kind != model.Removing {
		return ""
	}
	l := steps[0].Loader
	var staying []model.Element
	for _, other := range d.graph.AllLoaders() {
		for _, e := range other.Path {
			removed := other == l && slices.ContainsFunc(steps, func(step model.Change) bool { return step.Source == e.Source })
			// The user of the library may be the child whose copy stays.
			isRival := slices.Contains(c.Parties, Party{other, e.Source})
			if !removed && e.Source.Content != nil && (isRival || l.Sees(other)) {
				staying = append(staying, e)
			}
		}
	}
	var resources []string
	var classes []model.Name
	for _, step := range steps {
		resources = append(resources, d.lostResources(c, step.Source, staying)...)
		classes = append(classes, d.lostClasses(c, step, staying, changed)...)
	}
	var doubts []string
	if len(resources) > 0 {
		doubts = append(doubts, "code needs "+resources[0]+prose.More(len(resources)-1)+", which only it has")
	}
	if len(classes) > 0 {
		doubts = append(doubts, "reflection needs the "+prose.Count(len(classes), "class")+" that only it has")
	}
	return strings.Join(doubts, ", or ")
}

// lostResources returns the resources of a source that none of the others stands in for.
func (d *diagnosis) lostResources(c *Conflict, s *model.Source, staying []model.Element) (lost []string) {
	holders := map[string][]*model.Source{}
	for _, resource := range s.Content.Resources() {
		if !d.isInert(resource.Name) {
			holders[resource.Name], lost = nil, append(lost, resource.Name)
		}
	}
	if len(lost) == 0 {
		return nil
	}
	for _, e := range staying {
		for _, resource := range e.Source.Content.Resources() {
			if known, wanted := holders[resource.Name]; wanted {
				holders[resource.Name] = append(known, e.Source)
			}
		}
	}
	return slices.DeleteFunc(lost, func(name string) bool {
		return slices.ContainsFunc(holders[name], func(other *model.Source) bool { return standsIn(c, other, s, name) })
	})
}

// standsIn reports whether one source's resource will do for another's of the same name.
// Files under META-INF are mostly merged, so there each line counts.
func standsIn(c *Conflict, kept, removed *model.Source, name string) bool {
	isRival := slices.ContainsFunc(c.Parties, func(p Party) bool { return p.Source == kept })
	if isRival && (kept.Library == removed.Library || !strings.HasPrefix(name, "META-INF/")) {
		return true
	}
	ours, err := removed.Content.ReadResource(name)
	theirs, _ := kept.Content.ReadResource(name)
	have := map[string]bool{}
	for line := range strings.Lines(string(theirs)) {
		have[strings.TrimSpace(line)] = true
	}
	for line := range strings.Lines(string(ours)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' && !have[line] {
			return false
		}
	}
	return err == nil
}

func (d *diagnosis) isInert(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(d.Inert, func(pattern string) bool { return doublestar.MatchUnvalidated(strings.ToLower(pattern), name) })
}

// lostClasses returns the classes that go with a source, if reflection may ask for any: one that
// something names or, unless another version of the library stays, one that is public.
func (d *diagnosis) lostClasses(c *Conflict, removal model.Change, staying []model.Element, changed *link.Trial) []model.Name {
	lost := slices.DeleteFunc(slices.Clone(removal.Source.Classes), func(name model.Name) bool {
		return isPackageInfo(name) || d.survey.Found(removal.Loader.Name, name).Source != removal.Source ||
			len(d.byClass[name]) > 0 || changed.Found(removal.Loader.Name, name).Found()
	})
	isPublic := func(name model.Name) bool {
		class := d.definition(Party{removal.Loader, removal.Source}, name)
		return class != nil && class.Access.Has(model.Public)
	}
	if len(lost) == 0 || !c.hasOtherVersion(removal.Source) && slices.ContainsFunc(lost, isPublic) ||
		slices.ContainsFunc(lost, changed.IsProbed) || namedInSettings(lost, staying) {
		return lost
	}
	return nil
}

var settingsFormats = []string{".conf", ".factories", ".imports", ".json", ".properties", ".xml", ".yaml", ".yml"}

// namedInSettings reports whether a file of the application's own names one of the classes.
func namedInSettings(classes []model.Name, elements []model.Element) bool {
	for _, e := range elements {
		if !e.Own {
			continue
		}
		for _, resource := range e.Source.Content.Resources() {
			if !slices.Contains(settingsFormats, path.Ext(resource.Name)) {
				continue
			}
			data, _ := e.Source.Content.ReadResource(resource.Name) // the scan reports what cannot be read
			if slices.ContainsFunc(classes, func(name model.Name) bool { return bytes.Contains(data, []byte(name.Binary())) }) {
				return true
			}
		}
	}
	return false
}

func isPackageInfo(name model.Name) bool { return path.Base(name.String()) == "package-info" }
