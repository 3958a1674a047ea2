package cache

import (
	"encoding/binary"
	"io"
	"slices"
	"sync"
	"unsafe"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/outline"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// An entry is a series of counted arrays, each as it lies in memory, which only the
// program that wrote it can read. A Name in it is a position among its strings, counted
// from one. They start with the names of the outline.

// alignment is that of each array.
const alignment = 8

// record is a class, with its runs in the arrays. Its name is zero if it failed.
type record struct {
	name, super, nestHost                           model.Name
	interfaces, nestMembers, permitted, annotations run
	fields, methods, uses, ends, flows              run
	access                                          model.Access
	major, minor                                    uint16
}

type run struct{ start, length uint32 }

// arrays are those of an entry.
type arrays struct {
	digests []uint64
	users   outline.Lists[outline.User]
	above   outline.Lists[uint32]
	records []record
	names   []model.Name
	members []model.Member
	refs    []code.Ref
	uses    []code.Use
	ends    []uint32
	flows   []code.Flow
	strings outline.Lists[byte]
}

// transfer is an entry that is being written to out, or else the rest of one that is being read.
type transfer struct {
	out    io.Writer
	data   []byte
	faulty bool
}

func (a *arrays) transfer(t *transfer) {
	array(t, &a.digests)
	array(t, &a.users.Ends)
	array(t, &a.users.Items)
	array(t, &a.above.Ends)
	array(t, &a.above.Items)
	array(t, &a.records)
	array(t, &a.names)
	array(t, &a.members)
	array(t, &a.refs)
	array(t, &a.uses)
	array(t, &a.ends)
	array(t, &a.flows)
	array(t, &a.strings.Ends)
	array(t, &a.strings.Items)
}

// array writes items that hold no pointers and empties them, or points them into the entry.
func array[T any](t *transfer, items *[]T) {
	size := uint64(unsafe.Sizeof(*new(T)))
	if t.out != nil {
		data := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(*items))), len(*items)*int(size))
		for _, part := range [...][]byte{binary.LittleEndian.AppendUint64(nil, uint64(len(*items))), data, make([]byte, -len(data)&(alignment-1))} {
			_, _ = t.out.Write(part) // the writer keeps its first error
		}
		*items = (*items)[:0]
		return
	}
	if t.faulty = t.faulty || len(t.data) < alignment || len(t.data)%alignment != 0; t.faulty {
		return
	}
	count, rest := binary.LittleEndian.Uint64(t.data), t.data[alignment:]
	if t.faulty = count > uint64(len(rest))/size; t.faulty {
		return
	}
	if t.data = rest[(count*size+alignment-1)&^(alignment-1):]; count > 0 {
		*items = unsafe.Slice((*T)(unsafe.Pointer(&rest[0])), count)
	}
}

// encoder numbers the names of one entry.
type encoder struct {
	arrays
	position []model.Name // by Name; zero until it is met
	met      []model.Name
}

var encoders = sync.Pool{New: func() any { return new(encoder) }}

func encode(out io.Writer, classes []*model.Class, batch *outline.Batch) {
	e := encoders.Get().(*encoder)
	defer encoders.Put(e)
	if limit := symbol.Limit(); len(e.position) < limit {
		e.position = make([]model.Name, limit+limit/2)
	}
	index := batch.Index()
	for _, name := range index.Names {
		e.met = append(e.met, name)
		e.position[name] = model.Name(len(e.met))
	}
	e.position[0] = 0
	for _, c := range classes {
		e.records = append(e.records, e.record(c))
	}
	for _, n := range e.met {
		add(&e.strings.Items, []byte(n.String()), nil)
		e.position[n] = 0
		e.strings.Ends = append(e.strings.Ends, uint32(len(e.strings.Items)))
	}
	e.met, e.digests, e.users, e.above = e.met[:0], batch.Digests(), index.Users, index.Above
	e.transfer(&transfer{out: out})
}

func (e *encoder) name(n model.Name) model.Name {
	if n != 0 && e.position[n] == 0 {
		e.met = append(e.met, n)
		e.position[n] = model.Name(len(e.met))
	}
	return e.position[n]
}

func (e *encoder) record(c *model.Class) record {
	if c == nil {
		return record{}
	}
	n := renamer(e.name)
	r := record{
		name: n(c.Name), super: n(c.Super), nestHost: n(c.NestHost), access: c.Access, major: c.Major, minor: c.Minor,
		interfaces: add(&e.names, c.Interfaces, n.names), nestMembers: add(&e.names, c.NestMembers, n.names),
		permitted: add(&e.names, c.Permitted, n.names), annotations: add(&e.names, c.Annotations, n.names),
		fields: add(&e.members, c.Fields, n.members), methods: add(&e.members, c.Methods, n.members),
	}
	if b := c.Code; b != nil {
		r.uses, r.ends, r.flows = add(&e.uses, b.Uses, nil), add(&e.ends, b.Ends, nil), add(&e.flows, b.Flows, n.flows)
		for _, ref := range b.Pool.Refs[len(e.refs):] {
			e.refs = append(e.refs, n.ref(ref))
		}
	}
	return r
}

func add[T any](all *[]T, items []T, rename func([]T) []T) run {
	start := len(*all)
	if start+len(items) > cap(*all) {
		*all = slices.Grow(*all, start+len(items)) // append's steps would leave five times the garbage
	}
	if *all = append(*all, items...); rename != nil {
		rename((*all)[start:])
	}
	return run{uint32(start), uint32(len(items))}
}

// renamer turns Names into positions, or back. Its methods work in place.
type renamer func(model.Name) model.Name

func (rename renamer) names(names []model.Name) []model.Name {
	for i, n := range names {
		names[i] = rename(n)
	}
	return names
}

func (rename renamer) members(members []model.Member) []model.Member {
	for i, m := range members {
		members[i].Name, members[i].Desc = rename(m.Name), rename(m.Desc)
	}
	return members
}

func (rename renamer) flows(flows []code.Flow) []code.Flow {
	for i := range flows {
		flows[i].Type = rename(flows[i].Type)
	}
	return flows
}

func (rename renamer) ref(r code.Ref) code.Ref {
	return code.Ref{Class: rename(r.Class), Name: rename(r.Name), Desc: rename(r.Desc)}
}
