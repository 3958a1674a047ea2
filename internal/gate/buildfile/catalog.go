package buildfile

import (
	"cmp"
	"maps"
	"slices"

	"github.com/BurntSushi/toml"

	"github.com/cldoctor/cldoctor/internal/format/tomlline"
)

// parseCatalog returns the libraries of a Gradle version catalog in file order,
// and adds them and its bundles to accessors under the catalog's name.
func parseCatalog(doc *document, name string, accessors map[string][]declaration) []declaration {
	var catalog struct {
		Versions  map[string]any
		Libraries map[string]any
		Bundles   map[string][]string
	}
	if _, err := toml.Decode(doc.text, &catalog); err != nil {
		return nil
	}
	var libraries []declaration
	lines := tomlline.Scan(doc.text)
	line := func(alias string) int { return lines.Of("libraries", alias) }
	inFileOrder := func(a, b string) int { return cmp.Or(line(a)-line(b), cmp.Compare(a, b)) }
	for _, alias := range slices.SortedFunc(maps.Keys(catalog.Libraries), inFileOrder) {
		c := catalogCoordinates(catalog.Libraries[alias], catalog.Versions)
		if key := accessorKey(name + "." + alias); c.Artifact != "" && line(alias) > 0 && accessors[key] == nil {
			d := declaration{Coordinates: c, strength: managed, at: doc.wholeLine(line(alias))}
			libraries, accessors[key] = append(libraries, d), []declaration{d}
		}
	}
	for _, bundle := range slices.Sorted(maps.Keys(catalog.Bundles)) {
		var members []declaration
		for _, alias := range catalog.Bundles[bundle] {
			if entry := accessors[accessorKey(name+"."+alias)]; len(entry) == 1 {
				members = append(members, entry[0])
			}
		}
		accessors[accessorKey(name+".bundles."+bundle)] = members
	}
	return libraries
}

func catalogCoordinates(entry any, versions map[string]any) Coordinates {
	text := func(value any) string {
		s, _ := value.(string)
		return s
	}
	fields, _ := entry.(map[string]any)
	notation := cmp.Or(text(entry), text(fields["module"]), text(fields["group"])+":"+text(fields["name"]))
	d, ok := parseNotation(notation, gradleScope{})
	if !ok {
		return Coordinates{}
	}
	version, _ := fields["version"].(map[string]any)
	d.Version = cmp.Or(d.Version, text(fields["version"]), text(versions[text(version["ref"])]))
	return d.Coordinates
}
