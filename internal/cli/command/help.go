package command

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cldoctor/cldoctor/internal/text/prose"
)

// writeUsage is cobra's usage text, with flags under the headings of their groups.
func writeUsage(cmd *cobra.Command) error {
	var out strings.Builder
	fmt.Fprintf(&out, "Usage:\n  %s\n", cmd.UseLine())
	if cmd.HasAvailableSubCommands() {
		out.WriteString("\nCommands:\n")
		for _, sub := range cmd.Commands() {
			if sub.IsAvailableCommand() {
				fmt.Fprintf(&out, "  %-12s%s\n", sub.Name(), sub.Short)
			}
		}
	}
	if cmd.HasExample() {
		fmt.Fprintf(&out, "\nExamples:\n%s\n", cmd.Example)
	}
	var headings []string
	flags := map[string]string{}
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		heading := "Flags"
		if group := f.Annotations[groupAnnotation]; group != nil {
			if heading = group[0]; !cmd.HasParent() {
				return // they are those of check
			}
		}
		if flags[heading] == "" {
			headings = append(headings, heading)
		}
		flags[heading] += flagUsage(f)
	})
	for _, heading := range headings {
		fmt.Fprintf(&out, "\n%s:\n%s", heading, flags[heading])
	}
	_, err := fmt.Fprint(cmd.OutOrStderr(), out.String())
	return err
}

func flagUsage(f *pflag.Flag) string {
	const column, width = 28, 80
	value, usage := pflag.UnquoteUsage(f)
	name := "--" + f.Name
	if f.Shorthand != "" {
		name = "-" + f.Shorthand + ", " + name
	}
	if f.NoOptDefVal == "" {
		name += " " + value
	}
	if !slices.Contains([]string{"", "0", "false", "[]"}, f.DefValue) {
		usage += " (default: " + f.DefValue + ")"
	}
	return prose.Pad("  "+name+" ", column) + strings.Join(prose.Wrap(usage, width-column), "\n"+prose.Pad("", column)) + "\n"
}
