package main

import (
	"fmt"
	"slices"
	"strconv"
)

// x86 has the steps that all its levels share. Go's assembler takes operands in the reverse of Intel's order.
type x86 struct{ f *function }

var x86Operations = map[operation]string{
	add: "VADDPS", subtract: "VSUBPS", multiply: "VMULPS", divide: "VDIVPS",
	least: "VMINPS", greatest: "VMAXPS", addIntegers: "VPADDD",
}

var x86Scalars = []operand{"AX", "BX", "CX", "DX", "SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13", "R14"}

func numbered(prefix string, count int) []operand {
	registers := make([]operand, count)
	for i := range registers {
		registers[i] = fmt.Sprint(prefix, i)
	}
	return registers
}

// number is the number of a vector register.
func number(register operand) uint32 {
	n, err := strconv.ParseUint(register[1:], 10, 5)
	if err != nil {
		panic(register + " is not a vector register")
	}
	return uint32(n)
}

// lowest is the first 128 bits of a register.
func lowest(register operand) operand { return "X" + register[1:] }

func (m x86) finish() {
	m.f.emit("VZEROUPPER")
	m.f.emit("RET")
}

func (m x86) set(to, from operand)               { m.f.emit("MOVQ", from, to) }
func (m x86) advance(pointer operand, bytes int) { m.f.emit("ADDQ", immediate(bytes), pointer) }
func (m x86) prefetch(pointer operand)           { m.f.emit("PREFETCHT1", at(pointer, 0)) }

func (m x86) advanceBy(pointer, count operand, times int) {
	m.f.emit("LEAQ", fmt.Sprintf("(%s)(%s*%d)", pointer, count, times), pointer)
}

func (m x86) countDown(counter operand, step int, label string) {
	m.f.emit("SUBQ", immediate(step), counter)
	m.f.emit("JGT", label)
}

func (m x86) load(v, from operand)                { m.f.emit("VMOVUPS", from, v) }
func (m x86) store(to, v operand)                 { m.f.emit("VMOVUPS", v, to) }
func (m x86) broadcast(v, from operand)           { m.f.emit("VBROADCASTSS", from, v) }
func (m x86) apply(op operation, v, a, b operand) { m.f.emit(x86Operations[op], b, a, v) }
func (m x86) addProduct(v, a, b operand)          { m.f.emit("VFMADD231PS", b, a, v) }
func (m x86) multiplyAdd(v, a, b operand)         { m.f.emit("VFMADD213PS", b, a, v) }
func (m x86) toFloat(v operand)                   { m.f.emit("VCVTDQ2PS", v, v) }
func (m x86) toExponent(v operand)                { m.f.emit("VPSLLD", "$23", v, v) }

func (m x86) loadFour(v, from operand) { m.load(lowest(v), from) }
func (m x86) storeFour(to, v operand)  { m.store(to, lowest(v)) }

func (m x86) zipFour(first, second, a, b operand) {
	m.f.emit("VUNPCKLPS", lowest(b), lowest(a), lowest(first))
	m.f.emit("VUNPCKHPS", lowest(b), lowest(a), lowest(second))
}

// These shuffles of four things swap the halves, and swap neighbours.
var swaps = []operand{"$0x4e", "$0xb1"}

// reduceFour finishes a reduction that has come down to the first four lanes.
func (m x86) reduceFour(op operation, to, v, spare operand) {
	for _, swap := range swaps {
		m.f.emit("VPERMILPS", swap, v, spare)
		m.apply(op, v, v, spare)
	}
	m.f.emit("VMOVSS", lowest(v), to)
}

type avx2 struct{ x86 }

func newAVX2(f *function) machine { return avx2{x86{f}} }

func (avx2) registers() (scalars, vectors []operand) { return x86Scalars, numbered("Y", 16) }

func (m avx2) clear(v operand) { m.f.emit("VPXOR", v, v, v) }

// constant leaves the value in memory, because AVX2 has no registers to spare.
func (m avx2) constant(bits uint32) operand {
	name := fmt.Sprintf("lanes%08x", bits)
	m.f.constants[name] = bits
	return name + "<>(SB)"
}

