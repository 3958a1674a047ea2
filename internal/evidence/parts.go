package evidence

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/format/pom"
	"github.com/cldoctor/cldoctor/model"
)

// parts says which library each class of a merged jar came from.
type parts struct {
	// named are those whose coordinates are known.
	named []*library
	// byClass is certain, and byPackage goes by names.
	byClass   map[model.Name]*library
	byPackage map[string]*library
	// hasAnonymous says that some packages are of libraries that could not be named.
	hasAnonymous bool
}

// of returns nil for a class of the jar's own.
func (p *parts) of(class model.Name) *library {
	return cmp.Or(p.byClass[class], p.byPackage[class.PackageText()])
}

// partsOf takes a jar apart, unless it is a library with a POM of its own, which then speaks for all that it holds.
func (e *Evidence) partsOf(j *jar) *parts {
	p := &parts{byClass: map[model.Name]*library{}, byPackage: map[string]*library{}}
	if j.Size() == 0 || !j.isMerged() {
		return p
	}
	for _, c := range j.embeds() {
		p.named = append(p.named, e.newPart(j, c))
	}
	if j.whole().downloaded || j.described && !j.element.Own {
		for _, part := range p.named {
			part.project = func() *pom.Project { return nil }
		}
		return p
	}
	r := e.repositories()
	var unlisted []*library
	for _, part := range p.named {
		if classes := r.classesOf(part.Coordinates, ""); classes != nil {
			p.claim(part, classes)
		} else if !part.isUsers() {
			unlisted = append(unlisted, part)
		}
	}
	for _, pkg := range slices.Sorted(maps.Keys(j.packages())) {
		class := j.packages()[pkg]
		if p.byClass[class] != nil || j.nearness(pkg) >= sameProject {
			continue
		}
		if c, classes := r.origin(j, class); classes != nil {
			part := e.newPart(j, c)
			p.claim(part, classes)
			p.named = append(p.named, part)
		} else if part := namesake(unlisted, parsePackage(pkg)); part != nil {
			p.byPackage[pkg] = part
		} else if j.element.Own && j.nearness(pkg) < sameOrganisation {
			part = e.newPart(j, model.Coordinates{})
			part.title = strings.ReplaceAll(pkg, "/", ".") + " in " + j.source.ShortName()
			p.byPackage[pkg], p.hasAnonymous = part, true
		}
	}
	return p
}

func (e *Evidence) newPart(j *jar, c model.Coordinates) *library {
	part := e.newLibrary(j, c, func() *pom.File {
		if file := e.repositories().pom(c); file != nil {
			return file
		}
		return j.embeddedPOM(c)
	})
	part.merged = true
	return part
}

func (p *parts) claim(part *library, classes listing) {
	for _, class := range part.jar.source.Classes {
		if p.byClass[class] == nil && classes.has(class) {
			p.byClass[class] = part
		}
	}
}

// namesake returns the library that a package is named after; nil if there is none, or if the version is in doubt.
func namesake(libraries []*library, pkg *packageName) (best *library) {
	var top likeness
	scores := map[string]int{} // the best for each version
	for _, l := range libraries {
		like := l.name.resemblance(pkg)
		if !like.plausible || like.relocated || (!like.anchored || pkg.relocation > 0) && !like.strict {
			continue
		}
		if best == nil || like.score > top.score {
			best, top = l, like
		}
		scores[l.Version] = max(scores[l.Version], like.score)
	}
	for version, score := range scores {
		// Where only the group fits, a word that is missing says little.
		if version != best.Version && (score == top.score || !top.specific && score == top.score-1) {
			return nil
		}
	}
	return best
}

// mostOpened bounds the jars that are tried as the origin of one package.
const mostOpened = 64

// origin finds the release that a class was merged from, by the names and sizes of all its classes.
func (r *Repositories) origin(j *jar, class model.Name) (best model.Coordinates, classes listing) {
	// Merging leaves most classes as they are. A neighbouring version has fewer in common.
	bestShare, opened := 0.9, 0
	for _, s := range r.all() {
		for _, c := range s.modulesLike(class.PackageText()) {
			for _, jar := range slices.Backward(s.jars(c)) {
				if opened == mostOpened || jar.size >= j.Size() {
					continue
				}
				opened++
				if candidate := r.classesAt(jar.path); candidate.has(class) {
					if share := j.shareOf(candidate); share > bestShare {
						best, classes, bestShare = jar.Coordinates, candidate, share
					}
				}
			}
			if classes != nil {
				return best, classes
			}
		}
	}
	return best, nil
}

// modulesLike returns the libraries that may hold a package, the likeliest first.
func (s *store) modulesLike(pkg string) []model.Coordinates {
	// A library has hundreds of packages, whose deeper names say nothing of its own.
	const telling = 4
	segments := strings.Split(pkg, "/")
	top := strings.Join(segments[:min(len(segments), telling)], "/")
	return s.alike.get(top, func() []model.Coordinates { return s.findModulesLike(top) })
}

func (s *store) findModulesLike(pkg string) []model.Coordinates {
	segments := strings.Split(pkg, "/")
	hints := slices.DeleteFunc(segments[:min(len(segments), 3)], func(word string) bool { return len(word) < 3 || isTopLevelDomain(word) })
	var modules []model.Coordinates
	scores, name := map[model.Coordinates]int{}, parsePackage(pkg)
	for _, group := range s.groupsLike(hints) {
		for _, artifact := range s.artifacts(group) {
			c := model.Coordinates{Group: group, Artifact: artifact}
			if like := parseLibrary(c).resemblance(name); like.plausible && !like.relocated {
				modules, scores[c] = append(modules, c), like.score
			}
		}
	}
	slices.SortStableFunc(modules, func(a, b model.Coordinates) int { return scores[b] - scores[a] })
	return modules
}

// shareOf returns the share of the classes that the jar has at the same size.
func (j *jar) shareOf(classes listing) float64 {
	same := 0
	for i, class := range j.source.Classes {
		if size, found := classes[class.String()]; found && size == j.ClassSize(i) {
			same++
		}
	}
	return float64(same) / float64(len(classes))
}
