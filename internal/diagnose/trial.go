package diagnose

import (
	"slices"
	"sync"

	"github.com/cldoctor/cldoctor/internal/format/r8map"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

// mostRetraced bounds the nodes of all the call graphs that are built again for conflicts which throw nothing.
const mostRetraced = 1 << 21

// Graphs of more than largeGraph nodes are built again one at a time, or memory would grow with the cores.
const largeGraph = 1 << 17

// Where more than fewErrors conflicts throw, mostForExamples bounds those that are built only to
// choose the example for an objection, to a change that linking alone refutes.
const fewErrors, mostForExamples = 8, 1 << 16

// untried is no objection, but the reason for which a change is not checked.
const untried = "it lets code run that fails; the program is too large to try that for each harmless conflict"

// trial is what some changes do, whichever conflict they are to cure.
type trial struct {
	*link.Trial
	// isCalm reports whether they can be seen to start no failure without following the roots again.
	isCalm func() bool
	// retraced follows them again.
	retraced func() retracing
}

// retracing has all the faults of a changed graph, and those that speak against the change, the thrown ones first.
type retracing struct {
	faults, added []*link.Fault
	reachable     map[*link.Fault]bool
}

func (d *diagnosis) try(changes ...model.Change) *trial {
	t := &trial{Trial: d.reach.Survey().Try(changes...)}
	isNew := func(f *link.Fault) bool { return link.Find(d.reach.Faults, f.Identity) == nil }
	t.isCalm = sync.OnceValue(func() bool { return !slices.ContainsFunc(t.Added, isNew) && d.trials().Spares(t.Trial) })
	t.retraced = sync.OnceValue(func() retracing { return d.retrace(t.Trial) })
	return t
}

// tryOnce keeps the trial of a source that several conflicts have, such as a host's library that each plugin overrides.
func (d *diagnosis) tryOnce(steps []model.Change) *trial {
	type key struct {
		model.ChangeKind
		Party
	}
	party := Party{steps[0].Loader, steps[0].Source}
	if party.Source == nil || d.involvements[party] < 2 {
		return d.try(steps...)
	}
	kept, _ := d.keptTrials.LoadOrStore(key{steps[0].Kind, party}, sync.OnceValue(func() *trial { return d.try(steps...) }))
	return kept.(func() *trial)()
}

func (d *diagnosis) retrace(t *link.Trial) retracing {
	if d.reach.Size() > largeGraph {
		d.retracing.Lock()
		defer d.retracing.Unlock()
	}
	changed := d.reach.On(t.Survey())
	r := retracing{faults: changed.Faults, reachable: map[*link.Fault]bool{}}
	var others []*link.Fault
	for _, fault := range changed.Faults {
		outcome, _ := changed.Reached(fault)
		switch {
		case !d.isNews(fault, changed), outcome.IsThrown() && d.isKnown(fault) && outcome.Certainty != model.Always && !d.matters(fault):
			continue
		case outcome.IsThrown():
			r.added = append(r.added, fault)
		case !d.comesWithCopy(t, fault, func() bool { return changed.Outcome(fault).Certainty == model.Guarded }):
			others = append(others, fault)
		}
		r.reachable[fault] = outcome.Reachable
	}
	slices.Reverse(r.added)
	r.added = append(r.added, others...)
	return r
}

// objection words what speaks against a change. That may take a whole call graph, so it waits until no fix is found.
type objection func() string

// objection returns nil if nothing speaks against a change, in any order that is left, or if it is not checked.
func (d *diagnosis) objection(c *Conflict, steps []model.Change, t *trial) (o objection, isUntried bool) {
	o, isUntried = d.object(c, t)
	for _, source := range c.contenders() {
		if o == nil && !isUntried && source != steps[0].Source && steps[0].Kind != model.MovingFirst {
			o, isUntried = d.object(c, d.try(slices.Concat(steps, d.listingFirst(source))...))
		}
	}
	return o, isUntried
}

func (d *diagnosis) object(c *Conflict, t *trial) (o objection, isUntried bool) {
	var left []*link.Fault
	// linksTell says that a failure is cured if linking no longer shows it.
	linksTell := true
	for _, f := range d.ofConflict[c] {
		linksTell = linksTell && f.isLinked && f.Kind != link.Unimplemented
		if fault := t.Fault(f.Identity); fault != nil {
			left = append(left, fault)
		}
	}
	left = link.Sorted(left)
	harmful := func(isGuarded bool) func(*link.Fault) bool {
		return func(f *link.Fault) bool {
			return !d.isKnown(f) && !d.comesWithCopy(t.Trial, f, func() bool { return isGuarded })
		}
	}
	isRefuted := len(left) > 0 || slices.ContainsFunc(t.Added, func(f *link.Fault) bool { return f.Gap == link.NoGap && harmful(true)(f) })
	isTooLarge := d.reach.Size()*len(d.Conflicts) > mostRetraced && !hasError(d.ofConflict[c]) ||
		isRefuted && d.errors > fewErrors && d.reach.Size()*d.errors > mostForExamples
	switch {
	case !isRefuted && linksTell && t.isCalm():
		return nil, false
	case isTooLarge:
		switch at := slices.IndexFunc(t.Added, harmful(false)); {
		case len(left) > 0 && (at < 0 || left[0].Compare(t.Added[at].Identity) <= 0):
			return said("would leave " + d.summarise(left[:1])), false
		case at >= 0:
			return said("would cause " + d.summarise(t.Added[at:at+1])), false
		}
		return nil, true
	case isRefuted:
		return func() string {
			if len(left) > 0 && linksTell && t.isCalm() {
				return "would leave " + d.summarise(left)
			}
			return d.objectByRetracing(c, t.retraced())
		}, false
	}
	if text := d.objectByRetracing(c, t.retraced()); text != "" {
		return said(text), false
	}
	return nil, false
}

func said(text string) objection { return func() string { return text } }

func hasError(failures []*Failure) bool {
	return slices.ContainsFunc(failures, func(f *Failure) bool { return f.Severity == model.Error })
}

func (d *diagnosis) objectByRetracing(c *Conflict, r retracing) string {
	var left []*link.Fault
	for _, f := range d.ofConflict[c] {
		if fault := link.Find(r.faults, f.Identity); fault != nil {
			left = append(left, fault)
		}
	}
	left = link.Sorted(left)
	added := slices.DeleteFunc(slices.Clone(r.added), func(f *link.Fault) bool { return link.Find(left, f.Identity) != nil })
	switch {
	case len(added) > 0 && len(left) == 0 && !r.reachable[added[0]]:
		return "would cure this but cause " + d.summarise(added) + ", in code that no known entry point reaches"
	case len(added) > 0:
		return "would cause " + d.summarise(added)
	case len(left) > 0:
		return "would leave " + d.summarise(left)
	}
	return ""
}

// matters leaves out what a library was built to do without.
func (d *diagnosis) matters(f *link.Fault) bool {
	return f.Kind != link.MissingClass || d.weigh(f).Differs || len(d.byClass[f.Class]) > 0
}

// comesWithCopy reports whether a fault that is not thrown is a harmless one of a copy that has
// just come to win: guarded, or a reference to a class that was missing before.
func (d *diagnosis) comesWithCopy(changed *link.Trial, f *link.Fault, isGuarded func() bool) bool {
	if d.expected(&Failure{Fault: f}) {
		return true
	}
	isNewCopy := d.survey.Found(f.Loader, f.From).Source != changed.Found(f.Loader, f.From).Source
	return isNewCopy && (f.Kind == link.MissingClass && !d.survey.Found(f.Loader, f.Class).Found() || isGuarded())
}

func (d *diagnosis) summarise(faults []*link.Fault) string {
	f := (&Failure{Fault: faults[0]}).Report(d.graph)
	text := f.Throws + " on " + f.Class
	if name, _ := r8map.SplitMember(f.Member); name != "" && faults[0].Kind != link.Constraint {
		text += "." + name
	}
	if f.From != "" {
		text += " in " + f.From
	}
	return text + prose.More(len(faults)-1)
}
