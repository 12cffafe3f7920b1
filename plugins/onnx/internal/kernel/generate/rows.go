package main

// unrolled is how many vectors of a row are worked on at once.
const unrolled = 4

// geluLimit is where GELU has come close enough to ReLU. Within it, the normal distribution's integral is
// 1/2 + x*P(x*x). P is a minimax fit, with which GELU is off by 0.0002 at most.
const geluLimit = 4

var geluPolynomial = []float32{
	0.39787065, -0.0645549599, 0.00876394559, -0.000812240971, 4.77694951e-05, -1.58911332e-06, 2.25938696e-08,
}

// overRow calls body with each group of vectors of the argument x, and moves the given pointers along with it.
func (f *function) overRow(x operand, others []operand, body func(values []operand)) {
	values := f.vectors(unrolled)
	f.loop(f.arguments["x_len"], unrolled*f.lanes, func() {
		each(values, func(i int, v operand) { f.load(v, f.nth(x, i)) })
		body(values)
		for _, pointer := range append(others, x) {
			f.advance(pointer, unrolled*f.lanes*floatSize)
		}
	})
}

// measure returns the least and the greatest of zero and of a row. If there is a change, it first makes that in place.
func (f *function) measure(others []operand, change func(values []operand)) {
	x := f.argument("x_base")
	low := f.vector()
	high := f.vector()
	f.clear(low)
	f.clear(high)
	f.overRow(x, others, func(values []operand) {
		if change != nil {
			f.borrow(func() { change(values) })
			each(values, func(i int, v operand) { f.store(f.nth(x, i), v) })
		}
		f.fold(least, low, values)
		f.fold(greatest, high, values)
	})
	spare := f.vector()
	f.reduce(least, f.arguments["extent_low"], low, spare)
	f.reduce(greatest, f.arguments["extent_high"], high, spare)
}

// fold takes four vectors into a total. It pairs them first, so that the next turn of a loop waits for one step only.
func (f *function) fold(op operation, total operand, values []operand) {
	f.borrow(func() {
		pairs := f.vectors(2)
		f.apply(op, pairs[0], values[0], values[1])
		f.apply(op, pairs[1], values[2], values[3])
		f.apply(op, pairs[0], pairs[0], pairs[1])
		f.apply(op, total, total, pairs[0])
	})
}

func extent(f *function) { f.measure(nil, nil) }

func relu(f *function) {
	zero := f.floatConstant(0)
	f.measure(nil, func(values []operand) {
		each(values, func(_ int, v operand) { f.apply(greatest, v, v, zero) })
	})
}

func gelu(f *function) {
	floor := f.floatConstant(-geluLimit)
	ceiling := f.floatConstant(geluLimit)
	half := f.floatConstant(0.5)
	coefficients := f.floatConstants(geluPolynomial...)
	f.measure(nil, func(values []operand) {
		inner := f.vectors(unrolled)
		shares := f.vectors(unrolled)
		clamp := func() { each(inner, func(i int, v operand) { f.apply(least, v, values[i], ceiling) }) }
		each(values, func(_ int, v operand) { f.apply(greatest, v, v, floor) })
		clamp()
		each(inner, func(_ int, v operand) { f.apply(multiply, v, v, v) })
		f.polynomial(shares, inner, coefficients)
		clamp() // AVX2 has no registers to keep both the clamped values and their squares.
		each(shares, func(i int, v operand) { f.multiplyAdd(v, inner[i], half) })
		each(values, func(i int, v operand) { f.apply(multiply, v, v, shares[i]) })
	})
}

func affine(f *function) {
	scale := f.argument("scale_base")
	shift := f.argument("shift_base")
	factor := f.floatArgument("factor")
	offset := f.floatArgument("offset")
	f.measure([]operand{scale, shift}, func(values []operand) {
		scales := f.vectors(unrolled)
		each(values, func(i int, v operand) {
			f.multiplyAdd(v, factor, offset)
			f.load(scales[i], f.nth(scale, i))
			f.multiplyAdd(v, scales[i], f.nth(shift, i))
		})
	})
}

func residual(f *function) {
	x := f.argument("x_base")
	factors := f.argument("factors_base")
	change := f.argument("change_base")
	sum := f.vector()
	squares := f.vector()
	spare := f.vector()
	f.clear(sum)
	f.clear(squares)
	f.overRow(x, []operand{factors, change}, func(values []operand) {
		each(values, func(i int, v operand) {
			f.load(spare, f.nth(factors, i))
			f.multiplyAdd(v, spare, f.nth(change, i))
			f.store(f.nth(x, i), v)
		})
		f.fold(add, sum, values)
		each(values, func(_ int, v operand) { f.apply(multiply, v, v, v) })
		f.fold(add, squares, values)
	})
	f.reduce(add, f.arguments["sum"], sum, spare)
	f.reduce(add, f.arguments["squares"], squares, spare)
}

func round(f *function) {
	codes := f.argument("codes_base")
	stride := f.argument("stride")
	x := f.argument("x_base")
	factor := f.floatArgument("factor")
	zero := f.floatArgument("zero")
	f.overRow(x, nil, func(values []operand) {
		each(values, func(_ int, v operand) { f.multiplyAdd(v, factor, zero) })
		for first := 0; first < unrolled; first += strip / f.lanes {
			f.borrow(func() { f.storeCodes(at(codes, 0), values[first:][:strip/f.lanes]) })
			f.advanceBy(codes, stride, 1)
		}
	})
}
