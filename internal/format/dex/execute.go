package dex

import (
	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/symbol"
)

var (
	classClass = symbol.Of("java/lang/Class")

	invokeOps = [...]code.Op{code.InvokeVirtual, code.InvokeSpecial, code.InvokeSpecial, code.InvokeStatic, code.InvokeInterface}
	handleOps = [...]code.Op{
		code.PutStatic, code.GetStatic, code.PutField, code.GetField,
		code.InvokeStatic, code.InvokeVirtual, code.InvokeSpecial, code.InvokeSpecial, code.InvokeInterface,
	}
)

const constructorHandle = 6

func (m *interpreter) execute(in instruction) {
	switch op := in.op(); {
	case op <= opConstHigh16:
		m.executeMove(in)
	case op <= opThrow:
		m.executeTyped(in)
	case op <= opIfLast:
		m.targets = m.appendTargets(m.targets[:0], &m.body, m.pc)
		for _, target := range m.targets {
			m.jump(target)
		}
	case op == opArrayGetObject:
		element := m.raw(in.unit(1) & 0xFF)
		if element != null {
			element = code.Value{Type: code.Component(element.Type)}
		}
		m.set(in.aa(), element)
	case in.isField():
		m.executeField(in)
	case in.isInvoke():
		m.executeInvoke(in)
	case op >= opPolymorphic:
		m.executeDynamic(in)
	}
}

func (m *interpreter) executeMove(in instruction) {
	if to, from, isMove := in.move(); isMove {
		m.set(to, m.raw(from))
		return
	}
	switch in.op() {
	case opMoveResultObject:
		m.set(in.aa(), m.result)
	case opMoveException:
		m.set(in.aa(), code.Value{})
	case opReturnObject:
		if m.recording {
			m.builder.Return(m.get(in.aa()), m.returns)
		}
	case opConst4:
		m.setConstant(in.a(), in.b())
	case opConst16, opConstHigh16:
		m.setConstant(in.aa(), in.unit(1))
	case opConst:
		m.setConstant(in.aa(), in.long())
	}
}

func (m *interpreter) setConstant(register, constant uint32) {
	if constant == 0 {
		m.set(register, null)
	} else {
		m.set(register, code.Value{})
	}
}

func (m *interpreter) executeTyped(in instruction) {
	switch in.op() {
	case opConstString:
		m.loadText(in.aa(), in.unit(1))
	case opConstStringJumbo:
		m.loadText(in.aa(), in.long())
	case opConstClass:
		if m.recording {
			m.builder.UseLiteral(m.typeName(in.unit(1)))
		}
		m.set(in.aa(), code.Value{Type: classClass})
	case opCheckCast:
		cast := code.Value{Type: m.typeName(in.unit(1))}
		if m.recording {
			cast = m.builder.Cast(m.get(in.aa()), cast.Type)
		}
		m.set(in.aa(), cast)
	case opInstanceOf:
		m.useType(code.InstanceOf, in)
		m.forgetTested(in.b())
	case opNewInstance:
		m.set(in.aa(), m.useType(code.New, in))
	case opNewArray:
		m.set(in.a(), m.useType(code.Mention, in))
	case opFilledArray, opFilledArrayRange:
		m.result = m.useType(code.Mention, in)
	case opThrow:
		if m.recording {
			m.builder.Throw(m.get(in.aa()))
		}
	}
}

func (m *interpreter) loadText(register, index uint32) {
	if m.set(register, code.Text(index)); !m.recording {
		return
	}
	c := m.cursor(u32(m.item(m.strings, index), 0))
	if length := c.uleb(); length <= code.LongestName {
		m.builder.UseText(c.take(uint64(length)))
	}
}

func (m *interpreter) useType(op code.Op, in instruction) code.Value {
	t := m.typeName(in.unit(1))
	if m.recording {
		m.builder.UseClass(op, t)
	}
	return code.Value{Type: t}
}

// forgetTested makes the object of an instance-of unknown in every register
// that may hold it: ART narrows its type on one branch, and a cast that follows
// cannot fail. It goes by type alone, so that every pass forgets the same.
func (m *interpreter) forgetTested(register uint32) {
	tested := m.raw(register).Type
	if tested == 0 || !m.spend(m.registers/16) {
		return
	}
	for i, v := range m.current {
		if v.Type == tested {
			m.set(uint32(i), code.Value{})
		}
	}
}

