package dex

// The kinds of encoded value that hold an index or further values.
const (
	valueMethodType   = 0x15
	valueMethodHandle = 0x16
	valueString       = 0x17
	valueType         = 0x18
	valueField        = 0x19
	valueMethod       = 0x1A
	valueEnum         = 0x1B
	valueArray        = 0x1C
	valueAnnotation   = 0x1D
	valueNull         = 0x1E
	valueBoolean      = 0x1F

	deepestValue   = 64
	runtimeVisible = 1
)

// valueVisitor is given the parts of encoded values in order. An array or an
// annotation comes as its size, and then its contents.
type valueVisitor func(kind byte, value uint64)

func (r *reader) walkArray(c *cursor, depth int, visit valueVisitor) {
	size := c.uleb()
	visit(valueArray, uint64(size))
	for ; size > 0 && r.spend(1); size-- {
		r.walkValue(c, depth, visit)
	}
}

func (r *reader) walkAnnotation(c *cursor, depth int, visit valueVisitor) {
	visit(valueType, uint64(c.uleb()))
	size := c.uleb()
	visit(valueAnnotation, uint64(size))
	for ; size > 0 && r.spend(1); size-- {
		visit(valueString, uint64(c.uleb()))
		r.walkValue(c, depth, visit)
	}
}

func (r *reader) walkValue(c *cursor, depth int, visit valueVisitor) {
	if depth > deepestValue {
		r.failf("the value at %#x is nested more than %d deep", c.at, deepestValue)
		return
	}
	head := c.fixed(1)[0]
	switch kind, argument := head&0x1F, uint64(head>>5); kind {
	case valueArray:
		r.walkArray(c, depth+1, visit)
	case valueAnnotation:
		r.walkAnnotation(c, depth+1, visit)
	case valueNull, valueBoolean:
		visit(kind, argument)
	default:
		var value uint64
		for i, b := range c.take(argument + 1) {
			value |= uint64(b) << (8 * i)
		}
		if kind < valueMethodType {
			kind = head // the width of a number says how its bytes are extended
		}
		visit(kind, value)
	}
}

// walkCallSite visits the bootstrap method, the name, the type and the further arguments.
func (r *reader) walkCallSite(index uint32, visit valueVisitor) {
	c := r.cursor(u32(r.item(r.callSites, index), 0))
	r.walkArray(&c, 0, visit)
}

// visibleAnnotations returns a cursor on each run-time annotation of the set at offset.
func (r *reader) visibleAnnotations(offset uint32) []cursor {
	if offset == 0 {
		return nil
	}
	var visible []cursor
	set := r.cursor(offset)
	for size := set.u32(); size > 0 && r.spend(4); size-- {
		if c := r.cursor(set.u32()); c.fixed(1)[0] == runtimeVisible {
			visible = append(visible, c)
		}
	}
	return visible
}

// methodHandle returns a handle's kind and the index of its field or method.
func (r *reader) methodHandle(index uint32) (kind, member uint32) {
	item := r.item(r.handles, index)
	return u16(item, 0), u16(item, 4)
}

const firstMethodHandleKind = 4 // the kinds before it name fields
