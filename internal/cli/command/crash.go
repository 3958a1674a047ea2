package command

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/cldoctor/cldoctor/internal/cli/crash"
	"github.com/cldoctor/cldoctor/internal/text/jsonout"
	"github.com/cldoctor/cldoctor/internal/text/textfile"
	"github.com/cldoctor/cldoctor/model"
	"github.com/cldoctor/cldoctor/report"
)

func newCrashCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "crash TRACE [flags] [INPUT...]",
		Short: "Name the conflict behind a stack trace or logcat excerpt",
		Long: `Read a stack trace from a JVM or from Android, and name the conflict in the inputs
that causes it. TRACE is a file, or - for standard input; other log lines may be in it.

Exit status: 1 if a cause is found, 0 if none is, and 2 for bad usage, a text with
no stack trace, or an input that could not be read.`,
		Example: `  cldoctor crash server.log app.war
  adb logcat -d | cldoctor crash - app.apk --mapping mapping.txt`,
		Args: needs(1, -1, "a trace, and then the inputs"),
	}
	out := addAnswerFlags(cmd, "text", "json")
	out.done()
	in := addInputFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		crashes, err := readCrashes(cmd.InOrStdin(), args[0])
		if err != nil {
			return err
		}
		r, deployables := &model.Report{Schema: model.ReportSchema, Complete: true}, []*model.Deployable(nil)
		progress := in.showProgress(cmd)
		defer progress.stop()
		switch scan, found, err := in.check(cmd, args[1:]); {
		case errors.Is(err, errNoInputs):
		case err != nil:
			return err
		default:
			defer scan.Close()
			r, deployables = found, scan.Deployables
		}
		progress.stop()
		if err := writeDiagnoses(cmd, crash.Explain(crashes, r, deployables), r, out); err != nil {
			return err
		}
		if err := reportProblems(cmd, r.Problems); err != nil || len(r.Findings) == 0 {
			return err
		}
		return exitFindings
	}
	return cmd
}

func readCrashes(stdin io.Reader, name string) ([]crash.Crash, error) {
	const largestTrace = 256 << 20
	source := stdin
	if name == "-" {
		name = "standard input"
	} else {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		source = file
	}
	data, err := io.ReadAll(io.LimitReader(source, largestTrace+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(data) > largestTrace {
		return nil, fmt.Errorf("%s is larger than %d MB; give the part with the crash", name, largestTrace>>20)
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	crashes, isTrace := crash.Parse(text)
	if !isTrace {
		return nil, fmt.Errorf("%s has no stack trace; the trace comes first, then the inputs", name)
	}
	return append(crashes, crash.Others(text)...), nil
}

func writeDiagnoses(cmd *cobra.Command, diagnoses []crash.Diagnosis, r *model.Report, out *answerFlags) error {
	w := cmd.OutOrStdout()
	if *out.format == "json" {
		return jsonout.Write(w, struct {
			Schema   int               `json:"schema"`
			Crashes  []crash.Diagnosis `json:"crashes"`
			Findings []model.Finding   `json:"findings"`
		}{model.ReportSchema, diagnoses, append([]model.Finding{}, r.Findings...)})
	}
	palette, width := out.options().Palette, terminalOf(w).width
	text := crash.Text(diagnoses, len(r.Deployables) > 0, palette, width)
	if _, err := io.WriteString(w, text); err != nil || len(r.Findings) == 0 {
		return err
	}
	return report.Write(w, "text", r, report.Options{Color: bool(palette), Width: width, Notes: true})
}
