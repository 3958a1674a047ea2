package command

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cldoctor/cldoctor/internal/text/atomicfile"
	"github.com/cldoctor/cldoctor/model"
	"github.com/cldoctor/cldoctor/report"
)

// outputFlags say where a report goes, and what fails the run.
type outputFlags struct {
	report.Options
	format, failOn, color *string
	files                 outputFiles
}

func addOutputFlags(cmd *cobra.Command) *outputFlags {
	out := &outputFlags{}
	f := flagGroup(cmd, "Output")
	out.format = f.choice("format", "`FORMAT` of standard output", report.Formats()...)
	f.VarP(&out.files, "output", "o", "also write a file, `FORMAT=FILE`; repeatable")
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
	if slices.ContainsFunc(*o, func(f outputFile) bool { return filepath.Clean(f.path) == filepath.Clean(path) && f.format != format }) {
		return errors.New("another format is written to that file")
	}
	*o = append(*o, outputFile{format, path})
	return nil
}

// validate finds the mistakes that need no scan to show.
func (out *outputFlags) validate() error {
	if info, err := os.Stat(out.Anchor); out.Anchor != "" && (err != nil || info.IsDir()) {
		return fmt.Errorf("--anchor: there is no file %s", out.Anchor)
	}
	return nil
}

// deliver writes the report everywhere that it can, and returns the exit status.
func (out *outputFlags) deliver(cmd *cobra.Command, r *model.Report) error {
	options := out.Options
	options.Notes = *out.failOn == string(model.Note)
	var errs []error
	for _, file := range out.files {
		var data bytes.Buffer
		err := report.Write(&data, file.format, r, options)
		if err == nil {
			err = atomicfile.Write(file.path, data.Bytes())
		}
		errs = append(errs, err)
	}
	stdout := terminalOf(cmd.OutOrStdout())
	options.Color, options.Width = bool(stdout.palette(*out.color)), stdout.width
	// Text lists the problems too, and one screen need not show them twice.
	if *out.format != "text" || !stdout.present || !terminalOf(cmd.ErrOrStderr()).present {
		_ = reportProblems(cmd, r.Problems) // the status follows from r.Complete
	}
	if err := report.Write(cmd.OutOrStdout(), *out.format, r, options); err != nil {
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
