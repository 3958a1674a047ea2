package main

import (
	"context"
	"os"
	"syscall"
	"testing"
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
