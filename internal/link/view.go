package link

import (
	"fmt"
	"iter"
	"slices"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/model"
)

// Class is the outcome of loading a name. Within one Survey, the same class is the same pointer.
type Class = class

// Member is a field or a method.
type Member = member

// Named returns the name, even of a class that is missing.
func (c *class) Named() model.Name { return c.name }

// Exists reports whether there is a definition, and Loads whether the runtime accepts it and its supertypes.
func (c *class) Exists() bool { return c.Class != nil }
func (c *class) Loads() bool  { return c.err == nil }

// Throws, Culprit and BrokenBy describe a class that does not load. The last is the class, perhaps
// this one, whose supertype is at fault; nil if the class itself is missing or rejected.
func (c *class) Throws() string      { return c.err.throws }
func (c *class) Culprit() model.Name { return c.err.culprit.name }
func (c *class) BrokenBy() *Class {
	if c.err == nil {
		return nil
	}
	return c.err.subtype
}

func (c *class) Found() model.Resolution        { return c.found }
func (c *class) Copy() model.Copy               { return c.found.Copy }
func (c *class) Superclass() *Class             { return c.super }
func (c *class) ExtendsStub() bool              { return stubAbove(c) != nil }
func (c *class) IsShrunkWith(other *Class) bool { return c.isShrunkWith(other) }
func (c *class) IsVague() bool                  { return c.vague }
func (c *class) IsUnrooted() bool               { return c.unrooted }
func (c *class) IsThrowable() bool              { return c.SupertypeNamed(throwableClass) != nil }
func (c *class) IsAnnotation() bool             { return c.Exists() && c.Access.Has(model.Annotation) }
func (c *class) MemberAt(at int) Member         { return member{c, int32(at)} }

// Declared returns a method of the class itself, and Find a field or method as a reference resolves.
func (c *class) Declared(name, desc model.Name) Member {
	if at := c.method(selector{name, desc}); at >= 0 {
		return member{c, at}
	}
	return member{}
}

func (c *class) Find(name, desc model.Name) Member {
	switch {
	case desc == 0:
		return member{}
	case code.IsMethod(desc):
		return c.findMethod(selector{name, desc})
	}
	return c.findField(selector{name, desc})
}

// Dispatch returns the method that a virtual call ends at on an instance of the class.
func (c *class) Dispatch(resolved Member) Member {
	m, _ := c.dispatch(resolved)
	return m
}

// Owner is nil if there is no such member.
func (m member) Owner() *Class        { return m.owner }
func (m member) At() int32            { return m.at }
func (m member) Method() model.Member { return m.method() }
func (m member) Field() model.Member  { return m.field() }

// Title spells a method p.A.m(I)V, with the names that it had before it was shrunk.
func (m member) Title(g *model.Graph) string {
	return m.owner.title() + "." + g.MemberTitle(m.owner.name, m.method(), m.owner.found.Source)
}

// Graph returns what was surveyed.
func (s *Survey) Graph() *model.Graph { return s.linker.graph }

// IsART reports whether the runtime is Android's.
func (s *Survey) IsART() bool { return s.linker.art }

// Class asks a loader for a class.
func (s *Survey) Class(l *model.Loader, name model.Name) *Class {
	return s.linker.class(s.linker.ids[l.Name], name)
}

// PlatformClass asks the platform alone.
func (s *Survey) PlatformClass(name model.Name) *Class { return s.linker.platformClass(name) }

// Resolve returns the class that a name means to another.
func (s *Survey) Resolve(from *Class, name model.Name) *Class {
	return s.linker.class(from.space, name)
}

// ByName is Resolve for reflection, which may use any loader that has the class.
func (s *Survey) ByName(from *Class, name model.Name) *Class {
	return s.linker.byName(from.space, name)
}

// Sources yields those that have contents.
func (s *Survey) Sources() iter.Seq[*model.Source] {
	return func(yield func(*model.Source) bool) {
		for _, space := range s.linker.spaces {
			for _, e := range space.loader.Path {
				if e.Source.Content != nil && !s.linker.graph.Changed(model.Removing, space.loader, e.Source) && !yield(e.Source) {
					return
				}
			}
		}
	}
}

// OwnClasses returns the application's classes that their loaders define, in path order.
func (s *Survey) OwnClasses() (own []*Class) {
	for id, space := range s.linker.spaces {
		for _, e := range space.loader.Path {
			for i := 0; e.Own && i < len(e.Source.Classes); i++ {
				if c := s.linker.class(spaceID(id), e.Source.Classes[i]); c.space == spaceID(id) && c.found.Source == e.Source && c.IsOwn() {
					own = append(own, c)
				}
			}
		}
	}
	return own
}

// Users returns the methods, of classes that load, which use a reference to a class that matches.
func (s *Survey) Users(class model.Name, matches func(code.Ref) bool) (methods []Member) {
	for h := range s.facts.users(class) {
		c := h.read()
		for at := range c.Methods {
			if slices.ContainsFunc(c.Code.UsesOf(at), func(use code.Use) bool {
				ref := c.Code.Pool.Refs[use.Ref]
				return ref.Class == class && matches(ref)
			}) && s.linker.live(h) {
				methods = append(methods, member{s.linker.class(h.space, c.Name), int32(at)})
			}
		}
	}
	return methods
}

