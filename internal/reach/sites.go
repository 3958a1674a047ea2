package reach

import (
	"cmp"
	"slices"

	"github.com/cldoctor/cldoctor/internal/flow"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// Site is an instruction of a method.
type Site struct {
	In          link.Member
	Instruction *flow.Instruction
	at          int32
}

// watch is an instruction that a question is about.
type watch struct {
	place
	// target stands for the instruction, and texts are the constants that its last argument may be.
	target *node
	texts  []model.Name
}

// Details returns what the summary of a class leaves out; nil if it cannot be read. The levels share it.
func (g *Graph) Details(c *link.Class) *flow.Class { return g.library.details(c) }

// Sites returns the instructions of the methods that match, in an order that is the same on every run.
func (g *Graph) Sites(methods []link.Member, matches func(*flow.Instruction) bool) (sites []Site) {
	for _, m := range methods {
		if body := g.library.body(m); body != nil {
			for at := range body.Code {
				if matches(&body.Code[at]) {
					sites = append(sites, Site{m, &body.Code[at], int32(at)})
				}
			}
		}
	}
	slices.SortFunc(sites, func(a, b Site) int {
		return cmp.Or(symbol.Compare(a.In.Owner().Named(), b.In.Owner().Named()), cmp.Compare(a.In.At(), b.In.At()), cmp.Compare(a.at, b.at))
	})
	return sites
}

// OutcomeOf returns what would become of a throwable of java.lang at a site, and the
// string constants that the instruction may get as its last argument.
func (g *Graph) OutcomeOf(s Site, throws string) (Outcome, []model.Name) {
	g.lock.Lock()
	defer g.lock.Unlock()
	g.openCertain()
	method, thrown := g.method(s.In), g.bitOf(g.thrownAs(throws))
	w := &watch{place: place{method, s.at}, target: g.newNode(func(origin) {})}
	g.watched = w
	e := g.run(method, nil, true)
	g.watched = nil
	if e == nil {
		e = &evaluation{edges: []edge{{outset: outset{from: method, strength: conditional}, to: w.target}}}
	}
	at := slices.IndexFunc(e.edges, func(e edge) bool { return e.to == w.target })
	switch {
	case at < 0:
		return Outcome{Certainty: model.Guarded, Decider: s.In}, nil
	case method.queued:
		g.install(new(e.edges[at]))
		g.grow()
		return g.trace(w.target, thrown), w.texts
	}
	if outer, _ := g.cross(e.edges[at].barriers, thrown); outer == 0 {
		return Outcome{Certainty: model.Guarded, Caught: true, Decider: s.In}, w.texts
	}
	return Outcome{Certainty: model.Unreached}, w.texts
}

// passWatched notes that the watched instruction is live. What is evaluated on the way is remembered, and so left alone.
func (r *interpreter) passWatched(in *flow.Instruction) {
	w := r.watched
	if w.place != (place{r.node, r.at}) || !r.recording || r.evaluations.depth > 0 || r.rescue != nil {
		return
	}
	r.here().to(w.target)
	for _, a := range r.arg(in, max(len(in.Args)-1, 0)) {
		if a.kind == text {
			w.texts = append(w.texts, a.name)
		}
	}
}
