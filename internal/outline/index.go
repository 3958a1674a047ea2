package outline

import (
	"slices"
	"sync"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// Index says which classes of a batch name which others.
type Index struct {
	// Names has the batch's own classes in order, and then all that they name.
	Names []model.Name
	// Users has, for each name, the classes that are it, extend it, belong to its nest or have it in their code.
	Users Lists[uint16]
	// Above has, for each class that can be read, the names of its nest's host and of its direct supertypes.
	Above Lists[uint32]
}

// Supertypes returns the positions in Names of those of a class that can be read.
func (x *Index) Supertypes(class int) []uint32 {
	above := x.Above.At(class)
	return above[min(1, len(above)):]
}

// Lists are runs of positions, end to end.
type Lists[T any] struct {
	Ends  []uint32
	Items []T
}

// At returns one run.
func (l Lists[T]) At(i int) []T {
	if i == 0 {
		return l.Items[:l.Ends[0]]
	}
	return l.Items[l.Ends[i-1]:l.Ends[i]]
}

// Clone returns a copy.
func (l Lists[T]) Clone() Lists[T] { return Lists[T]{slices.Clone(l.Ends), slices.Clone(l.Items)} }

type indexer struct {
	Index
	// positions is by Name, and counts from one.
	positions []uint32
	// lastUser is by name. It keeps a class from being counted twice.
	lastUser []int
	uses     []naming
	// pool is that of the class at hand, and userOf has the last class to use each of its references.
	pool   *code.Pool
	userOf []uint16
}

type naming struct {
	name uint32
	user uint16
}

var indexers = sync.Pool{New: func() any { return new(indexer) }}

func newIndex(names []model.Name, read func(int) *model.Class) *Index {
	x := indexers.Get().(*indexer)
	defer indexers.Put(x)
	for i, name := range names {
		x.add(name, i)
	}
	for i := range names {
		if c := read(i); c != nil {
			x.addClass(c, i)
		}
		x.Above.Ends = append(x.Above.Ends, uint32(len(x.Above.Items)))
	}
	index := &Index{slices.Clone(x.Names), x.invert(), x.Above.Clone()}
	for _, name := range x.Names {
		x.positions[name] = 0
	}
	x.Names, x.lastUser, x.uses, x.pool = x.Names[:0], x.lastUser[:0], x.uses[:0], nil
	x.Above.Ends, x.Above.Items = x.Above.Ends[:0], x.Above.Items[:0]
	return index
}

func (x *indexer) add(name model.Name, user int) uint32 {
	if int(name) >= len(x.positions) {
		x.positions = append(x.positions, make([]uint32, symbol.Limit()-len(x.positions))...)
	}
	known := x.positions[name] > 0
	if !known {
		x.Names, x.lastUser = append(x.Names, name), append(x.lastUser, -1)
		x.positions[name] = uint32(len(x.Names))
	}
	at := x.positions[name] - 1
	if x.lastUser[at] != user && (int(at) != user || !known) {
		x.lastUser[at], x.uses = user, append(x.uses, naming{at, uint16(user)})
	}
	return at
}

func (x *indexer) addClass(c *model.Class, user int) {
	host := uint32(user)
	if c.NestHost != 0 {
		host = x.add(c.NestHost, user)
	}
	if x.Above.Items = append(x.Above.Items, host); c.Super != 0 {
		x.Above.Items = append(x.Above.Items, x.add(c.Super, user))
	}
	for _, name := range c.Interfaces {
		x.Above.Items = append(x.Above.Items, x.add(name, user))
	}
	if c.Code == nil {
		return
	}
	if x.pool != c.Code.Pool {
		x.pool, x.userOf = c.Code.Pool, append(x.userOf[:0], make([]uint16, len(c.Code.Pool.Refs))...)
	}
	for _, use := range c.Code.Uses {
		isPair := use.Op == code.Assign || use.Op == code.Receive
		if x.userOf[use.Ref] == uint16(user+1) && !isPair {
			continue
		}
		x.userOf[use.Ref] = uint16(user + 1)
		ref := x.pool.Refs[use.Ref]
		if x.add(ref.Class, user); isPair {
			x.add(ref.Name, user)
		}
	}
	for _, flow := range c.Code.Flows {
		if flow.Kind == code.ReceiveValue {
			x.add(flow.Type, user)
		}
	}
}

// invert sorts the uses by name.
func (x *indexer) invert() Lists[uint16] {
	users := Lists[uint16]{make([]uint32, len(x.Names)), make([]uint16, len(x.uses))}
	for _, use := range x.uses {
		users.Ends[use.name]++
	}
	var start uint32
	for i, count := range users.Ends {
		users.Ends[i], start = start, start+count
	}
	for _, use := range x.uses {
		users.Items[users.Ends[use.name]] = use.user
		users.Ends[use.name]++
	}
	return users
}
