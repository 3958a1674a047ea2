package symbol

import (
	"hash/maphash"
	"sync"
	"sync/atomic"
	"unsafe"
)

const (
	pageBits = 14
	// A place is a text's arena, its offset there and its length. With no pointers, pages cost the collector nothing.
	arenaBits, offsetBits, lengthBits = 14, 20, 30
)

var (
	seed = maphash.MakeSeed()
	// index is an open-addressed table that is read without a lock. A slot holds a hash above its Name.
	index  = firstIndex()
	pages  [1 << (32 - pageBits)]atomic.Pointer[[1 << pageBits]uint64]
	arenas [1 << arenaBits]*byte

	// store is for writers. With one arena, the names of a class lie together, and so share cache lines.
	store struct {
		sync.Mutex
		last   atomic.Uint32
		arena  []byte
		arenas uint64
	}
)

func firstIndex() *atomic.Pointer[[]uint64] {
	var index atomic.Pointer[[]uint64]
	slots := make([]uint64, 1<<10)
	index.Store(&slots)
	return &index
}

func hashOf(s string) uint32 { return uint32(maphash.String(seed, s)) }

func find(hash uint32, s string) Name {
	slots := *index.Load()
	mask := uint32(len(slots) - 1)
	for i := hash & mask; ; i = (i + 1) & mask {
		slot := atomic.LoadUint64(&slots[i])
		if slot == 0 || uint32(slot>>32) == hash && Name(slot).String() == s {
			return Name(slot)
		}
	}
}

// likely returns the first Name that has the hash, without a look at its text.
func likely(slots []uint64, hash uint32) Name {
	mask := uint32(len(slots) - 1)
	for i := hash & mask; ; i = (i + 1) & mask {
		if slot := atomic.LoadUint64(&slots[i]); slot == 0 || uint32(slot>>32) == hash {
			return Name(slot)
		}
	}
}

// add needs the lock.
func add(hash uint32, s string) Name {
	if n := find(hash, s); n != 0 {
		return n
	}
	n := store.last.Add(1)
	page := &pages[n>>pageBits]
	if page.Load() == nil {
		page.Store(new([1 << pageBits]uint64))
	}
	page.Load()[n&(1<<pageBits-1)] = keep(s)
	slots := *index.Load()
	if 8*int(n) > 5*len(slots) {
		slots = grow(slots)
	}
	atomic.StoreUint64(vacancy(slots, hash), uint64(hash)<<32|uint64(n))
	return Name(n)
}

// keep copies s into the arena, and returns its place.
func keep(s string) uint64 {
	if len(s) > cap(store.arena)-len(store.arena) {
		store.arena = make([]byte, 0, max(len(s), min(1<<offsetBits, 2*cap(store.arena)+16<<10)))
		arenas[store.arenas] = unsafe.SliceData(store.arena)
		store.arenas++
	}
	offset := len(store.arena)
	store.arena = append(store.arena, s...)
	return (store.arenas-1)<<(offsetBits+lengthBits) | uint64(offset)<<lengthBits | uint64(len(s))
}

func textAt(place uint64) string {
	start := unsafe.Add(unsafe.Pointer(arenas[place>>(offsetBits+lengthBits)]), place>>lengthBits&(1<<offsetBits-1))
	return unsafe.String((*byte)(start), place&(1<<lengthBits-1))
}

func grow(old []uint64) []uint64 {
	// Large steps save rehashing, until the memory begins to matter.
	factor := 4
	if len(old) >= 1<<20 {
		factor = 2
	}
	grown := make([]uint64, factor*len(old))
	// A fresh page that is read before it is written faults twice.
	clear(grown)
	for _, slot := range old {
		if slot != 0 {
			*vacancy(grown, uint32(slot>>32)) = slot
		}
	}
	index.Store(&grown)
	return grown
}

func vacancy(slots []uint64, hash uint32) *uint64 {
	mask := uint32(len(slots) - 1)
	i := hash & mask
	for slots[i] != 0 {
		i = (i + 1) & mask
	}
	return &slots[i]
}
