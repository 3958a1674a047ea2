package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

// mostTrials bounds the work for a class that very many jars share.
const mostTrials = 8

// Fix tries the changes that a person could make, and returns the first that leaves
// no failure and adds none. Failing that, it says what is wrong with each.
func (d *Diagnosis) Fix(c *Conflict) (fix *model.Fix, objections []string) {
	changes := d.candidates(c)
	for _, change := range changes[:min(len(changes), mostTrials)] {
		if d.ctx.Err() != nil {
			break
		}
		objection := d.try(c, change)
		if objection == "" {
			return d.describe(c, change), nil
		}
		objections = append(objections, attempt(change)+" "+objection)
	}
	return nil, objections
}

// candidates returns the changes, the least drastic first.
func (d *Diagnosis) candidates(c *Conflict) []model.Change {
	failing := len(c.Failures) > 0 || d.graph.ToDex && c.Sort == Duplicate
	shipped := slices.DeleteFunc(slices.Clone(c.Parties), func(p Party) bool { return p.provided() || p.Source.DexVersion != 0 })
	if c.Sort > ModuleOwned || !failing && len(c.Parties) > 2 {
		return nil
	}
	switch {
	case c.Undefined || d.graph.ToDex:
		slices.SortStableFunc(shipped, func(a, b Party) int { return len(a.Source.Classes) - len(b.Source.Classes) })
	case !failing && c.Sort != Overriding && len(shipped) > 1:
		shipped = shipped[1:] // without the winner, the program would change for no reason
	}
	var redundant, moves, drastic []model.Change
	for _, p := range shipped {
		removal := model.Change{Loader: p.Loader, Remove: p.Source}
		switch {
		case p.Loader.ElementOf(p.Source).Own && c.Sort == Duplicate && d.uncontested(p) > 0:
		case d.isRedundant(c, p):
			redundant = append(redundant, removal)
		case failing && !p.Loader.ElementOf(p.Source).Own:
			drastic = append(drastic, removal)
		}
		// Only the launcher lets a person put one jar in front of a wildcard.
		orderable := !c.Undefined && p != c.Parties[0] || c.Undefined && slices.Contains(c.Loader.Kind.Steps, model.StepModules)
		if failing && c.Sort == Duplicate && !d.graph.ToDex && orderable {
			moves = append(moves, model.Change{Loader: p.Loader, MoveFirst: p.Source})
		}
	}
	if failing && c.Parties[0].Loader == c.Loader && (c.Sort == Overriding || c.Sort == Core) && d.graph.Platform.Runtime() == model.JVM {
		moves = append(moves, model.Change{Loader: c.Loader, ParentFirst: prefixes(c.Classes)})
	}
	return slices.Concat(redundant, moves, drastic)
}

// uncontested counts the classes that only this source has.
func (d *Diagnosis) uncontested(p Party) int {
	count := 0
	for _, name := range p.Source.Classes {
		if len(d.byClass[name]) == 0 && !strings.HasSuffix(name.String(), "package-info") {
			count++
		}
	}
	return count
}

// isRedundant reports whether a source is little more than another copy of its rivals.
// Any other may be needed by reflection, which no trial would show.
func (d *Diagnosis) isRedundant(c *Conflict, p Party) bool {
	if p.Loader.ElementOf(p.Source).Own {
		return d.uncontested(p) == 0
	}
	sameLibrary := func(other Party) bool {
		return other != p && other.Source != nil && other.Source.Library == p.Source.Library
	}
	return 2*d.uncontested(p) <= len(p.Source.Classes) || slices.ContainsFunc(c.Parties, sameLibrary)
}

// prefixes returns the outermost packages of the classes.
func prefixes(classes []model.Name) (patterns model.Patterns) {
	var all []string
	for _, name := range classes {
		if pkg := name.Package(); pkg != 0 {
			all = append(all, pkg.Binary()+".")
		} else {
			all = append(all, name.Binary())
		}
	}
	slices.Sort(all)
	for _, prefix := range all {
		if len(patterns) == 0 || !strings.HasPrefix(prefix, patterns[len(patterns)-1]) {
			patterns = append(patterns, prefix)
		}
	}
	return patterns
}

