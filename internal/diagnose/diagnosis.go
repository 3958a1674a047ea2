// Package diagnose joins contested classes and link faults: which conflict causes
// which failure, how severe that is, and which change cures it.
package diagnose

import (
	"context"
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sourcegraph/conc"

	"github.com/cldoctor/cldoctor/internal/evidence"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/internal/reach"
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
	// Evidence returns what the libraries of a graph declare.
	Evidence func(*model.Graph) *evidence.Evidence
	// Open reads a jar of a repository for a trial, and returns nil if it cannot. It may be nil itself.
	Open func(path string, release int) *model.Source
}

// diagnosis puts the failures of one level down to their causes.
type diagnosis struct {
	*Contests
	Settings
	ctx      context.Context
	reach    *reach.Graph
	evidence *evidence.Evidence
	// defects has those of the Contests, and those that depend on what runs.
	defects []model.Defect

	ofConflict map[*Conflict][]*Failure
	// ofDefect has a key for each class that a defect names, and explained those whose defect is reported.
	ofDefect  map[model.Name][]*Failure
	explained symbol.Set
	uncaused  []*Failure
	// known has every fault of any order, reported or not, and whether it is thrown.
	known map[link.Identity]bool

	// involvements counts the conflicts of each party, and errors those that have an error.
	involvements map[Party]int
	errors       int
	trials       func() *reach.Trials
	fixes        map[*Conflict]func() (*model.Fix, []string)
	retracing    sync.Mutex
	keptTrials   sync.Map

	poms func() []embeddedPOM
}

func newDiagnosis(ctx context.Context, cs *Contests, reached *reach.Graph, settings Settings) *diagnosis {
	d := &diagnosis{
		Contests: cs, Settings: settings, ctx: ctx, reach: reached, evidence: settings.Evidence(cs.graph),
		ofConflict: map[*Conflict][]*Failure{}, ofDefect: map[model.Name][]*Failure{}, known: map[link.Identity]bool{}, involvements: map[Party]int{},
		fixes: map[*Conflict]func() (*model.Fix, []string){},
	}
	d.poms = sync.OnceValue(func() []embeddedPOM { return embeddedPOMs(cs.graph) })
	d.trials = sync.OnceValue(func() *reach.Trials { return reached.Trials(d.matters) })
	d.defects = slices.Concat(cs.defects, unmetNeeds(cs.graph, reached))
	for _, found := range d.defects {
		for _, name := range found.Classes {
			if d.ofDefect[name] = nil; d.Runs(d.ruleOf(found)) {
				d.explained.Add(name)
			}
		}
	}
	// Evidence remembers its answers, so another goroutine works towards this one from the end.
	var spare conc.WaitGroup
	defer spare.Wait()
	stop := ahead(&spare, d.Jobs, slices.Backward(reached.Faults), func(f *link.Fault) { d.weigh(f) })
	d.attribute(d.reach, nil)
	stop()
	for _, source := range d.otherOrders() {
		if ctx.Err() != nil {
			break
		}
		if order := d.try(d.listingFirst(source)...); d.mayBringNews(order) {
			d.attribute(d.reach.On(order.Survey()), source)
		}
	}
	for _, c := range d.Conflicts {
		for _, p := range c.Parties {
			d.involvements[p]++
		}
		if hasError(d.ofConflict[c]) {
			d.errors++
		}
		d.fixes[c] = sync.OnceValues(func() (*model.Fix, []string) { return d.fix(c) })
	}
	return d
}

// ahead lets a spare goroutine, if there is one, do work whose results are remembered. Once stopped, it takes no further item.
func ahead[T any](spare *conc.WaitGroup, jobs int, items iter.Seq2[int, T], work func(T)) (stop func()) {
	var stopped atomic.Bool
	if jobs > 1 {
		spare.Go(func() {
			for _, item := range items {
				if stopped.Load() {
					return
				}
				work(item)
			}
		})
	}
	return func() { stopped.Store(true) }
}

// mayBringNews is false for an order that fails only as the ones before it do.
func (d *diagnosis) mayBringNews(order *trial) bool {
	if !slices.ContainsFunc(order.Added, func(f *link.Fault) bool { return !d.known[f.Identity] }) && len(order.Added) > 0 && d.trials().ThrowsAll() {
		return !d.trials().Spares(order.Trial)
	}
	return !order.isCalm()
}

// listingFirst supposes a file system that lists the source first.
func (d *diagnosis) listingFirst(source *model.Source) (changes []model.Change) {
	for _, l := range d.graph.Loaders {
		if l.ElementOf(source) != nil {
			changes = append(changes, model.Change{Kind: model.ListingFirst, Loader: l, Source: source})
		}
	}
	return changes
}

// isNews reports whether a fault is new, or newly thrown.
func (d *diagnosis) isNews(f *link.Fault, in *reach.Graph) bool {
	wasThrown, known := d.known[f.Identity]
	outcome, _ := in.Reached(f)
	return (!known || !wasThrown && outcome.IsThrown()) && !isKeptClearOf(f, in)
}

func (d *diagnosis) isKnown(f *link.Fault) bool {
	_, known := d.known[f.Identity]
	return known
}

// otherOrders returns the sources that could win, and with another outcome, if listed earlier.
func (d *diagnosis) otherOrders() (sources []*model.Source) {
	seen := map[*model.Source]bool{}
	for _, c := range d.Conflicts {
		for _, source := range c.contenders() {
			if !seen[source] {
				seen[source], sources = true, append(sources, source)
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

// attribute files each fault that is new, or newly thrown, under its cause.
func (d *diagnosis) attribute(reached *reach.Graph, order *model.Source) {
	survey := reached.Survey()
	causes := causeFinder{d, survey, map[Party]*link.Supposition{}, false}
	for _, fault := range reached.Faults {
		if !d.isNews(fault, reached) {
			continue
		}
		f := &Failure{Fault: fault, Verdict: d.weigh(fault), Order: order, Managed: reached.IsManaged(), isLinked: link.Find(survey.Faults, fault.Identity) != nil}
		f.Outcome, _ = reached.Reached(fault)
		_, known := d.known[f.Identity]
		d.known[f.Identity] = f.IsThrown()
		_, ofDefect := d.ofDefect[f.Class]
		var cause *Conflict
		if !f.IsOptional() || len(d.byClass[f.Class]) > 0 {
			cause = causes.find(f)
		}
		if f.Cure != nil {
			f.Verdict = evidence.Verdict{Differs: true, Reason: "a hidden copy has what it needs"}
		}
		if cause == nil && !ofDefect && d.expected(f) {
			continue
		}
		if f.Differs {
			f.Outcome = reached.Outcome(fault)
		}
		f.Orphaned = !f.Reachable && d.isOrphan(f)
		f.Severity = Severity(d.graph, f)
		if cause != nil && !d.Runs(cause.Rule()) {
			cause = causeFinder{d, survey, causes.suppositions, true}.find(f)
		}
		switch {
		case cause != nil:
			d.ofConflict[cause] = with(d.ofConflict[cause], f, known)
		case d.explained.Has(f.Class):
			d.ofDefect[f.Class] = with(d.ofDefect[f.Class], f, known)
		default:
			d.uncaused = with(d.uncaused, f, known)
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
