package model

import (
	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/symbol"
)

// Name is an interned class name, member name or descriptor. String spells a
// class p/Outer$Inner, and Binary spells it p.Outer$Inner. Names are compared
// with ==; their numeric order differs from run to run.
type Name = symbol.Name

// ClassName returns the Name of a class, given with dots or with slashes.
func ClassName(name string) Name { return symbol.Class(name) }

// Access holds the access flags of a class or member, as class files encode them.
type Access uint16

// The flags that affect linking.
const (
	Public     Access = 0x0001
	Private    Access = 0x0002
	Protected  Access = 0x0004
	Static     Access = 0x0008
	Final      Access = 0x0010
	Volatile   Access = 0x0040
	Varargs    Access = 0x0080
	Native     Access = 0x0100
	Interface  Access = 0x0200
	Abstract   Access = 0x0400
	Synthetic  Access = 0x1000
	Annotation Access = 0x2000
	Enum       Access = 0x4000
)

// Has reports whether any of the flags is set.
func (a Access) Has(flags Access) bool { return a&flags != 0 }

// Member is a field or a method.
type Member struct {
	Name, Desc Name
	Access     Access
}

// String spells a method m(I)V and a field f:I.
func (m Member) String() string {
	desc := m.Desc.String()
	if desc == "" || desc[0] == '(' {
		return m.Name.String() + desc
	}
	return m.Name.String() + ":" + desc
}

// Class is a class definition, from a class file, a dex file or a platform table.
type Class struct {
	Name       Name
	Super      Name // zero for java.lang.Object, and where it is unknown
	Interfaces []Name
	Fields     []Member
	Methods    []Member
	Access     Access

	// Major and Minor are the class file's version; zero for other origins.
	Major, Minor uint16

	// Opaque says that members may exist which are not listed. If Super is zero
	// too, nothing but the name is known.
	Opaque bool
	// APIStub marks a placeholder that R8 makes for the platform to shadow.
	APIStub bool

	NestHost    Name
	NestMembers []Name
	Permitted   []Name // the subclasses that a sealed class allows
	Annotations []Name // visible at run time, on the class itself

	// Code is the linker's view of the method bodies. Its form may change.
	Code *code.Body
}

// BadClassError says that an entry is there but the runtime cannot define it.
type BadClassError struct {
	Throws string // the simple name of what the runtime throws
	Reason string
	// Interfaces come before the fault in the file, so the JVM loads them first.
	Interfaces []Name
}

func (e *BadClassError) Error() string { return e.Reason }
