package diagnose

import (
	"slices"

	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/model"
)

// causeFinder tries hidden copies in one order of the jars.
type causeFinder struct {
	*diagnosis
	order        *link.Survey
	suppositions map[Party]*link.Supposition
	// reportedOnly passes over the conflicts whose rule is off.
	reportedOnly bool
}

// find returns the conflict behind a failure, and notes the copy that would cure it.
func (cf causeFinder) find(f *Failure) *Conflict {
	if f.Kind == link.Constraint || f.Kind == link.TwoIdentities {
		return cf.splitting(f)
	}
	if f.Kind == link.SplitProtection {
		return nil
	}
	for _, name := range f.Suspects {
		if c, cure := cf.curing(f, name); c != nil {
			f.Cure = cure
			return c
		}
	}
	for _, c := range cf.contesting(f.Class) {
		if c.Sort >= ModuleOwned && cf.sees(f, c.Loader) && (f.Kind == link.MissingClass || f.Kind == link.Rejected) {
			return c
		}
	}
	// Another copy of the caller may not make the call. That is no proof that anything needs it.
	c, _ := cf.curing(f, f.From)
	return c
}

func (cf causeFinder) contesting(name model.Name) []*Conflict {
	if !cf.reportedOnly {
		return cf.byClass[name]
	}
	return slices.DeleteFunc(slices.Clone(cf.byClass[name]), func(c *Conflict) bool { return !cf.Runs(c.Rule()) })
}

func (cf causeFinder) sees(f *Failure, l *model.Loader) bool {
	from := cf.graph.Loader(f.Loader)
	return from != nil && (l == nil || from.Sees(l))
}

// splitting returns the conflict that gives the class two identities.
func (cf causeFinder) splitting(f *Failure) (found *Conflict) {
	for _, c := range cf.contesting(f.Class) {
		if c.Sort != Overriding && (c.Sort != Core || c.Parties[0].Source == nil || c.Parties[0].Source.OfDevice) {
			continue
		}
		if cf.sees(f, c.Loader) {
			return c
		}
		if found == nil {
			found = c
		}
	}
	return found
}

func (cf causeFinder) curing(f *Failure, name model.Name) (*Conflict, *Party) {
	loaded := cf.order.Found(f.Loader, name).Source
	for _, c := range cf.contesting(name) {
		if c.Sort >= ModuleOwned || !cf.sees(f, c.Loader) {
			continue
		}
		for i, p := range c.Parties {
			if p.Source != loaded && cf.supposing(c, p, name).Cures(f.Fault) {
				return c, &c.Parties[i]
			}
		}
	}
	return nil, nil
}

func (cf causeFinder) supposing(c *Conflict, p Party, name model.Name) *link.Supposition {
	hidden := Party{Loader: p.Loader}
	if p.Source == nil {
		p = c.Parties[slices.IndexFunc(c.Parties, func(other Party) bool { return other.Source != nil })]
	}
	holder, _ := copyOf(p, name)
	hidden.Source = holder.Source
	if cf.suppositions[hidden] == nil {
		cf.suppositions[hidden] = cf.order.Suppose(model.Change{Kind: model.Forcing, Loader: hidden.Loader, Source: hidden.Source})
	}
	return cf.suppositions[hidden]
}
