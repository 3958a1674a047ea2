// Package inspect writes the answers of the commands that describe a deployment
// and judge nothing: which, classes, graph and rules.
package inspect

import (
	"io"
	"strings"

	"github.com/cldoctor/cldoctor/internal/text/prose"
)

// Options adjust an answer.
type Options struct {
	Format  string
	Palette prose.Palette
	// All lists every source of a loader in a graph.
	All bool
	// Loader, if set, is the only loader to ask.
	Loader string
}

// printer collects indented lines of text that is safe to print.
type printer struct {
	prose.Palette
	out strings.Builder
}

func (p *printer) line(depth int, style prose.Style, text, aside string) {
	if aside != "" {
		aside = "  " + p.Paint(prose.Faint, aside)
	}
	p.out.WriteString(strings.Repeat("  ", depth) + p.Paint(style, text) + aside + "\n")
}

func (p *printer) paragraph() {
	if p.out.Len() > 0 {
		p.out.WriteByte('\n')
	}
}

func (p *printer) writeTo(w io.Writer) error {
	_, err := io.WriteString(w, p.out.String())
	return err
}
