// Package report renders a [model.Report] for people and for other tools.
//
// Names from the inputs are untrusted, and stay text in every format. The same
// report and options give the same bytes.
package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/cldoctor/cldoctor/model"
)

// Options adjust a rendering. The zero value is ready to use.
type Options struct {
	// All lifts the caps of the formats for people, and unfolds notes.
	All bool
	// Notes unfolds notes, and keeps the caps.
	Notes bool
	// Accepted adds the findings that a baseline or an ignore entry covers to
	// text, Markdown and SARIF. JSON always has them.
	Accepted bool
	// Color and Width apply to text. A Width of zero wraps no line.
	Color bool
	Width int
	// Root is the directory that SARIF, GitHub and GitLab paths are relative to.
	// The default is the enclosing repository, or else the working directory.
	Root string
	// Anchor is the file for findings that have no Location. The default is the
	// archive at fault.
	Anchor string
	// Category tells this scan from others of the same repository, in SARIF.
	Category string
}

var formats = []struct {
	name  string
	write func(io.Writer, *model.Report, Options) error
}{
	{"text", writeText},
	{"json", writeJSON},
	{"sarif", writeSARIF},
	{"html", writeHTML},
	{"markdown", writeMarkdown},
	{"gitlab", writeGitLab},
	{"github", writeGitHub},
}

// Formats returns the names that Write accepts.
func Formats() []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.name
	}
	return names
}

// Write renders the report in one of the Formats.
func Write(w io.Writer, format string, r *model.Report, o Options) error {
	for _, f := range formats {
		if f.name == format {
			buffered := bufio.NewWriter(w)
			if err := f.write(buffered, r, o); err != nil {
				return err
			}
			return buffered.Flush()
		}
	}
	return fmt.Errorf("unknown format %q; the formats are %s", format, strings.Join(Formats(), ", "))
}
