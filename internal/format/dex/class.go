package dex

import (
	"fmt"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

var constructor, initialiser = symbol.Of("<init>"), symbol.Of("<clinit>")

// Parser reads classes of one File. It is for one goroutine. Its classes share a
// code.Pool, so publish them only when it is done.
type Parser struct {
	reader
	builder *code.Builder

	// What each index stands for, once it was needed. RefIDs are kept plus one.
	stringNames, typeNames, protoNames []symbol.Name
	fieldRefs, methodRefs              []code.RefID

	descriptor []byte
	method     interpreter
}

// NewParser returns a Parser for the file.
func (f *File) NewParser() *Parser {
	p := &Parser{
		reader:      reader{File: f, budget: budgetFor(f.data)},
		builder:     code.NewBuilder(),
		stringNames: make([]symbol.Name, f.strings.count),
		typeNames:   make([]symbol.Name, f.types.count),
		protoNames:  make([]symbol.Name, f.protos.count),
		fieldRefs:   make([]code.RefID, f.fields.count),
		methodRefs:  make([]code.RefID, f.methods.count),
	}
	p.builder.Constant = func(index uint32) string { return string(p.text(index)) }
	p.method.Parser = p
	return p
}

// Close is for the end of a long run of classes: it passes the Parser's tables on to the next.
func (p *Parser) Close() { p.builder.Close() }

// Parse returns the definition of File.Classes[index].
func (p *Parser) Parse(index int) (*model.Class, error) {
	p.err = nil
	def := p.item(p.classDefs, uint32(index))
	c := &model.Class{Name: p.Classes[index], Access: model.Access(u32(def, 4))}
	if super := u32(def, 8); super != noIndex {
		c.Super = p.typeName(super)
	}
	for _, i := range p.typeList(u32(def, 12)) {
		c.Interfaces = append(c.Interfaces, p.typeName(i))
	}
	if offset := u32(def, 20); offset != 0 {
		directory := p.cursor(offset)
		for _, annotation := range p.visibleAnnotations(directory.u32()) {
			c.Annotations = append(c.Annotations, p.typeName(annotation.uleb()))
		}
	}
	p.readMembers(c, def)
	c.Code = p.builder.EndClass()
	if p.err != nil {
		return nil, fmt.Errorf("class %s: %w", c.Name.Binary(), p.err)
	}
	return c, nil
}

// member is a field or a method of a class definition.
type member struct {
	index, access, code uint32
}

// classData is a cursor on the members of a class, with the lengths of its lists:
// static and instance fields, then direct and virtual methods.
type classData struct {
	cursor
	fields, methods [2]uint32
}

func (r *reader) classData(def []byte) classData {
	var d classData
	if d.cursor = r.cursor(u32(def, 24)); d.at == 0 {
		return d
	}
	d.fields, d.methods = [2]uint32{d.uleb(), d.uleb()}, [2]uint32{d.uleb(), d.uleb()}
	fields, methods := uint64(d.fields[0])+uint64(d.fields[1]), uint64(d.methods[0])+uint64(d.methods[1])
	if fields > uint64(r.fields.count) || methods > uint64(r.methods.count) {
		r.failf("a class claims %d fields and %d methods, more than the file has", fields, methods)
	}
	if !r.spend(12 * int(fields+methods)) {
		return classData{cursor: d.cursor}
	}
	return d
}

// each visits the members of the next two lists.
func (d *classData) each(lengths [2]uint32, haveCode bool, visit func(member)) {
	for _, length := range lengths {
		var m member
		for ; length > 0 && d.ok(); length-- {
			m.index += d.uleb()
			if m.access = d.uleb(); haveCode {
				m.code = d.uleb()
			}
			visit(m)
		}
	}
}

func (p *Parser) readMembers(c *model.Class, def []byte) {
	data := p.classData(def)
	c.Fields = make([]model.Member, 0, data.fields[0]+data.fields[1])
	c.Methods = make([]model.Member, 0, data.methods[0]+data.methods[1])
	data.each(data.fields, false, func(m member) {
		ref := p.field(m.index)
		c.Fields = append(c.Fields, model.Member{Name: ref.Name, Desc: ref.Desc, Access: model.Access(m.access)})
	})
	onlyThrows, hasInitialiser := true, false
	data.each(data.methods, true, func(m member) {
		ref := p.methodOf(m.index)
		method := model.Member{Name: ref.Name, Desc: ref.Desc, Access: model.Access(m.access)}
		c.Methods = append(c.Methods, method)
		if m.code != 0 && p.readBody(&p.method.body, m.code) {
			p.method.run(c.Name, method)
			if method.Name != constructor {
				onlyThrows = onlyThrows && p.onlyThrowsNoClassDef(&p.method.body)
				hasInitialiser = hasInitialiser || method.Name == initialiser
			}
		}
		p.builder.EndMethod()
	})
	// The stubs of R8 3 have members too: constructors, and methods that are native or throw the same.
	c.APIStub = onlyThrows && hasInitialiser
}

// onlyThrowsNoClassDef recognises the code of R8's API stubs.
func (p *Parser) onlyThrowsNoClassDef(b *body) bool {
	created := false
	for pc := 0; pc < b.units(); pc += b.at(pc).size() {
		switch in := b.at(pc); {
		case in.op() == opNewInstance:
			created = p.typeName(in.unit(1)).String() == "java/lang/NoClassDefFoundError"
		case in.op() == opThrow:
			return created
		case !in.continues() || in.isIf() || in.isSwitch():
			return false
		}
	}
	return false
}

func (p *Parser) name(index uint32) symbol.Name {
	if !p.has(&p.strings, index) {
		return 0
	}
	if p.stringNames[index] == 0 {
		p.stringNames[index] = symbol.Modified(p.text(index))
	}
	return p.stringNames[index]
}

func (p *Parser) typeName(index uint32) symbol.Name {
	if !p.has(&p.types, index) {
		return 0
	}
	if p.typeNames[index] == 0 {
		p.typeNames[index] = typeName(p.typeText(index))
	}
	return p.typeNames[index]
}

func (p *Parser) proto(index uint32) symbol.Name {
	if !p.has(&p.protos, index) {
		return 0
	}
	if p.protoNames[index] == 0 {
		if p.descriptor = p.appendProto(p.descriptor[:0], index); p.err == nil {
			p.protoNames[index] = symbol.Modified(p.descriptor)
		}
	}
	return p.protoNames[index]
}

func (p *Parser) field(index uint32) code.Ref {
	item := p.item(p.fields, index)
	desc := p.name(u32(p.item(p.types, u16(item, 2)), 0))
	if desc == 0 || code.IsMethod(desc) {
		p.failf("field %d has no valid type", index)
	}
	return code.Ref{Class: p.typeName(u16(item, 0)), Name: p.name(u32(item, 4)), Desc: desc}
}

func (p *Parser) methodOf(index uint32) code.Ref {
	item := p.item(p.methods, index)
	return code.Ref{Class: p.typeName(u16(item, 0)), Name: p.name(u32(item, 4)), Desc: p.proto(u16(item, 2))}
}

func (p *Parser) fieldRef(index uint32) code.RefID {
	if index < p.fields.count && p.fieldRefs[index] != 0 {
		return p.fieldRefs[index] - 1
	}
	return p.remember(p.fieldRefs, index, p.field(index))
}

func (p *Parser) methodRef(index uint32) code.RefID {
	if index < p.methods.count && p.methodRefs[index] != 0 {
		return p.methodRefs[index] - 1
	}
	return p.remember(p.methodRefs, index, p.methodOf(index))
}

func (p *Parser) remember(ids []code.RefID, index uint32, ref code.Ref) code.RefID {
	if p.err != nil {
		return p.builder.Ref(ref)
	}
	ids[index] = p.builder.NewRef(ref) + 1
	return ids[index] - 1
}
