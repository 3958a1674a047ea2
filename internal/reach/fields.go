package reach

import (
	"slices"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/flow"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/model"
)

const (
	// mostStatics bounds the fields that an initialiser's evaluation follows.
	mostStatics = 256
	// mostWriters bounds the methods that are evaluated for the value of one field.
	mostWriters = 4
)

// addStatics adds a register for each field of an initialiser's class, since the order of its stores matters.
func (r *interpreter) addStatics() {
	c := r.node.class
	if r.node.method().Name != initialiser || len(c.Fields) > mostStatics {
		return
	}
	r.statics = len(r.registers)
	details := r.details(c)
	for at := range c.Fields {
		r.registers = append(r.registers, r.preset(details, at))
	}
}

func (r *interpreter) preset(details *flow.Class, field int) value {
	if details == nil {
		return unknown
	}
	if in, isSet := details.Preset[field]; isSet {
		return r.constant(&in)
	}
	return zero
}

// keepStatics notes, at a return, what the initialiser leaves in the fields.
func (r *interpreter) keepStatics() {
	for at := 0; r.statics > 0 && r.recording && r.sink != reflectingEdges && at < len(r.node.class.Fields); at++ {
		r.noteStore(r.node.class.MemberAt(at), r.registers[r.statics+at])
	}
}

func (r *interpreter) noteStore(field link.Member, v value) {
	if r.stores == nil {
		r.stores = map[link.Member]value{}
	}
	r.stores[field] = union(r.stores[field], v)
}

func (r *interpreter) access(in *flow.Instruction, field link.Member) (value, bool) {
	owner, isStatic := r.class(field.Owner()), in.Use == code.GetStatic || in.Use == code.PutStatic
	if !isStatic {
		r.mayThrow(false)
	} else if !r.initialiseHere(r.here(), owner) {
		return nil, false
	}
	isRegister := isStatic && r.statics > 0 && owner == r.node.class
	if in.Use == code.GetStatic || in.Use == code.GetField {
		if isRegister && len(r.writersOf(owner, field)) == 0 {
			return r.registers[r.statics+int(field.At())], true
		}
		return r.read(owner, field), true
	}
	stored := r.arg(in, max(len(in.Args)-1, 0))
	r.release(stored)
	r.handsOn = r.handsOn || !isStatic && stored.has(thrown)
	if isRegister {
		r.registers[r.statics+int(field.At())] = stored
	} else if r.recording && r.sink == allEdges {
		r.noteStore(field, stored)
	}
	return nil, true
}

// read returns what a field may hold.
func (r *interpreter) read(c *class, field link.Member) value {
	f, vague := field.Field(), unknown
	if c.OnPlatform() {
		return r.platformField(c, f)
	}
	if isReference(f.Desc) {
		vague = value{{kind: content, class: c, number: field.At()}}
	}
	desc := f.Desc.String()
	isName := (desc == "Ljava/lang/String;" || desc == "Ljava/lang/Class;") && r.namesClasses(c)
	isStatic, isFinal := f.Access.Has(model.Static), f.Access.Has(model.Final)
	if r.rescue != nil || !isName && (!r.complete || !isStatic && !isFinal || desc != "Z" && desc != "I" && !isReference(f.Desc)) {
		return vague
	}
	writers := r.writersOf(c, field)
	if start := c.Declared(initialiser, noArguments); isStatic && start.Owner() != nil {
		writers = append(writers, r.method(start))
	}
	onlyInitialised := isStatic && !slices.ContainsFunc(writers, func(n *node) bool { return n.method().Name != initialiser })
	if len(writers) > mostWriters || !isName && (desc != "Z" || !onlyInitialised) && !slices.ContainsFunc(writers, func(n *node) bool { return r.isDelicate(n, farthestProbe) }) {
		return vague
	}
	var held value
	if isStatic && !slices.ContainsFunc(writers, func(n *node) bool { return n.method().Name == initialiser }) {
		held = r.preset(r.details(c), int(field.At()))
	}
	for _, writer := range writers {
		e := r.evaluate(writer, nil)
		if e == nil || writer.method().Name == initialiser && e.stores[field] == nil {
			return vague
		}
		held = union(held, e.stores[field])
	}
	switch {
	case isName && !isFinal && (!onlyInitialised || !r.complete):
		// What the class sets is a default.
		return union(held.where(atom.isTracked), vague)
	case len(held) == 0, !isFinal && len(writers) == 0:
		return vague // reflection sets it
	}
	return held
}

// writersOf returns the methods, other than its class's initialiser, that write a field: those
// of its own class, and those that a root leads to.
func (g *Graph) writersOf(c *class, field link.Member) (writers []*node) {
	f := field.Field()
	if !f.Access.Has(model.Final) || !f.Access.Has(model.Static) {
		for _, w := range c.ownWriters() {
			if w.name == f.Name && w.desc == f.Desc {
				writers = append(writers, g.method(c.MemberAt(int(w.method))))
			}
		}
		writers = slices.Compact(writers)
		for _, n := range g.reachedWriters(c, field.At()) {
			if n.class != c {
				writers = append(writers, n)
			}
		}
	}
	return slices.DeleteFunc(writers, func(n *node) bool { return n.class == c && n.method().Name == initialiser })
}

// write is a method's store in a field of its own class.
type write struct {
	name, desc model.Name
	method     int32
}

func (c *class) ownWriters() []write {
	if c.writes != nil {
		return c.writes
	}
	c.writes = []write{}
	for at := range c.Methods {
		for _, use := range c.Code.UsesOf(at) {
			if use.Op != code.PutStatic && use.Op != code.PutField {
				continue
			}
			if ref := c.Code.Pool.Refs[use.Ref]; ref.Class == c.Named() {
				c.writes = append(c.writes, write{ref.Name, ref.Desc, int32(at)})
			}
		}
	}
	return c.writes
}
