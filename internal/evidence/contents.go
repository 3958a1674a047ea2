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

// contents is what a source says about itself, in whichever graph it is.
type contents struct {
	model.Packaged
	source *model.Source
	// stated are the coordinates that it seems to have. If described, its build gave them.
	stated    model.Coordinates
	described bool

	// packages has one class of each.
	packages func() map[string]model.Name
	// prefixes has those packages and all that are above them.
	prefixes func() map[string]bool
	// embeds are the libraries that were merged into it under their own names.
	embeds   func() []model.Coordinates
	used     func() map[string]bool
	optional func() map[string]bool
	requires func() []classfile.Requirement
	poms     memo[model.Coordinates, *pom.File]
	// releases has the one that it is a copy of; nil if those repositories have none.
	releases memo[*Repositories, *release]
}

// unpackaged is a source that says nothing about itself, such as a dex file.
type unpackaged struct{}

func (unpackaged) Size() int64             { return 0 }
func (unpackaged) Attribute(string) string { return "" }
func (unpackaged) ClassSize(int) int64     { return 0 }
func (unpackaged) Has(string) bool         { return false }
func (unpackaged) Metadata(string) []byte  { return nil }
func (unpackaged) ModuleInfo() []byte      { return nil }

func (r *Run) newContents(source *model.Source) *contents {
	j := &contents{Packaged: unpackaged{}, source: source}
	if packaged, ok := source.Content.(model.Packaged); ok {
		j.Packaged = packaged
	}
	if j.stated, j.described = r.build.coordinatesOf(source); !j.described {
		j.stated = source.Coordinates
		j.described = j.stated.Group != "" && j.Has(mavenEntry(j.stated, "pom.properties"))
	}
	j.packages = sync.OnceValue(j.listPackages)
	j.prefixes = sync.OnceValue(j.listPrefixes)
	j.embeds = sync.OnceValue(j.listEmbeds)
	j.used = sync.OnceValue(func() map[string]bool { return j.listUsed(func(model.Name) bool { return true }) })
	j.optional = sync.OnceValue(j.optionalImports)
	j.requires = sync.OnceValue(j.requirements)
	return j
}

func mavenEntry(c model.Coordinates, name string) string {
	return "META-INF/maven/" + c.Group + "/" + c.Artifact + "/" + name
}

func (j *contents) embedsPOM(c model.Coordinates) bool { return j.Has(mavenEntry(c, "pom.xml")) }

func (j *contents) embeddedPOM(c model.Coordinates) *pom.File {
	return j.poms.get(c, func() *pom.File {
		file, _ := pom.Parse(j.Metadata(mavenEntry(c, "pom.xml"))) // the runtime never reads it, so a malformed one is no fault
		return file
	})
}

func (j *contents) listPackages() map[string]model.Name {
	packages, previous := map[string]model.Name{}, "/"
	for _, class := range j.source.Classes {
		if pkg := class.PackageText(); pkg != previous {
			packages[pkg], previous = class, pkg
		}
	}
	return packages
}

func (j *contents) listPrefixes() map[string]bool {
	prefixes := map[string]bool{}
	for pkg := range j.packages() {
		addWithParents(prefixes, pkg)
	}
	return prefixes
}

// isNear reports whether the jar has a package above this one, or of the same project.
func (j *contents) isNear(pkg string) bool {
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
func (j *contents) topPackages() []string {
	const few = 8
	var tops []string
	for _, pkg := range slices.Sorted(maps.Keys(j.packages())) {
		if len(tops) < few && pkg != "" && (len(tops) == 0 || !within(pkg, tops[len(tops)-1])) {
			tops = append(tops, pkg)
		}
	}
	return tops
}

func (j *contents) optionalImports() map[string]bool {
	optional := map[string]bool{}
	for _, pkg := range osgi.OptionalImports(j.Attribute("Import-Package")) {
		optional[strings.ReplaceAll(pkg, ".", "/")] = true
	}
	return optional
}

func (j *contents) requirements() []classfile.Requirement {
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

// listEmbeds leaves out a library if the packages that are named after it all have a prefix.
func (j *contents) listEmbeds() []model.Coordinates {
	var all, prefixed []*packageName
	for pkg := range j.packages() {
		name := parsePackage(pkg)
		if all = append(all, name); name.relocation > 0 {
			prefixed = append(prefixed, name)
		}
	}
	return slices.DeleteFunc(slices.Clone(j.source.Embeds), func(c model.Coordinates) bool {
		name := parseLibrary(c)
		isRelocated := func(pkg *packageName) bool { like := name.resemblance(pkg); return like.plausible && like.relocated }
		return slices.ContainsFunc(prefixed, isRelocated) && !slices.ContainsFunc(all, name.isNamesake) || j.hasMoved(name, all)
	})
}

// hasMoved reports whether the project of a group such as org.pear.json lies only under a name of the jar's own, as in com/acme/json.
func (j *contents) hasMoved(library *libraryName, packages []*packageName) (moved bool) {
	if len(library.group) < sameProject {
		return false
	}
	own := parseLibrary(j.stated)
	for _, pkg := range packages {
		switch {
		case commonLength(pkg.segments, library.group) >= sameOrganisation:
			return false
		case len(pkg.segments) >= sameProject && pkg.segments[sameProject-1] == library.group[sameProject-1]:
			moved = moved || slices.ContainsFunc(own.groupWords[0], func(w word) bool { return !w.domain && mentions(pkg.words[1:2], w) })
		}
	}
	return moved
}

// hasShaded reports whether the jar has a library only under other names.
func (j *contents) hasShaded(c model.Coordinates) bool {
	is := func(other model.Coordinates) bool { return moduleOf(other) == moduleOf(c) }
	return slices.ContainsFunc(j.source.Embeds, is) && !slices.ContainsFunc(j.embeds(), is)
}

// withoutShaded drops the dependencies that shading has met, which a POM from before it still lists.
func (j *contents) withoutShaded(p *pom.Project) *pom.Project {
	isShaded := func(d pom.Dependency) bool { return j.hasShaded(d.Coordinates) }
	if p == nil || !slices.ContainsFunc(p.Dependencies, isShaded) {
		return p
	}
	rest := *p
	rest.Dependencies = slices.DeleteFunc(slices.Clone(p.Dependencies), isShaded)
	return &rest
}

// release returns the Java that its first class needs; zero if it has none.
func (j *contents) release() int {
	const releaseToMajor = 44
	if len(j.source.Classes) == 0 || j.source.DexVersion != 0 {
		return 0
	}
	class, err := j.source.Content.Class(0)
	if err != nil {
		return 0
	}
	return int(class.Major) - releaseToMajor
}
