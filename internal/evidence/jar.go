package evidence

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/cldoctor/cldoctor/internal/format/classfile"
	"github.com/cldoctor/cldoctor/internal/format/osgi"
	"github.com/cldoctor/cldoctor/internal/format/pom"
	"github.com/cldoctor/cldoctor/model"
)

// jar is a source: a jar, a class directory or a dex file.
type jar struct {
	model.Packaged
	source  *model.Source
	element *model.Element
	loader  *model.Loader
	// stated are the coordinates that it seems to have. If described, its build gave them.
	stated    model.Coordinates
	described bool

	// packages has one class of each.
	packages func() map[string]model.Name
	// prefixes has those packages and all that are above them.
	prefixes func() map[string]bool
	// whole is the jar as one library, and parts are those that were merged into it.
	whole func() *library
	parts func() *parts
	// homes are the packages of the classes in it where execution starts.
	homes     func() []string
	pervasive func() map[string]bool
	optional  func() map[string]bool
	requires  func() []classfile.Requirement
}

// unpackaged is a source that says nothing about itself, such as a dex file.
type unpackaged struct{}

func (unpackaged) Size() int64             { return 0 }
func (unpackaged) Attribute(string) string { return "" }
func (unpackaged) ClassSize(int) int64     { return 0 }
func (unpackaged) Has(string) bool         { return false }
func (unpackaged) Metadata(string) []byte  { return nil }
func (unpackaged) ModuleInfo() []byte      { return nil }

func (e *Evidence) newJar(l *model.Loader, element *model.Element) *jar {
	source := element.Source
	j := &jar{Packaged: unpackaged{}, source: source, element: element, loader: l}
	if packaged, ok := source.Content.(model.Packaged); ok {
		j.Packaged = packaged
	}
	if j.stated, j.described = e.build.coordinatesOf(source); !j.described {
		j.stated = source.Coordinates
		j.described = j.stated.Group != "" && j.Has(mavenEntry(j.stated, "pom.properties"))
	}
	j.packages = sync.OnceValue(j.listPackages)
	j.prefixes = sync.OnceValue(j.listPrefixes)
	j.pervasive = sync.OnceValue(func() map[string]bool { return e.listPervasive(j) })
	j.whole = sync.OnceValue(func() *library { return e.wholeOf(j) })
	j.parts = sync.OnceValue(func() *parts { return e.partsOf(j) })
	j.homes = sync.OnceValue(func() []string { return e.homesOf(j) })
	j.optional = sync.OnceValue(j.optionalImports)
	j.requires = sync.OnceValue(j.requirements)
	return j
}

func mavenEntry(c model.Coordinates, name string) string {
	return "META-INF/maven/" + c.Group + "/" + c.Artifact + "/" + name
}

func (j *jar) embedsPOM(c model.Coordinates) bool { return j.Has(mavenEntry(c, "pom.xml")) }

func (j *jar) embeddedPOM(c model.Coordinates) *pom.File {
	file, _ := pom.Parse(j.Metadata(mavenEntry(c, "pom.xml"))) // the runtime never reads it, so a malformed one is no fault
	return file
}

func (j *jar) listPackages() map[string]model.Name {
	packages, previous := map[string]model.Name{}, "/"
	for _, class := range j.source.Classes {
		if pkg := class.PackageText(); pkg != previous {
			packages[pkg], previous = class, pkg
		}
	}
	return packages
}

func (j *jar) listPrefixes() map[string]bool {
	prefixes := map[string]bool{}
	for pkg := range j.packages() {
		addWithParents(prefixes, pkg)
	}
	return prefixes
}

// isNear reports whether the jar has a package above this one, or of the same project.
func (j *jar) isNear(pkg string) bool {
	top, _, _ := strings.Cut(pkg, "/")
	depth := sameProject
	if !isTopLevelDomain(top) {
		depth--
	}
	for above := pkg; above != ""; above = parentOf(above) {
		if j.packages()[above] != 0 || j.prefixes()[above] && (above == pkg || strings.Count(above, "/")+1 >= depth) {
			return true
		}
	}
	return false
}

// topPackages returns the first few of those that lie below no other.
func (j *jar) topPackages() []string {
	const few = 8
	var tops []string
	for _, pkg := range slices.Sorted(maps.Keys(j.packages())) {
		if len(tops) < few && pkg != "" && (len(tops) == 0 || !within(pkg, tops[len(tops)-1])) {
			tops = append(tops, pkg)
		}
	}
	return tops
}

func (j *jar) optionalImports() map[string]bool {
	optional := map[string]bool{}
	for _, pkg := range osgi.OptionalImports(j.Attribute("Import-Package")) {
		optional[strings.ReplaceAll(pkg, ".", "/")] = true
	}
	return optional
}

func (j *jar) requirements() []classfile.Requirement {
	data := j.ModuleInfo()
	if data == nil {
		return nil
	}
	module, err := classfile.ParseModule(data)
	if err != nil {
		return nil
	}
	return module.Requires
}

// libraryOf returns the library that one of the jar's classes came from.
func (j *jar) libraryOf(class model.Name) *library {
	if part := j.parts().of(class); part != nil {
		return part
	}
	return j.whole()
}
