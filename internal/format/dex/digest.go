package dex

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
)

// Digest is equal for two definitions with the same members, constants, run-time
// annotations and instructions, whatever indexes their files give to names.
// Debug information does not count. It is empty for a damaged class.
func (f *File) Digest(index int) string {
	d := digester{reader: reader{File: f, budget: budgetFor(f.data)}}
	def := d.item(d.classDefs, uint32(index))
	d.addType(u32(def, 0))
	d.addNumber(uint64(u32(def, 4)))
	d.addType(u32(def, 8))
	for _, i := range d.typeList(u32(def, 12)) {
		d.addType(i)
	}
	d.addMembers(def)
	d.addAnnotations(u32(def, 20))
	if offset := u32(def, 28); offset != 0 {
		values := d.cursor(offset)
		d.walkArray(&values, 0, d.addValue)
	}
	if d.err != nil {
		return ""
	}
	sum := sha256.Sum256(d.out)
	return hex.EncodeToString(sum[:16])
}

// digester writes a class with each index replaced by what it stands for.
type digester struct {
	reader
	out      []byte
	body     body
	ordinals []uint64 // per position, how many instructions precede it
}

func (d *digester) addNumber(n uint64) { d.out = binary.AppendUvarint(d.out, n) }

func (d *digester) addBytes(b []byte) {
	d.addNumber(uint64(len(b)))
	d.out = append(d.out, b...)
}

func (d *digester) addType(index uint32) {
	if index == noIndex {
		d.addBytes(nil)
	} else {
		d.addBytes(d.typeText(index))
	}
}

func (d *digester) addValue(kind byte, value uint64) {
	d.out = append(d.out, kind)
	switch index := uint32(value); kind {
	case valueString:
		d.addBytes(d.text(index))
	case valueType:
		d.addType(index)
	case valueMethodType:
		d.out = d.appendProto(d.out, index)
	case valueField, valueEnum:
		item := d.item(d.fields, index)
		d.addType(u16(item, 0))
		d.addType(u16(item, 2))
		d.addBytes(d.text(u32(item, 4)))
	case valueMethod:
		item := d.item(d.methods, index)
		d.addType(u16(item, 0))
		d.out = d.appendProto(d.out, u16(item, 2))
		d.addBytes(d.text(u32(item, 4)))
	case valueMethodHandle:
		use, member := d.methodHandle(index)
		d.addNumber(uint64(use))
		if use < firstMethodHandleKind {
			d.addValue(valueField, uint64(member))
		} else {
			d.addValue(valueMethod, uint64(member))
		}
	default:
		d.addNumber(value)
	}
}

func (d *digester) addMembers(def []byte) {
	data := d.classData(def)
	data.each(data.fields, false, func(m member) {
		d.addValue(valueField, uint64(m.index))
		d.addNumber(uint64(m.access))
	})
	data.each(data.methods, true, func(m member) {
		d.addValue(valueMethod, uint64(m.index))
		d.addNumber(uint64(m.access))
		if m.code != 0 && d.readBody(&d.body, m.code) {
			d.addBody(&d.body)
		}
	})
}

func (d *digester) addAnnotations(offset uint32) {
	if offset == 0 {
		return
	}
	directory := d.cursor(offset)
	d.addAnnotationSet(valueNull, 0, directory.u32())
	fields, methods, parameters := directory.u32(), directory.u32(), directory.u32()
	for ; fields > 0 && d.spend(8); fields-- {
		d.addAnnotationSet(valueField, directory.u32(), directory.u32())
	}
	for ; methods > 0 && d.spend(8); methods-- {
		d.addAnnotationSet(valueMethod, directory.u32(), directory.u32())
	}
	for ; parameters > 0 && d.spend(8); parameters-- {
		method, sets := directory.u32(), d.cursor(directory.u32())
		for i, count := uint32(0), sets.u32(); i < count && d.spend(4); i++ {
			if d.addAnnotationSet(valueMethod, method, sets.u32()) {
				d.addNumber(uint64(i))
			}
		}
	}
}

