package link

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/sourcegraph/conc/iter"

	"github.com/cldoctor/cldoctor/model"
)

// Survey is all that fails in one graph, with one order of its jars.
type Survey struct {
	// Faults are those that linking shows, sorted by Identity. Package reach finds the others.
	Faults []*Fault

	linker *Linker
	facts  *facts
	// verdicts are by loader. Surveys share those that a change has spared.
	verdicts []verdicts
	flows    *flowGraph

	indexOnce sync.Once
	index     verdictIndex
}

// verdicts has the classes of one loader that fail, are refused or are volatile.
type verdicts map[model.Name]verdict

// keep reports whether there is anything to keep.
func (vs verdicts) keep(name model.Name, v verdict) bool {
	if v.isUnsound() {
		vs[name] = v
	}
	return v.isUnsound()
}

func (v verdict) isUnsound() bool { return v.volatile || len(v.faults) > 0 || v.rejection != nil }

// NewSurvey links every class, on at most jobs goroutines. It is incomplete if ctx is done.
func NewSurvey(ctx context.Context, g *model.Graph, jobs int) *Survey {
	k := New(g)
	s := &Survey{linker: k, facts: newFacts(k)}
	for range k.spaces {
		s.verdicts = append(s.verdicts, verdicts{})
	}
	shapes, mapper := newShapes(k, s.facts), iter.Mapper[*batch, verdicts]{MaxGoroutines: jobs}
	for i, found := range mapper.Map(s.facts.batches, func(b **batch) verdicts {
		if ctx.Err() != nil {
			return nil
		}
		return s.inspectBatch(ctx, *b, shapes)
	}) {
		maps.Copy(s.verdicts[s.facts.batches[i].space], found)
	}
	s.finish()
	return s
}

func (s *Survey) inspectBatch(ctx context.Context, b *batch, shapes *shapes) verdicts {
	r, found := s.linker.resolver(), verdicts{}
	defer r.forget()
	suspects, remember := shapes.recall(b)
	var unsound []uint16
	for at, name := range b.classes {
		if suspects != nil && !suspects[at] {
			continue
		}
		if c := r.class(b.space, name); c.space == b.space && c.found.Source == b.source && found.keep(name, r.inspect(c, s.facts)) {
			unsound = append(unsound, uint16(at))
		}
	}
	b.Index() // nearly every run needs it, and the classes are now at hand
	// Once the context is done, classes cannot be read and so seem sound.
	if remember != nil && ctx.Err() == nil {
		remember(unsound)
	}
	return found
}

// finish gathers the faults.
func (s *Survey) finish() {
	var faults []*Fault
	for _, verdicts := range s.verdicts {
		for _, v := range verdicts {
			faults = append(faults, v.faults...)
		}
	}
	s.flows = s.followFlows()
	s.Faults = Sorted(slices.Concat(s.linker.dropUncalled(faults, s.facts), s.flows.faults()))
}

// Sorted orders faults in place, and keeps the first of each Identity.
func Sorted(faults []*Fault) []*Fault {
	slices.SortStableFunc(faults, func(a, b *Fault) int { return a.Compare(b.Identity) })
	return slices.CompactFunc(faults, func(a, b *Fault) bool { return a.Identity == b.Identity })
}

// Found returns where a loader finds a class in this survey's order of jars.
func (s *Survey) Found(loader string, name model.Name) model.Resolution {
	id, known := s.linker.ids[loader]
	if !known {
		return model.Resolution{}
	}
	return s.linker.found(id, name)
}

// Rejection says why the runtime refuses the copy that a loader finds on its own path, for faults of that copy alone.
func (s *Survey) Rejection(l *model.Loader, name model.Name) (throws, reason string) {
	if err := s.verdicts[s.linker.ids[l.Name]][name].rejection; err != nil {
		return err.throws, err.reason
	}
	return "", ""
}
