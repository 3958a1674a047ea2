package evidence

import (
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/model"
)

// IsOwn reports whether a class is the user's own code: not a library that was
// merged into the application, nor a published one that is run as a program.
// With no class, it answers for the source's resources.
func (e *Evidence) IsOwn(source *model.Source, class model.Name) bool {
	j := e.jarOf[source]
	switch {
	case j == nil || !j.element.Own:
		return false
	case len(j.element.OwnClasses) > 0:
		return j.element.OwnClasses.Match(class)
	case j.Size() == 0:
		return true
	case j.whole().downloaded:
		return false
	case class == 0:
		return true
	}
	part := j.parts().of(class)
	return part == nil || part.isUsers()
}

// isUsers reports whether a part of an application is a module of the user's build: its group starts the main class's name.
func (l *library) isUsers() bool {
	group := strings.ReplaceAll(l.Group, ".", "/")
	return l.merged && group != "" && l.jar.element.Own && slices.ContainsFunc(l.jar.homes(), func(home string) bool { return within(home, group) })
}

func (e *Evidence) homesOf(j *jar) []string {
	var entries, components []string
	for _, root := range e.graph.Roots {
		if _, held := j.source.Find(root.Class); !held || root.Kind == model.OptionalRoot || root.Kind == model.MadeRoot {
			continue
		}
		if root.Kind == model.ComponentRoot {
			components = append(components, root.Class.PackageText())
		} else {
			entries = append(entries, root.Class.PackageText())
		}
	}
	homes := entries
	if len(homes) == 0 {
		homes = components
	}
	if j.described {
		homes = append(homes, strings.ReplaceAll(j.stated.Group, ".", "/"))
	}
	slices.Sort(homes)
	return slices.Compact(homes)
}

// How many leading names two packages share: com.acme, and com.acme.shop.
const (
	sameOrganisation = 2
	sameProject      = 3
)

// nearness says how close a package is to the jar's own code. All is close where that is not known.
func (j *jar) nearness(pkg string) int {
	if len(j.homes()) == 0 || pkg == "" {
		return sameOrganisation
	}
	segments, nearest := strings.Split(pkg, "/"), 0
	for _, home := range j.homes() {
		if within(pkg, home) {
			return sameProject
		}
		names := strings.Split(home, "/")
		shared := commonLength(segments, names)
		if shared > 0 && !isTopLevelDomain(names[0]) {
			shared++
		}
		if isCodeHost(names) {
			shared--
		}
		nearest = max(nearest, shared)
	}
	return nearest
}

// isMerged reports whether a jar shows signs of other libraries: their POMs or,
// in an application, packages that are named after another organisation.
func (j *jar) isMerged() bool {
	if len(j.source.Embeds) > 0 {
		return true
	}
	if !j.element.Own {
		return false
	}
	foreign := map[string]bool{}
	for pkg := range j.packages() {
		if segments := strings.Split(pkg, "/"); len(segments) > sameOrganisation && j.nearness(pkg) < sameOrganisation {
			foreign[segments[0]+"/"+segments[1]] = true
		}
	}
	// Where the main class names no organisation, one of them may be the user's.
	named := slices.ContainsFunc(j.homes(), func(home string) bool { return strings.Contains(home, "/") })
	return len(foreign) > 1 || len(foreign) == 1 && named
}
