package classfile

import (
	"slices"
	"sort"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// Far above real methods. Beyond them types are unknown, which bounds the work.
const (
	mostLocals     = 512
	mostFrameSlots = 1 << 20
)

// frame is a StackMapTable entry: what the verifier takes to hold at an offset.
// Its locals and stack are runs of methodState.slots.
type frame struct {
	offset        int
	locals, stack span
}

type span struct{ start, end int }

// methodState is the abstract machine for one method. Its slices are reused.
type methodState struct {
	code   []byte
	result symbol.Name
	locals []code.Value
	stack  []code.Value
	args   []code.Value
	frames []frame
	slots  []code.Slot // for frames: each wide value is one Slot
}

func (m *methodState) push(v code.Value) { m.stack = append(m.stack, v) }

// pushSlots pushes a value of one slot, or the given number of unknown ones.
func (m *methodState) pushSlots(v code.Value, width uint8) {
	for range width {
		m.push(v)
	}
}

// pop yields the unknown value from an empty stack, which is how the stack is
// left where no frame describes it.
func (m *methodState) pop() code.Value {
	if len(m.stack) == 0 {
		return code.Value{}
	}
	v := m.stack[len(m.stack)-1]
	m.stack = m.stack[:len(m.stack)-1]
	return v
}

func (m *methodState) drop(slots int) { m.stack = m.stack[:max(0, len(m.stack)-slots)] }

func (m *methodState) popSlots(width uint8) code.Value {
	if width == 1 {
		return m.pop()
	}
	m.drop(int(width))
	return code.Value{}
}

func (m *methodState) load(index int) {
	if index < len(m.locals) {
		m.push(m.locals[index])
	} else {
		m.push(code.Value{})
	}
}

func (m *methodState) store(index int) {
	if v := m.pop(); index < len(m.locals) {
		m.locals[index] = v
	}
}

// duplicate copies the top slots to below those that lie under them.
func (m *methodState) duplicate(top, under int) {
	for len(m.stack) < top+under {
		m.stack = slices.Insert(m.stack, 0, code.Value{})
	}
	end := len(m.stack)
	m.stack = append(m.stack, m.stack[end-top:]...)
	if under > 0 {
		copy(m.stack[end-under:], m.stack[end-top-under:end])
		copy(m.stack[end-top-under:], m.stack[end:])
	}
}

// forget is for code that only a jump reaches.
func (m *methodState) forget() {
	clear(m.locals)
	m.stack = m.stack[:0]
}

// begin sets the locals from the descriptor, and leaves the same as the first slots.
func (m *methodState) begin(class *model.Class, method model.Member, sig *code.Signature, maxLocals int) {
	m.result = sig.Result.Type
	m.locals = slices.Grow(m.locals[:0], mostLocals)[:min(maxLocals, mostLocals)]
	m.forget()
	m.frames, m.slots = m.frames[:0], m.slots[:0]
	at := 0
	add := func(slot code.Slot, v code.Value) {
		if at < len(m.locals) {
			m.locals[at] = v
		}
		m.slots = append(m.slots, slot)
		at += int(slot.Width)
	}
	if !method.Access.Has(model.Static) {
		add(code.Slot{Type: class.Name, Width: 1}, code.Value{Type: class.Name})
	}
	for i, param := range sig.Params {
		add(param, code.Param(i, param.Type))
	}
}

// readFrames expands a StackMapTable. One that is faulty or huge is left out.
func (p *Parser) readFrames(class *model.Class, table []byte) {
	m, in := &p.method, cursor{rest: table}
	current := frame{offset: -1, locals: span{0, len(m.slots)}}
	read := func(start, count int) span {
		for i := 0; i < count && !in.short; i++ {
			m.slots = append(m.slots, p.frameSlot(class, &in))
		}
		return span{start, len(m.slots)}
	}
	for range in.count(1) {
		kind := in.u1()
		delta := kind & 63
		if kind >= 128 {
			delta = in.u2()
		}
		current.offset += delta + 1
		current.stack = span{}
		switch start := len(m.slots); {
		case kind < 64, kind == 251:
		case kind < 128, kind == 247:
			current.stack = read(start, 1)
		case kind < 251:
			current.locals.end = max(current.locals.start, current.locals.end-(251-kind))
		case kind < 255:
			m.slots = append(m.slots, m.slots[current.locals.start:current.locals.end]...)
			current.locals = read(start, kind-251)
		default:
			current.locals = read(start, in.u2())
			current.stack = read(len(m.slots), in.u2())
		}
		if in.short || len(m.slots) > mostFrameSlots || current.stack.end-current.stack.start > mostLocals {
			m.frames = m.frames[:0]
			return
		}
		m.frames = append(m.frames, current)
	}
}

func (p *Parser) frameSlot(class *model.Class, in *cursor) code.Slot {
	const double, long, uninitializedThis, object, uninitialized = 3, 4, 6, 7, 8
	switch in.u1() {
	case double, long:
		return code.Slot{Width: 2}
	case uninitializedThis:
		return code.Slot{Type: class.Name, Width: 1}
	case object:
		if index := in.u2(); p.tag(index) == tagClass {
			return code.Slot{Type: p.class(index), Width: 1}
		}
	case uninitialized:
		if at, bytes := in.u2(), p.method.code; at+3 <= len(bytes) && bytes[at] == opNew {
			return code.Slot{Type: p.class(u2(bytes[at+1:])), Width: 1}
		}
	}
	return code.Slot{Width: 1}
}

// jump records the verifier's checks of the current types against a target's frame.
func (p *Parser) jump(target int) {
	frames := p.method.frames
	if i := sort.Search(len(frames), func(i int) bool { return frames[i].offset >= target }); i < len(frames) && frames[i].offset == target {
		p.flowInto(frames[i])
	}
}

func (p *Parser) flowInto(f frame) {
	m := &p.method
	p.assignAll(m.locals, m.slots[f.locals.start:f.locals.end])
	p.assignAll(m.stack, m.slots[f.stack.start:f.stack.end])
}

func (p *Parser) assignAll(values []code.Value, expected []code.Slot) {
	at := 0
	for _, slot := range expected {
		if at >= len(values) {
			return
		}
		if slot.Type != values[at].Type {
			p.builder.Assign(values[at], slot.Type)
		}
		at += int(slot.Width)
	}
}

// enter takes the types of a frame. A local that keeps its type keeps its origin.
func (m *methodState) enter(f frame) {
	at := 0
	for _, slot := range m.slots[f.locals.start:f.locals.end] {
		if at >= len(m.locals) {
			break
		}
		if m.locals[at].Type != slot.Type {
			m.locals[at] = code.Value{Type: slot.Type}
		}
		at += int(slot.Width)
	}
	clear(m.locals[min(at, len(m.locals)):])
	m.stack = m.stack[:0]
	for _, slot := range m.slots[f.stack.start:f.stack.end] {
		m.pushSlots(code.Value{Type: slot.Type}, slot.Width)
	}
}
