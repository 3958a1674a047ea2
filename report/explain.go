package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

// A row is one line of the explanation under a headline. One without a label
// continues the row above. Its text is not escaped yet.
type row struct {
	label, text string
	// aside is what else is known about the source that text names.
	aside string
}

// caps limit how much of a finding is spelled out.
type caps struct{ sources, classes, failures, frames, changes, members, notes, nameLength int }

// explainer words findings. All formats for people share it.
type explainer struct {
	*model.Report
	caps caps
	// baseNames counts the sources that end in each file name.
	baseNames map[string]int
}

func newExplainer(r *model.Report, all bool) *explainer {
	const many = math.MaxInt
	e := &explainer{Report: r, baseNames: map[string]int{}}
	e.caps = caps{sources: 3, classes: 2, failures: 2, frames: 5, changes: 1, members: 2, notes: 4, nameLength: 48}
	if all {
		e.caps = caps{many, many, many, model.StretchLength, many, many, many, many}
	}
	for source := range r.Sources {
		e.baseNames[baseName(source)]++
	}
	return e
}

func baseName(source string) string { return source[strings.LastIndexAny(source, `/\`)+1:] }

// name shortens a long path to its file name, where that is clear enough.
func (e *explainer) name(source string) string {
	base := baseName(source)
	if len(source) <= e.caps.nameLength || e.baseNames[base] > 1 || !strings.Contains(base, ".") || strings.HasSuffix(base, ".dex") {
		return source
	}
	return base
}

// rows explains a finding: who wins and why, what is thrown, and what to do.
func (e *explainer) rows(f *model.Finding) []row {
	rows := slices.Concat(e.scopeRows(f), e.sourceRows(f), e.askedRows(f), e.nameRows(f), e.failureRows(f), e.changeRows(f))
	for _, note := range f.Notes[:min(len(f.Notes), e.caps.notes)] {
		rows = append(rows, row{label: "note", text: note})
	}
	if left := len(f.Notes) - e.caps.notes; left > 0 {
		rows[len(rows)-1].text += prose.More(left)
	}
	if f.RestsOnGuess {
		rows = append(rows, row{label: "note", text: "this rests on a guess of the Java release; name yours with --release"})
	}
	if f.Fix != nil {
		rows = append(rows, row{label: "fix", text: fixText(f)})
	}
	return rows
}

// scopeRows say where a finding applies, unless there is only one possibility.
func (e *explainer) scopeRows(f *model.Finding) []row {
	var parts []string
	if len(e.Deployables) > 1 {
		parts = append(parts, f.Deployable)
	}
	d := e.deployable(f.Deployable)
	if len(d.Loaders) > 1 && f.Loader != "" && f.Loader != f.Deployable {
		parts = append(parts, "loader "+f.Loader)
	}
	if levels := prose.Levels(f.APILevels); levels != "" && !strings.Contains(f.Message, levels) {
		parts = append(parts, "on "+levels)
	}
	if f.Location != nil && !e.declaredAt(f, *f.Location) {
		parts = append(parts, place(*f.Location))
	}
	if parts == nil {
		return nil
	}
	return []row{{label: "where", text: strings.Join(parts, ", ")}}
}

func (e *explainer) deployable(name string) model.DeployableInfo {
	for _, d := range e.Deployables {
		if d.Name == name {
			return d
		}
	}
	return model.DeployableInfo{}
}

func (e *explainer) declaredAt(f *model.Finding, at model.Location) bool {
	return slices.ContainsFunc(involved(f), func(source string) bool {
		declared := e.Sources[source].Declared
		return declared != nil && *declared == at
	})
}

// involved lists a finding's sources, the one to look at first in front.
func involved(f *model.Finding) []string {
	sources := slices.Clone(f.Sources)
	for _, source := range f.Contenders() {
		if !slices.Contains(sources, source) {
			sources = append(sources, source)
		}
	}
	return sources
}

func place(at model.Location) string {
	if at.Line <= 0 {
		return at.File
	}
	return fmt.Sprintf("%s:%d", at.File, at.Line)
}

func (e *explainer) sourceRows(f *model.Finding) []row {
	switch {
	case f.Contest == nil:
		rows := e.listSources(f, "source", f.Sources, "")
		tellsNothingNew := func(r row) bool { return r.aside == "" && strings.Contains(f.Message, r.text) }
		if !slices.ContainsFunc(rows, func(r row) bool { return !tellsNothingNew(r) }) {
			return nil
		}
		return rows
	case f.Winner == nil:
		return e.listSources(f, "any of", f.Hidden, f.Why)
	}
	return append(e.listSources(f, "loaded", []string{*f.Winner}, f.Why), e.listSources(f, "hidden", f.Hidden, "")...)
}

func (e *explainer) listSources(f *model.Finding, label string, sources []string, why string) []row {
	var rows []row
	for i, source := range sources {
		if i == e.caps.sources && len(sources) > i+1 {
			return append(rows, row{text: strings.TrimSpace(prose.More(len(sources) - i))})
		}
		rows = append(rows, row{label, e.name(source), joinFacts(why, e.origin(f, source))})
		label, why = "", ""
	}
	return rows
}

// askedRows give, for each version of the library at fault, the shortest path that asks for it.
func (e *explainer) askedRows(f *model.Finding) (rows []row) {
	if f.Contest != nil || len(f.Sources) == 0 {
		return nil
	}
	library := e.Sources[f.Sources[0]]
	var versions []string
	askers := map[string][]string{}
	for _, request := range library.Asked {
		if askers[request.Version] == nil {
			versions = append(versions, request.Version)
		}
		askers[request.Version] = append(askers[request.Version], cmp.Or(strings.Join(request.Via, " > "), "this module"))
	}
	label := "asked"
	for _, version := range versions {
		rows = append(rows, row{label: label, text: artifact(library.Coordinates) + " " + version + " by " + prose.Some(askers[version], e.caps.classes-1)})
		label = ""
	}
	return rows
}

// origin says what a source is and how it came in.
func (e *explainer) origin(f *model.Finding, source string) string {
	info := e.Sources[source]
	var facts []string
	if strings.Count(info.Coordinates, ":") == 2 {
		facts = append(facts, info.Coordinates)
	}
	if len(info.Via) > 0 {
		facts = append(facts, "via "+strings.Join(info.Via, " > "))
	}
	if info.Declared != nil {
		facts = append(facts, "("+place(*info.Declared)+")")
	}
	origin := strings.Join(facts, " ")
	if embedded := e.relevantEmbeds(f, source); len(embedded) > 0 && f.Contest != nil {
		return joinFacts(origin, "embeds "+prose.Some(embedded, e.caps.classes))
	}
	return origin
}

// relevantEmbeds picks the libraries in a shaded jar that its rivals are or hold.
func (e *explainer) relevantEmbeds(f *model.Finding, source string) []string {
	rivals := map[string]bool{}
	for _, other := range involved(f) {
		if other != source {
			rivals[artifact(e.Sources[other].Coordinates)] = true
			for _, embedded := range e.Sources[other].Embeds {
				rivals[artifact(embedded)] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(e.Sources[source].Embeds), func(embedded string) bool {
		return !rivals[artifact(embedded)]
	})
}

// artifact takes group:artifact:version, artifact:version or artifact.
func artifact(coordinates string) string {
	parts := strings.Split(coordinates, ":")
	return parts[max(0, len(parts)-2)]
}

func joinFacts(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "; " + b
}

// nameRows list the classes or resources, unless other lines name them all.
func (e *explainer) nameRows(f *model.Finding) []row {
	label, names := "classes", f.Classes
	if len(names) == 0 {
		label, names = "files", f.Resources
	}
	if len(names) == 0 || len(names) == 1 && (strings.Contains(f.Message, names[0]) || len(f.Failures) > 0 && f.Failures[0].Class == names[0]) {
		return nil
	}
	if len(names) == 1 {
		label = map[string]string{"classes": "class", "files": "file"}[label]
	}
	return []row{{label: label, text: prose.Some(names, e.caps.classes)}}
}

func (e *explainer) changeRows(f *model.Finding) []row {
	changes := slices.DeleteFunc(slices.Clone(f.Changes), func(c model.ClassDiff) bool {
		return len(c.OnlyLoaded)+len(c.OnlyHidden) == 0
	})
	if len(changes) == 0 {
		return differenceRows(f.Difference)
	}
	var worst model.Failure
	if failures := worstFirst(f.Failures); len(failures) > 0 {
		worst = failures[0]
	}
	toFront(changes, func(c model.ClassDiff) bool { return len(c.OnlyHidden) > 0 })
	toFront(changes, func(c model.ClassDiff) bool { return c.Class == worst.Class })
	var rows []row
	label := "differs"
	for _, change := range changes[:min(len(changes), e.caps.changes)] {
		rows = append(rows, row{label: label, text: change.Class})
		rows = append(rows, e.memberRows(change.Hidden, change.OnlyHidden, worst.Member)...)
		rows = append(rows, e.memberRows(change.Loaded, change.OnlyLoaded, worst.Member)...)
		label = ""
	}
	rows[0].text += prose.More(len(changes) - min(len(changes), e.caps.changes))
	return rows
}

func (e *explainer) memberRows(source string, items []string, failing string) []row {
	if len(items) == 0 {
		return nil
	}
	items = slices.Clone(items)
	toFront(items, func(item string) bool { return failing != "" && strings.HasSuffix(" "+item, " "+failing) })
	shown := items[:min(len(items), e.caps.members)]
	for i, item := range shown {
		shown[i] = prose.Declaration(item)
	}
	return []row{{text: "only in " + e.name(source) + ": " + strings.Join(shown, "; ") + prose.More(len(items)-len(shown))}}
}

func differenceRows(difference model.Difference) []row {
	switch difference {
	case model.Identical:
		return []row{{label: "copies", text: "identical"}}
	case model.SameAPI:
		return []row{{label: "copies", text: "the same API, but different code"}}
	}
	return nil
}

// toFront moves the first item that matches to the front.
func toFront[T any](items []T, matches func(T) bool) {
	if i := slices.IndexFunc(items, matches); i > 0 {
		found := items[i]
		copy(items[1:], items[:i])
		items[0] = found
	}
}

func fixText(f *model.Finding) string {
	switch {
	case f.Fix.Verified && len(f.Failures) > 0:
		return f.Fix.Text + " (checked: no failure remains)"
	case f.Fix.Verified:
		return f.Fix.Text + " (checked: nothing breaks)"
	case f.Fix.Action == model.Other:
		return f.Fix.Text
	}
	return f.Fix.Text + " (not checked)"
}