func (m *interpreter) executeField(in instruction) {
	const familySize, objectVariant = 7, 2
	family, isObject := (in.op()-opInstanceGet)/familySize, (in.op()-opInstanceGet)%familySize == objectVariant
	op := [...]code.Op{code.GetField, code.PutField, code.GetStatic, code.PutStatic}[family]
	isPut := op == code.PutField || op == code.PutStatic
	if !m.recording && (isPut || !isObject) {
		return
	}
	id, register := m.fieldRef(in.unit(1)), in.aa()
	var receiver, value code.Value
	if in.op() < opStaticGet {
		register, receiver = in.a(), m.get(in.b())
	}
	switch {
	case isPut:
		if isObject {
			value = m.get(register)
		}
		m.builder.Put(op, id, receiver, value)
	case !m.recording:
		m.set(register, code.Value{Type: m.builder.SignatureOf(id).Result.Type})
	default:
		if value = m.builder.Get(op, id, receiver); isObject {
			m.set(register, value)
		}
	}
}

func (m *interpreter) executeInvoke(in instruction) {
	id := m.methodRef(in.unit(1))
	signature := m.builder.SignatureOf(id)
	if !m.recording {
		m.result = code.Value{Type: signature.Result.Type}
		return
	}
	op := invokeOps[(in.op()-opInvoke)%(opInvokeRange-opInvoke)]
	var receiver code.Value
	word := uint32(0)
	if op != code.InvokeStatic {
		if register, given := in.argument(0); given {
			receiver = m.get(register)
		}
		word++
	}
	m.args = m.args[:0]
	for _, param := range signature.Params {
		register, given := in.argument(word)
		if !given {
			break
		}
		var arg code.Value
		if param.Type != 0 {
			arg = m.get(register)
		}
		m.args = append(m.args, arg)
		word += uint32(param.Width)
	}
	m.result = m.builder.Invoke(op, modeOf(op), id, receiver, m.args)
}

func modeOf(op code.Op) code.Mode {
	switch op {
	case code.InvokeVirtual:
		return code.OnClass
	case code.InvokeInterface:
		return code.OnInterface
	}
	return 0
}

// executeDynamic covers the instructions of java.lang.invoke. Their results stay unknown.
func (m *interpreter) executeDynamic(in instruction) {
	m.result = code.Value{}
	if in.op() >= opConstMethodHandle {
		m.set(in.aa(), code.Value{})
	}
	if !m.recording {
		return
	}
	switch in.op() {
	case opPolymorphic, opPolymorphicRange:
		m.builder.Use(code.InvokeVirtual, code.OnClass, m.methodRef(in.unit(1)))
		m.useProto(in.unit(3))
	case opCustom, opCustomRange:
		m.useCallSite(in.unit(1))
	case opConstMethodHandle:
		m.useHandle(in.unit(1))
	case opConstMethodType:
		m.useProto(in.unit(1))
	}
}

func (m *interpreter) useProto(index uint32) *code.Signature {
	signature := m.builder.Signature(m.proto(index))
	if m.spend(len(signature.Params)) {
		for _, class := range signature.Classes() {
			m.builder.UseClass(code.Mention, class)
		}
	}
	return signature
}

// useHandle returns the class whose member the handle names.
func (m *interpreter) useHandle(index uint32) symbol.Name {
	kind, member := m.methodHandle(index)
	if kind >= uint32(len(handleOps)) {
		m.failf("method handle %d is of kind %d", index, kind)
		return 0
	}
	if kind < firstMethodHandleKind {
		m.builder.Use(handleOps[kind], code.ViaHandle, m.fieldRef(member))
		return m.field(member).Class
	}
	owner := m.methodOf(member).Class
	if kind == constructorHandle {
		m.builder.UseClass(code.New, owner)
	}
	m.builder.Use(handleOps[kind], modeOf(handleOps[kind])|code.ViaHandle, m.methodRef(member))
	return owner
}

func (m *interpreter) useCallSite(index uint32) {
	const bootstrapPart, typePart = 1, 3 // part zero is the array's size
	part, isLambda := 0, false
	m.walkCallSite(index, func(kind byte, value uint64) {
		switch kind {
		case valueMethodHandle:
			if owner := m.useHandle(uint32(value)); part == bootstrapPart {
				isLambda = owner.String() == "java/lang/invoke/LambdaMetafactory"
			}
		case valueMethodType:
			if signature := m.useProto(uint32(value)); isLambda && part == typePart {
				m.builder.UseClass(code.Lambda, signature.Result.Type)
			}
		case valueType:
			m.builder.UseClass(code.Mention, m.typeName(uint32(value)))
		}
		part++
	})
}
