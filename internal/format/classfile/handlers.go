package classfile

import (
	"bytes"

	"github.com/cldoctor/cldoctor/internal/code"
)

const (
	handlerSize = 8
	// mostGuards bounds the work; further handlers are taken not to catch.
	mostGuards = 256
)

// guard is a range of code whose handler catches something that the linker predicts.
type guard struct {
	start, end int
	caught     code.Caught
}

// readHandlers records the catch types of an exception table and keeps its guards.
func (p *Parser) readHandlers(table []byte) {
	m := &p.method
	m.guards = m.guards[:0]
	examined := 0
	for entry := table; len(entry) > 0; entry = entry[handlerSize:] {
		index := u2(entry[6:])
		if index == 0 {
			continue // a finally block
		}
		class := p.class(index)
		p.builder.UseClass(code.Catch, class)
		p.builder.Throw(code.Value{Type: class})
		if caught := code.CaughtBy(class.String()); caught != 0 && examined < mostGuards {
			examined++
			if !rethrows(m.code, u2(entry[4:]), table) {
				m.guards = append(m.guards, guard{u2(entry), u2(entry[2:]), caught})
			}
		}
	}
}

// rethrows reports whether a handler can throw its own exception again, as those
// of try-with-resources and of Scala's pattern matches do. It looks for a load
// of the exception's local and a throw, before the next handler reuses that local.
func rethrows(bytecode []byte, handler int, table []byte) bool {
	if handler+2 > len(bytecode) {
		return true
	}
	var store, loadAndThrow []byte
	switch op := bytecode[handler]; {
	case op == opAstore:
		store, loadAndThrow = bytecode[handler:handler+2], []byte{opAload, bytecode[handler+1], opAthrow}
	case op >= opAstore0 && op <= opAstore3:
		store, loadAndThrow = bytecode[handler:handler+1], []byte{op - opAstore0 + opAload0, opAthrow}
	default:
		return op == opAthrow
	}
	end := len(bytecode)
	for ; len(table) > 0; table = table[handlerSize:] {
		if other := u2(table[4:]); other > handler && other < end && bytes.HasPrefix(bytecode[other:], store) {
			end = other
		}
	}
	return bytes.Contains(bytecode[handler:end], loadAndThrow)
}

// caughtAt returns what is caught at an offset, and where that may next change.
func (m *methodState) caughtAt(at int) (caught code.Caught, until int) {
	until = len(m.code)
	for _, g := range m.guards {
		if at < g.start {
			until = min(until, g.start)
		} else if at < g.end {
			caught |= g.caught
			until = min(until, g.end)
		}
	}
	return caught, until
}
