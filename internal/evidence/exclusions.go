package evidence

import (
	"slices"

	"github.com/cldoctor/cldoctor/internal/format/pom"
	"github.com/cldoctor/cldoctor/model"
)

// excluder returns the title of the library that keeps another out, or nothing for the user's build.
func (e *Evidence) excluder(absent model.Coordinates) (by string, excluded bool) {
	if e.graph.Resolved || matches(e.build.everywhere, absent) {
		return "", true
	}
	by, excluded = e.exclusions()[moduleOf(absent)]
	return by, excluded
}

// findExclusions resolves the deployment from its top as Maven does, where the
// nearest path to a library decides what is excluded below it. It returns who
// excludes each library that no path brings in.
func (e *Evidence) findExclusions() map[model.Coordinates]string {
	excluders, reached := map[model.Coordinates]string{}, map[model.Coordinates]bool{}
	var queue []*need
	managed := map[model.Coordinates][]model.Coordinates{}
	for _, l := range e.present().libraries {
		if p := l.project(); p != nil && e.isApplication(l) {
			for _, d := range p.Managed {
				managed[moduleOf(d.Coordinates)] = append(managed[moduleOf(d.Coordinates)], d.Exclusions...)
			}
		}
	}
	add := func(dependencies []pom.Dependency, by string, through *need) {
		for _, d := range dependencies {
			module := moduleOf(d.Coordinates)
			if !d.Required() || reached[module] {
				continue
			}
			if x := through.excluding(module); x != nil {
				if _, known := excluders[module]; !known || x.by == "" {
					excluders[module] = x.by
				}
				continue
			}
			reached[module] = true
			delete(excluders, module)
			// A step of its own puts the user's exclusions down to the user.
			users := &need{Dependency: pom.Dependency{Exclusions: slices.Concat(e.build.below[module], managed[module])}, through: through}
			queue = append(queue, &need{Dependency: d, by: by, through: users})
		}
	}
	add(e.build.direct, "", nil)
	for _, l := range e.present().libraries {
		if e.isApplication(l) {
			add(l.dependencies(), "", nil)
		}
	}
	for _, l := range e.tops() {
		queue = append(queue, &need{Dependency: pom.Dependency{Coordinates: l.Coordinates, Classifier: l.classifier}})
	}
	for i := 0; i < min(len(queue), mostNeeds); i++ { //nolint:intrange // the loop adds to it
		if p, title := e.shipped(queue[i].Dependency); p != nil {
			add(p.Dependencies, title, queue[i])
		}
	}
	return excluders
}

// shipped returns the project of a dependency that is present, or that has no classes and so leaves no trace.
func (e *Evidence) shipped(d pom.Dependency) (*pom.Project, string) {
	if l := e.present().find(d); l != nil {
		return l.project(), l.title
	}
	if classes := e.repositories().classesOf(d.Coordinates, d.Classifier); d.NoJar || classes != nil && len(classes) == 0 {
		return e.projectOf(d.Coordinates), titleOf(d.Coordinates)
	}
	return nil, ""
}

// tops returns the libraries that nothing is known to bring in.
func (e *Evidence) tops() []*library {
	brought, seen := map[*library]bool{}, map[*pom.Project]bool{nil: true}
	var bring func([]pom.Dependency)
	bring = func(dependencies []pom.Dependency) {
		for _, d := range dependencies {
			if !d.Required() {
				continue
			}
			if l := e.present().find(d); l != nil {
				brought[l] = true
			} else if p, _ := e.shipped(d); !seen[p] && len(seen) < mostNeeds {
				seen[p] = true
				bring(p.Dependencies)
			}
		}
	}
	bring(e.build.direct)
	for _, l := range e.present().libraries {
		bring(l.dependencies())
	}
	return slices.DeleteFunc(slices.Clone(e.present().libraries), func(l *library) bool { return brought[l] || e.isApplication(l) })
}

// isApplication reports whether a library's POM is the user's: that of own code, or of the archive around it.
func (e *Evidence) isApplication(l *library) bool {
	return l.isUsers() || l.jar.element.Own && !l.merged && !l.downloaded || e.wrapsOwnCode(l.jar)
}

// wrapsOwnCode reports whether a jar is the launcher around the application, as a Boot jar's top level is.
func (e *Evidence) wrapsOwnCode(outer *jar) bool {
	return !isNested(outer.source) && slices.ContainsFunc(e.jars, func(j *jar) bool {
		return j.element.Own && isNested(j.source) && j.source.File == outer.source.File
	})
}
