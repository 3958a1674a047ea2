package main

import (
	"bufio"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// readSignature reads an Animal Sniffer file: the classes of an API with their
// supertypes and members, but with no access flags.
func readSignature(path string) (classSet, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	stream := objectStream{in: bufio.NewReader(unpacked)}
	stream.bytes(4) // magic and version
	classes := classSet{}
	for {
		record, more := stream.value().(*object)
		if !more {
			break
		}
		c := signatureClass(record)
		classes[c.Name] = c
	}
	if stream.err != nil {
		return nil, fmt.Errorf("%s: %w", path, stream.err)
	}
	return classes, nil
}

func signatureClass(record *object) *model.Class {
	name := func(value any) model.Name {
		text, _ := value.(string)
		return symbol.Of(text)
	}
	items := func(field string) []any {
		if list, ok := record.fields[field].(*object); ok {
			return list.items
		}
		return nil
	}
	c := &model.Class{Name: name(record.fields["name"]), Super: name(record.fields["superClass"])}
	for _, item := range items("superInterfaces") {
		c.Interfaces = append(c.Interfaces, name(item))
	}
	for _, item := range items("signatures") {
		member := name(item).String()
		if field, desc, isField := strings.Cut(member, "#"); isField {
			c.Fields = append(c.Fields, model.Member{Name: symbol.Of(field), Desc: symbol.Of(desc)})
		} else if at := strings.IndexByte(member, '('); at >= 0 {
			c.Methods = append(c.Methods, model.Member{Name: symbol.Of(member[:at]), Desc: symbol.Of(member[at:])})
		}
	}
	return c
}

// objectStream reads as much of Java's serialization format as a signature file uses.
type objectStream struct {
	in      *bufio.Reader
	handles []any
	err     error
}

// object is an instance or an array. The items of a collection are what its writeObject method wrote.
type object struct {
	fields map[string]any
	items  []any
}

type streamClass struct {
	fields []string
	custom bool // it has a writeObject method
	super  *streamClass
}

type endOfBlock struct{}

// The tags of the Java Object Serialization Specification, section 6.4.2.
const (
	tagNull = 0x70 + iota
	tagReference
	tagClass
	tagObject
	tagString
	tagArray
	_
	tagBlock
	tagEndOfBlock

	firstHandle = 0x7e0000
)

func (s *objectStream) bytes(n int) []byte {
	data := make([]byte, n)
	if s.err == nil {
		_, s.err = io.ReadFull(s.in, data)
	}
	return data
}

func (s *objectStream) short() int { return int(binary.BigEndian.Uint16(s.bytes(2))) }

func (s *objectStream) int() int { return int(binary.BigEndian.Uint32(s.bytes(4))) }

func (s *objectStream) text() string { return string(s.bytes(s.short())) }

func (s *objectStream) value() any {
	switch tag := s.bytes(1)[0]; {
	case s.err != nil, tag == tagEndOfBlock:
		return endOfBlock{}
	case tag == tagNull:
		return nil
	case tag == tagReference:
		return s.handles[s.int()-firstHandle]
	case tag == tagString:
		s.handles = append(s.handles, s.text())
		return s.handles[len(s.handles)-1]
	case tag == tagBlock:
		s.bytes(int(s.bytes(1)[0]))
		return s.value()
	case tag == tagClass:
		return s.class()
	case tag == tagObject, tag == tagArray:
		return s.object(tag == tagArray)
	default:
		s.err = fmt.Errorf("unexpected tag %#x", tag)
		return endOfBlock{}
	}
}

func (s *objectStream) class() *streamClass {
	s.text()
	s.bytes(8) // serialVersionUID
	c := &streamClass{custom: s.bytes(1)[0]&1 != 0}
	s.handles = append(s.handles, c)
	for range s.short() {
		s.bytes(1) // the kind, which here is always a reference
		c.fields = append(c.fields, s.text())
		s.value()
	}
	s.block()
	c.super, _ = s.value().(*streamClass)
	return c
}

func (s *objectStream) block() (items []any) {
	for item := s.value(); item != (endOfBlock{}); item = s.value() {
		items = append(items, item)
	}
	return items
}

func (s *objectStream) object(isArray bool) *object {
	class, _ := s.value().(*streamClass)
	o := &object{fields: map[string]any{}}
	s.handles = append(s.handles, o)
	if !isArray {
		s.fill(o, class)
		return o
	}
	for range s.int() {
		o.items = append(o.items, s.value())
	}
	return o
}

func (s *objectStream) fill(o *object, c *streamClass) {
	if c == nil {
		return
	}
	s.fill(o, c.super)
	for _, field := range c.fields {
		o.fields[field] = s.value()
	}
	if c.custom {
		o.items = append(o.items, s.block()...)
	}
}
