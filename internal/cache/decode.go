package cache

import (
	"slices"
	"sync"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/outline"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// Entry is a batch of classes, each of which is decoded when it is first asked for.
// Nothing that it returns points into its file. It is safe for concurrent use.
type Entry struct {
	mu sync.Mutex
	arrays
	classes []*model.Class
	// symbols has the Name of each string, and pool each reference, once a class has needed it.
	symbols []model.Name
	pool    code.Pool
	faulty  bool
}

// decode returns nil unless the arrays fit the data and one another.
func decode(data []byte) *Entry {
	e, t := new(Entry), transfer{data: data}
	e.transfer(&t)
	size, named := len(e.records), len(e.users.Ends)
	if t.faulty || len(t.data) > 0 || len(e.digests) != size || len(e.above.Ends) != size || named < size || named > len(e.strings.Ends) ||
		!endsAt(e.users.Ends, len(e.users.Items)) || slices.ContainsFunc(e.users.Items, func(u outline.User) bool { return u.Position() >= size }) ||
		!endsAt(e.above.Ends, len(e.above.Items)) || slices.ContainsFunc(e.above.Items, func(at uint32) bool { return int(at) >= named }) ||
		!endsAt(e.strings.Ends, len(e.strings.Items)) {
		return nil
	}
	return e
}

func endsAt(ends []uint32, length int) bool {
	return len(ends) > 0 && int(ends[len(ends)-1]) == length && slices.IsSorted(ends)
}

// Size counts the classes.
func (e *Entry) Size() int { return len(e.records) }

// outline takes its parts from the entry, without decoding a class.
func (e *Entry) outline() *outline.Batch {
	digests := slices.Clone(e.digests)
	return &outline.Batch{Index: sync.OnceValue(e.index), Digests: func() []uint64 { return digests }}
}

func (e *Entry) index() *outline.Index {
	e.mu.Lock()
	defer e.mu.Unlock()
	var batch symbol.Batch
	names := make([]model.Name, 0, len(e.users.Ends))
	for i := range e.users.Ends {
		if batch.Add(e.strings.At(i)); i%128 == 127 || i == len(e.users.Ends)-1 {
			names = append(names, batch.Intern()...)
		}
	}
	versions := make([]uint16, e.Size())
	for i := range versions {
		versions[i] = e.records[i].major
	}
	return &outline.Index{Names: names, Users: e.users.Clone(), Above: e.above.Clone(), Versions: versions}
}

// Class returns the same pointer every time; nil for a class that failed, or whose record is not sound.
func (e *Entry) Class(position int) *model.Class {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.classes == nil {
		e.classes, e.symbols, e.pool.Refs = make([]*model.Class, e.Size()), make([]model.Name, len(e.strings.Ends)), make([]code.Ref, len(e.refs))
	}
	if r := &e.records[position]; e.classes[position] == nil && r.name != 0 {
		if c := e.class(r); !e.faulty {
			e.classes[position] = c
		}
	}
	return e.classes[position]
}

func (e *Entry) class(r *record) *model.Class {
	n := renamer(e.name)
	c := &model.Class{
		Name: n(r.name), Super: n(r.super), NestHost: n(r.nestHost), Access: r.access, Major: r.major, Minor: r.minor,
		Interfaces: n.names(take(e, e.names, r.interfaces)), NestMembers: n.names(take(e, e.names, r.nestMembers)),
		Permitted: n.names(take(e, e.names, r.permitted)), Annotations: n.names(take(e, e.names, r.annotations)),
		Fields: n.members(take(e, e.members, r.fields)), Methods: n.members(take(e, e.members, r.methods)),
	}
	if r.ends.length == 0 {
		return c
	}
	b := &code.Body{Pool: &e.pool, Uses: take(e, e.uses, r.uses), Ends: take(e, e.ends, r.ends), Flows: n.flows(take(e, e.flows, r.flows))}
	c.Code, e.faulty = b, e.faulty || len(b.Ends) != len(c.Methods) || !endsAt(b.Ends, len(b.Uses))
	for _, use := range b.Uses {
		e.fill(use.Ref)
	}
	for _, flow := range b.Flows {
		e.fill(flow.Via)
		e.faulty = e.faulty || int(flow.Method) >= len(b.Ends)
	}
	return c
}

// fill decodes a reference. Others may be reading those that are filled.
func (e *Entry) fill(id code.RefID) {
	if int(id) >= len(e.refs) {
		e.faulty = true
	} else if e.pool.Refs[id] == (code.Ref{}) && e.refs[id] != (code.Ref{}) {
		e.pool.Refs[id] = renamer(e.name).ref(e.refs[id])
	}
}

func (e *Entry) name(position model.Name) model.Name {
	at := int(position) - 1
	if at < 0 || at >= len(e.symbols) {
		e.faulty = e.faulty || position != 0
		return 0
	}
	if e.symbols[at] == 0 {
		e.symbols[at] = symbol.Bytes(e.strings.At(at))
	}
	return e.symbols[at]
}

// take copies a run. An empty one is nil.
func take[T any](e *Entry, from []T, r run) []T {
	if e.faulty = e.faulty || uint64(r.start)+uint64(r.length) > uint64(len(from)); r.length == 0 || e.faulty {
		return nil
	}
	return slices.Clone(from[r.start:][:r.length])
}
