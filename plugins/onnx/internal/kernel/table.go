package kernel

// spareRows is the most rows that a kernel touches after the last one that was asked for, as it fills whole tiles.
const spareRows = 8

// Table is a row of floats for each of some tokens.
type Table struct {
	// Values starts with the first row.
	Values []float32
	width  int
	// The columns are grouped in strips of 16. stride is the distance in Values from one row to the next, and
	// stripStride is the distance from one strip of a row to the next.
	stride, stripStride int
}

// NewRows returns a table in which each row is contiguous. One cache line of padding follows each row, so that rows are
// an odd number of lines apart. A column then spreads over the whole cache, and not over a few of its sets.
func NewRows(rows, width int) *Table {
	stride := width + strip
	return &Table{Values: floats((rows + spareRows) * stride), width: width, stride: stride, stripStride: strip}
}

// NewStrips returns a table in which each strip of columns is contiguous. That is the order in which a product writes,
// and in which attention reads.
func NewStrips(rows, width int) *Table {
	stripStride := ((rows + spareRows) | 1) * strip
	return &Table{Values: floats(width / strip * stripStride), width: width, stride: strip, stripStride: stripStride}
}

// Row returns a row of a table from [NewRows].
func (t *Table) Row(i int) []float32 { return t.Values[i*t.stride:][:t.width] }

func (t *Table) index(row, column int) int {
	return row*t.stride + column/strip*t.stripStride + column%strip
}

// area returns the values from the first to the last of some rows and columns. Slicing them checks the bounds that the
// assembly does not.
func (t *Table) area(row, rows, column, columns int) []float32 {
	return t.Values[t.index(row, column) : t.index(row+rows-1, column+columns-1)+1]
}

// floats returns n zeros that start on a cache line, as Go's allocator places any multiple of 4 KB.
func floats(n int) []float32 { return make([]float32, RoundUp(n, 1024))[:n:n] }
