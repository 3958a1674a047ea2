package diagnose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// Cause is one thing that is wrong on one level, with all that follows from it. It is a
// conflict, a defect or, with neither, two libraries that do not fit together.
type Cause struct {
	Conflict *Conflict
	Defect   *model.Defect
	// Skew is set where a version, or a library to add, may be the cure.
	Skew *Skew
	// Parts are what a skew, or a library's note, was joined from, the worst first. Each has one source
	// that refers, and one source or package that it refers to.
	Parts []*Cause

	Rule, Loader string
	// Subject is the conflict's, or what is referred to where no jar names it.
	Subject  string
	Sources  []*model.Source
	Classes  []model.Name
	Failures []*Failure
	// Worst is nil if there is no failure.
	Worst *Failure
	// Severity is the highest among the cause and its failures.
	Severity model.Severity

	level *diagnosis
}

// causes returns those of the rules that run.
func (d *diagnosis) causes() []*Cause {
	var causes []*Cause
	for _, c := range d.Conflicts {
		cause := &Cause{Conflict: c, Rule: c.Rule(), Loader: c.Loader.Name, Subject: c.Subject, Classes: c.Classes, Failures: d.ofConflict[c]}
		for _, p := range c.Parties {
			cause.addSource(p.Source)
		}
		causes = append(causes, d.conclude(cause, Severity(d.graph, c)))
	}
	for _, found := range d.defects {
		cause := &Cause{Defect: &found, Rule: d.ruleOf(found), Sources: found.Sources, Classes: found.Classes}
		if found.Loader != nil {
			cause.Loader = found.Loader.Name
		}
		for _, name := range found.Classes {
			cause.Failures = append(cause.Failures, d.ofDefect[name]...)
		}
		causes = append(causes, d.conclude(cause, Severity(d.graph, defect{&found})))
	}
	return slices.DeleteFunc(append(causes, d.mismatches()...), func(c *Cause) bool { return !d.Runs(c.Rule) })
}

func (c *Cause) addSource(s *model.Source) {
	if s != nil && !slices.Contains(c.Sources, s) {
		c.Sources = append(c.Sources, s)
	}
}

func (d *diagnosis) conclude(c *Cause, own model.Severity) *Cause {
	c.level, c.Severity = d, own
	if len(c.Failures) > 0 {
		c.Worst = slices.MinFunc(c.Failures, func(a, b *Failure) int { return model.CompareFailures(a.standing(), b.standing()) })
		if c.Worst.Severity.Rank() > own.Rank() {
			c.Severity = c.Worst.Severity
		}
	}
	return c
}

// UnsureAPIs is the Subject of the one warning on the uses of missing APIs that may be guarded.
const UnsureAPIs = "perhaps guarded"

func subjectOfGap(f *Failure) string {
	switch {
	case f.Severity != model.Error:
		return UnsureAPIs
	case f.Kind == link.MissingClass:
		return strings.ReplaceAll(f.API.PackageText(), "/", ".")
	}
	return f.APIName()
}

// mismatches groups the other failures by the source that refers and the source or package referred to.
func (d *diagnosis) mismatches() (causes []*Cause) {
	type key struct{ rule, loader, from, to, subject string }
	byKey := map[key]*Cause{}
	for _, f := range d.uncaused {
		k := key{rule: d.ruleFor(f), loader: f.Loader, from: Unit(f.Source), to: Unit(f.Target)}
		switch {
		case f.Gap != link.NoGap:
			k.to, k.subject = "", subjectOfGap(f)
		case f.From == 0:
			k.subject = "roots"
		case f.OnPlatform:
			k.subject = model.PlatformSource
		case f.Target == nil:
			k.subject = family(f.Class)
		}
		if byKey[k] == nil {
			byKey[k] = &Cause{Rule: k.rule, Loader: k.loader, Subject: k.subject}
			causes = append(causes, byKey[k])
		}
		byKey[k].Failures, byKey[k].Classes = append(byKey[k].Failures, f), append(byKey[k].Classes, f.Class)
	}
	for _, c := range causes {
		d.conclude(c, "")
		c.sortClasses()
		c.addSource(c.Worst.Source)
		// Fingerprints sort their libraries, so the direction is kept here.
		if c.Worst.Gap != link.NoGap {
			continue
		}
		if c.addSource(c.Worst.Target); len(c.Sources) > 1 {
			c.Subject = cmp.Or(c.Subject, "into "+c.Worst.Target.Library)
		}
	}
	slices.SortStableFunc(causes, func(a, b *Cause) int {
		return slices.CompareFunc(a.Sources, b.Sources, func(a, b *model.Source) int { return cmp.Compare(a.Name, b.Name) })
	})
	causes = slices.DeleteFunc(causes, func(c *Cause) bool { return !d.Runs(c.Rule) })
	return d.cureSkews(d.mergeSkews(d.mergeOptional(causes)))
}

func (c *Cause) sortClasses() {
	slices.SortFunc(c.Classes, symbol.Compare)
	c.Classes = slices.Compact(c.Classes)
}

// IsOptional reports whether it is only about classes that a library was built to do without.
func (c *Cause) IsOptional() bool {
	return !slices.ContainsFunc(c.Failures, func(f *Failure) bool { return !f.IsOptional() || f.Severity != model.Note })
}

// mergeOptional leaves one note for all that a library does without.
func (d *diagnosis) mergeOptional(causes []*Cause) (merged []*Cause) {
	var groups [][]*Cause
	positions := map[[3]string]int{}
	for _, c := range causes {
		key := [3]string{c.Rule, c.Loader, Unit(c.Worst.Source)}
		at, known := positions[key]
		if optional := c.IsOptional(); optional && known {
			groups[at] = append(groups[at], c)
			continue
		} else if optional {
			positions[key] = len(groups)
		}
		groups = append(groups, []*Cause{c})
	}
	for _, group := range groups {
		if len(group) > 1 {
			group[0] = d.join(group...)
		}
		merged = append(merged, group[0])
	}
	return merged
}

// Unseen returns a copy of the class that the worst failure misses, in a loader that the caller cannot see.
func (c *Cause) Unseen() (Party, bool) {
	g := c.level.graph
	for _, l := range g.Loaders {
		if copies := g.Copies(l, c.Worst.Class); len(copies) > 0 && l.Name != c.Loader {
			return Party{l, copies[0].Source}, true
		}
	}
	return Party{}, false
}

// Families returns the starts of its classes' packages.
func (c *Cause) Families() (families []string) {
	for _, class := range c.Classes {
		families = append(families, family(class))
	}
	return slices.Compact(families)
}
