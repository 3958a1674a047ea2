package link

import (
	"slices"
	"sync"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/outline"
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

	// batches has the classes of every path, in order.
	batches  []*batch
	outlines map[*model.Source][]*outline.Batch

	namings   func() *namings
	ownNames  func() *symbol.Set
	services  func() map[model.Name][]serviceFile
	listed    func() map[*model.Source][]model.Name
	interest  func() *interest
	protected func() []sharedPackage

	callers, calledThrough, used sync.Map
}

func newFacts(k *Linker) *facts {
	f := &facts{twins: k.findTwins(), outlines: map[*model.Source][]*outline.Batch{}}
	for id, space := range k.spaces {
		for _, e := range space.loader.Path {
			if f.outlines[e.Source] == nil {
				f.outlines[e.Source] = outline.Of(e.Source)
			}
			for i, b := range f.outlines[e.Source] {
				rest := e.Source.Classes[i*outline.BatchSize:]
				f.batches = append(f.batches, &batch{b, spaceID(id), e.Source, i * outline.BatchSize, rest[:min(len(rest), outline.BatchSize)]})
			}
		}
	}
	f.namings = sync.OnceValue(f.indexNamings)
	f.ownNames = sync.OnceValue(k.indexOwnNames)
	f.services = sync.OnceValue(k.indexServices)
	f.listed = sync.OnceValue(f.indexListed)
	f.interest = sync.OnceValue(f.indexInterest)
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
			if !seen.Add(name) || !asksFirst && k.graph.Platform.Locate(name) != model.NoTier && k.graph.Lookup(s.loader, name).Tier == model.NoTier {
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
