// Package classgen writes class files, jars and class directories for tests,
// with no Java compiler. A real JVM loads, verifies and runs what it writes.
//
// Class names may use dots or slashes. Descriptors are the JVM's own.
package classgen

import (
	"encoding/binary"
	"strings"
)

// Flags are the access flags of a class, field or method.
type Flags uint16

// The access flags. The zero value is package-private.
const (
	Public    Flags = 0x0001
	Private   Flags = 0x0002
	Protected Flags = 0x0004
	Static    Flags = 0x0008
	Final     Flags = 0x0010
	Super     Flags = 0x0020
	Bridge    Flags = 0x0040
	Varargs   Flags = 0x0080
	Native    Flags = 0x0100
	Interface Flags = 0x0200
	Abstract  Flags = 0x0400
	Synthetic Flags = 0x1000
	Enum      Flags = 0x4000
)

// Class is a class under construction. Its methods change it and return it.
type Class struct {
	name, super  string
	interfaces   []string
	flags        Flags
	major, minor int
	fields       []member
	methods      []member
	attributes   []func(*pool) []byte
}

type member struct {
	flags            Flags
	name, descriptor string
	body             []Op
}

// New starts a public class for Java 8 that extends Object and has no members.
func New(name string) *Class {
	return &Class{name: internal(name), super: "java/lang/Object", flags: Public | Super, major: 52}
}

// NewInterface starts a public interface for Java 8.
func NewInterface(name string) *Class {
	return New(name).Flags(Public | Interface | Abstract)
}

// Extends sets the superclass. An empty name leaves the class without one.
func (c *Class) Extends(super string) *Class {
	c.super = internal(super)
	return c
}

// Implements adds superinterfaces.
func (c *Class) Implements(names ...string) *Class {
	c.interfaces = append(c.interfaces, names...)
	return c
}

// Flags replaces the access flags.
func (c *Class) Flags(flags Flags) *Class {
	c.flags = flags
	return c
}

// Release sets the class version to that of a Java release.
func (c *Class) Release(release int) *Class { return c.Version(release+44, 0) }

// Version sets the class version.
func (c *Class) Version(major, minor int) *Class {
	c.major, c.minor = major, minor
	return c
}

// Field adds a field.
func (c *Class) Field(flags Flags, name, descriptor string) *Class {
	c.fields = append(c.fields, member{flags: flags, name: name, descriptor: descriptor})
	return c
}

// Method adds a method. Unless it is abstract or native, or its body ends in
// Return or Throw, it returns zero or null after the body.
func (c *Class) Method(flags Flags, name, descriptor string, body ...Op) *Class {
	c.methods = append(c.methods, member{flags, name, descriptor, body})
	return c
}

// Constructor adds a public constructor with no parameters, which calls the
// superclass's and then runs the body.
func (c *Class) Constructor(body ...Op) *Class {
	callSuper := func(a *assembler) { Invoke(Special, c.super, "<init>", "()V")(a) }
	return c.Method(Public, "<init>", "()V", Load(0), callSuper, Seq(body...))
}

// Main adds public static void main(String[]).
func (c *Class) Main(body ...Op) *Class {
	return c.Method(Public|Static, "main", "([Ljava/lang/String;)V", body...)
}

// Initializer adds the static initialiser.
func (c *Class) Initializer(body ...Op) *Class { return c.Method(Static, "<clinit>", "()V", body...) }

// SourceFile names the source, which changes the bytes but not the API or the code.
func (c *Class) SourceFile(name string) *Class {
	return c.attribute("SourceFile", func(p *pool) []byte { return u2(nil, p.utf8(name)) })
}

// NestHost makes the class a member of a nest. It needs Release(11) or later.
func (c *Class) NestHost(host string) *Class {
	return c.attribute("NestHost", func(p *pool) []byte { return u2(nil, p.class(host)) })
}

// NestMembers makes the class the host of a nest. It needs Release(11) or later.
func (c *Class) NestMembers(names ...string) *Class {
	return c.attribute("NestMembers", func(p *pool) []byte { return p.classList(names) })
}

// Permits seals the class. It needs Release(17) or later.
func (c *Class) Permits(names ...string) *Class {
	return c.attribute("PermittedSubclasses", func(p *pool) []byte { return p.classList(names) })
}

// Annotated adds run-time visible annotations that have no elements.
func (c *Class) Annotated(types ...string) *Class {
	return c.attribute("RuntimeVisibleAnnotations", func(p *pool) []byte {
		out := u2(nil, len(types))
		for _, name := range types {
			out = u2(out, p.utf8("L"+internal(name)+";"), 0)
		}
		return out
	})
}

func (c *Class) attribute(name string, content func(*pool) []byte) *Class {
	c.attributes = append(c.attributes, func(p *pool) []byte { return p.attribute(name, content(p)) })
	return c
}

// Bytes returns the class file.
func (c *Class) Bytes() []byte {
	p := newPool()
	super := 0
	if c.super != "" {
		super = p.class(c.super)
	}
	body := u2(nil, int(c.flags), p.class(c.name), super)
	body = append(body, p.classList(c.interfaces)...)
	body = u2(body, len(c.fields))
	for _, f := range c.fields {
		body = u2(body, int(f.flags), p.utf8(f.name), p.utf8(f.descriptor), 0)
	}
	body = u2(body, len(c.methods))
	for _, m := range c.methods {
		body = u2(body, int(m.flags), p.utf8(m.name), p.utf8(m.descriptor))
		if m.flags&(Abstract|Native) != 0 {
			body = u2(body, 0)
			continue
		}
		body = append(u2(body, 1), p.attribute("Code", assemble(p, m))...)
	}
	body = append(body, c.attributeTable(p)...)

	out := u2([]byte{0xCA, 0xFE, 0xBA, 0xBE}, c.minor, c.major, p.count)
	return append(append(out, p.bytes...), body...)
}

func (c *Class) attributeTable(p *pool) []byte {
	count := len(c.attributes)
	var table []byte
	for _, attribute := range c.attributes {
		table = append(table, attribute(p)...)
	}
	if p.bootstrapCount > 0 {
		count++
		table = append(table, p.attribute("BootstrapMethods", append(u2(nil, p.bootstrapCount), p.bootstraps...))...)
	}
	return append(u2(nil, count), table...)
}

func internal(name string) string { return strings.ReplaceAll(name, ".", "/") }

func u2(out []byte, values ...int) []byte {
	for _, value := range values {
		out = binary.BigEndian.AppendUint16(out, uint16(value))
	}
	return out
}

func u4(out []byte, value int) []byte { return binary.BigEndian.AppendUint32(out, uint32(value)) }