// try runs the model with a change, in each order that is left, and says what speaks against it.
func (d *Diagnosis) try(c *Conflict, change model.Change) string {
	changed := d.survey.With(change)
	objection := d.object(c, changed)
	for _, source := range c.contenders() {
		if objection == "" && source != change.Remove && change.MoveFirst == nil {
			objection = d.object(c, changed.Preferring(source))
		}
	}
	return objection
}

func (d *Diagnosis) object(c *Conflict, changed *link.Survey) string {
	toCure := map[link.Identity]bool{}
	for _, f := range c.Failures {
		toCure[f.Identity] = true
	}
	var telling, added, left []*link.Fault
	for _, fault := range changed.Faults {
		if toCure[fault.Identity] || d.isNews(fault, changed.Outcome(fault)) {
			telling = append(telling, fault)
		}
	}
	for _, fault := range link.Sorted(telling) {
		switch outcome := changed.Outcome(fault); {
		case toCure[fault.Identity]:
			left = append(left, fault)
		case thrown(outcome):
			added = slices.Insert(added, 0, fault)
		case !d.comesWithCopy(changed, fault, outcome):
			added = append(added, fault)
		}
	}
	dependsOnReach := func(f *link.Fault) bool {
		_, known := d.known[f.Identity]
		return f.Kind == link.Unimplemented || !toCure[f.Identity] && (known || d.comesWithCopy(changed, f, link.Outcome{Caught: true}))
	}
	if slices.ContainsFunc(slices.Concat(added, left), dependsOnReach) {
		if exact := changed.Exact(); exact != changed {
			return d.object(c, exact)
		}
	}
	switch {
	case len(added) > 0 && len(left) == 0 && !changed.Outcome(added[0]).Reachable:
		return "would cure this but cause " + summarise(added) + ", in code that no known entry point reaches"
	case len(added) > 0:
		return "would cause " + summarise(added)
	case len(left) > 0:
		return "would leave " + summarise(left)
	}
	return ""
}

// comesWithCopy reports whether a fault is a harmless one of a copy that has just
// come to win: caught, or a reference to a class that was missing before.
func (d *Diagnosis) comesWithCopy(changed *link.Survey, f *link.Fault, outcome link.Outcome) bool {
	if d.expected(&Failure{Fault: f, Outcome: outcome}) {
		return true
	}
	isNewCopy := d.survey.Found(f.Loader, f.From).Source != changed.Found(f.Loader, f.From).Source
	return isNewCopy && (outcome.Caught || f.Kind == link.MissingClass && !d.survey.Found(f.Loader, f.Class).Found())
}

func summarise(faults []*link.Fault) string {
	f := faults[0]
	text := f.Throws + " on " + f.Class.Binary()
	if f.Member.Name != 0 && f.Kind != link.Constraint {
		text += "." + f.Member.Name.String()
	}
	if f.From != 0 {
		text += " in " + f.From.Binary()
	}
	return text + prose.More(len(faults)-1)
}

func attempt(change model.Change) string {
	switch {
	case change.Remove != nil:
		return "removing " + change.Remove.ShortName()
	case change.MoveFirst != nil:
		return "putting " + change.MoveFirst.ShortName() + " first"
	}
	return "making " + prose.Some(change.ParentFirst, 2) + " parent-first"
}

func (d *Diagnosis) describe(c *Conflict, change model.Change) *model.Fix {
	switch {
	case change.MoveFirst != nil:
		return &model.Fix{Action: model.MoveFirst, Source: change.MoveFirst.Name, Verified: true, Text: "put " + change.MoveFirst.ShortName() + " first"}
	case change.Remove == nil:
		text := fmt.Sprintf("mark %s parent-first in the loader %s", strings.Join(change.ParentFirst, ", "), c.Loader.Name)
		return &model.Fix{Action: model.ParentFirst, Packages: change.ParentFirst, Verified: true, Text: text}
	}
	text := "remove " + change.Remove.ShortName()
	if c.Sort == Shadowed || c.Sort == Overriding {
		text += " from the loader " + change.Loader.Name
	}
	if lost := d.uncontested(Party{change.Loader, change.Remove}); lost > 0 {
		text += ", unless reflection needs the " + prose.Count(lost, "class") + " that only it has"
	}
	return &model.Fix{Action: model.Remove, Source: change.Remove.Name, Verified: true, Text: text}
}
