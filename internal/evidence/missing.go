package evidence

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/format/pom"
	"github.com/cldoctor/cldoctor/model"
)

// judgeMissing is for a class that is absent. One that the referrer can do without still counts if another library requires it.
func (e *Evidence) judgeMissing(referrer *library, class model.Name) Verdict {
	if holder, absent := e.standIn(referrer, class); holder != nil {
		return asShipped(absent.Coordinates, "%s stands in for %s, and was built with %s", holder.title, absent.Artifact, referrer.title)
	}
	v := e.weigh(referrer, class)
	if !v.Differs {
		if other, _ := e.byOtherPOM(referrer, class); other.Differs {
			return other
		}
		// A library may be excluded in favour of another that has since moved to jakarta.
		if _, optional := declaredOptional(referrer, class); !optional {
			if other, _ := e.byNamespace(referrer, class); other.Differs {
				return other
			}
		}
	}
	return v
}

// weigh tries the kinds of evidence from the firmest down.
func (e *Evidence) weigh(referrer *library, class model.Name) Verdict {
	for _, try := range []func(*library, model.Name) (Verdict, bool){
		e.byContents, e.byPackage, e.byOptionalImport, e.byNamespace, e.byFamily, e.byDeclaration, e.byPlatform,
		e.byOtherVersion, e.byOtherPOM, e.byInternals, e.byElimination, e.bySpread,
	} {
		if v, decided := try(referrer, class); decided {
			return v
		}
	}
	if referrer.project() == nil {
		return asShipped(unknown, "nothing has the package %s, and no POM of %s is at hand", packageOf(class), referrer.title)
	}
	return asShipped(unknown, "%s declares no dependency that has %s", referrer.title, packageOf(class))
}

func packageOf(class model.Name) string {
	return cmp.Or(strings.ReplaceAll(class.PackageText(), "/", "."), class.String())
}

// byContents looks into the jars that the referrer was built with, where a repository has them.
func (e *Evidence) byContents(referrer *library, class model.Name) (Verdict, bool) {
	for _, n := range referrer.needs() {
		if !e.holds(n, class) {
			continue
		}
		// Another library may stand in for an absent one, so its package decides.
		if n.present == nil && !n.Required() && len(e.present().byPackage[class.PackageText()]) > 0 {
			break
		}
		return e.judgeNeed(referrer, n, class), true
	}
	return Verdict{}, false
}

// judgeNeed is for a class that is taken to belong to a dependency.
func (e *Evidence) judgeNeed(referrer *library, n *need, class model.Name) Verdict {
	if n.present == nil {
		return e.judgeAbsent(n)
	}
	if _, unseen := n.present.jar.source.Find(class); unseen {
		if !n.Required() {
			return e.judgeAbsent(n)
		}
		return differs(n.Coordinates, "%s requires %s, which its loader does not see", n.by, n.Coordinates)
	}
	if n.through == nil {
		return compare(referrer, n.present)
	}
	return differs(n.Coordinates, "%s declares %s, and %s is present", n.by, n.Coordinates, cmp.Or(n.present.Version, "another version"))
}

func (e *Evidence) judgeAbsent(n *need) Verdict {
	switch {
	case n.Optional:
		return asShipped(n.Coordinates, "%s declares %s optional", n.by, moduleOf(n.Coordinates))
	case !n.Required():
		return asShipped(n.Coordinates, "%s declares %s %s", n.by, moduleOf(n.Coordinates), n.Scope)
	}
	// What an excluded library would have brought goes with it.
	for step := n; step != nil && step.present == nil; step = step.through {
		by, excluded := e.excluder(step.Coordinates)
		if !excluded {
			continue
		}
		v := asShipped(n.Coordinates, "%s excludes %s, which %s requires", cmp.Or(by, "the build"), moduleOf(step.Coordinates), step.by)
		v.Excluded = by == ""
		return v
	}
	return differs(n.Coordinates, "%s requires %s, which is absent", n.by, n.Coordinates)
}

