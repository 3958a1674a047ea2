package inflate

import "encoding/binary"

// The fast loop runs while this much input and output remains, so that it can
// read and write whole words.
const (
	inputMargin  = 16
	outputMargin = 40
)

// fastPortable decodes literals and matches. It stops in front of any symbol that is
// unusual, invalid or near an end.
func (s *stream) fastPortable(c *codes) {
	le := binary.LittleEndian
	src, dst := s.src, s.dst
	in, out, bits, count := s.in, s.out, s.bits, s.count
	for in+inputMargin <= len(src) && out+outputMargin <= len(dst) {
		bits |= le.Uint64(src[in:in+8]) << (count & 63)
		in += int(63-count) >> 3
		count |= 56
		e := c.literals[bits&(1<<literalBits-1)]
		if e&isLiteral != 0 {
			for {
				dst[out] = byte(e >> 16)
				out++
				bits >>= e.totalBits()
				count -= e.totalBits()
				if e = c.literals[bits&(1<<literalBits-1)]; e&isLiteral == 0 || count < 24 {
					break
				}
			}
			continue
		}
		if e&(isLink|isEnd|isInvalid) != 0 {
			break
		}
		length, rest := e.value(bits), bits>>e.totalBits()
		d := c.distances[rest&(1<<distanceBits-1)]
		if d&isLink != 0 {
			d = c.distances.follow(d, rest>>distanceBits)
		}
		from, end := out-d.value(rest), out+length
		if d&isInvalid != 0 || from < 0 || end+outputMargin > len(dst) {
			break
		}
		bits, count = rest>>d.totalBits(), count-e.totalBits()-d.totalBits()
		if out-from >= 16 {
			for ; out < end; out, from = out+16, from+16 {
				*(*[16]byte)(dst[out : out+16]) = [16]byte(dst[from : from+16])
			}
		} else {
			for ; out < end; out, from = out+1, from+1 {
				dst[out] = dst[from]
			}
		}
		out = end
	}
	s.in, s.out, s.bits, s.count = in, out, bits, count
}
