package evidence

import (
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/model"
)

// twinOf returns a class's namesake in jakarta or javax, if the library can see one.
func (e *Evidence) twinOf(l *library, class model.Name) model.Name {
	top, rest, _ := strings.Cut(class.String(), "/")
	if other := otherNamespace[top]; other != "" {
		if twin := model.ClassName(other + "/" + rest); e.graph.Lookup(l.jar.loader, twin).Source != nil {
			return twin
		}
	}
	return 0
}

var otherNamespace = map[string]string{"javax": "jakarta", "jakarta": "javax"}

// byNamespace finds a library that was written for javax where there is only jakarta, or the reverse.
func (e *Evidence) byNamespace(referrer *library, class model.Name) (Verdict, bool) {
	twin := e.twinOf(referrer, class)
	if twin == 0 {
		return Verdict{}, false
	}
	top, rest, _ := strings.Cut(class.String(), "/")
	other := otherNamespace[top]
	api, _, _ := strings.Cut(rest, "/")
	n := e.likeliest(referrer.needs(), class)
	if n != nil && !mentions(slices.Concat(n.name.groupWords[0], n.name.words), parseWords([]string{api})[0]) {
		n = nil // all of these APIs resemble each other
	}
	if n != nil && n.present == nil {
		if v := e.judgeAbsent(n); n.Optional || v.Differs {
			return v, true
		}
	}
	// Old code cannot know jakarta at all, but new code still uses the javax that stayed in the JDK.
	if referrer.used()[other+"/"+api] || other == "jakarta" && referrer.used()[other] {
		return asShipped(unknown, "%s is written for both %s and %s", referrer.title, top, other), true
	}
	v := differs(unknown, "%s is written for %s, and there is only %s", referrer.title, packageOf(class), packageOf(twin))
	if n != nil {
		v.Dependency = n.Coordinates
	}
	return v, true
}

// byOtherVersion finds a library that the referrer uses without declaring it, and that has the class in another version.
func (e *Evidence) byOtherVersion(referrer *library, class model.Name) (Verdict, bool) {
	for _, l := range e.neighboursOf(class.PackageText()) {
		c := l.Coordinates
		if c.Version = e.repositories().releaseWith(c, class); c.Version != "" && compare(referrer, l).Differs && referrer.uses(l) {
			return differs(c, "%s has it, and %s is present", titleOf(c), l.Version), true
		}
	}
	return Verdict{}, false
}

// neighboursOf returns the libraries of a package's project and those that require one, as the binding of a facade does.
func (e *Evidence) neighboursOf(pkg string) []*library {
	return e.neighbours.get(pkg, func() (neighbours []*library) {
		name := e.packageName(pkg)
		for _, l := range e.versioned() {
			if !l.merged && l.jar.isNear(pkg) || slices.ContainsFunc(l.names, func(n *libraryName) bool { return n.isNamesake(name) }) {
				neighbours = append(neighbours, l.library)
			}
		}
		return neighbours
	})
}

// versioned is a library of which the repositories have several versions, with its name and those of what it requires.
type versioned struct {
	*library
	names []*libraryName
}

func (e *Evidence) listVersioned() (all []versioned) {
	for _, l := range e.present().libraries {
		if l.Group == "" || len(e.repositories().jarsOf(l.Coordinates)) < 2 {
			continue
		}
		names := []*libraryName{l.name}
		for _, d := range l.dependencies() {
			if d.Required() {
				names = append(names, e.nameOf(d.Coordinates))
			}
		}
		all = append(all, versioned{l, names})
	}
	return all
}

// byFamily finds libraries that are released together and are present at two versions.
func (e *Evidence) byFamily(referrer *library, class model.Name) (Verdict, bool) {
	pkg := class.PackageText()
	for _, stray := range referrer.strays() {
		if !stray.jar.isNear(pkg) && !stray.jar.spansOrganisationOf(pkg) {
			continue
		}
		if n := e.likeliest(referrer.needs(), class); n != nil && n.present == nil && n.name.resemblance(e.packageName(pkg)).strict {
			break
		}
		if v := compare(referrer, stray); v.Differs && e.repositories().classesOf(inStepWith(stray, referrer), "") == nil {
			return differs(inStepWith(stray, referrer), "%s and %s are released together, and have different versions", referrer.title, stray.title), true
		}
	}
	return Verdict{}, false
}

func inStepWith(l, other *library) model.Coordinates {
	return model.Coordinates{Group: l.Group, Artifact: l.Artifact, Version: other.Version}
}

// straysOf returns the libraries that one uses and that are named like its family, but are of another release.
// The family is the siblings that share its version, and its name is the words that they all start with.
func (e *Evidence) straysOf(l *library) (strays []*library) {
	var siblings []*library
	family, members := words(l.Artifact), 0
	for _, other := range e.present().libraries {
		name := words(other.Artifact)
		if other == l || other.Version == "" || commonLength(family, name) == 0 || l.Group != "" && other.Group != "" && l.Group != other.Group {
			continue
		}
		if other.Version == l.Version {
			family, members = family[:commonLength(family, name)], members+1
		} else if releaseLine(other.Version) != releaseLine(l.Version) {
			siblings = append(siblings, other)
		}
	}
	for _, other := range siblings {
		// Several at one version are a family of their own.
		inCompany := slices.ContainsFunc(siblings, func(third *library) bool { return third != other && third.Version == other.Version })
		isStray := members > 0 && !inCompany && commonLength(family, words(other.Artifact)) == len(family)
		// An extension that is named after its base may be the stray itself.
		if (isStray || members == 0 && strings.HasPrefix(l.Artifact, other.Artifact+"-")) && l.uses(other) {
			strays = append(strays, other)
		}
	}
	return strays
}

// releaseLine is the major and minor version.
func releaseLine(version string) string {
	numbers := strings.SplitN(version, ".", 3)
	return strings.Join(numbers[:min(len(numbers), 2)], ".")
}

// spansOrganisationOf reports whether a jar has several projects' worth of packages beside this one, as the core of a framework does.
func (j *jar) spansOrganisationOf(pkg string) bool {
	const several = 3
	segments, count := strings.Split(pkg, "/"), 0
	organisation := strings.Join(segments[:min(len(segments), sameOrganisation)], "/")
	for prefix := range j.prefixes() {
		if parentOf(prefix) == organisation {
			count++
		}
	}
	return count >= several
}

// byInternals is for the internal package of a library that is present. No extension would ship that.
func (e *Evidence) byInternals(referrer *library, class model.Name) (Verdict, bool) {
	pkg := class.PackageText()
	if !strings.HasSuffix(pkg, "/impl") && !strings.HasSuffix(pkg, "/internal") {
		return Verdict{}, false
	}
	for _, holder := range e.present().byPackage[parentOf(pkg)] {
		if v := compare(referrer, holder); v.Differs {
			return v, true
		}
	}
	return Verdict{}, false
}
