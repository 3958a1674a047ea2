// Package flow is the control flow of single methods, in one form for class files
// and dex. A scan keeps only flat summaries; a class is read again into this form
// when a verdict depends on it.
package flow

import (
	"slices"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/symbol"
)

// Register holds one value; of a long or a double, the first half.
type Register int32

// None is the result of an instruction that has none.
const None Register = -1

// Op is what an instruction does.
type Op uint8

// The operations.
const (
	Unknown Op = iota // yields a value about which nothing is known
	Move
	Int     // yields Number; null is zero
	Text    // yields the string Ref.Name
	Literal // yields the class Ref.Class
	And
	Or
	Xor
	Add
	Subtract
	Link   // does Use with Ref; the receiver is the first argument, and a stored value the last
	Lambda // yields an object of the interface Ref.Class, whose method Ref.Name runs Body
	Array  // yields an array of references, of the given length
	Store  // puts its further arguments in the array that is its first
	If     // goes to Targets[0] if its argument relates by Test to the second, or else to zero
	Goto
	Switch // goes to the target of the matching key, or else to the last target
	Return
	Throw
	Stop // ends a subroutine, whose callers go on by themselves
)

// Test is a comparison, in the order that both instruction sets use.
type Test uint8

// The comparisons. Either cannot be decided.
const (
	Equal Test = iota
	NotEqual
	Less
	NotLess
	Greater
	NotGreater
	Either
)

// Holds compares two numbers.
func (t Test) Holds(a, b int32) bool {
	return [...]bool{a == b, a != b, a < b, a >= b, a > b, a <= b}[t]
}

// Instruction is one step. Targets are positions in Method.Code.
type Instruction struct {
	Op      Op
	Use     code.Op
	Test    Test
	To      Register
	Number  int32
	Ref     code.Ref
	Args    []Register
	*Branch // of If, Goto and Switch
	Body    *Handle
}

// Branch is where an instruction can go.
type Branch struct{ Targets, Keys []int32 }

// Handle is the method that a lambda runs.
type Handle struct {
	Use code.Op
	Ref code.Ref
}

// Continues reports whether the next instruction can follow.
func (in *Instruction) Continues() bool { return in.Op <= If }

// Handler catches what the instructions from Start up to End throw. Class is zero for every throwable.
type Handler struct {
	Start, End, Target int32
	Class              symbol.Name
}

// Method is the body of a method.
type Method struct {
	Code []Instruction
	// Handlers are in the order in which the runtime tries them.
	Handlers  []Handler
	Registers int
	// Params has the receiver, if any, and then one register for each parameter.
	Params []Register
	// Exception is where a handler finds what it has caught.
	Exception Register
	// OnlyGoesForward says that it has neither loops nor handlers.
	OnlyGoesForward bool

	// Starts has the first instruction of each block, and then the end of the code.
	Starts []int32
	blocks []int32
}

// Block returns the block that holds an instruction.
func (m *Method) Block(at int32) int32 { return m.blocks[at] }

// Blocks returns how many blocks there are.
func (m *Method) Blocks() int { return len(m.Starts) - 1 }

// IsOneOfManyCases reports whether an instruction's block is a case of a switch that has several more.
func (m *Method) IsOneOfManyCases(at int32) bool {
	const many = 4
	return slices.ContainsFunc(m.Code, func(in Instruction) bool {
		return in.Op == Switch && len(in.Keys) >= many && slices.Contains(in.Targets[:len(in.Keys)], m.Starts[m.Block(at)])
	})
}
