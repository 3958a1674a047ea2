package dex

import (
	"math/bits"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/flow"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

const (
	opMoveWide      = 0x04
	opMoveWide16    = 0x06
	opMoveResult    = 0x0A
	opConstWideLast = 0x19
	opArrayLength   = 0x21
	opCompare       = 0x2D
	opIfZero        = 0x38
	opArrayGet      = 0x44
	opArrayGetLast  = 0x4A
	opArrayPutObj   = 0x4D
	opUnary         = 0x7B
	opBinary        = 0x90
	opBinaryInPlace = 0xB0
	opBinaryLit16   = 0xD0
	opBinaryLit8    = 0xD8
	opBinaryLast    = 0xE2
)

// integerOps is indexed by the distance from the first opcode of a family.
var integerOps = map[byte]flow.Op{0: flow.Add, 5: flow.And, 6: flow.Or, 7: flow.Xor}

// Details reads what Parse leaves out of File.Classes[index]. It returns nil for a damaged class.
func (f *File) Details(index int) *flow.Class {
	r := &reader{File: f, budget: budgetFor(f.data)}
	def := r.item(r.classDefs, uint32(index))
	data, c := r.classData(def), &flow.Class{Preset: map[int]flow.Instruction{}}
	var methods []member
	data.each(data.fields, false, func(member) {})
	data.each(data.methods, true, func(m member) { methods = append(methods, m) })
	if values := r.cursor(u32(def, 28)); values.at != 0 {
		for at := range min(values.uleb(), data.fields[0]) {
			first := true
			r.walkValue(&values, 0, func(kind byte, value uint64) {
				if first {
					c.Preset[int(at)], first = r.constant(kind, value), false
				}
			})
		}
	}
	if r.err != nil {
		return nil
	}
	c.Lower = func(at int) *flow.Method {
		l := &lowering{reader: r}
		if r.err = nil; at >= len(methods) || methods[at].code == 0 || !r.readBody(&l.body, methods[at].code) {
			return nil
		}
		return l.lower(methods[at])
	}
	return c
}

func (r *reader) constant(kind byte, value uint64) flow.Instruction {
	const valueInt, widthShift = 0x04, 5
	switch {
	case kind == valueString:
		return flow.StringConstant(r.text(uint32(value)))
	case kind == valueNull, kind == valueBoolean:
		return flow.Instruction{Op: flow.Int, Number: int32(value)}
	case kind&0x1F == valueInt:
		spare := bits.UintSize - 8*(int(kind>>widthShift)+1)
		return flow.Instruction{Op: flow.Int, Number: int32(int(value) << max(spare, 0) >> max(spare, 0))}
	}
	return flow.Instruction{}
}

// lowering keeps the method's registers, and adds one for results and exceptions.
type lowering struct {
	*reader
	*flow.Assembler
	body
	pc int
}

func (l *lowering) lower(method member) *flow.Method {
	l.Assembler = flow.NewAssembler(l.units(), l.registers+1, flow.Register(l.registers))
	l.SetParams(flow.Register(l.registers-l.ins), !model.Access(method.access).Has(model.Static), l.methodAt(method.index).Desc)
	for _, t := range l.tries {
		for _, h := range l.handlersOf(t) {
			handler := flow.Handler{Start: int32(t.start), End: int32(t.end), Target: int32(h.at)}
			if h.class != noIndex {
				handler.Class = typeName(l.typeText(h.class))
			}
			l.Handlers = append(l.Handlers, handler)
		}
	}
	for ; l.pc < l.units() && l.err == nil; l.pc += l.at(l.pc).size() {
		l.At(l.pc)
		l.instruction(l.at(l.pc))
	}
	if l.err != nil {
		return nil
	}
	return l.Finish()
}

func (r *reader) methodAt(index uint32) code.Ref {
	item := r.item(r.methods, index)
	return code.Ref{Class: typeName(r.typeText(u16(item, 0))), Name: symbol.Modified(r.text(u32(item, 4))), Desc: r.protoAt(u16(item, 2))}
}

func (r *reader) protoAt(index uint32) symbol.Name { return symbol.Modified(r.appendProto(nil, index)) }

func (r *reader) fieldAt(index uint32) code.Ref {
	item := r.item(r.fields, index)
	return code.Ref{Class: typeName(r.typeText(u16(item, 0))), Name: symbol.Modified(r.text(u32(item, 4))), Desc: symbol.Modified(r.typeText(u16(item, 2)))}
}

func (l *lowering) instruction(in instruction) {
	a, b, aa := flow.Register(in.a()), flow.Register(in.b()), flow.Register(in.aa())
	if to, from, isMove := in.move(); isMove {
		l.Emit(flow.Instruction{Op: flow.Move, To: flow.Register(to)}, flow.Register(from))
		return
	}
	switch op := in.op(); {
	case op == opMoveWide16:
		l.Emit(flow.Instruction{To: flow.Register(in.unit(1))})
	case op >= opMoveResult && op <= opMoveException:
		l.Emit(flow.Instruction{Op: flow.Move, To: aa}, l.Exception)
	case op == opReturn, op == opReturnObject:
		l.Emit(flow.Instruction{Op: flow.Return, To: flow.None}, aa)
	case in.isReturn():
		l.Emit(flow.Instruction{Op: flow.Return, To: flow.None})
	case op == opConst4:
		l.number(a, int32(int8(in[1])>>4))
	case op == opConst16:
		l.number(aa, int32(int16(in.unit(1))))
	case op == opConst:
		l.number(aa, int32(in.long()))
	case op >= opConstString && op <= opThrow:
		l.typed(in, a, b, aa)
	case in.isGoto():
		l.Jump(flow.Goto, 0, l.pc+in.offset())
	case in.isSwitch():
		l.cases(in)
	case in.isIf() && op < opIfZero:
		l.Jump(flow.If, flow.Test(op-opIf), l.pc+in.offset(), a, b)
	case in.isIf():
		l.Jump(flow.If, flow.Test(op-opIfZero), l.pc+in.offset(), aa)
	case op == opArrayPutObj:
		l.Emit(flow.Instruction{Op: flow.Store, To: flow.None}, flow.Register(in[2]), aa)
	case in.isField():
		l.field(in, a, b, aa)
	case in.isInvoke():
		use, ref := invokeOps[(op-opInvoke)%(opInvokeRange-opInvoke)], l.methodAt(in.unit(1))
		l.UseMember(use, l.Exception, ref, l.arguments(in, ref.Desc, use != code.InvokeStatic)...)
	case op >= opPolymorphic:
		l.dynamic(in)
	case op >= opBinary && op <= opBinaryLast:
		l.arithmetic(in, a, b, aa)
	case op == opMoveWide, op >= opUnary && op < opBinary:
		l.Emit(flow.Instruction{To: a})
	case op > opMoveWide && op <= opConstWideLast, op >= opCompare && op < opIf, op >= opArrayGet && op <= opArrayGetLast:
		l.Emit(flow.Instruction{To: aa})
	}
}

func (l *lowering) number(to flow.Register, n int32) {
	l.Emit(flow.Instruction{Op: flow.Int, To: to, Number: n})
}

func (l *lowering) typed(in instruction, a, b, aa flow.Register) {
	class := func() symbol.Name { return typeName(l.typeText(in.unit(1))) }
	switch op := in.op(); op {
	case opConstString, opConstStringJumbo:
		index := in.unit(1)
		if op == opConstStringJumbo {
			index = in.long()
		}
		text := flow.StringConstant(l.text(index))
		text.To = aa
		l.Emit(text)
	case opConstClass:
		l.LoadClass(aa, class())
	case opCheckCast:
		l.UseClass(code.Cast, aa, class(), aa)
	case opInstanceOf:
		l.UseClass(code.InstanceOf, a, class(), b)
	case opArrayLength:
		l.Emit(flow.Instruction{To: a})
	case opNewInstance:
		l.UseClass(code.New, aa, class())
	case opNewArray:
		l.UseClass(code.Mention, flow.None, class())
		l.Emit(flow.Instruction{Op: flow.Array, To: a}, b)
	case opFilledArray, opFilledArrayRange:
		elements := l.words(in, op == opFilledArrayRange)
		l.UseClass(code.Mention, flow.None, class())
		l.number(l.Exception, int32(len(elements)))
		l.Emit(flow.Instruction{Op: flow.Array, To: l.Exception}, l.Exception)
		l.Emit(flow.Instruction{Op: flow.Store, To: flow.None}, append([]flow.Register{l.Exception}, elements...)...)
	case opThrow:
		l.Emit(flow.Instruction{Op: flow.Throw, To: flow.None}, aa)
	}
}

func (l *lowering) cases(in instruction) {
	if !l.checkTarget(&l.body, l.pc+in.offset()) {
		return
	}
	payload, branch := l.at(l.pc+in.offset()), new(flow.Branch)
	keys, offsets := l.switchCases(payload)
	for i := 0; i < len(offsets) && l.err == nil; i += 4 {
		key := int32(u32(keys, 4)) + int32(i/4)
		if payload.unit(0) == sparsePayload {
			key = int32(u32(keys, 4+i))
		}
		branch.Keys, branch.Targets = append(branch.Keys, key), append(branch.Targets, int32(l.pc)+int32(u32(offsets, i)))
	}
	branch.Targets = append(branch.Targets, int32(l.pc+in.size()))
	l.Emit(flow.Instruction{Op: flow.Switch, To: flow.None, Branch: branch}, flow.Register(in.aa()))
}

func (l *lowering) field(in instruction, a, b, aa flow.Register) {
	const familySize = 7
	switch ref := l.fieldAt(in.unit(1)); (in.op() - opInstanceGet) / familySize {
	case 0:
		l.UseMember(code.GetField, a, ref, b)
	case 1:
		l.UseMember(code.PutField, flow.None, ref, b, a)
	case 2:
		l.UseMember(code.GetStatic, aa, ref)
	default:
		l.UseMember(code.PutStatic, flow.None, ref, aa)
	}
}

func (l *lowering) arithmetic(in instruction, a, b, aa flow.Register) {
	switch op := in.op(); {
	case op < opBinaryInPlace:
		l.Emit(flow.Instruction{Op: integerOps[op-opBinary], To: aa}, flow.Register(in[2]), flow.Register(in[3]))
	case op < opBinaryLit16:
		l.Emit(flow.Instruction{Op: integerOps[op-opBinaryInPlace], To: a}, a, b)
	case op < opBinaryLit8:
		l.number(l.Exception, int32(int16(in.unit(1))))
		l.Emit(flow.Instruction{Op: integerOps[op-opBinaryLit16], To: a}, b, l.Exception)
	default:
		l.number(l.Exception, int32(int8(in[3])))
		l.Emit(flow.Instruction{Op: integerOps[op-opBinaryLit8], To: aa}, flow.Register(in[2]), l.Exception)
	}
}

// words returns the registers that an instruction lists.
func (l *lowering) words(in instruction, isRange bool) (registers []flow.Register) {
	const mostListed = 5
	for n := range in.aa() {
		switch {
		case isRange:
			registers = append(registers, flow.Register(in.unit(2)+n))
		case n >= min(in.b(), mostListed):
			return registers
		case n == mostListed-1:
			registers = append(registers, flow.Register(in.a()))
		default:
			registers = append(registers, flow.Register(in.unit(2)>>(4*n)&0xF))
		}
	}
	return registers
}

// arguments returns one register for each argument, whatever its width.
func (l *lowering) arguments(in instruction, desc symbol.Name, hasReceiver bool) (args []flow.Register) {
	words := l.words(in, in.op() >= opInvokeRange && in.op() != opCustom)
	params := code.ParseDescriptor(desc.String()).Params
	if hasReceiver {
		params = append([]code.Slot{{Width: 1}}, params...)
	}
	for _, param := range params {
		if len(words) < max(int(param.Width), 1) {
			l.failf("a call of %s lists too few registers", desc)
			break
		}
		args, words = append(args, words[0]), words[param.Width:]
	}
	return args
}

// dynamic covers the instructions of java.lang.invoke.
func (l *lowering) dynamic(in instruction) {
	const namePart, typePart, bodyPart = 2, 3, 5 // part zero is the array's size
	if in.op() >= opConstMethodHandle {
		l.Emit(flow.Instruction{To: flow.Register(in.aa())})
		return
	}
	made, part := flow.Instruction{To: l.Exception}, 0
	var args []flow.Register
	if in.op() >= opCustom {
		l.walkCallSite(in.unit(1), func(kind byte, value uint64) {
			switch {
			case part == namePart && kind == valueString:
				made.Ref.Name = symbol.Modified(l.text(uint32(value)))
			case part == typePart && kind == valueMethodType:
				desc := l.protoAt(uint32(value))
				made.Ref.Class, args = code.ParseDescriptor(desc.String()).Result.Type, l.arguments(in, desc, false)
			case part == bodyPart && kind == valueMethodHandle:
				if kind, index := l.methodHandle(uint32(value)); kind >= firstMethodHandleKind && kind < uint32(len(handleOps)) {
					made.Op, made.Body = flow.Lambda, &flow.Handle{Use: handleOps[kind], Ref: l.methodAt(index)}
				}
			}
			part++
		})
	}
	l.Emit(made, args...)
}
