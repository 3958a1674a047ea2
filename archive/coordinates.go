package archive

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/model"
)

// newSource returns a Source that has the archive's names and no content yet.
func (a *Archive) newSource() *model.Source {
	s := &model.Source{Name: a.Name, File: a.File}
	if a.Format == Directory {
		s.Library = a.directoryLibrary()
		return s
	}
	s.Coordinates, s.Embeds = a.identify()
	s.Library = s.Coordinates.Artifact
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
	poms := a.poms()
	own = fromRepository(location, stem)
	if i := ownPom(poms, stem); i >= 0 {
		own = poms[i]
	}
	if own.Artifact == "" {
		own = splitFileName(stem)
		own.Version = cmp.Or(own.Version, strings.TrimSpace(cmp.Or(a.Attribute("Implementation-Version"), a.Attribute("Bundle-Version"))))
	}
	return own, slices.DeleteFunc(poms, func(pom model.Coordinates) bool { return pom == own })
}

// ownPom returns the position of the pom that the file is named after, or -1.
func ownPom(poms []model.Coordinates, stem string) int {
	name := splitFileName(stem).Artifact
	return slices.IndexFunc(poms, func(pom model.Coordinates) bool {
		return name == pom.Artifact || strings.HasPrefix(stem, pom.Artifact+"-"+pom.Version)
	})
}

// poms returns what the pom.properties files say, sorted.
func (a *Archive) poms() []model.Coordinates {
	var poms []model.Coordinates
	for i := range a.entries {
		e := &a.entries[i]
		if !strings.HasPrefix(e.Name, "META-INF/maven/") || !strings.HasSuffix(e.Name, "/pom.properties") {
			continue
		}
		data, _ := a.read(e) // the runtime never reads it, so a damaged one is no fault
		var pom model.Coordinates
		for line := range strings.Lines(string(data)) {
			key, value, _ := strings.Cut(line, "=")
			switch value = strings.TrimSpace(value); strings.TrimSpace(key) {
			case "groupId":
				pom.Group = value
			case "artifactId":
				pom.Artifact = value
			case "version":
				pom.Version = value
			}
		}
		if pom.Artifact != "" {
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

// splitFileName splits guava-33.0-jre at the first hyphen that a version follows.
func splitFileName(stem string) model.Coordinates {
	for i := 1; i+1 < len(stem); i++ {
		if stem[i] == '-' && '0' <= stem[i+1] && stem[i+1] <= '9' {
			return model.Coordinates{Artifact: stem[:i], Version: stem[i+1:]}
		}
	}
	return model.Coordinates{Artifact: stem}
}
