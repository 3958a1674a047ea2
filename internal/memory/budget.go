// Package memory holds a run to a budget. A budget travels in a context, and
// cancels it with an [*Error] once the run needs more.
package memory

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

const (
	// collectAt is the percentage of a budget that the collector keeps to. The
	// rest is for the program's text, and for what is allocated between two looks.
	collectAt = 90
	// refuseAt is the percentage that may be live. Any nearer, the collector would do little but run.
	refuseAt = 85
	// large is the least allocation that is checked before it is made.
	large    = 4 << 20
	interval = 10 * time.Millisecond
)

// Error says that a run needs more than its budget.
type Error struct {
	limit limit
	// input is empty unless one input asked for too much.
	input string
}

func (e *Error) Error() string {
	text := fmt.Sprintf("the scan needs more than its %d MB of memory", e.limit.bytes>>20)
	if e.input != "" {
		text = fmt.Sprintf("%s: to read it, %s", e.input, text)
	}
	if e.limit.follows == "" {
		return text + "; raise --max-memory, or check less at once"
	}
	return fmt.Sprintf("%s (--max-memory follows %s); raise that, or check less at once", text, e.limit.follows)
}

// Refusal returns the [*Error] that cancelled the context, or nil.
func Refusal(ctx context.Context) error {
	if refusal, refused := errors.AsType[*Error](context.Cause(ctx)); refused {
		return refusal
	}
	return nil
}

type budget struct {
	ctx    context.Context
	cancel context.CancelCauseFunc
	// collector is nil unless the budget is that of the process.
	collector *collector

	mu sync.Mutex
	// space bounds all that the runtime has ever mapped, as it unmaps nothing. It is none without a ulimit.
	space limit
	// limit is the least of that and of what was asked for.
	limit, asked limit
	settled      bool
}

type key struct{}

func budgetOf(ctx context.Context) *budget {
	b, _ := ctx.Value(key{}).(*budget)
	return b
}

func (b *budget) start(ctx context.Context) (context.Context, context.CancelFunc) {
	b.ctx, b.cancel = context.WithCancelCause(context.WithValue(ctx, key{}, b))
	go b.watch()
	return b.ctx, func() { b.cancel(nil) }
}

// Govern gives the process the budget that its surroundings allow, and sets the collector by it. It is for the
// start of a main function: under a ulimit it may start the program again, and replace os.Stderr.
func Govern(ctx context.Context) (context.Context, context.CancelFunc) {
	b := &budget{space: addressSpace(), limit: allowed()}
	b.collector = newCollector()
	b.resize(b.limit)
	ctx, cancel := b.start(ctx)
	return ctx, func() {
		cancel()
		b.collector.stop()
	}
}

// Within returns a context with a budget of so many bytes; zero changes nothing. Under
// [Govern] that replaces the budget of the process. Otherwise no setting of the process changes.
func Within(ctx context.Context, bytes int64) (context.Context, context.CancelFunc) {
	switch b := budgetOf(ctx); {
	case bytes <= 0:
	case b != nil && b.collector != nil:
		b.resize(limit{bytes: bytes})
	default:
		return (&budget{space: none, limit: limit{bytes: bytes}}).start(ctx)
	}
	return ctx, func() {}
}

func (b *budget) resize(l limit) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.asked = l
	b.apply()
}

// apply needs the lock.
func (b *budget) apply() {
	b.limit = least(b.asked, b.space)
	b.collector.keepTo(b.limit.percent(collectAt))
}

// Reserve takes the addresses for a mapped file out of what a ulimit leaves, until release. It reports whether there are so many.
func Reserve(ctx context.Context, bytes int64) (release func(), ok bool) {
	b := budgetOf(ctx)
	if b == nil {
		return func() {}, true
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.space == none {
		return func() {}, true
	}
	if measure().mapped+bytes > b.space.percent(refuseAt) {
		return nil, false
	}
	b.space.bytes -= bytes
	b.apply()
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.space.bytes += bytes
		b.apply()
	}, true
}

// Bytes returns the size of the context's budget, which is vast if there is none.
func Bytes(ctx context.Context) int64 {
	b := budgetOf(ctx)
	if b == nil {
		return none.bytes
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.limit.bytes
}

// Settle fails if the budget is spent, and otherwise ends its refusals, so that what is written from now on is written whole.
func Settle(ctx context.Context) error {
	if b := budgetOf(ctx); b != nil {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.settled = true
	}
	return Refusal(ctx)
}

// Take calls allocate if there is room for the bytes that an input asks for. If there is
// none it ends the whole run, since no later stage can tell what it would have found there.
func Take(ctx context.Context, bytes int64, input func() string, allocate func()) error {
	if bytes < large || budgetOf(ctx) == nil {
		allocate()
		return nil
	}
	b := budgetOf(ctx)
	b.mu.Lock()
	defer b.mu.Unlock()
	fits := func() bool {
		u := measure()
		return u.used+bytes <= b.limit.percent(refuseAt) && u.mapped+bytes <= b.space.bytes
	}
	if !fits() {
		if runtime.GC(); !fits() {
			refusal := &Error{b.limit, input()}
			b.cancel(refusal)
			return refusal
		}
	}
	allocate()
	return nil
}

func (b *budget) watch() {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-b.ctx.Done():
			return
		case <-ticker.C:
			b.look()
		}
	}
}

func (b *budget) look() {
	b.mu.Lock()
	defer b.mu.Unlock()
	u := measure()
	if b.settled || u.used <= b.limit.percent(refuseAt) && u.mapped <= b.space.bytes {
		return
	}
	// The collector may know nothing of this budget, and what it last found live may have died since.
	if debug.SetMemoryLimit(-1) > b.limit.bytes && u.used > b.limit.percent(collectAt) || u.live > b.limit.percent(refuseAt) {
		runtime.GC()
		u = measure()
	}
	if u.live > b.limit.percent(refuseAt) || u.used > b.limit.bytes || u.mapped > b.space.bytes {
		b.cancel(&Error{limit: b.limit})
	}
}

// usage is in bytes.
type usage struct {
	// mapped has all that the runtime took from the system, and used leaves out what is free in that.
	mapped, used int64
	// live is used without the garbage, as of the last collection.
	live int64
}

func measure() usage {
	samples := []metrics.Sample{
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/released:bytes"}, {Name: "/memory/classes/heap/free:bytes"},
		{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/unused:bytes"}, {Name: "/gc/heap/live:bytes"},
	}
	metrics.Read(samples)
	value := func(i int) int64 { return int64(samples[i].Value.Uint64()) }
	used := value(0) - value(1) - value(2)
	return usage{mapped: value(0), used: used, live: used - value(3) - value(4) + value(5)}
}
