package archive

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cldoctor/cldoctor/internal/memory"
	"github.com/cldoctor/cldoctor/model"
)

// mostKept bounds what is kept for later deployables, in bytes.
const mostKept = 256 << 20

// holding is memory that Release may give up.
type holding struct {
	// owner is the *listing, *dexContent or *inflated that has it.
	owner    any
	size     int64
	isWanted func() bool
	drop     func()
}

// Release is called between two deployables, with the sources of the next. It gives up all other classes
// and inflated archives, but for those of libraries that more deployables carry. They are read again on demand.
func (o *Opener) Release(next []*model.Source) {
	needed := map[any]bool{}
	for _, s := range next {
		switch c := s.Content.(type) {
		case *content:
			needed[c.listing] = true
			c.archive.markInflated(needed)
		case *dexContent:
			needed[c] = true
		}
	}
	o.release(needed)
}

// ReleaseOthers is [Opener.Release] before a deployable is drafted from the archive.
func (a *Archive) ReleaseOthers() {
	needed := map[any]bool{}
	a.markInflated(needed)
	a.opener.release(needed)
}

// markInflated adds the archive and those around it, as far as they are compressed.
func (a *Archive) markInflated(set map[any]bool) {
	for ; a != nil; a = a.outer {
		if f, is := a.data.(*inflated); is {
			set[f] = true
		}
	}
}

func (o *Opener) release(needed map[any]bool) {
	room := min(mostKept, memory.Bytes(o.ctx)/8)
	o.mu.Lock()
	defer o.mu.Unlock()
	o.holdings = slices.DeleteFunc(o.holdings, func(h holding) bool {
		if needed[h.owner] {
			return false
		} else if h.size <= room && h.isWanted() {
			room -= h.size
			return false
		}
		h.drop()
		return true
	})
}

// held is a value that is made on first use, and again after it was released.
type held[T any] struct {
	mu    sync.Mutex
	value atomic.Pointer[T]
}

// get takes a function that makes the value and estimates its size.
func (h *held[T]) get(o *Opener, owner any, isWanted func() bool, load func() (*T, int64)) *T {
	h.mu.Lock()
	defer h.mu.Unlock()
	if value := h.value.Load(); value != nil {
		return value
	}
	value, size := load()
	h.value.Store(value)
	o.mu.Lock()
	defer o.mu.Unlock()
	o.holdings = append(o.holdings, holding{owner, size, isWanted, func() { h.value.Store(nil) }})
	return value
}

func never() bool { return false }
