package classgen

import "strings"

// Op is a piece of a method body. Those in this file are single instructions,
// which leave the operand stack to the caller; statements.go has whole statements.
type Op func(*assembler)

// Dispatch is the instruction and the kind of reference that call a method.
type Dispatch int

// The ways to call a method. Those that end in Interface use an InterfaceMethodref.
const (
	Virtual Dispatch = iota
	Special
	OnClass // invokestatic
	ViaInterface
	SpecialInterface
	OnInterface // invokestatic
)

// Opcodes for FieldOp.
const (
	GetStatic = 0xB2
	PutStatic = 0xB3
	GetField  = 0xB4
	PutField  = 0xB5
)

// Raw emits bytes as they are.
func Raw(code ...byte) Op { return func(a *assembler) { a.emit(code...) } }

// Seq joins ops into one.
func Seq(ops ...Op) Op {
	return func(a *assembler) {
		for _, op := range ops {
			op(a)
		}
	}
}

// Null pushes null.
func Null() Op { return Raw(0x01) }

// Pop drops a value of one slot.
func Pop() Op { return Raw(0x57) }

// Dup copies a value of one slot.
func Dup() Op { return Raw(0x59) }

// Load pushes the reference in a local variable. Local 0 is this, or the first parameter.
func Load(local byte) Op { return Raw(0x19, local) }

// Store pops a reference into a local variable, which a Try that follows forgets.
func Store(local byte) Op { return Raw(0x3A, local) }

// String pushes a string constant.
func String(text string) Op {
	return func(a *assembler) { a.indexed(0x13, a.pool.entry(tagString, a.pool.utf8(text))) }
}

// ClassLiteral pushes name.class.
func ClassLiteral(name string) Op { return classOp(0x13, name) }

// Allocate is the instruction new, without the call of a constructor.
func Allocate(name string) Op { return classOp(0xBB, name) }

// Cast is checkcast of the value on top.
func Cast(name string) Op { return classOp(0xC0, name) }

// InstanceOf replaces the value on top with whether it is an instance of the class.
func InstanceOf(name string) Op { return classOp(0xC1, name) }

func classOp(opcode byte, name string) Op {
	return func(a *assembler) { a.indexed(opcode, a.pool.class(name)) }
}

// FieldOp is GetStatic, PutStatic, GetField or PutField.
func FieldOp(opcode byte, owner, name, descriptor string) Op {
	return func(a *assembler) { a.indexed(opcode, a.pool.member(tagField, owner, name, descriptor)) }
}

// Invoke calls a method with the receiver and the arguments that are on the stack.
func Invoke(dispatch Dispatch, owner, name, descriptor string) Op {
	return func(a *assembler) {
		opcodes := [...]byte{0xB6, 0xB7, 0xB8, 0xB9, 0xB7, 0xB8}
		tag := byte(tagMethod)
		if dispatch >= ViaInterface {
			tag = tagInterfaceMethod
		}
		a.indexed(opcodes[dispatch], a.pool.member(tag, owner, name, descriptor))
		if dispatch == ViaInterface {
			a.emit(byte(1+parameterSlots(descriptor)), 0)
		}
	}
}

// Runnable pushes the method reference owner::name, of a static method ()V, as a Runnable.
func Runnable(owner, name string) Op {
	return func(a *assembler) {
		const metafactory = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;" +
			"Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite;"
		p := a.pool
		run := p.entry(tagMethodType, p.utf8("()V"))
		factory := p.staticHandle("java/lang/invoke/LambdaMetafactory", "metafactory", metafactory)
		bootstrap := p.bootstrap(factory, run, p.staticHandle(owner, name, "()V"), run)
		a.indexed(0xBA, p.entry(tagInvokeDynamic, bootstrap, p.nameAndType("run", "()Ljava/lang/Runnable;")))
		a.emit(0, 0)
	}
}

// Return ends the method with the value on top, if it returns one.
func Return() Op {
	return func(a *assembler) {
		_, result := splitDescriptor(a.descriptor)
		a.emit(kindOf(result).returns)
		a.ended = true
	}
}

// Throw ends the method by throwing the value on top.
func Throw() Op {
	return func(a *assembler) {
		a.emit(0xBF)
		a.ended = true
	}
}

// valueKind has the instructions that handle the values of a type.
type valueKind struct {
	zero, drop []byte
	returns    byte
	slots      int
}

func kindOf(descriptor string) valueKind {
	switch descriptor[0] {
	case 'V':
		return valueKind{returns: 0xB1}
	case 'L', '[':
		return valueKind{[]byte{0x01}, []byte{0x57}, 0xB0, 1}
	case 'J':
		return valueKind{[]byte{0x09}, []byte{0x58}, 0xAD, 2}
	case 'F':
		return valueKind{[]byte{0x0B}, []byte{0x57}, 0xAE, 1}
	case 'D':
		return valueKind{[]byte{0x0E}, []byte{0x58}, 0xAF, 2}
	default:
		return valueKind{[]byte{0x03}, []byte{0x57}, 0xAC, 1}
	}
}

func splitDescriptor(descriptor string) (parameters []string, result string) {
	rest, result, _ := strings.Cut(descriptor[1:], ")")
	for rest != "" {
		end := len(rest) - len(strings.TrimLeft(rest, "["))
		if rest[end] == 'L' {
			end = strings.IndexByte(rest, ';')
		}
		parameters, rest = append(parameters, rest[:end+1]), rest[end+1:]
	}
	return parameters, result
}

func parameterSlots(descriptor string) int {
	parameters, _ := splitDescriptor(descriptor)
	slots := 0
	for _, parameter := range parameters {
		slots += kindOf(parameter).slots
	}
	return slots
}
