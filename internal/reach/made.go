package reach

import (
	"slices"

	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/model"
)

// enterMade leads to the constructor that reflection calls, and to the methods that its caller can know of.
func (o origin) enterMade(c *class, making *model.Making) {
	if o = o.atMost(conditional); c.OnPlatform() || !o.initialise(c) {
		return
	}
	descriptor := making.Constructor()
	o.construct(c, func(m model.Member) bool { return m.Desc.String() == descriptor })
	switch making.As {
	case model.AsRegistered:
		o.enterAll(c, link.IsVirtual)
	case model.AsFragment:
		// Calls through the supertype get there too, but as guesses among all fragments.
		for at, m := range c.Methods {
			if link.IsVirtual(m) && slices.ContainsFunc(c.Supertypes(), func(s *link.Class) bool { return !s.OnPlatform() && s.Declared(m.Name, m.Desc).Owner() != nil }) {
				o.enter(c.MemberAt(at))
			}
		}
	}
}
