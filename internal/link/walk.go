package link

import (
	"fmt"
	"slices"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// walk is a rapid type analysis, breadth first so that chains are short.
type walk struct {
	*resolver
	*reach
	survey *Survey
	queue  []*step
	// broken has the receivers and methods that are known to fail.
	broken map[Identity]*step
}

// instance is a class that is instantiated, or the interface of a lambda.
type instance struct {
	class *class
	// lambda is the one method that a lambda implements, and maker holds it.
	lambda model.Name
	maker  *class
}

func (s *Survey) walk() *reach {
	w := &walk{resolver: s.linker.resolver(), reach: &reach{classes: map[classKey]*reached{}}, survey: s, broken: map[Identity]*step{}}
	w.enterRoots()
	w.forget()
	return w.reach
}

func (w *walk) met(c *class) *reached {
	r := w.classes[c.classKey]
	if r == nil {
		r = &reached{class: c}
		w.classes[c.classKey] = r
		w.touched.Add(c.name)
	}
	return r
}

// enter reaches a method or a stage. The platform's code is not followed.
func (w *walk) enter(c *class, at int32, from *step, escapes code.Caught) {
	if c.onPlatform() {
		w.touched.Add(c.name)
		return
	}
	r := w.met(c)
	if r.steps == nil {
		size := stages
		if c.Class != nil {
			size += len(c.Methods)
		}
		r.steps = make([]*step, size)
	}
	if r.steps[at+stages] == nil {
		r.steps[at+stages] = &step{of: r, at: at}
	}
	w.arrive(r.steps[at+stages], from, escapes)
}

func (w *walk) arrive(s, from *step, escapes code.Caught) {
	if len(s.arrivals) > 0 && escapes&^s.escapes == 0 {
		return
	}
	s.escapes |= escapes
	s.arrivals = append(s.arrivals, arrival{from, escapes})
	if s.at < 0 && s.at != initialised {
		w.visit(s) // a stage runs no code, so it must not make a chain look longer
	} else if !s.queued {
		s.queued = true
		w.queue = append(w.queue, s)
	}
}

func (w *walk) run() {
	for ; len(w.queue) > 0; w.queue = w.queue[1:] {
		w.queue[0].queued = false
		w.visit(w.queue[0])
	}
}

func (w *walk) visit(s *step) {
	c := s.of.class
	switch {
	case s.call.owner != nil:
		for _, receiver := range s.of.instances {
			w.dispatch(receiver, s)
		}
	case s.at == loaded && c.err != nil:
		if c.err.subtype != nil && c.err.subtype.classKey != c.classKey {
			w.enter(c.err.subtype, loaded, s, s.escapes)
		}
	case s.at == loaded || s.at == linked:
		if c.super != nil {
			w.enter(c.super, s.at, s, s.escapes)
		}
		for _, i := range c.interfaces {
			w.enter(i, s.at, s, s.escapes)
		}
	case s.at == initialised:
		if c.super != nil {
			w.enter(c.super, initialised, s, s.escapes)
		}
		if at := c.method(selector{initialiser, noArguments}); at >= 0 {
			w.enter(c, at, s, s.escapes)
		}
	case s.at == instantiated:
		if !s.visited {
			s.visited = true
			w.register(instance{class: c})
		}
		w.callBack(c, s)
	default:
		w.visitMethod(s)
	}
}

// initialise reports whether the class gets that far.
func (w *walk) initialise(c *class, from *step, escapes code.Caught) bool {
	w.enter(c, loaded, from, escapes)
	if c.err != nil {
		return false
	}
	w.enter(c, linked, from, escapes)
	for s := c; s != nil && !s.onPlatform(); s = s.super {
		if w.survey.isUnverifiable(s.classKey) {
			return false
		}
	}
	w.enter(c, initialised, from, escapes)
	return true
}

func (w *walk) instantiate(c *class, from *step, escapes code.Caught) bool {
	ok := w.initialise(c, from, escapes) && c.isConcrete()
	if ok {
		w.enter(c, instantiated, from, escapes)
	}
	return ok
}

// construct is instantiation by reflection.
func (w *walk) construct(c *class, from *step, escapes code.Caught) {
	if w.instantiate(c, from, escapes) {
		if at := c.method(selector{constructor, noArguments}); at >= 0 {
			w.enter(c, at, from, escapes)
		}
	}
}

var newInstance = symbol.Of("newInstance")

func (w *walk) visitMethod(from *step) {
	s := w.scope(from.of.class)
	uses := s.from.Code.UsesOf(int(from.at))
	var h handlers
	for _, use := range uses {
		escapes, ref := from.escapes&^h.around(&s, use), s.refs[use.Ref]
		switch use.Op {
		case code.Assign, code.Receive, code.Catch:
			w.touched.Add(ref.Class)
			w.touched.Add(ref.Name)
		case code.ForName:
			c := w.byName(s.from.space, ref.Class)
			if slices.ContainsFunc(uses, func(other code.Use) bool { return s.refs[other.Ref].Name == newInstance }) {
				w.construct(c, from, escapes)
			} else {
				w.initialise(c, from, escapes)
			}
		default:
			w.follow(&s, use, from, escapes)
			for _, service := range s.servicesLoaded(uses, use, w.survey.facts) {
				w.provide(service, &s, from, escapes)
			}
		}
	}
}

func (w *walk) follow(s *scope, use code.Use, from *step, escapes code.Caught) {
	t := s.resolve(use.Ref)
	if t.class != s.from {
		w.enter(t.class, loaded, from, escapes)
	}
	switch op := use.Op; {
	case t.class.err != nil:
	case op == code.New:
		w.instantiate(t.class, from, escapes)
	case op == code.Lambda:
		w.register(instance{t.class, s.refs[use.Ref].Name, s.from})
	case t.owner == nil || op == code.GetField || op == code.PutField:
	case op == code.GetStatic || op == code.PutStatic:
		w.initialise(t.owner, from, escapes)
	case op == code.InvokeStatic:
		if w.initialise(t.owner, from, escapes) {
			w.enter(t.owner, t.at, from, escapes)
		}
	case op == code.InvokeSpecial:
		if m := s.selectSpecial(t); m.owner == s.from || w.initialise(m.owner, from, escapes) {
			w.enter(m.owner, m.at, from, escapes)
		}
	case op.IsCall():
		w.callVirtual(t, from, escapes)
	}
}

func (w *walk) callVirtual(t *target, from *step, escapes code.Caught) {
	// Overrides of Object's methods count as callbacks.
	if t.owner.name == objectClass {
		return
	}
	r := w.met(t.class)
	call := r.callAt[t.member]
	if call == nil {
		if r.callAt == nil {
			r.callAt = map[member]*step{}
		}
		call = &step{of: r, call: t.member}
		r.callAt[t.member], r.calls = call, append(r.calls, call)
	}
	if len(call.arrivals) == 0 || escapes&^call.escapes != 0 {
		call.escapes |= escapes
		call.arrivals = append(call.arrivals, arrival{from, escapes})
		w.visit(call)
	}
	// Where frameworks make objects unseen, the method that is named is the best guess.
	if !w.graph.RootsComplete && t.class.isConcrete() && w.initialise(t.owner, from, escapes) {
		w.enter(t.owner, t.at, from, escapes)
	}
}

// register makes an instance a receiver of the calls through each of its types.
func (w *walk) register(receiver instance) {
	if receiver.maker != nil && slices.ContainsFunc(w.met(receiver.class).instances, func(other instance) bool {
		return other.class == receiver.class && other.lambda == receiver.lambda
	}) {
		return
	}
	for _, c := range append([]*class{receiver.class}, receiver.class.supertypes()...) {
		if c.name == objectClass {
			continue
		}
		r := w.met(c)
		r.instances = append(r.instances, receiver)
		for _, call := range r.calls {
			w.dispatch(receiver, call)
		}
	}
}

func (w *walk) dispatch(receiver instance, call *step) {
	c := receiver.class
	m := w.selectVirtual(c, call.of.class, call.call)
	switch declared := m.method(); {
	case receiver.maker != nil && (receiver.lambda == declared.Name || receiver.lambda == 0 && declared.Access.Has(model.Abstract)):
	case receiver.maker != nil && w.class(c.space, objectClass).method(selectorOf(declared)) >= 0:
		// An interface may declare equals again, which a lambda has from Object.
	case m.throws == "":
		w.enter(m.owner, m.at, call, call.escapes)
	case c.vague:
	default:
		w.breakAt(receiver, m, call)
	}
}

// breakAt records a call that finds no method to run, or two.
func (w *walk) breakAt(receiver instance, m selection, call *step) {
	from := receiver.class
	if receiver.maker != nil {
		from = receiver.maker
	}
	f := w.unselectable(from, call.call, m)
	failing := w.broken[f.Identity]
	if failing == nil {
		if receiver.maker != nil && !m.ambiguous {
			f.Reason = fmt.Sprintf("a lambda in %s does not implement this method of %s", from.title(), m.owner.where())
			f.suspect(receiver.class)
		}
		// Old implementations of the platform's interfaces abound, and which object gets the call is unknown.
		f.Doubtful = m.owner.onPlatform() && !from.own() && !call.arrivals[0].from.of.class.own()
		// The failing call gets a step of its own, behind the methods of the class.
		r := w.met(from)
		failing = &step{of: r, call: m.member}
		f.site = point{from.classKey, int32(len(r.steps) - stages)}
		r.steps, w.broken[f.Identity], w.faults = append(r.steps, failing), failing, append(w.faults, f)
	}
	failing.escapes |= call.escapes
	failing.arrivals = append(failing.arrivals, arrival{call, call.escapes})
}

// callBack reaches the methods that the platform or a container may call on an instance.
func (w *walk) callBack(c *class, made *step) {
	for _, s := range c.supertypes() {
		if !s.onPlatform() && (!s.provided() || c.provided()) {
			continue
		}
		if s.Opaque && s.name != objectClass {
			w.enterAll(c, made, made.escapes, func(m model.Member) bool { return isVirtual(m) && m.Access.Has(model.Public|model.Protected) })
			return
		}
		for at, m := range s.Methods {
			if isVirtual(m) && !m.Access.Has(model.Final) {
				run, _ := c.dispatch(member{s, int32(at)})
				if !run.owner.onPlatform() && (c.provided() || !run.owner.provided()) {
					w.enter(run.owner, run.at, made, made.escapes)
				}
			}
		}
	}
}

// enterAll reaches the wanted methods of a class, and those that it inherits from its own side.
func (w *walk) enterAll(c *class, from *step, escapes code.Caught, wanted func(model.Member) bool) {
	for s := c; s != nil && (s == c || !s.provided()); s = s.super {
		for at, m := range s.Methods {
			if !wanted(m) || s != c && !isVirtual(m) {
				continue
			}
			if run, _ := c.dispatch(member{s, int32(at)}); run.owner == s {
				w.enter(s, int32(at), from, escapes)
			}
		}
	}
}

// provide instantiates a service's providers, also those that only a context class loader sees.
func (w *walk) provide(service *class, s *scope, from *step, escapes code.Caught) {
	for _, file := range w.filesFor(service.name, w.survey.facts) {
		visible := w.spaces[s.from.space].loader.Sees(w.spaces[file.space].loader)
		for _, name := range file.providers {
			id := file.space
			if visible {
				id = s.from.space
			}
			w.touched.Add(name)
			if c := w.class(id, name); c.err == nil && c.isA(service) || c.err != nil && visible {
				w.construct(c, from, wrappedIn(code.ServiceConfiguration, escapes, c.err == nil))
			}
		}
	}
}

// wrappedIn returns what escapes when every throwable is wrapped in another.
func wrappedIn(wrapper, escapes code.Caught, wraps bool) code.Caught {
	if wraps && escapes&wrapper == 0 {
		return 0
	}
	return escapes
}
