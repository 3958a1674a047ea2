package evidence

import (
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/outline"
	"github.com/cldoctor/cldoctor/model"
)

// listUsed returns the packages that some of a source's classes use, and all above them.
func (j *contents) listUsed(counts func(model.Name) bool) map[string]bool {
	used := map[string]bool{}
	counted := make([]bool, len(j.source.Classes))
	for i, name := range j.source.Classes {
		counted[i] = counts(name)
	}
	for class := range outline.LinksIn(j.source, func(i int) bool { return counted[i] }) {
		addWithParents(used, class.PackageText())
	}
	return used
}

func (l *library) usedPackages() map[string]bool {
	if p := l.jar.parts(); !l.merged && len(p.byClass)+len(p.byPackage) == 0 {
		return l.jar.used()
	}
	return l.jar.listUsed(func(class model.Name) bool { return l.jar.libraryOf(class) == l })
}

func (l *library) uses(other *library) bool {
	for pkg, class := range other.jar.packages() {
		if l.used()[pkg] && other.jar.libraryOf(class) == other {
			return true
		}
	}
	return false
}

// listPervasive returns the top packages of the absent libraries that most of a jar's classes use.
func (e *Evidence) listPervasive(j *jar) map[string]bool {
	const few, enough = 3, 100
	users, tops, sampled := map[string]int{}, map[model.Name]string{}, 0
	for i := 0; i < len(j.source.Classes); i += 1 + len(j.source.Classes)/enough {
		sampled++
		definition, err := j.source.Content.Class(i)
		if err != nil {
			continue
		}
		var lacking []string
		for class := range outline.Links(definition) {
			top, known := tops[class]
			if !known && class != 0 && !e.graph.Lookup(j.loader, class).Found() {
				top = e.missingTop(class.PackageText())
			}
			tops[class], lacking = top, append(lacking, top)
		}
		for _, top := range distinct(lacking) {
			users[top]++
		}
	}
	pervasive := map[string]bool{}
	for top, count := range users {
		pervasive[top] = count >= few && 2*count >= sampled
	}
	return pervasive
}

// missingTop guesses the top package of an absent library: the shortest start of
// the name under which the graph has nothing, and no longer than a project's name.
func (e *Evidence) missingTop(pkg string) string {
	segments := strings.Split(pkg, "/")
	length := 1
	if isTopLevelDomain(segments[0]) {
		length++
	}
	for length < sameProject && length < len(segments) && e.present().prefixes[strings.Join(segments[:length], "/")] {
		length++
	}
	return strings.Join(segments[:min(length, len(segments))], "/")
}

// ownersOf returns the libraries that have a package, but for its guests.
func (e *Evidence) ownersOf(pkg string) []*library {
	p := e.present()
	return p.owners.get(pkg, func() []*library {
		return slices.DeleteFunc(slices.Clone(p.byPackage[pkg]), func(l *library) bool { return e.isGuest(l, pkg) })
	})
}

// isGuest reports whether a library only adds a few classes to the package of an absent one, to extend what is private there.
func (e *Evidence) isGuest(holder *library, pkg string) bool {
	const share = 20
	source := holder.jar.source
	if holder.Group == "" || holder.name.resemblance(e.packageName(pkg)).score > 0 {
		return false
	}
	count, extends := 0, false
	for i, name := range source.Classes {
		if name.PackageText() != pkg {
			continue
		}
		if count++; count*share > len(source.Classes) {
			return false
		}
		if c, err := source.Content.Class(i); err == nil && c.Super != 0 && c.Super.PackageText() == pkg {
			extends = extends || !e.graph.Lookup(holder.jar.loader, c.Super).Found()
		}
	}
	return extends
}
