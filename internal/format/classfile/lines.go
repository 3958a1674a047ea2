package classfile

import (
	"cmp"

	"github.com/cldoctor/cldoctor/model"
)

// Lines ties a class to its source. A scan leaves this out; it is read for the few classes that a report cites.
type Lines struct {
	// SourceFile is the name of the file, without its directory.
	SourceFile string

	file    details
	methods map[string][]byte // the Code attribute, by name and descriptor
}

// ReadLines returns nil for a class file that is malformed or names no source. It keeps data.
func ReadLines(data []byte) *Lines {
	l := &Lines{methods: map[string][]byte{}}
	d := &l.file
	_, _, in := d.open(data)
	in.bytes(6)
	in.bytes(2 * in.u2())
	for range 2 { // fields, then methods
		for range in.count(8) {
			_, name, desc := in.u2(), in.u2(), in.u2()
			d.attributes(&in, func(attribute, body []byte) {
				if string(attribute) == "Code" {
					l.methods[model.Member{Name: d.name(name), Desc: d.name(desc)}.String()] = body
				}
			})
		}
	}
	d.attributes(&in, func(attribute, body []byte) {
		if string(attribute) == "SourceFile" {
			l.SourceFile = d.name((&cursor{rest: body}).u2()).String()
		}
	})
	if d.finish(&in); d.err != nil || l.SourceFile == "" {
		return nil
	}
	return l
}

// Of returns the line on which a method first uses a member of a class. Failing that it is where the method
// uses the member through another class, where it uses the class, or where it starts; zero if unknown.
// Members are written as model.Member does.
func (l *Lines) Of(method string, class model.Name, member string) (line int) {
	in := cursor{rest: l.methods[method]}
	in.u4()
	use := l.firstUse(in.bytes(in.u4()), class, member)
	in.bytes(handlerSize * in.u2())
	from := -1
	l.file.attributes(&in, func(attribute, body []byte) {
		if table := (cursor{rest: body}); string(attribute) == "LineNumberTable" {
			for range table.count(4) {
				if start, number := table.u2(), table.u2(); from < start && start <= use {
					from, line = start, number
				}
			}
		}
	})
	return line
}

func (l *Lines) firstUse(bytecode []byte, class model.Name, member string) int {
	// Each is an offset plus one.
	var ofMember, ofClass, size int
	for at := 0; at < len(bytecode); at += size {
		op := int(bytecode[at])
		if size = int(opcodes[op].size); size == 0 || size > len(bytecode)-at {
			break
		}
		switch {
		case op == opTableswitch || op == opLookupswitch:
			size = cmp.Or(eachCase(bytecode, at, func(int, int, bool) {}), len(bytecode))
		case op == opWide && bytecode[at+1] == opIinc:
			size += 2
		case op >= opGetstatic && op <= opInvokeinterface:
			ref := l.file.reference(u2(bytecode[at+1:]))
			switch named := (model.Member{Name: ref.Name, Desc: ref.Desc}).String() == member; {
			case named && ref.Class == class:
				return at
			case named:
				ofMember = cmp.Or(ofMember, at+1)
			case ref.Class == class:
				ofClass = cmp.Or(ofClass, at+1)
			}
		case op == opNew || op == opAnewarray || op == opCheckcast || op == opInstanceof:
			if l.file.class(u2(bytecode[at+1:])) == class {
				ofClass = cmp.Or(ofClass, at+1)
			}
		}
	}
	return cmp.Or(ofMember, ofClass, 1) - 1
}
