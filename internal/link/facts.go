package link

import (
	"slices"
	"sync"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// facts are indexes over every copy of every class, hidden or not, so they hold
// for a graph and for all that is derived from it.
type facts struct {
	// twins are the names that two loaders, or a loader and the platform, could each define.
	twins       symbol.Set
	descriptors symbol.Table[[]model.Name]
	subtypes    symbol.Table[[]model.Name]

	calledThrough func() *symbol.Set
	ownNames      func() *symbol.Set
	pools         func() []pooled
	dependants    func() map[model.Name][]model.Name
	services      func() map[model.Name][]serviceFile
	protected     func() []sharedPackage
	named         func() [][]model.Name
	calls         callIndex
}

// holder is a copy of a class on a loader's path.
type holder struct {
	space spaceID
	class *model.Class
}

// pooled is classes of one loader that share their references.
type pooled struct {
	pool    *code.Pool
	holders []holder
}

func newFacts(k *Linker) *facts {
	f := &facts{twins: k.findTwins()}
	f.ownNames = sync.OnceValue(k.indexOwnNames)
	f.pools = sync.OnceValue(k.indexPools)
	f.calledThrough = sync.OnceValue(f.indexCalledThrough)
	f.named = sync.OnceValue(f.indexNamed)
	f.dependants = sync.OnceValue(k.indexDependants)
	f.services = sync.OnceValue(k.indexServices)
	f.protected = sync.OnceValue(k.protectedPackages)
	return f
}

func (k *Linker) findTwins() (twins symbol.Set) {
	var seen symbol.Set
	for _, s := range k.spaces {
		asksFirst := s.loader.Kind.Steps[0] != model.StepOwn && len(s.loader.Kind.Exceptions) == 0 && !s.loader.BootParent
		if asksFirst && len(k.spaces) == 1 {
			break
		}
		for name := range s.loader.Classes() {
			if !seen.Add(name) || !asksFirst && k.graph.Platform.Locate(name) != model.NoTier {
				twins.Add(name)
			}
		}
	}
	return twins
}

// twinsIn returns the twins that a descriptor names.
func (f *facts) twinsIn(desc model.Name) []model.Name {
	if f.twins.Empty() {
		return nil
	}
	if known := f.descriptors.Get(desc); known != nil {
		return *known
	}
	names := slices.DeleteFunc(code.ParseDescriptor(desc.String()).Classes(), func(name model.Name) bool { return !f.twins.Has(name) })
	return *f.descriptors.Put(desc, &names)
}

func (k *Linker) eachCopy(visit func(holder)) {
	for id, s := range k.spaces {
		for _, e := range s.loader.Path {
			for i := range e.Source.Classes {
				if c, err := e.Source.Content.Class(i); err == nil {
					visit(holder{spaceID(id), c})
				}
			}
		}
	}
}

func (k *Linker) indexPools() []pooled {
	var pools []pooled
	positions := map[poolKey]int{}
	k.eachCopy(func(h holder) {
		if h.class.Code == nil {
			return
		}
		key := poolKey{h.space, h.class.Code.Pool}
		at, known := positions[key]
		if !known {
			at, positions[key] = len(pools), len(pools)
			pools = append(pools, pooled{pool: h.class.Code.Pool})
		}
		pools[at].holders = append(pools[at].holders, h)
	})
	return pools
}

// indexDependants maps a class to those whose loading or nest depends on it.
func (k *Linker) indexDependants() map[model.Name][]model.Name {
	dependants := map[model.Name][]model.Name{}
	k.eachCopy(func(h holder) {
		c := h.class
		for _, names := range [][]model.Name{{c.Super, c.NestHost}, c.Interfaces} {
			for _, name := range names {
				if name != 0 {
					dependants[name] = append(dependants[name], c.Name)
				}
			}
		}
	})
	return dependants
}

// closure returns the names with all that depend on them, as a set and as a list.
func (f *facts) closure(names []model.Name) (set symbol.Set, list []model.Name) {
	for pending := slices.Clone(names); len(pending) > 0; pending = pending[1:] {
		if name := pending[0]; set.Add(name) {
			list = append(list, name)
			pending = append(pending, f.dependants()[name]...)
		}
	}
	return set, list
}

func (k *Linker) indexOwnNames() *symbol.Set {
	var names symbol.Set
	for _, s := range k.spaces {
		for _, e := range s.loader.Path {
			for i := 0; e.Own && i < len(e.Source.Classes); i++ {
				names.Add(e.Source.Classes[i])
			}
		}
	}
	return &names
}

// ownSubtypes returns, sorted, the names in own code that may be the class or extend it.
func (f *facts) ownSubtypes(class model.Name) []model.Name {
	if known := f.subtypes.Get(class); known != nil {
		return *known
	}
	_, names := f.closure([]model.Name{class})
	names = slices.DeleteFunc(names, func(name model.Name) bool { return !f.ownNames().Has(name) })
	slices.SortFunc(names, symbol.Compare)
	return *f.subtypes.Put(class, &names)
}

// live reports whether the loader defines this copy.
func (k *Linker) live(h holder) bool {
	c := k.class(h.space, h.class.Name)
	return c.Class == h.class && c.space == h.space && c.err == nil
}
