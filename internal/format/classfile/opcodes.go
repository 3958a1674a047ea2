package classfile

const (
	opAconstNull      = 1
	opIconstM1        = 2
	opIconst5         = 8
	opBipush          = 16
	opSipush          = 17
	opLdc             = 18
	opLdcW            = 19
	opLdc2W           = 20
	opIload           = 21
	opAload           = 25
	opIload0          = 26
	opAload0          = 42
	opAload3          = 45
	opAaload          = 50
	opIstore          = 54
	opAstore          = 58
	opIstore0         = 59
	opAstore0         = 75
	opAstore3         = 78
	opAastore         = 83
	opDup             = 89
	opDup2X2          = 94
	opSwap            = 95
	opIadd            = 96
	opIsub            = 100
	opIand            = 126
	opIor             = 128
	opIxor            = 130
	opIinc            = 132
	opIfeq            = 153
	opIfIcmpeq        = 159
	opGoto            = 167
	opJsr             = 168
	opRet             = 169
	opTableswitch     = 170
	opLookupswitch    = 171
	opIreturn         = 172
	opAreturn         = 176
	opReturn          = 177
	opGetstatic       = 178
	opPutstatic       = 179
	opGetfield        = 180
	opPutfield        = 181
	opInvokevirtual   = 182
	opInvokespecial   = 183
	opInvokestatic    = 184
	opInvokeinterface = 185
	opInvokedynamic   = 186
	opNew             = 187
	opAnewarray       = 189
	opAthrow          = 191
	opCheckcast       = 192
	opInstanceof      = 193
	opWide            = 196
	opMultianewarray  = 197
	opIfnull          = 198
	opGotoW           = 200
	opJsrW            = 201
)

// behaviour says what the walker does with an instruction beyond its stack effect.
type behaviour uint8

const (
	plain    behaviour = iota
	branches           // to a 16-bit offset, or on to the next instruction
	exits              // from the method
	special            // it moves references, or has its own layout
)

// opcode gives an instruction's length and the stack slots that it pops and pushes.
type opcode struct {
	size, pop, push uint8
	behaviour       behaviour
}

// opcodes is indexed by opcode; an undefined one has size zero. Stores of
// primitives are plain: valid code never reads such a local as a reference.
var opcodes = func() (table [256]opcode) {
	// set fills a run. Effects are pop and push digits, repeated as needed.
	set := func(first, last int, size uint8, b behaviour, effects ...string) {
		for op := first; op <= last; op++ {
			effect := effects[(op-first)%len(effects)]
			table[op] = opcode{size, effect[0] - '0', effect[1] - '0', b}
		}
	}
	set(0, 0, 1, plain, "00")
	set(1, 8, 1, plain, "01")
	set(9, 15, 1, plain, "02", "02", "01", "01", "01", "02", "02")
	set(16, 16, 2, plain, "01")
	set(17, 17, 3, plain, "01")
	set(21, 24, 2, plain, "01", "02")
	set(26, 41, 1, plain, "01", "01", "01", "01", "02", "02", "02", "02")
	set(46, 49, 1, plain, "21", "22")
	set(51, 53, 1, plain, "21")
	set(54, 57, 2, plain, "10", "20")
	set(59, 74, 1, plain, "10", "10", "10", "10", "20", "20", "20", "20")
	set(79, 82, 1, plain, "30", "40")
	set(83, 86, 1, plain, "30")
	set(87, 88, 1, plain, "10", "20")
	set(96, 115, 1, plain, "21", "42")
	set(116, 119, 1, plain, "11", "22")
	set(120, 125, 1, plain, "21", "32")
	set(126, 131, 1, plain, "21", "42")
	set(132, 132, 3, plain, "00")
	set(133, 147, 1, plain, "12", "11", "12", "21", "21", "22", "11", "12", "12", "21", "22", "21", "11", "11", "11")
	set(148, 152, 1, plain, "41", "21", "21", "41", "41")
	set(153, 158, 3, branches, "10")
	set(159, 166, 3, branches, "20")
	set(169, 169, 2, exits, "00")
	set(172, 175, 1, exits, "00")
	set(177, 177, 1, exits, "00")
	set(188, 188, 2, plain, "11")
	set(190, 190, 1, plain, "11")
	set(194, 195, 1, plain, "10")
	set(198, 199, 3, branches, "10")
	for size, ops := range [][]int{
		1: {opAconstNull, 42, 43, 44, 45, opAaload, 75, 76, 77, 78, 89, 90, 91, 92, 93, 94, opSwap, opTableswitch, opLookupswitch, opAreturn, opAthrow},
		2: {opLdc, opAload, opAstore},
		3: {
			opLdcW, opLdc2W, opGoto, opJsr, opGetstatic, opPutstatic, opGetfield, opPutfield, opInvokevirtual,
			opInvokespecial, opInvokestatic, opNew, opAnewarray, opCheckcast, opInstanceof,
		},
		4: {opWide, opMultianewarray},
		5: {opInvokeinterface, opInvokedynamic, opGotoW, opJsrW},
	} {
		for _, op := range ops {
			set(op, op, uint8(size), special, "00")
		}
	}
	return table
}()
