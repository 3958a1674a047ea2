package classfile

import "encoding/binary"

// cursor reads big-endian values. Past the end it yields zeros and stays short.
type cursor struct {
	rest  []byte
	short bool
}

func (c *cursor) bytes(n int) []byte {
	if n < 0 || n > len(c.rest) {
		c.rest, c.short = nil, true
		return nil
	}
	b := c.rest[:n]
	c.rest = c.rest[n:]
	return b
}

func (c *cursor) u1() int {
	if b := c.bytes(1); b != nil {
		return int(b[0])
	}
	return 0
}

func (c *cursor) u2() int {
	if b := c.bytes(2); b != nil {
		return u2(b)
	}
	return 0
}

func (c *cursor) u4() int {
	if b := c.bytes(4); b != nil {
		return int(binary.BigEndian.Uint32(b))
	}
	return 0
}

// count reads how many items follow, and checks that there is room for them.
func (c *cursor) count(leastItemSize int) int {
	n := c.u2()
	if n*leastItemSize > len(c.rest) {
		c.rest, c.short = nil, true
		return 0
	}
	return n
}

func u2(b []byte) int { return int(binary.BigEndian.Uint16(b)) }
func s2(b []byte) int { return int(int16(binary.BigEndian.Uint16(b))) }
func s4(b []byte) int { return int(int32(binary.BigEndian.Uint32(b))) }
