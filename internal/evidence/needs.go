package evidence

import (
	"slices"
	"sync"

	"github.com/cldoctor/cldoctor/internal/format/pom"
	"github.com/cldoctor/cldoctor/model"
)

// need is a dependency that a library was compiled with.
type need struct {
	pom.Dependency
	// by is the title of the library that declares it; empty for the user's build.
	by string
	// through is the need that brings it in; nil for a direct one.
	through *need
	// present is nil if the graph has no version of it.
	present *library
	name    *libraryName
	// classes are those of the declared version; nil if no repository has its jar.
	classes func() listing
}

func (e *Evidence) newNeed(d pom.Dependency, by string, through *need) *need {
	classes := sync.OnceValue(func() listing { return e.repositories().classesOf(d.Coordinates, d.Classifier) })
	return &need{d, by, through, e.present().find(d), e.nameOf(d.Coordinates), classes}
}

// mostNeeds is several times what the largest frameworks bring in.
const mostNeeds = 2000

// needsOf lists what a library declares and then what that requires, the nearest first, as Maven resolves it.
func (e *Evidence) needsOf(l *library) []*need {
	type key struct {
		module     model.Coordinates
		classifier string
	}
	var needs []*need
	seen := map[key]bool{{moduleOf(l.Coordinates), ""}: true}
	add := func(d pom.Dependency, by string, through *need) {
		if k := (key{moduleOf(d.Coordinates), d.Classifier}); !seen[k] && len(needs) < mostNeeds && through.excluding(d.Coordinates) == nil {
			seen[k] = true
			needs = append(needs, e.newNeed(d, by, through))
		}
	}
	for _, d := range l.dependencies() {
		if d.Scope != "test" {
			add(d, l.title, nil)
		}
	}
	for i := 0; i < len(needs); i++ { //nolint:intrange // the loop adds to it
		n := needs[i]
		if !n.Required() && n.present == nil {
			continue
		}
		p, by := e.projectOf(n.Coordinates), titleOf(n.Coordinates)
		if p == nil && n.present != nil {
			p, by = n.present.project(), n.present.title
		}
		if p == nil {
			continue
		}
		for _, d := range p.Dependencies {
			if d.Required() {
				add(d, by, n)
			}
		}
	}
	return slices.DeleteFunc(needs, func(n *need) bool { return n.NoJar })
}

// excluding returns the declaration on the way to here that keeps a library out; nil if none does.
func (n *need) excluding(c model.Coordinates) *need {
	for ; n != nil; n = n.through {
		if matches(n.Exclusions, c) {
			return n
		}
	}
	return nil
}

func matches(exclusions []model.Coordinates, c model.Coordinates) bool {
	return slices.ContainsFunc(exclusions, func(pattern model.Coordinates) bool {
		return (pattern.Group == "*" || pattern.Group == c.Group) && (pattern.Artifact == "*" || pattern.Artifact == c.Artifact)
	})
}
