package command

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cldoctor/cldoctor"
	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

func newCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [flags] [INPUT...]",
		Short: "Report conflicts (the default command)",
		Long: `Report class conflicts, what they throw at run time, and how to cure them.

Jars and class directories form one class path, in the order given. A quoted
'dir/*' is a set of jars in no defined order, and @FILE is a java argument file.
A war, ear, Spring Boot jar, APK, app bundle or APK set brings its own loaders.

Exit status: 0 if nothing is at or above --fail-on, 1 if something is, and 2 for
bad usage or an input that could not be read.`,
		Example: `  cldoctor check target/app.jar
  cldoctor check --entry com.acme.Main target/classes 'lib/*'
  cldoctor check app-release.aab --output sarif=cldoctor.sarif
  cldoctor check app.war --write-baseline cldoctor-baseline.json`,
		Args: cobra.ArbitraryArgs,
	}
	out, in := addOutputFlags(cmd), addInputFlags(cmd)
	f := addRuleFlags(cmd, in)
	f.StringVar(&in.Baseline, "baseline", "", "accept the findings in `FILE`, and fail only on new ones")
	f.StringVar(&out.newBaseline, "write-baseline", "", "accept today's findings by writing them to `FILE`")
	f.done()
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if out.newBaseline != "" {
			in.Baseline = "" // it is being replaced, and need not exist yet
		}
		options, err := in.options(cmd, args)
		if err = errors.Join(mistypedCommand(cmd, args), err, out.validate(namedFiles(options))); err != nil {
			return err
		}
		return check(cmd, args, in, out)
	}
	return cmd
}

func addRuleFlags(cmd *cobra.Command, in *inputFlags) group {
	f := flagGroup(cmd, "Rules")
	f.StringSliceVar(&in.Only, "only", nil, "run only these comma-separated `RULES`")
	f.StringSliceVar(&in.Enable, "enable", nil, "run these `RULES` even if the config switches them off")
	f.StringSliceVar(&in.Disable, "disable", nil, "do not run these `RULES`")
	f.done()
	for _, name := range []string{"only", "enable", "disable"} {
		_ = cmd.RegisterFlagCompletionFunc(name, completeRules) // the flag exists
	}
	return f
}

func check(cmd *cobra.Command, args []string, in *inputFlags, out *outputFlags) error {
	progress := in.showProgress(cmd)
	defer progress.stop()
	in.BaselineNotes = *out.failOn == string(model.Note)
	scan, r, err := in.check(cmd, args)
	if err != nil {
		return err
	}
	defer scan.Close()
	progress.stop()
	if out.newBaseline == "" {
		return out.deliver(cmd, r)
	}
	open := len(r.Findings)
	if err := scan.WriteBaseline(out.newBaseline, r); err != nil {
		status := out.deliver(cmd, r)
		if _, said := errors.AsType[exitStatus](status); said {
			return err
		}
		return errors.Join(status, err)
	}
	fmt.Fprintln(cmd.ErrOrStderr(), prose.Printable(fmt.Sprintf("cldoctor: accepted %s; commit %s and check with --baseline %[2]s",
		prose.Count(max(open-len(r.Findings), 0), "finding"), out.newBaseline)))
	return out.deliver(cmd, r)
}

// mistypedCommand catches "cldoctor chek a.jar", which would look for a file named chek.
func mistypedCommand(cmd *cobra.Command, args []string) error {
	if cmd.HasParent() || len(args) == 0 || strings.ContainsAny(args[0], `./\*@`) {
		return nil
	}
	cmd.SuggestionsMinimumDistance = 2
	if _, err := os.Lstat(args[0]); err != nil && len(cmd.SuggestionsFor(args[0])) > 0 {
		return fmt.Errorf("%q is neither a command nor a file; did you mean %q?", args[0], cmd.SuggestionsFor(args[0])[0])
	}
	return nil
}

func newDiffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff OLD NEW [flags]",
		Short: "Report the findings that a release adds and removes",
		Long: `Compare two releases. Each is a deployable, a directory of jars or a JSON report.
The exit status is 1 only for what NEW adds or makes worse.`,
		Example: `  cldoctor diff app-1.4.war app-1.5.war
  cldoctor diff main-branch.json build/install/app/lib`,
		Args: needs(2, 2, "two releases, OLD and NEW"),
	}
	out, in := addOutputFlags(cmd), addInputFlags(cmd)
	addRuleFlags(cmd, in)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		progress := in.showProgress(cmd)
		defer progress.stop()
		options, err := in.options(cmd, nil)
		if err = errors.Join(err, out.validate(append(namedFiles(options), args...))); err != nil {
			return err
		}
		r, err := cldoctor.Diff(cmd.Context(), args[0], args[1], options)
		progress.stop()
		if err != nil {
			return err
		}
		return out.deliver(cmd, r)
	}
	return cmd
}

// needs accepts from least to most arguments; a negative most is no limit.
func needs(least, most int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("%s takes %s; usage: %s", cmd.Name(), what, cmd.UseLine())
		}
		return nil
	}
}
