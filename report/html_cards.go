package report

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

// The caps that keep the page of a large application small. Class names have
// none, so that a search finds every one.
const (
	openCards    = 5
	cardFailures = 50
	cardChanges  = 50
)

// A card is a finding on the HTML page.
type card struct {
	*model.Finding
	ID string
	// Group is the severity, or else "accepted" or "removed".
	Group, Label, Headline string
	Open                   bool
	// SourceIDs ties it to the rows of the diagram.
	SourceIDs string
	Facts     []fact
	Snippet   []string

	Comparisons               []comparison
	Throws                    []failureLine
	ChangesLeft, FailuresLeft int
}

// A fact is a label and the lines that it heads.
type fact struct {
	Label string
	Lines []factLine
}

type factLine struct{ Text, Aside string }

type failureLine struct {
	Severity     model.Severity
	Thrown, Site string
}

// A comparison sets the members of two copies side by side.
type comparison struct {
	Class, Loaded, Hidden string
	Rows                  []memberPair
}

// A memberPair has the cell of the loaded copy, then that of the hidden one.
type memberPair [2]memberCell

type memberCell struct {
	Declaration string
	// Needed says that a failure of the finding names the member.
	Needed bool
}

// Fails says that the difference in this row causes a failure.
func (p memberPair) Fails() bool { return p[0].Needed || p[1].Needed }

// A deck holds a card for each finding: those that count, then the rest.
type deck struct {
	*explainer
	cards     []card
	sourceIDs map[string]int
}

func newDeck(r *model.Report, all bool) *deck {
	d := &deck{explainer: newExplainer(r, false), sourceIDs: map[string]int{}}
	d.caps.sources, d.caps.frames, d.caps.notes = 30, model.StretchLength, math.MaxInt
	d.caps.failures, d.caps.changes = cardFailures, cardChanges
	if all {
		d.caps.sources, d.caps.failures, d.caps.changes = math.MaxInt, math.MaxInt, math.MaxInt
	}
	for i := range r.Findings {
		f := &r.Findings[i]
		c := d.add(f, string(f.Severity), diffPrefix(r, f))
		c.Open = i == 0 || i < openCards && f.Severity == model.Error
	}
	for i := range r.Accepted {
		c := d.add(&r.Accepted[i].Finding, "accepted", "accepted ")
		c.Facts = append(c.Facts, fact{"accepted", []factLine{{Text: acceptanceText(&r.Accepted[i])}}})
	}
	if r.Diff != nil {
		for i := range r.Diff.Removed {
			d.add(&r.Diff.Removed[i], "removed", "removed ")
		}
	}
	return d
}

func (d *deck) sourceID(source string) int {
	if d.sourceIDs[source] == 0 {
		d.sourceIDs[source] = len(d.sourceIDs) + 1
	}
	return d.sourceIDs[source]
}

func (d *deck) add(f *model.Finding, group, prefix string) *card {
	c := card{
		Finding: f, ID: fmt.Sprintf("finding-%d", len(d.cards)+1),
		Group: group, Label: prefix + string(f.Severity), Headline: d.headline(f), Facts: d.facts(f),
	}
	for _, source := range involved(f) {
		c.SourceIDs += fmt.Sprintf("%d ", d.sourceID(source))
	}
	if f.Fix != nil && f.Fix.Snippet != "" {
		c.Snippet = snippetLines(f.Fix)
	}
	for _, failure := range worstFirst(f.Failures)[:min(len(f.Failures), d.caps.failures)] {
		c.Throws = append(c.Throws, failureLine{failure.Severity, thrown(failure), site(failure)})
	}
	comparisons := d.compare(f)
	c.Comparisons = comparisons[:min(len(comparisons), d.caps.changes)]
	c.ChangesLeft, c.FailuresLeft = len(comparisons)-len(c.Comparisons), len(f.Failures)-len(c.Throws)
	d.cards = append(d.cards, c)
	return &d.cards[len(d.cards)-1]
}

// facts are the rows of the text report, less what the card has tables for.
func (d *deck) facts(f *model.Finding) []fact {
	brief, e := *f, *d.explainer
	brief.Changes, e.caps.failures = nil, 1
	var facts []fact
	for _, r := range e.rows(&brief) {
		if r.label != "" || facts == nil {
			facts = append(facts, fact{Label: r.label})
		}
		last := &facts[len(facts)-1]
		last.Lines = append(last.Lines, factLine{r.text, r.aside})
	}
	return facts
}

// compare puts the classes whose difference causes a failure first.
func (d *deck) compare(f *model.Finding) []comparison {
	failing := map[[2]string]bool{}
	for _, failure := range f.Failures {
		failing[[2]string{failure.Class, failure.Member}] = true
	}
	var harmful, others []comparison
	for _, change := range f.Changes {
		rows := pairMembers(change, func(member string) bool { return failing[[2]string{change.Class, member}] })
		c := comparison{change.Class, d.name(change.Loaded), d.name(change.Hidden), rows}
		if slices.ContainsFunc(rows, memberPair.Fails) {
			harmful = append(harmful, c)
		} else if len(rows) > 0 {
			others = append(others, c)
		}
	}
	return append(harmful, others...)
}

// pairMembers puts members of the same name in one row, so that a changed signature reads as a change.
func pairMembers(change model.ClassDiff, fails func(member string) bool) []memberPair {
	byName := map[string][2][]string{}
	for side, items := range [2][]string{change.OnlyLoaded, change.OnlyHidden} {
		for _, item := range items {
			name, _ := splitItem(item)
			sides := byName[name]
			sides[side] = append(sides[side], item)
			byName[name] = sides
		}
	}
	var failing, rows []memberPair
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		sides := byName[name]
		for i := range max(len(sides[0]), len(sides[1])) {
			var row memberPair
			for side := range row {
				if i < len(sides[side]) {
					_, member := splitItem(sides[side][i])
					row[side] = memberCell{prose.Declaration(sides[side][i]), member != "" && fails(member)}
				}
			}
			if row.Fails() {
				failing = append(failing, row)
			} else {
				rows = append(rows, row)
			}
		}
	}
	return append(failing, rows...)
}

// splitItem returns "m" and "m(I)V" for "public m(I)V". A fact about the class
// has no member, and its name sorts first.
func splitItem(item string) (name, member string) {
	end := strings.IndexAny(item, "(:")
	if end < 0 {
		word, _, _ := strings.Cut(item, " ")
		return " " + word, ""
	}
	start := strings.LastIndexByte(item[:end], ' ') + 1
	return item[start:end], item[start:]
}
