package reach

import (
	"slices"

	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/model"
)

// mostTargets is how many methods a call may run for its receivers to be traced.
const mostTargets = 8

// call is every virtual call of one method through one type.
type call struct {
	role
	node    *node
	through *class
	member  link.Member
	// choice is the strength of one receiver among several.
	choice strength
	// isCommon says that through is a type of the platform, or a function.
	isCommon bool
	// cases lead to what each receiver runs.
	cases []choice
	// targets has up to one more than mostTargets of those, or of the makers of lambdas.
	targets []*node
	// sites are the calls in opened methods that wait to have their receivers traced.
	sites []*node
}

// choice is the little of an edge that a case needs, of which there are millions.
type choice struct {
	to, needs int32
	strength  strength
}

// inherited is a method that is called through a subtype of its class.
type inherited struct {
	through *class
	member  link.Member
}

// knownCall returns nil for a call that has not been met.
func (g *Graph) knownCall(through *class, m link.Member) *call {
	switch {
	case m.Owner() != through.Class:
		return g.inheritedCalls[inherited{through, m}]
	case through.callAt == nil:
		return nil
	}
	return through.callAt[m.At()]
}

// instance is a class that is instantiated, or the interface of a lambda.
type instance struct {
	class *class
	// made is the class's stage, or the method that holds the lambda.
	made *node
	// lambda is the one method that a lambda implements, if that is known.
	lambda model.Name
}

func (c *call) isAmbiguous() bool { return len(c.targets) > 1 || c.through.OnPlatform() }

func (c *call) isWide() bool { return len(c.targets) > mostTargets }

// isGeneric reports whether the call says nothing of its receiver, as that of a Runnable in a large
// program does. An object then counts as called from where it is made, since it is made to be called.
func (c *call) isGeneric() bool { return c.isCommon && c.isWide() }

func (c *call) strength() strength {
	switch {
	case c.isGeneric():
		return rumoured
	case c.isAmbiguous():
		return c.choice
	case c.through.IsInterface():
		return conditional
	}
	return always
}

func (g *Graph) callOf(through *class, m link.Member) *call {
	c := g.knownCall(through, m)
	if c != nil {
		return c
	}
	c = &call{through: through, choice: g.choice(), member: m, isCommon: through.OnPlatform() || through.function().Owner() != nil}
	if c.call, c.node = c, g.addNode(&c.role); m.Owner() != through.Class {
		g.inheritedCalls[inherited{through, m}] = c
		return c
	}
	if through.callAt == nil {
		through.callAt = make([]*call, len(through.Methods))
	}
	through.callAt[m.At()] = c
	return c
}

func (o origin) leaveCall(c *call) {
	if o.from.opened {
		for _, e := range c.cases {
			o.needing(o.nodes.at(e.needs)).atMost(max(e.strength, c.strength())).to(o.nodes.at(e.to))
		}
		return
	}
	through, cases := c.through, o.casesOf(c)
	through.calls = append(through.calls, c)
	for _, receiver := range through.instances {
		o.dispatch(receiver, c, cases)
	}
	for _, stored := range through.stored {
		o.dispatchStored(stored, c)
	}
	// Where frameworks make objects unseen, the method that is named is the best guess.
	if !o.model.RootsComplete && through.IsConcrete() && !c.member.Owner().OnPlatform() {
		cases.atMost(guessed).initialise(o.class(c.member.Owner()))
		cases.atMost(guessed).enter(c.member)
	}
}

// casesOf returns an origin whose edges become cases of a call.
func (g *Graph) casesOf(c *call) origin { return origin{g, outset{from: c.node}, callCases} }

func (g *Graph) addCase(c *call, to, needs *node, s strength) {
	added := choice{to: to.id, strength: s}
	if needs != nil {
		if added.needs = needs.id; c.isCommon && needs.class != nil && !needs.isMethod() && to.isMethod() {
			g.connect(needs, to, c.node, always)
		}
	}
	c.cases = append(c.cases, added)
	if g.connect(c.node, to, needs, s); c.node.opened {
		g.install(&edge{outset: outset{from: c.node, needs: needs, strength: max(s, c.strength())}, to: to})
	}
}

