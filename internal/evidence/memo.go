package evidence

import "sync"

// memo computes the value of each key once, for any number of goroutines. Each of them sees a panic.
type memo[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]*cell[V]
}

type cell[V any] struct {
	mu    sync.Mutex
	known bool
	value V
}

func (m *memo[K, V]) get(key K, compute func() V) V {
	m.mu.Lock()
	c := m.values[key]
	if c == nil {
		if m.values == nil {
			m.values = map[K]*cell[V]{}
		}
		c = new(cell[V])
		m.values[key] = c
	}
	m.mu.Unlock()
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.known {
		c.value, c.known = compute(), true
	}
	return c.value
}
