package evidence

import "sync"

// memo computes the value of each key once, for any number of goroutines.
type memo[K comparable, V any] struct{ cells sync.Map }

type cell[V any] struct {
	once  sync.Once
	value V
}

func (m *memo[K, V]) get(key K, compute func() V) V {
	stored, found := m.cells.Load(key)
	if !found {
		stored, _ = m.cells.LoadOrStore(key, new(cell[V]))
	}
	c := stored.(*cell[V])
	c.once.Do(func() { c.value = compute() })
	return c.value
}
