package evidence

import (
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/format/osgi"
	"github.com/cldoctor/cldoctor/internal/format/pom"
	"github.com/cldoctor/cldoctor/model"
)

// Library is a release that is present: a jar, or a part of a merged jar.
type Library = library

// Title is its artifact and version.
func (l *library) Title() string { return l.title }

// Source is the jar that holds it.
func (l *library) Source() *model.Source { return l.jar.source }

// IsMerged reports whether it shares that jar with others.
func (l *library) IsMerged() bool { return l.merged }

// IsMovable reports whether it has a version that the user can choose.
func (l *library) IsMovable() bool {
	return l != nil && l.Artifact != "" && l.Version != "" && !l.jar.element.Provided && (l.merged || !l.jar.element.Own || l.downloaded)
}

// Libraries returns all that are present, in path order.
func (e *Evidence) Libraries() []*Library { return e.present().libraries }

// FromBuild reports whether a build plugin described the deployment.
func (e *Evidence) FromBuild() bool { return len(e.build.entries) > 0 }

// Mismatch is the two sides of a reference that fails.
type Mismatch struct {
	// Target should have had Class, or its member; it is nil if no library that is present should.
	Caller, Target *Library
	Class          model.Name
	// Absent is the dependency that has Class, if that is known and it is not there.
	Absent model.Coordinates
}

// Sides names the libraries of a reference that got the verdict. Both are nil where a loader hides the class.
func (e *Evidence) Sides(r Reference, v Verdict) Mismatch {
	m := Mismatch{Class: r.Class}
	j := e.jarOf[r.Source]
	if j == nil || r.MissingClass && slices.ContainsFunc(e.jars, func(j *jar) bool { _, has := j.source.Find(r.Class); return has }) {
		return m
	}
	m.Caller = j.libraryOf(r.From)
	if holder := e.jarOf[r.Target]; holder != nil {
		m.Target = holder.libraryOf(r.Class)
	}
	if declared := e.find(v.Dependency); declared != nil && declared != m.Caller {
		m.Target = declared
	}
	if m.Target != nil || !r.MissingClass {
		return m
	}
	if v.Dependency.Artifact == "" {
		if at := slices.IndexFunc(m.Caller.needs(), func(n *need) bool { return e.holds(n, r.Class) }); at >= 0 {
			v.Dependency = m.Caller.needs()[at].Coordinates
		}
	}
	holders := e.holdersFor(m.Caller, r.Class)
	switch m.Target = e.find(v.Dependency); {
	case m.Target != nil:
	case v.Dependency.Artifact != "":
		m.Absent = v.Dependency
		m.Absent.Version = lowestOf(m.Absent.Version)
	case len(holders) > 0:
		m.Target = holders[max(0, slices.IndexFunc(holders, func(l *library) bool { return l != m.Caller }))]
	default:
		for _, l := range e.neighboursOf(r.Class.PackageText()) {
			if e.repositories().releaseWith(l.Coordinates, r.Class) != "" {
				m.Target = l
			}
		}
	}
	return m
}

// find returns a library that is present, at any version and with any classifier.
func (e *Evidence) find(c model.Coordinates) *library {
	for _, l := range e.present().byArtifact[c.Artifact] {
		if c.Artifact != "" && (l.Group == c.Group || l.Group == "" || c.Group == "") {
			return l
		}
	}
	return nil
}

// Asked returns the version of a library that the caller was built with; empty if that is not known.
// If the class is not zero, the range with which the caller's manifest imports its package counts too.
func (e *Evidence) Asked(caller, l *Library, class model.Name) string {
	for _, n := range caller.needs() {
		if n.present == l && n.Version != "" {
			return lowestOf(n.Version)
		}
	}
	if class == 0 || caller.merged {
		return ""
	}
	// A package's version says nothing about the jar's unless the jar keeps the two in step.
	pkg := packageOf(class)
	lowest := lowestOf(osgi.VersionOf(caller.jar.Attribute("Import-Package"), pkg))
	if lowest == "" || releaseLine(osgi.VersionOf(l.jar.Attribute("Export-Package"), pkg)) != releaseLine(l.Version) {
		return ""
	}
	for _, version := range e.versionsAtHand(l) {
		if releaseLine(version) == releaseLine(lowest) {
			return version
		}
	}
	return lowest + strings.Repeat(".0", max(0, min(2, strings.Count(l.Version, "."))-strings.Count(lowest, ".")))
}

// lowestOf returns a version as it is, and of a range the lower bound, if that belongs to it.
func lowestOf(version string) string {
	lowest, _, _ := strings.Cut(strings.Trim(version, "[])"), ",")
	if lowest = strings.TrimSpace(lowest); !plainName.MatchString(lowest) || strings.HasSuffix(lowest, "+") {
		return ""
	}
	return lowest
}

// Requests returns the versions of a library that the others declare, one for each that does.
func (e *Evidence) Requests(l *Library) (versions []string) {
	for _, other := range e.Libraries() {
		if d, declared := other.declaration(l); declared && other != l && lowestOf(d.Version) != "" {
			versions = append(versions, lowestOf(d.Version))
		}
	}
	return versions
}

// Family returns the libraries that are released together with one, itself first, whatever versions are present.
func (e *Evidence) Family(l *Library) []*Library {
	return e.families.get(l, func() []*library {
		family := []*library{l}
		for i := 0; i < len(family); i++ {
			for _, other := range e.Libraries() {
				if other.IsMovable() && family[i].isSibling(other) && !slices.Contains(family, other) &&
					(family[i].keepsStepWith(other) || other.keepsStepWith(family[i])) {
					family = append(family, other)
				}
			}
		}
		return family
	})
}

// keepsStepWith reports whether a library asks for its sibling at its own version or, with no POM, uses it and seems to.
func (l *library) keepsStepWith(sibling *library) bool {
	if d, declared := l.declaration(sibling); declared && d.Version != "" {
		return lowestOf(d.Version) == l.Version
	}
	if p := l.project(); p != nil && p.Complete || l.merged {
		return false
	}
	return l.Version == sibling.Version && l.uses(sibling) || slices.Contains(l.strays(), sibling)
}

// versionsAtHand returns those whose jar a repository has, the lowest first.
func (e *Evidence) versionsAtHand(l *library) (versions []string) {
	for _, s := range e.repositories().all() {
		for _, jar := range s.jars(moduleOf(l.Coordinates)) {
			versions = append(versions, jar.Version)
		}
	}
	slices.SortFunc(versions, pom.CompareVersions)
	return slices.Compact(versions)
}

// SameLine reports whether two versions differ in no more than their patch.
func SameLine(a, b string) bool { return releaseLine(a) == releaseLine(b) }
