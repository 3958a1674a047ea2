// Package evidence answers one question about a reference that fails: is this
// deployment what the code was built for? It reads what libraries declare, in
// their POMs, module descriptors and OSGi manifests, and only when it is asked.
package evidence

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sourcegraph/conc"

	"github.com/cldoctor/cldoctor/internal/format/pom"
	"github.com/cldoctor/cldoctor/internal/gate/buildfile"
	"github.com/cldoctor/cldoctor/model"
)

// Reference is one that fails.
type Reference struct {
	// From refers. It is zero where a file in Source names Class, or else the user does.
	From   model.Name
	Source *model.Source
	Class  model.Name
	// Target holds Class; it is nil if that is absent, or the platform's.
	Target                   *model.Source
	OnPlatform, MissingClass bool
}

// Verdict says whether the deployment differs from what the referrer was built for.
type Verdict struct {
	Differs bool
	// Excluded says that the user's build leaves the dependency out on purpose. Differs is then false.
	Excluded bool
	// Usual says that libraries keep such code for other platforms, so it matters only if it runs.
	Usual bool
	// Vouched says that a published library is known to work with the referrer, although this fails.
	Vouched bool
	// Dependency is the library concerned, as it was declared, if that is known.
	Dependency model.Coordinates
	// Reason is one clause for the report. It holds text from the inputs.
	Reason string
}

// Evidence is what the libraries of one graph declare. It is safe for concurrent use.
type Evidence struct {
	*Run
	graph *model.Graph
	jars  []*jar
	jarOf map[*model.Source]*jar

	repositories func() *Repositories
	present      func() *presence
	absent       func() []*need
	versioned    func() []versioned
	neighbours   memo[string, []*library]
	families     memo[*library, []*library]
	verdicts     memo[question, Verdict]
	exclusions   func() map[model.Coordinates]string
}

// Run is what the graphs of one run share, so that a jar or a POM is read once.
type Run struct {
	named    *Repositories
	build    *build
	contents memo[*model.Source, *contents]
	projects memo[resolution, *pom.Project]
	names    memo[model.Coordinates, *libraryName]
	packages memo[string, *packageName]
}

// NewRun reads nothing yet. The repositories and the build info may be nil.
func NewRun(repositories *Repositories, declared *buildfile.Info) *Run {
	return &Run{named: repositories, build: newBuild(declared)}
}

// Of returns the evidence for a graph.
func (r *Run) Of(g *model.Graph) *Evidence {
	e := &Evidence{Run: r, graph: g, jarOf: map[*model.Source]*jar{}}
	for _, l := range g.AllLoaders() {
		for i := range l.Path {
			if element := &l.Path[i]; e.jarOf[element.Source] == nil {
				j := e.newJar(l, element)
				e.jars, e.jarOf[element.Source] = append(e.jars, j), j
			}
		}
	}
	e.repositories = sync.OnceValue(func() *Repositories { return e.withEnclosing(r.named) })
	e.present = sync.OnceValue(e.takeStock)
	e.absent = sync.OnceValue(e.listAbsent)
	e.versioned = sync.OnceValue(e.listVersioned)
	e.exclusions = sync.OnceValue(e.findExclusions)
	return e
}

// Of returns itself for its own graph, and new evidence for another.
func (e *Evidence) Of(g *model.Graph) *Evidence {
	if g == e.graph {
		return e
	}
	return e.Run.Of(g)
}

// ReadAhead reads on another core what the first missing class will ask for, while the graph is being linked.
// The function that it returns ends that.
func (e *Evidence) ReadAhead() (stop func()) {
	var stopped atomic.Bool
	var reading conc.WaitGroup
	reading.Go(func() {
		for _, j := range e.jars {
			if stopped.Load() {
				return
			}
			j.parts()
			j.whole().project()
		}
		e.absent()
		e.versioned()
	})
	return func() {
		stopped.Store(true)
		_ = reading.WaitAndRecover() // whoever needs the same value panics too, and reports it
	}
}

// withEnclosing adds the repositories that the inputs lie in.
func (e *Evidence) withEnclosing(r *Repositories) *Repositories {
	if r == nil {
		return nil
	}
	for _, j := range e.jars {
		if l, found := r.repositoryAround(j.source); found {
			r = r.with(l)
		}
	}
	return r
}

// Counts returns the number of jars for which a POM is at hand, and of all jars with classes.
func (e *Evidence) Counts() (withPOM, jars int) {
	for _, j := range e.jars {
		if j.Size() == 0 || len(j.source.Classes) == 0 {
			continue
		}
		jars++
		if e.hasPOM(j) {
			withPOM++
		}
	}
	return withPOM, jars
}

// hasPOM parses none, since every check asks. An application's POM need not be named after its file.
func (e *Evidence) hasPOM(j *jar) bool {
	return j.embedsPOM(j.stated) || e.build.knows(j.stated) ||
		slices.ContainsFunc(j.source.Embeds, j.embedsPOM) && (j.element.Own || e.wrapsOwnCode(j)) ||
		e.repositories().hasPOM(j.whole().Coordinates)
}
