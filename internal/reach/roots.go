package reach

import (
	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

var mainMethod, mainDescriptor = symbol.Of("main"), symbol.Of("([Ljava/lang/String;)V")

func notPrivate(m model.Member) bool { return !m.Access.Has(model.Private | model.Synthetic) }

// addRoots builds the cheap graph. The root node is open from the start.
func (g *Graph) addRoots() {
	g.root = g.newNode(nil)
	g.root.queued, g.root.opened = true, true
	for bound := range strengths {
		g.root.searched().escapes[bound] = ^throwable(0)
	}
	o := origin{g, outset{from: g.root}, openedGraph}
	for _, root := range g.model.Roots {
		o.enterRoot(root)
	}
	if g.grow(); g.managed {
		o.atMost(conditional).enterOwnCode()
	}
}

func (o origin) enterRoot(root model.Root) {
	c := o.class(o.survey.Class(root.Loader, root.Class))
	switch {
	case root.Kind == model.MadeRoot:
		o.enterMade(c, root.Made)
		return
	case root.Kind == model.OptionalRoot && !c.Loads():
		return
	case root.Kind == model.OptionalRoot:
		o = o.atMost(guessed)
	case root.Kind == model.ComponentRoot && o.survey.IsART():
		if o = o.atMost(o.startOf(c)); o.strength == strengths {
			return
		}
	}
	if !c.Loads() && c.BrokenBy() == nil {
		o.to(o.failure(o.survey.MissingRoot(root)))
		return
	}
	if !o.initialise(c) {
		return
	}
	if main := c.Find(mainMethod, mainDescriptor); root.Kind == model.EntryRoot && main.Owner() != nil && main.Method().Access.Has(model.Static) {
		o.enter(main)
		return
	}
	if c.IsConcrete() && !c.OnPlatform() {
		o.to(o.stage(c, instantiated))
		o.enter(c.Declared(constructor, noArguments))
	}
	if root.Kind == model.ComponentRoot && o.survey.IsART() && isOfFramework(c) {
		o.enterComponent(c)
		return
	}
	o.atMost(conditional).enterAll(c, func(m model.Member) bool { return notPrivate(m) && !o.survey.IsLaterCallback(c.Class, m) })
}

// enterOwnCode starts with the methods that own code does not call, so that a
// handler around a call still counts, and then takes whatever is left.
func (o origin) enterOwnCode() {
	var own []*class
	var called, named marks
	for _, loadable := range o.survey.OwnClasses() {
		c := o.class(loadable)
		if own = append(own, c); !c.Loads() || c.Code == nil {
			continue
		}
		scope := o.resolver.Scope(c.Class)
		for _, use := range c.Code.Uses {
			if !use.Op.IsCall() && use.Op != code.Name {
				continue
			}
			target, m := scope.Resolve(use.Ref)
			if m.Owner() != nil && m.Owner().IsOwn() {
				called.set(o.method(m).id)
			}
			if id := o.class(target).id; target != c.Class {
				named.set(id)
			}
		}
	}
	isMet := func(c *class, s stage) bool { return c.stages[s] != nil && c.stages[s].queued }
	enter := func(c *class, wanted func(*node) bool) {
		if !isMet(c, initialised) && !o.initialise(c) || c.unverifiable != nil {
			return
		}
		if c.IsConcrete() && !isMet(c, instantiated) {
			o.to(o.stage(c, instantiated))
		}
		var methods []*node
		for at, m := range c.Methods {
			if n := o.method(c.MemberAt(at)); m.Name != initialiser && !n.queued && wanted(n) {
				methods = append(methods, n)
			}
		}
		// An edge from the root costs far more than a cheap one.
		if len(methods) > 0 {
			o.to(o.newNode(func(o origin) { o.toAll(methods) }))
		}
	}
	for _, c := range own {
		if !named.has(c.id) || isMet(c, initialised) {
			enter(c, func(n *node) bool { return !called.has(n.id) && notPrivate(n.method()) })
		}
	}
	o.grow()
	for _, c := range own {
		// A class that own code has tried in vain is accounted for.
		if c.Loads() || !named.has(c.id) {
			enter(c, func(*node) bool { return true })
		}
	}
	o.grow()
}

// marks is a set of the ids of nodes, or of classes.
type marks []bool

func (m marks) has(id int32) bool { return int(id) < len(m) && m[id] }

func (m *marks) set(id int32) {
	if missing := int(id) + 1 - len(*m); missing > 0 {
		*m = append(*m, make(marks, missing)...)
	}
	(*m)[id] = true
}
