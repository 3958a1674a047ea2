package inflate

import (
	"math/bits"
	"sync"
)

const (
	longestCode = 15
	// These many bits index the first level of each table.
	literalBits  = 11
	distanceBits = 8
	lengthBits   = 7

	mostLiterals  = 286
	mostDistances = 30
	endOfBlock    = 256
)

// entry is what a code stands for:
//
//	bits  0-7   the length of the code and its extra bits together
//	bits  8-11  the length of the code; in a link, the width of the second level
//	bits 12-15  flags
//	bits 16-31  the literal, the least length or distance, or where the second level starts
type entry uint32

const (
	isLiteral entry = 1 << (12 + iota)
	isLink
	isEnd
	isInvalid
)

func (e entry) totalBits() uint { return uint(e) & 63 }
func (e entry) codeBits() uint  { return uint(e>>8) & 15 }

// value adds the extra bits, which follow the code in input, to the entry's base.
func (e entry) value(input uint64) int {
	return int(e>>16) + int(input&(1<<e.totalBits()-1)>>e.codeBits())
}

// table is indexed by the next bits of input. Second levels follow the first:
// at most one for every two symbols, of at most 1<<(longestCode-tableBits) entries.
type table [1<<literalBits + mostLiterals/2<<(longestCode-literalBits)]entry

func (t *table) follow(link entry, input uint64) entry {
	return t[uint64(link>>16)+input&(1<<link.codeBits()-1)]
}

// codes are the two Huffman codes of a block.
type codes struct{ literals, distances table }

// alphabet gives each symbol's entry, less the length of its code.
type alphabet [512]entry

var literalAlphabet, distanceAlphabet, lengthAlphabet = alphabets()

func alphabets() (literals, distances, lengths *alphabet) {
	literals, distances, lengths = new(alphabet), new(alphabet), new(alphabet)
	for i := range entry(endOfBlock) {
		literals[i], lengths[i] = i<<16|isLiteral, i<<16
	}
	literals[endOfBlock] = isEnd
	for i, base := 0, entry(3); i < 28; i++ {
		extra := entry(max(0, i/4-1))
		literals[endOfBlock+1+i] = base<<16 | extra
		base += 1 << extra
	}
	literals[285], literals[286], literals[287] = 258<<16, isInvalid, isInvalid
	for i, base := 0, entry(1); i < mostDistances; i++ {
		extra := entry(max(0, i/2-1))
		distances[i] = base<<16 | extra
		base += 1 << extra
	}
	distances[30], distances[31] = isInvalid, isInvalid
	return literals, distances, lengths
}

// reversed turns a code, padded to literalBits, into the order in which it is read.
var reversed = func() (r [1 << literalBits]uint16) {
	for i := range r {
		r[i] = bits.Reverse16(uint16(i)) >> (16 - literalBits)
	}
	return r
}()

// byLength lists the symbols that have each length of code, in order.
type byLength struct {
	counts  [longestCode + 1]uint16
	symbols [longestCode + 1][512]uint16
}

func (b *byLength) add(symbol, length int) {
	n := b.counts[length&longestCode]
	b.symbols[length&longestCode][n&511] = uint16(symbol)
	b.counts[length&longestCode] = n + 1
}

// build makes the table for a canonical code, and reports whether there is such a code.
func (t *table) build(b *byLength, a *alphabet, tableBits uint) bool {
	const all = 1 << longestCode
	used, longest := 0, uint(0)
	for length := uint(1); length <= longestCode; length++ {
		if b.counts[length] > 0 {
			used, longest = used+int(b.counts[length])*(all>>length), length
		}
	}
	// Only a code of at most one symbol may leave a gap.
	if used != all && longest > 1 || used > all {
		return false
	}
	t[0], t[1] = isInvalid, isInvalid
	code := 0 // padded to literalBits
	for length := uint(1); length <= tableBits; length++ {
		// A code's entry repeats for every value of the bits after it, so the table doubles as it goes.
		if half := 1 << (length - 1); length > 1 && (code > 0 || longest == 0) {
			copy(t[half:], t[:half])
		}
		lengths, step := entry(length<<8|length), 1<<(literalBits-length)
		for _, symbol := range b.symbols[length][:b.counts[length]] {
			t[reversed[code&(1<<literalBits-1)]&(1<<literalBits-1)] = a[symbol&511] + lengths
			code += step
		}
	}
	if longest > tableBits {
		t.buildSecondLevel(b, a, tableBits, longest, code<<(longestCode-literalBits))
	}
	return true
}