// Site returns where a fault is thrown: a method of a class, or its being Loaded or Linked. The
// class is nil for one that is thrown at some call, or by no code.
func (s *Survey) Site(f *Fault) (*Class, int32) { return s.at(f.site) }

// BrokenBy returns the class whose own fault this one follows from; nil if there is none.
func (s *Survey) BrokenBy(f *Fault) *Class {
	c, _ := s.at(point{classKey: f.broken})
	return c
}

// Needs yields the further places that must be reached for a fault to be thrown.
func (s *Survey) Needs(f *Fault) iter.Seq2[*Class, int32] {
	return func(yield func(*Class, int32) bool) {
		for i := 0; i < len(f.needs) && yield(s.at(f.needs[i])); i++ {
		}
	}
}

func (s *Survey) at(p point) (*Class, int32) {
	if p.name == 0 {
		return nil, 0
	}
	return s.linker.class(p.space, p.name), p.at
}

// DependsOnLoads reports whether the mere loading of two classes can make a fault.
func (s *Survey) DependsOnLoads() bool {
	return len(s.facts.protected()) > 0 || slices.ContainsFunc(s.Faults, func(f *Fault) bool { return len(f.needs) > 0 })
}

// Unverifiable returns the fault for which none of a class's code runs; nil if there is none.
func (s *Survey) Unverifiable(c *Class) *Fault {
	for ; c != nil && !c.OnPlatform(); c = c.super {
		for _, f := range s.verdicts[c.space][c.name].faults {
			// A constraint may never be violated.
			if f.site.at == Linked && f.Kind != Constraint {
				return f
			}
		}
	}
	return nil
}

// SelectSpecial returns what a call of a constructor, of a private method or of super runs.
func (s *Survey) SelectSpecial(from, through *Class, resolved Member) Member {
	return (&scope{Linker: s.linker, from: from}).selectSpecial(&target{class: through, member: resolved}).member
}

// Select returns what a virtual call runs on a receiver, or its fault, or neither if that cannot be
// known. For a lambda, receiver is its interface and maker the class that holds it.
func (s *Survey) Select(receiver, maker, through *Class, resolved Member) (Member, *Fault) {
	k := s.linker
	m := k.selectVirtual(receiver, through, resolved)
	switch {
	case maker != nil && k.platformClass(objectClass).method(selectorOf(m.method())) >= 0:
		// An interface may declare equals again, which a lambda has from Object.
	case m.throws == "":
		return m.member, nil
	case receiver.vague:
	case maker == nil:
		return member{}, k.unselectable(receiver, resolved, m)
	default:
		f := k.unselectable(maker, resolved, m)
		if !m.ambiguous {
			f.Reason = fmt.Sprintf("a lambda in %s does not implement this method of %s", maker.title(), m.owner.where())
			f.suspect(receiver)
		}
		return member{}, f
	}
	return member{}, nil
}

// MissingRoot is the fault of a root that is missing or rejected.
func (s *Survey) MissingRoot(root model.Root) *Fault {
	c := s.Class(root.Loader, root.Class)
	return &Fault{
		Identity: Identity{Throws: c.err.throws, Loader: root.Loader.Name, Class: root.Class},
		Kind:     c.err.kind, Reason: root.NamedBy + " names it", NamedBy: root.NamedBy, Source: root.Source, Target: c.found.Source,
		Own: true, Suspects: []model.Name{root.Class}, AtStartup: root.Kind != model.ComponentRoot,
	}
}

// NotFound is the fault of a method that has a class looked up by name, which is missing or rejected.
func (s *Survey) NotFound(namer Member, c *Class) *Fault {
	f := s.linker.fault(namer.owner, namer.at, c.err.kind, c.err.throws, c, "")
	f.byName = true
	return f
}

// Unlistable is the fault of reflection on a class, one of whose members names a class that is missing
// or rejected. The zero member stands for the type arguments of its supertypes.
func (s *Survey) Unlistable(listed *Class, m model.Member, c *Class) *Fault {
	f := s.linker.fault(listed, Loaded, c.err.kind, c.err.throws, c, "reflection on "+listed.title()+" loads every type that its members name")
	switch f.byName, f.Method = true, bare(m); {
	case m.Name == 0:
		f.Throws, f.Reason = "TypeNotPresentException", "reflection on "+listed.title()+" loads the type arguments of its supertypes"
	case c.err.kind == MissingClass:
		f.Throws = noClassDefFound
	}
	return f
}

// ByReflection reports whether the fault is one of a lookup by name, or of listing members.
func (f *Fault) ByReflection() bool { return f.byName }

// Resolver resolves the references in flat summaries, each once. It is for one goroutine.
type Resolver = resolver

// Resolver returns a new one.
func (s *Survey) Resolver() *Resolver { return s.linker.resolver() }

// Scope is the references of one class.
type Scope = scope

// Scope returns those of a class.
func (r *resolver) Scope(c *Class) Scope { return r.scope(c) }

// Resolve returns the class that a reference names, and its member if it has one.
func (s *scope) Resolve(id code.RefID) (*Class, Member) {
	t := s.resolve(id)
	return t.class, t.member
}
