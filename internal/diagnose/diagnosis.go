// Package diagnose joins contested classes and link faults: which conflict causes
// which failure, how severe that is, and which change cures it.
package diagnose

import (
	"context"
	"slices"
	"sync"

	"github.com/sourcegraph/conc"
	"github.com/sourcegraph/conc/iter"

	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// Settings are what a diagnosis takes from the options and the config.
type Settings struct {
	Jobs int
	// Runs reports whether a rule is switched on.
	Runs func(rule string) bool
	// Inert are the resources that no code reads.
	Inert []string
}

// Diagnosis is all that is wrong with one graph.
type Diagnosis struct {
	Conflicts []*Conflict
	// Uncaused has the failures that no conflict or defect explains.
	Uncaused []*Failure
	// OfDefects has those that need a class which a model.Defect names.
	OfDefects map[model.Name][]*Failure

	*conflicts
	Settings
	ctx context.Context
	// known has every fault of any order, reported or not, and whether it is thrown.
	known map[link.Identity]bool
	// explained has the classes of the defects that are reported.
	explained symbol.Set
	packages  func() map[string]bool
	poms      func() []embeddedPOM
}

// Failure is a fault with its consequence.
type Failure struct {
	*link.Fault
	link.Outcome
	Severity model.Severity
	// Cure is the hidden source that has what is needed, if one does.
	Cure *Party
	// Order is the source that must be listed first for it to fail; nil for the order at hand.
	Order *model.Source
	// Optional says that a library refers to a package which nothing has.
	Optional bool
	// Rule reports it, if it is Uncaused.
	Rule string
}

// New diagnoses a graph whose survey is at hand.
func New(ctx context.Context, g *model.Graph, survey *link.Survey, settings Settings) *Diagnosis {
	var preparing conc.WaitGroup
	defer preparing.Wait()
	if settings.Jobs > 1 {
		preparing.Go(survey.PrepareTrials)
	}
	d := &Diagnosis{conflicts: findConflicts(g, survey), Settings: settings, ctx: ctx, known: map[link.Identity]bool{}, OfDefects: map[model.Name][]*Failure{}}
	d.Conflicts, d.packages, d.poms = d.all, sync.OnceValue(d.shippedPackages), sync.OnceValue(d.embeddedPOMs)
	for _, defect := range Defects(g) {
		for _, name := range defect.Classes {
			d.OfDefects[name] = nil
			if d.Runs(d.RuleOf(defect)) {
				d.explained.Add(name)
			}
		}
	}
	iter.Iterator[*Conflict]{MaxGoroutines: settings.Jobs}.ForEach(d.Conflicts, func(c **Conflict) { d.compare(*c) })

	d.attribute(survey, nil)
	for _, source := range d.otherOrders() {
		if ctx.Err() != nil {
			break
		}
		d.attribute(survey.With(d.listingFirst(source)...), source)
	}
	return d
}

// listingFirst supposes a file system that lists the source first.
func (d *Diagnosis) listingFirst(source *model.Source) (changes []model.Change) {
	for _, l := range d.graph.Loaders {
		if l.ElementOf(source) != nil {
			changes = append(changes, model.Change{Kind: model.ListingFirst, Loader: l, Source: source})
		}
	}
	return changes
}

// isNews reports whether a fault is new, or newly thrown.
func (d *Diagnosis) isNews(f *link.Fault, outcome link.Outcome) bool {
	wasThrown, known := d.known[f.Identity]
	return !known || !wasThrown && thrown(outcome)
}

// otherOrders returns the sources that could win, and with another outcome, if listed earlier.
func (d *Diagnosis) otherOrders() (sources []*model.Source) {
	for _, c := range d.Conflicts {
		for _, source := range c.contenders() {
			if !slices.Contains(sources, source) {
				sources = append(sources, source)
			}
		}
	}
	return sources
}

func (c *Conflict) contenders() []*model.Source {
	if c.Difference == model.Identical {
		return nil
	}
	return c.rivals
}

// Defects returns those of the graph and of its sources, each with its loader and sources.
func Defects(g *model.Graph) []model.Defect {
	defects := slices.Clone(g.Defects)
	for _, l := range g.Loaders {
		for _, e := range l.Path {
			for _, defect := range e.Source.Defects {
				if !e.Provided {
					defect.Loader, defect.Sources = l, []*model.Source{e.Source}
					defects = append(defects, defect)
				}
			}
		}
	}
	return defects
}

func thrown(o link.Outcome) bool { return o.Reachable && !o.Caught }

// attribute files each fault that is new, or newly thrown, under its cause.
func (d *Diagnosis) attribute(survey *link.Survey, order *model.Source) {
	causes := causeFinder{d, survey, map[Party]*link.Supposition{}, false}
	for _, fault := range survey.Faults {
		outcome := survey.Outcome(fault)
		if !d.isNews(fault, outcome) {
			continue
		}
		f := &Failure{Fault: fault, Outcome: outcome, Order: order}
		_, known := d.known[f.Identity]
		d.known[f.Identity] = thrown(f.Outcome)
		_, ofDefect := d.OfDefects[f.Class]
		f.Optional = f.Kind == link.MissingClass && !f.Own && !ofDefect && !d.hasPackage(f.Class) && !d.breaksRoot(f)
		var cause *Conflict
		if !f.Optional {
			cause = causes.find(f)
		}
		if cause == nil && !ofDefect && d.expected(f) {
			continue
		}
		f.Severity = d.severity(f)
		if cause != nil && !d.Runs(cause.Rule()) {
			cause = causeFinder{d, survey, causes.suppositions, true}.find(f)
		}
		switch {
		case cause != nil:
			cause.Failures = with(cause.Failures, f, known)
		case d.explained.Has(f.Class):
			d.OfDefects[f.Class] = with(d.OfDefects[f.Class], f, known)
		default:
			f.Rule = d.ruleFor(f)
			d.Uncaused = with(d.Uncaused, f, known)
		}
	}
}

// with adds a failure, in place of its milder form if it was known.
func with(failures []*Failure, f *Failure, known bool) []*Failure {
	if known {
		failures = slices.DeleteFunc(failures, func(other *Failure) bool { return other.Identity == f.Identity })
	}
	return append(failures, f)
}

// Hiding returns a loader that has the missing class and that the caller cannot see.
func (d *Diagnosis) Hiding(f *Failure) (Party, bool) {
	for _, l := range d.graph.Loaders {
		if copies := d.graph.Copies(l, f.Class); len(copies) > 0 && l.Name != f.Loader {
			return Party{l, copies[0].Source}, true
		}
	}
	return Party{}, false
}
