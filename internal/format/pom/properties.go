package pom

import (
	"cmp"
	"slices"
	"strings"

	"deps.dev/util/maven"
)

// interpolate stands in for maven.Project.Interpolate, which drops a dependency
// whose version only a missing parent knows, and lets properties grow without bound.
func interpolate(p *maven.Project) {
	properties := map[string]string{}
	for _, property := range p.Properties.Properties {
		properties[property.Name] = property.Value
	}
	for name, value := range map[string]maven.String{
		"groupId": cmp.Or(p.GroupID, p.Parent.GroupID), "artifactId": p.ArtifactID, "version": cmp.Or(p.Version, p.Parent.Version),
		"parent.groupId": p.Parent.GroupID, "parent.version": p.Parent.Version,
	} {
		properties["project."+name], properties["pom."+name] = string(value), string(value)
		properties[name] = cmp.Or(properties[name], string(value))
	}
	lookup := func(name string) (string, bool) {
		value, found := properties[name]
		return value, found
	}
	for _, list := range [][]maven.Dependency{p.Dependencies, p.DependencyManagement.Dependencies} {
		for i := range list {
			d := &list[i]
			fields := []*maven.String{&d.GroupID, &d.ArtifactID, &d.Version, &d.Type, &d.Classifier, &d.Scope, (*maven.String)(&d.Optional)}
			d.Exclusions = slices.Clone(d.Exclusions)
			for j := range d.Exclusions {
				fields = append(fields, &d.Exclusions[j].GroupID, &d.Exclusions[j].ArtifactID)
			}
			for _, field := range fields {
				*field = maven.String(expand(*field, lookup))
			}
		}
	}
}

// A coordinate or a path is short, and takes few steps to spell out.
const (
	mostSubstitutions = 32
	longestValue      = 4096
)

// expand replaces each ${name}. It stops at one that is unknown, circular or too long.
func expand(text maven.String, property func(name string) (string, bool)) string {
	expanded := string(text)
	for range mostSubstitutions {
		before, rest, _ := strings.Cut(expanded, "${")
		name, after, closed := strings.Cut(rest, "}")
		if !closed {
			break
		}
		value, known := property(name)
		if !known || len(expanded)+len(value) > longestValue {
			break
		}
		expanded = before + value + after
	}
	return expanded
}
