package link

import (
	"context"
	"maps"
	"slices"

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
	// replaced has the names that may mean other classes than in the first survey.
	replaced []model.Name
}

// verdicts has the classes of one loader that fail or are volatile.
type verdicts map[model.Name]verdict

func (vs verdicts) keep(name model.Name, v verdict) {
	if v.volatile || len(v.faults) > 0 {
		vs[name] = v
	}
}

// batch is a run of classes of one source, which mostly share a Pool.
type batch struct {
	space   spaceID
	source  *model.Source
	classes []model.Name
}

// NewSurvey links every class, on at most jobs goroutines. It is incomplete if ctx is done.
func NewSurvey(ctx context.Context, g *model.Graph, jobs int) *Survey {
	const batchSize = 4096
	k := New(g)
	s := &Survey{linker: k, facts: newFacts(k)}
	var batches []batch
	for id, space := range k.spaces {
		s.verdicts = append(s.verdicts, verdicts{})
		for _, e := range space.loader.Path {
			for classes := range slices.Chunk(e.Source.Classes, batchSize) {
				batches = append(batches, batch{spaceID(id), e.Source, classes})
			}
		}
	}
	mapper := iter.Mapper[batch, verdicts]{MaxGoroutines: jobs}
	for i, found := range mapper.Map(batches, func(b *batch) verdicts {
		if ctx.Err() != nil {
			return nil
		}
		return s.inspectBatch(b)
	}) {
		maps.Copy(s.verdicts[batches[i].space], found)
	}
	s.flows = s.followFlows(nil)
	s.finish()
	return s
}

func (s *Survey) inspectBatch(b *batch) verdicts {
	r, found := s.linker.resolver(), verdicts{}
	defer r.forget()
	for _, name := range b.classes {
		if c := r.class(b.space, name); c.space == b.space && c.found.Source == b.source {
			found.keep(name, r.inspect(c, s.facts))
		}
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
	s.Faults = Sorted(slices.Concat(s.dropUncalled(faults), s.flows.faults()))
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
	return s.linker.class(id, name).found
}

// Rejection says why the runtime refuses the copy that a loader finds, for faults of that copy alone.
func (s *Survey) Rejection(l *model.Loader, name model.Name) (throws, reason string) {
	if err := s.linker.class(s.linker.ids[l.Name], name).err; err != nil && err.kind == Rejected && err.subtype == nil {
		return err.throws, err.reason
	}
	return "", ""
}
