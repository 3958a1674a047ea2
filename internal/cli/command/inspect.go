package command

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cldoctor/cldoctor"
	"github.com/cldoctor/cldoctor/internal/cli/inspect"
)

// answerFlags say how a command that judges nothing writes its answer.
type answerFlags struct {
	group
	format, color *string
	loader        string
	all           bool
}

// addAnswerFlags leaves the group open for more flags; the caller calls done.
func addAnswerFlags(cmd *cobra.Command, formats ...string) *answerFlags {
	f := flagGroup(cmd, "Output")
	return &answerFlags{group: f, format: f.choice("format", "`FORMAT` of the output", formats...), color: addColorFlag(f)}
}

func (a *answerFlags) options() inspect.Options {
	palette := terminalOf(a.cmd.OutOrStdout()).palette(*a.color)
	return inspect.Options{Format: *a.format, Palette: palette, Loader: a.loader, All: a.all}
}

func (a *answerFlags) addLoaderFlag() {
	a.StringVar(&a.loader, "loader", "", "ask only the loader of this `NAME`")
}

func (a *answerFlags) checkLoader(scan *cldoctor.Scan) error {
	var names []string
	for _, d := range scan.Deployables {
		for _, l := range d.Newest().Loaders {
			names = append(names, l.Name)
		}
	}
	if a.loader == "" || len(names) == 0 || slices.Contains(names, a.loader) {
		return nil
	}
	slices.Sort(names)
	return fmt.Errorf("there is no loader %q; the loaders are %s", a.loader, strings.Join(slices.Compact(names), ", "))
}

func newWhichCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "which CLASS [flags] [INPUT...]",
		Short: "Trace one lookup: every copy, the winner, and why",
		Long: `Trace how each loader looks up one class, and list every copy of it.
CLASS may have dots or slashes, and may be a simple name if that is unique.
With a mapping, it may be the original name or the shipped one.`,
		Example: `  cldoctor which org.slf4j.Logger 'lib/*'
  cldoctor which org.apache.commons.codec.binary.Base64 app.apk`,
		Args: needs(1, -1, "a class, and then the inputs"),
	}
	out := addAnswerFlags(cmd, "text", "json")
	out.addLoaderFlag()
	out.done()
	in := addInputFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		in.LookupsOnly = true
		return which(cmd, args, in, out)
	}
	return cmd
}

func which(cmd *cobra.Command, args []string, in *inputFlags, out *answerFlags) error {
	if strings.TrimSpace(args[0]) == "" || strings.HasSuffix(args[0], ".jar") {
		return fmt.Errorf("the class comes first, and %q is none; usage: %s", args[0], cmd.UseLine())
	}
	scan, err := in.open(cmd, args[1:])
	if err != nil {
		return err
	}
	defer scan.Close()
	if err := out.checkLoader(scan); err != nil {
		return err
	}
	trace := inspect.Which(scan.Deployables, args[0], out.loader)
	problems := scan.Problems()
	if err := trace.Write(cmd.OutOrStdout(), problems, out.options()); err != nil {
		return err
	}
	return reportProblems(cmd, problems)
}

func newClassesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "classes [flags] [INPUT...]",
		Short: "Print where each loader takes each class from",
		Long: `Print one line for each loader and each class name in the inputs: where the class
comes from, or what loading it throws. On Android this is for the highest level.`,
		Example: `  cldoctor classes app.war --format json`,
	}
	out := addAnswerFlags(cmd, "text", "json")
	out.addLoaderFlag()
	out.done()
	in := addInputFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		progress := in.showProgress(cmd)
		defer progress.stop()
		scan, err := in.open(cmd, args)
		if err != nil {
			return err
		}
		defer scan.Close()
		if err := out.checkLoader(scan); err != nil {
			return err
		}
		if err := scan.ReadAll(); err != nil {
			return err
		}
		progress.stop()
		if err := inspect.Classes(cmd.OutOrStdout(), scan.Deployables, out.options()); err != nil {
			return err
		}
		return reportProblems(cmd, scan.Problems())
	}
	return cmd
}

func newGraphCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "graph [flags] [INPUT...]",
		Short: "Print the loader graph",
		Example: `  cldoctor graph app.war
  cldoctor graph app.ear --format dot | dot -Tsvg > loaders.svg`,
	}
	out := addAnswerFlags(cmd, "text", "json", "dot", "mermaid")
	out.BoolVarP(&out.all, "all", "a", false, "list every source of a loader")
	out.done()
	in := addInputFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		scan, err := in.open(cmd, args)
		if err != nil {
			return err
		}
		defer scan.Close()
		r := scan.Describe()
		if err := inspect.Graph(cmd.OutOrStdout(), r, out.options()); err != nil {
			return err
		}
		return reportProblems(cmd, r.Problems)
	}
	return cmd
}
