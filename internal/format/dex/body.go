package dex

// body is a method's code item. Positions count 16-bit units.
type body struct {
	registers, ins int
	code           []byte
	tries          []try // in the order of their positions
	handlers       []handler
}

// try is a range of instructions with its part of body.handlers.
type try struct {
	start, end  int
	first, last int
}

// handler is a catch clause. Its class is noIndex if it catches everything.
type handler struct {
	class uint32
	at    int
}

func (b *body) units() int                 { return len(b.code) / 2 }
func (b *body) at(pc int) instruction      { return b.code[2*pc:] }
func (b *body) handlersOf(t try) []handler { return b.handlers[t.first:t.last] }

// readBody fills b from the code item at offset, and reports whether it is sound:
// its instructions and the starts of its handlers then lie within its code.
func (r *reader) readBody(b *body, offset uint32) bool {
	c := r.cursor(offset)
	head := c.fixed(16)
	b.registers, b.ins = int(u16(head, 0)), int(u16(head, 2))
	b.code = c.take(2 * uint64(u32(head, 12)))
	b.tries, b.handlers = b.tries[:0], b.handlers[:0]
	if !r.spend(b.units() + b.registers/8) {
		return false
	}
	for pc := 0; pc < b.units(); {
		if pc += b.at(pc).size(); pc > b.units() {
			r.failf("the last instruction of the code at %#x is cut off", offset)
		}
	}
	if count := uint64(u16(head, 6)); count > 0 {
		c.take(uint64(b.units()%2) * 2)
		items := c.take(8 * count)
		r.readTries(b, items, c.at)
	}
	return r.err == nil
}

func (r *reader) readTries(b *body, items []byte, lists uint64) {
	for previousEnd := 0; len(items) > 0 && r.err == nil; items = items[8:] {
		t := try{start: int(u32(items, 0)), first: len(b.handlers)}
		t.end = t.start + int(u16(items, 4))
		if t.start < previousEnd || t.end > b.units() {
			r.failf("a try block covers %d to %d of %d code units", t.start, t.end, b.units())
		}
		c := cursor{r.data, lists + uint64(u16(items, 6)), &r.err}
		typed := int(c.sleb())
		for i := 0; i < max(typed, -typed) && r.spend(8); i++ {
			b.handlers = append(b.handlers, handler{c.uleb(), int(c.uleb())})
		}
		if typed <= 0 {
			b.handlers = append(b.handlers, handler{noIndex, int(c.uleb())})
		}
		t.last, previousEnd = len(b.handlers), t.end
		b.tries = append(b.tries, t)
	}
	for _, h := range b.handlers {
		r.checkTarget(b, h.at)
	}
}

// checkTarget reports whether a whole instruction lies at pc, and records a fault if not.
func (r *reader) checkTarget(b *body, pc int) bool {
	if pc < 0 || pc >= b.units() || pc+b.at(pc).size() > b.units() {
		r.failf("a jump leads to %d of %d code units", pc, b.units())
	}
	return r.err == nil
}

// appendTargets appends where the instruction at pc can jump.
func (r *reader) appendTargets(to []int, b *body, pc int) []int {
	in := b.at(pc)
	if !in.isGoto() && !in.isIf() && !in.isSwitch() || !r.checkTarget(b, pc+in.offset()) {
		return to
	}
	if !in.isSwitch() {
		return append(to, pc+in.offset())
	}
	_, offsets := r.switchCases(b.at(pc + in.offset()))
	for ; len(offsets) > 0; offsets = offsets[4:] {
		if target := pc + int(int32(u32(offsets, 0))); r.checkTarget(b, target) {
			to = append(to, target)
		}
	}
	return to
}

// switchCases splits a switch's payload into its keys and its 32-bit offsets.
func (r *reader) switchCases(payload instruction) (keys, offsets []byte) {
	if kind := payload.unit(0); kind != packedPayload && kind != sparsePayload {
		r.failf("a switch points at %#04x, which is no table of cases", kind)
	}
	if !r.spend(payload.size()) {
		return nil, nil
	}
	end := 2 * payload.size()
	split := end - 4*int(payload.unit(1))
	return payload[:split], payload[split:end]
}
