//go:build !purego

#include "textflag.h"

// The kernels share their registers:
//
//	R0       out
//	R1, R2   the query and its length
//	R3       codes
//	R4       the group's place in rows
//	R5       the number of rows after the group's first
//	R6, R7   the place in the query, and the codes left in it
//	R8-R11   the group's rows
//	R12-R15  the next group's rows
//	V0-V3    a lane of the query
//	V4-V7    a lane of a row
//	V16-V19  the group's sums

// The assembler lacks these instructions. Operands are numbers of registers.
#define SDOT(m, n, d) WORD $(0x4E809400 | m<<16 | n<<5 | d)   // Vd.4S += Vn.16B · Vm.16B
#define SMULL(m, n, d) WORD $(0x0E20C000 | m<<16 | n<<5 | d)  // Vd.8H = low Vn * low Vm
#define SMLAL2(m, n, d) WORD $(0x4E208000 | m<<16 | n<<5 | d) // Vd.8H += high Vn * high Vm
#define SADALP(n, d) WORD $(0x4E606800 | n<<5 | d)            // Vd.4S += pairs of Vn.8H

// ROW finds the group's row i. Past the end of rows, it repeats the last.
#define ROW(i, to) \
	MOVD  $i, to          \
	CMP   R5, to          \
	CSEL  GT, R5, to, to  \
	MOVWU (R4)(to<<2), to \
	MADD  R2, R3, to, to

#define BEGIN_GROUP \
	ROW(0, R8); ROW(1, R9)         \
	ROW(2, R10); ROW(3, R11)       \
	ROW(4, R12); ROW(5, R13)       \
	ROW(6, R14); ROW(7, R15)       \
	MOVD R1, R6                    \
	MOVD R2, R7                    \
	VEOR V16.B16, V16.B16, V16.B16 \
	VEOR V17.B16, V17.B16, V17.B16 \
	VEOR V18.B16, V18.B16, V18.B16 \
	VEOR V19.B16, V19.B16, V19.B16

#define LOAD_QUERY VLD1.P 64(R6), [V0.B16, V1.B16, V2.B16, V3.B16]

#define LOAD_ROW(row, next) \
	VLD1.P 64(row), [V4.B16, V5.B16, V6.B16, V7.B16] \
	PRFM   (next), PLDL1KEEP                         \
	ADD    $64, next

#define NEXT_LANE(loop) \
	SUBS $64, R7 \
	BGT  loop

#define NEXT_GROUP(loop) \
	VADDP  V17.S4, V16.S4, V16.S4 \
	VADDP  V19.S4, V18.S4, V18.S4 \
	VADDP  V18.S4, V16.S4, V16.S4 \
	VST1.P [V16.S4], 16(R0)       \
	ADD    $16, R4                \
	SUBS   $4, R5                 \
	BGE    loop

// Codes lie within ±127, so the sum of two products fits 16 bits.
#define NEON_QUARTER(query, row, products, sum) \
	SMULL(query, row, products)  \
	SMLAL2(query, row, products) \
	SADALP(products, sum)

#define NEON_ROW(row, next, sum) \
	LOAD_ROW(row, next)         \
	NEON_QUARTER(0, 4, 20, sum) \
	NEON_QUARTER(1, 5, 21, sum) \
	NEON_QUARTER(2, 6, 22, sum) \
	NEON_QUARTER(3, 7, 23, sum)

#define SDOT_ROW(row, next, sum) \
	LOAD_ROW(row, next) \
	SDOT(0, 4, sum)     \
	SDOT(1, 5, sum)     \
	SDOT(2, 6, sum)     \
	SDOT(3, 7, sum)

#define KERNEL(MULTIPLY) \
	MOVD out_base+0(FP), R0    \
	MOVD query_base+24(FP), R1 \
	MOVD query_len+32(FP), R2  \
	MOVD codes_base+48(FP), R3 \
	MOVD rows_base+72(FP), R4  \
	MOVD rows_len+80(FP), R5   \
	SUB  $1, R5                \
groups:                        \
	BEGIN_GROUP                \
lanes:                         \
	LOAD_QUERY                 \
	MULTIPLY(R8, R12, 16)      \
	MULTIPLY(R9, R13, 17)      \
	MULTIPLY(R10, R14, 18)     \
	MULTIPLY(R11, R15, 19)     \
	NEXT_LANE(lanes)           \
	NEXT_GROUP(groups)

// func dotsNEON(out []int32, query, codes []byte, rows []uint32)
TEXT ·dotsNEON(SB), NOSPLIT, $0-96
	KERNEL(NEON_ROW)
	RET

// func dotsSDOT(out []int32, query, codes []byte, rows []uint32)
TEXT ·dotsSDOT(SB), NOSPLIT, $0-96
	KERNEL(SDOT_ROW)
	RET

// func prefetch(l *links)
TEXT ·prefetch(SB), NOSPLIT, $0-8
	MOVD l+0(FP), R0
	PRFM (R0), PLDL1KEEP
	PRFM 64(R0), PLDL1KEEP
	RET
