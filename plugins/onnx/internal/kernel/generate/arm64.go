package main

import (
	"fmt"
	"strings"
)

// neon is arm64 with the dot product extension. Go's assembler lacks most of its vector arithmetic, so those
// instructions are written as raw words.
type neon struct{ f *function }

// These two registers are scratch space, for the steps that take x86 one instruction and arm64 several.
const (
	neonScratch        = "V31"
	neonScratchPointer = "R17"
)

// encoding is an instruction with zero for each of its registers.
type encoding struct {
	name string
	word uint32
}

var neonOperations = map[operation]encoding{
	add: {"FADD", 0x4e20d400}, subtract: {"FSUB", 0x4ea0d400}, multiply: {"FMUL", 0x6e20dc00},
	divide: {"FDIV", 0x6e20fc00}, least: {"FMIN", 0x4ea0f400}, greatest: {"FMAX", 0x4e20f400},
	addIntegers: {"ADD", 0x4ea08400},
}

func newNEON(f *function) machine { return neon{f} }

func (neon) registers() (scalars, vectors []operand) { return numbered("R", 16), numbered("V", 31) }

// encode writes an instruction on two or three registers, which are in Arm's order.
func (m neon) encode(e encoding, registers ...operand) {
	for i, register := range registers {
		e.word |= number(register) << []int{0, 5, 16}[i]
	}
	m.f.emit(fmt.Sprintf("WORD $0x%08x // %s", e.word, e.name), registers...)
}

// inRegister loads an operand if it is in memory.
func (m neon) inRegister(v operand) operand {
	if strings.HasPrefix(v, "V") {
		return v
	}
	m.load(neonScratch, v)
	return neonScratch
}

// asFloat is the name of a vector register in loads and stores.
func asFloat(v operand) operand { return "F" + v[1:] }

func (m neon) finish()                            { m.f.emit("RET") }
func (m neon) set(to, from operand)               { m.f.emit("MOVD", from, to) }
func (m neon) advance(pointer operand, bytes int) { m.f.emit("ADD", immediate(bytes), pointer) }
func (m neon) prefetch(pointer operand)           { m.f.emit("PRFM", at(pointer, 0), "PLDL2KEEP") }

func (m neon) advanceBy(pointer, count operand, times int) {
	if times == 4 {
		count += "<<2"
	}
	m.f.emit("ADD", count, pointer)
}

func (m neon) countDown(counter operand, step int, label string) {
	m.f.emit("SUBS", immediate(step), counter)
	m.f.emit("BGT", label)
}

func (m neon) constant(bits uint32) operand {
	v := m.f.vector()
	m.set(neonScratchPointer, fmt.Sprintf("$0x%08x", bits))
	m.f.emit("VDUP", neonScratchPointer, v+".S4")
	return v
}

func (m neon) clear(v operand) { m.f.emit("VMOVI", "$0", v+".B16") }

func (m neon) load(v, from operand) {
	if strings.HasPrefix(from, "V") {
		m.f.emit("VMOV", from+".B16", v+".B16")
		return
	}
	m.f.emit("FMOVQ", from, asFloat(v))
}

func (m neon) store(to, v operand) { m.f.emit("FMOVQ", asFloat(v), to) }

func (m neon) loadFour(v, from operand) { m.load(v, from) }
func (m neon) storeFour(to, v operand)  { m.store(to, v) }

func (m neon) zipFour(first, second, a, b operand) {
	m.f.emit("VZIP1", b+".S4", a+".S4", first+".S4")
	m.f.emit("VZIP2", b+".S4", a+".S4", second+".S4")
}

func (m neon) broadcast(v, from operand) {
	m.set(neonScratchPointer, "$"+from)
	m.f.emit("VLD1R", "("+neonScratchPointer+")", "["+v+".S4]")
}

func (m neon) apply(op operation, v, a, b operand) {
	m.encode(neonOperations[op], v, a, m.inRegister(b))
}

func (m neon) addProduct(v, a, b operand) { m.f.emit("VFMLA", m.inRegister(b)+".S4", a+".S4", v+".S4") }

func (m neon) multiplyAdd(v, a, b operand) {
	m.load(neonScratch, b)
	m.addProduct(neonScratch, v, a)
	m.load(v, neonScratch)
}

func (m neon) toFloat(v operand)    { m.encode(encoding{"SCVTF", 0x4e21d800}, v, v) }
func (m neon) toExponent(v operand) { m.f.emit("VSHL", "$23", v+".S4", v+".S4") }

func (m neon) reduce(op operation, to, v, spare operand) {
	for _, bytes := range []operand{"$8", "$4"} {
		m.f.emit("VEXT", bytes, v+".B16", v+".B16", spare+".B16")
		m.apply(op, v, v, spare)
	}
	m.f.emit("FMOVS", asFloat(v), to)
}

func (m neon) storeCodes(to operand, strip []operand) {
	const toBytes, toHalves = 0, 1 << 22
	// narrow fills the lower half of a register from itself, and the upper half from another.
	narrow := func(size uint32, v, other operand) {
		m.encode(encoding{"SQXTN", 0x0e214800 | size}, v, v)
		m.encode(encoding{"SQXTN2", 0x4e214800 | size}, v, other)
	}
	each(strip, func(_ int, v operand) { m.encode(encoding{"FCVTNS", 0x4e21a800}, v, v) })
	narrow(toHalves, strip[0], strip[1])
	narrow(toHalves, strip[2], strip[3])
	narrow(toBytes, strip[0], strip[2])
	m.store(to, strip[0])
}

// addDots needs no broadcast, because SDOT can take its codes from any one quad of a register.
func (m neon) addDots(sums [][]operand, codes operand, panels []operand) {
	f := m.f
	strips := f.vectors(len(sums))
	weights := f.vectors(len(sums[0]))
	each(strips, func(i int, v operand) { m.load(v, at(codes, i*strip)) })
	for q := range uint32(strip / quad) {
		dot := encoding{fmt.Sprintf("SDOT[%d]", q), 0x4f80e000 | q&1<<21 | q>>1<<11}
		each(weights, func(j int, v operand) { m.load(v, f.inStrips(panels, j, int(q)*line)) })
		for i, row := range sums {
			each(row, func(j int, sum operand) { m.encode(dot, sum, weights[j], strips[i]) })
		}
	}
}
