package flow

import (
	"slices"
	"strings"
	"sync"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/symbol"
)

// mostCells bounds the registers times the blocks, and the handlers times the instructions, of a method.
const mostCells = 1 << 20

// Assembler makes a Method. Until Finish, targets are offsets in the bytecode.
type Assembler struct {
	Method
	positions []int32 // by offset, plus one
	args      []Register
	leads     []bool
}

// assemblers keep their buffers, of which a Method gets copies that just fit.
var assemblers = sync.Pool{New: func() any { return new(Assembler) }}

// NewAssembler starts a method whose bytecode has the given length.
func NewAssembler(length, registers int, exception Register) *Assembler {
	a := assemblers.Get().(*Assembler)
	a.Method = Method{Registers: registers, Exception: exception, Code: a.Code[:0]}
	a.positions, a.args = append(a.positions[:0], make([]int32, length+1)...), a.args[:0]
	return a
}

// SetParams lays out the parameters from a register on.
func (a *Assembler) SetParams(first Register, hasReceiver bool, desc symbol.Name) {
	a.Params, _, _ = AppendParams(nil, first, hasReceiver, desc)
}

// AppendParams adds the registers of a method's parameters, which start at the first. It returns the
// one behind them too, and the width of the result.
func AppendParams(params []Register, first Register, hasReceiver bool, desc symbol.Name) (all []Register, end Register, resultWidth int) {
	if hasReceiver {
		params, first = append(params, first), first+1
	}
	rest, isMethod := strings.CutPrefix(desc.String(), "(")
	for isMethod && rest != "" && rest[0] != ')' {
		var width int
		width, rest = nextWidth(rest)
		params, first = append(params, first), first+Register(width)
	}
	if isMethod {
		rest = strings.TrimPrefix(rest, ")")
	}
	resultWidth, _ = nextWidth(rest)
	return params, first, resultWidth
}

// nextWidth passes over one type of a descriptor, without the cost of interning its name.
func nextWidth(desc string) (width int, rest string) {
	element := strings.TrimLeft(desc, "[")
	if element == "" {
		return 0, ""
	}
	if rest = element[1:]; element[0] == 'L' {
		var ends bool
		if _, rest, ends = strings.Cut(element, ";"); !ends {
			return 0, ""
		}
	}
	switch desc[0] {
	case 'J', 'D':
		return 2, rest
	case 'V':
		return 0, rest
	}
	return 1, rest
}

// At says that the next instruction stands for this offset.
func (a *Assembler) At(offset int) { a.positions[offset] = int32(len(a.Code)) + 1 }

// Emit adds an instruction.
func (a *Assembler) Emit(in Instruction, args ...Register) {
	a.args = append(a.args, args...)
	in.Args = a.args[len(a.args)-len(args):]
	a.Code = append(a.Code, in)
}

// Jump adds an If or a Goto.
func (a *Assembler) Jump(op Op, test Test, offset int, args ...Register) {
	a.Emit(Instruction{Op: op, Test: test, To: None, Branch: &Branch{Targets: []int32{int32(offset)}}}, args...)
}

// UseClass adds a use of a class, or of the element class of an array type.
func (a *Assembler) UseClass(use code.Op, to Register, t symbol.Name, args ...Register) {
	switch element := code.Element(t); {
	case element == t:
		a.Emit(Instruction{Op: Link, Use: use, To: to, Ref: code.Ref{Class: t}}, args...)
	case element != 0:
		a.Emit(Instruction{Op: Link, Use: code.Mention, To: to, Ref: code.Ref{Class: element}})
	default:
		a.Emit(Instruction{To: to})
	}
}

// LoadClass adds a class constant.
func (a *Assembler) LoadClass(to Register, t symbol.Name) {
	if code.IsArray(t) {
		a.UseClass(code.Mention, to, t)
	} else {
		a.Emit(Instruction{Op: Literal, Use: code.Mention, To: to, Ref: code.Ref{Class: t}})
	}
}

// UseMember adds a call or the access to a field.
func (a *Assembler) UseMember(use code.Op, to Register, ref code.Ref, args ...Register) {
	if code.IsArray(ref.Class) {
		a.UseClass(code.Mention, to, ref.Class)
	} else {
		a.Emit(Instruction{Op: Link, Use: use, To: to, Ref: ref}, args...)
	}
}

// Finish returns the method; nil if it is malformed, or too large to analyse. It ends the use of a.
func (a *Assembler) Finish() *Method {
	defer assemblers.Put(a)
	a.At(len(a.positions) - 1)
	a.Emit(Instruction{Op: Stop, To: None})
	m, args, sound := new(a.Method), slices.Clone(a.args), true
	m.Code, m.OnlyGoesForward = slices.Clone(m.Code), len(m.Handlers) == 0
	a.leads = append(a.leads[:0], make([]bool, len(m.Code)+1)...)
	leads := a.leads
	place := func(offset *int32) {
		if sound = sound && *offset >= 0 && int(*offset) < len(a.positions) && a.positions[*offset] > 0; sound {
			*offset = a.positions[*offset] - 1
			leads[*offset] = true
		}
	}
	outside := func(r Register) bool { return r < 0 || int(r) >= m.Registers }
	for i := range m.Code {
		in := &m.Code[i]
		in.Args, args = args[:len(in.Args):len(in.Args)], args[len(in.Args):]
		sound = sound && (in.To == None || !outside(in.To)) && !slices.ContainsFunc(in.Args, outside)
		for j := 0; in.Branch != nil && j < len(in.Targets); j++ {
			place(&in.Targets[j])
			m.OnlyGoesForward = m.OnlyGoesForward && int(in.Targets[j]) > i
		}
		leads[i+1] = leads[i+1] || in.Op >= If
	}
	for i := range m.Handlers {
		place(&m.Handlers[i].Start)
		place(&m.Handlers[i].End)
		place(&m.Handlers[i].Target)
	}
	leads[0], m.blocks = true, make([]int32, len(m.Code))
	for i, isStart := range leads {
		if isStart {
			m.Starts = append(m.Starts, int32(i))
		}
		if i < len(m.Code) {
			m.blocks[i] = int32(len(m.Starts) - 1)
		}
	}
	if !sound || outside(m.Exception) || slices.ContainsFunc(m.Params, outside) ||
		m.Registers*m.Blocks() > mostCells || len(m.Handlers)*len(m.Code) > mostCells {
		return nil
	}
	return m
}

// StringConstant returns the instruction that yields a string in modified UTF-8.
func StringConstant(text []byte) Instruction {
	// Only names and versions decide anything, and an interned string is kept for good.
	if len(text) > code.LongestName {
		return Instruction{}
	}
	return Instruction{Op: Text, Ref: code.Ref{Name: symbol.Modified(text)}}
}
