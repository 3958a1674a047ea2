package reach

import (
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

var (
	objectClass = symbol.Of("java/lang/Object")
	constructor = symbol.Of("<init>")
	initialiser = symbol.Of("<clinit>")
	noArguments = symbol.Of("()V")
)

// stage is something that happens to a class as a whole.
type stage int32

const (
	loaded stage = iota
	initialised
	instantiated
	// constructed is instantiation by reflection, through a constructor that is not known.
	constructed
	// handedOn is a class whose name or literal goes where it cannot be followed.
	handedOn
	// The listed stages are reflection on its members, which loads the types that they name.
	listedMethods
	listedPublicMethods
	listedConstructors
	listedFields
	stageCount
)

func (g *Graph) stage(c *class, s stage) *node {
	if c.stages[s] == nil {
		c.stages[s] = g.addNode(&noRole)
		c.stages[s].class, c.stages[s].at = c, -1-int32(s)
	}
	return c.stages[s]
}

func (o origin) leaveStage(c *class, s stage) {
	switch s {
	case loaded:
		o.toAll(c.failures[link.Loaded])
		for _, super := range c.Supertypes() {
			o.to(o.stage(o.class(super), loaded))
		}
	case initialised:
		o.runInitialisers(c)
	case instantiated:
		if o.from.opened {
			o.expectGenericCalls(c)
		} else {
			o.register(instance{class: c, made: o.from})
		}
		o.callBack(c)
		o.offer(c)
	case constructed:
		o.construct(c, func(model.Member) bool { return true })
	case handedOn:
		o.guessUses(c)
	default:
		o.list(c, s)
	}
}

// load reports whether a class loads, and leads to its failure if a supertype is at fault.
func (o origin) load(c *class) bool {
	if o.tracksLoads && c.Loads() {
		o.to(o.stage(c, loaded))
	}
	if broken := c.BrokenBy(); broken != nil {
		o.toAll(o.class(broken).failures[link.Loaded])
	}
	return c.Loads()
}

// verify reports whether a class passes the verifier, and leads to the failures of linking it.
func (o origin) verify(c *class) bool {
	o.toAll(c.failures[link.Linked])
	for _, super := range c.Supertypes() {
		if !super.OnPlatform() {
			o.toAll(o.class(super).failures[link.Linked])
		}
	}
	return c.unverifiable == nil
}

// initialise reports whether the class gets as far as its initialiser.
func (o origin) initialise(c *class) bool {
	if !o.load(c) {
		return false
	}
	if o.counts() && !c.OnPlatform() && (c != o.from.class || !o.from.isMethod()) {
		o.args, o.call = nil, nil
		o.to(o.stage(c, initialised))
	}
	return c.unverifiable == nil
}

func (o origin) runInitialisers(c *class) {
	if !o.verify(c) {
		return
	}
	for i, super := range c.Supertypes() {
		hasDefault := func(m model.Member) bool { return !m.Access.Has(model.Abstract | model.Static) }
		if !c.IsInterface() && (i == 0 || super.IsInterface() && slices.ContainsFunc(super.Methods, hasDefault)) {
			o.initialise(o.class(super))
		}
	}
	o.inside(initialiserBarrier{}).enter(c.Declared(initialiser, noArguments))
	o.startFrameworks(c)
	o.searchResources(c)
}

// construct makes an object by reflection, through any of the wanted constructors.
func (o origin) construct(c *class, wanted func(model.Member) bool) {
	if !o.initialise(c) || !c.IsConcrete() || c.OnPlatform() {
		return
	}
	var constructors []link.Member
	for at, m := range c.Methods {
		if m.Name == constructor && wanted(m) {
			constructors = append(constructors, c.MemberAt(at))
		}
	}
	for _, m := range constructors {
		if len(constructors) > 1 {
			o = o.atMost(conditional)
		}
		o.enter(m)
	}
	if len(constructors) > 0 || c.Opaque {
		o.to(o.stage(c, instantiated))
	}
}

func takesNothing(m model.Member) bool { return strings.HasPrefix(m.Desc.String(), "()") }

// guessUses leads to what reflection commonly does with a class: it makes an object, or calls a factory.
func (o origin) guessUses(c *class) {
	if o = o.atMost(guessed); c.OnPlatform() || !o.initialise(c) {
		return
	}
	o.to(o.stage(c, constructed))
	for at, m := range c.Methods {
		if m.Access&(model.Public|model.Static) != model.Public|model.Static {
			continue
		}
		if result := code.Element(code.ParseDescriptor(m.Desc.String()).Result.Type); result != 0 && result != objectClass && c.SupertypeNamed(result) != nil {
			o.enter(c.MemberAt(at))
		}
	}
}

// list loads what the JVM does to make the reflective objects for a kind of member.
func (o origin) list(c *class, s stage) {
	if c.OnPlatform() || !o.load(c) || !o.verify(c) || o.survey.IsART() {
		return
	}
	members := c.Methods
	if s == listedFields {
		members = c.Fields
	}
	for _, m := range members {
		if (m.Name == constructor) != (s == listedConstructors) || s == listedPublicMethods && !m.Access.Has(model.Public) {
			continue
		}
		for _, name := range code.ParseDescriptor(m.Desc.String()).Classes() {
			if named := o.resolve(c, name); !o.load(named) && named.BrokenBy() == nil {
				o.to(o.failure(o.survey.Unlistable(c.Class, m, named.Class)))
			}
		}
	}
	if s == listedPublicMethods {
		for _, super := range c.Supertypes() {
			o.to(o.stage(o.class(super), s))
		}
	}
}

// enterAll leads to the wanted methods of a class, and to those that it inherits from its own side.
func (o origin) enterAll(c *class, wanted func(model.Member) bool) {
	for s := c.Class; s != nil && (s == c.Class || !s.IsProvided()); s = s.Superclass() {
		for at, m := range s.Methods {
			if wanted(m) && (s == c.Class || link.IsVirtual(m) && c.Dispatch(s.MemberAt(at)).Owner() == s) {
				o.enter(s.MemberAt(at))
			}
		}
	}
}
