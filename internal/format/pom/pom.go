// Package pom reads what a Maven POM declares, with its parents and imported BOMs.
package pom

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"deps.dev/util/maven"

	"github.com/cldoctor/cldoctor/internal/text/textfile"
	"github.com/cldoctor/cldoctor/model"
)

// Largest is the size above which a file is not taken for a POM. The largest BOMs have about 1 MiB.
const Largest = 4 << 20

// File is a POM as it was written.
type File struct{ project maven.Project }

// Parse reads a POM, with the profiles that Maven activates by default.
func Parse(data []byte) (*File, error) {
	if len(data) > Largest {
		return nil, fmt.Errorf("a POM of more than %d bytes", Largest)
	}
	var document struct {
		XMLName xml.Name `xml:"project"`
		maven.Project
	}
	if err := decode(data, &document); err != nil {
		return nil, err
	}
	p := document.Project
	// With no JDK and no system named, no condition is evaluated, so none can be malformed.
	_ = p.MergeProfiles("", maven.ActivationOS{})
	return &File{maven.Project{
		ProjectKey: p.ProjectKey, Parent: p.Parent, Licenses: p.Licenses, Properties: p.Properties,
		Dependencies: p.Dependencies, DependencyManagement: p.DependencyManagement,
	}}, nil
}

// Group returns the project's group, which it may inherit.
func (f *File) Group() string { return string(cmp.Or(f.project.GroupID, f.project.Parent.GroupID)) }

// LocalRepository returns the localRepository of a settings.xml, with its properties expanded.
func LocalRepository(settings []byte, property func(name string) (string, bool)) (string, error) {
	var document struct {
		LocalRepository maven.String `xml:"localRepository"`
	}
	err := decode(settings, &document)
	return expand(document.LocalRepository, property), err
}

// decode is as lenient as Maven, which knows HTML's entities. Only names matter
// here, and they are ASCII in every encoding that has no byte order mark.
func decode(data []byte, document any) error {
	text, err := textfile.Decode(data)
	if err != nil {
		return err
	}
	decoder := xml.NewDecoder(strings.NewReader(strings.ToValidUTF8(withoutBulk(text), "?")))
	decoder.Strict, decoder.Entity = false, xml.HTMLEntity
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	return decoder.Decode(document)
}

// Project is a POM with all that it inherits and imports.
type Project struct {
	Dependencies []Dependency
	// Managed are the managed dependencies that have exclusions. In an application these hold at any depth.
	Managed []Dependency
	// Licensed says that the POM itself names a licence, as those of published libraries do.
	Licensed bool
	// Complete says that every parent was found. A missing one may have set a scope.
	Complete bool
	// Unnamed says that a dependency is left out, since only a missing parent knows its name.
	Unnamed bool
}

// Dependency is a declaration. Its version is empty where that is not known.
type Dependency struct {
	model.Coordinates
	Classifier string
	// Scope is empty for the default, compile.
	Scope    string
	Optional bool
	// NoJar says that it only brings others in, or holds no classes.
	NoJar bool
	// Exclusions have a group and an artifact, each of which may be *.
	Exclusions []model.Coordinates
}

// Required reports whether a build that uses the declaring library gets this one too.
func (d Dependency) Required() bool {
	return !d.Optional && (d.Scope == "" || d.Scope == "compile" || d.Scope == "runtime")
}

// IsJar reports whether a dependency's type stands for a library's main jar.
func IsJar(kind string) bool {
	return slices.Contains([]string{"", "jar", "bundle", "ejb", "maven-plugin"}, kind)
}

// Finder returns the POM of a parent or a BOM; nil if it has none.
type Finder func(model.Coordinates) *File

// These bounds end cycles, and keep a few files from multiplying each other.
const (
	mostParents  = 16
	mostInherits = 100_000
)

// Resolve applies parents, properties and dependency management.
func (f *File) Resolve(find Finder) *Project {
	budget := mostInherits
	p, complete := f.inherit(find, &budget)
	// BOMs are large, and say nothing about a dependency that has its version.
	unversioned := slices.ContainsFunc(p.Dependencies, func(d maven.Dependency) bool { return d.Version == "" })
	p.ProcessDependencies(func(group, artifact, version maven.String) (maven.DependencyManagement, error) {
		if !unversioned || budget <= 0 {
			return maven.DependencyManagement{}, nil
		}
		bom := find(coordinates(group, artifact, version))
		if bom == nil {
			return maven.DependencyManagement{}, nil
		}
		imported, _ := bom.inherit(find, &budget)
		return imported.DependencyManagement, nil
	})
	project := &Project{Licensed: len(f.project.Licenses) > 0, Complete: complete}
	for _, d := range p.Dependencies {
		if d.ArtifactID == "" || d.ArtifactID.ContainsProperty() {
			project.Unnamed = true
		} else {
			project.Dependencies = append(project.Dependencies, convert(d))
		}
	}
	for _, d := range p.DependencyManagement.Dependencies {
		if len(d.Exclusions) > 0 {
			project.Managed = append(project.Managed, convert(d))
		}
	}
	return project
}

// inherit returns a copy of the project that has its parents merged in and its properties expanded.
func (f *File) inherit(find Finder, budget *int) (p maven.Project, complete bool) {
	p = f.copy(budget)
	next := p.Parent
	for range mostParents {
		if next.ArtifactID == "" || *budget <= 0 {
			break
		}
		parent := find(coordinates(next.GroupID, next.ArtifactID, next.Version))
		if parent == nil {
			break
		}
		p.MergeParent(parent.copy(budget))
		next = parent.project.Parent
	}
	interpolate(&p)
	return p, next.ArtifactID == ""
}

// copy shares nothing that merging writes to, since many projects have one parent.
func (f *File) copy(budget *int) maven.Project {
	p := f.project
	p.Properties.Properties = slices.Clone(p.Properties.Properties)
	p.Dependencies = slices.Clone(p.Dependencies)
	p.DependencyManagement.Dependencies = slices.Clone(p.DependencyManagement.Dependencies)
	*budget -= 1 + len(p.Properties.Properties) + len(p.Dependencies) + len(p.DependencyManagement.Dependencies)
	return p
}

func coordinates(group, artifact, version maven.String) model.Coordinates {
	return model.Coordinates{Group: string(group), Artifact: string(artifact), Version: string(version)}
}

func convert(d maven.Dependency) Dependency {
	known := func(s maven.String) maven.String {
		if s.ContainsProperty() {
			return ""
		}
		return s
	}
	converted := Dependency{
		Coordinates: coordinates(known(d.GroupID), d.ArtifactID, known(d.Version)),
		Classifier:  string(d.Classifier), Scope: string(d.Scope), Optional: d.Optional.Boolean(),
		NoJar: !IsJar(string(d.Type)),
	}
	for _, e := range d.Exclusions {
		converted.Exclusions = append(converted.Exclusions, coordinates(e.GroupID, e.ArtifactID, ""))
	}
	return converted
}
