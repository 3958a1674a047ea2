package link

import (
	"iter"
	"maps"
	"slices"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/model"
)

// Trial is what some changes do to the faults of a Survey. It costs in proportion to what they touch.
type Trial struct {
	// Added has the faults that only the changed graph has, and Gone those that it lacks. Both are sorted by Identity.
	Added, Gone []*Fault

	base   *Survey
	linker *Linker
	// verdicts has those that were made again.
	verdicts map[classKey]verdict
	// reworded has the classes whose faults stay, but may be about other sources.
	reworded []holder
}

// Try returns what some changes would do.
func (s *Survey) Try(changes ...model.Change) *Trial {
	t := s.reinspect(s.changed(changes))
	before, after := s.flows.try(t.linker)
	var earlier, later []*Fault
	for key, v := range t.verdicts {
		earlier, later = append(earlier, s.verdicts[key.space][key.name].faults...), append(later, v.faults...)
	}
	for _, f := range s.unimplementedNear(t) {
		if _, isRevised := t.verdicts[classKey{s.linker.ids[f.Loader], f.From}]; !isRevised {
			earlier, later = append(earlier, f), append(later, f)
		}
	}
	before, after = append(before, s.linker.dropUncalled(earlier, s.facts)...), append(after, t.linker.dropUncalled(later, s.facts)...)
	t.Added, t.Gone = lacking(after, before), lacking(before, after)
	return t
}

// lacking returns, sorted, the faults whose Identity none of the others has.
func lacking(faults, others []*Fault) (only []*Fault) {
	known := make(map[Identity]bool, len(others))
	for _, f := range others {
		known[f.Identity] = true
	}
	for _, f := range faults {
		if !known[f.Identity] {
			only = append(only, f)
		}
	}
	return Sorted(only)
}

// Find returns the one with this Identity among sorted faults, or nil.
func Find(faults []*Fault, id Identity) *Fault {
	if at, found := slices.BinarySearchFunc(faults, id, (*Fault).Compare); found {
		return faults[at]
	}
	return nil
}

// Fault returns the one with this Identity that linking the changed graph shows, or nil.
func (t *Trial) Fault(id Identity) *Fault {
	if f := Find(t.Added, id); f != nil || Find(t.Gone, id) != nil {
		return f
	}
	return Find(t.base.Faults, id)
}

// Survey returns that of the changed graph. It equals a new survey of the changed inputs, and costs in proportion to all of them.
func (t *Trial) Survey() *Survey {
	s := &Survey{linker: t.linker, facts: t.base.facts, verdicts: slices.Clone(t.base.verdicts)}
	for _, id := range t.linker.affected {
		s.verdicts[id] = maps.Clone(s.verdicts[id])
	}
	revised, r := maps.Clone(t.verdicts), t.linker.resolver()
	defer r.forget()
	for _, h := range t.reworded {
		if _, isRevised := revised[h.key()]; !isRevised {
			revised[h.key()] = r.inspect(r.class(h.space, h.key().name), s.facts)
		}
	}
	for key, v := range revised {
		delete(s.verdicts[key.space], key.name)
		s.verdicts[key.space].keep(key.name, v)
	}
	s.finish()
	return s
}

// With returns the survey after some changes.
func (s *Survey) With(changes ...model.Change) *Survey { return s.revise(s.changed(changes)) }

func (s *Survey) revise(k *Linker, dirty []model.Name) *Survey { return s.reinspect(k, dirty).Survey() }

// PrepareTrials builds the index that every trial needs, which the first would otherwise wait for.
func (s *Survey) PrepareTrials() { s.facts.namings() }

// changed returns the Linker after some changes, and the names that it loads anew.
func (s *Survey) changed(changes []model.Change) (*Linker, []model.Name) {
	k := s.linker.after(changes)
	var names []model.Name
	for _, c := range changes {
		if c.Source == nil || c.Kind == model.Removing && c.Loader.ElementOf(c.Source).Module != "" {
			names = slices.AppendSeq(names, c.Loader.Classes())
		} else {
			names = append(names, c.Source.Classes...)
		}
	}
	names = slices.DeleteFunc(names, func(name model.Name) bool {
		return !slices.ContainsFunc(k.affected, func(id spaceID) bool { return k.departs(s.linker, id, name) })
	})
	var unlisted []model.Name
	for _, c := range changes {
		if c.Kind == model.Removing {
			unlisted = append(unlisted, s.facts.listed()[c.Source]...)
		}
	}
	dirty := s.lendTo(k, append(names, unlisted...))
	// A loader with copies of its own does not notice what happens to those above it.
	for _, id := range k.affected[min(1, len(k.affected)):] {
		noticed := slices.DeleteFunc(slices.Clone(dirty), func(name model.Name) bool { return !k.departs(s.linker, id, name) })
		stale, names := s.facts.closure(append(noticed, unlisted...))
		k.spaces[id].stale, k.spaces[id].staleNames = &stale, names
	}
	return k, dirty
}

// departs reports whether a loader finds another copy than in the base, or one that is stale in the loader that defines it.
func (k *Linker) departs(base *Linker, id spaceID, name model.Name) bool {
	l := k.spaces[id].loader
	now, before := k.graph.Lookup(l, name), base.found(id, name)
	return now.Copy != before.Copy || now.Tier != before.Tier || now.Loader != before.Loader ||
		k.base != nil && now.Loader != nil && now.Loader != l && k.isStale(classKey{k.ids[now.Loader.Name], name})
}

