package code

import "unsafe"

// Slab cuts short lists from shared blocks, which spares the collector an object and the
// allocator its rounding for each. The zero Slab is ready for use, by one goroutine.
type Slab[T any] struct {
	free []T
	cut  int
}

// Make returns zeroed items; nil for none.
func (s *Slab[T]) Make(count int) []T {
	const blockSize = 32 << 10
	most := blockSize / int(unsafe.Sizeof(*new(T)))
	switch s.cut += count; {
	case count == 0:
		return nil
	case count <= len(s.free):
	case count > most/8:
		return make([]T, count)
	default:
		// Blocks grow with their use, so that a single class wastes little.
		s.free = make([]T, max(count, min(s.cut/2, most)))
	}
	items := s.free[:count:count]
	s.free = s.free[count:]
	return items
}

// Copy returns a copy of the items.
func (s *Slab[T]) Copy(items ...T) []T {
	kept := s.Make(len(items))
	copy(kept, items)
	return kept
}
