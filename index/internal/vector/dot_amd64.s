//go:build !purego

#include "textflag.h"

// The kernels share their registers:
//
//	DI       out
//	BX, DX   the query and its length
//	SI       the group's place in rows
//	CX       the number of rows after the group's first
//	AX       the place within a row
//	R8-R11   the group's rows
//	R12-R15  the next group's rows
//	Y4-Y7    the group's sums

#define LOAD_ARGUMENTS \
	MOVQ out_base+0(FP), DI    \
	MOVQ query_base+24(FP), BX \
	MOVQ query_len+32(FP), DX  \
	MOVQ rows_base+72(FP), SI  \
	MOVQ rows_len+80(FP), CX   \
	DECQ CX

// ROW finds the group's row i in the codes at AX. Past the end of rows, it
// repeats the last.
#define ROW(i, to) \
	MOVL    $i, to         \
	CMPQ    to, CX         \
	CMOVQGT CX, to         \
	MOVL    (SI)(to*4), to \
	IMULQ   DX, to         \
	ADDQ    AX, to

#define BEGIN_GROUP \
	MOVQ  codes_base+48(FP), AX \
	ROW(0, R8); ROW(1, R9)      \
	ROW(2, R10); ROW(3, R11)    \
	ROW(4, R12); ROW(5, R13)    \
	ROW(6, R14); ROW(7, R15)    \
	XORL  AX, AX                \
	VPXOR Y4, Y4, Y4            \
	VPXOR Y5, Y5, Y5            \
	VPXOR Y6, Y6, Y6            \
	VPXOR Y7, Y7, Y7

#define NEXT_LANE(loop) \
	PREFETCHT0 (R12)(AX*1) \
	PREFETCHT0 (R13)(AX*1) \
	PREFETCHT0 (R14)(AX*1) \
	PREFETCHT0 (R15)(AX*1) \
	ADDQ       $64, AX     \
	CMPQ       AX, DX      \
	JLT        loop

// NEXT_GROUP stores the four sums, less X13, and returns after the last.
#define NEXT_GROUP(loop) \
	VPHADDD      Y5, Y4, Y4  \
	VPHADDD      Y7, Y6, Y6  \
	VPHADDD      Y6, Y4, Y4  \
	VEXTRACTI128 $1, Y4, X5  \
	VPADDD       X5, X4, X4  \
	VPSUBD       X13, X4, X4 \
	VMOVDQU      X4, (DI)    \
	ADDQ         $16, DI     \
	ADDQ         $16, SI     \
	SUBQ         $4, CX      \
	JGE          loop        \
	VZEROUPPER               \
	RET

// VPMADDUBSW multiplies unsigned by signed bytes, so the query's signs are moved
// to the row: q*r = |q| * (r * sign q). Codes lie within ±127, so the sum of two
// products cannot saturate 16 bits.
//
// Y0 holds the query's codes, Y1 their magnitudes and Y14 sixteen ones.
#define AVX2_ROW(row, sum) \
	VMOVDQU    row, Y2     \
	VPSIGNB    Y0, Y2, Y2  \
	VPMADDUBSW Y2, Y1, Y2  \
	VPMADDWD   Y14, Y2, Y2 \
	VPADDD     Y2, sum, sum

#define AVX2_HALF(at) \
	VMOVDQU at(BX)(AX*1), Y0    \
	VPABSB  Y0, Y1              \
	AVX2_ROW(at(R8)(AX*1), Y4)  \
	AVX2_ROW(at(R9)(AX*1), Y5)  \
	AVX2_ROW(at(R10)(AX*1), Y6) \
	AVX2_ROW(at(R11)(AX*1), Y7)

// VPDPBUSD too multiplies unsigned by signed bytes, but cannot saturate. So 128
// is added to the row, by flipping its top bits with Y14, and 128 times the sum
// of the query is taken off at the end.
#define FILL_128(to) \
	MOVL         $0x80808080, AX \
	VMOVD        AX, X14         \
	VPBROADCASTD X14, to

// SPREAD_SUM sets every element of X13 to the sum of Y4.
#define SPREAD_SUM \
	VEXTRACTI128 $1, Y4, X5 \
	VPADDD       X5, X4, X4 \
	VPHADDD      X4, X4, X4 \
	VPHADDD      X4, X4, X13

