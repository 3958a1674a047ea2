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
	"github.com/cldoctor/cldoctor/internal/text/atomicfile"
)

func main() {
	tuneCollector()
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	done := make(chan int, 1)
	go func() { done <- command.Run(ctx, os.Args[1:], os.Stdout, os.Stderr) }()
	select {
	case status := <-done:
		cancel()
		os.Exit(status)
	case received := <-signals:
		// A moment lets the cache finish an entry. No stage can delay the exit for longer.
		const grace, signalled = 200 * time.Millisecond, 128
		cancel()
		select {
		case <-done:
		case <-time.After(grace):
		}
		atomicfile.Halt()
		number, _ := received.(syscall.Signal)
		os.Exit(signalled + int(number))
	}
}
