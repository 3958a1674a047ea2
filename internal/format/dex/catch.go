package dex

import "github.com/cldoctor/cldoctor/internal/code"

// deepestRethrow bounds the chain of handlers that pass an exception on.
const deepestRethrow = 8

// catchAnalysis finds what each try block really catches.
//
// Dexers write both finally and catch (Throwable) as a catch-all, so the two are
// told apart by what the handler does. They also flatten nested blocks and end
// the list at the first catch-all: what lies beyond a finally is whatever
// catches its throw instruction.
type catchAnalysis struct {
	caught   []code.Caught // per try block
	rethrows map[int][]int // per handler, where it throws again; empty if it need not
	visited  map[int]bool
}

func (m *interpreter) analyseCatches() {
	a := &m.catches
	a.caught = resized(a.caught, len(m.tries))
	if len(m.tries) == 0 {
		return
	}
	a.rethrows = map[int][]int{}
	for range deepestRethrow {
		changed := false
		for i := len(m.tries) - 1; i >= 0; i-- {
			caught := m.caughtBy(m.handlersOf(m.tries[i]))
			changed = changed || caught != a.caught[i]
			a.caught[i] = caught
		}
		if !changed {
			return
		}
	}
}

func (m *interpreter) caughtBy(handlers []handler) (caught code.Caught) {
	var taken code.Caught
	for _, h := range handlers {
		handles := code.CaughtBy("java/lang/Throwable")
		if h.class != noIndex {
			handles = code.CaughtBy(m.typeName(h.class).String())
		}
		if handles &^= taken; handles == 0 {
			continue
		}
		taken |= handles
		throws, known := m.catches.rethrows[h.at]
		if !known {
			throws = m.findRethrows(h.at)
			m.catches.rethrows[h.at] = throws
		}
		if !m.spend(len(throws)) {
			return 0
		}
		for _, pc := range throws {
			if outer := m.tryAt(pc); outer >= 0 {
				handles &= m.catches.caught[outer]
			} else {
				handles = 0
			}
		}
		caught |= handles
	}
	return caught
}

// findRethrows returns where a handler throws its own exception again, or nil if
// some path through it returns or none throws that exception.
func (m *interpreter) findRethrows(start int) (throws []int) {
	if m.at(start).op() != opMoveException {
		return nil
	}
	if m.catches.visited == nil || len(m.catches.visited) > 64 {
		m.catches.visited = map[int]bool{}
	}
	visited := m.catches.visited
	clear(visited)
	holders := map[uint32]bool{m.at(start).aa(): true}
	for pending := []int{start}; len(pending) > 0; {
		pc := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for !visited[pc] && m.spend(1) && pc < m.units() && m.checkTarget(&m.body, pc) {
			visited[pc] = true
			in := m.at(pc)
			switch to, from, isMove := in.move(); {
			case in.isReturn():
				return nil
			case isMove && holders[from]:
				holders[to] = true
			case in.op() == opNewInstance || in.op() == opMoveResultObject:
				delete(holders, in.aa())
			case in.op() == opThrow && holders[in.aa()]:
				throws = append(throws, pc)
			}
			if pending = m.appendTargets(pending, &m.body, pc); !in.continues() {
				break
			}
			pc += in.size()
		}
	}
	return throws
}
