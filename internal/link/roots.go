package link

import (
	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

const everything = ^code.Caught(0)

var mainMethod = selector{symbol.Of("main"), symbol.Of("([Ljava/lang/String;)V")}

func (w *walk) enterRoots() {
	for _, root := range w.graph.Roots {
		w.enterRoot(root)
	}
	w.run()
	if !w.graph.RootsComplete {
		w.enterOwnCode(w.ownClasses())
	}
}

func notPrivate(m model.Member) bool { return !m.Access.Has(model.Private | model.Synthetic) }

func (w *walk) enterRoot(root model.Root) {
	c := w.class(w.ids[root.Loader.Name], root.Class)
	w.touched.Add(root.Class)
	escapes := everything
	if root.Kind == model.OptionalRoot {
		if c.err != nil {
			return
		}
		// The framework tests for the classes that it needs.
		escapes &^= code.NoClassDefFound | code.ClassNotFound
	}
	if c.err != nil && c.err.subtype == nil {
		w.faults = append(w.faults, &Fault{
			Identity: Identity{Throws: c.err.throws, Loader: root.Loader.Name, Class: root.Class},
			Kind:     c.err.kind, Reason: root.NamedBy + " names it", NamedBy: root.NamedBy, Source: root.Source, Target: c.found.Source,
			Own: true, Suspects: []model.Name{root.Class}, AtStartup: root.Kind != model.ComponentRoot,
		})
		return
	}
	if !w.initialise(c, nil, escapes) {
		return
	}
	if main := c.findMethod(mainMethod); root.Kind == model.EntryRoot && main.owner != nil && main.method().Access.Has(model.Static) {
		w.enter(main.owner, main.at, nil, escapes)
		return
	}
	w.instantiate(c, nil, escapes)
	w.enterAll(c, nil, escapes, notPrivate)
}

// enterOwnCode starts with the methods that own code does not call, so that a
// handler around a call still counts, and then takes whatever is left.
func (w *walk) enterOwnCode(own []*class) {
	type demand struct {
		named  bool // by another class
		called []bool
	}
	demands := make(map[*class]*demand, len(own))
	for _, c := range own {
		if demands[c] = new(demand); c.Class != nil {
			demands[c].called = make([]bool, len(c.Methods))
		}
	}
	for _, c := range own {
		if c.err != nil || c.Code == nil {
			continue
		}
		s := w.scope(c)
		for _, use := range c.Code.Uses {
			if use.Op.IsCall() || use.Op == code.ForName {
				t := s.resolve(use.Ref)
				if owner := demands[t.owner]; owner != nil && int(t.at) < len(owner.called) {
					owner.called[t.at] = true
				}
				if target := demands[t.class]; target != nil && t.class != c {
					target.named = true
				}
			}
		}
	}
	for _, c := range own {
		if !demands[c].named && w.reach.step(point{c.classKey, loaded}) == nil || w.reach.step(point{c.classKey, initialised}) != nil {
			w.enterOwn(c, func(at int32) bool { return !demands[c].called[at] && notPrivate(c.Methods[at]) })
		}
	}
	w.run()
	for _, c := range own {
		// A class that own code has tried in vain is accounted for.
		if w.reach.step(point{c.classKey, initialised}) != nil || c.err == nil && w.reach.step(point{c.classKey, linked}) == nil || w.reach.step(point{c.classKey, loaded}) == nil {
			w.enterOwn(c, func(int32) bool { return true })
		}
	}
	w.run()
}

func (w *walk) enterOwn(c *class, wanted func(at int32) bool) {
	if w.reach.step(point{c.classKey, initialised}) == nil && !w.initialise(c, nil, everything) {
		return
	}
	if c.isConcrete() && w.reach.step(point{c.classKey, instantiated}) == nil {
		w.enter(c, instantiated, nil, everything)
	}
	for i, m := range c.Methods {
		if at := int32(i); m.Name != initialiser && wanted(at) && w.reach.step(point{c.classKey, at}) == nil {
			w.enter(c, at, nil, everything)
		}
	}
}

func (k *Linker) ownClasses() (own []*class) {
	for id, s := range k.spaces {
		for _, e := range s.loader.Path {
			if !e.Own {
				continue
			}
			for _, name := range e.Source.Classes {
				if c := k.class(spaceID(id), name); c.space == spaceID(id) && c.found.Source == e.Source && c.own() {
					own = append(own, c)
				}
			}
		}
	}
	return own
}
