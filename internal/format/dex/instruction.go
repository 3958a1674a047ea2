package dex

// The opcodes that matter to linking. A name that stands for a family is its first.
const (
	opNop               = 0x00
	opMove              = 0x01
	opMoveFrom16        = 0x02
	opMove16            = 0x03
	opMoveObject        = 0x07
	opMoveObjectFrom16  = 0x08
	opMoveObject16      = 0x09
	opMoveResultObject  = 0x0C
	opMoveException     = 0x0D
	opReturnVoid        = 0x0E
	opReturn            = 0x0F
	opReturnWide        = 0x10
	opReturnObject      = 0x11
	opConst4            = 0x12
	opConst16           = 0x13
	opConst             = 0x14
	opConstHigh16       = 0x15
	opConstString       = 0x1A
	opConstStringJumbo  = 0x1B
	opConstClass        = 0x1C
	opCheckCast         = 0x1F
	opInstanceOf        = 0x20
	opNewInstance       = 0x22
	opNewArray          = 0x23
	opFilledArray       = 0x24
	opFilledArrayRange  = 0x25
	opFillArrayData     = 0x26
	opThrow             = 0x27
	opGoto              = 0x28
	opGoto16            = 0x29
	opGoto32            = 0x2A
	opPackedSwitch      = 0x2B
	opSparseSwitch      = 0x2C
	opIf                = 0x32
	opIfLast            = 0x3D
	opArrayGetObject    = 0x46
	opInstanceGet       = 0x52
	opInstancePut       = 0x59
	opStaticGet         = 0x60
	opStaticPut         = 0x67
	opInvoke            = 0x6E
	opInvokeLast        = 0x72
	opInvokeRange       = 0x74
	opInvokeRangeLast   = 0x78
	opPolymorphic       = 0xFA
	opPolymorphicRange  = 0xFB
	opCustom            = 0xFC
	opCustomRange       = 0xFD
	opConstMethodHandle = 0xFE
	opConstMethodType   = 0xFF

	packedPayload = 0x0100
	sparsePayload = 0x0200
	arrayPayload  = 0x0300
)

// sizes has each opcode's length in 16-bit units as a digit, 16 opcodes to a row.
const sizes = "" +
	"1123123123111111" +
	"1112322352232112" +
	"2122333112333222" +
	"2222222222222211" +
	"1111222222222222" +
	"2222222222222222" +
	"2222222222222233" +
	"3331333331111111" +
	"1111111111111111" +
	"2222222222222222" +
	"2222222222222222" +
	"1111111111111111" +
	"1111111111111111" +
	"2222222222222222" +
	"2221111111111111" +
	"1111111111443322"

// instruction is the code from one instruction on. The accessors are named
// after the fields of the bytecode's formats, and need size to have been checked.
type instruction []byte

func (in instruction) op() byte          { return in[0] }
func (in instruction) aa() uint32        { return uint32(in[1]) }
func (in instruction) a() uint32         { return uint32(in[1] & 0xF) }
func (in instruction) b() uint32         { return uint32(in[1] >> 4) }
func (in instruction) unit(i int) uint32 { return u16(in, 2*i) }
func (in instruction) long() uint32      { return u32(in, 2) }

// size returns the length in units, which may exceed what is left of the code.
func (in instruction) size() int {
	if in.op() != opNop || in.aa() == 0 {
		return int(sizes[in.op()] - '0')
	}
	switch kind := in.unit(0); {
	case kind > arrayPayload:
		return 1
	case len(in) < 4 || kind == arrayPayload && len(in) < 8:
		return len(in)
	case kind == packedPayload:
		return 4 + 2*int(in.unit(1))
	case kind == sparsePayload:
		return 2 + 4*int(in.unit(1))
	}
	return 4 + int(min((uint64(in.unit(1))*uint64(u32(in, 4))+1)/2, uint64(len(in))))
}

// move returns the registers of a move, narrow or of an object.
func (in instruction) move() (to, from uint32, ok bool) {
	switch in.op() {
	case opMove, opMoveObject:
		return in.a(), in.b(), true
	case opMoveFrom16, opMoveObjectFrom16:
		return in.aa(), in.unit(1), true
	case opMove16, opMoveObject16:
		return in.unit(1), in.unit(2), true
	}
	return 0, 0, false
}

// offset returns how far a goto, an if or an instruction with a payload points.
func (in instruction) offset() int {
	switch in.op() {
	case opGoto:
		return int(int8(in[1]))
	case opGoto32, opPackedSwitch, opSparseSwitch, opFillArrayData:
		return int(int32(in.long()))
	}
	return int(int16(in.unit(1)))
}

func (in instruction) isGoto() bool   { return in.op() >= opGoto && in.op() <= opGoto32 }
func (in instruction) isSwitch() bool { return in.op() == opPackedSwitch || in.op() == opSparseSwitch }
func (in instruction) isIf() bool     { return in.op() >= opIf && in.op() <= opIfLast }
func (in instruction) isReturn() bool { return in.op() >= opReturnVoid && in.op() <= opReturnObject }
func (in instruction) isField() bool  { return in.op() >= opInstanceGet && in.op() < opInvoke }

func (in instruction) isInvoke() bool {
	return in.op() >= opInvoke && in.op() <= opInvokeRangeLast && in.op() != opInvokeLast+1
}

// continues reports whether the next instruction can follow this one.
func (in instruction) continues() bool { return !in.isReturn() && !in.isGoto() && in.op() != opThrow }

// canThrow reports whether the instruction leads to the handlers around it.
func (in instruction) canThrow() bool {
	const opArrayGet, divInt, divLong, twoAddress, divLiteral16, divLiteral8 = 0x44, 0x93, 0x9E, 0x20, 0xD3, 0xDB
	op := in.op()
	for _, division := range [...]byte{divInt, divLong, divInt + twoAddress, divLong + twoAddress, divLiteral16, divLiteral8} {
		if op == division || op == division+1 { // the remainder
			return true
		}
	}
	return op >= opConstString && op <= opThrow || op >= opArrayGet && op <= opInvokeRangeLast || op >= opPolymorphic
}

// argument returns the register of an invoke's nth argument word.
func (in instruction) argument(n uint32) (register uint32, ok bool) {
	switch {
	case in.op() >= opInvokeRange:
		return in.unit(2) + n, n < in.aa()
	case n == 4:
		return in.a(), n < in.b()
	}
	return in.unit(2) >> (4 * n) & 0xF, n < in.b()
}
