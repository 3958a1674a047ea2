package inspect

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cldoctor/cldoctor/internal/text/jsonout"
	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

// Write writes the trace as text or JSON.
func (t *Trace) Write(w io.Writer, problems []model.Problem, o Options) error {
	if o.Format == "json" {
		return jsonout.Write(w, struct {
			Schema   int  `json:"schema"`
			Complete bool `json:"complete"`
			*Trace
			Problems []model.Problem `json:"problems"`
		}{model.ReportSchema, len(problems) == 0, t, append([]model.Problem{}, problems...)})
	}
	p := &printer{Palette: o.Palette}
	several := slices.ContainsFunc(t.Results, func(r result) bool { return r.Deployable != t.Results[0].Deployable })
	for _, r := range t.Results {
		p.paragraph()
		heading, aside := t.Class, ""
		if r.ShippedAs != "" {
			heading += " (shipped as " + r.ShippedAs + ")"
		}
		if several {
			heading += " in " + r.Deployable
		}
		if r.APILevels != nil {
			r.Platform = prose.Levels(r.APILevels)
		}
		if r.PlatformGuessed {
			aside = "assumed; --release names yours"
		}
		p.line(0, prose.Bold, heading+" on "+r.Platform, aside)
		p.lookups(r.Lookups)
		p.copies(r.Copies)
	}
	if len(t.Similar) > 0 {
		p.paragraph()
		p.line(0, prose.Plain, "No input has this class. These have the same simple name:", "")
		for _, name := range t.Similar {
			p.line(1, prose.Plain, name, "")
		}
	}
	return p.writeTo(w)
}

// lookups spells out one lookup for each distinct outcome: that of the last loader,
// whose steps lead through its ancestors.
func (p *printer) lookups(lookups []lookup) {
	var groups [][]lookup
	for _, l := range slices.Backward(lookups) {
		at := slices.IndexFunc(groups, func(group []lookup) bool { return group[0].text("") == l.text("") })
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], l)
	}
	for _, group := range groups {
		l := group[0]
		p.paragraph()
		p.line(0, l.style(), l.headline(), "")
		p.steps(l.Steps)
		var others []string
		for _, other := range slices.Backward(group[1:]) {
			others = append(others, other.Loader)
		}
		if others != nil {
			p.line(1, prose.Faint, "the same for "+prose.Some(others, 8), "")
		}
	}
}

func (l lookup) headline() string {
	asker := "loader " + l.Loader
	if l.Kind != l.Loader {
		asker += " (" + l.Kind + ")"
	}
	switch {
	case l.Throws != "":
		return asker + " throws " + l.text(l.Loader)
	case l.Source == nil:
		return asker + " loads whichever of " + prose.Count(len(l.Candidates), "copy") + " comes first"
	case *l.DefinedBy == model.PlatformSource:
		return asker + " loads it from the platform"
	}
	return asker + " loads it from " + l.text(l.Loader)
}

func (p *printer) steps(steps []step) {
	for i, s := range steps {
		text := s.Loader + " tries " + s.place
		switch {
		case i+1 < len(steps) && steps[i+1].Depth > s.Depth: // the steps below tell the outcome
		case s.Found == nil:
			text += ": not there"
		case s.candidates > 0:
			text += fmt.Sprintf(": found in %d jars whose order is undefined", s.candidates)
		case *s.Found == model.PlatformSource:
			text += ": found"
		default:
			text += ": found first in " + *s.Found
		}
		p.line(1+s.Depth, prose.Plain, text, s.Note)
	}
}

func (p *printer) copies(copies []classCopy) {
	if len(copies) == 0 {
		return
	}
	p.paragraph()
	heading, folder := prose.Count(len(copies), "copy"), commonFolder(copies)
	if folder != "" {
		heading += " in " + folder
	}
	p.line(0, prose.Plain, heading, "")
	stateWidth, sourceWidth := 0, 0
	for _, c := range copies {
		stateWidth = max(stateWidth, len(c.State))
		sourceWidth = max(sourceWidth, utf8.RuneCountInString(c.Source[len(folder):]))
	}
	for _, c := range copies {
		facts := "loader " + c.Loader
		switch {
		case c.Module != "":
			facts = "module " + c.Module
		case c.Loader == model.PlatformSource:
			facts = "boot class path"
		case c.Identical != nil && *c.Identical:
			facts += ", identical to the first"
		case c.Identical != nil:
			facts += ", differs from the first"
		}
		p.line(1, prose.Plain, prose.Pad(c.State, stateWidth+2)+prose.Pad(c.Source[len(folder):], sourceWidth), facts)
	}
}

// commonFolder returns the directory of all the copies, if it is long enough to be said only once.
func commonFolder(copies []classCopy) string {
	const long = 30
	folder := copies[0].Source[:strings.LastIndexAny(copies[0].Source, `/\`)+1]
	if len(folder) < long || slices.ContainsFunc(copies, func(c classCopy) bool { return !strings.HasPrefix(c.Source, folder) }) {
		return ""
	}
	return folder
}
