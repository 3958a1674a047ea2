package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

// mostTrials bounds the work for a class that very many jars share.
const mostTrials = 8

// fix tries the changes that a person could make, and returns the first that leaves no
// failure, adds none and takes away nothing that code may need. Failing that, it returns
// one that is only in doubt on the last count, or else says what is wrong with each.
func (d *diagnosis) fix(c *Conflict) (fix *model.Fix, objections []string) {
	var against []objection
	changes := d.candidates(c)
	for _, change := range changes[:min(len(changes), mostTrials)] {
		if d.ctx.Err() != nil {
			break
		}
		if library := d.bridgeLost(c, change); library != nil {
			against = append(against, said(attempt(change)+" would end the forwarding to "+library.ShortName()))
			continue
		}
		steps := withDependants(change)
		t := d.tryOnce(steps)
		o, isUntried := d.objection(c, steps, t)
		if o != nil {
			against = append(against, func() string { return attempt(change) + " " + o() })
			continue
		}
		doubt := d.losses(c, steps, t.Trial)
		if isUntried {
			fix = cmp.Or(fix, d.describe(c, change, cmp.Or(doubt, untried)))
			break
		}
		if doubt == "" {
			return d.describe(c, change, ""), nil
		}
		fix = cmp.Or(fix, d.describe(c, change, doubt))
	}
	for _, o := range against {
		objections = append(objections, o())
	}
	return fix, objections
}

// withDependants adds to a removal the jars that are there only because its manifest names them.
func withDependants(change model.Change) []model.Change {
	steps := []model.Change{change}
	if change.Kind != model.Removing {
		return steps
	}
	l := change.Loader
	for _, source := range l.ElementOf(change.Source).Brings {
		brings := func(e model.Element) bool {
			return !e.Unlisted && e.Source != change.Source && slices.Contains(e.Brings, source)
		}
		if e := l.ElementOf(source); e != nil && e.Unlisted && !slices.ContainsFunc(l.Path, brings) {
			steps = append(steps, model.Change{Kind: model.Removing, Loader: l, Source: source})
		}
	}
	return steps
}

// candidates returns the changes, the least drastic first.
func (d *diagnosis) candidates(c *Conflict) []model.Change {
	failing := len(d.ofConflict[c]) > 0 || d.graph.ToDex && c.Sort == Duplicate
	if c.Sort > ModuleOwned || !failing && len(c.Parties) > 2 {
		return nil
	}
	var redundant, moves, drastic []model.Change
	for _, p := range d.dispensable(c, failing) {
		removal := model.Change{Kind: model.Removing, Loader: p.Loader, Source: p.Source}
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
			moves = append(moves, model.Change{Kind: model.MovingFirst, Loader: p.Loader, Source: p.Source})
		}
	}
	if failing && c.Parties[0].Loader == c.Loader && (c.Sort == Overriding || c.Sort == Core) && d.graph.Platform.Runtime() == model.JVM {
		moves = append(moves, model.Change{Kind: model.MarkingParentFirst, Loader: c.Loader, Packages: prefixes(c.Classes)})
	}
	return slices.Concat(redundant, moves, drastic)
}

// dispensable returns the parties that a person can change, the one to give up first in front.
func (d *diagnosis) dispensable(c *Conflict, failing bool) []Party {
	shipped := slices.DeleteFunc(slices.Clone(c.Parties), func(p Party) bool { return p.provided() || p.Source.DexVersion != 0 })
	if len(shipped) < 2 {
		return shipped
	}
	claims := map[Party]int{}
	for _, p := range shipped {
		claims[p] = d.claim(c, p)
	}
	switch {
	case c.Undefined || d.graph.ToDex:
		slices.SortStableFunc(shipped, func(a, b Party) int { return len(a.Source.Classes) - len(b.Source.Classes) })
	case failing || c.Sort == Overriding:
	case c.Sort == Duplicate && (c.Difference == model.Identical || claims[shipped[1]] > claims[shipped[0]]):
		slices.Reverse(shipped)
	default:
		shipped = shipped[1:] // without the winner, the program would change for no reason
	}
	slices.SortStableFunc(shipped, func(a, b Party) int { return claims[a] - claims[b] })
	return shipped
}

// uncontested counts the classes that only this source has.
func (d *diagnosis) uncontested(p Party) int {
	count := 0
	for _, name := range p.Source.Classes {
		if len(d.byClass[name]) == 0 && !isPackageInfo(name) {
			count++
		}
	}
	return count
}

// isRedundant reports whether a source is little more than another copy of its rivals, or what a bridge replaces.
// Any other may be needed by reflection, which no trial would show.
func (d *diagnosis) isRedundant(c *Conflict, p Party) bool {
	if p.Loader.ElementOf(p.Source).Own {
		return d.uncontested(p) == 0
	}
	return 2*d.uncontested(p) <= len(p.Source.Classes) || c.hasOtherVersion(p.Source) ||
		slices.ContainsFunc(c.Parties, func(other Party) bool { return other != p && d.bridged(c, other) != nil })
}

// hasOtherVersion reports whether another party is the same library.
func (c *Conflict) hasOtherVersion(s *model.Source) bool {
	return slices.ContainsFunc(c.Parties, func(p Party) bool { return p.Source != nil && p.Source != s && p.Source.Library == s.Library })
}

// prefixes returns the outermost packages of the classes.
func prefixes(classes []model.Name) (patterns model.Patterns) {
	var all []string
	for i, name := range classes {
		if i > 0 && name.PackageText() != "" && name.PackageText() == classes[i-1].PackageText() {
			continue
		}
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

func attempt(change model.Change) string {
	switch change.Kind {
	case model.Removing:
		return "removing " + change.Source.ShortName()
	case model.MovingFirst:
		return "putting " + change.Source.ShortName() + " first"
	}
	return "making " + prose.Some(change.Packages, 2) + " parent-first"
}

// describe words a change that has passed its trial. A doubt leaves it unchecked.
func (d *diagnosis) describe(c *Conflict, change model.Change, doubt string) *model.Fix {
	fix := &model.Fix{Verified: doubt == ""}
	switch change.Kind {
	case model.MovingFirst:
		fix.Action, fix.Source, fix.Text = model.MoveFirst, change.Source.Name, "put "+change.Source.ShortName()+" first"
	case model.MarkingParentFirst:
		fix.Action, fix.Packages = model.ParentFirst, change.Packages
		fix.Text = fmt.Sprintf("mark %s parent-first in the loader %s", strings.Join(change.Packages, ", "), c.Loader.Name)
	default:
		fix.Action, fix.Source, fix.Text = model.Remove, change.Source.Name, "remove "+change.Source.ShortName()
		if d.graph.ToDex {
			fix.Text = "exclude " + change.Source.ShortName()
		}
		if c.Sort == Shadowed || c.Sort == Overriding {
			fix.Text += " from the loader " + change.Loader.Name
		}
	}
	if doubt != "" {
		fix.Text += ", unless " + doubt
	}
	return fix
}
