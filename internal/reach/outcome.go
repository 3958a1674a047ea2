package reach

import (
	"context"
	"slices"

	"github.com/sourcegraph/conc/pool"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/model"
)

// NewLevels follows each level of a deployable. Neighbours that do not differ get the same Graph.
func NewLevels(ctx context.Context, levels []*model.Graph, surveys []*link.Survey, jobs int) []*Graph {
	distinct := slices.Compact(slices.Clone(surveys))
	graphs, library := make([]*Graph, len(levels)), newLibrary(len(distinct), jobs)
	follows := pool.New().WithMaxGoroutines(max(jobs, 1))
	for _, survey := range distinct {
		follows.Go(func() {
			var previous *Graph
			for i := slices.Index(surveys, survey); i < len(surveys) && surveys[i] == survey; i++ {
				if previous == nil || previous.asksLevel {
					previous = follow(ctx, survey, levels[i].Platform.Level(), library)
				}
				graphs[i] = previous
			}
		})
	}
	follows.Wait()
	return graphs
}

// Survey returns what was followed.
func (g *Graph) Survey() *link.Survey { return g.survey }

// follow goes from a survey's roots, and settles each fault that they lead to. It is incomplete if ctx is done.
func follow(ctx context.Context, survey *link.Survey, release int, library *library) *Graph {
	m := survey.Graph()
	g := &Graph{
		ctx: ctx, survey: survey, resolver: survey.Resolver(), model: m, release: release, library: library,
		phase: conditional, managed: !m.RootsComplete, tracksLoads: survey.DependsOnLoads(),
		classes: classes{namesakes: map[*link.Class]*class{}}, inheritedCalls: map[inherited]*call{}, failures: map[link.Identity]*node{}, outcomes: map[link.Identity]Outcome{},
		searched: map[*model.Source]*node{}, serialised: map[model.Name]*node{}, platformServices: map[model.Name]*node{},
		handoffs: map[link.Member][]handoff{}, closures: map[place]*closure{}, arrays: map[place]value{},
		evaluations: evaluations{known: map[string]**evaluation{}},
	}
	for _, f := range survey.Faults {
		g.place(f)
	}
	g.findFrameworks()
	g.findPlatformServices()
	g.addRoots()
	g.growWeakly()
	g.addLateFaults()
	g.complete, g.size = true, int(g.nodes.count)
	g.evaluations.known = map[string]**evaluation{}
	g.dropBuffers()
	g.settleFaults()
	g.dropBuffers()
	return g
}

// place files a fault under its site, and returns its node; nil if it has no site.
func (g *Graph) place(f *link.Fault) *node {
	site, at := g.survey.Site(f)
	if site == nil {
		return nil
	}
	c, n := g.class(site), g.newNode(func(o origin) {
		if broken := g.survey.BrokenBy(f); broken != nil {
			o.toAll(g.class(broken).failures[link.Loaded])
		}
	})
	if c.failures == nil {
		c.failures = map[int32][]*node{}
	}
	n.failure, g.failures[f.Identity], c.failures[at] = f, n, append(c.failures[at], n)
	return n
}

// addLateFaults adds those that depend on what is loaded, and those of ServiceLoader in code that no root leads to.
func (g *Graph) addLateFaults() {
	for _, f := range g.survey.ProtectionFaults(func(c *link.Class) bool { return g.stage(g.class(c), loaded).queued }) {
		site, _ := g.survey.Site(f)
		if n := g.place(f); g.stage(g.class(site), loaded).queued {
			g.connect(g.stage(g.class(site), loaded), n, nil, always)
		}
		g.found = append(g.found, f)
	}
	if len(g.survey.Services()) > 0 {
		for _, m := range g.survey.Users(serviceLoader, func(ref code.Ref) bool { return ref.Name.String() == "load" }) {
			if n := g.method(m); !n.queued {
				g.run(n, nil, true)
			}
		}
	}
	g.grow()
}

