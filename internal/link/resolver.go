package link

import (
	"sync"

	"github.com/cldoctor/cldoctor/internal/code"
)

// target is what a reference resolves to.
type target struct {
	class *class
	member
	// sound is a use, in usage's form, that succeeds whichever class makes it.
	sound uint16
}

// targetPage holds the targets of neighbouring references. A trial needs few of a large Pool's.
type targetPage [64]target

var sparePages = sync.Pool{New: func() any { return new(targetPage) }}

// resolver resolves each reference of a Pool once. It is for one goroutine.
type resolver struct {
	*Linker
	pools map[poolKey][]*targetPage
}

type poolKey struct {
	space spaceID
	pool  *code.Pool
}

func (k *Linker) resolver() *resolver { return &resolver{k, map[poolKey][]*targetPage{}} }

// forget ends the use of every scope and target so far.
func (r *resolver) forget() {
	for _, pages := range r.pools {
		for _, page := range pages {
			if page != nil {
				sparePages.Put(page)
			}
		}
	}
	clear(r.pools)
}

// scope is the references of one class.
type scope struct {
	*Linker
	from  *class
	refs  []code.Ref
	pages []*targetPage
}

func (r *resolver) scope(from *class) scope {
	if from.Code == nil {
		return scope{Linker: r.Linker, from: from}
	}
	key := poolKey{from.space, from.Code.Pool}
	pages := r.pools[key]
	if pages == nil {
		pages = make([]*targetPage, len(key.pool.Refs)/len(targetPage{})+1)
		r.pools[key] = pages
	}
	return scope{r.Linker, from, key.pool.Refs, pages}
}

// isSound reports whether the use is known to succeed.
func (s *scope) isSound(use code.Use) bool {
	page := s.pages[int(use.Ref)/len(targetPage{})]
	return page != nil && page[int(use.Ref)%len(page)].sound == usage(use)
}

func usage(use code.Use) uint16 { return 1 + uint16(use.Op) + uint16(use.Mode)<<8 }

func (s *scope) resolve(id code.RefID) *target {
	page := &s.pages[int(id)/len(targetPage{})]
	if *page == nil {
		*page = sparePages.Get().(*targetPage)
		**page = targetPage{}
	}
	t := &(*page)[int(id)%len(targetPage{})]
	if t.class != nil {
		return t
	}
	ref := s.refs[id]
	t.class = s.class(s.from.space, ref.Class)
	switch {
	case t.class.err != nil || ref.Desc == 0:
	case code.IsMethod(ref.Desc):
		t.member = t.class.findMethod(selector{ref.Name, ref.Desc})
	default:
		t.member = t.class.findField(selector{ref.Name, ref.Desc})
	}
	return t
}