func (o origin) callVirtual(through *class, m link.Member) {
	// Overrides of Object's methods count as callbacks.
	if m.Owner().Named() != objectClass {
		o.call = o.callOf(through, m)
		o.to(o.call.node)
	}
}

// register makes an instance a receiver of the calls through each of its types.
func (g *Graph) register(receiver instance) {
	if last := len(receiver.class.instances) - 1; last >= 0 && receiver.class.instances[last] == receiver {
		return
	}
	g.eachType(receiver.class, func(t *class) {
		t.instances = append(t.instances, receiver)
		for _, c := range t.calls {
			g.dispatch(receiver, c, g.casesOf(c))
		}
	})
}

// expectGenericCalls leads from an instance to what such calls run on it.
func (o origin) expectGenericCalls(receiver *class) {
	o.eachType(receiver, func(t *class) {
		for _, c := range t.calls {
			if c.isGeneric() {
				o.needing(c.node).atMost(c.choice).enter(receiver.Dispatch(c.member))
			}
		}
	})
}

func (g *Graph) eachType(c *class, visit func(*class)) {
	visit(c)
	for _, super := range c.Supertypes() {
		if super.Named() != objectClass {
			visit(g.class(super))
		}
	}
}

func (i instance) isLambda() bool { return i.made.isMethod() }

// runsBody reports whether a call of the method runs the lambda's own code.
func (i instance) runsBody(m model.Member) bool {
	return i.isLambda() && (i.lambda == m.Name || i.lambda == 0 && m.Access.Has(model.Abstract))
}

// dispatch leads to the method that a call runs on a receiver, or to the failure of finding none.
// The body of a lambda is left to the evaluation of its maker, which knows where the lambda goes.
func (g *Graph) dispatch(receiver instance, c *call, o origin) {
	note := func(target *node) {
		if len(c.targets) <= mostTargets && !slices.Contains(c.targets, target) {
			c.targets = append(c.targets, target)
		}
	}
	var maker *link.Class
	if receiver.isLambda() {
		maker = receiver.made.class.Class
	}
	if receiver.runsBody(c.member.Method()) {
		note(receiver.made)
		return
	}
	switch m, fault := g.survey.Select(receiver.class.Class, maker, c.through.Class, c.member); {
	case fault != nil:
		// Only where the method itself knows the object is R8 proven wrong.
		if !o.from.isMethod() && receiver.class.IsShrunkWith(c.member.Owner()) {
			g.connect(o.from, g.failure(fault), nil, always) // so that the search asks such methods
			o = o.atMost(rumoured)
		}
		// Old implementations of the platform's interfaces abound, and which object gets the call is unknown.
		if fault.OnPlatform && o.from == c.node && (g.survey.IsART() || !fault.Own && !slices.ContainsFunc(g.callersOf(c.node), g.isOwn)) {
			o = o.atMost(rumoured)
		}
		note(g.failure(fault))
		o.needing(receiver.made).to(g.failure(fault))
	case m.Owner() != nil && !m.Owner().OnPlatform():
		target := g.method(m)
		note(target)
		o.needing(receiver.made).to(target)
	}
}

func (g *Graph) isOwn(n *node) bool { return n.class != nil && n.class.IsOwn() }

// closure is one lambda of a method that was evaluated.
type closure struct {
	instance
	// body is a run of it, and kept its being put where later calls can find it.
	body, kept *node
}

func (g *Graph) newClosure(i instance, body func(origin)) *closure {
	l := &closure{instance: i, body: g.newNode(body)}
	l.body.closure = l
	l.kept = g.newNode(func(o origin) {
		if o.from.opened {
			// Among so many calls, the one that runs it would not be found. It is kept to be run.
			if slices.ContainsFunc(i.class.calls, (*call).isWide) {
				o.atMost(conditional).to(l.body)
			}
			return
		}
		// Until now only its maker led to the body.
		g.connect(l.kept, l.body, nil, always)
		g.eachType(i.class, func(t *class) {
			t.stored = append(t.stored, l)
			for _, c := range t.calls {
				g.dispatchStored(l, c)
			}
		})
	})
	return l
}

func (g *Graph) dispatchStored(l *closure, c *call) {
	if l.runsBody(c.member.Method()) {
		g.casesOf(c).needing(l.kept).to(l.body)
	}
}
