// Package command is the command line of cldoctor: its commands, flags and exit statuses.
package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cldoctor/cldoctor"
	"github.com/cldoctor/cldoctor/internal/memory"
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

// Run runs the command that args name, and returns its exit status.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(javaSpellings(args))
	root.SetOut(stdout)
	root.SetErr(stderr)
	done := make(chan error, 1)
	go func() { done <- root.ExecuteContext(ctx) }()
	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
		// A stage may go on allocating until it next looks at its context, so a refusal does not wait for it.
		if memory.Refusal(ctx) == nil {
			err = <-done
		}
	}
	if refusal := memory.Settle(ctx); refusal != nil {
		complain(stderr, refusal)
		return int(exitTrouble)
	}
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
