package code

import (
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/symbol"
)

// Value is what a parser knows about a stack slot or a register. The zero Value
// is unknown, null or primitive, and nothing is ever concluded from it.
type Value struct {
	Type   symbol.Name
	origin origin
}

// origin is a tag in the top bits above a RefID, a parameter or a constant's index.
type origin uint32

const (
	fromRef origin = (iota + 1) << 29
	fromParam
	fromText
	fromContainer // a platform method's result, on an object that the Ref yields
	fromNull
	originTags = origin(7 << 29)
)

func (o origin) tag() origin   { return o & originTags }
func (o origin) index() uint32 { return uint32(o &^ originTags) }
func (o origin) isRef() bool   { return o.tag() == fromRef || o.tag() == fromContainer }

var (
	objectClass = symbol.Of("java/lang/Object")
	stringClass = symbol.Of("java/lang/String")
	classClass  = symbol.Of("java/lang/Class")
	throwable   = symbol.Of("java/lang/Throwable")
	forName     = symbol.Of("forName")
	loadClass   = symbol.Of("loadClass")
	constructor = symbol.Of("<init>")
)

// Null is the null constant, which the JVM casts and tests without loading a class.
var Null = Value{origin: fromNull}

// Param is the value of a method's parameter, counted from zero without the receiver.
func Param(index int, t symbol.Name) Value { return Value{t, fromParam | origin(index)} }

// Text is a string constant, which Builder.Constant reads if it is ever needed.
func Text(index uint32) Value { return Value{stringClass, fromText | origin(index)&^originTags} }

// Builder turns the instructions of classes into Bodies that share one Pool. A
// parser reports each method's instructions, calls EndMethod for every method,
// with code or without, and then EndClass. It is for one goroutine.
type Builder struct {
	// Constant returns the string constant behind a Text value.
	Constant func(index uint32) string

	// Subclass is the current class, if its verifier needs the receivers of protected members.
	Subclass symbol.Name

	pool *Pool
	*tables

	earlierUses uint32 // of finished classes
	methodStart uint32

	kept struct {
		bodies Slab[Body]
		uses   Slab[Use]
		ends   Slab[uint32]
		flows  Slab[Flow]
	}
}

// EndMethod closes the current method.
func (b *Builder) EndMethod() {
	b.ends = append(b.ends, uint32(len(b.uses)))
	b.methodStart = b.earlierUses + uint32(len(b.uses))
}

// EndClass returns the methods closed since the last call; nil if they use
// nothing. Call it after a faulty class too, to discard what that left.
func (b *Builder) EndClass() *Body {
	var body *Body
	if len(b.uses) > 0 {
		body = &b.kept.bodies.Copy(Body{b.pool, b.kept.uses.Copy(b.uses...), b.kept.ends.Copy(b.ends...), b.kept.flows.Copy(b.flows...)})[0]
	}
	b.earlierUses += uint32(len(b.uses))
	b.methodStart = b.earlierUses
	b.uses, b.ends, b.flows = b.uses[:0], b.ends[:0], b.flows[:0]
	return body
}

// Use records a use whose operands are unknown, such as a method handle's. A
// member of an array counts as a Mention of its element class.
func (b *Builder) Use(op Op, mode Mode, id RefID) {
	use := Use{id, op, mode}
	state := &b.states[id]
	if state.lastUse > b.methodStart && b.uses[state.lastUse-1-b.earlierUses] == use {
		return
	}
	if state.array {
		b.UseClass(Mention, state.Class)
		return
	}
	b.uses = append(b.uses, use)
	state.lastUse = b.earlierUses + uint32(len(b.uses))
}

// UseClass records New, InstanceOf, Mention, Catch or Lambda of a class or array type.
func (b *Builder) UseClass(op Op, t symbol.Name) {
	if class := Element(t); class != 0 && class != objectClass && class != stringClass {
		b.Use(op, 0, b.Ref(Ref{Class: class}))
	}
}

// UseLiteral records a class constant that an instruction loads. In dex it may be a primitive's, which is zero.
func (b *Builder) UseLiteral(t symbol.Name) {
	if t == 0 || IsArray(t) || t == objectClass || t == stringClass {
		b.UseClass(Mention, t)
	} else {
		b.Use(Mention, Literal, b.Ref(Ref{Class: t}))
	}
}

// UseText records a string constant, if it may be the name of a class.
func (b *Builder) UseText(text []byte) {
	if LooksLikeClass(text) {
		b.Use(Name, 0, b.Ref(Ref{Class: symbol.Class(string(text))}))
	}
}

// Assign records that the verifier checks v against the expected type.
func (b *Builder) Assign(v Value, expected symbol.Name) {
	if v.Type != expected && v.Type != 0 && expected != 0 && expected != objectClass {
		b.subtype(Assign, 0, v.Type, expected)
	}
}

func (b *Builder) subtype(op Op, mode Mode, actual, expected symbol.Name) {
	for IsArray(actual) && IsArray(expected) {
		actual, expected = Component(actual), Component(expected)
	}
	// An Object says nothing: verifiers fall back to it where interface types meet.
	if actual == expected || actual == 0 || expected == 0 || actual == objectClass || expected == objectClass ||
		IsArray(actual) || IsArray(expected) || isCore(actual) && isCore(expected) {
		return
	}
	b.Use(op, mode, b.Ref(Ref{Class: actual, Name: expected}))
}

