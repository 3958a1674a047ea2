// Package classfile parses JVM class files into model classes.
//
// Any bytes are safe to parse: every count is checked against the bytes that
// remain, and the result refers to none of them.
package classfile

import (
	"errors"
	"sync"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/model"
)

// Parser parses classes one after another, on one goroutine. They share a
// code.Pool, so none may be read elsewhere until the Parser is done.
type Parser struct {
	// SkipCode leaves out method bodies.
	SkipCode bool

	constants
	builder    *code.Builder
	bodies     [][]byte // the Code attribute of each method
	bootstraps [][]byte
	method     methodState

	classes  code.Slab[model.Class]
	declared code.Slab[model.Member]
}

// spareParsers keep their buffers, which would otherwise grow anew for every jar.
var spareParsers = sync.Pool{New: func() any { return new(Parser) }}

// NewParser returns a Parser with an empty pool.
func NewParser() *Parser {
	p := spareParsers.Get().(*Parser)
	p.builder = code.NewBuilder()
	p.builder.Constant = func(index uint32) string { return string(p.text(u2(p.body(int(index), tagString)))) }
	return p
}

// Close may end the use of a Parser: it passes its tables on to the next.
func (p *Parser) Close() {
	p.builder.Close()
	*p = Parser{constants: p.constants, bodies: p.bodies, method: p.method}
	spareParsers.Put(p)
}

// Parse reads one class file. Its error is a *model.BadClassError.
func (p *Parser) Parse(data []byte) (*model.Class, error) {
	c := &p.classes.Make(1)[0]
	var in cursor
	c.Major, c.Minor, in = p.open(data)
	if p.err != nil {
		return nil, p.err
	}
	if !p.SkipCode {
		p.wantReferences()
		p.internWanted()
		p.resolveMembers(p.builder)
	}
	c.Access = model.Access(in.u2())
	c.Name = p.class(in.u2())
	if super := in.u2(); super != 0 {
		c.Super = p.class(super)
	}
	c.Interfaces = p.list(&in, tagClass)
	interfacesRead := p.err == nil && !in.short
	c.Fields = p.members(&in)
	c.Methods = p.members(&in)
	p.bootstraps = p.bootstraps[:0]
	p.attributes(&in, func(name, body []byte) { p.classAttribute(c, name, body) })
	p.finish(&in)
	if p.err == nil && !p.SkipCode {
		if p.builder.Subclass = c.Name; c.Super == objectClass {
			p.builder.Subclass = 0
		}
		for i, body := range p.bodies {
			if body != nil && p.err == nil {
				p.walk(c, c.Methods[i], body)
			}
			p.builder.EndMethod()
		}
		c.Code = p.builder.EndClass()
	}
	if p.err != nil {
		if bad, ok := errors.AsType[*model.BadClassError](p.err); ok && interfacesRead {
			bad.Interfaces = c.Interfaces
		}
		return nil, p.err
	}
	return c, nil
}

// members reads fields or methods, and leaves their Code attributes in p.bodies.
func (p *Parser) members(in *cursor) []model.Member {
	p.bodies = p.bodies[:0]
	members := p.declared.Make(in.count(8))
	for i := range members {
		// Until all are interned together, a member holds the indexes of its names.
		access, name, desc := in.u2(), in.u2(), in.u2()
		members[i] = model.Member{Access: model.Access(access), Name: model.Name(name), Desc: model.Name(desc)}
		p.want(name)
		p.want(desc)
		var found []byte
		p.attributes(in, func(name, body []byte) {
			if string(name) == "Code" {
				found = body
			}
		})
		p.bodies = append(p.bodies, found)
	}
	p.internWanted()
	for i := range members {
		m := &members[i]
		m.Name, m.Desc = p.name(int(m.Name)), p.name(int(m.Desc))
	}
	return members
}

func (p *Parser) classAttribute(c *model.Class, name, body []byte) {
	// The JVM ignores an attribute in a file that is older than the attribute.
	const firstWithNests, firstWithSealing = 55, 61
	in := cursor{rest: body}
	switch string(name) {
	case "NestHost":
		if c.Major >= firstWithNests {
			c.NestHost = p.class(in.u2())
		}
	case "NestMembers":
		if c.Major >= firstWithNests {
			c.NestMembers = p.list(&in, tagClass)
		}
	case "PermittedSubclasses":
		if c.Major >= firstWithSealing {
			c.Permitted = p.list(&in, tagClass)
		}
	case "BootstrapMethods":
		p.bootstraps = appendBootstraps(p.bootstraps, body)
	case "RuntimeVisibleAnnotations":
		p.eachAnnotation(body, func(t model.Name) { c.Annotations = append(c.Annotations, t) }, func(int, int, int, bool) {})
	}
}
