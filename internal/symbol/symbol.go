// Package symbol interns class names, member names and descriptors as integers.
//
// The table is shared by the process and never shrinks. A Name's number depends
// on which goroutine came first, so output must never be ordered by it.
package symbol

import (
	"hash/maphash"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"
)

// Name is an interned string. The zero Name is the empty string. Class names
// are kept as class files spell them: p/Outer$Inner.
type Name uint32

const (
	shardBits = 6
	pageBits  = 14
	arenaSize = 16 << 10
)

// A shard is an open-addressed table that is read without a lock. A slot holds
// the low half of the hash above the Name.
type shard struct {
	slots atomic.Pointer[[]atomic.Uint64]
	_     [56]byte // keeps writers off the cache line that readers need
	mu    sync.Mutex
	used  int
	arena []byte
	_     [24]byte
}

var (
	seed   = maphash.MakeSeed()
	shards [1 << shardBits]shard
	pages  [1 << (32 - pageBits)]atomic.Pointer[[1 << pageBits]string]
	last   atomic.Uint32
)

// Bytes interns b, which the caller may reuse afterwards.
func Bytes(b []byte) Name {
	return Of(unsafe.String(unsafe.SliceData(b), len(b)))
}

// Of interns s.
func Of(s string) Name {
	if s == "" {
		return 0
	}
	hash := maphash.String(seed, s)
	sh := &shards[hash>>(64-shardBits)]
	if n := sh.find(uint32(hash), s); n != 0 {
		return n
	}
	return sh.add(uint32(hash), s)
}

// Class interns a binary class name such as p.Outer$Inner.
func Class(binary string) Name { return Of(strings.ReplaceAll(binary, ".", "/")) }

// Limit is above every Name made so far.
func Limit() int { return int(last.Load()) + 1 }

func (sh *shard) find(hash uint32, s string) Name {
	table := sh.slots.Load()
	if table == nil {
		return 0
	}
	slots := *table
	mask := uint32(len(slots) - 1)
	for i := hash & mask; ; i = (i + 1) & mask {
		slot := slots[i].Load()
		if slot == 0 {
			return 0
		}
		if uint32(slot>>32) == hash && Name(slot).String() == s {
			return Name(slot)
		}
	}
}

func (sh *shard) add(hash uint32, s string) Name {
	sh.mu.Lock()
	defer sh.mu.Unlock()
	if n := sh.find(hash, s); n != 0 {
		return n
	}
	n := last.Add(1)
	page := &pages[n>>pageBits]
	if page.Load() == nil {
		page.CompareAndSwap(nil, new([1 << pageBits]string))
	}
	page.Load()[n&(1<<pageBits-1)] = sh.keep(s)
	place(sh.room(), uint64(hash)<<32|uint64(n))
	sh.used++
	return Name(n)
}

// keep copies s into the arena, which spares the collector millions of objects.
func (sh *shard) keep(s string) string {
	if len(s) > cap(sh.arena)-len(sh.arena) {
		sh.arena = make([]byte, 0, max(len(s), min(arenaSize, 2*cap(sh.arena)+512)))
	}
	start := len(sh.arena)
	sh.arena = append(sh.arena, s...)
	return unsafe.String(&sh.arena[start], len(s))
}

func (sh *shard) room() []atomic.Uint64 {
	var old []atomic.Uint64
	if table := sh.slots.Load(); table != nil {
		old = *table
	}
	if 2*sh.used < len(old) {
		return old
	}
	grown := make([]atomic.Uint64, max(64, 4*len(old)))
	for i := range old {
		if slot := old[i].Load(); slot != 0 {
			place(grown, slot)
		}
	}
	sh.slots.Store(&grown)
	return grown
}

func place(slots []atomic.Uint64, slot uint64) {
	mask := uint32(len(slots) - 1)
	i := uint32(slot>>32) & mask
	for slots[i].Load() != 0 {
		i = (i + 1) & mask
	}
	slots[i].Store(slot)
}

// String returns the text as it was interned.
func (n Name) String() string {
	if n == 0 {
		return ""
	}
	return pages[n>>pageBits].Load()[n&(1<<pageBits-1)]
}

// Binary returns a class or package name with dots.
func (n Name) Binary() string { return strings.ReplaceAll(n.String(), "/", ".") }

// Package returns the package of a class name; zero for the unnamed package.
func (n Name) Package() Name { return Of(n.PackageText()) }

// PackageText is Package without the cost of interning.
func (n Name) PackageText() string {
	s := n.String()
	return s[:max(0, strings.LastIndexByte(s, '/'))]
}

// Compare orders names by their text.
func Compare(a, b Name) int { return strings.Compare(a.String(), b.String()) }
