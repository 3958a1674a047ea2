package archive

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/format/properties"
	"github.com/cldoctor/cldoctor/model"
)

// largestPom is far above the three lines of a pom.properties.
const largestPom = 64 << 10

// newSource returns a Source that has the archive's names and no content yet.
func (a *Archive) newSource() *model.Source {
	s := &model.Source{Name: a.Name, Artifact: a.Artifact, File: a.File}
	if a.Format == Directory {
		s.Library = a.directoryLibrary()
		return s
	}
	s.Coordinates, s.Embeds = a.identify()
	s.Library = withoutScalaVersion(s.Coordinates.Artifact)
	return s
}

// directoryLibrary names a class directory by its last element, which does not move with the checkout.
func (a *Archive) directoryLibrary() string {
	name := strings.TrimRight(filepath.ToSlash(a.Name), "/")
	return splitFileName(path.Base(name)).Artifact
}

// identify finds the archive's own coordinates, and those of the libraries merged into it.
func (a *Archive) identify() (own model.Coordinates, embeds []model.Coordinates) {
	location := filepath.ToSlash(a.Name)
	if absolute, err := filepath.Abs(a.Name); err == nil && a.depth == 0 {
		location = filepath.ToSlash(absolute)
	}
	stem := strings.TrimSuffix(path.Base(location), path.Ext(location))
	stem = strings.TrimSuffix(stem, ".tar")
	poms := a.Poms()
	own = fromRepository(location, stem)
	if i := a.ownPom(poms, stem); i >= 0 {
		own = poms[i]
	}
	if own.Artifact == "" {
		own = a.fromManifest(splitFileName(stem))
	}
	return own, slices.DeleteFunc(poms, func(pom model.Coordinates) bool { return pom == own })
}

// ownPom returns the position of the pom that describes the archive itself, or
// -1. A shaded jar may hold only the poms of what it embeds.
func (a *Archive) ownPom(poms []model.Coordinates, stem string) int {
	file := splitFileName(stem)
	namesFile := func(pom model.Coordinates) bool {
		return strings.HasPrefix(stem, pom.Artifact+"-"+pom.Version) || stem == pom.Group+"."+pom.Artifact+"-"+pom.Version
	}
	if i := slices.IndexFunc(poms, namesFile); i >= 0 {
		return i
	}
	if i := slices.IndexFunc(poms, func(pom model.Coordinates) bool { return pom.Artifact == file.Artifact }); i >= 0 {
		return i
	}
	if len(poms) == 1 && (file.Version == "" || file.Version == poms[0].Version) && a.holdsOneLibrary() {
		return 0 // it was renamed
	}
	return -1
}

// holdsOneLibrary reports whether the packages of all classes start with the same three names, as far as they go.
func (a *Archive) holdsOneLibrary() bool {
	root := ""
	for i := range a.entries {
		name := a.entries[i].Name
		if !IsClass(name) || strings.HasPrefix(name, "META-INF/") || name == "module-info.class" {
			continue
		}
		names := strings.SplitAfterN(name, "/", 4)
		start := name[:len(name)-len(names[len(names)-1])]
		if !strings.HasPrefix(start, root) && !strings.HasPrefix(root, start) || start == "" && root != "" {
			return false
		}
		root = max(root, start)
	}
	return true
}

// fromManifest completes what the file's name says.
func (a *Archive) fromManifest(c model.Coordinates) model.Coordinates {
	get := func(name string) string { return strings.Trim(a.Attribute(name), "\" ") }
	title, version := get("Implementation-Title"), get("Implementation-Version")
	// A merged jar may have inherited the manifest of one of its parts.
	if c.Version == "" && version != "" && title != "" && !strings.Contains(title, " ") && a.holdsOneLibrary() {
		c.Artifact = title
	}
	if c.Version = cmp.Or(c.Version, version, get("Bundle-Version")); c.Version == version {
		c.Group = get("Implementation-Vendor-Id")
	}
	return c
}

// Poms returns what the pom.properties files say, sorted.
func (a *Archive) Poms() []model.Coordinates {
	var poms []model.Coordinates
	for i := range a.entries {
		e := &a.entries[i]
		if !strings.HasPrefix(e.Name, "META-INF/maven/") || !strings.HasSuffix(e.Name, "/pom.properties") {
			continue
		}
		if e.Size > largestPom || e.Packed > largestPom {
			continue
		}
		data, _ := a.read(e) // the runtime never reads it, so a damaged one is no fault
		values, _ := properties.Parse(string(data))
		get := func(key string) string { return strings.TrimSpace(values[key]) }
		if pom := (model.Coordinates{Group: get("groupId"), Artifact: get("artifactId"), Version: get("version")}); pom.Artifact != "" {
			poms = append(poms, pom)
		}
	}
	slices.SortFunc(poms, func(a, b model.Coordinates) int { return strings.Compare(a.String(), b.String()) })
	return slices.Compact(poms)
}

// fromRepository reads coordinates from a file's place in a Maven repository or Gradle's cache.
func fromRepository(location, stem string) model.Coordinates {
	parts := strings.Split(location, "/")
	n := len(parts)
	if n >= 6 && parts[n-6] == "files-2.1" {
		return model.Coordinates{Group: parts[n-5], Artifact: parts[n-4], Version: parts[n-3]}
	}
	if n < 4 || !strings.HasPrefix(stem, parts[n-3]+"-"+strings.TrimSuffix(parts[n-2], "SNAPSHOT")) {
		return model.Coordinates{}
	}
	c := model.Coordinates{Artifact: parts[n-3], Version: parts[n-2]}
	if root := slices.Index(parts[:n-3], "repository"); root >= 0 {
		c.Group = strings.Join(parts[root+1:n-3], ".")
	}
	return c
}

// splitFileName splits guava-33.0-jre, or else org.eclipse.osgi_3.18.0, where the version starts.
func splitFileName(stem string) model.Coordinates {
	for _, separator := range []byte("-_") {
		for i := 1; i+1 < len(stem); i++ {
			version := stem[i+1:]
			if stem[i] == separator && '0' <= version[0] && version[0] <= '9' && (separator == '-' || strings.Count(version, ".") > 1) {
				return model.Coordinates{Artifact: stem[:i], Version: version}
			}
		}
	}
	return model.Coordinates{Artifact: stem}
}

// withoutScalaVersion turns spark-core_2.13 into spark-core.
func withoutScalaVersion(artifact string) string {
	if i := strings.LastIndexByte(artifact, '_'); i > 0 && (artifact[i+1:] == "3" || strings.HasPrefix(artifact[i+1:], "2.1")) {
		return artifact[:i]
	}
	return artifact
}
