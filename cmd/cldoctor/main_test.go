package main

import (
	"context"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"syscall"
	"testing"
	"time"
)

func TestASignalEndsWorkThatIsStuck(t *testing.T) {
	signals, cancelled := make(chan os.Signal, 1), make(chan bool)
	if status := untilSignal(signals, func(context.Context) int { return 1 }); status != 1 {
		t.Errorf("without a signal: %d", status)
	}
	signals <- syscall.SIGTERM
	status := untilSignal(signals, func(ctx context.Context) int {
		<-ctx.Done()
		cancelled <- true
		return 0
	})
	if status != 143 || !<-cancelled {
		t.Errorf("with one: %d", status)
	}
}

func TestTheMemoryLimitEndsWithTheFirstCollection(t *testing.T) {
	limited := func() bool { return debug.SetMemoryLimit(-1) != math.MaxInt64 }
	debug.SetMemoryLimit(math.MaxInt64)
	t.Setenv("GOMEMLIMIT", "")
	t.Setenv("GOGC", "50")
	if tuneCollector(); limited() {
		t.Fatal("GOGC is overridden")
	}
	t.Setenv("GOGC", "")
	if tuneCollector(); !limited() {
		t.Fatal("the first collection is not put off")
	}
	for deadline := time.Now().Add(time.Minute); limited(); runtime.GC() {
		if time.Now().After(deadline) {
			t.Fatal("a large scan would collect without pause")
		}
	}
}
