package command

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cldoctor/cldoctor/internal/config"
)

const groupAnnotation = "group"

// A group is flags that help lists under one heading.
type group struct {
	*pflag.FlagSet
	cmd *cobra.Command
}

func flagGroup(cmd *cobra.Command, heading string) group {
	set := pflag.NewFlagSet(heading, pflag.ContinueOnError)
	set.SortFlags, cmd.Flags().SortFlags = false, false
	return group{set, cmd}
}

// done gives the group's flags to the command.
func (g group) done() {
	g.VisitAll(func(f *pflag.Flag) {
		f.Annotations = map[string][]string{groupAnnotation: {g.Name()}}
	})
	g.cmd.Flags().AddFlagSet(g.FlagSet)
}

// choice adds a flag that takes one of some words. The first is the default.
func (g group) choice(name, usage string, words ...string) *string {
	value := &oneOf{words[0], words}
	g.Var(value, name, usage+": "+strings.Join(words, ", "))
	g.cmd.Flags().AddFlag(g.Lookup(name))
	_ = g.cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return &value.chosen
}

type oneOf struct {
	chosen string
	words  []string
}

func (o *oneOf) String() string { return o.chosen }
func (o *oneOf) Type() string   { return "word" }

func (o *oneOf) Set(word string) error {
	if !slices.Contains(o.words, word) {
		return errors.New("use one of " + strings.Join(o.words, ", "))
	}
	o.chosen = word
	return nil
}

// byteSize is a number of bytes, with an optional suffix as java's -Xmx takes.
type byteSize int64

const sizeSuffixes = "KMGT"

func (s *byteSize) Type() string { return "size" }

func (s *byteSize) String() string {
	n, suffix := int64(*s), ""
	for i := 0; n != 0 && n%1024 == 0 && i < len(sizeSuffixes); i++ {
		n, suffix = n/1024, sizeSuffixes[i:i+1]
	}
	return strconv.FormatInt(n, 10) + suffix
}

func (s *byteSize) Set(text string) error {
	text = strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(text), "IB"), "B")
	shift := 0
	if at := strings.IndexAny(text, sizeSuffixes); at >= 0 && at == len(text)-1 {
		text, shift = text[:at], 10*(1+strings.IndexByte(sizeSuffixes, text[at]))
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < 1 || n > math.MaxInt64>>shift {
		return errors.New("use a number of bytes, or a size such as 500M or 4G")
	}
	*s = byteSize(n << shift)
	return nil
}

// javaSpellings accepts the options as they are pasted from a java command line.
func javaSpellings(args []string) []string {
	args = append([]string{}, args...)
	for i, arg := range args {
		switch arg {
		case "--":
			return args
		case "-cp", "-classpath", "--class-path":
			args[i] = "--classpath"
		case "-p":
			args[i] = "--module-path"
		}
	}
	return args
}

func explainFlagError(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && unknown.GetSpecifiedShortnames() == "" {
		var names []string
		cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
		return fmt.Errorf("%s has no flag --%s; the nearest is --%s",
			cmd.Name(), unknown.GetSpecifiedName(), config.Nearest(unknown.GetSpecifiedName(), names))
	}
	return err
}
