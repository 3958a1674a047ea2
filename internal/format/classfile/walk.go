package classfile

import (
	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// walk reports a method's instructions to the builder in one pass, tracking
// operand types as the type-checking verifier does. An old class file has no
// frames: there the types are those of the path that falls through.
func (p *Parser) walk(class *model.Class, method model.Member, attribute []byte) {
	m, in := &p.method, cursor{rest: attribute}
	in.u2()
	m.begin(class, method, p.builder.Signature(method.Desc), in.u2())
	m.code = in.bytes(in.u4())
	p.readHandlers(in.bytes(handlerSize * in.u2()))
	p.attributes(&in, func(name, body []byte) {
		if string(name) == "StackMapTable" && len(m.frames) == 0 {
			p.readFrames(class, body)
		}
	})
	if in.short || len(m.code) > 0xFFFF {
		p.fail("bad Code attribute in method %s", method)
		return
	}
	frames := m.frames
	for at := 0; at < len(m.code); {
		if len(frames) > 0 && frames[0].offset <= at {
			p.flowInto(frames[0])
			m.enter(frames[0])
			frames = frames[1:]
		}
		op := opcodes[m.code[at]]
		size := int(op.size)
		if size > len(m.code)-at {
			size = 0
		} else if op.behaviour == special {
			size = p.step(at, size)
		} else {
			m.drop(int(op.pop))
			m.pushSlots(code.Value{}, op.push)
			if op.behaviour == branches {
				p.jump(at + s2(m.code[at+1:]))
			} else if op.behaviour == exits {
				m.forget()
			}
		}
		if size == 0 {
			p.fail("bad instruction %d at offset %d of method %s", m.code[at], at, method)
			return
		}
		at += size
	}
}

// step performs a special instruction and returns its size; zero if it is cut off.
func (p *Parser) step(at, size int) int {
	m := &p.method
	op, operands := int(m.code[at]), m.code[at+1:]
	switch op {
	case opAload0, opAload0 + 1, opAload0 + 2, opAload3:
		m.load(op - opAload0)
	case opAstore0, opAstore0 + 1, opAstore0 + 2, opAstore3:
		m.store(op - opAstore0)
	case opAconstNull:
		m.push(code.Null)
	case opAload:
		m.load(int(operands[0]))
	case opAstore:
		m.store(int(operands[0]))
	case opWide:
		return m.wide(operands)
	case opAaload:
		m.drop(1)
		m.push(code.Value{Type: code.Component(m.pop().Type)})
	case opDup, opDup + 1, opDup + 2, opDup + 3, opDup + 4, opDup2X2:
		m.duplicate((op-opDup)/3+1, (op-opDup)%3)
	case opSwap:
		m.duplicate(1, 1)
		m.drop(1)
	case opLdc:
		m.push(p.loadConstant(int(operands[0])))
	case opLdcW:
		m.push(p.loadConstant(u2(operands)))
	case opLdc2W:
		m.pushSlots(code.Value{}, 2)
	case opInvokevirtual, opInvokespecial, opInvokestatic, opInvokeinterface:
		p.invoke(invokeOps[op-opInvokevirtual], u2(operands))
	case opInvokedynamic:
		p.invokeDynamic(u2(operands))
	case opGetstatic, opPutstatic, opGetfield, opPutfield:
		p.access(op, u2(operands))
	case opNew, opAnewarray, opMultianewarray, opCheckcast, opInstanceof:
		p.useClass(op, operands)
	default:
		size = p.leave(op, at, size)
		m.forget()
	}
	return size
}

// leave performs an instruction after which control does not go on to the next.
func (p *Parser) leave(op, at, size int) int {
	m := &p.method
	switch op {
	case opAreturn:
		p.builder.Return(m.pop(), m.result)
	case opAthrow:
		p.builder.Throw(m.pop())
	case opGoto:
		p.jump(at + s2(m.code[at+1:]))
	case opGotoW:
		p.jump(at + s4(m.code[at+1:]))
	case opTableswitch, opLookupswitch:
		m.drop(1)
		return eachCase(m.code, at, func(_, target int, _ bool) { p.jump(target) })
	}
	return size
}

// eachCase visits the cases of a switch and then its default. It returns the instruction's size; zero if it is cut off.
func eachCase(bytecode []byte, at int, visit func(key, target int, isDefault bool)) int {
	op, header := bytecode[at], (at+4)&^3
	if header+8 > len(bytecode) || op == opTableswitch && header+12 > len(bytecode) {
		return 0
	}
	// Each case ends with its offset; a lookupswitch puts the key in front of it.
	first, stride, cases := header+8, 8, s4(bytecode[header+4:])
	if op == opTableswitch {
		first, stride, cases = header+12, 4, s4(bytecode[header+8:])-cases+1
	}
	if cases < 0 || cases > (len(bytecode)-first)/stride {
		return 0
	}
	for i := range cases {
		key := s4(bytecode[first+i*stride:])
		if op == opTableswitch {
			key = s4(bytecode[header+4:]) + i
		}
		visit(key, at+s4(bytecode[first+(i+1)*stride-4:]), false)
	}
	visit(0, at+s4(bytecode[header:]), true)
	return first + cases*stride - at
}

func (m *methodState) wide(operands []byte) int {
	switch op := int(operands[0]); {
	case op == opIinc && len(operands) >= 5:
		return 6
	case op == opAload:
		m.load(u2(operands[1:]))
	case op == opAstore:
		m.store(u2(operands[1:]))
	case op == opRet:
		m.forget()
	case op >= opIload && op < opAload, op >= opIstore && op < opAstore:
		m.drop(int(opcodes[op].pop))
		m.pushSlots(code.Value{}, opcodes[op].push)
	default:
		return 0
	}
	return 4
}

var invokeOps = [...]code.Op{code.InvokeVirtual, code.InvokeSpecial, code.InvokeStatic, code.InvokeInterface}

func (p *Parser) invoke(op code.Op, index int) {
	m := &p.method
	id, mode := p.member(op, index, p.builder)
	sig := p.builder.SignatureOf(id)
	args := m.popArgs(sig)
	var receiver code.Value
	if op != code.InvokeStatic {
		receiver = m.pop()
	}
	m.pushSlots(p.builder.Invoke(op, mode, id, receiver, args), sig.Result.Width)
}

func (m *methodState) popArgs(sig *code.Signature) []code.Value {
	const mostParams = 255
	params := sig.Params[:min(len(sig.Params), mostParams)]
	if m.args == nil {
		m.args = make([]code.Value, mostParams)
	}
	for i := len(params) - 1; i >= 0; i-- {
		m.args[i] = m.popSlots(params[i].Width)
	}
	return m.args[:len(params)]
}

func (p *Parser) access(op, index int) {
	m, b := &p.method, p.builder
	id, _ := p.member(code.GetField, index, b)
	width := b.SignatureOf(id).Result.Width
	switch op {
	case opGetstatic:
		m.pushSlots(b.Get(code.GetStatic, id, code.Value{}), width)
	case opGetfield:
		m.pushSlots(b.Get(code.GetField, id, m.pop()), width)
	case opPutstatic:
		b.Put(code.PutStatic, id, code.Value{}, m.popSlots(width))
	case opPutfield:
		v := m.popSlots(width)
		b.Put(code.PutField, id, m.pop(), v)
	}
}

func (p *Parser) useClass(op int, operands []byte) {
	m, b := &p.method, p.builder
	class := p.class(u2(operands))
	switch op {
	case opNew:
		b.UseClass(code.New, class)
		m.push(code.Value{Type: class})
	case opCheckcast:
		m.push(b.Cast(m.pop(), class))
	case opInstanceof:
		if m.pop() != code.Null {
			b.UseClass(code.InstanceOf, class)
		}
		m.push(code.Value{})
	case opAnewarray:
		b.UseClass(code.Mention, class)
		m.drop(1)
		m.push(code.Value{Type: arrayOf(class)})
	case opMultianewarray:
		b.UseClass(code.Mention, class)
		m.drop(int(operands[2]))
		m.push(code.Value{Type: class})
	}
}

func arrayOf(component symbol.Name) symbol.Name {
	if code.IsArray(component) {
		return symbol.Of("[" + component.String())
	}
	return symbol.Of("[L" + component.String() + ";")
}