func (m avx2) reduce(op operation, to, v, spare operand) {
	m.f.emit("VPERM2F128", "$1", v, v, spare)
	m.apply(op, v, v, spare)
	m.reduceFour(op, to, v, spare)
}

func (m avx2) storeCodes(to operand, strip []operand) {
	each(strip, func(_ int, v operand) { m.f.emit("VCVTPS2DQ", v, v) })
	first := lowest(strip[0])
	second := lowest(strip[1])
	m.f.emit("VPACKSSDW", strip[1], strip[0], strip[0])
	m.f.emit("VEXTRACTI128", "$1", strip[0], second)
	m.f.emit("VPACKUSWB", second, first, first)
	// Packing works within each half of a register, and so has swapped the two middle quads.
	m.f.emit("VPSHUFD", "$0xd8", first, first)
	m.f.emit("VMOVDQU", first, to)
}

// addDots keeps a whole strip's sums in 16 bits, which the packed weights allow, and widens them once. That takes
// five multiplications for a strip where widening each quad would take eight.
func (m avx2) addDots(sums [][]operand, codes operand, panels []operand) {
	f := m.f
	narrow := f.tile(f.tileRows, f.tileColumns)
	spare := f.vector()
	f.eachQuad(narrow, codes, panels, func(q int, sum, a, b operand) {
		if q == 0 {
			f.emit("VPMADDUBSW", b, a, sum)
			return
		}
		f.emit("VPMADDUBSW", b, a, spare)
		f.emit("VPADDW", spare, sum, sum)
	})
	wide := slices.Concat(sums...)
	m.load(spare, m.constant(0x0001_0001))
	each(slices.Concat(narrow...), func(i int, v operand) {
		f.emit("VPMADDWD", spare, v, v)
		f.emit("VPADDD", v, wide[i], wide[i])
	})
}

type avxVNNI struct{ avx2 }

func newAVXVNNI(f *function) machine { return avxVNNI{avx2{x86{f}}} }

// addDots spells out the VEX encoding of VPDPBUSD, as the assembler knows only that of AVX-512.
func (m avxVNNI) addDots(sums [][]operand, codes operand, panels []operand) {
	m.f.eachQuad(sums, codes, panels, func(_ int, sum, a, b operand) {
		extensions := 0xe2 ^ (number(sum) >> 3 << 7) ^ (number(b) >> 3 << 5)
		source := 0x7d ^ (number(a) << 3)
		registers := 0xc0 | number(sum)&7<<3 | number(b)&7
		bytes := fmt.Sprintf("LONG $0x50%02x%02xc4; BYTE $0x%02x", source, extensions, registers)
		m.f.emit(bytes+" // VPDPBUSD", b, a, sum)
	})
}

// avx512 uses only the foundation and VNNI.
type avx512 struct{ x86 }

func newAVX512(f *function) machine { return avx512{x86{f}} }

func (avx512) registers() (scalars, vectors []operand) { return x86Scalars, numbered("Z", 32) }

func (m avx512) clear(v operand) { m.f.emit("VPXORD", v, v, v) }

func (m avx512) constant(bits uint32) operand {
	v := m.f.vector()
	m.broadcast(v, avx2(m).constant(bits))
	return v
}

func (m avx512) reduce(op operation, to, v, spare operand) {
	for _, swap := range swaps {
		m.f.emit("VSHUFF32X4", swap, v, v, spare)
		m.apply(op, v, v, spare)
	}
	m.reduceFour(op, to, v, spare)
}

func (m avx512) storeCodes(to operand, strip []operand) {
	v := strip[0]
	zero := m.f.vector()
	m.clear(zero)
	m.f.emit("VCVTPS2DQ", v, v)
	m.f.emit("VPMAXSD", zero, v, v) // The narrowing would take a negative number for a large one.
	m.f.emit("VPMOVUSDB", v, to)
}

func (m avx512) addDots(sums [][]operand, codes operand, panels []operand) {
	m.f.eachQuad(sums, codes, panels, func(_ int, sum, a, b operand) { m.f.emit("VPDPBUSD", b, a, sum) })
}
