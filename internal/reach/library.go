package reach

import (
	"sync"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/flow"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// library keeps the classes that were lately read again. The graphs of one deployable share it.
type library struct {
	// readsAhead says that a graph may keep a second goroutine busy.
	readsAhead bool
	// generation is how many classes are read before those that were not asked for meanwhile are dropped.
	generation int
	signatures symbol.Table[code.Signature]
	names      sync.Map // a *model.Source to a function that gives the classes that its resources name

	lock          sync.Mutex
	recent, older map[*model.Class]func() *flow.Class
}

// newLibrary is for so many graphs. A single one seldom comes back to a class, whereas each level reads the same ones.
func newLibrary(graphs, jobs int) *library {
	const forOne, forSeveral = 1 << 8, 1 << 13
	if graphs > 1 {
		return &library{generation: forSeveral}
	}
	return &library{generation: forOne, readsAhead: jobs > 1}
}

// details goes by the definition, which the copies of one jar share.
func (l *library) details(class *link.Class) *flow.Class {
	c, held := class.Class, class.Copy()
	if c == nil || held.Source == nil || held.Index < 0 {
		return nil
	}
	l.lock.Lock()
	read := l.recent[c]
	if read == nil {
		if read = l.older[c]; read == nil {
			read = sync.OnceValue(func() *flow.Class { return held.Source.Content.Details(held.Index) })
		}
		if l.recent == nil || len(l.recent) >= l.generation {
			l.recent, l.older = map[*model.Class]func() *flow.Class{}, l.recent
		}
		l.recent[c] = read
	}
	l.lock.Unlock()
	return read()
}

func (l *library) body(m link.Member) *flow.Method {
	return l.details(m.Owner()).Method(int(m.At()))
}

func (l *library) appendBodies(bodies []*flow.Method, methods []*node) []*flow.Method {
	for _, n := range methods {
		bodies = append(bodies, l.body(n.member()))
	}
	return bodies
}

func remember[T any](m *sync.Map, key any, compute func() T) T {
	known, ok := m.Load(key)
	if !ok {
		known, _ = m.LoadOrStore(key, sync.OnceValue(compute))
	}
	return known.(func() T)()
}
