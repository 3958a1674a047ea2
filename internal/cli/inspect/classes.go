package inspect

import (
	"bufio"
	"io"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/internal/text/jsonout"
	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

// outcome is what comes of asking a loader for a class.
type outcome struct {
	// DefinedBy and Source are nil if it throws. Source is nil too if there are Candidates.
	DefinedBy  *string  `json:"defined_by"`
	Source     *string  `json:"source"`
	Candidates []string `json:"candidates,omitempty"`
	Throws     string   `json:"throws,omitempty"`
	// Rejected is the source of a copy that is found but cannot be loaded.
	Rejected string `json:"rejected,omitempty"`
	Reason   string `json:"reason,omitempty"`
}

func outcomeOf(loaded link.Loading) outcome {
	o := outcome{Throws: loaded.Throws, Candidates: sourceNames(loaded.Candidates)}
	switch {
	case loaded.Throws != "":
		if o.Rejected = foundIn(loaded.Resolution); o.Rejected != "" {
			o.Reason = loaded.Reason
		}
	case loaded.Loader == nil:
		o.DefinedBy, o.Source = new(model.PlatformSource), new(model.PlatformSource)
	case o.Candidates != nil:
		o.DefinedBy = &loaded.Loader.Name
	default:
		o.DefinedBy, o.Source = &loaded.Loader.Name, &loaded.Source.Name
	}
	return o
}

// foundIn names the source where a search ended; nothing for a miss.
func foundIn(r model.Resolution) string {
	switch {
	case r.Source != nil:
		return r.Source.Name
	case r.Found():
		return model.PlatformSource
	}
	return ""
}

func sourceNames(copies []model.Copy) []string {
	var names []string
	for _, c := range copies {
		names = append(names, c.Source.Name)
	}
	slices.Sort(names)
	return names
}

// text words the outcome as the asking loader sees it.
func (o outcome) text(asker string) string {
	var text string
	switch {
	case o.Rejected != "":
		return o.Throws + " from " + o.Rejected + ": " + o.Reason
	case o.Throws != "":
		return o.Throws
	case o.Source == nil:
		text = "any of " + strings.Join(o.Candidates, ", ")
	default:
		text = *o.Source
	}
	if *o.DefinedBy != asker && *o.DefinedBy != model.PlatformSource {
		text += " (loader " + *o.DefinedBy + ")"
	}
	return text
}

// Classes writes, as text or as lines of JSON, what each loader makes of each
// class name in the inputs.
func Classes(w io.Writer, deployables []*model.Deployable, o Options) error {
	type row struct {
		Deployable string `json:"deployable,omitempty"`
		Loader     string `json:"loader"`
		Class      string `json:"class"`
		outcome
	}
	out := bufio.NewWriter(w)
	for _, d := range deployables {
		g := d.Newest()
		linker, classes := link.New(g), inputClasses(g)
		for _, l := range askers(g, o.Loader) {
			r, lead := row{Loader: l.Name}, l.Name
			if len(deployables) > 1 {
				r.Deployable, lead = d.Name, d.Name+"  "+l.Name
			}
			lead = o.Palette.Paint(prose.Faint, lead)
			for _, class := range classes {
				r.Class, r.outcome = class.Binary(), outcomeOf(linker.Load(l, class))
				var err error
				if o.Format == "json" {
					err = jsonout.WriteLine(out, r)
				} else {
					_, err = out.WriteString(lead + "  " + prose.Printable(r.Class) + "  " + o.Palette.Paint(r.style(), r.text(l.Name)) + "\n")
				}
				if err != nil {
					return err
				}
			}
		}
	}
	return out.Flush()
}

func (o outcome) style() prose.Style {
	switch {
	case o.Throws != "":
		return prose.Red
	case o.Source == nil:
		return prose.Yellow
	}
	return prose.Green
}

// askers returns the loader that is named, or else all but those that only stand
// for a part of the runtime.
func askers(g *model.Graph, only string) []*model.Loader {
	isInput := func(e model.Element) bool { return e.Source.File != "" }
	return slices.DeleteFunc(slices.Clone(g.Loaders), func(l *model.Loader) bool {
		if only != "" {
			return l.Name != only
		}
		return len(l.Path) > 0 && !slices.ContainsFunc(l.Path, isInput)
	})
}

// inputClasses returns the names that the inputs hold, be they loadable or not, sorted.
func inputClasses(g *model.Graph) []model.Name {
	var classes []model.Name
	defects := slices.Clone(g.Defects)
	for _, l := range g.AllLoaders() {
		for _, e := range l.Path {
			if e.Source.File != "" {
				classes, defects = append(classes, e.Source.Classes...), append(defects, e.Source.Defects...)
			}
		}
	}
	for _, defect := range defects {
		classes = append(classes, defect.Classes...)
	}
	slices.SortFunc(classes, byBinaryName)
	return slices.Compact(classes)
}

// byBinaryName can compare the names as they are, since '/' follows '.' directly.
func byBinaryName(a, b model.Name) int { return strings.Compare(a.String(), b.String()) }
