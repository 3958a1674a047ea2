// Command cldoctor reports class conflicts in JVM and Android deployments.
// Run cldoctor --help for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/cldoctor/cldoctor"
	"github.com/cldoctor/cldoctor/internal/text/atomicfile"
	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

// exitStatus ends a command that has already said why.
type exitStatus int

const (
	exitFindings exitStatus = 1
	exitTrouble  exitStatus = 2
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() {
	tuneCollector()
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	done := make(chan int, 1)
	go func() { done <- run(ctx, os.Args[1:], os.Stdout, os.Stderr) }()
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

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(javaSpellings(args))
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if status, said := errors.AsType[exitStatus](err); said || err == nil {
		return int(status)
	}
	if ctx.Err() == nil {
		complain(stderr, err)
	}
	return int(exitTrouble)
}

func newRootCommand() *cobra.Command {
	root := newCheckCommand()
	root.Use = "cldoctor [flags] [INPUT...]"
	root.Long = `cldoctor finds class conflicts in JVM and Android deployments. It says which copy
of each class is loaded, what is thrown because of that, and which change cures it.

Without a command it runs check; cldoctor check --help lists the flags.`
	root.Flags().Bool("version", false, "print the version")
	root.Version = cldoctor.Version()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetVersionTemplate("cldoctor {{.Version}}\n")
	root.SetFlagErrorFunc(explainFlagError)
	root.SetUsageFunc(writeUsage)
	cobra.EnableCommandSorting = false
	cobra.MousetrapHelpText = ""
	root.AddCommand(
		newCheckCommand(),
		newWhichCommand(),
		newClassesCommand(),
		newGraphCommand(),
		newCrashCommand(),
		newDiffCommand(),
		newRulesCommand(),
		newInitCommand(),
	)
	return root
}

// complain prints an error, or each of several that are joined.
func complain(stderr io.Writer, err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, each := range joined.Unwrap() {
			complain(stderr, each)
		}
		return
	}
	fmt.Fprintln(stderr, "cldoctor: "+prose.Printable(strings.TrimSpace(err.Error())))
}

// reportProblems prints what could not be read, and returns exitTrouble if there is any.
func reportProblems(cmd *cobra.Command, problems []model.Problem) error {
	for _, p := range problems {
		complain(cmd.ErrOrStderr(), errors.New(p.String()))
	}
	if len(problems) > 0 {
		return exitTrouble
	}
	return nil
}
