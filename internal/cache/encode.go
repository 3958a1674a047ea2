package cache

import (
	"encoding/binary"
	"sync"
	"unsafe"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// An entry is a series of counted arrays, each as it lies in memory, which only
// the program that wrote it can read: records, names, members, refs, uses,
// ends, flows, the lengths of the strings, and their text. A Name in an entry
// is a position among those strings, counted from one.

// record is a class, with the lengths of its runs in the arrays. Its Name is zero if it failed.
type record struct {
	name, super, nestHost                           model.Name
	interfaces, nestMembers, permitted, annotations uint32
	fields, methods, uses, ends, flows              uint32
	access                                          model.Access
	major, minor                                    uint16
}

// encoder numbers the names of one entry.
type encoder struct {
	out      []byte
	position []model.Name // by Name; zero until it is met
	met      []model.Name
}

var encoders = sync.Pool{New: func() any { return new(encoder) }}

func (e *encoder) name(n model.Name) model.Name {
	if n != 0 && e.position[n] == 0 {
		e.met = append(e.met, n)
		e.position[n] = model.Name(len(e.met))
	}
	return e.position[n]
}

// array writes the items that fill adds, behind their count.
func array[T any](e *encoder, fill func(add func(...T) []T)) {
	start, count := len(e.out), 0
	e.out = append(e.out, 0, 0, 0, 0)
	fill(func(items ...T) []T {
		if len(items) == 0 {
			return nil
		}
		at := len(e.out)
		e.out = append(e.out, bytesOf(items)...)
		count += len(items)
		return unsafe.Slice((*T)(unsafe.Pointer(&e.out[at])), len(items))
	})
	binary.LittleEndian.PutUint32(e.out[start:], uint32(count))
}

// bytesOf returns the memory of items that hold no pointers.
func bytesOf[T any](items []T) []byte {
	var item T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), len(items)*int(unsafe.Sizeof(item)))
}

// encode writes an entry into an empty buffer.
func encode(buffer []byte, classes []*model.Class) []byte {
	e := encoders.Get().(*encoder)
	defer encoders.Put(e)
	if limit := symbol.Limit(); len(e.position) < limit {
		e.position = make([]model.Name, limit+limit/2)
	}
	e.out = buffer
	var sound []*model.Class
	var bodies []*code.Body
	records := make([]record, len(classes))
	for i, c := range classes {
		if c != nil {
			records[i], sound = e.record(c), append(sound, c)
			if c.Code != nil {
				bodies = append(bodies, c.Code)
			}
		}
	}
	array(e, func(add func(...record) []record) { add(records...) })
	e.declarations(sound)
	e.bodies(bodies)
	e.strings()
	buffer, e.out = e.out, nil
	return buffer
}

func (e *encoder) record(c *model.Class) record {
	r := record{
		name: e.name(c.Name), super: e.name(c.Super), nestHost: e.name(c.NestHost),
		interfaces: uint32(len(c.Interfaces)), nestMembers: uint32(len(c.NestMembers)),
		permitted: uint32(len(c.Permitted)), annotations: uint32(len(c.Annotations)),
		fields: uint32(len(c.Fields)), methods: uint32(len(c.Methods)),
		access: c.Access, major: c.Major, minor: c.Minor,
	}
	if b := c.Code; b != nil {
		r.uses, r.ends, r.flows = uint32(len(b.Uses)), uint32(len(b.Ends)), uint32(len(b.Flows))
	}
	return r
}

func (e *encoder) declarations(classes []*model.Class) {
	array(e, func(add func(...model.Name) []model.Name) {
		for _, c := range classes {
			for _, list := range [...][]model.Name{c.Interfaces, c.NestMembers, c.Permitted, c.Annotations} {
				renameAll(add(list...), e.name)
			}
		}
	})
	array(e, func(add func(...model.Member) []model.Member) {
		for _, c := range classes {
			renameMembers(add(c.Fields...), e.name)
			renameMembers(add(c.Methods...), e.name)
		}
	})
}

func (e *encoder) bodies(bodies []*code.Body) {
	array(e, func(add func(...code.Ref) []code.Ref) {
		if len(bodies) > 0 {
			renameRefs(add(bodies[0].Pool.Refs...), e.name)
		}
	})
	array(e, func(add func(...code.Use) []code.Use) {
		for _, b := range bodies {
			add(b.Uses...)
		}
	})
	array(e, func(add func(...uint32) []uint32) {
		for _, b := range bodies {
			add(b.Ends...)
		}
	})
	array(e, func(add func(...code.Flow) []code.Flow) {
		for _, b := range bodies {
			renameFlows(add(b.Flows...), e.name)
		}
	})
}

// strings writes the names that were met, and forgets them.
func (e *encoder) strings() {
	e.out = binary.LittleEndian.AppendUint32(e.out, uint32(len(e.met)))
	for _, n := range e.met {
		e.out = binary.NativeEndian.AppendUint32(e.out, uint32(len(n.String())))
	}
	for _, n := range e.met {
		e.out, e.position[n] = append(e.out, n.String()...), 0
	}
	e.met = e.met[:0]
}

type renamer func(model.Name) model.Name

func renameAll(names []model.Name, rename renamer) {
	for i, n := range names {
		names[i] = rename(n)
	}
}

func renameMembers(members []model.Member, rename renamer) {
	for i := range members {
		m := &members[i]
		m.Name, m.Desc = rename(m.Name), rename(m.Desc)
	}
}

func renameRefs(refs []code.Ref, rename renamer) {
	for i := range refs {
		r := &refs[i]
		r.Class, r.Name, r.Desc = rename(r.Class), rename(r.Name), rename(r.Desc)
	}
}

func renameFlows(flows []code.Flow, rename renamer) {
	for i := range flows {
		flows[i].Type = rename(flows[i].Type)
	}
}