// holdersFor returns the libraries that have a missing class's package, and so might have had it. Several
// standards share a package of javax, so one that has moved to jakarta is not put down to those that are left.
func (e *Evidence) holdersFor(referrer *library, class model.Name) []*library {
	holders, pkg := e.ownersOf(class.PackageText()), e.packageName(class.PackageText())
	if e.twinOf(referrer, class) != 0 && !slices.ContainsFunc(holders, func(l *library) bool { return l.name.resemblance(pkg).plausible }) {
		return nil
	}
	return holders
}

// byPackage is for a class whose package some library has.
func (e *Evidence) byPackage(referrer *library, class model.Name) (Verdict, bool) {
	holders := e.holdersFor(referrer, class)
	// The unnamed package is nobody's, and code outside it cannot be compiled against it.
	if len(holders) == 0 || class.PackageText() == "" && !slices.Contains(holders, referrer) {
		return Verdict{}, false
	}
	// Two libraries may share a package, so an absent one may fit better than those that have it.
	n := e.likeliest(referrer.needs(), class)
	if n != nil && (n.present != nil && slices.Contains(holders, n.present) || n.present == nil && e.sharesPackage(referrer, n, holders, class)) {
		return e.judgeNeed(referrer, n, class), true
	}
	var verdicts []Verdict
	for _, holder := range holders {
		if _, unseen := holder.jar.source.Find(class); unseen {
			if v, optional := declaredOptional(referrer, class); optional {
				return v, true
			}
			return differs(holder.Coordinates, "%s has it, out of the sight of %s", holder.title, referrer.title), true
		}
		v := compare(referrer, holder)
		if v.Differs {
			return v, true
		}
		verdicts = append(verdicts, v)
	}
	if v, decided := e.byOtherPOM(referrer, class); decided {
		return v, true
	}
	// No other jar has the rest of a package that shading has renamed.
	if referrer.project() == nil && !referrer.merged && e.packageName(class.PackageText()).relocation == 0 {
		return differs(unknown, "%s has the package %s without this class", holders[0].title, packageOf(class)), true
	}
	return verdicts[0], true
}

// standIn returns a library of another project that has the package of an absent dependency, and that requires the referrer.
// Its makers have put the two together, and left out what they do not use.
func (e *Evidence) standIn(referrer *library, class model.Name) (*library, *need) {
	pkg, holders := e.packageName(class.PackageText()), e.ownersOf(class.PackageText())
	for _, n := range referrer.needs() {
		if len(holders) == 0 || n.present != nil || n.through != nil || !n.name.isNamesake(pkg) {
			continue
		}
		for _, holder := range holders {
			d, declared := holder.declaration(referrer)
			_, unseen := holder.jar.source.Find(class)
			if declared && !unseen && (d.Version == "" || referrer.isExactly(d)) && holder.isPublished() && !holder.isSibling(referrer) {
				return holder, n
			}
		}
	}
	return nil, nil
}

// sharesPackage reports whether an absent dependency is a likelier home of a class than the libraries that have its package.
func (e *Evidence) sharesPackage(referrer *library, n *need, holders []*library, class model.Name) bool {
	pkg := e.packageName(class.PackageText())
	return !slices.ContainsFunc(holders, func(holder *library) bool {
		return compare(referrer, holder).Differs && holder.name.resemblance(pkg).score >= n.name.resemblance(pkg).score
	})
}

// byDeclaration goes by the names of the referrer's dependencies.
func (e *Evidence) byDeclaration(referrer *library, class model.Name) (Verdict, bool) {
	if n := e.likeliest(referrer.needs(), class); n != nil {
		return e.judgeNeed(referrer, n, class), true
	}
	if module, _ := requirementFor(referrer, class); module != "" && !referrer.merged && !e.ofPlatform(class) && !e.hasModule(module, class) {
		return differs(unknown, "%s requires the module %s", referrer.title, module), true
	}
	return Verdict{}, false
}

