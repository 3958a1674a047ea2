// Command cldoctor reports class conflicts in JVM and Android deployments.
// Run cldoctor --help for its commands.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/cldoctor/cldoctor/internal/cli/command"
	"github.com/cldoctor/cldoctor/internal/memory"
	"github.com/cldoctor/cldoctor/internal/text/atomicfile"
)

func main() {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	status := untilSignal(signals, func(ctx context.Context) int {
		ctx, stop := memory.Govern(ctx)
		defer stop()
		return command.Run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	})
	atomicfile.Halt()
	os.Exit(status)
}

// untilSignal returns the exit status of the work, or that of a signal which comes first.
func untilSignal(signals <-chan os.Signal, work func(context.Context) int) int {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	done := make(chan int, 1)
	go func() { done <- work(ctx) }()
	select {
	case status := <-done:
		return status
	case received := <-signals:
		// A moment lets the cache finish an entry. No stage can delay the exit for longer.
		const grace, signalled = 200 * time.Millisecond, 128
		cancel()
		select {
		case <-done:
		case <-time.After(grace):
		}
		number, _ := received.(syscall.Signal)
		return signalled + int(number)
	}
}
