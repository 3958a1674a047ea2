package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

var (
	//go:embed page/page.html
	pageMarkup string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/page.js
	pageScript string
)

var pageTemplate = sync.OnceValue(func() *template.Template {
	functions := template.FuncMap{"text": prose.Printable, "count": prose.Count}
	return template.Must(template.New("page").Funcs(functions).Parse(unixLines(pageMarkup)))
})

// unixLines undoes a checkout with CRLF. A browser does the same before it hashes a script.
func unixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// page is what the template shows. All of it is in the markup, so the page reads without its script.
type page struct {
	Verdict, Version, Compared string
	// Worst is the severity that colours the verdict; empty if all is well.
	Worst           model.Severity
	Problems, Stale []string
	Diagrams        []diagram
	Cards           []card
	Groups, Rules   []tally
	RuleDocs        []model.RuleDoc

	Policy string
	Style  template.CSS
	Script template.JS
}

// tally counts the cards that one filter selects.
type tally struct {
	Name  string
	Count int
}

func counted(tallies []tally, name string) []tally {
	if i := slices.IndexFunc(tallies, func(t tally) bool { return t.Name == name }); i >= 0 {
		tallies[i].Count++
		return tallies
	}
	return append(tallies, tally{name, 1})
}

// writeHTML writes one file that needs no other.
func writeHTML(w io.Writer, r *model.Report, o Options) error {
	style, script := unixLines(pageStyle), unixLines(pageScript)
	p := &page{
		Verdict: verdict(r), Version: r.Version, Style: template.CSS(style), Script: template.JS(script),
		// Should a name ever get past the escaping, it can still run and fetch nothing.
		Policy: fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; style-src %s; script-src %s", hashSource(style), hashSource(script)),
	}
	switch {
	case r.Fails(model.Error) || !r.Complete:
		p.Worst = model.Error
	case r.Fails(model.Warning):
		p.Worst = model.Warning
	}
	if r.Diff != nil {
		p.Compared = r.Diff.New + " compared with " + r.Diff.Old
	}
	for _, problem := range r.Problems {
		p.Problems = append(p.Problems, problem.String())
	}
	for _, stale := range r.Stale {
		p.Stale = append(p.Stale, place(stale.Location)+": "+staleText(stale))
	}
	deck := newDeck(r, o.All)
	p.Cards = deck.cards
	for _, c := range p.Cards {
		p.Groups, p.Rules = counted(p.Groups, c.Group), counted(p.Rules, c.Rule)
	}
	p.RuleDocs = slices.DeleteFunc(slices.Clone(r.Rules), func(doc model.RuleDoc) bool {
		return !slices.ContainsFunc(p.Rules, func(t tally) bool { return t.Name == doc.ID })
	})
	for _, d := range r.Deployables {
		p.Diagrams = append(p.Diagrams, deck.draw(d))
	}
	return pageTemplate().Execute(w, p)
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
