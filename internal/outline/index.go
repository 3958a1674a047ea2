package outline

import (
	"cmp"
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
	// Users has, for each name, the classes that are it, or have it in their header, annotations or code.
	Users Lists[User]
	// Above has, for each class that can be read, the names of its nest's host and of its direct supertypes.
	Above Lists[uint32]
	// Versions has each class's major version; zero if it cannot be read.
	Versions []uint16
}

// User is a class that names another.
type User uint16

const linking User = 1 << 15

// Position is the class's in its batch.
func (u User) Position() int { return int(u &^ linking) }

// Links reports whether the other class is among its [Links].
func (u User) Links() bool { return u&linking != 0 }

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
	uses      []naming
	// latest has the position in uses of each name's last.
	latest []int
}

type naming struct {
	name uint32
	user User
}

var indexers = sync.Pool{New: func() any { return new(indexer) }}

func newIndex(names []model.Name, read func(int) *model.Class) *Index {
	x := indexers.Get().(*indexer)
	defer indexers.Put(x)
	for _, name := range names {
		x.position(name)
	}
	versions := make([]uint16, len(names))
	for i, name := range names {
		x.add(name, User(i))
		if c := read(i); c != nil {
			x.addClass(c, User(i))
			versions[i] = c.Major
		}
		x.Above.Ends = append(x.Above.Ends, uint32(len(x.Above.Items)))
	}
	index := &Index{slices.Clone(x.Names), x.invert(), x.Above.Clone(), versions}
	for _, name := range x.Names {
		x.positions[name] = 0
	}
	x.Names, x.latest, x.uses, x.Above.Ends, x.Above.Items = x.Names[:0], x.latest[:0], x.uses[:0], x.Above.Ends[:0], x.Above.Items[:0]
	return index
}

func (x *indexer) position(name model.Name) uint32 {
	if int(name) >= len(x.positions) {
		x.positions = append(x.positions, make([]uint32, symbol.Limit()-len(x.positions))...)
	}
	if x.positions[name] == 0 {
		x.Names, x.latest = append(x.Names, name), append(x.latest, -1)
		x.positions[name] = uint32(len(x.Names))
	}
	return x.positions[name] - 1
}

func (x *indexer) add(name model.Name, user User) uint32 {
	at := x.position(name)
	if last := x.latest[at]; last >= 0 && x.uses[last].user.Position() == user.Position() {
		x.uses[last].user |= user
	} else {
		x.latest[at], x.uses = len(x.uses), append(x.uses, naming{at, user})
	}
	return at
}

func (x *indexer) addClass(c *model.Class, user User) {
	for name := range Links(c) {
		x.add(name, user|linking)
	}
	x.Above.Items = append(x.Above.Items, x.add(cmp.Or(c.NestHost, c.Name), user))
	if c.Super != 0 {
		x.Above.Items = append(x.Above.Items, x.position(c.Super))
	}
	for _, name := range c.Interfaces {
		x.Above.Items = append(x.Above.Items, x.position(name))
	}
	for _, name := range c.Annotations {
		x.add(name, user)
	}
	if c.Code == nil {
		return
	}
	for _, use := range c.Code.Uses {
		if use.Op == code.Name {
			x.add(c.Code.Pool.Refs[use.Ref].Class, user)
		} else if use.Op == code.Assign || use.Op == code.Receive {
			x.add(c.Code.Pool.Refs[use.Ref].Name, user)
		}
	}
	for _, flow := range c.Code.Flows {
		if flow.Kind == code.ReceiveValue {
			x.add(flow.Type, user)
		}
	}
}

// invert sorts the uses by name.
func (x *indexer) invert() Lists[User] {
	users := Lists[User]{make([]uint32, len(x.Names)), make([]User, len(x.uses))}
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
