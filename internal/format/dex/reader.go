package dex

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/cldoctor/cldoctor/internal/symbol"
)

func u16(b []byte, at int) uint32 { return uint32(binary.LittleEndian.Uint16(b[at:])) }
func u32(b []byte, at int) uint32 { return binary.LittleEndian.Uint32(b[at:]) }

// cursor reads a file in sequence. It records the first fault and gives zeros after it.
type cursor struct {
	data  []byte
	at    uint64
	fault *error
}

var zeros [classDefSize]byte

func (c *cursor) ok() bool { return *c.fault == nil }

// take returns the next n bytes; nil after a fault.
func (c *cursor) take(n uint64) []byte {
	if c.ok() && c.at+n > uint64(len(c.data)) {
		*c.fault = fmt.Errorf("damaged dex file: %d bytes at %#x end past the file", n, c.at)
	}
	if !c.ok() {
		return nil
	}
	c.at += n
	return c.data[c.at-n : c.at]
}

// fixed is take for a few bytes, which are zeros after a fault.
func (c *cursor) fixed(n uint64) []byte {
	if b := c.take(n); b != nil {
		return b
	}
	return zeros[:n]
}

func (c *cursor) u32() uint32 { return u32(c.fixed(4), 0) }

// leb returns a LEB128 number and how many bits it has.
func (c *cursor) leb() (value uint32, bits uint) {
	for {
		b := c.fixed(1)[0]
		value |= uint32(b&0x7F) << bits
		if bits += 7; b < 0x80 || bits > 32 {
			return value, bits
		}
	}
}

func (c *cursor) uleb() uint32 {
	if c.at < uint64(len(c.data)) && c.data[c.at] < 0x80 && c.ok() {
		c.at++
		return uint32(c.data[c.at-1])
	}
	value, _ := c.leb()
	return value
}

func (c *cursor) sleb() int32 {
	value, bits := c.leb()
	spare := 32 - min(bits, 32)
	return int32(value<<spare) >> spare
}

// reader looks up the tables of a File. It records the first fault.
type reader struct {
	*File
	err error
	// budget is the work still allowed. Items may share or overlap their data,
	// so a small file could otherwise demand any amount of time and memory.
	budget int
}

func budgetFor(data []byte) int { return 16*len(data) + 4<<20 }

var errBudget = errors.New("damaged dex file: its items overlap far more than any compiler makes them")

func (r *reader) failf(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("damaged dex file: "+format, args...)
	}
}

// spend reports whether the work may go on.
func (r *reader) spend(work int) bool {
	if r.budget -= work; r.budget < 0 && r.err == nil {
		r.err = errBudget
	}
	return r.err == nil
}

func (r *reader) cursor(offset uint32) cursor { return cursor{r.data, uint64(offset), &r.err} }

// has reports whether the table has the index, and records a fault if not.
func (r *reader) has(t *table, index uint32) bool {
	if index >= t.count {
		r.failf("there is no %s %d, only %d", t.name, index, t.count)
	}
	return index < t.count
}

func (r *reader) item(t table, index uint32) []byte {
	if !r.has(&t, index) {
		return zeros[:]
	}
	return r.data[uint64(t.offset)+uint64(index)*uint64(t.itemSize):]
}

// text returns a string in the file's modified UTF-8.
func (r *reader) text(index uint32) []byte {
	c := r.cursor(u32(r.item(r.strings, index), 0))
	c.uleb()
	if !c.ok() {
		return nil
	}
	text, _, ended := bytes.Cut(r.data[c.at:], []byte{0})
	if !ended {
		r.failf("string %d has no end", index)
	}
	if !r.spend(len(text) + 1) {
		return nil
	}
	return text
}

func (r *reader) typeText(index uint32) []byte { return r.text(u32(r.item(r.types, index), 0)) }

// typeList returns the type indexes at an offset, which is zero for none.
func (r *reader) typeList(offset uint32) []uint32 {
	if offset == 0 {
		return nil
	}
	c := r.cursor(offset)
	items := c.take(2 * uint64(c.u32()))
	if !r.spend(len(items)) {
		return nil
	}
	indexes := make([]uint32, len(items)/2, len(items)/2+1)
	for i := range indexes {
		indexes[i] = u16(items, 2*i)
	}
	return indexes
}

// appendProto appends a prototype as a method descriptor.
func (r *reader) appendProto(to []byte, index uint32) []byte {
	proto := r.item(r.protos, index)
	to = append(to, '(')
	for _, param := range r.typeList(u32(proto, 8)) {
		to = append(to, r.typeText(param)...)
	}
	return append(append(to, ')'), r.typeText(u32(proto, 4))...)
}

// typeName returns a class name, an array descriptor, or zero for a primitive.
func typeName(descriptor []byte) symbol.Name {
	switch {
	case len(descriptor) < 2:
		return 0
	case descriptor[0] == 'L':
		return symbol.Modified(descriptor[1 : len(descriptor)-1])
	}
	return symbol.Modified(descriptor)
}
