package memory

import (
	"bytes"
	"context"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
)

const megabyte = 1 << 20

func within(t *testing.T, bytes int64) context.Context {
	runtime.GC()
	ctx, stop := Within(t.Context(), bytes)
	t.Cleanup(stop)
	return ctx
}

func TestGarbageDoesNotCountButWhatIsLiveDoes(t *testing.T) {
	ctx := within(t, 200*megabyte)
	var kept [][]byte
	for i := range 60 {
		if kept = append(kept, make([]byte, 10*megabyte)); i%10 == 0 {
			kept = nil
		}
		budgetOf(ctx).look()
	}
	if ctx.Err() != nil {
		t.Fatalf("100 MB: %v", context.Cause(ctx))
	}
	kept = append(kept, make([]byte, 150*megabyte))
	<-ctx.Done()
	if err := Refusal(ctx); err == nil || !strings.Contains(err.Error(), "200 MB of memory; raise --max-memory") {
		t.Errorf("got %v", err)
	}
	runtime.KeepAlive(kept)
}

func TestALargeAllocationIsRefusedBeforeItIsMade(t *testing.T) {
	ctx, made := within(t, 200*megabyte), 0
	take := func(bytes int64) error { return Take(ctx, bytes, func() string { return "a.jar" }, func() { made++ }) }
	if err := take(100 * megabyte); err != nil {
		t.Fatal(err)
	}
	if err := take(190 * megabyte); err == nil || made != 1 || !strings.HasPrefix(Refusal(ctx).Error(), "a.jar: ") {
		t.Errorf("got %v after %d allocations", err, made)
	}
	var out bytes.Buffer
	if _, err := Whole(ctx, &out).Write([]byte("report")); err == nil || out.Len() > 0 {
		t.Error("a refused run writes its report")
	}
}

func TestAnOutputThatHasBegunIsFinished(t *testing.T) {
	ctx := within(t, 100*megabyte)
	if _, err := Whole(ctx, NewBuffer(ctx)).Write([]byte("report")); err != nil {
		t.Fatal(err)
	}
	kept := make([]byte, 120*megabyte)
	if budgetOf(ctx).look(); ctx.Err() != nil {
		t.Error("it is cut short")
	}
	if _, err := NewBuffer(within(t, 100*megabyte)).Write(kept); err == nil {
		t.Error("a buffer outgrows its budget")
	}
}

func TestTheCollectorFollowsTheBudget(t *testing.T) {
	t.Setenv("GOGC", "")
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(480 * megabyte)) // as GOMEMLIMIT does
	ctx, stop := Govern(t.Context())
	defer stop()
	ctx, _ = Within(ctx, 400*megabyte)
	for debug.SetMemoryLimit(-1) == firstCollection {
		runtime.GC()
	}
	if got := debug.SetMemoryLimit(-1) / megabyte; got < 300 || got >= 400 {
		t.Errorf("after the first collection it keeps to %d MB", got)
	}
	ctx, _ = Within(ctx, 900*megabyte)
	if got := debug.SetMemoryLimit(-1) / megabyte; got != 480 || Bytes(ctx) != 900*megabyte {
		t.Errorf("with a budget above GOMEMLIMIT it keeps to %d MB", got)
	}

	space := measure().mapped + 800*megabyte
	budgetOf(ctx).mu.Lock()
	budgetOf(ctx).space = limit{space, "a ulimit"}
	budgetOf(ctx).mu.Unlock()
	ctx, _ = Within(ctx, 2*space)
	if _, ok := Reserve(ctx, space); ok {
		t.Error("a file took all addresses")
	}
	release, ok := Reserve(ctx, 100*megabyte)
	if !ok || Bytes(ctx) != space-100*megabyte {
		t.Fatalf("a mapped file leaves %d of %d bytes", Bytes(ctx), space)
	}
	if release(); Bytes(ctx) != space {
		t.Errorf("it gave back %d of %d bytes", Bytes(ctx), space)
	}
}
