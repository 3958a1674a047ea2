package inspect

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/text/jsonout"
	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

// Graph writes the loader graphs of a report as text, dot, mermaid or json.
func Graph(w io.Writer, r *model.Report, o Options) error {
	g := &grapher{Report: r, printer: printer{Palette: o.Palette}, all: o.All}
	switch o.Format {
	case "json":
		return jsonout.Write(w, graphJSON(r))
	case "dot":
		g.dot()
	case "mermaid":
		g.mermaid()
	default:
		for _, d := range r.Deployables {
			g.paragraph()
			g.text(d)
		}
	}
	return g.writeTo(w)
}

func graphJSON(r *model.Report) any {
	deployables := append([]model.DeployableInfo{}, r.Deployables...)
	for i := range deployables {
		d := &deployables[i]
		d.Roots, d.Loaders = append([]string{}, d.Roots...), append([]model.LoaderInfo{}, d.Loaders...)
		for j := range d.Loaders {
			d.Loaders[j].Path = append([]model.PathEntry{}, d.Loaders[j].Path...)
		}
	}
	return struct {
		Schema      int                         `json:"schema"`
		Complete    bool                        `json:"complete"`
		Deployables []model.DeployableInfo      `json:"deployables"`
		Sources     map[string]model.SourceInfo `json:"sources"`
		Problems    []model.Problem             `json:"problems"`
	}{r.Schema, r.Complete, deployables, r.Sources, append([]model.Problem{}, r.Problems...)}
}

type grapher struct {
	*model.Report
	printer
	all bool
}

func (g *grapher) text(d model.DeployableInfo) {
	g.line(0, prose.Bold, d.Name+" on "+d.Platform, d.PlatformReason)
	for _, l := range d.Loaders {
		g.paragraph()
		g.line(0, prose.Cyan, fmt.Sprintf("loader %s (%s), parent %s", l.Name, l.Kind, l.Parent), levelsOf(l))
		g.line(1, prose.Plain, "searches: "+searchOrder(l), "")
		if len(l.ParentFirst) > 0 {
			g.line(1, prose.Plain, "parent first: "+strings.Join(l.ParentFirst, ", "), "")
		}
		shown := g.shownPath(l, 20)
		for _, entry := range shown {
			g.line(2, prose.Plain, entry.Source, g.entryFacts(entry))
		}
		if left := len(l.Path) - len(shown); left > 0 {
			g.line(2, prose.Faint, "(and "+prose.Number(left)+" more; --all lists them)", "")
		}
	}
	if len(d.Roots)+len(d.Notes) > 0 {
		g.paragraph()
	}
	if limit := 5; len(d.Roots) > 0 {
		if g.all {
			limit = len(d.Roots)
		}
		g.line(0, prose.Plain, "roots: "+prose.Some(d.Roots, limit), "")
	}
	for _, note := range d.Notes {
		g.line(0, prose.Faint, note, "")
	}
}

func (g *grapher) shownPath(l model.LoaderInfo, limit int) []model.PathEntry {
	if g.all || len(l.Path) <= limit+1 {
		return l.Path
	}
	return l.Path[:limit]
}

func levelsOf(l model.LoaderInfo) string {
	if len(l.APILevels) != 2 {
		return ""
	}
	return "on " + prose.Levels(l.APILevels)
}

func searchOrder(l model.LoaderInfo) string {
	var places []string
	for _, step := range l.Order {
		switch step {
		case model.StepParent:
			places = append(places, l.Parent)
		case model.StepLibraries:
			places = append(places, l.Libraries...)
		case model.StepAfterLibraries:
			places = append(places, l.AfterLibraries...)
		case model.StepOwn:
			places = append(places, "own path")
		case model.StepPlatformResource:
			places = append(places, model.PlatformSource)
		default:
			places = append(places, string(step))
		}
	}
	return strings.Join(slices.Compact(places), ", ")
}

func (g *grapher) entryFacts(entry model.PathEntry) string {
	var facts []string
	if n := g.Sources[entry.Source].Classes; n > 0 {
		facts = append(facts, prose.Count(n, "class"))
	}
	if entry.Module != "" {
		facts = append(facts, "module "+entry.Module)
	}
	if entry.Own {
		facts = append(facts, "own code")
	}
	if entry.Provided {
		facts = append(facts, "provided")
	}
	if entry.Group != 0 {
		facts = append(facts, "in no defined order")
	}
	return strings.Join(facts, ", ")
}
