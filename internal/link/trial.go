package link

import (
	"maps"
	"slices"

	"github.com/cldoctor/cldoctor/model"
)

// With returns an estimate of the survey after a change.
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
	return s.estimate(s.derive(s.linker.graph.With(change), names, func(k *Linker) {
		k.removed = Placed{change.Loader.Name, change.Remove}
		k.confineTo(change.Loader)
	}))
}

// Preferring returns an estimate of the survey for a file system that lists this source first.
func (s *Survey) Preferring(source *model.Source) *Survey {
	g := s.linker.graph
	holders := slices.DeleteFunc(slices.Clone(g.Loaders), func(l *model.Loader) bool { return l.ElementOf(source) == nil })
	return s.estimate(s.derive(g, source.Classes, func(k *Linker) {
		k.preferred = source
		k.confineTo(holders...)
	}))
}

// Exact returns the survey that s estimates. An estimate costs time in proportion to
// the change, but takes all that was reached before the change to be reached still.
func (s *Survey) Exact() *Survey {
	if !s.isEstimate {
		return s
	}
	exact := *s
	if exact.isEstimate = false; s.reach.earlier != nil {
		exact.reach = exact.walk()
	}
	exact.finish(exact.reach)
	return &exact
}

// PrepareTrials builds the indexes that every trial needs, which the first would otherwise wait for.
func (s *Survey) PrepareTrials() {
	s.facts.dependants()
	s.facts.named()
}

// confineTo spares the loaders that see none of the changed ones.
func (k *Linker) confineTo(changed ...*model.Loader) {
	for _, s := range k.spaces {
		s.spared = s.loader != nil && !slices.ContainsFunc(changed, s.loader.Sees)
	}
}

// isStale reports whether the class may differ from the base's.
func (k *Linker) isStale(key classKey) bool {
	return key.space >= 0 && k.dirty.Has(key.name) && !k.spaces[key.space].spared
}

func (s *Survey) estimate(k *Linker, dirty []model.Name) *Survey {
	revised, inspected := s.revise(k, dirty)
	if revised.isEstimate = true; s.reach.earlier == nil && !k.dirty.Meets(&s.reach.touched) {
		revised.finish(s.reach)
	} else if resumed := revised.resume(s, inspected); resumed != nil {
		revised.finish(resumed)
	} else {
		revised.finish(revised.walk())
	}
	return revised
}

// revise inspects again the classes whose faults may differ in k, and returns them too.
func (s *Survey) revise(k *Linker, dirty []model.Name) (revised *Survey, inspected map[classKey]bool) {
	revised = &Survey{linker: k, facts: s.facts, verdicts: slices.Grow(slices.Clone(s.verdicts), len(k.spaces))[:len(k.spaces)]}
	inspected = map[classKey]bool{}
	for id, space := range k.spaces {
		if space.spared {
			continue
		}
		id, verdicts := spaceID(id), verdicts{}
		earlier := revised.verdicts[id]
		revised.verdicts[id] = verdicts
		if space.loader == nil {
			continue
		}
		maps.Copy(verdicts, earlier)
		for name, v := range verdicts {
			if v.volatile || k.dirty.Has(name) {
				inspected[classKey{id, name}] = true
			}
		}
		for _, name := range dirty {
			if len(k.graph.Copies(space.loader, name)) > 0 {
				inspected[classKey{id, name}] = true
			}
		}
	}
	s.facts.eachUser(k, func(h holder) { inspected[classKey{h.space, h.class.Name}] = true })
	r := k.resolver()
	defer r.forget()
	for key := range inspected {
		delete(revised.verdicts[key.space], key.name)
		if c := k.class(key.space, key.name); c.space == key.space && c.found.Found() {
			revised.verdicts[key.space].keep(key.name, r.inspect(c, s.facts))
		}
	}
	revised.flows = revised.followFlows(s.flows)
	return revised, inspected
}

// derive returns a Linker for g, in which at most the given names resolve
// differently, and the names that it must load anew.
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
		if s.spared || s.loader == nil || id >= len(other.spaces) || other.spaces[id].loader == nil {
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
