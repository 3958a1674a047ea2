package symbol

import (
	"iter"
	"math/bits"
	"sync/atomic"
)

// Table maps Names to pointers without locks. Names that were interned together
// lie together, so it stays small for any subset that a jar or a loader has.
type Table[T any] struct {
	top [1 << 8]atomic.Pointer[[1 << 9]atomic.Pointer[[1 << 9]atomic.Pointer[leaf[T]]]]
}

type leaf[T any] [1 << 6]atomic.Pointer[T]

// Get returns nil for a name that has no value.
func (t *Table[T]) Get(n Name) *T {
	if upper := t.top[n>>24].Load(); upper != nil {
		if lower := upper[n>>15&511].Load(); lower != nil {
			if values := lower[n>>6&511].Load(); values != nil {
				return values[n&63].Load()
			}
		}
	}
	return nil
}

// Put stores a value unless the name has one, and returns the one that stays.
func (t *Table[T]) Put(n Name, value *T) *T {
	slot := &made(&made(&made(&t.top[n>>24])[n>>15&511])[n>>6&511])[n&63]
	slot.CompareAndSwap(nil, value)
	return slot.Load()
}

func made[T any](p *atomic.Pointer[T]) *T {
	if p.Load() == nil {
		p.CompareAndSwap(nil, new(T))
	}
	return p.Load()
}

// Set is a set of Names. The zero Set is empty.
type Set struct{ words []uint64 }

// Has reports whether the name is in the set.
func (s *Set) Has(n Name) bool {
	return int(n>>6) < len(s.words) && s.words[n>>6]&(1<<(n&63)) != 0
}

// Add reports whether the name is new.
func (s *Set) Add(n Name) bool {
	if s.Has(n) {
		return false
	}
	if missing := int(n>>6) + 1 - len(s.words); missing > 0 {
		s.words = append(s.words, make([]uint64, missing)...)
	}
	s.words[n>>6] |= 1 << (n & 63)
	return true
}

// All yields the names, in no order that output may depend on.
func (s *Set) All() iter.Seq[Name] {
	return func(yield func(Name) bool) {
		for i, word := range s.words {
			for ; word != 0; word &= word - 1 {
				if !yield(Name(i<<6 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// Empty reports whether nothing was added.
func (s *Set) Empty() bool { return len(s.words) == 0 }

// Meets reports whether the sets share a name.
func (s *Set) Meets(other *Set) bool {
	for i := range min(len(s.words), len(other.words)) {
		if s.words[i]&other.words[i] != 0 {
			return true
		}
	}
	return false
}

// Index maps Names to numbers other than zero, in pages like a Table's. It has one writer, before any reader.
type Index struct{ pages []*[indexPage]uint32 }

const indexPage = 64

// Get returns zero for a name that has no number.
func (x *Index) Get(n Name) uint32 {
	if page := int(n / indexPage); page < len(x.pages) && x.pages[page] != nil {
		return x.pages[page][n%indexPage]
	}
	return 0
}

// Set gives a name its number.
func (x *Index) Set(n Name, number uint32) {
	page := int(n / indexPage)
	if missing := page + 1 - len(x.pages); missing > 0 {
		x.pages = append(x.pages, make([]*[indexPage]uint32, missing)...)
	}
	if x.pages[page] == nil {
		x.pages[page] = new([indexPage]uint32)
	}
	x.pages[page][n%indexPage] = number
}

// Positions maps each name to its place in the list.
func Positions(names []Name) map[Name]int32 {
	positions := make(map[Name]int32, len(names))
	for i, name := range names {
		positions[name] = int32(i)
	}
	return positions
}
