package memory

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"
)

// The first collections of a run would free little, so a short one is spared them. From then on the
// heap may double between two, but a large one grows by mostGarbage or by leastGrowth percent. GOGC overrides all that.
const firstCollection, mostGarbage, leastGrowth = 128 << 20, 128 << 20, 25

// collector has the process's settings of the garbage collector.
type collector struct {
	mu sync.Mutex
	// hint is GOMEMLIMIT, which may make it work harder but ends no run.
	limit, hint int64
	// waiting says that the first collection is still put off.
	waiting, stopped bool
	growth           int
}

func newCollector() *collector {
	c := &collector{hint: debug.SetMemoryLimit(-1), waiting: os.Getenv("GOGC") == ""}
	if c.waiting {
		c.keepTo(c.hint)
		debug.SetGCPercent(-1)
		c.await()
	}
	return c
}

func (c *collector) await() { runtime.AddCleanup(new([64]byte), (*collector).collected, c) }

func (c *collector) collected() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.stopped {
		return
	}
	if growth := int(min(max(100*mostGarbage/max(measure().live, 1), leastGrowth), 100)); growth != c.growth {
		c.growth = growth
		debug.SetGCPercent(growth)
	}
	if c.waiting {
		c.waiting = false
		debug.SetMemoryLimit(c.limit)
	}
	c.await()
}

// stop leaves the settings as they are.
func (c *collector) stop() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stopped = true
}

// keepTo makes it work as hard as it takes to stay under so many bytes.
func (c *collector) keepTo(bytes int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	bytes = min(bytes, c.hint)
	if c.limit = bytes; c.waiting {
		bytes = min(bytes, firstCollection)
	}
	debug.SetMemoryLimit(bytes)
}
