package memory

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"
)

// The first collections of a run would free little, so a short one is spared them.
// From then on the heap may grow by a percentage between two. GOGC overrides both.
const firstCollection, growth = 128 << 20, 100

// collector has the process's settings of the garbage collector.
type collector struct {
	mu    sync.Mutex
	limit int64
	// waiting says that the first collection is still put off.
	waiting bool
}

func newCollector() *collector {
	c := &collector{limit: debug.SetMemoryLimit(-1), waiting: os.Getenv("GOGC") == ""}
	if c.waiting {
		c.keepTo(c.limit)
		debug.SetGCPercent(-1)
		runtime.AddCleanup(new([64]byte), (*collector).collected, c)
	}
	return c
}

func (c *collector) collected() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.waiting = false
	debug.SetGCPercent(growth)
	debug.SetMemoryLimit(c.limit)
}

// keepTo makes it work as hard as it takes to stay under so many bytes.
func (c *collector) keepTo(bytes int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.limit = bytes; c.waiting {
		bytes = min(bytes, firstCollection)
	}
	debug.SetMemoryLimit(bytes)
}
