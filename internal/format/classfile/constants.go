package classfile

import (
	"fmt"
	"slices"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

const (
	tagUtf8            = 1
	tagLong            = 5
	tagDouble          = 6
	tagClass           = 7
	tagString          = 8
	tagField           = 9
	tagMethod          = 10
	tagInterfaceMethod = 11
	tagNameAndType     = 12
	tagMethodHandle    = 15
	tagMethodType      = 16
	tagDynamic         = 17
	tagInvokeDynamic   = 18
	tagModule          = 19
	tagPackage         = 20
)

// constantSizes gives the bytes after each tag; for Utf8, those of its length.
var constantSizes = [256]uint8{
	1: 2, 3: 4, 4: 4, 5: 8, 6: 8, 7: 2, 8: 2, 9: 4, 10: 4, 11: 4, 12: 4, 15: 3, 16: 2, 17: 4, 18: 4, 19: 2, 20: 2,
}

type constant struct {
	offset uint32 // of what follows the tag
	known  uint32 // its Name, or its RefID plus one, once asked for
	tag    uint8
	wanted bool
}

// constants is one class's constant pool. Only entries that are asked for are
// interned. A bad index records the fault and yields zero.
type constants struct {
	data    []byte
	entries []constant
	err     error

	batch  symbol.Batch
	wanted []uint16
	refs   []code.Ref
	ids    []code.RefID
}

func (p *constants) fail(format string, args ...any) { p.reject("ClassFormatError", format, args...) }

func (p *constants) reject(throws, format string, args ...any) {
	if p.err == nil {
		p.err = &model.BadClassError{Throws: throws, Reason: fmt.Sprintf(format, args...)}
	}
}

// open reads a class file up to the end of its pool, and returns the rest.
func (p *constants) open(data []byte) (major, minor uint16, rest cursor) {
	const magic = 0xCAFEBABE
	p.data, p.err, p.entries = data, nil, p.entries[:0]
	in := cursor{rest: data}
	if found := in.u4(); uint32(found) != magic {
		p.fail("not a class file: it starts with %#08x", found)
		return 0, 0, cursor{}
	}
	minor, major = uint16(in.u2()), uint16(in.u2())
	count := in.count(1)
	entries := slices.Grow(p.entries, count+1)[:count+1]
	entries[0] = constant{}
	at := len(data) - len(in.rest)
	for i := 1; i < count; i++ {
		if at+3 > len(data) {
			return major, minor, cursor{short: true}
		}
		tag := data[at]
		entries[i] = constant{offset: uint32(at + 1), tag: tag}
		switch size := int(constantSizes[tag]); {
		case tag == tagUtf8:
			at += 3 + u2(data[at+1:])
		case size == 0:
			p.fail("unknown constant tag %d at byte %d", tag, at)
			return major, minor, cursor{}
		case tag == tagLong || tag == tagDouble:
			i++
			entries[i] = constant{}
			fallthrough
		default:
			at += 1 + size
		}
	}
	if in.short || at > len(data) {
		return major, minor, cursor{short: true}
	}
	p.entries = entries[:count]
	return major, minor, cursor{rest: data[at:]}
}

func (p *constants) tag(index int) uint8 {
	if index >= len(p.entries) {
		return 0
	}
	return p.entries[index].tag
}

var noConstant [4]byte

// body returns what follows the tag of an entry.
func (p *constants) body(index int, tag uint8) []byte {
	if p.tag(index) != tag {
		p.fail("constant %d has tag %d where %d is needed", index, p.tag(index), tag)
		return noConstant[:]
	}
	return p.data[p.entries[index].offset:]
}

func (p *constants) text(index int) []byte {
	b := p.body(index, tagUtf8)
	return b[2 : 2+u2(b)]
}

func (p *constants) name(index int) symbol.Name {
	if p.tag(index) != tagUtf8 {
		p.body(index, tagUtf8)
		return 0
	}
	entry := &p.entries[index]
	if entry.known == 0 {
		entry.known = uint32(symbol.Modified(p.text(index)))
	}
	return symbol.Name(entry.known)
}

// want queues a Utf8 entry for internWanted, which is much faster than name alone.
func (p *constants) want(index int) {
	if p.tag(index) == tagUtf8 && !p.entries[index].wanted {
		p.entries[index].wanted = true
		text := p.data[p.entries[index].offset:]
		p.batch.Add(symbol.Standard(text[2 : 2+u2(text)]))
		p.wanted = append(p.wanted, uint16(index))
	}
}

// wantReferences queues the names that instructions can refer to.
func (p *constants) wantReferences() {
	for _, entry := range p.entries {
		if entry.tag == tagClass || entry.tag == tagNameAndType {
			p.want(u2(p.data[entry.offset:]))
		}
		if entry.tag == tagNameAndType {
			p.want(u2(p.data[entry.offset+2:]))
		}
	}
}

func (p *constants) internWanted() {
	for i, name := range p.batch.Intern() {
		p.entries[p.wanted[i]].known = uint32(name)
	}
	p.wanted = p.wanted[:0]
}

// resolveMembers enters every sound member reference in the pool at once, which is faster than one by one.
func (p *constants) resolveMembers(b *code.Builder) {
	p.refs = p.refs[:0]
	known := func(index int) symbol.Name {
		if p.tag(index) != tagUtf8 {
			return 0
		}
		return symbol.Name(p.entries[index].known)
	}
	for i, entry := range p.entries {
		if entry.tag < tagField || entry.tag > tagInterfaceMethod {
			continue
		}
		owner, member := u2(p.data[entry.offset:]), u2(p.data[entry.offset+2:])
		if p.tag(owner) != tagClass || p.tag(member) != tagNameAndType {
			continue
		}
		names := p.data[p.entries[member].offset:]
		ref := code.Ref{Class: known(u2(p.data[p.entries[owner].offset:])), Name: known(u2(names)), Desc: known(u2(names[2:]))}
		if ref.Class != 0 && ref.Name != 0 && ref.Desc != 0 && (p.data[p.entries[u2(names[2:])].offset+2] == '(') == (entry.tag != tagField) {
			p.refs, p.wanted = append(p.refs, ref), append(p.wanted, uint16(i))
		}
	}
	p.ids = b.Refs(p.ids[:0], p.refs)
	for i, id := range p.ids {
		p.entries[p.wanted[i]].known = uint32(id) + 1
	}
	p.wanted = p.wanted[:0]
}

// named returns the name in a Class, MethodType, Module or Package entry.
func (p *constants) named(index int, tag uint8) symbol.Name { return p.name(u2(p.body(index, tag))) }

func (p *constants) class(index int) symbol.Name { return p.named(index, tagClass) }

// list reads a counted list of such entries.
func (p *constants) list(in *cursor, tag uint8) []symbol.Name {
	count := in.count(2)
	if count == 0 {
		return nil
	}
	names := make([]symbol.Name, count)
	for i := range names {
		names[i] = p.named(in.u2(), tag)
	}
	return names
}

func (p *constants) nameAndType(index int) (name, desc symbol.Name) {
	b := p.body(index, tagNameAndType)
	return p.name(u2(b)), p.name(u2(b[2:]))
}

// member returns the field or method that an operation names, and which kind of owner it expects.
func (p *constants) member(op code.Op, index int, b *code.Builder) (code.RefID, code.Mode) {
	tag := p.tag(index)
	if tag < tagField || tag > tagInterfaceMethod || op.IsField() != (tag == tagField) {
		p.reject("VerifyError", "constant %d is not the kind of member that its instruction needs", index)
		return b.Ref(code.Ref{}), 0
	}
	entry := &p.entries[index]
	if entry.known == 0 {
		// resolveMembers has taken every sound one.
		p.fail("constant %d is a malformed member reference", index)
		return b.Ref(code.Ref{}), 0
	}
	return code.RefID(entry.known - 1), ownerModes[tag-tagField]
}

var ownerModes = [...]code.Mode{0, code.OnClass, code.OnInterface}

// attributes calls visit for each attribute of a counted list.
func (p *constants) attributes(in *cursor, visit func(name, body []byte)) {
	for range in.count(6) {
		name := in.u2()
		if body := in.bytes(in.u4()); !in.short {
			visit(p.text(name), body)
		}
	}
}

// finish records a fault unless the cursor stopped exactly at the end of the file.
func (p *constants) finish(in *cursor) {
	if in.short {
		p.err = nil // what was read past the end caused any earlier fault
		p.fail("truncated class file of %d bytes", len(p.data))
	} else if len(in.rest) > 0 {
		p.fail("%d extra bytes at the end of the class file", len(in.rest))
	}
}
