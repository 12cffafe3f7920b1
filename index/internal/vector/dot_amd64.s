//go:build !purego

#include "textflag.h"

// VPMADDUBSW multiplies unsigned by signed bytes, so the query's signs are moved
// to the row: q*r = |q| * (r * sign q). Codes lie within ±127, so the sum of two
// products cannot saturate 16 bits.
//
// Y0 holds the query's codes, Y1 their magnitudes and Y15 sixteen ones.
#define ACCUMULATE(row, sum) \
	VMOVDQU    row, Y2     \
	VPSIGNB    Y0, Y2, Y2  \
	VPMADDUBSW Y2, Y1, Y2  \
	VPMADDWD   Y15, Y2, Y2 \
	VPADDD     Y2, sum, sum

// func dotsAVX2(out *int32, count int, query *byte, stride int, rows *byte)
TEXT ·dotsAVX2(SB), NOSPLIT, $0-40
	MOVQ     out+0(FP), DI
	MOVQ     count+8(FP), CX
	MOVQ     query+16(FP), SI
	MOVQ     stride+24(FP), DX
	MOVQ     rows+32(FP), BX
	LEAQ     (DX)(DX*2), R8
	VPCMPEQW Y15, Y15, Y15
	VPSRLW   $15, Y15, Y15

four:
	// Four rows share each load of the query and one horizontal sum.
	CMPQ  CX, $4
	JLT   one
	VPXOR Y4, Y4, Y4
	VPXOR Y5, Y5, Y5
	VPXOR Y6, Y6, Y6
	VPXOR Y7, Y7, Y7
	XORQ  AX, AX

fourLanes:
	// Reading four rows at once defeats the processor's own prefetching.
	LEAQ       (BX)(R8*4), R9
	LEAQ       (R9)(AX*2), R9
	ADDQ       AX, R9
	PREFETCHT0 (R9)
	PREFETCHT0 64(R9)
	VMOVDQU    (SI)(AX*1), Y0
	VPABSB     Y0, Y1
	ACCUMULATE((BX), Y4)
	ACCUMULATE((BX)(DX*1), Y5)
	ACCUMULATE((BX)(DX*2), Y6)
	ACCUMULATE((BX)(R8*1), Y7)
	ADDQ       $32, BX
	ADDQ       $32, AX
	CMPQ       AX, DX
	JLT        fourLanes

	VPHADDD      Y5, Y4, Y4
	VPHADDD      Y7, Y6, Y6
	VPHADDD      Y6, Y4, Y4
	VEXTRACTI128 $1, Y4, X5
	VPADDD       X5, X4, X4
	VMOVDQU      X4, (DI)
	ADDQ         R8, BX
	ADDQ         $16, DI
	SUBQ         $4, CX
	JMP          four

one:
	TESTQ CX, CX
	JZ    done
	VPXOR Y4, Y4, Y4
	XORQ  AX, AX

oneLanes:
	VMOVDQU (SI)(AX*1), Y0
	VPABSB  Y0, Y1
	ACCUMULATE((BX), Y4)
	ADDQ    $32, BX
	ADDQ    $32, AX
	CMPQ    AX, DX
	JLT     oneLanes

	VEXTRACTI128 $1, Y4, X5
	VPADDD       X5, X4, X4
	VPHADDD      X4, X4, X4
	VPHADDD      X4, X4, X4
	VMOVD        X4, (DI)
	ADDQ         $4, DI
	DECQ         CX
	JMP          one

done:
	VZEROUPPER
	RET