func (g *Graph) settleFaults() {
	isReached := func(f *link.Fault) bool { n := g.failures[f.Identity]; return n != nil && n.queued }
	settle := func(f *link.Fault) {
		if isReached(f) {
			g.openCertain()
			g.outcomes[f.Identity] = g.trace(g.failures[f.Identity], g.bitOf(g.thrownAs(f.Throws)))
		}
	}
	for _, f := range g.survey.Faults {
		settle(f)
	}
	// Settling one may find another.
	for i := 0; i < len(g.found); i++ { //nolint:intrange // the loop adds to it
		settle(g.found[i])
	}
	found := slices.DeleteFunc(slices.Clone(g.found), func(f *link.Fault) bool {
		if o := g.outcomes[f.Identity]; f.Kind == link.Unimplemented && f.Source != nil && f.Source.Shrunk && (o.Rumoured || !o.IsThrown()) {
			return true // R8 has seen that the object never gets the call
		}
		// A lookup that comes to nothing is a probe.
		return f.ByReflection() && !g.outcomes[f.Identity].IsThrown() || f.Kind == link.Unimplemented && !isReached(f)
	})
	// What was found here comes first, since it knows its call.
	g.Faults = link.Sorted(slices.Concat(found, g.survey.Faults, g.survey.MissingProviders(found)))
}

// Outcome says whether a fault is thrown.
type Outcome struct {
	Certainty model.Certainty
	// Reachable says that a live chain leads to it, and Caught that every one recovers.
	Reachable, Caught bool
	// Rumoured says that it is possible on weak grounds, such as a name in a resource, or a guess and then one option of many.
	Rumoured bool
	// MayBeGuarded says that it is possible because a branch may stand for a test of the Android level.
	MayBeGuarded bool
	// Foreseen says that the failing method or its caller turns the failure into a checked exception.
	Foreseen bool
	// Decider is the method in which the deciding branch, guess or handler lies, if there is one.
	Decider link.Member
	// Chain has the methods from a root to the fault.
	Chain *Chain
}

// IsThrown reports whether a root leads to the fault, and nothing recovers from it.
func (o Outcome) IsThrown() bool {
	return o.Reachable && !o.Caught
}

// IsManaged reports whether a framework or a container runs the code.
func (g *Graph) IsManaged() bool { return g.managed && g.HasRoots() }

// HasRoots reports whether anything is known to run.
func (g *Graph) HasRoots() bool { return len(g.root.searched().outbound) > 0 }

// Reached reports whether the cheap graph leads to a fault, and returns what is known without looking further.
func (g *Graph) Reached(f *link.Fault) (Outcome, bool) {
	o, reached := g.outcomes[f.Identity]
	if !reached && g.HasRoots() {
		o.Certainty = model.Unreached
	} else if !reached {
		o.Certainty = model.Possible
	}
	return o, reached
}

// Outcome returns that of any of the Faults. One that no root leads to may still be guarded where it is.
func (g *Graph) Outcome(f *link.Fault) Outcome {
	if o, reached := g.Reached(f); reached {
		return o
	}
	g.lock.Lock()
	defer g.lock.Unlock()
	if n := g.failures[f.Identity]; n != nil {
		if site, at := g.survey.Site(f); site != nil && at >= 0 {
			if o, guarded := g.guardedWithin(g.method(site.MemberAt(int(at))), n); guarded {
				return o
			}
		}
	}
	o, _ := g.Reached(f)
	return o
}

// guardedWithin reports whether a method keeps one of its failures harmless, whoever calls it.
func (g *Graph) guardedWithin(method, failure *node) (Outcome, bool) {
	o, edges := Outcome{Certainty: model.Guarded, Decider: method.member()}, g.exactEdges(method)
	for _, e := range edges {
		if e.to == failure {
			if outer, _ := g.cross(e.barriers, g.bitOf(g.thrownAs(failure.failure.Throws))); outer != 0 {
				return o, false
			}
			o.Caught = true
		}
	}
	return o, edges != nil
}

