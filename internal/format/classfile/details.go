package classfile

import (
	"strings"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/flow"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

const tagInteger = 3

// details is a class file that is kept, so that its methods can be lowered one by one.
type details struct {
	constants
	*flow.Class
	self       symbol.Name
	methods    []methodInfo
	bootstraps [][]byte
}

type methodInfo struct {
	access model.Access
	desc   int
	code   []byte
}

// Details reads what Parse leaves out, and keeps data. It returns nil for a malformed file.
func Details(data []byte) *flow.Class {
	d := &details{Class: &flow.Class{MethodAnnotations: map[int][]flow.Annotation{}, Preset: map[int]flow.Instruction{}}}
	_, _, in := d.open(data)
	in.u2()
	d.self = d.class(in.u2())
	in.u2()
	in.bytes(2 * in.u2())
	for at := range in.count(8) {
		in.bytes(6)
		d.attributes(&in, func(name, body []byte) {
			if string(name) == "ConstantValue" {
				d.Preset[at] = d.constant((&cursor{rest: body}).u2())
			}
		})
	}
	d.methods = make([]methodInfo, in.count(8))
	for at := range d.methods {
		m := &d.methods[at]
		m.access, _, m.desc = model.Access(in.u2()), in.u2(), in.u2()
		d.attributes(&in, func(name, body []byte) {
			switch string(name) {
			case "Code":
				m.code = body
			case "RuntimeVisibleAnnotations":
				d.MethodAnnotations[at] = d.annotations(body)
			}
		})
	}
	d.attributes(&in, d.classAttribute)
	if d.finish(&in); d.err != nil {
		return nil
	}
	d.Lower = d.lower
	return d.Class
}

func (d *details) classAttribute(name, body []byte) {
	in := cursor{rest: body}
	switch string(name) {
	case "BootstrapMethods":
		d.bootstraps = appendBootstraps(nil, body)
	case "RuntimeVisibleAnnotations":
		d.Annotations = d.annotations(body)
	case "Signature":
		if index := in.u2(); d.tag(index) == tagUtf8 {
			d.GenericTypes = typeArguments(string(d.text(index)))
		}
	case "InnerClasses":
		for range in.count(8) {
			if inner, outer, _ := in.u2(), in.u2(), in.u4(); d.tag(outer) == tagClass && d.class(outer) == d.self {
				d.Nested = append(d.Nested, d.class(inner))
			}
		}
	}
}

// typeArguments returns the classes between the angle brackets of the supertypes in a class's signature.
func typeArguments(signature string) (classes []symbol.Name) {
	depth, inParameters := 0, strings.HasPrefix(signature, "<")
	for signature != "" {
		length := 1
		switch c := signature[0]; {
		case c == '<':
			depth++
		case c == '>':
			depth--
			inParameters = inParameters && depth > 0
		case !inParameters && (c == 'L' || c == 'T' || c == '.'):
			length = max(strings.IndexAny(signature, "<;"), 1)
			if c == 'L' && depth > 0 {
				classes = append(classes, symbol.Of(signature[1:length]))
			}
		}
		signature = signature[length:]
	}
	return classes
}

// constant returns the instruction that yields a number or a string.
func (d *details) constant(index int) flow.Instruction {
	switch d.tag(index) {
	case tagInteger:
		return flow.Instruction{Op: flow.Int, Number: int32(s4(d.body(index, tagInteger)))}
	case tagString:
		return flow.StringConstant(d.text(u2(d.body(index, tagString))))
	}
	return flow.Instruction{}
}

func (d *details) annotations(body []byte) (all []flow.Annotation) {
	d.eachAnnotation(body, func(t symbol.Name) { all = append(all, flow.Annotation{Type: t}) }, func(element, tag, index int, nested bool) {
		if d.tag(element) != tagUtf8 || d.tag(index) != tagUtf8 {
			return
		}
		value := flow.Value{Element: d.name(element), Text: string(d.text(index)), Nested: nested}
		if tag == 'c' {
			value.Class, value.Text = code.Element(code.ParseDescriptor(value.Text).Result.Type), ""
		}
		last := &all[len(all)-1]
		last.Values = append(last.Values, value)
	})
	return all
}

// reference returns a field or a method as the file names it.
func (d *details) reference(index int) code.Ref {
	if tag := d.tag(index); tag < tagField || tag > tagInterfaceMethod {
		d.fail("constant %d is not a member reference", index)
		return code.Ref{}
	}
	body := d.body(index, d.tag(index))
	name, desc := d.nameAndType(u2(body[2:]))
	return code.Ref{Class: d.class(u2(body)), Name: name, Desc: desc}
}
