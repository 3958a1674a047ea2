package classfile

import (
	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/symbol"
)

// valueVisitor is given each constant of an annotation: the index of its element's name, its tag and its own index.
type valueVisitor func(element, tag, index int, nested bool)

// eachAnnotation visits each annotation's type, and then its constants. The JVM
// loads a class whose annotations are malformed, so a fault here only ends the list.
func (p *constants) eachAnnotation(body []byte, visitType func(symbol.Name), visit valueVisitor) {
	in := &cursor{rest: body}
	for range in.count(4) {
		index := in.u2()
		if p.tag(index) != tagUtf8 {
			return
		}
		visitType(code.ParseDescriptor(p.name(index).String()).Result.Type)
		walkElements(in, 0, false, visit)
	}
}

func walkElements(in *cursor, depth int, nested bool, visit valueVisitor) {
	for range in.count(5) {
		walkValue(in, in.u2(), depth+1, nested, visit)
	}
}

func walkValue(in *cursor, element, depth int, nested bool, visit valueVisitor) {
	const deepest = 64
	if depth > deepest {
		in.rest = nil
	}
	switch tag := in.u1(); tag {
	case 'e':
		in.u2()
		visit(element, tag, in.u2(), nested)
	case '@':
		in.u2()
		walkElements(in, depth, true, visit)
	case '[':
		for range in.count(3) {
			walkValue(in, element, depth+1, nested, visit)
		}
	default:
		visit(element, tag, in.u2(), nested)
	}
}
