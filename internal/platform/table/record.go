package table

import (
	"io"
	"sort"
	"strings"
	"sync"

	"github.com/klauspost/compress/flate"

	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// A record is a few lists. A list is a count and its items, and an item starts
// with the layers that have it: 0 for all that have the entry, else 1 + a set.
//
//	package: list of (module, exported)
//	class:   list of (access, opaque, superclass, interfaces, permitted),
//	         list of fields, list of methods, each (access, name, descriptor)
//
// Classes are named by their entry's position. In a descriptor that number
// follows the L, in place of the name and the semicolon.

type block struct {
	once    sync.Once
	records string
}

var inflaters = sync.Pool{New: func() any { return flate.NewReader(nil) }}

func (t *Table) record(position int) string {
	number := sort.Search(len(t.blocks), func(i int) bool { return int(t.uint32At(sectionBlockStarts, i)) > position }) - 1
	b := &t.blocks[number]
	b.once.Do(func() { b.records = t.inflate(number) })
	in := reader{b.records}
	for range position - int(t.uint32At(sectionBlockStarts, number)) {
		in.text()
	}
	return in.text()
}

func (t *Table) inflate(number int) string {
	var start uint32
	if number > 0 {
		start = t.uint32At(sectionBlockEnds, number-1)
	}
	packed := strings.NewReader(t.sections[sectionBlocks][start:t.uint32At(sectionBlockEnds, number)])
	inflater := inflaters.Get().(io.Reader)
	defer inflaters.Put(inflater)
	var records strings.Builder
	records.Grow(blockSize + blockSize/2)
	err := inflater.(flate.Resetter).Reset(packed, t.dictionary())
	if err == nil {
		_, err = io.CopyBuffer(&records, inflater, make([]byte, 1<<10))
	}
	if err != nil {
		panic("a platform table is damaged: " + err.Error())
	}
	return records.String()
}

// decoder reads a record as one layer sees it.
type decoder struct {
	reader
	table *Table
	entry *entry
	layer Layers
	// alike narrows to the layers that would read the same.
	alike  Layers
	buffer []byte
}

// applies reads the start of an item.
func (d *decoder) applies() bool {
	set := d.number()
	if set == 0 {
		return true
	}
	layers := d.table.set(set - 1)
	if layers&d.layer == 0 {
		d.alike &^= layers
		return false
	}
	d.alike &= layers
	return true
}

func (d *decoder) pkg() (pkg Package) {
	for range d.number() {
		if applies, p := d.applies(), (Package{d.text(), d.number() != 0}); applies {
			pkg = p
		}
	}
	return pkg
}

func (d *decoder) class(name model.Name) *model.Class {
	c := &model.Class{Name: name}
	for range d.number() {
		applies, access, opaque := d.applies(), model.Access(d.number()), d.number() != 0
		super, interfaces, permitted := d.classes(), d.classes(), d.classes()
		if !applies {
			continue
		}
		c.Access, c.Opaque, c.Interfaces, c.Permitted = access, opaque, interfaces, permitted
		if len(super) > 0 {
			c.Super = super[0]
		}
	}
	c.Fields, c.Methods = d.members(&d.entry.fields), d.members(&d.entry.methods)
	return c
}

func (d *decoder) classes() []model.Name {
	var names []model.Name
	for range d.number() {
		names = append(names, d.table.nameAt(d.number()))
	}
	return names
}

func (d *decoder) members(known *[]model.Member) []model.Member {
	count := d.number()
	if *known == nil {
		*known = make([]model.Member, count)
	}
	members := make([]model.Member, 0, count)
	for i := range count {
		if applies, access, name, desc := d.applies(), d.number(), d.text(), d.text(); applies {
			m := &(*known)[i]
			if m.Name == 0 {
				*m = model.Member{Name: symbol.Of(name), Desc: d.descriptor(desc), Access: model.Access(access)}
			}
			members = append(members, *m)
		}
	}
	if len(members) == count {
		return *known
	}
	return members
}

func (d *decoder) descriptor(packed string) model.Name {
	d.buffer = d.buffer[:0]
	for in := (reader{packed}); in.rest != ""; {
		letter := byte(in.number())
		d.buffer = append(d.buffer, letter)
		if letter == 'L' {
			d.buffer = append(append(d.buffer, d.table.nameAt(in.number()).String()...), ';')
		}
	}
	return symbol.Bytes(d.buffer)
}