// byOtherPOM finds an absent library that another requires, and that is sure to be the one.
func (e *Evidence) byOtherPOM(referrer *library, class model.Name) (Verdict, bool) {
	var best *need
	top, pkg := 0, e.packageName(class.PackageText())
	for _, n := range e.absent() {
		if e.holds(n, class) {
			return e.judgeAbsent(n), true
		}
		if like := n.name.resemblance(pkg); like.strict && !like.relocated && like.score > top && !e.cannotHold(n, class) &&
			!e.isReplaced(n) && !e.isUnrecognised(n) {
			best, top = n, like.score
		}
	}
	if best == nil {
		return Verdict{}, false
	}
	return e.judgeAbsent(best), true
}

// listAbsent returns what any library requires and the graph lacks.
func (e *Evidence) listAbsent() []*need {
	var absent []*need
	seen, listed := map[*pom.Project]bool{nil: true}, map[model.Coordinates]bool{}
	var visit func(p *pom.Project, by string)
	visit = func(p *pom.Project, by string) {
		if seen[p] || len(seen) > mostNeeds {
			return
		}
		seen[p] = true
		for _, d := range p.Dependencies {
			// A parent that is not at hand may have given it the scope test.
			unsure := d.Scope == "" && d.Version == "" && !p.Complete
			if !d.Required() || unsure || listed[d.Coordinates] || e.present().find(d) != nil || e.isShadedFor(p, d) {
				continue
			}
			listed[d.Coordinates] = true
			if classless, title := e.shipped(d); classless == nil && !d.NoJar {
				absent = append(absent, e.newNeed(d, by, nil))
			} else if _, excluded := e.excluder(d.Coordinates); !excluded {
				visit(classless, title)
			}
		}
	}
	for _, l := range e.present().libraries {
		visit(l.project(), l.title)
	}
	// What is absent by mistake comes first.
	rank := func(n *need) int {
		if _, excluded := e.excluder(n.Coordinates); excluded {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(absent, func(a, b *need) int { return rank(a) - rank(b) })
	return absent
}

// isShadedFor reports whether a dependency is inside another of the project's, as when a flattened POM lists both.
func (e *Evidence) isShadedFor(p *pom.Project, d pom.Dependency) bool {
	return slices.ContainsFunc(p.Dependencies, func(other pom.Dependency) bool {
		l := e.present().find(other)
		return l != nil && l.jar.hasShaded(d.Coordinates)
	})
}

// byElimination blames a required library that is absent, when no name fits the package.
func (e *Evidence) byElimination(referrer *library, class model.Name) (Verdict, bool) {
	if p := referrer.project(); p == nil || p.Unnamed || referrer.jar.parts().hasAnonymous {
		return Verdict{}, false // some suspects are not known, or may be there unrecognised
	}
	var best *need
	top, pkg := 0, e.packageName(class.PackageText())
	for _, n := range referrer.needs() {
		if n.present != nil || n.through != nil || e.cannotHold(n, class) || e.isReplaced(n) {
			continue
		}
		// A build of it with another classifier may be all that there is of it.
		if e.find(n.Coordinates) != nil {
			continue
		}
		score := max(n.name.resemblance(pkg).score, 0)
		if _, excluded := e.excluder(n.Coordinates); score == 0 && (excluded || !n.Required()) {
			continue
		}
		if best == nil || score > top || score == top && !n.Required() {
			best, top = n, score
		}
	}
	if best == nil {
		return Verdict{}, false
	}
	return e.judgeAbsent(best), true
}

// bySpread is for a library that declares nothing. An optional dependency is kept
// to a corner of a library, and one that most of its classes use is required.
func (e *Evidence) bySpread(referrer *library, class model.Name) (Verdict, bool) {
	if referrer.project() != nil || referrer.merged || referrer.jar.source.DexVersion != 0 {
		return Verdict{}, false
	}
	top := e.missingTop(class.PackageText())
	if !referrer.jar.pervasive()[top] {
		return Verdict{}, false
	}
	return differs(unknown, "most classes of %s use %s, which is absent", referrer.title, strings.ReplaceAll(top, "/", ".")), true
}
