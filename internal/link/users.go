package link

import (
	"iter"
	"slices"
	"sync"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/outline"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// batch is a run of a source's classes, on one loader's path.
type batch struct {
	*outline.Batch
	space   spaceID
	source  *model.Source
	start   int
	classes []model.Name
}

// holder is a copy of a class on a loader's path.
type holder struct {
	*batch
	at int
}

func (h holder) key() classKey { return classKey{h.space, h.classes[h.at]} }

// read returns the copy, or an empty class if it cannot be read.
func (h holder) read() *model.Class {
	if c, err := h.source.Content.Class(h.start + h.at); err == nil {
		return c
	}
	return new(model.Class)
}

// uses reports whether its code has a use that matches.
func (h holder) uses(matches func(code.Op, code.Ref) bool) bool {
	body := h.read().Code
	return body != nil && slices.ContainsFunc(body.Uses, func(use code.Use) bool { return matches(use.Op, body.Pool.Refs[use.Ref]) })
}

// live reports whether the loader defines this copy.
func (k *Linker) live(h holder) bool {
	c := k.class(h.space, h.classes[h.at])
	return c.space == h.space && c.found.Source == h.source && c.err == nil
}

// namings say where each class is named, once for all the loaders that have the same batch.
type namings struct {
	// latest is a position in all, plus one.
	latest symbol.Index
	all    []naming
	// names has each once.
	names  []model.Name
	copies [][]*batch
}

// naming is a position in the Names of one of the copies, and the class's earlier naming.
type naming struct{ copies, position, earlier uint32 }

func (f *facts) indexNamings() *namings {
	n, known := new(namings), map[*outline.Batch]int{}
	for _, b := range slices.Backward(f.batches) {
		if at, repeated := known[b.Batch]; repeated {
			n.copies[at] = append(n.copies[at], b)
			continue
		}
		for position, name := range b.Index().Names {
			earlier := n.latest.Get(name)
			if earlier == 0 {
				n.names = append(n.names, name)
			}
			n.all = append(n.all, naming{uint32(len(n.copies)), uint32(position), earlier})
			n.latest.Set(name, uint32(len(n.all)))
		}
		known[b.Batch], n.copies = len(n.copies), append(n.copies, []*batch{b})
	}
	return n
}

// of yields the batches that name a class, with its position in their Names.
func (n *namings) of(class model.Name) iter.Seq2[[]*batch, uint32] {
	return func(yield func([]*batch, uint32) bool) {
		for at := n.latest.Get(class); at > 0 && yield(n.copies[n.all[at-1].copies], n.all[at-1].position); {
			at = n.all[at-1].earlier
		}
	}
}

// users yields the copies that are a class, extend it, belong to its nest or name it in their code. It reads none.
func (f *facts) users(class model.Name) iter.Seq[holder] {
	return func(yield func(holder) bool) {
		for copies, position := range f.namings().of(class) {
			for _, b := range slices.Backward(copies) {
				for _, user := range b.Index().Users.At(int(position)) {
					if !yield(holder{b, user.Position()}) {
						return
					}
				}
			}
		}
	}
}

// affectedUsers yields, perhaps repeatedly, some classes where they are stale, each with a user that is not.
func (f *facts) affectedUsers(k *Linker, classes []model.Name) iter.Seq2[classKey, holder] {
	return func(yield func(classKey, holder) bool) {
		affected := map[*batch][]*batch{}
		for _, class := range classes {
			for copies, position := range f.namings().of(class) {
				batches, known := affected[copies[0]]
				if len(copies) == 1 {
					batches = copies
				} else if !known {
					batches = slices.DeleteFunc(slices.Clone(copies), func(b *batch) bool { return k.spares(b.space) })
					affected[copies[0]] = batches
				}
				for _, b := range batches {
					if !k.isStale(classKey{b.space, class}) {
						continue
					}
					for _, user := range b.Index().Users.At(int(position)) {
						if h := (holder{b, user.Position()}); !k.isStale(h.key()) && !yield(classKey{b.space, class}, h) {
							return
						}
					}
				}
			}
		}
	}
}

// closure returns the names with all whose loading or nest depends on them, as a set and as a list.
func (f *facts) closure(names []model.Name) (set symbol.Set, list []model.Name) {
	for pending := slices.Clone(names); len(pending) > 0; pending = pending[1:] {
		if !set.Add(pending[0]) {
			continue
		}
		list = append(list, pending[0])
		for copies, position := range f.namings().of(pending[0]) {
			index := copies[0].Index()
			for _, user := range index.Users.At(int(position)) {
				if slices.Contains(index.Above.At(user.Position()), position) {
					pending = append(pending, index.Names[user.Position()])
				}
			}
		}
	}
	return set, list
}

// virtualCallers returns the copies that make a virtual call. Trials mostly ask for the same.
func (f *facts) virtualCallers(method code.Ref) []holder {
	return remembered(&f.callers, method, func() (callers []holder) {
		for h := range f.users(method.Class) {
			if h.uses(func(op code.Op, ref code.Ref) bool { return op <= code.InvokeInterface && ref == method }) {
				callers = append(callers, h)
			}
		}
		return callers
	})
}

// isCalledThrough reports whether some copy of some class calls a method through this one.
func (f *facts) isCalledThrough(class model.Name) bool {
	return remembered(&f.calledThrough, class, func() bool {
		for h := range f.users(class) {
			if h.uses(func(op code.Op, ref code.Ref) bool { return op.IsCall() && ref.Class == class }) {
				return true
			}
		}
		return false
	})
}

func remembered[K comparable, V any](m *sync.Map, key K, compute func() V) V {
	known, ok := m.Load(key)
	if !ok {
		known, _ = m.LoadOrStore(key, compute())
	}
	return known.(V)
}