var certainties = [strengths]model.Certainty{model.Always, model.Conditional, model.Conditional, model.Possible, model.Possible}

// trace finds the strongest chain by which a throwable gets from a node back to a root.
func (g *Graph) trace(n *node, t throwable) Outcome {
	least, met := g.needsOf(n)
	if !met {
		return Outcome{Certainty: model.Unreached}
	}
	if n.failure != nil && n.failure.Gap != link.NoGap {
		return g.traceGap(n, t)
	}
	for bound := least; bound < strengths; bound++ {
		if bound != conditional && g.escapes(n, t, bound) {
			o := n.outcome(t, bound)
			o.Foreseen = g.isForeseen(n, t, bound)
			return o
		}
	}
	if !g.escapes(n, reached, rumoured) {
		return Outcome{Certainty: model.Guarded, Decider: g.skipping(n)}
	}
	return g.recovery(n, t)
}

// needsOf returns how sure it is that the other places which a failure needs are reached.
func (g *Graph) needsOf(n *node) (least strength, met bool) {
	if n.failure == nil {
		return always, true
	}
	if n.failure.Doubtful {
		least = rumoured
	}
	var needed []*node
	for site, at := range g.survey.Needs(n.failure) {
		if at >= 0 {
			needed = append(needed, g.method(site.MemberAt(int(at))))
		} else {
			needed = append(needed, g.stage(g.class(site), loaded))
		}
	}
	isMet := func(n *node) bool { return n.queued && g.escapes(n, reached, least) }
	for ; least < strengths; least++ {
		// Any one object makes a cast fail.
		if n.failure.Kind == link.TwoIdentities && slices.ContainsFunc(needed, isMet) || !slices.ContainsFunc(needed, func(n *node) bool { return !isMet(n) }) {
			break
		}
	}
	return least, least < strengths
}

// skipping returns the nearest method that has turned out not to lead on to a node.
func (g *Graph) skipping(n *node) link.Member {
	const mostVisited = 256
	pending := []*node{n}
	for i := 0; i < min(len(pending), mostVisited); i++ { //nolint:intrange // the loop adds to it
		callers := g.callersOf(pending[i])
		for _, caller := range callers[:min(len(callers), mostVisited)] {
			leadsOn := slices.ContainsFunc(caller.searched().outbound, func(e *edge) bool { return e.to == pending[i] || e.call != nil && e.call.node == pending[i] })
			if caller.isMethod() && caller.opened && !leadsOn {
				return caller.member()
			}
			if !slices.Contains(pending, caller) {
				pending = append(pending, caller)
			}
		}
	}
	return link.Member{}
}

// Methods yields those that the cheap graph leads to, in no order. OutcomeAt tells which of them can run.
func (g *Graph) Methods() (methods []link.Member) {
	g.lock.Lock()
	defer g.lock.Unlock()
	for id := range g.nodes.count {
		if n := g.nodes.at(id + 1); n.queued && n.isMethod() {
			methods = append(methods, n.member())
		}
	}
	return methods
}

// OutcomeAt returns what would become of a LinkageError at the start of a method.
func (g *Graph) OutcomeAt(m link.Member) Outcome {
	g.lock.Lock()
	defer g.lock.Unlock()
	g.openCertain()
	return g.trace(g.method(m), g.bitOf(g.platformClass(linkageError)))
}

// Callees returns the methods that the calls in a method resolve to.
func (g *Graph) Callees(m link.Member) (callees []link.Member) {
	g.lock.Lock()
	defer g.lock.Unlock()
	scope := g.resolver.Scope(m.Owner())
	for _, use := range m.Owner().Code.UsesOf(int(m.At())) {
		if use.Op.IsCall() {
			if _, callee := scope.Resolve(use.Ref); callee.Owner() != nil {
				callees = append(callees, callee)
			}
		}
	}
	return callees
}
