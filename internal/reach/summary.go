package reach

import (
	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/model"
)

// step is a use in a method's flat summary that may lead somewhere. One without a class ends the method.
type step struct {
	named  *link.Class
	member link.Member
	// target is what the graph knows of named.
	target *class
	// name is the method that a lambda implements.
	name model.Name
	op   code.Op
	// reflects, at the end, says that the method may use reflection.
	reflects bool
}

// scanner resolves summaries, for which it needs nothing of the graph.
type scanner struct {
	survey      *link.Survey
	resolver    *link.Resolver
	tracksLoads bool
}

func (g *Graph) scanner() scanner { return scanner{g.survey, g.resolver, g.tracksLoads} }

// appendSteps adds those of the methods among at most a chunk of nodes.
func (s scanner) appendSteps(steps []step, nodes []*node) []step {
	// In a loop of its own, the processor waits for the memory of many methods at once.
	var uses [pipelineChunk][]code.Use
	for i, n := range nodes {
		if n.isMethod() {
			uses[i] = n.class.Code.UsesOf(int(n.at))
		}
	}
	for i, n := range nodes {
		if n.isMethod() {
			steps = s.appendUses(steps, n, uses[i])
		}
	}
	return steps
}

func (s scanner) appendUses(steps []step, n *node, uses []code.Use) []step {
	c, reflects := n.class.Class, false
	scope := s.resolver.Scope(c)
	for _, use := range uses {
		switch use.Op {
		case code.Assign, code.Receive, code.Catch:
			continue
		case code.Name:
			reflects = reflects || s.survey.ByName(c, c.Code.Pool.Refs[use.Ref].Class).Exists()
			continue
		}
		ref := c.Code.Pool.Refs[use.Ref]
		named, m := scope.Resolve(use.Ref)
		if named.OnPlatform() && named.Loads() {
			reflects = reflects || isReflective(ref) || use.Op == code.Mention && s.survey.HasProviders(ref.Class)
		} else {
			// A class names itself for its logger.
			reflects = reflects || use.Mode&code.Literal != 0 && (named != c || s.survey.HasProviders(ref.Class) || n.method().Name != initialiser)
		}
		if s.tracksLoads || !named.Loads() || leadsOn(use.Op, ref, named) {
			steps = append(steps, step{named: named, member: m, name: ref.Name, op: use.Op})
		}
	}
	return append(steps, step{reflects: reflects})
}

// leadsOn reports whether a use does more than load the class that it names.
func leadsOn(op code.Op, ref code.Ref, named *link.Class) bool {
	switch op {
	case code.GetField, code.Cast, code.InstanceOf, code.Mention:
		return false
	case code.PutField:
		return isReference(ref.Desc)
	case code.New:
		return !named.OnPlatform()
	}
	return true
}

// aim sets the targets, in a loop of its own for the same reason.
func (g *Graph) aim(steps []step) {
	for i := range steps {
		if s := &steps[i]; s.named != nil {
			s.target = g.class(s.named)
		}
	}
}

// take gives the edges that the steps of one method allow, and returns the steps behind those.
func (o origin) take(steps []step) []step {
	n := o.from
	o.toAll(n.class.failures[n.at])
	for ; steps[0].named != nil; steps = steps[1:] {
		switch s, target := &steps[0], steps[0].target; {
		case !o.load(target):
		case s.op == code.New:
			if o.initialise(target) && target.IsConcrete() && !target.OnPlatform() {
				o.to(o.stage(target, instantiated))
			}
		case s.op == code.Lambda:
			o.register(instance{class: target, made: n, lambda: s.name})
		case s.member.Owner() != nil:
			o.noteWriter(s.op, s.member, n)
			o.useMember(n.class, s.op, target, s.member)
		}
	}
	if steps[0].reflects {
		o.reflective = append(o.reflective, n)
	}
	return steps[1:]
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
	owner := through
	if m.Owner() != through.Class {
		owner = o.class(m.Owner())
	}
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
