package evidence

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/format/pom"
	"github.com/cldoctor/cldoctor/model"
)

// holds reports whether a repository shows that a dependency has a class. Maven
// fetches no jar of a version that lost, so then any version will do.
func (e *Evidence) holds(n *need, class model.Name) bool {
	if n.present != nil && n.present.isExactly(n.Dependency) {
		_, found := n.present.jar.source.Find(class)
		return found
	}
	if classes := n.classes(); classes != nil {
		return classes.has(class)
	}
	return n.name.resemblance(e.packageName(class.PackageText())).score > 0 && e.repositories().releaseWith(n.Coordinates, class) != ""
}

// cannotHold reports whether the declared version is at hand, and lacks the class.
func (e *Evidence) cannotHold(n *need, class model.Name) bool {
	known := n.present != nil && n.present.isExactly(n.Dependency) || n.classes() != nil
	return known && !e.holds(n, class)
}

// likeliest returns the dependency that a class's package is named after; nil if there is none.
func (e *Evidence) likeliest(needs []*need, class model.Name) (best *need) {
	pkg, name := class.PackageText(), e.packageName(class.PackageText())
	// On a tie the optional one wins.
	rank := func(n *need) int {
		switch {
		case n.present != nil:
			return 0
		case n.Required():
			return 1
		}
		return 2
	}
	top := 0
	for _, n := range needs {
		like := n.name.resemblance(name)
		if !like.plausible || like.relocated && n.present != nil || e.cannotHold(n, class) {
			continue
		}
		if n.present == nil && !like.strict && (e.isReplaced(n) || e.isUnrecognised(n)) {
			continue
		}
		if n.present != nil && n.present.jar.packages()[pkg] == 0 {
			if !like.strict || !n.present.jar.isNear(pkg) || isCompatibleUpgrade(n.Version, n.present.Version) {
				continue
			}
			// A library loses a whole package less often than an extension of it is left out.
			like.score -= oneWord
			if n.Version == "" {
				like.score = math.MinInt // nothing shows that its version is another
			}
		}
		// Optional siblings are absent as a rule, and a required one only by mistake.
		if n.present == nil && !n.Required() && !like.specific {
			like.score -= oneWord
		}
		if best == nil || cmp.Or(cmp.Compare(like.score, top), cmp.Compare(rank(n), rank(best))) > 0 {
			best, top = n, like.score
		}
	}
	return best
}

// isCompatibleUpgrade reports whether a version is a later one with the same first number, which drops no whole package.
func isCompatibleUpgrade(from, to string) bool {
	major, _, dotted := strings.Cut(from, ".")
	return dotted && major != "0" && strings.HasPrefix(to, major+".") && pom.CompareVersions(from, to) < 0
}

// isUnrecognised reports whether a dependency that seems absent may be among the nameless parts of a merged jar.
func (e *Evidence) isUnrecognised(n *need) bool {
	p := e.present()
	return p.unrecognised.get(moduleOf(n.Coordinates), func() bool {
		for pkg, holders := range p.byPackage {
			if holders[0].merged && holders[0].Artifact == "" {
				if like := n.name.resemblance(e.packageName(pkg)); like.plausible && like.anchored {
					return true
				}
			}
		}
		return false
	})
}

// isReplaced reports whether the classes of an absent dependency seem to be there under other coordinates.
func (e *Evidence) isReplaced(n *need) bool {
	p := e.present()
	return p.replaced.get(moduleOf(n.Coordinates), func() bool {
		for pkg, holders := range p.byPackage {
			name := e.packageName(pkg)
			isStranger := func(l *library) bool { return !l.name.resemblance(name).plausible }
			if n.name.isNamesake(name) && slices.ContainsFunc(holders, isStranger) {
				return true
			}
		}
		return false
	})
}
