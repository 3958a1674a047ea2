package buildfile

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// libraryLines yields each line that may start an entry of a catalog's
// libraries, with its alias. The TOML library gives values, but not their lines.
func libraryLines(doc *document) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		table := ""
		for i := range doc.lineStarts {
			key, _, _ := strings.Cut(doc.line(i+1), "=")
			key = strings.TrimSpace(key)
			wanted := table == "libraries"
			if strings.HasPrefix(key, "[") {
				header, _, _ := strings.Cut(key, "]")
				table = strings.Trim(header, "[ \t")
				key, wanted = strings.CutPrefix(table, "libraries.")
			}
			if wanted && !yield(i+1, catalogAlias(key)) {
				return
			}
		}
	}
}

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
	for number, alias := range libraryLines(doc) {
		c := catalogCoordinates(catalog.Libraries[alias], catalog.Versions)
		if key := accessorKey(name + "." + alias); c.Artifact != "" && accessors[key] == nil {
			d := declaration{Coordinates: c, strength: managed, at: doc.wholeLine(number)}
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

// catalogAlias returns the first part of a key, which may be quoted or dotted.
func catalogAlias(key string) string {
	if strings.HasPrefix(key, `"`) || strings.HasPrefix(key, "'") {
		alias, _ := scanString(key)
		return alias
	}
	alias, _, _ := strings.Cut(key, ".")
	return alias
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