// buildSecondLevel enters the codes that are longer than tableBits. The first is given, padded to longestCode.
func (t *table) buildSecondLevel(b *byLength, a *alphabet, tableBits, longest uint, code int) {
	width := longest - tableBits
	start, next := 0, 1<<tableBits
	for length := tableBits + 1; length <= longest; length++ {
		for _, symbol := range b.symbols[length][:b.counts[length]] {
			input := int(bits.Reverse16(uint16(code << 1)))
			if input>>tableBits == 0 {
				start, next = next, next+1<<width
				t[input] = entry(start<<16) | entry(width<<8) | isLink
			}
			for i := input >> tableBits; i < 1<<width; i += 1 << (length - tableBits) {
				t[start+i] = a[symbol] + entry(length<<8|length)
			}
			code += 1 << (longestCode - length)
		}
	}
}

var fixedCodes = sync.OnceValue(func() *codes {
	var literals, distances byLength
	symbol := 0
	for _, run := range []struct{ end, length int }{{144, 8}, {256, 9}, {280, 7}, {288, 8}} {
		for ; symbol < run.end; symbol++ {
			literals.add(symbol, run.length)
		}
	}
	for symbol := range 32 {
		distances.add(symbol, 5)
	}
	c := new(codes)
	c.literals.build(&literals, literalAlphabet, literalBits)
	c.distances.build(&distances, distanceAlphabet, distanceBits)
	return c
})

var lengthOrder = [...]uint8{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}

// readCodes reads the header of a dynamic block.
func (d *Decoder) readCodes() error {
	literals, distances, stated := d.take(5)+257, d.take(5)+1, d.take(4)+4
	if literals > mostLiterals || distances > mostDistances {
		return ErrCorrupt
	}
	var lengths codeLengths
	for _, symbol := range lengthOrder[:stated] {
		if d.count < 3 {
			d.refill()
		}
		lengths[symbol] = uint8(d.take(3))
	}
	// The distance table is free until the lengths are known.
	ok := d.build(&d.distances, lengths[:len(lengthOrder)], lengthAlphabet, lengthBits) &&
		d.readLengths(&lengths, literals+distances, &d.distances) &&
		d.build(&d.literals, lengths[:literals], literalAlphabet, literalBits) &&
		d.build(&d.distances, lengths[literals:][:distances], distanceAlphabet, distanceBits)
	if !ok {
		return ErrCorrupt
	}
	return nil
}

func (d *Decoder) build(t *table, lengths []uint8, a *alphabet, tableBits uint) bool {
	d.sorted.counts = [longestCode + 1]uint16{}
	for symbol, length := range lengths {
		d.sorted.add(symbol, int(length))
	}
	return t.build(&d.sorted, a, tableBits)
}

// codeLengths has room for the longest run past the last symbol.
type codeLengths [512]uint8

func (s *stream) readLengths(lengths *codeLengths, total int, t *table) bool {
	const repeat, fewZeros = 16, 17
	clear(lengths[:len(lengthOrder)])
	i := 0
	for i < total {
		if s.count < 2*lengthBits {
			s.refill()
		}
		e := t[s.bits&(1<<lengthBits-1)]
		s.take(e.totalBits())
		switch symbol := uint8(e >> 16); {
		case e&isInvalid != 0:
			return false
		case symbol < repeat:
			lengths[i&511] = symbol
			i++
		case symbol == repeat:
			if i == 0 {
				return false
			}
			for end := i + 3 + s.take(2); i < end; i++ {
				lengths[i&511] = lengths[(i-1)&511]
			}
		case symbol == fewZeros:
			i += 3 + s.take(3)
		default:
			i += 11 + s.take(7)
		}
	}
	return i == total
}
