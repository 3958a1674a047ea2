package model

import (
	"slices"

	"github.com/cldoctor/cldoctor/internal/format/r8map"
)

// Mappings returns each mapping of the deployable's sources once, in path order.
func (d *Deployable) Mappings() (mappings []*r8map.Mapping) {
	for _, l := range d.Newest().Loaders {
		for _, e := range l.Path {
			if a := e.Source.Artifact; a != nil && a.Mapping != nil && !slices.Contains(mappings, a.Mapping) {
				mappings = append(mappings, a.Mapping)
			}
		}
	}
	return mappings
}

// ShippedNames returns the names that shrinkers have given a class, or else its own.
func (d *Deployable) ShippedNames(original Name) (names []Name) {
	for _, m := range d.Mappings() {
		if name := ClassName(m.Obfuscated(original.Binary())); name != original && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if names == nil {
		return []Name{original}
	}
	return names
}
