// Package code holds what the linker needs to know about method bodies, in one
// form for class files and dex files. Parsers drive a Builder; no bytecode is kept.
//
// Everything here is flat and free of pointers, so that it is cheap for the
// collector and for the cache.
package code

import "github.com/cldoctor/cldoctor/internal/symbol"

// Ref is a symbolic reference. A class reference has only Class, which is never
// an array. For Assign and Receive, Name is the expected class; for Lambda it
// is the method that the lambda implements, if that is known.
type Ref struct{ Class, Name, Desc symbol.Name }

// RefID is a position in a Pool.
type RefID uint32

// Pool holds the distinct references of classes that were parsed together, so
// that the linker resolves each once and not once per class. It grows while its
// Builder is in use: publish those classes only afterwards.
type Pool struct{ Refs []Ref }

// Op is what an instruction does with a Ref.
type Op uint8

// The operations. Their order matters to IsCall and IsField.
const (
	InvokeVirtual Op = iota
	InvokeInterface
	InvokeStatic
	InvokeSpecial // constructors, private methods and super calls
	GetField
	PutField
	GetStatic
	PutStatic
	New
	Cast
	InstanceOf
	Mention // a class constant or an array's element
	Catch   // a handler's type
	Name    // a string constant that may be the name of the class
	Lambda  // a lambda that implements the interface
	Assign  // a value of Class is used where Name is declared
	Receive // a value of Class receives a call through the interface Name
)

// IsCall reports whether the Ref is a method.
func (op Op) IsCall() bool { return op <= InvokeSpecial }

// IsField reports whether the Ref is a field.
func (op Op) IsField() bool { return op >= GetField && op <= PutStatic }

// Mode qualifies a Use.
type Mode uint8

// The modes. Dex does not say what kind of owner a static or special call
// expects, so there it has neither OnInterface nor OnClass.
const (
	OnInterface Mode = 1 << iota // the owner must be an interface
	OnClass                      // the owner must be a class
	ViaHandle                    // named by a method handle, not by an instruction
	Literal                      // a Mention that yields the Class
	Returned                     // an Assign to the result of the method
	OnOwner                      // the receiver is of just the class that the Ref names, which is not the user's own
)

// Use is one way in which a method uses a Ref. Repeats within a method are dropped.
type Use struct {
	Ref  RefID
	Op   Op
	Mode Mode
}

// FlowKind says how an object moves while its static type is hidden.
type FlowKind uint8

// The flows from which casts across loaders and protected access are predicted.
const (
	CastResult   FlowKind = iota // the value of Via is cast to Type
	CastParam                    // parameter Param is cast to Type
	ReturnValue                  // a Type is returned as a wider type
	ReturnResult                 // the value of Via is returned
	PassValue                    // a Type is argument Param of the method Via
	StoreValue                   // a Type is put in the field Via, or in a container that Via yields
	ReceiveValue                 // a Type, which is neither Via's class nor the user's own, is the receiver of Via
)

// Flow is one such move within a method. Via is a member, or a class whose
// instance or method result was obtained by reflection; its Class is zero when
// that class's name is not a constant.
type Flow struct {
	Via    RefID
	Type   symbol.Name
	Method uint16
	Kind   FlowKind
	Param  uint8
}

// Body is the code of one class.
type Body struct {
	Pool  *Pool
	Uses  []Use
	Ends  []uint32 // per method, where its Uses end
	Flows []Flow   // in method order
}

// UsesOf returns the uses of the method at the given position. A nil Body has none.
func (b *Body) UsesOf(method int) []Use {
	if b == nil {
		return nil
	}
	if method == 0 {
		return b.Uses[:b.Ends[0]]
	}
	return b.Uses[b.Ends[method-1]:b.Ends[method]]
}