// The assembler knows VPDPBUSD only in its AVX-512 encoding. This is the VEX
// one of VPDPBUSD Y0, Y2, Ysum.
#define VEX_VPDPBUSD(sum) \
	BYTE $0xC4; BYTE $0xE2; BYTE $0x6D; BYTE $0x50; BYTE $(0xC0+8*sum)

#define VNNI_HALF(at) \
	VMOVDQU at(BX)(AX*1), Y0       \
	VPXOR   at(R8)(AX*1), Y14, Y2  \
	VEX_VPDPBUSD(4)                \
	VPXOR   at(R9)(AX*1), Y14, Y2  \
	VEX_VPDPBUSD(5)                \
	VPXOR   at(R10)(AX*1), Y14, Y2 \
	VEX_VPDPBUSD(6)                \
	VPXOR   at(R11)(AX*1), Y14, Y2 \
	VEX_VPDPBUSD(7)

#define AVX512_ROW(row, sum) \
	VPXORD   (row)(AX*1), Z14, Z2 \
	VPDPBUSD Z0, Z2, sum

#define FOLD(wide, half) \
	VEXTRACTI64X4 $1, wide, Y2 \
	VPADDD        Y2, half, half

// func dotsAVX2(out []int32, query, codes []byte, rows []uint32)
TEXT ·dotsAVX2(SB), NOSPLIT, $0-96
	LOAD_ARGUMENTS
	VPCMPEQW Y14, Y14, Y14
	VPSRLW   $15, Y14, Y14
	VPXOR    X13, X13, X13

groups:
	BEGIN_GROUP

lanes:
	AVX2_HALF(0)
	AVX2_HALF(32)
	NEXT_LANE(lanes)
	NEXT_GROUP(groups)

// func dotsAVXVNNI(out []int32, query, codes []byte, rows []uint32)
TEXT ·dotsAVXVNNI(SB), NOSPLIT, $0-96
	LOAD_ARGUMENTS
	FILL_128(Y14)
	VMOVDQU Y14, Y2
	VPXOR   Y4, Y4, Y4
	VPXOR   Y5, Y5, Y5
	XORL    AX, AX

excess:
	VMOVDQU (BX)(AX*1), Y0
	VEX_VPDPBUSD(4)
	VMOVDQU 32(BX)(AX*1), Y0
	VEX_VPDPBUSD(5)
	ADDQ    $64, AX
	CMPQ    AX, DX
	JLT     excess
	VPADDD  Y5, Y4, Y4
	SPREAD_SUM

groups:
	BEGIN_GROUP

lanes:
	VNNI_HALF(0)
	VNNI_HALF(32)
	NEXT_LANE(lanes)
	NEXT_GROUP(groups)

// func dotsAVX512VNNI(out []int32, query, codes []byte, rows []uint32)
TEXT ·dotsAVX512VNNI(SB), NOSPLIT, $0-96
	LOAD_ARGUMENTS
	FILL_128(Z14)
	VPXOR Y4, Y4, Y4
	XORL  AX, AX

excess:
	VPDPBUSD (BX)(AX*1), Z14, Z4
	ADDQ     $64, AX
	CMPQ     AX, DX
	JLT      excess
	FOLD(Z4, Y4)
	SPREAD_SUM

groups:
	BEGIN_GROUP

lanes:
	VMOVDQU32 (BX)(AX*1), Z0
	AVX512_ROW(R8, Z4)
	AVX512_ROW(R9, Z5)
	AVX512_ROW(R10, Z6)
	AVX512_ROW(R11, Z7)
	NEXT_LANE(lanes)
	FOLD(Z4, Y4)
	FOLD(Z5, Y5)
	FOLD(Z6, Y6)
	FOLD(Z7, Y7)
	NEXT_GROUP(groups)

// func prefetch(l *links)
TEXT ·prefetch(SB), NOSPLIT, $0-8
	MOVQ       l+0(FP), AX
	PREFETCHT0 (AX)
	PREFETCHT0 64(AX)
	RET
