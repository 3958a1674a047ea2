package command

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cldoctor/cldoctor"
	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/text/atomicfile"
	"github.com/cldoctor/cldoctor/internal/text/prose"
)

func newInitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init [flags] INPUT...",
		Short: "Write a commented " + config.DefaultFile + " for these inputs",
		Long: `Write the inputs, the flags and the loaders that were found to ` + config.DefaultFile + `.
After that, cldoctor check gives the same findings with no arguments.`,
		Example: `  cldoctor init target/shop.war
  cldoctor init --release 21 --entry com.acme.Main app.jar 'lib/*'
  cldoctor init --config - shop.war`,
	}
	f := flagGroup(cmd, "Output")
	force := f.Bool("force", false, "replace a config that exists")
	f.done()
	in := addInputFlags(cmd)
	cmd.Flags().Lookup("config").Usage = "`FILE` to write, or - for standard output (default: " + config.DefaultFile + ")"
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		target := config.DefaultFile
		if in.Config != "" {
			target = in.Config
		}
		if err := atomicfile.Check(target, func(string) error { return replaceableConfig(target, *force) }); err != nil {
			return err
		}
		return initialise(cmd, args, in, target)
	}
	return cmd
}

func replaceableConfig(path string, force bool) error {
	// Under its usual name, a config that has a mistake is still a config.
	if filepath.Base(path) != config.DefaultFile && cldoctor.CheckConfig(path) != nil {
		return errors.New("it is not a config of cldoctor; name another file, or delete it first")
	}
	if !force {
		return errors.New("it exists; --force replaces it")
	}
	return nil
}

func initialise(cmd *cobra.Command, inputs []string, in *inputFlags, target string) error {
	options, err := in.options(cmd, inputs)
	if err != nil {
		return err
	}
	if len(inputs)+len(options.ClassPath)+len(options.ModulePath) == 0 && options.BuildInfo+options.LoaderContext == "" {
		return errors.New("no input: name jars, class directories, a war or an APK; see " + cmd.CommandPath() + " --help")
	}
	options.Config, options.LookupsOnly = "", true
	scan, err := cldoctor.Open(cmd.Context(), options)
	if err != nil {
		return err
	}
	defer scan.Close()
	if err := reportProblems(cmd, scan.Problems()); err != nil {
		return err
	}
	if err := spare(append(namedFiles(options), scannedFiles(scan.Describe())...), target); err != nil {
		return err
	}
	dir, stream := filepath.Dir(target), atomicfile.IsStream(target)
	if stream {
		dir = "."
	}
	text, err := scan.ConfigFile(cmd.Context(), dir)
	if err != nil {
		return err
	}
	if err := atomicfile.Write(target, []byte(text)); err != nil || stream {
		return err
	}
	fmt.Fprintln(cmd.OutOrStdout(), "wrote "+prose.Printable(target))
	if len(options.Mappings) > 0 {
		complain(cmd.ErrOrStderr(), errors.New("the file has no key for --mapping, so give that flag to check too"))
	}
	return verifyConfig(cmd, scan, cldoctor.Options{Config: target, LookupsOnly: true, Limits: options.Limits})
}

// verifyConfig keeps a config that checks less than the command line did from passing for the same gate.
func verifyConfig(cmd *cobra.Command, original *cldoctor.Scan, options cldoctor.Options) error {
	scan, err := cldoctor.Open(cmd.Context(), options)
	if err != nil {
		return err
	}
	defer scan.Close()
	if err := reportProblems(cmd, scan.Problems()); err != nil {
		return err
	}
	if !slices.Equal(shapes(original), shapes(scan)) {
		return errors.New(options.Config + " cannot say all that the command line does; compare cldoctor graph for the two")
	}
	return nil
}

// shapes describes each loader in a way that does not depend on how paths are spelled.
func shapes(scan *cldoctor.Scan) []string {
	var shapes []string
	for _, d := range scan.Describe().Deployables {
		for _, l := range d.Loaders {
			shapes = append(shapes, fmt.Sprint(d.Platform, d.Classes, d.Roots, d.RootsComplete, l.Name, l.Kind, l.Parent, len(l.Path)))
		}
	}
	slices.Sort(shapes)
	return shapes
}
