package main

import "slices"

// Scores have a row for each key and a lane for each query. A softmax then runs down the rows, and never across lanes.

const (
	// lowestPower keeps a weight, and its products, away from the subnormal numbers, on which processors are slow.
	lowestPower = -60
	// Adding roundingBias to a small float rounds it, and leaves it as an integer in the lowest bits.
	roundingBias = 1.5 * (1 << 23)
)

// powerPolynomial is a minimax fit of two to the power of x, for x within a half of zero. It is off by 0.008% at most.
var powerPolynomial = []float32{0.99992804, 0.693261, 0.24261164, 0.05517187}

// addOuterProduct adds to each row of a tile the same row of floats, times a factor of that row's own.
func (f *function) addOuterProduct(sums [][]operand, row func(j int) operand, factor func(i int) operand) {
	f.borrow(func() {
		shared := f.vectors(len(sums[0]))
		spread := f.vector()
		each(shared, func(j int, v operand) { f.load(v, row(j)) })
		for i := range sums {
			f.broadcast(spread, factor(i))
			each(sums[i], func(j int, sum operand) { f.addProduct(sum, spread, shared[j]) })
		}
	})
}

// transpose turns squares of four by four.
func transpose(f *function) {
	to := f.argument("to_base")
	from := f.argument("from_base")
	rows := f.vectors(4)
	zipped := f.vectors(4)
	zip := func(out, in []operand) {
		f.zipFour(out[0], out[1], in[0], in[2])
		f.zipFour(out[2], out[3], in[1], in[3])
	}
	f.loop(f.arguments["from_len"], 4*strip, func() {
		for d := 0; d < strip; d += 4 {
			each(rows, func(i int, v operand) { f.loadFour(v, at(from, i*line+d*floatSize)) })
			zip(zipped, rows)
			zip(rows, zipped)
			each(rows, func(i int, v operand) { f.storeFour(at(to, (d+i)*f.attentionColumns*floatSize), v) })
		}
		f.advance(from, 4*line)
		f.advance(to, 4*floatSize)
	})
}

func score(f *function) {
	rowSize := f.attentionColumns * floatSize
	scores := f.argument("scores_base")
	firstKeys := f.argument("keys_base")
	stripStride := f.argument("stripStride")
	keys := f.scalar()
	// The bias is read from its end, because a later key has a smaller distance to each query.
	bias := f.argument("bias_base")
	queries := f.argument("bias_len")
	f.advanceBy(bias, queries, floatSize)
	f.advance(bias, -rowSize)

	sums := f.tile(f.attentionRows, f.attentionColumns)
	f.loop(f.arguments["scores_len"], f.attentionRows*f.attentionColumns, func() {
		for i, row := range sums {
			each(row, func(j int, sum operand) { f.load(sum, at(bias, (j*f.lanes-i)*floatSize)) })
		}
		f.advance(bias, -f.attentionRows*floatSize)
		f.set(queries, f.arguments["queries_base"])
		f.set(keys, firstKeys)
		f.loop(f.arguments["queries_len"], strip*f.attentionColumns, func() {
			f.loop(immediate(strip), unrolled, func() {
				for d := range unrolled {
					f.addOuterProduct(sums,
						func(j int) operand { return at(queries, d*rowSize+j*f.lanes*floatSize) },
						func(i int) operand { return at(keys, i*line+d*floatSize) })
				}
				f.advance(queries, unrolled*rowSize)
				f.advance(keys, unrolled*floatSize)
			})
			f.advance(keys, -line)
			f.advanceBy(keys, stripStride, floatSize)
		})
		f.advance(firstKeys, f.attentionRows*line)
		each(slices.Concat(sums...), func(n int, sum operand) { f.store(f.nth(scores, n), sum) })
		f.advance(scores, f.attentionRows*rowSize)
	})
}

func softmax(f *function) {
	width := f.attentionColumns / f.lanes
	scores := f.argument("scores_base")
	overRows := func(body func()) {
		f.set(scores, f.arguments["scores_base"])
		f.loop(f.arguments["scores_len"], f.attentionColumns, func() {
			body()
			f.advance(scores, f.attentionColumns*floatSize)
		})
	}
	peaks := f.vectors(width)
	each(peaks, func(j int, v operand) { f.load(v, f.nth(scores, j)) })
	overRows(func() {
		each(peaks, func(j int, v operand) { f.apply(greatest, v, v, f.nth(scores, j)) })
	})

	lowest := f.floatConstant(lowestPower)
	rounding := f.floatConstant(roundingBias)
	one := f.floatConstant(1)
	coefficients := f.floatConstants(powerPolynomial...)
	totals := f.vectors(width)
	fractions := f.vectors(width)
	wholes := f.vectors(width)
	weights := f.vectors(width)
	each(totals, func(_ int, v operand) { f.clear(v) })
	overRows(func() {
		// Two to the power of x is a polynomial of its fraction, with its whole part added to the exponent.
		each(fractions, func(j int, v operand) {
			f.load(v, f.nth(scores, j))
			f.apply(subtract, v, v, peaks[j])
			f.apply(greatest, v, v, lowest)
			f.apply(add, wholes[j], v, rounding)
			f.apply(subtract, weights[j], wholes[j], rounding)
			f.apply(subtract, v, v, weights[j])
		})
		f.polynomial(weights, fractions, coefficients)
		each(weights, func(j int, v operand) {
			f.toExponent(wholes[j])
			f.apply(addIntegers, v, v, wholes[j])
			f.apply(add, totals[j], totals[j], v)
			f.store(f.nth(scores, j), v)
		})
	})

	inverses := f.argument("inverses_base")
	each(weights, func(j int, v operand) {
		f.load(v, one)
		f.apply(divide, v, v, totals[j])
		f.store(f.nth(inverses, j), v)
	})
}

func mix(f *function) {
	out := f.argument("out_base")
	stride := f.argument("stride")
	firstWeights := f.argument("weights_base")
	inverses := f.argument("inverses_base")
	weights := f.scalar()
	stripStride := f.argument("stripStride")
	values := f.scalars(f.attentionColumns / strip)
	sums := f.tile(f.attentionRows, f.attentionColumns)
	f.loop(f.arguments["inverses_len"], f.attentionRows, func() {
		each(slices.Concat(sums...), func(_ int, sum operand) { f.clear(sum) })
		f.set(weights, firstWeights)
		f.set(values[0], f.arguments["values_base"])
		for i := 1; i < len(values); i++ {
			f.set(values[i], values[i-1])
			f.advanceBy(values[i], stripStride, floatSize)
		}
		f.loop(f.arguments["weights_len"], f.attentionColumns, func() {
			f.addOuterProduct(sums,
				func(j int) operand { return f.inStrips(values, j, 0) },
				func(i int) operand { return at(weights, i*floatSize) })
			f.advance(weights, f.attentionColumns*floatSize)
			for _, pointer := range values {
				f.advance(pointer, line)
			}
		})
		inverse := f.vector()
		for i, row := range sums {
			f.broadcast(inverse, at(inverses, i*floatSize))
			each(row, func(j int, sum operand) {
				f.apply(multiply, sum, sum, inverse)
				f.store(f.nth(out, j), sum)
			})
			f.advanceBy(out, stride, floatSize)
		}
		f.advance(inverses, f.attentionRows*floatSize)
		f.advance(firstWeights, f.attentionRows*floatSize)
	})
}
