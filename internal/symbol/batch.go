package symbol

import "sync/atomic"

// Batch interns many strings several times as fast as Of does. A lookup is three
// dependent cache misses; taking each step for all strings lets the misses overlap.
// The zero Batch is ready for use, by one goroutine.
type Batch struct {
	items []item
	names []Name
	// touched keeps the compiler from dropping loads that only warm the cache.
	touched uint64
}

type item struct {
	text, found string
	hash        uint32
}

// Add queues a text, which must stay unchanged until Intern.
func (b *Batch) Add(text []byte) { b.AddString(view(text)) }

// AddString queues a text.
func (b *Batch) AddString(text string) {
	b.items = append(b.items, item{text: text, hash: hashOf(text)})
}

// Intern empties the queue and returns its Names, which are valid until the next call.
func (b *Batch) Intern() []Name {
	// So many fit the processor's first cache.
	const runLength = 128
	b.names = append(b.names[:0], make([]Name, len(b.items))...)
	for start := 0; start < len(b.items); start += runLength {
		end := min(start+runLength, len(b.items))
		b.internRun(b.items[start:end], b.names[start:end])
	}
	b.items = b.items[:0]
	return b.names
}

func (b *Batch) internRun(items []item, names []Name) {
	slots, touched := *index.Load(), uint64(0)
	for i := range items {
		touched += atomic.LoadUint64(&slots[int(items[i].hash)&(len(slots)-1)])
	}
	for i := range items {
		names[i] = likely(slots, items[i].hash)
	}
	for i, n := range names {
		items[i].found = n.String()
	}
	for i := range items {
		if found := items[i].found; found != "" {
			touched += uint64(found[0] + found[len(found)-1])
		}
	}
	b.touched = touched
	locked := false
	for i := range items {
		if it := &items[i]; it.found != it.text {
			if !locked {
				store.Lock()
				locked = true
			}
			if names[i] = 0; it.text != "" {
				names[i] = add(it.hash, it.text)
			}
		}
	}
	if locked {
		store.Unlock()
	}
}
