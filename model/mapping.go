package model

import (
	"slices"

	"github.com/cldoctor/cldoctor/internal/format/r8map"
)

// Mappings returns each mapping of the deployable's APKs once.
func (d *Deployable) Mappings() (mappings []*r8map.Mapping) {
	for _, k := range d.Newest().APKs {
		if k.Mapping != nil && !slices.Contains(mappings, k.Mapping) {
			mappings = append(mappings, k.Mapping)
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

// ClassTitle returns the binary name that a class had before a shrinker renamed it.
// Where APKs disagree, those of the near sources come first.
func (g *Graph) ClassTitle(class Name, near ...*Source) string {
	return g.mappingFor(class, near).Original(class.Binary())
}

// MemberTitle is ClassTitle for a member of the class, or one that it inherits.
func (g *Graph) MemberTitle(class Name, m Member, near ...*Source) string {
	names := g.mappingFor(class, near)
	if names == nil || m.Name == 0 {
		return m.String()
	}
	for lineage, i := []Name{class}, 0; i < len(lineage); i++ {
		if original, listed := names.OriginalMember(lineage[i].Binary(), m.String()); listed {
			return original
		}
		for _, super := range g.supertypes(lineage[i], names) {
			if super != 0 && !slices.Contains(lineage, super) {
				lineage = append(lineage, super)
			}
		}
	}
	unlisted, _ := names.OriginalMember(class.Binary(), m.String())
	return unlisted
}

// mappingFor returns the mapping of the first APK that has the class, or has renamed one to it.
func (g *Graph) mappingFor(class Name, near []*Source) *r8map.Mapping {
	if !slices.ContainsFunc(g.APKs, func(k *APK) bool { return k.Mapping != nil }) {
		return nil
	}
	var apks []*APK
	for _, s := range near {
		if s != nil && s.APK != nil {
			apks = append(apks, s.APK)
		}
	}
	for _, k := range append(apks, g.APKs...) {
		if _, found := k.Find(class); found || k.Mapping.Original(class.Binary()) != class.Binary() {
			return k.Mapping
		}
	}
	return nil
}

// supertypes returns the direct ones, as the APKs with this mapping define the class.
func (g *Graph) supertypes(class Name, names *r8map.Mapping) (supers []Name) {
	for _, k := range g.APKs {
		if c, found := k.Find(class); found && k.Mapping == names {
			if defined, err := c.Source.Content.Class(c.Index); err == nil {
				supers = append(append(supers, defined.Super), defined.Interfaces...)
			}
		}
	}
	return supers
}
