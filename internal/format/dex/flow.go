package dex

import (
	"slices"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

const (
	// Past these, a method is read with every register unknown at each join.
	mostMerges = 1 << 20 // jumps and handlers, times registers
	mostPasses = 12
)

// null is the constant zero, which joins with any reference and leaves its type.
var null = code.Value{Type: ^symbol.Name(0)}

// interpreter follows the reference types in a method's registers and reports
// its instructions to the Builder. Where paths disagree on a register's type it
// is unknown, so a known type is one that ART's verifier sees too.
//
// Arithmetic is skipped: verified code never reads its result as a reference.
type interpreter struct {
	*Parser
	body
	returns symbol.Name

	// recording is off in the passes that only settle the types around loops.
	recording bool
	// forgetful says that the types at joins are not kept.
	forgetful bool
	changed   bool // a join behind the current instruction

	current []code.Value
	result  code.Value // of the last call
	args    []code.Value

	joinAt  []int32 // per position, one past the number of the join there
	reached []bool  // per join
	joins   []code.Value

	pc      int
	around  []handler // of the try block that the current instruction is in
	targets []int
	// entered says that those have had the registers, of which the unmerged were set since.
	entered  bool
	unmerged []uint32
}

func (m *interpreter) run(class symbol.Name, method model.Member) {
	signature := m.builder.Signature(method.Desc)
	m.returns = signature.Result.Type
	for _, h := range m.handlers {
		if h.class != noIndex {
			m.builder.UseClass(code.Catch, m.typeName(h.class))
		}
	}
	m.recording = false
	for passes, unsettled := 0, m.findJoins(); unsettled && !m.forgetful; passes++ {
		m.pass(class, method, signature)
		unsettled, m.forgetful = m.changed, m.changed && passes == mostPasses
	}
	m.recording = true
	m.pass(class, method, signature)
}

// findJoins numbers the positions that are jumped to, and reports whether a jump leads back.
func (m *interpreter) findJoins() (loops bool) {
	m.joinAt = resized(m.joinAt, m.units())
	count, edges := 0, 0
	mark := func(from, to int) {
		if m.joinAt[to] == 0 {
			count++
			m.joinAt[to] = int32(count)
		}
		edges++
		loops = loops || to <= from
	}
	for pc := 0; pc < m.units(); pc += m.at(pc).size() {
		if op := m.at(pc).op(); op >= opGoto && op <= opIfLast {
			m.targets = m.appendTargets(m.targets[:0], &m.body, pc)
			for _, target := range m.targets {
				mark(pc, target)
			}
		}
	}
	widest := 0
	for _, t := range m.tries {
		widest = max(widest, t.last-t.first)
		for _, h := range m.handlersOf(t) {
			mark(t.end-1, h.at)
		}
	}
	merges := (edges+count*widest)*m.registers + widest*m.units()
	m.forgetful = merges > mostMerges || merges/16 > m.budget/2
	m.reached = resized(m.reached, count)
	if !m.forgetful {
		m.budget -= merges / 16
		m.joins = slices.Grow(m.joins[:0], count*m.registers)[:count*m.registers]
	}
	return loops
}

func resized[T any](s []T, length int) []T {
	s = slices.Grow(s[:0], length)[:length]
	clear(s)
	return s
}

// pass goes through the reachable instructions once, in the order of their positions.
func (m *interpreter) pass(class symbol.Name, method model.Member, signature *code.Signature) {
	m.changed, m.around, m.pc = false, nil, 0
	m.enter(class, method, signature)
	live, nextTry, inTry := true, 0, -1
	for m.pc < m.units() && m.err == nil {
		in := m.at(m.pc)
		join := int(m.joinAt[m.pc])
		if join != 0 {
			live = m.arrive(join-1, live)
		}
		if live {
			for nextTry < len(m.tries) && m.tries[nextTry].end <= m.pc {
				nextTry++
			}
			now := -1
			if nextTry < len(m.tries) && m.tries[nextTry].start <= m.pc {
				now = nextTry
			}
			if now != inTry || join != 0 {
				inTry = now
				m.enterTry(now)
			}
			if len(m.around) > 0 && in.canThrow() {
				m.mayThrow()
			}
			m.execute(in)
			live = in.continues()
		}
		m.pc += in.size()
	}
}

// enter sets the registers as they are when the method starts.
func (m *interpreter) enter(class symbol.Name, method model.Member, signature *code.Signature) {
	m.current, m.result = resized(m.current, m.registers), code.Value{}
	register := uint32(m.registers - m.ins)
	if !method.Access.Has(model.Static) {
		m.set(register, code.Value{Type: class})
		register++
	}
	for i, param := range signature.Params[:min(len(signature.Params), m.ins)] {
		if param.Type != 0 {
			m.set(register, code.Param(i, param.Type))
		}
		register += uint32(param.Width)
	}
}

// arrive takes up the registers at a join, and reports whether any path leads there.
func (m *interpreter) arrive(join int, fallsIn bool) bool {
	m.result = code.Value{}
	if m.forgetful {
		m.spend(m.registers / 16)
		clear(m.current)
		return true
	}
	if fallsIn {
		m.mergeInto(join)
	}
	if m.reached[join] {
		copy(m.current, m.joins[join*m.registers:])
	}
	return m.reached[join]
}

func (m *interpreter) enterTry(index int) {
	if m.around, m.entered = nil, false; index >= 0 && !m.forgetful {
		m.around = m.handlersOf(m.tries[index])
	}
}

// mayThrow gives the handlers the registers as they are before an instruction.
func (m *interpreter) mayThrow() {
	for _, h := range m.around {
		if !m.entered {
			m.jump(h.at)
			continue
		}
		state := m.joins[int(m.joinAt[h.at]-1)*m.registers:]
		for _, register := range m.unmerged {
			if merge(&state[register], m.current[register]) && h.at <= m.pc {
				m.changed = true
			}
		}
	}
	m.entered, m.unmerged = true, m.unmerged[:0]
}

func (m *interpreter) jump(target int) {
	if !m.forgetful && m.mergeInto(int(m.joinAt[target]-1)) && target <= m.pc {
		m.changed = true
	}
}

// mergeInto reports whether a type at the join has changed.
func (m *interpreter) mergeInto(join int) (changed bool) {
	state := m.joins[join*m.registers:][:m.registers]
	if !m.reached[join] {
		m.reached[join] = true
		copy(state, m.current)
		return true
	}
	for i, v := range m.current {
		if state[i] != v && merge(&state[i], v) {
			changed = true
		}
	}
	return changed
}

// merge reports whether the type has changed. Of two origins it keeps the first.
func merge(into *code.Value, v code.Value) bool {
	before := into.Type
	switch {
	case v == null:
	case *into == null, *into == code.Value{Type: v.Type}:
		*into = v
	case into.Type != v.Type:
		*into = code.Value{}
	}
	return into.Type != before
}

// raw returns a register as it is, and get as the Builder wants it.
func (m *interpreter) raw(register uint32) code.Value {
	if uint64(register) < uint64(len(m.current)) {
		return m.current[register]
	}
	return code.Value{}
}

func (m *interpreter) get(register uint32) code.Value {
	if v := m.raw(register); v != null {
		return v
	}
	return code.Value{}
}

func (m *interpreter) set(register uint32, v code.Value) {
	if uint64(register) >= uint64(len(m.current)) {
		return
	}
	if m.current[register] = v; len(m.around) > 0 {
		m.unmerged = append(m.unmerged, register)
	}
}
