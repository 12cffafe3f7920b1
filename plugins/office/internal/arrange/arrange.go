// Package arrange finds the order in which a person reads the boxes on a slide.
//
// The boxes are cut into bands at the gaps that run across all of them, and a band into columns, and so on.
// Bands are read from the top, except that columns with headings are each read to their end.
// Short texts in a grid that could be read either way become a table, which says no more than the slide does.
package arrange

import (
	"cmp"
	"slices"
)

// maxBoxes bounds the search, whose cost is quadratic. More boxes than these label a map or a chart.
const maxBoxes = 200

// Span is an extent along one axis. Y grows downwards.
type Span struct{ Start, End float64 }

func (s Span) length() float64 { return s.End - s.Start }

// core leaves out the edges, where boxes overlap though their texts do not.
func (s Span) core() Span {
	margin := s.length() * 0.15
	return Span{s.Start + margin, s.End - margin}
}

// Box is something to read.
type Box struct {
	// ID is the caller's, and grows in the order of the file.
	ID   int
	X, Y Span
	// Text is empty for a table or a chart.
	Text          string
	TypeSize      float64
	IsBold        bool
	IsRightToLeft bool
}

// An Item is one box, given by its ID, or boxes that are set out as a table. For a table, Rows has their IDs.
type Item struct {
	ID        int
	Rows      [][]int
	HasHeader bool
}

// Read returns every box once, in reading order.
func Read(boxes []Box) []Item {
	boxes = slices.Clone(boxes)
	rightToLeft := 0
	for _, b := range boxes {
		if b.IsRightToLeft {
			rightToLeft++
		}
	}
	if 2*rightToLeft > len(boxes) {
		for i, b := range boxes {
			boxes[i].X = Span{-b.X.End, -b.X.Start}
		}
	}
	return read(nil, boxes)
}

func read(items []Item, boxes []Box) []Item {
	if len(boxes) <= 1 || len(boxes) > maxBoxes {
		for _, b := range slices.SortedStableFunc(slices.Values(boxes), fromTopLeft) {
			items = append(items, Item{ID: b.ID})
		}
		return items
	}
	bands := cut(boxes, vertical)
	if len(bands) == 1 {
		return readBand(items, boxes)
	}
	for len(bands) > 0 {
		var height int
		items, height = readSection(items, bands)
		bands = bands[height:]
	}
	return items
}

// readSection reads the first band and those that belong with it, and returns their number.
func readSection(items []Item, bands [][]Box) (_ []Item, height int) {
	direction := across
	if len(bands) > 1 {
		direction = directionOf(bands[0], bands[1])
	}
	switch direction {
	case down:
		height = columnsHeight(bands)
		if height >= minTableRows && gridHeight(bands) >= height {
			return append(items, table(bands[:height], true)), height
		}
		return readBand(items, slices.Concat(bands[:height]...)), height
	case unclear:
		height = gridHeight(bands)
		if height > 1 {
			return append(items, table(bands[:height], false)), height
		}
	}
	return read(items, bands[0]), 1
}

func readBand(items []Item, boxes []Box) []Item {
	columns := cut(boxes, horizontal)
	if len(columns) == 1 {
		// No gap separates these boxes. The first may be a panel on which the others lie.
		sorted := slices.SortedStableFunc(slices.Values(boxes), fromTopLeft)
		columns = [][]Box{sorted[:1], sorted[1:]}
	}
	for _, column := range columns {
		items = read(items, column)
	}
	return items
}

func fromTopLeft(a, b Box) int {
	return cmp.Or(cmp.Compare(a.Y.Start, b.Y.Start), cmp.Compare(a.X.Start, b.X.Start), cmp.Compare(a.ID, b.ID))
}

func horizontal(b Box) Span { return b.X.core() }

func vertical(b Box) Span { return b.Y.core() }

// cut divides boxes into groups at the gaps along an axis.
func cut(boxes []Box, axis func(Box) Span) (groups [][]Box) {
	sorted := slices.SortedStableFunc(slices.Values(boxes), func(a, b Box) int {
		return cmp.Compare(axis(a).Start, axis(b).Start)
	})
	var end float64
	for i, b := range sorted {
		if i == 0 || axis(b).Start > end {
			groups = append(groups, nil)
			end = axis(b).End
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], b)
		end = max(end, axis(b).End)
	}
	return groups
}
