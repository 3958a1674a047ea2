//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define IN      SI
#define OUT     DI
#define BITS    R8
#define COUNT   R9  // only its low byte is right: whole entries are subtracted from it
#define CODES   R10
#define IN_END  R11 // the last position with inputMargin after it
#define OUT_END R12 // the last position with outputMargin after it
#define DST     R13
#define E       AX

#define REFILL \
	SHLXQ   COUNT, (IN), CX; \
	ORQ     CX, BITS;        \
	MOVBLZX COUNT, CX;       \
	XORL    $63, CX;         \
	SHRL    $3, CX;          \
	ADDQ    CX, IN;          \
	ORL     $56, COUNT

#define LOOK_UP \
	MOVL BITS, CX;                        \
	ANDL $((1<<const_literalBits)-1), CX; \
	MOVL codes_literals(CODES)(CX*4), E

#define LITERAL \
	SHRXQ E, BITS, BITS; \
	SUBL  E, COUNT;      \
	SHRL  $16, E;        \
	MOVB  E, (OUT);      \
	INCQ  OUT;           \
	LOOK_UP

// VALUE is entry.value. It overwrites CX.
#define VALUE(entry, input, result) \
	BZHIQ entry, input, result; \
	RORXL $8, entry, CX;        \
	SHRXQ CX, result, result;   \
	MOVL  entry, CX;            \
	SHRL  $16, CX;              \
	ADDQ  CX, result

// func fastBMI2(s *stream, c *codes)
TEXT ·fastBMI2(SB), NOSPLIT, $0-16
	MOVQ s+0(FP), AX
	MOVQ c+8(FP), CODES
	MOVQ stream_bits(AX), BITS
	MOVQ stream_count(AX), COUNT
	MOVQ stream_src(AX), IN
	MOVQ stream_src+8(AX), IN_END
	LEAQ -const_inputMargin(IN)(IN_END*1), IN_END
	ADDQ stream_in(AX), IN
	MOVQ stream_dst(AX), DST
	MOVQ stream_dst+8(AX), OUT_END
	LEAQ -const_outputMargin(DST)(OUT_END*1), OUT_END
	MOVQ stream_out(AX), OUT
	ADDQ DST, OUT
	CMPQ IN, IN_END
	JGT  done
	REFILL
	LOOK_UP
	PCALIGN $32

	// E is the next entry. A refill sets all 64 bits and no round takes more
	// than 44, so E can be looked up ahead of the refill.
round:
	CMPQ  IN, IN_END
	JGT   done
	CMPQ  OUT, OUT_END
	JGT   done
	REFILL
	TESTL $const_isLiteral, E
	JZ    match
	LITERAL
	TESTL $const_isLiteral, E
	JZ    afterLiterals
	LITERAL
	TESTL $const_isLiteral, E
	JZ    afterLiterals
	LITERAL
	TESTL $const_isLiteral, E
	JZ    afterLiterals
	LITERAL
	JMP   round

afterLiterals:
	REFILL

match:
	TESTL $(const_isLink|const_isEnd|const_isInvalid), E
	JNZ   done
	SHRXQ E, BITS, R14  // the input after the length
	MOVBLZX R14, CX
	MOVL  codes_distances(CODES)(CX*4), DX
	VALUE(E, BITS, BX)
	TESTL $(const_isLink|const_isInvalid), DX
	JNZ   longDistance

distance:
	VALUE(DX, R14, R15)
	ADDQ  OUT, BX       // where the match ends
	CMPQ  BX, OUT_END
	JGT   done
	MOVQ  OUT, CX
	SUBQ  DST, CX
	CMPQ  R15, CX
	JGT   done
	SHRXQ DX, R14, BITS
	SUBL  E, COUNT
	SUBL  DX, COUNT
	LOOK_UP
	MOVQ  OUT, DX
	SUBQ  R15, DX       // where it is copied from
	CMPQ  R15, $16
	JLT   near

far:
	MOVOU (DX), X0
	MOVOU X0, (OUT)
	MOVOU 16(DX), X0
	MOVOU X0, 16(OUT)
	ADDQ  $32, DX
	ADDQ  $32, OUT
	CMPQ  OUT, BX
	JLT   far
	MOVQ  BX, OUT
	JMP   round

	// Source and target overlap: each store settles as many bytes as the distance.
near:
	MOVOU (DX), X0

repeat:
	MOVOU X0, (OUT)
	ADDQ  R15, OUT
	CMPQ  OUT, BX
	JLT   repeat
	MOVQ  BX, OUT
	JMP   round

longDistance:
	TESTL $const_isInvalid, DX
	JNZ   done
	RORXL $8, DX, CX
	ANDL  $15, CX
	MOVQ  R14, R15
	SHRQ  $const_distanceBits, R15
	BZHIQ CX, R15, R15
	SHRL  $16, DX
	ADDQ  R15, DX
	MOVL  codes_distances(CODES)(DX*4), DX
	JMP   distance

done:
	MOVQ    s+0(FP), AX
	SUBQ    stream_src(AX), IN
	SUBQ    DST, OUT
	MOVBLZX COUNT, COUNT
	MOVQ    IN, stream_in(AX)
	MOVQ    OUT, stream_out(AX)
	MOVQ    BITS, stream_bits(AX)
	MOVQ    COUNT, stream_count(AX)
	RET
