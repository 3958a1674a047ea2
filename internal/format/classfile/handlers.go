package classfile

import "github.com/cldoctor/cldoctor/internal/code"

const handlerSize = 8

// readHandlers records the catch types of an exception table.
func (p *Parser) readHandlers(table []byte) {
	for ; len(table) > 0; table = table[handlerSize:] {
		// A finally block has none.
		if index := u2(table[6:]); index != 0 {
			p.builder.UseClass(code.Catch, p.class(index))
			p.builder.Throw(code.Value{Type: p.class(index)})
		}
	}
}
