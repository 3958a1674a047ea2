package command

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cldoctor/cldoctor"
	"github.com/cldoctor/cldoctor/internal/gate/baseline"
	"github.com/cldoctor/cldoctor/internal/memory"
	"github.com/cldoctor/cldoctor/internal/text/atomicfile"
	"github.com/cldoctor/cldoctor/model"
	"github.com/cldoctor/cldoctor/report"
)

// outputFlags say where a report goes, and what fails the run.
type outputFlags struct {
	report.Options
	format, failOn, color *string
	files                 outputFiles
	newBaseline           string
}

func addOutputFlags(cmd *cobra.Command) *outputFlags {
	out := &outputFlags{}
	f := flagGroup(cmd, "Output")
	out.format = f.choice("format", "`FORMAT` of standard output", report.Formats()...)
	f.VarP(&out.files, "output", "o", "also write a file, `FORMAT=FILE`, where - is standard output; repeatable")
	out.failOn = f.choice("fail-on", "exit 1 for a finding of this `LEVEL` or above", "error", "warning", "note", "never")
	f.BoolVarP(&out.All, "all", "a", false, "show every finding in full, notes included")
	f.BoolVar(&out.Accepted, "show-accepted", false, "also show what the baseline and ignore entries accept")
	f.StringVar(&out.Anchor, "anchor", "", "committed `FILE` to annotate where no build file declares the library")
	f.StringVar(&out.Category, "sarif-category", "", "`NAME` that tells this scan from others of the repository")
	out.color = addColorFlag(f)
	f.done()
	return out
}

type outputFile struct{ format, path string }

type outputFiles []outputFile

func (o *outputFiles) String() string { return "" }
func (o *outputFiles) Type() string   { return "output" }

func (o *outputFiles) Set(value string) error {
	format, path, _ := strings.Cut(value, "=")
	if path == "" || !slices.Contains(report.Formats(), format) {
		return errors.New("use FORMAT=FILE, such as sarif=cldoctor.sarif; the formats are " + strings.Join(report.Formats(), ", "))
	}
	if file := (outputFile{format, path}); !slices.Contains(*o, file) {
		*o = append(*o, file)
	}
	return nil
}

// validate finds the mistakes that need no scan to show.
func (out *outputFlags) validate(inputs []string) error {
	if info, err := os.Stat(out.Anchor); out.Anchor != "" && (err != nil || info.IsDir()) {
		return fmt.Errorf("--anchor: there is no file %s", out.Anchor)
	}
	paths := out.paths()
	for i, path := range paths {
		if !atomicfile.IsStream(path) && slices.ContainsFunc(paths[:i], func(other string) bool { return atomicfile.Same(path, other) }) {
			return errors.New("two outputs would be written to " + path)
		}
	}
	errs := []error{spare(append(inputs, out.Anchor), paths...)}
	for _, file := range out.files {
		errs = append(errs, atomicfile.Check(file.path, isReport))
	}
	if out.newBaseline != "" {
		errs = append(errs, baseline.Replaceable(out.newBaseline))
	}
	return cmp.Or(errs...)
}

// paths returns every file that the run writes.
func (out *outputFlags) paths() (paths []string) {
	for _, file := range out.files {
		paths = append(paths, file.path)
	}
	if out.newBaseline != "" {
		paths = append(paths, out.newBaseline)
	}
	return paths
}

func isReport(text string) error {
	if !report.Recognise(text) {
		return errors.New("it is not a report of cldoctor; name another file, or delete it first")
	}
	return nil
}

// spare fails if an output is one of the inputs.
func spare(inputs []string, outputs ...string) error {
	for _, output := range outputs {
		if info, err := os.Stat(output); output == atomicfile.Stdout || err == nil && !info.Mode().IsRegular() {
			continue
		}
		if slices.ContainsFunc(inputs, func(input string) bool { return input != "" && atomicfile.Same(input, output) }) {
			return errors.New("will not replace " + output + ": it is an input")
		}
	}
	return nil
}

// namedFiles returns the inputs that a command line spells out.
func namedFiles(o cldoctor.Options) []string {
	files := slices.Concat(o.Inputs, o.Mappings, []string{o.Config, o.BuildInfo, o.Baseline})
	for _, input := range o.Inputs {
		files = append(files, strings.TrimPrefix(input, "@"))
	}
	return files
}

// scannedFiles returns the inputs that a scan came to, by whatever way.
func scannedFiles(r *model.Report) (files []string) {
	for _, source := range r.Sources {
		files = append(files, source.File)
	}
	for _, problem := range r.Problems {
		files = append(files, problem.Source)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// deliver writes the report everywhere that it can, and returns the exit status.
func (out *outputFlags) deliver(cmd *cobra.Command, r *model.Report) error {
	options := out.Options
	options.Notes = *out.failOn == string(model.Note)
	var errs []error
	for _, file := range out.files {
		data := memory.NewBuffer(cmd.Context())
		err := cmp.Or(spare(scannedFiles(r), file.path), report.Write(data, file.format, r, options), memory.Refusal(cmd.Context()))
		if err == nil && atomicfile.IsStream(file.path) {
			err = memory.Settle(cmd.Context())
		}
		if err == nil {
			err = atomicfile.Write(file.path, data.Bytes())
		}
		errs = append(errs, err)
	}
	stdout := terminalOf(cmd.OutOrStdout())
	options.Color, options.Width = bool(stdout.palette(*out.color)), stdout.width
	w := memory.Whole(cmd.Context(), cmd.OutOrStdout())
	// A script that asks for "-" reads that output alone.
	displaced := slices.Contains(out.paths(), atomicfile.Stdout) && !cmd.Flags().Changed("format")
	if displaced {
		w = io.Discard
	}
	// Text lists the problems too, and one screen need not show them twice.
	if displaced || *out.format != "text" || !stdout.present || !terminalOf(cmd.ErrOrStderr()).present {
		_ = reportProblems(cmd, r.Problems) // the status follows from r.Complete
	}
	if err := report.Write(w, *out.format, r, options); err != nil {
		errs = append(errs, fmt.Errorf("cannot write the report: %w", err))
	}
	switch err := errors.Join(errs...); {
	case err != nil:
		return err
	case !r.Complete:
		return exitTrouble
	case *out.failOn != "never" && r.Fails(model.Severity(*out.failOn)):
		return exitFindings
	}
	return nil
}