// Invoke records a call and returns its result. There is one argument per
// parameter, whatever its width. A static call has the zero receiver.
func (b *Builder) Invoke(op Op, mode Mode, id RefID, receiver Value, args []Value) Value {
	b.Use(op, mode|b.receive(id, receiver), id)
	ref, core, sig := b.states[id].Ref, b.states[id].core, b.SignatureOf(id)
	switch {
	case receiver.Type == ref.Class || receiver.Type == 0 || ref.Name == constructor:
	case op == InvokeInterface:
		b.subtype(Receive, 0, receiver.Type, ref.Class)
	default:
		b.Assign(receiver, ref.Class)
	}
	for i, arg := range args[:min(len(args), len(sig.Params))] {
		expected := sig.Params[i].Type
		if arg.Type == expected || arg.Type == 0 {
			continue
		}
		b.Assign(arg, expected)
		switch {
		case !hides(expected, arg):
		case !core:
			b.flow(PassValue, arg.Type, id, i)
		case receiver.origin.isRef():
			b.flow(StoreValue, arg.Type, RefID(receiver.origin.index()), 0)
		}
	}
	result := Value{sig.Result.Type, fromRef | origin(id)}
	if result.Type == classClass && (ref.Name == loadClass || ref.Name == forName && ref.Class == classClass) {
		result.origin = fromRef | origin(b.reflect(args))
	} else if core && receiver.origin.isRef() {
		result.origin = fromContainer | origin(receiver.origin.index())
	}
	return result
}

// receive records the receiver of a member that may be inherited. The usual one takes only a Mode.
func (b *Builder) receive(id RefID, receiver Value) Mode {
	switch owner := b.states[id].Class; {
	case b.Subclass == 0 || receiver.Type == 0 || receiver.Type == b.Subclass || owner == b.Subclass:
	case receiver.Type == owner:
		return OnOwner
	case owner != objectClass && !IsArray(receiver.Type):
		b.flow(ReceiveValue, receiver.Type, id, 0)
	}
	return 0
}

// reflect returns the class reference that a by-name lookup stands for.
func (b *Builder) reflect(args []Value) RefID {
	if len(args) == 0 || args[0].origin.tag() != fromText {
		return b.Ref(Ref{})
	}
	class := Element(symbol.Class(b.Constant(args[0].origin.index())))
	id := b.Ref(Ref{Class: class})
	if class != 0 {
		b.Use(Name, 0, id)
	}
	return id
}

// Get records a field read and returns its value.
func (b *Builder) Get(op Op, id RefID, receiver Value) Value {
	b.Use(op, b.receive(id, receiver), id)
	b.Assign(receiver, b.states[id].Class)
	return Value{b.SignatureOf(id).Result.Type, fromRef | origin(id)}
}

// Put records a field write.
func (b *Builder) Put(op Op, id RefID, receiver, v Value) {
	expected := b.Get(op, id, receiver).Type
	b.Assign(v, expected)
	if hides(expected, v) {
		b.flow(StoreValue, v.Type, id, 0)
	}
}

// Cast records a checked cast and returns its result.
func (b *Builder) Cast(v Value, t symbol.Name) Value {
	if v == Null {
		return v
	}
	b.UseClass(Cast, t)
	switch {
	case v.Type == 0 || isCore(t) || IsArray(t):
	case v.origin.isRef():
		b.flow(CastResult, t, RefID(v.origin.index()), 0)
	case v.origin.tag() == fromParam:
		b.flow(CastParam, t, 0, int(v.origin.index()))
	}
	return Value{t, v.origin}
}

// Return records the return of a reference from a method with the declared result.
func (b *Builder) Return(v Value, declared symbol.Name) {
	b.subtype(Assign, Returned, v.Type, declared)
	if hides(declared, v) {
		b.flow(ReturnValue, v.Type, 0, 0)
	} else if v.Type == objectClass && v.origin.isRef() {
		b.flow(ReturnResult, 0, RefID(v.origin.index()), 0)
	}
}

// Throw records that v is thrown.
func (b *Builder) Throw(v Value) { b.Assign(v, throwable) }

func (b *Builder) flow(kind FlowKind, t symbol.Name, via RefID, param int) {
	flow := Flow{via, t, uint16(len(b.ends)), kind, uint8(param)}
	// Repeats lie close together, and one that is missed does no harm.
	const lookBack = 8
	if !slices.Contains(b.flows[max(0, len(b.flows)-lookBack):], flow) {
		b.flows = append(b.flows, flow)
	}
}

// hides reports whether v, of a class that two loaders could define, passes as another type.
func hides(declared symbol.Name, v Value) bool {
	return v.Type != declared && v.Type != 0 && !isCore(v.Type) && !IsArray(v.Type)
}

func isCore(class symbol.Name) bool { return strings.HasPrefix(class.String(), "java/") }
