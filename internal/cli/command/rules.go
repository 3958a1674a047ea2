package command

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cldoctor/cldoctor/analyzers"
	"github.com/cldoctor/cldoctor/internal/cli/inspect"
	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/text/jsonout"
	"github.com/cldoctor/cldoctor/model"
)

func newRulesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "rules [RULE]",
		Short:             "List the rules, or explain one",
		Args:              needs(0, 1, "at most one rule"),
		ValidArgsFunction: completeRules,
	}
	out := addAnswerFlags(cmd, "text", "json", "markdown")
	out.done()
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		docs, ids := ruleDocs()
		if len(args) == 1 {
			at := slices.Index(ids, args[0])
			if at < 0 {
				return fmt.Errorf("unknown rule %q; did you mean %q?", args[0], config.Nearest(args[0], ids))
			}
			docs = docs[at : at+1]
		}
		w, palette := cmd.OutOrStdout(), out.options().Palette
		var text string
		switch {
		case *out.format == "json":
			return jsonout.Write(w, docs)
		case *out.format == "markdown":
			text = inspect.RulesPage(docs)
		case len(args) == 1:
			text = inspect.Rule(docs[0], palette)
		default:
			text = inspect.RuleList(docs, palette)
		}
		_, err := io.WriteString(w, text)
		return err
	}
	return cmd
}

func ruleDocs() (docs []model.RuleDoc, ids []string) {
	for _, rule := range analyzers.All() {
		docs, ids = append(docs, rule.Doc), append(ids, rule.Doc.ID)
	}
	return docs, ids
}

// completeRules completes the last id of a comma-separated list.
func completeRules(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	docs, _ := ruleDocs()
	earlier := typed[:strings.LastIndexByte(typed, ',')+1]
	completions := make([]cobra.Completion, len(docs))
	for i, doc := range docs {
		completions[i] = cobra.CompletionWithDesc(earlier+doc.ID, doc.Summary)
	}
	return completions, cobra.ShellCompDirectiveNoFileComp
}
