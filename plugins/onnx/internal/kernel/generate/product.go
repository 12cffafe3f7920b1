package main

import "slices"

// These describe the layouts of package kernel, whose matrix.go explains them.
const (
	floatSize = 4
	// strip is how many inputs a step of the product takes, and how many outputs a panel has.
	strip = 16
	// quad is how many bytes a lane multiplies at once.
	quad = 4
	// line is the size of one quad for each output of a panel.
	line = strip * quad
	// A panel ends with a line of each of these.
	sumsAt, scalesAt, biasesAt, termsSize = 0, line, 2 * line, 3 * line
)

// product multiplies each tile of rows by the same few panels, which stay in the cache meanwhile.
func product(f *function) {
	out := f.argument("out_base")
	stride := f.argument("stride")
	codes := f.argument("codes_base")
	steps := f.argument("steps_base")
	prefetchStep := f.argument("prefetchStep")
	panels := f.scalars(f.tileColumns / strip)
	// The weights that come next are fetched little by little, while these are in use.
	upcoming := f.argument("panels_base")
	f.set(panels[0], f.arguments["panels_len"])
	f.advanceBy(upcoming, panels[0], 1)

	sums := f.tile(f.tileRows, f.tileColumns)
	f.loop(f.arguments["steps_len"], f.tileRows, func() {
		f.borrow(func() { findPanels(f, panels) })
		each(slices.Concat(sums...), func(_ int, sum operand) { f.clear(sum) })
		f.loop(f.arguments["depth"], strip, func() {
			f.borrow(func() { f.addDots(sums, codes, panels) })
			f.advance(codes, f.tileRows*strip)
			for _, panel := range panels {
				f.advance(panel, strip/quad*line)
				f.prefetch(upcoming)
				f.advanceBy(upcoming, prefetchStep, 1)
			}
		})
		scale := f.vector()
		offset := f.vector()
		stripStride := f.argument("stripStride")
		place := f.scalar()
		for i, row := range sums {
			f.broadcast(scale, at(steps, 2*i*floatSize))
			f.broadcast(offset, at(steps, (2*i+1)*floatSize))
			f.set(place, out)
			each(row, func(j int, sum operand) {
				f.toFloat(sum)
				f.addProduct(sum, offset, f.inStrips(panels, j, sumsAt))
				f.apply(multiply, sum, sum, f.inStrips(panels, j, scalesAt))
				f.multiplyAdd(sum, scale, f.inStrips(panels, j, biasesAt))
				column := j * f.lanes % strip
				if j > 0 && column == 0 {
					f.advanceBy(place, stripStride, floatSize)
				}
				f.store(at(place, column*floatSize), sum)
			})
			f.advanceBy(out, stride, floatSize)
		}
		f.advance(steps, 2*f.tileRows*floatSize)
	})
}

// findPanels points a register at the start of each panel.
func findPanels(f *function, panels []operand) {
	f.set(panels[0], f.arguments["panels_base"])
	if len(panels) == 1 {
		return
	}
	// A panel has a strip of bytes for each input.
	inputs := f.argument("depth")
	for i := 1; i < len(panels); i++ {
		f.set(panels[i], panels[i-1])
		for range strip / 4 {
			f.advanceBy(panels[i], inputs, 4)
		}
		f.advance(panels[i], termsSize)
	}
}

// inStrips is the memory for a tile's nth vector of columns, given a pointer for each strip and an offset from them.
func (f *function) inStrips(pointers []operand, n, offset int) operand {
	column := n * f.lanes
	return at(pointers[column/strip], offset+column%strip*quad)
}

// eachQuad walks through a strip of a tile. It gives dot each sum, with registers that hold its codes and its weights.
func (f *function) eachQuad(sums [][]operand, codes operand, panels []operand, dot func(q int, sum, a, b operand)) {
	weights := f.vectors(len(sums[0]))
	spread := f.vector()
	for q := range strip / quad {
		each(weights, func(j int, v operand) { f.load(v, f.inStrips(panels, j, q*line)) })
		for i, row := range sums {
			f.broadcast(spread, at(codes, i*strip+q*quad))
			each(row, func(j int, sum operand) { dot(q, sum, spread, weights[j]) })
		}
	}
}
