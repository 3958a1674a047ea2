package cache

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// decoder holds the arrays of an entry. After a fault it yields zeros.
type decoder struct {
	rest   []byte
	faulty bool

	symbols []model.Name
	names   []model.Name
	members []model.Member
	pool    *code.Pool
	uses    []code.Use
	ends    []uint32
	flows   []code.Flow
}

// decode returns nil unless every count and index in the entry is sound. The result does not refer to data.
func decode(data []byte) []*model.Class {
	d := &decoder{rest: data}
	records := readArray[record](d)
	d.names, d.members = readArray[model.Name](d), readArray[model.Member](d)
	d.pool = &code.Pool{Refs: readArray[code.Ref](d)}
	d.uses, d.ends, d.flows = readArray[code.Use](d), readArray[uint32](d), readArray[code.Flow](d)
	lengths := readArray[uint32](d)
	d.symbols = make([]model.Name, 1, 1+len(lengths))
	var batch symbol.Batch
	for run := range slices.Chunk(lengths, 128) {
		for _, length := range run {
			batch.Add(take(d, &d.rest, length))
		}
		d.symbols = append(d.symbols, batch.Intern()...)
	}
	renameAll(d.names, d.name)
	renameMembers(d.members, d.name)
	renameRefs(d.pool.Refs, d.name)
	renameFlows(d.flows, d.name)

	classes := make([]*model.Class, len(records))
	slab, bodies := make([]model.Class, len(records)), make([]code.Body, len(records))
	for i := range records {
		if records[i].name != 0 {
			classes[i] = &slab[i]
			d.class(&records[i], classes[i], &bodies[i])
		}
	}
	if d.faulty || len(d.rest) > 0 {
		return nil
	}
	return classes
}

func readArray[T any](d *decoder) []T {
	var item T
	header := take(d, &d.rest, 4)
	if header == nil {
		return nil
	}
	count := uint64(binary.LittleEndian.Uint32(header))
	if count > uint64(len(d.rest))/uint64(unsafe.Sizeof(item)) {
		d.faulty = true
		return nil
	}
	items := make([]T, count)
	d.rest = d.rest[copy(bytesOf(items), d.rest):]
	return items
}

// take cuts a run from the front of an array. An empty run is nil.
func take[T any](d *decoder, from *[]T, count uint32) []T {
	if uint64(count) > uint64(len(*from)) {
		d.faulty = true
	}
	if count == 0 || d.faulty {
		return nil
	}
	run := (*from)[:count:count]
	*from = (*from)[count:]
	return run
}

func (d *decoder) name(position model.Name) model.Name {
	if uint64(position) >= uint64(len(d.symbols)) {
		d.faulty = true
		return 0
	}
	return d.symbols[position]
}

func (d *decoder) class(r *record, c *model.Class, body *code.Body) {
	*c = model.Class{
		Name: d.name(r.name), Super: d.name(r.super), NestHost: d.name(r.nestHost),
		Access: r.access, Major: r.major, Minor: r.minor,
		Interfaces:  take(d, &d.names, r.interfaces),
		NestMembers: take(d, &d.names, r.nestMembers),
		Permitted:   take(d, &d.names, r.permitted),
		Annotations: take(d, &d.names, r.annotations),
		Fields:      take(d, &d.members, r.fields),
		Methods:     take(d, &d.members, r.methods),
	}
	if r.ends > 0 {
		*body = code.Body{Pool: d.pool, Uses: take(d, &d.uses, r.uses), Ends: take(d, &d.ends, r.ends), Flows: take(d, &d.flows, r.flows)}
		c.Code = body
		d.faulty = d.faulty || r.ends != r.methods || !sound(body)
	}
}

// sound reports whether the indexes in a body are within their arrays.
func sound(b *code.Body) bool {
	refs := code.RefID(len(b.Pool.Refs))
	for _, use := range b.Uses {
		if use.Ref >= refs {
			return false
		}
	}
	for _, flow := range b.Flows {
		if flow.Via >= refs || int(flow.Method) >= len(b.Ends) {
			return false
		}
	}
	return slices.IsSorted(b.Ends) && b.Ends[len(b.Ends)-1] == uint32(len(b.Uses))
}
