package evidence

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/cldoctor/cldoctor/internal/format/pom"
	"github.com/cldoctor/cldoctor/model"
)

// library is one release that is present: a jar, or a part of a merged jar.
type library struct {
	// Coordinates may lack any part.
	model.Coordinates
	classifier string
	name       *libraryName
	jar        *jar
	merged     bool
	// title stands for the coordinates in a sentence.
	title string
	// downloaded says that it is a copy of a jar that a repository fetched.
	downloaded bool
	// project returns what it declares; nil if that is not known.
	project func() *pom.Project

	needs  func() []*need
	strays func() []*library
	used   func() map[string]bool
}

func (e *Evidence) newLibrary(j *jar, c model.Coordinates, readPOM func() *pom.File) *library {
	l := &library{Coordinates: c, name: e.nameOf(c), jar: j, title: cmp.Or(titleOf(c), j.source.ShortName())}
	l.project = sync.OnceValue(func() *pom.Project { return j.withoutShaded(e.resolve(c, readPOM())) })
	l.needs = sync.OnceValue(func() []*need { return e.needsOf(l) })
	l.strays = sync.OnceValue(func() []*library { return e.straysOf(l) })
	l.used = sync.OnceValue(l.usedPackages)
	return l
}

func titleOf(c model.Coordinates) string { return strings.TrimSpace(c.Artifact + " " + c.Version) }

func moduleOf(c model.Coordinates) model.Coordinates {
	return model.Coordinates{Group: c.Group, Artifact: c.Artifact}
}

func (e *Evidence) wholeOf(j *jar) *library {
	r := e.repositories()
	// The POM that was published comes first: a shaded jar embeds the one from before shading.
	if found := j.releases.get(r, func() *release { return r.identify(j.contents) }); found != nil {
		l := e.newLibrary(j, found.Coordinates, func() *pom.File {
			if file := r.pom(found.Coordinates); file != nil {
				return file
			}
			return j.embeddedPOM(found.Coordinates)
		})
		l.classifier, l.downloaded = found.classifier, r.hasPOM(found.Coordinates) && !installedLocally(found.path)
		return l
	}
	c := j.stated
	if !j.described {
		c.Group = "" // a vendor's id or a folder's name is a hint, and no more
		return e.newLibrary(j, c, func() *pom.File { return nil })
	}
	l := e.newLibrary(j, c, func() *pom.File {
		if file := j.embeddedPOM(c); file != nil {
			return file
		}
		return r.pom(c)
	})
	if classifier, found := strings.CutPrefix(stemOf(j.source), c.Artifact+"-"+c.Version+"-"); found {
		l.classifier = classifier
	}
	return l
}

// resolution is all that a project depends on.
type resolution struct {
	model.Coordinates
	file *pom.File
	in   *Repositories
}

func (e *Evidence) resolve(c model.Coordinates, file *pom.File) *pom.Project {
	return e.projects.get(resolution{c, file, e.repositories()}, func() *pom.Project {
		if file == nil {
			return e.build.complete(c, nil)
		}
		return e.build.complete(c, file.Resolve(e.repositories().pom))
	})
}

// projectOf returns what a release declares, be it present or not; nil if that is not known.
func (e *Evidence) projectOf(c model.Coordinates) *pom.Project {
	return e.resolve(c, e.repositories().pom(c))
}

func (l *library) dependencies() []pom.Dependency {
	if p := l.project(); p != nil {
		return p.Dependencies
	}
	return nil
}

// is reports whether the library is the one that a declaration names, at any version.
func (l *library) is(d pom.Dependency) bool {
	if l.Artifact != d.Artifact || l.Group != "" && d.Group != "" && l.Group != d.Group {
		return false
	}
	if l.Group == "" && d.Classifier != "" {
		return strings.HasSuffix(l.Version, "-"+d.Classifier) // only the file's name is known
	}
	return l.merged || l.classifier == d.Classifier
}

// isExactly also compares the versions.
func (l *library) isExactly(d pom.Dependency) bool {
	asked := strings.Trim(d.Version, "[]")
	return l.is(d) && asked != "" && (l.Version == asked || l.Version == asked+"-"+d.Classifier)
}

// declaration returns the one with which the library asks for another, outside its tests.
func (l *library) declaration(other *library) (pom.Dependency, bool) {
	all := l.dependencies()
	at := slices.IndexFunc(all, func(d pom.Dependency) bool { return d.Scope != "test" && other.is(d) })
	if at < 0 {
		return pom.Dependency{}, false
	}
	return all[at], true
}

// isPublished reports whether it shows signs of having been released to the public, and so of having been run by many.
func (l *library) isPublished() bool {
	p := l.project()
	return l.downloaded || p != nil && p.Licensed || l.jar.Has("META-INF/LICENSE") || l.jar.Has("META-INF/LICENSE.txt")
}

// isSibling reports whether two libraries are named like parts of one project.
func (l *library) isSibling(other *library) bool {
	first := func(artifact string) string { name, _, _ := strings.Cut(artifact, "-"); return name }
	if l.Group != "" && l.Group == other.Group {
		return true
	}
	return l.Artifact != "" && first(l.Artifact) == first(other.Artifact)
}

// presence is all that the graph has.
type presence struct {
	libraries  []*library
	byArtifact map[string][]*library
	byPackage  map[string][]*library
	// owners remembers those of byPackage that are no guests there.
	owners memo[string, []*library]
	// prefixes has every package and all those above it.
	prefixes map[string]bool
	// replaced remembers the absent libraries whose classes another has.
	replaced memo[model.Coordinates, bool]
	// unrecognised remembers those that may be in a merged jar, without a name.
	unrecognised memo[model.Coordinates, bool]
}

func (e *Evidence) takeStock() *presence {
	p := &presence{byArtifact: map[string][]*library{}, byPackage: map[string][]*library{}, prefixes: map[string]bool{}}
	for _, j := range e.jars {
		for _, l := range append([]*library{j.whole()}, j.parts().named...) {
			p.libraries, p.byArtifact[l.Artifact] = append(p.libraries, l), append(p.byArtifact[l.Artifact], l)
		}
		for pkg, class := range j.packages() {
			p.byPackage[pkg] = append(p.byPackage[pkg], j.libraryOf(class))
		}
		maps.Copy(p.prefixes, j.prefixes())
	}
	return p
}

// find returns the library that a declaration names, at that very version if it can; nil if it is absent.
func (p *presence) find(d pom.Dependency) (found *library) {
	for _, l := range p.byArtifact[d.Artifact] {
		if l.is(d) && (found == nil || l.isExactly(d)) {
			found = l
		}
	}
	return found
}