// lendTo lets k take every class from s but these and their subtypes, which it returns.
func (s *Survey) lendTo(k *Linker, names []model.Name) (dirty []model.Name) {
	k.base = s.linker
	k.dirty, dirty = s.facts.closure(names)
	for _, id := range k.affected {
		k.spaces[id].stale, k.spaces[id].staleNames = &k.dirty, dirty
	}
	return dirty
}

// isStale reports whether the class may differ from the base's.
func (k *Linker) isStale(key classKey) bool {
	return key.space >= 0 && !k.spares(key.space) && k.spaces[key.space].stale.Has(key.name)
}

// reinspect makes again the verdicts that may differ in k.
func (s *Survey) reinspect(k *Linker, dirty []model.Name) *Trial {
	t := &Trial{base: s, linker: k, verdicts: map[classKey]verdict{}}
	r := k.resolver()
	defer r.forget()
	seen := map[classKey]bool{}
	inspect := func(id spaceID, name model.Name) {
		key := classKey{id, name}
		if seen[key] {
			return
		}
		seen[key] = true
		var v verdict
		if c := k.own(id, name); c != nil {
			v = r.inspect(c, s.facts)
		}
		if _, had := s.verdicts[id][name]; had || v.isUnsound() {
			t.verdicts[key] = v
		}
	}
	for _, id := range k.affected {
		for _, name := range slices.Concat(k.spaces[id].staleNames, s.indexed().volatile[id]) {
			inspect(id, name)
		}
	}
	standIns := map[classKey]standIn{}
	for used, h := range s.facts.affectedUsers(k, dirty) {
		if _, known := standIns[used]; !known {
			standIns[used] = k.standIn(used, s.facts)
		}
		if !standIns[used].serves(h, used.name) {
			inspect(h.space, h.classes[h.at])
		} else if _, had := s.verdicts[h.space][h.classes[h.at]]; had {
			t.reworded = append(t.reworded, h)
		}
	}
	return t
}

// verdictIndex finds the verdicts that a change may touch though it names none of their classes.
type verdictIndex struct {
	volatile [][]model.Name // by loader
	// unimplemented counts those that no code calls too.
	unimplemented map[selector][]*Fault
}

func (s *Survey) indexed() *verdictIndex {
	s.indexOnce.Do(func() {
		s.index = verdictIndex{make([][]model.Name, len(s.verdicts)), map[selector][]*Fault{}}
		for id, verdicts := range s.verdicts {
			for name, v := range verdicts {
				if v.volatile {
					s.index.volatile[id] = append(s.index.volatile[id], name)
				}
				for _, f := range v.faults {
					if f.Kind == Unimplemented {
						s.index.unimplemented[selectorOf(f.Member)] = append(s.index.unimplemented[selectorOf(f.Member)], f)
					}
				}
			}
		}
	})
	return &s.index
}

// unimplementedNear returns the unimplemented methods that a replaced class may be the only one to call.
func (s *Survey) unimplementedNear(t *Trial) (faults []*Fault) {
	all, seen := s.indexed().unimplemented, map[selector]bool{}
	if len(all) == 0 {
		return nil
	}
	for before, after := range t.Replaced() {
		if before.Class == after.Class && before.space == after.space && before.Loads() == after.Loads() {
			continue
		}
		for _, c := range []*class{before, after} {
			for i := 0; c.Class != nil && c.Code != nil && i < len(c.Code.Uses); i++ {
				if use := c.Code.Uses[i]; use.Op == code.InvokeVirtual || use.Op == code.InvokeInterface {
					ref := c.Code.Pool.Refs[use.Ref]
					if called := (selector{ref.Name, ref.Desc}); all[called] != nil && !seen[called] {
						seen[called], faults = true, append(faults, all[called]...)
					}
				}
			}
		}
	}
	return faults
}

// Replaced yields each class for which the changed graph has another.
func (t *Trial) Replaced() iter.Seq2[*Class, *Class] {
	return func(yield func(before, after *Class) bool) {
		seen := map[[2]*class]bool{}
		for _, id := range t.linker.affected {
			for _, name := range t.linker.spaces[id].staleNames {
				pair := [2]*class{t.base.linker.class(id, name), t.linker.class(id, name)}
				if pair[0] != pair[1] && !seen[pair] && !yield(pair[0], pair[1]) {
					return
				}
				if len(t.linker.affected) > 1 {
					seen[pair] = true
				}
			}
		}
	}
}

// Graph returns the changed one.
func (t *Trial) Graph() *model.Graph { return t.linker.graph }

// Resolver returns a new one for the changed graph.
func (t *Trial) Resolver() *Resolver { return t.linker.resolver() }

// Found returns where a loader finds a class after the changes.
func (t *Trial) Found(loader string, name model.Name) model.Resolution {
	id, known := t.linker.ids[loader]
	if !known {
		return model.Resolution{}
	}
	return t.linker.found(id, name)
}

// IsProbed reports whether the code that is loaded asks for the class by name.
func (t *Trial) IsProbed(class model.Name) bool {
	for h := range t.base.facts.users(class) {
		if h.uses(func(op code.Op, ref code.Ref) bool { return op == code.Name && ref.Class == class }) && t.linker.live(h) {
			return true
		}
	}
	return false
}
