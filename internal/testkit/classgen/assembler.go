package classgen

import "slices"

// spareSlots is the room on the operand stack, and among the locals beyond the parameters.
const spareSlots = 32

// assembler builds the Code attribute of one method.
type assembler struct {
	pool       *pool
	descriptor string
	code       []byte
	ended      bool // control cannot run past the last instruction

	handlers     []byte
	handlerCount int
	frames       []byte
	frameCount   int
	lastFrame    int
	lines        []byte
}

func assemble(p *pool, method member) []byte {
	a := &assembler{pool: p, descriptor: method.descriptor, lastFrame: -1}
	Seq(method.body...)(a)
	if !a.ended {
		_, result := splitDescriptor(method.descriptor)
		Seq(zero(result), Return())(a)
	}
	out := u2(nil, spareSlots, spareSlots+parameterSlots(method.descriptor))
	out = append(u4(out, len(a.code)), a.code...)
	out = append(u2(out, a.handlerCount), a.handlers...)
	var attributes [][]byte
	if a.frameCount > 0 {
		attributes = append(attributes, p.attribute("StackMapTable", append(u2(nil, a.frameCount), a.frames...)))
	}
	if a.lines != nil {
		attributes = append(attributes, p.attribute("LineNumberTable", append(u2(nil, len(a.lines)/4), a.lines...)))
	}
	return append(u2(out, len(attributes)), slices.Concat(attributes...)...)
}

// Line gives the source line of the code that follows.
func Line(number int) Op { return func(a *assembler) { a.lines = u2(a.lines, len(a.code), number) } }

func (a *assembler) emit(code ...byte) {
	a.code = append(a.code, code...)
	a.ended = a.ended && len(code) == 0
}

func (a *assembler) indexed(opcode byte, index int) { a.emit(u2([]byte{opcode}, index)...) }

// frame declares a branch target here, with the method's first locals and, unless
// stackClass is zero, one object on the stack.
func (a *assembler) frame(stackClass int) {
	const sameLocalsOneItem, sameLocals, itemObject = 247, 251, 7
	delta := len(a.code) - a.lastFrame - 1
	a.lastFrame = len(a.code)
	a.frameCount++
	if stackClass == 0 {
		a.frames = u2(append(a.frames, sameLocals), delta)
		return
	}
	a.frames = u2(append(u2(append(a.frames, sameLocalsOneItem), delta), itemObject), stackClass)
}

// guard covers the body with a handler. An empty class name catches everything.
func guard(caught string, body []Op, handler Op) Op {
	return func(a *assembler) {
		start := len(a.code)
		a.emit(0x00) // a handler's range may not be empty
		Seq(body...)(a)
		end, fallsThrough := len(a.code), !a.ended
		if fallsThrough {
			a.indexed(0xA7, 3+1) // goto, past a handler of one byte
		}
		catchType, stackClass := 0, a.pool.class("java/lang/Throwable")
		if caught != "" {
			catchType = a.pool.class(caught)
			stackClass = catchType
		}
		a.handlers = u2(a.handlers, start, end, len(a.code), catchType)
		a.handlerCount++
		a.frame(stackClass)
		handler(a)
		a.frame(0)
	}
}
