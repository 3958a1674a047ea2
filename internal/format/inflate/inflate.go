// Package inflate decompresses a deflate stream (RFC 1951) whose size is known.
//
// Inflating is most of the cost of reading jars. Streaming decoders keep a
// window and take input byte by byte; with both buffers whole, this one refills
// a word at a time and copies matches straight from its output.
package inflate

import (
	"encoding/binary"
	"errors"
)

// The ways in which a stream can be wrong.
var (
	ErrCorrupt   = errors.New("invalid deflate data")
	ErrTruncated = errors.New("the deflate data ends early")
	ErrTooLong   = errors.New("it inflates to more than its stated size")
	ErrTooShort  = errors.New("it inflates to less than its stated size")
)

// Decoder holds the tables of a decompression. It is for one goroutine, and its zero value is ready.
type Decoder struct {
	stream
	codes
	sorted byLength
}

// stream is the position in the input and the output.
type stream struct {
	src, dst []byte
	in, out  int
	// bits holds count unread bits. Above them may lie a preview of the next
	// input, which a refill sets again to the same value.
	bits  uint64
	count uint
	// portable lets tests run the loop of other processors.
	portable bool
}

// Inflate fills dst with exactly what the stream at the start of src holds.
// After ErrTooLong, dst has as much of that as fits.
func (d *Decoder) Inflate(dst, src []byte) error {
	d.stream = stream{src: src, dst: dst, portable: d.portable}
	err := d.blocks()
	switch {
	case d.overran():
		err = ErrTruncated
	case err == nil && d.out < len(dst):
		err = ErrTooShort
	}
	d.src, d.dst = nil, nil
	return err
}

func (d *Decoder) blocks() (err error) {
	const stored, fixed, dynamic = 0, 1, 2
	for last := false; !last && err == nil; {
		d.refill()
		last = d.take(1) == 1
		switch d.take(2) {
		case stored:
			err = d.storedBlock()
		case fixed:
			err = d.block(fixedCodes())
		case dynamic:
			if err = d.readCodes(); err == nil {
				err = d.block(&d.codes)
			}
		default:
			err = ErrCorrupt
		}
	}
	return err
}

// refill leaves at least 56 bits. Past the end of the input they are zeros.
func (s *stream) refill() {
	if s.in+8 > len(s.src) {
		s.refillNearEnd()
		return
	}
	s.bits |= binary.LittleEndian.Uint64(s.src[s.in:]) << (s.count & 63)
	s.in += int(63-s.count) >> 3
	s.count |= 56
}

func (s *stream) refillNearEnd() {
	for ; s.count < 56; s.count += 8 {
		if s.in < len(s.src) {
			s.bits |= uint64(s.src[s.in]) << s.count
		}
		s.in++
	}
}

// overran reports whether bits from past the end were used.
func (s *stream) overran() bool { return s.in-int(s.count>>3) > len(s.src) }

func (s *stream) take(n uint) int {
	value := s.bits & (1<<(n&63) - 1)
	s.bits >>= n & 63
	s.count -= n
	return int(value)
}

func (s *stream) storedBlock() error {
	s.take(s.count & 7)
	length, complement := s.take(16), s.take(16)
	s.in, s.bits, s.count = s.in-int(s.count>>3), 0, 0
	switch {
	case length != complement^0xffff:
		return ErrCorrupt
	case s.in+length > len(s.src):
		return ErrTruncated
	}
	n := copy(s.dst[s.out:], s.src[s.in:s.in+length])
	if s.in, s.out = s.in+length, s.out+n; n < length {
		return ErrTooLong
	}
	return nil
}

// block decodes symbols up to the end of a block. The fast loop does nearly all
// of them, and leaves to this one each that needs a check.
func (s *stream) block(c *codes) error {
	for !s.overran() {
		s.fast(c)
		s.refill()
		e, value := s.symbol(&c.literals, literalBits)
		switch {
		case e&isEnd != 0:
			return nil
		case e&isInvalid != 0:
			return ErrCorrupt
		case s.out == len(s.dst):
			return ErrTooLong
		case e&isLiteral != 0:
			s.dst[s.out] = byte(value)
			s.out++
		default:
			if err := s.match(c, value); err != nil {
				return err
			}
		}
	}
	return ErrTruncated
}

func (s *stream) match(c *codes, length int) error {
	e, distance := s.symbol(&c.distances, distanceBits)
	if e&isInvalid != 0 || distance > s.out {
		return ErrCorrupt
	}
	from, end := s.out-distance, s.out+length
	for stop := min(end, len(s.dst)); s.out < stop; {
		s.out += copy(s.dst[s.out:stop], s.dst[from:s.out])
	}
	if end > len(s.dst) {
		return ErrTooLong
	}
	return nil
}

// symbol consumes one code and its extra bits.
func (s *stream) symbol(t *table, tableBits uint) (entry, int) {
	e := t[s.bits&(1<<tableBits-1)]
	if e&isLink != 0 {
		e = t.follow(e, s.bits>>tableBits)
	}
	value := e.value(s.bits)
	s.take(e.totalBits())
	return e, value
}
