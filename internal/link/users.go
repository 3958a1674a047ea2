package link

import (
	"slices"
	"sync"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// eachUse visits the uses of the references that match.
func (p *pooled) eachUse(matches func(code.Ref) bool, visit func(holder, code.Use)) {
	var matched []bool
	for id, ref := range p.pool.Refs {
		if matches(ref) {
			if matched == nil {
				matched = make([]bool, len(p.pool.Refs))
			}
			matched[id] = true
		}
	}
	if matched == nil {
		return
	}
	for _, h := range p.holders {
		for _, use := range h.class.Code.Uses {
			if matched[use.Ref] {
				visit(h, use)
			}
		}
	}
}

// indexNamed lists, for each pool, the classes that it names, so that a trial reads only some pools.
func (f *facts) indexNamed() [][]model.Name {
	named, lastPool := make([][]model.Name, len(f.pools())), make([]int32, symbol.Limit())
	for i, p := range f.pools() {
		add := func(class model.Name) {
			if lastPool[class] != int32(i+1) {
				lastPool[class], named[i] = int32(i+1), append(named[i], class)
			}
		}
		for _, ref := range p.pool.Refs {
			if add(ref.Class); ref.Desc == 0 {
				add(ref.Name)
			}
		}
	}
	return named
}

// eachUser visits, perhaps repeatedly, the classes whose code names one that is stale in k.
func (f *facts) eachUser(k *Linker, visit func(holder)) {
	names := func(ref code.Ref) bool { return k.dirty.Has(ref.Class) || ref.Desc == 0 && k.dirty.Has(ref.Name) }
	for i, p := range f.pools() {
		if !k.spaces[p.holders[0].space].spared && slices.ContainsFunc(f.named()[i], k.dirty.Has) {
			p.eachUse(names, func(h holder, _ code.Use) { visit(h) })
		}
	}
}

// callers are the classes that make virtual calls to one selector, by the class that the call names.
type callers map[model.Name][]holder

// callIndex grows as selectors are asked for. Trials mostly ask for the same.
type callIndex struct {
	sync.Mutex
	known map[selector]callers
}

func (f *facts) virtualCallers(selectors []selector) map[selector]callers {
	f.calls.Lock()
	defer f.calls.Unlock()
	if f.calls.known == nil {
		f.calls.known = map[selector]callers{}
	}
	var names symbol.Set
	wanted, fresh := map[selector]callers{}, map[selector]callers{}
	for _, s := range selectors {
		if f.calls.known[s] == nil {
			f.calls.known[s] = callers{}
			fresh[s] = f.calls.known[s]
			names.Add(s.name)
		}
		wanted[s] = f.calls.known[s]
	}
	if len(fresh) == 0 {
		return wanted
	}
	isFresh := func(ref code.Ref) bool { return names.Has(ref.Name) && fresh[selector{ref.Name, ref.Desc}] != nil }
	for _, p := range f.pools() {
		p.eachUse(isFresh, func(h holder, use code.Use) {
			if ref := p.pool.Refs[use.Ref]; use.Op == code.InvokeVirtual || use.Op == code.InvokeInterface {
				found := fresh[selector{ref.Name, ref.Desc}]
				found[ref.Class] = append(found[ref.Class], h)
			}
		})
	}
	return wanted
}

// indexCalledThrough finds the classes through which some copy of some class calls a method.
func (f *facts) indexCalledThrough() *symbol.Set {
	var names symbol.Set
	for _, p := range f.pools() {
		for _, ref := range p.pool.Refs {
			if ref.Desc != 0 && code.IsMethod(ref.Desc) {
				names.Add(ref.Class)
			}
		}
	}
	return &names
}
