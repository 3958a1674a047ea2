package link

import (
	"iter"
	"maps"
	"slices"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/model"
)

// With returns the survey after some changes. It equals a new survey of the changed inputs.
func (s *Survey) With(changes ...model.Change) *Survey { return s.revise(s.changed(changes)) }

// PrepareTrials builds the index that every trial needs, which the first would otherwise wait for.
func (s *Survey) PrepareTrials() { s.facts.namings() }

// changed returns the Linker after some changes, and the names that it loads anew.
func (s *Survey) changed(changes []model.Change) (*Linker, []model.Name) {
	k := New(s.linker.graph.With(changes...))
	for _, space := range k.spaces {
		space.spared = !slices.ContainsFunc(changes, func(c model.Change) bool { return c.Loader == nil || space.loader.Sees(c.Loader) })
	}
	var names []model.Name
	for _, c := range changes {
		if c.Source == nil || c.Kind == model.Removing && c.Loader.ElementOf(c.Source).Module != "" {
			names = slices.AppendSeq(names, c.Loader.Classes())
		} else {
			names = append(names, c.Source.Classes...)
		}
	}
	names = slices.DeleteFunc(names, func(name model.Name) bool { return k.agrees(s.linker, name) })
	for _, files := range s.facts.services() {
		for _, file := range files {
			if k.graph.Changed(model.Removing, k.spaces[file.space].loader, file.element.Source) {
				names = append(names, file.providers...)
			}
		}
	}
	return k, s.lendTo(k, names)
}

// agrees reports whether each loader finds the same copy as in the other Linker.
func (k *Linker) agrees(other *Linker, name model.Name) bool {
	for id, s := range k.spaces {
		if s.spared {
			continue
		}
		now, before := k.graph.Lookup(s.loader, name), other.found(spaceID(id), name)
		if now.Copy != before.Copy || now.Tier != before.Tier || now.Loader != before.Loader {
			return false
		}
	}
	return true
}

// lendTo lets k take every class from s but these and their subtypes, which it returns.
func (s *Survey) lendTo(k *Linker, names []model.Name) (dirty []model.Name) {
	k.base = s.linker
	k.dirty, dirty = s.facts.closure(names)
	return dirty
}

// isStale reports whether the class may differ from the base's.
func (k *Linker) isStale(key classKey) bool {
	return key.space >= 0 && k.dirty.Has(key.name) && !k.spaces[key.space].spared
}

// revise inspects again the classes whose faults may differ in k.
func (s *Survey) revise(k *Linker, dirty []model.Name) *Survey {
	revised := &Survey{linker: k, facts: s.facts, verdicts: slices.Clone(s.verdicts), replaced: slices.Concat(s.replaced, dirty)}
	inspected := map[classKey]bool{}
	for id := range k.spaces {
		revised.verdicts[id] = maps.Clone(s.verdicts[id])
		for name, v := range s.verdicts[id] {
			if v.volatile || k.isStale(classKey{spaceID(id), name}) {
				inspected[classKey{spaceID(id), name}] = true
			}
		}
	}
	for _, name := range dirty {
		for h := range s.facts.users(name) {
			if !k.spaces[h.space].spared {
				inspected[h.key()] = true
			}
		}
	}
	r := k.resolver()
	defer r.forget()
	for key := range inspected {
		delete(revised.verdicts[key.space], key.name)
		if c := k.class(key.space, key.name); c.space == key.space && c.found.Found() {
			revised.verdicts[key.space].keep(key.name, r.inspect(c, s.facts))
		}
	}
	revised.flows = revised.followFlows(s.flows)
	revised.finish()
	return revised
}

// Replaced yields each class of an earlier survey for which this one, derived from it, has another.
func (s *Survey) Replaced(earlier *Survey) iter.Seq2[*Class, *Class] {
	return func(yield func(before, after *Class) bool) {
		seen := map[[2]*class]bool{}
		for _, name := range s.replaced[len(earlier.replaced):] {
			for id := range s.linker.spaces {
				pair := [2]*class{earlier.linker.class(spaceID(id), name), s.linker.class(spaceID(id), name)}
				if pair[0] != pair[1] && !seen[pair] && !yield(pair[0], pair[1]) {
					return
				}
				seen[pair] = true
			}
		}
	}
}

// Probed returns those of the classes that the code which is loaded asks for by name.
func (s *Survey) Probed(classes []model.Name) (probed []model.Name) {
	for _, class := range classes {
		for h := range s.facts.users(class) {
			if h.uses(func(op code.Op, ref code.Ref) bool { return op == code.Name && ref.Class == class }) && s.linker.live(h) {
				probed = append(probed, class)
				break
			}
		}
	}
	return probed
}
