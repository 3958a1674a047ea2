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
	// Faults are sorted by Identity.
	Faults []*Fault

	linker *Linker
	facts  *facts
	// verdicts has the classes that fail or are volatile.
	verdicts     map[classKey]verdict
	unverifiable map[classKey]bool
	reach        *reach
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
	s := &Survey{linker: k, facts: newFacts(k), verdicts: map[classKey]verdict{}}
	var batches []batch
	for id, space := range k.spaces {
		for _, e := range space.loader.Path {
			for classes := range slices.Chunk(e.Source.Classes, batchSize) {
				batches = append(batches, batch{spaceID(id), e.Source, classes})
			}
		}
	}
	mapper := iter.Mapper[batch, map[classKey]verdict]{MaxGoroutines: jobs}
	for _, verdicts := range mapper.Map(batches, func(b *batch) map[classKey]verdict {
		if ctx.Err() != nil {
			return nil
		}
		return s.inspectBatch(b)
	}) {
		maps.Copy(s.verdicts, verdicts)
	}
	s.finish(nil)
	return s
}

func (s *Survey) inspectBatch(b *batch) map[classKey]verdict {
	r, verdicts := s.linker.resolver(), map[classKey]verdict{}
	defer r.forget()
	for _, name := range b.classes {
		if c := r.class(b.space, name); c.space == b.space && c.found.Source == b.source {
			if v := r.inspect(c, s.facts); v.volatile || len(v.faults) > 0 {
				verdicts[c.classKey] = v
			}
		}
	}
	return verdicts
}

// finish walks from the roots, unless an earlier walk still holds, and gathers the faults.
func (s *Survey) finish(earlier *reach) {
	var faults []*Fault
	s.unverifiable = map[classKey]bool{}
	for key, v := range s.verdicts {
		faults = append(faults, v.faults...)
		// A constraint may never be violated, so the walk goes on.
		if slices.ContainsFunc(v.faults, func(f *Fault) bool { return f.site.at == linked && f.Kind != Constraint }) {
			s.unverifiable[key] = true
		}
	}
	if s.reach = earlier; earlier == nil {
		s.reach = s.walk()
	}
	faults = s.dropUncalled(faults)
	// The walk's faults come first, since they know their call.
	faults = slices.Concat(s.reach.faults, faults, s.missingProviders(faults), s.castFaults(), s.protectionFaults())
	slices.SortStableFunc(faults, func(a, b *Fault) int { return a.Compare(b.Identity) })
	s.Faults = slices.CompactFunc(faults, func(a, b *Fault) bool { return a.Identity == b.Identity })
}

// With returns the survey after a change.
func (s *Survey) With(change model.Change) *Survey {
	var names []model.Name
	for _, source := range []*model.Source{change.Remove, change.MoveFirst} {
		if source != nil {
			names = append(names, source.Classes...)
		}
	}
	if len(change.ParentFirst) > 0 {
		for name := range change.Loader.Classes() {
			if change.ParentFirst.Match(name) {
				names = append(names, name)
			}
		}
	}
	return s.revise(s.linker.graph.With(change), names, func(k *Linker) { k.removed = Placed{change.Loader.Name, change.Remove} })
}

// Preferring returns the survey for a file system that lists this source first.
func (s *Survey) Preferring(source *model.Source) *Survey {
	return s.revise(s.linker.graph, source.Classes, func(k *Linker) { k.preferred = source })
}

// revise surveys a graph in which at most the given names resolve differently.
func (s *Survey) revise(g *model.Graph, names []model.Name, adjust func(*Linker)) *Survey {
	k, dirty := s.derive(g, names, adjust)
	revised := &Survey{linker: k, facts: s.facts, verdicts: maps.Clone(s.verdicts)}
	stale := map[classKey]bool{}
	for key, v := range s.verdicts {
		if v.volatile || k.dirty.Has(key.name) || k.spaces[key.space].loader == nil {
			stale[key] = true
		}
	}
	for _, name := range dirty {
		for _, id := range k.holders(name) {
			stale[classKey{id, name}] = true
		}
	}
	s.facts.eachUser(dirty, &k.dirty, func(h holder) { stale[classKey{h.space, h.class.Name}] = true })
	r := k.resolver()
	defer r.forget()
	for key := range stale {
		delete(revised.verdicts, key)
		if k.spaces[key.space].loader == nil {
			continue
		}
		if c := k.class(key.space, key.name); c.space == key.space && c.found.Found() {
			if v := r.inspect(c, s.facts); v.volatile || len(v.faults) > 0 {
				revised.verdicts[key] = v
			}
		}
	}
	if k.dirty.Meets(&s.reach.touched) {
		revised.finish(nil)
	} else {
		revised.finish(s.reach)
	}
	return revised
}

// derive returns a Linker for g, and the names that it must load anew.
func (s *Survey) derive(g *model.Graph, names []model.Name, adjust func(*Linker)) (*Linker, []model.Name) {
	k := s.linker.derive(g)
	adjust(k)
	var dirty []model.Name
	k.dirty, dirty = s.facts.closure(slices.DeleteFunc(slices.Clone(names), func(name model.Name) bool { return k.agrees(s.linker, name) }))
	return k, dirty
}

// agrees reports whether each loader finds the same copy as in the other Linker.
func (k *Linker) agrees(other *Linker, name model.Name) bool {
	for id, s := range k.spaces {
		if s.loader == nil || id >= len(other.spaces) || other.spaces[id].loader == nil {
			continue
		}
		now, before := k.lookup(s.loader, name), other.class(spaceID(id), name)
		switch {
		case now.Copy != before.found.Copy || now.Tier != before.found.Tier:
			return false
		case now.Loader != nil && now.Loader.Name != before.found.Loader.Name:
			return false
		case now.Tier != model.NoTier && k.graph.Platform.Class(name) != before.Class:
			return false
		}
	}
	return true
}

// Found returns where a loader finds a class in this survey's order of jars.
func (s *Survey) Found(loader string, name model.Name) model.Resolution {
	id, known := s.linker.ids[loader]
	if !known || s.linker.spaces[id].loader == nil {
		return model.Resolution{}
	}
	found := s.linker.class(id, name).found
	if found.Loader != nil {
		// The class may have been loaded on another API level, whose loaders only share the names.
		if l := s.linker.spaces[s.linker.ids[found.Loader.Name]].loader; l != found.Loader && l != nil {
			found.Loader, found.Element = l, l.ElementOf(found.Source)
		}
	}
	return found
}

// Rejection says why the runtime refuses the copy that a loader finds, for faults of that copy alone.
func (s *Survey) Rejection(l *model.Loader, name model.Name) (throws, reason string) {
	if err := s.linker.class(s.linker.ids[l.Name], name).err; err != nil && err.kind == Rejected && err.subtype == nil {
		return err.throws, err.reason
	}
	return "", ""
}
