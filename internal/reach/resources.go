package reach

import (
	"bytes"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/model"
)

// largestSettings bounds a resource that is searched for the names of classes.
const largestSettings = 512 << 10

func matchesAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) })
}

// searchResources leads, once a class of a source runs, to the classes that its settings name.
func (o origin) searchResources(c *class) {
	source := c.Copy().Source
	if source == nil || source.Content == nil {
		return
	}
	n, known := o.searched[source]
	if !known {
		if names := remember(&o.library.names, source, func() []model.Name { return namesIn(source, o.model.Conventions.Settings) }); len(names) > 0 {
			n = o.newNode(func(o origin) {
				for _, name := range names {
					if named := o.class(o.survey.ByName(c.Class, name)); named.Loads() && !named.OnPlatform() {
						o.to(o.stage(named, handedOn))
					}
				}
			})
		}
		o.searched[source] = n
	}
	if n != nil {
		o.atMost(rumoured).to(n)
	}
}

func namesIn(source *model.Source, globs []string) (names []model.Name) {
	for _, resource := range source.Content.Resources() {
		if resource.Size <= largestSettings && matchesAny(globs, resource.Name) {
			// The scan reports an entry that it cannot read.
			data, _ := source.Content.ReadResource(resource.Name)
			names = appendNames(names, data)
		}
	}
	return names
}

// appendNames adds every word that may be the name of a class.
func appendNames(names []model.Name, data []byte) []model.Name {
	for word := range bytes.FieldsFuncSeq(data, func(r rune) bool { return r < 0x80 && !code.InClassName(byte(r)) }) {
		if code.LooksLikeClass(word) {
			names = append(names, model.ClassName(string(word)))
		}
	}
	return names
}
