package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// function is a kernel that is being written for one target.
type function struct {
	target
	machine
	text strings.Builder
	// arguments has each argument and result by the name that go vet expects, such as "x_len".
	arguments map[string]operand
	// constants is the file's table of constants in memory.
	constants                map[string]uint32
	freeScalars, freeVectors []operand
	labels                   int
}

// assemble returns the text of a kernel.
func assemble(t target, k kernel, constants map[string]uint32) string {
	f := &function{target: t, arguments: map[string]operand{}, constants: constants}
	f.machine = t.newMachine(f)
	f.freeScalars, f.freeVectors = f.registers()
	size := f.declare(k.parameters, 0)
	if k.results != "" {
		size = f.declare(k.results, (size+7)/8*8)
	}
	fmt.Fprintf(&f.text, "\nTEXT ·%s%s(SB), NOSPLIT, $0-%d\n", k.name, t.level, size)
	k.write(f)
	f.finish()
	return f.text.String()
}

// declare lays out arguments from an offset, and returns where they end. Floats must come last.
func (f *function) declare(list string, offset int) int {
	place := func(name string, size int) {
		f.arguments[name] = fmt.Sprintf("%s+%d(FP)", name, offset)
		offset += size
	}
	for declaration := range strings.SplitSeq(list, ", ") {
		name, kind, _ := strings.Cut(declaration, " ")
		switch kind {
		case "float32":
			place(name, 4)
		case "Extent":
			place(name+"_low", 4)
			place(name+"_high", 4)
		case "int":
			place(name, 8)
		default:
			place(name+"_base", 8)
			place(name+"_len", 8)
			place(name+"_cap", 8)
		}
	}
	return offset
}

func (f *function) emit(instruction string, operands ...operand) {
	line := instruction + " " + strings.Join(operands, ", ")
	fmt.Fprintf(&f.text, "\t%s\n", strings.TrimSpace(line))
}

// scalars returns n free registers for pointers and integers.
func (f *function) scalars(n int) []operand {
	taken := f.freeScalars[:n:n]
	f.freeScalars = f.freeScalars[n:]
	return taken
}

func (f *function) scalar() operand { return f.scalars(1)[0] }

// argument loads a pointer or an integer into a free register.
func (f *function) argument(name string) operand {
	register := f.scalar()
	f.set(register, f.arguments[name])
	return register
}

// vectors returns n free registers.
func (f *function) vectors(n int) []operand {
	taken := f.freeVectors[:n:n]
	f.freeVectors = f.freeVectors[n:]
	return taken
}

func (f *function) vector() operand { return f.vectors(1)[0] }

// tile returns rows of free registers, each with a lane for every column.
func (f *function) tile(rows, columns int) [][]operand {
	return slices.Collect(slices.Chunk(f.vectors(rows*columns/f.lanes), columns/f.lanes))
}

// borrow runs body, and then frees the registers that it took.
func (f *function) borrow(body func()) {
	scalars := f.freeScalars
	vectors := f.freeVectors
	body()
	f.freeScalars = scalars
	f.freeVectors = vectors
}

// floatArgument fills a free register with an argument.
func (f *function) floatArgument(name string) operand {
	v := f.vector()
	f.broadcast(v, f.arguments[name])
	return v
}

func (f *function) floatConstants(values ...float32) []operand {
	operands := make([]operand, len(values))
	for i, x := range values {
		operands[i] = f.floatConstant(x)
	}
	return operands
}

func (f *function) floatConstant(x float32) operand { return f.constant(math.Float32bits(x)) }

// loop repeats body, at least once, until steps of the given size have used up count.
func (f *function) loop(count operand, step int, body func()) {
	f.labels++
	label := fmt.Sprint("loop", f.labels)
	f.borrow(func() {
		counter := f.scalar()
		f.set(counter, count)
		fmt.Fprintf(&f.text, "%s:\n", label)
		body()
		f.countDown(counter, step, label)
	})
}

// each does one step for every vector before the next step begins, so that they do not wait for each other.
func each(vectors []operand, step func(i int, v operand)) {
	for i, v := range vectors {
		step(i, v)
	}
}

// polynomial sets each of results to a polynomial of the same entry of xs. The constant term is the first.
func (f *function) polynomial(results, xs, coefficients []operand) {
	last := len(coefficients) - 1
	each(results, func(_ int, v operand) { f.load(v, coefficients[last]) })
	for _, c := range slices.Backward(coefficients[:last]) {
		each(results, func(i int, v operand) { f.multiplyAdd(v, xs[i], c) })
	}
}

// at is the memory so many bytes after a pointer.
func at(pointer operand, offset int) operand { return fmt.Sprintf("%d(%s)", offset, pointer) }

// nth is the memory of the nth vector after a pointer.
func (f *function) nth(pointer operand, n int) operand { return at(pointer, n*f.lanes*floatSize) }

func immediate(n int) operand { return fmt.Sprint("$", n) }