// addAnnotationSet reports whether the set has any annotation that counts.
func (d *digester) addAnnotationSet(onKind byte, on, offset uint32) bool {
	visible := d.visibleAnnotations(offset)
	for i := range visible {
		d.addValue(onKind, uint64(on))
		d.walkAnnotation(&visible[i], 0, d.addValue)
	}
	return len(visible) > 0
}

// addBody counts positions in instructions: a larger string index makes its
// instruction longer, which moves jumps, try blocks and padding.
func (d *digester) addBody(b *body) {
	d.ordinals = resized(d.ordinals, b.units()+1)
	count := uint64(0)
	for pc := 0; pc < b.units(); pc += b.at(pc).size() {
		if d.ordinals[pc] = count; b.at(pc).op() != opNop {
			count++
		}
	}
	d.ordinals[b.units()] = count
	d.addNumber(count)
	d.addNumber(uint64(b.registers))
	for pc := 0; pc < b.units() && d.err == nil; pc += b.at(pc).size() {
		d.addInstruction(b, pc)
		for _, target := range d.appendTargets(nil, b, pc) {
			d.addNumber(d.ordinals[target])
		}
	}
	for _, t := range b.tries {
		d.addNumber(d.ordinals[t.start])
		d.addNumber(d.ordinals[t.end])
		for _, h := range b.handlersOf(t) {
			d.addType(h.class)
			d.addNumber(d.ordinals[h.at])
		}
	}
}

func (d *digester) addInstruction(b *body, pc int) {
	in := b.at(pc)
	in = in[:2*in.size()]
	switch op := in.op(); {
	case op == opNop:
	case in.isGoto():
		d.out = append(d.out, opGoto)
	case in.isIf():
		d.out = append(d.out, in[:2]...)
	case in.isSwitch() || op == opFillArrayData:
		d.out = append(d.out, in[:2]...)
		d.addPayload(b, pc+in.offset(), in.isSwitch())
	case op == opConstStringJumbo:
		d.out = append(d.out, opConstString, in[1])
		d.addValue(valueString, uint64(in.long()))
	case op == opCustom || op == opCustomRange:
		d.out = append(d.out, in[:2]...)
		d.walkCallSite(in.unit(1), d.addValue)
		d.out = append(d.out, in[4:]...)
	case op == opPolymorphic || op == opPolymorphicRange:
		d.out = append(d.out, in[0], in[1], in[4], in[5])
		d.addValue(valueMethod, uint64(in.unit(1)))
		d.addValue(valueMethodType, uint64(in.unit(3)))
	case in.indexKind() != 0:
		d.out = append(d.out, in[:2]...)
		d.addValue(in.indexKind(), uint64(in.unit(1)))
		d.out = append(d.out, in[4:]...)
	default:
		d.out = append(d.out, in...)
	}
}

func (d *digester) addPayload(b *body, pc int, isSwitch bool) {
	if !d.checkTarget(b, pc) {
		return
	}
	payload := b.at(pc)
	if isSwitch {
		keys, _ := d.switchCases(payload)
		d.addBytes(keys)
	} else if d.spend(2 * payload.size()) {
		d.addBytes(payload[:2*payload.size()])
	}
}

// indexKind returns what the instruction's second unit is an index of, or zero.
func (in instruction) indexKind() byte {
	switch in.op() {
	case opConstString:
		return valueString
	case opConstClass, opCheckCast, opInstanceOf, opNewInstance, opNewArray, opFilledArray, opFilledArrayRange:
		return valueType
	case opConstMethodHandle:
		return valueMethodHandle
	case opConstMethodType:
		return valueMethodType
	}
	switch {
	case in.isField():
		return valueField
	case in.isInvoke():
		return valueMethod
	}
	return 0
}
