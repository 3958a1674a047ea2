package reach

import (
	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/model"
)

// scanMethod gives the edges that a method's flat summary allows.
func (g *Graph) scanMethod(o origin) {
	n := o.from
	c, scope, reflects := n.class, g.resolver.Scope(n.class.Class), false
	o.toAll(c.failures[n.at])
	for _, use := range c.Code.UsesOf(int(n.at)) {
		ref := c.Code.Pool.Refs[use.Ref]
		switch use.Op {
		case code.Assign, code.Receive, code.Catch:
			continue
		case code.Name:
			reflects = reflects || g.survey.ByName(c.Class, ref.Class).Exists()
			continue
		}
		named, m := scope.Resolve(use.Ref)
		if named.OnPlatform() && named.Loads() {
			reflects = reflects || isReflective(ref) || use.Op == code.Mention && g.survey.HasProviders(ref.Class)
		} else {
			// A class names itself for its logger.
			reflects = reflects || use.Mode&code.Literal != 0 && (named != c.Class || g.survey.HasProviders(ref.Class) || n.method().Name != initialiser)
		}
		switch target := g.class(named); {
		case !o.load(target):
		case use.Op == code.New:
			if o.initialise(target) && target.IsConcrete() && !target.OnPlatform() {
				o.to(g.stage(target, instantiated))
			}
		case use.Op == code.Lambda:
			g.register(instance{class: target, made: n, lambda: ref.Name})
		case m.Owner() != nil:
			g.noteWriter(use.Op, m, n)
			o.useMember(c, use.Op, target, m)
		}
	}
	if reflects {
		g.reflective = append(g.reflective, n.member())
	}
}

func (g *Graph) noteWriter(op code.Op, field link.Member, n *node) {
	if op != code.PutStatic && (op != code.PutField || !isReference(field.Field().Desc)) {
		return
	}
	owner := g.class(field.Owner())
	if owner.writers == nil {
		owner.writers = make([]list, len(owner.Fields))
	}
	g.extend(&owner.writers[field.At()], n)
}

func isReference(desc model.Name) bool { return desc != 0 && desc.String()[0] == 'L' }

// useMember gives the edges of a call or an access, whatever its operands.
func (o origin) useMember(from *class, op code.Op, through *class, m link.Member) {
	owner := o.class(m.Owner())
	switch {
	case op == code.GetStatic || op == code.PutStatic:
		o.initialise(owner)
		return
	case !op.IsCall():
		return
	case owner.OnPlatform():
		o.usePlatform(m)
		for _, h := range o.handoffsOf(m) {
			o.to(h.call.node)
		}
	}
	if target := o.directTarget(from, op, through, m); target.Owner() == nil {
		o.callVirtual(through, m)
	} else if op != code.InvokeStatic || o.initialise(owner) {
		o.enter(target)
	}
}

// directTarget returns the method that a call runs, if no receiver can change that.
func (g *Graph) directTarget(from *class, op code.Op, through *class, m link.Member) link.Member {
	switch {
	case op == code.InvokeSpecial:
		return g.survey.SelectSpecial(from.Class, through.Class, m)
	case op == code.InvokeStatic, m.Method().Access.Has(model.Private | model.Final):
		return m
	case through.Access.Has(model.Final) && !m.Method().Access.Has(model.Abstract):
		return m
	}
	return link.Member{}
}

// enter leads to a method. The platform's code is not followed.
func (o origin) enter(m link.Member) {
	if o.counts() && m.Owner() != nil && !m.Owner().OnPlatform() {
		o.to(o.method(m))
	}
}
