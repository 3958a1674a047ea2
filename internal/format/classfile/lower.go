package classfile

import (
	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/flow"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// lowering gives each local and each slot of the operand stack a register.
type lowering struct {
	*details
	*flow.Assembler
	bytecode []byte
	// top is the first free slot, and tops has it for each offset that a jump leads to.
	top  flow.Register
	tops map[int]flow.Register
	args []flow.Register
}

var integerOps = [256]flow.Op{opIadd: flow.Add, opIsub: flow.Subtract, opIand: flow.And, opIor: flow.Or, opIxor: flow.Xor}

func (d *details) lower(method int) *flow.Method {
	if method >= len(d.methods) {
		return nil
	}
	info := d.methods[method]
	in := cursor{rest: info.code}
	stack, locals := in.u2(), in.u2()
	bytecode := in.bytes(in.u4())
	table := in.bytes(handlerSize * in.u2())
	if d.err = nil; in.short {
		return nil
	}
	bottom := flow.Register(locals)
	// A swap takes one slot more than the stack has.
	l := &lowering{d, flow.NewAssembler(len(bytecode), locals+stack+1, bottom), bytecode, bottom, map[int]flow.Register{}, make([]flow.Register, 0, 8)}
	l.SetParams(0, !info.access.Has(model.Static), d.name(info.desc))
	for ; len(table) > 0; table = table[handlerSize:] {
		h := flow.Handler{Start: int32(u2(table)), End: int32(u2(table[2:])), Target: int32(u2(table[4:]))}
		if index := u2(table[6:]); index != 0 {
			h.Class = d.class(index)
		}
		l.Handlers, l.tops[int(h.Target)] = append(l.Handlers, h), bottom+1
	}
	for at := 0; at < len(bytecode); {
		if top, jumpedTo := l.tops[at]; jumpedTo {
			l.top = top
		}
		l.At(at)
		size := int(opcodes[bytecode[at]].size)
		if size == 0 || size > len(bytecode)-at {
			return nil
		}
		if size = l.instruction(at, size); size == 0 || d.err != nil {
			return nil
		}
		at += size
	}
	return l.Finish()
}

func (l *lowering) push(width int) flow.Register {
	if width == 0 {
		return flow.None
	}
	l.top += flow.Register(width)
	return l.top - flow.Register(width)
}

func (l *lowering) pop(width int) flow.Register {
	l.top -= flow.Register(width)
	return l.top
}

func (l *lowering) move(to, from flow.Register) {
	l.Emit(flow.Instruction{Op: flow.Move, To: to}, from)
}

func (l *lowering) number(n int) {
	l.Emit(flow.Instruction{Op: flow.Int, To: l.push(1), Number: int32(n)})
}

func (l *lowering) jump(op flow.Op, test flow.Test, target int, args ...flow.Register) {
	l.tops[target] = l.top
	l.Jump(op, test, target, args...)
}

// instruction lowers one, and returns its size; zero if it is cut off.
func (l *lowering) instruction(at, size int) int {
	op, operands := int(l.bytecode[at]), l.bytecode[at+1:]
	switch {
	case op == opAconstNull:
		l.number(0)
	case op >= opIconstM1 && op <= opIconst5:
		l.number(op - opIconstM1 - 1)
	case op == opBipush:
		l.number(int(int8(operands[0])))
	case op == opSipush:
		l.number(s2(operands))
	case op == opLdc:
		l.loadConstant(int(operands[0]), 1)
	case op == opLdcW || op == opLdc2W:
		l.loadConstant(u2(operands), op-opLdcW+1)
	case op >= opIload && op <= opAload, op >= opIstore && op <= opAstore, op == opIinc, op == opRet:
		l.local(op, int(operands[0]))
	case op >= opIload0 && op <= opAload3:
		l.local(opIload+(op-opIload0)/4, (op-opIload0)%4)
	case op >= opIstore0 && op <= opAstore3:
		l.local(opIstore+(op-opIstore0)/4, (op-opIstore0)%4)
	case op == opWide:
		if l.local(int(operands[0]), u2(operands[1:])); operands[0] == opIinc {
			return size + 2
		}
	case op == opAaload:
		l.pop(2)
		l.Emit(flow.Instruction{To: l.push(1)})
	case op == opAastore:
		array := l.pop(3)
		l.Emit(flow.Instruction{Op: flow.Store, To: flow.None}, array, array+2)
	case op >= opDup && op <= opDup2X2:
		l.duplicate(flow.Register((op-opDup)/3+1), flow.Register((op-opDup)%3))
	case op == opSwap:
		l.duplicate(1, 1)
		l.pop(1)
	case integerOps[op] != 0:
		first := l.pop(2)
		l.Emit(flow.Instruction{Op: integerOps[op], To: l.push(1)}, first, first+1)
	case op >= opGetstatic && op <= opInvokeinterface:
		l.useMember(op, l.reference(u2(operands)))
	case op == opInvokedynamic:
		l.invokeDynamic(u2(operands))
	case op == opNew, op == opAnewarray, op == opMultianewarray, op == opCheckcast, op == opInstanceof:
		l.useClass(op, operands)
	case opcodes[op].behaviour == plain:
		l.pop(int(opcodes[op].pop))
		if to := l.push(int(opcodes[op].push)); to != flow.None {
			l.Emit(flow.Instruction{To: to})
		}
	default:
		return l.transfer(op, at, size)
	}
	return size
}

func (l *lowering) local(op, index int) {
	width := 1
	if op == opIload+1 || op == opIload+3 || op == opIstore+1 || op == opIstore+3 {
		width = 2
	}
	switch local := flow.Register(index); {
	case op == opRet:
		l.Emit(flow.Instruction{Op: flow.Stop, To: flow.None})
	case op == opIinc:
		l.Emit(flow.Instruction{To: local})
	case op <= opAload:
		l.move(l.push(width), local)
	default:
		l.move(local, l.pop(width))
	}
}

// duplicate copies the top slots to beneath some more.
func (l *lowering) duplicate(count, beneath flow.Register) {
	if beneath == 0 {
		for i := range count {
			l.move(l.top+i, l.top-count+i)
		}
	} else {
		lowest := l.top - count - beneath
		for slot := l.top - 1; slot >= lowest; slot-- {
			l.move(slot+count, slot)
		}
		for i := range count {
			l.move(lowest+i, l.top+i)
		}
	}
	l.top += count
}

func (l *lowering) transfer(op, at, size int) int {
	operands := l.bytecode[at+1:]
	switch {
	case op >= opIfeq && op < opIfIcmpeq:
		l.jump(flow.If, flow.Test(op-opIfeq), at+s2(operands), l.pop(1))
	case op >= opIfIcmpeq && op < opGoto:
		first := l.pop(2)
		l.jump(flow.If, flow.Test((op-opIfIcmpeq)%6), at+s2(operands), first, first+1)
	case op == opIfnull || op == opIfnull+1:
		l.jump(flow.If, flow.Test(op-opIfnull), at+s2(operands), l.pop(1))
	case op == opGoto:
		l.jump(flow.Goto, 0, at+s2(operands))
	case op == opGotoW:
		l.jump(flow.Goto, 0, at+s4(operands))
	case op == opJsr:
		l.Emit(flow.Instruction{To: l.push(1)})
		l.jump(flow.If, flow.Either, at+s2(operands))
		l.pop(1)
	case op == opTableswitch || op == opLookupswitch:
		key, branch := l.pop(1), new(flow.Branch)
		size = eachCase(l.bytecode, at, func(key, target int, isDefault bool) {
			if l.tops[target] = l.top; !isDefault {
				branch.Keys = append(branch.Keys, int32(key))
			}
			branch.Targets = append(branch.Targets, int32(target))
		})
		l.Emit(flow.Instruction{Op: flow.Switch, To: flow.None, Branch: branch}, key)
	case op == opIreturn || op == opAreturn:
		l.Emit(flow.Instruction{Op: flow.Return, To: flow.None}, l.pop(1))
	case op > opIreturn && op <= opReturn:
		l.Emit(flow.Instruction{Op: flow.Return, To: flow.None})
		l.top = l.Exception
	case op == opAthrow:
		l.Emit(flow.Instruction{Op: flow.Throw, To: flow.None}, l.pop(1))
	default:
		return 0
	}
	return size
}

func (l *lowering) loadConstant(index, width int) {
	if l.tag(index) == tagClass {
		l.LoadClass(l.push(width), l.class(index))
		return
	}
	l.resolve(index)
	in := l.constant(index)
	in.To = l.push(width)
	l.Emit(in)
}

func (l *lowering) useClass(op int, operands []byte) {
	class := l.class(u2(operands))
	switch op {
	case opNew:
		l.UseClass(code.New, l.push(1), class)
	case opCheckcast:
		l.UseClass(code.Cast, l.top-1, class, l.top-1)
	case opInstanceof:
		l.UseClass(code.InstanceOf, l.top-1, class, l.top-1)
	case opAnewarray:
		l.UseClass(code.Mention, flow.None, class)
		l.Emit(flow.Instruction{Op: flow.Array, To: l.top - 1}, l.top-1)
	default:
		l.pop(int(operands[2]))
		l.UseClass(code.Mention, l.push(1), class)
	}
}

var memberOps = [...]code.Op{
	code.GetStatic, code.PutStatic, code.GetField, code.PutField,
	code.InvokeVirtual, code.InvokeSpecial, code.InvokeStatic, code.InvokeInterface,
}

func (l *lowering) useMember(op int, ref code.Ref) {
	use := memberOps[op-opGetstatic]
	args, width := l.popArgs(ref.Desc, use != code.GetStatic && use != code.PutStatic && use != code.InvokeStatic, use == code.PutStatic || use == code.PutField)
	l.UseMember(use, l.push(width), ref, args...)
}

// popArgs returns the arguments of a call or an access, which are valid until the next, and the width of its result.
func (l *lowering) popArgs(desc symbol.Name, hasReceiver, stores bool) (args []flow.Register, width int) {
	args, end, width := flow.AppendParams(l.args[:0], 0, hasReceiver, desc)
	if stores {
		args, end, width = append(args, end), end+flow.Register(width), 0
	}
	first := l.pop(int(end))
	for i := range args {
		args[i] += first
	}
	return args, width
}

// resolve adds the loads that making a constant causes.
func (l *lowering) resolve(index int) {
	switch l.tag(index) {
	case tagClass:
		l.UseClass(code.Mention, flow.None, l.class(index))
	case tagMethodType:
		l.mentionAll(l.named(index, tagMethodType))
	case tagMethodHandle:
		h := l.handle(index)
		l.Emit(flow.Instruction{Op: flow.Lambda, To: flow.None, Body: &h})
	}
}

func (l *lowering) mentionAll(desc symbol.Name) {
	classes := code.ParseDescriptor(desc.String()).Classes()
	for _, class := range classes[:min(len(classes), mostBootstrapArgs)] {
		l.UseClass(code.Mention, flow.None, class)
	}
}

func (l *lowering) handle(index int) flow.Handle {
	body := l.body(index, tagMethodHandle)
	return flow.Handle{Use: handleOps[int(body[0])%len(handleOps)], Ref: l.reference(u2(body[1:]))}
}

func (l *lowering) invokeDynamic(index int) {
	const bodyArgument = 1
	site := l.body(index, tagInvokeDynamic)
	name, desc := l.nameAndType(u2(site[2:]))
	sig := code.ParseDescriptor(desc.String())
	if u2(site) >= len(l.bootstraps) || len(l.Code) > mostLowered {
		l.fail("bad call site %d", index)
		return
	}
	entry := l.bootstraps[u2(site)]
	bootstrap, in := l.handle(u2(entry)), flow.Instruction{}
	l.mentionAll(desc)
	for i := range min(len(entry)/2-2, mostBootstrapArgs) {
		if argument := u2(entry[4+2*i:]); i == bodyArgument && bootstrap.Ref.Class == lambdaFactory {
			in = flow.Instruction{Op: flow.Lambda, Ref: code.Ref{Class: sig.Result.Type, Name: name}, Body: new(l.handle(argument))}
		} else {
			l.resolve(argument)
		}
	}
	if bootstrap.Ref.Class != lambdaFactory {
		l.resolve(u2(entry))
	}
	args, width := l.popArgs(desc, false, false)
	in.To = l.push(width)
	l.Emit(in, args...)
}

// mostLowered bounds what the call sites of one method may grow to.
const mostLowered = 1 << 18
