package evidence

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/format/pom"
	"github.com/cldoctor/cldoctor/internal/gate/buildfile"
	"github.com/cldoctor/cldoctor/model"
)

// build is what a build plugin passed. It is empty if none ran.
type build struct {
	// entries are keyed by absolute path, and by file name for a jar that was packaged since.
	entries  map[string]model.Coordinates
	declares map[model.Coordinates][]pom.Dependency
	direct   []pom.Dependency
	// below has the user's exclusions under each library, and everywhere those that hold for all.
	below      map[model.Coordinates][]model.Coordinates
	everywhere []model.Coordinates
}

func newBuild(info *buildfile.Info) *build {
	b := &build{entries: map[string]model.Coordinates{}, declares: map[model.Coordinates][]pom.Dependency{}}
	if info == nil {
		return b
	}
	b.below, b.everywhere = map[model.Coordinates][]model.Coordinates{}, patterns(info.Exclusions)
	for _, entry := range info.ClassPath {
		path, _ := filepath.Abs(entry.Path)
		b.entries[path] = model.Coordinates(entry.Coordinates)
		b.entries[filepath.Base(path)] = model.Coordinates(entry.Coordinates)
	}
	for _, node := range info.Dependencies {
		c := model.Coordinates(node.Coordinates)
		if node.Direct && !node.Unshipped {
			b.direct = append(b.direct, pom.Dependency{Coordinates: c})
		}
		b.below[moduleOf(c)] = append(b.below[moduleOf(c)], patterns(node.Exclusions)...)
		if node.Declares == nil {
			continue
		}
		declares := make([]pom.Dependency, len(node.Declares))
		for i, r := range node.Declares {
			declares[i] = pom.Dependency{
				Coordinates: model.Coordinates(r.Coordinates), Classifier: r.Classifier, NoJar: !pom.IsJar(r.Type),
				Scope: r.Scope, Optional: r.Optional, Exclusions: patterns(r.Exclusions),
			}
		}
		b.declares[c] = declares
	}
	return b
}

func patterns(exclusions []string) (all []model.Coordinates) {
	for _, exclusion := range exclusions {
		group, artifact, _ := strings.Cut(exclusion, ":")
		all = append(all, model.Coordinates{Group: group, Artifact: artifact})
	}
	return all
}

func (b *build) coordinatesOf(source *model.Source) (c model.Coordinates, found bool) {
	if len(b.entries) == 0 {
		return c, false
	}
	key, _ := filepath.Abs(source.File)
	if isNested(source) {
		key = filepath.Base(source.Name)
	}
	c = b.entries[key]
	return c, c.Artifact != ""
}

func (b *build) knows(c model.Coordinates) bool { return b.declares[c] != nil }

// complete puts what the build tool read before what the POM says. Gradle
// knows no optional or excluded dependency, so the POM's other lines stay.
func (b *build) complete(c model.Coordinates, p *pom.Project) *pom.Project {
	if !b.knows(c) {
		return p
	}
	merged := &pom.Project{Dependencies: slices.Clone(b.declares[c]), Complete: true}
	if p == nil {
		return merged
	}
	merged.Licensed, merged.Managed = p.Licensed, p.Managed
	for _, d := range p.Dependencies {
		at := slices.IndexFunc(merged.Dependencies, func(other pom.Dependency) bool {
			return moduleOf(other.Coordinates) == moduleOf(d.Coordinates) && other.Classifier == d.Classifier
		})
		if at < 0 {
			merged.Dependencies = append(merged.Dependencies, d)
		} else if merged.Dependencies[at].Exclusions == nil {
			merged.Dependencies[at].Exclusions = d.Exclusions
		}
	}
	return merged
}
