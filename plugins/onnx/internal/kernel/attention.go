package kernel

// HeadAlign divides the size of every head.
const HeadAlign = 32

// BiasMargin is how far beyond a text's length a bias must reach, because tiles do.
const BiasMargin = 32

// Attention is the memory for attending within one text, a head at a time and a tile's width of queries at a time.
type Attention struct {
	set  *Set
	size int
	// queries and scores have a column for each query of a tile, and inverses has one number for each.
	queries, scores, inverses []float32
	noBias                    []float32
}

// NewAttention returns the memory for heads of a given size, in texts of up to the given length.
func (s *Set) NewAttention(size, longest int) *Attention {
	return &Attention{
		set:      s,
		size:     size,
		queries:  floats(size * s.attentionColumns),
		scores:   floats(RoundUp(longest, s.attentionRows) * s.attentionColumns),
		inverses: floats(s.attentionColumns),
		noBias:   floats(2 * (longest + BiasMargin)),
	}
}

// Head is one head's part of a text.
type Head struct {
	// QKV is from [NewStrips], and has a row for each of the Tokens.
	QKV    *Table
	Tokens int
	// Query, Key and Value are the columns at which the head's three parts start. The dot product of a query and a key
	// is the base-two logarithm of that key's weight.
	Query, Key, Value int
	// Bias is added to that product, unless it is nil. Its middle entry is for a token and itself, and the one after
	// that for a query that follows its key.
	Bias []float32
}

// Attend computes attention for the first wanted tokens, and writes it to the columns of out that the head's queries
// have in QKV. The table out must come from [NewRows].
func (a *Attention) Attend(out *Table, h Head, wanted int) {
	s := a.set
	columns := s.attentionColumns
	keyRows := RoundUp(h.Tokens, s.attentionRows)
	keys := h.QKV.area(0, keyRows, h.Key, a.size)
	bias := h.Bias
	if bias == nil {
		bias = a.noBias
	}
	for first := 0; first < wanted; first += columns {
		count := RoundUp(min(columns, wanted-first), s.attentionRows)
		for d := 0; d < a.size; d += strip {
			s.transpose(a.queries[d*columns:][:strip*columns], h.QKV.area(first, count, h.Query+d, strip))
		}
		itself := len(bias)/2 + first
		s.score(a.scores[:keyRows*columns], keys, h.QKV.stripStride, a.queries, bias[itself-keyRows+1:itself+columns])
		weights := a.scores[:h.Tokens*columns]
		s.softmax(weights, a.inverses)
		for d := 0; d < a.size; d += columns {
			values := h.QKV.area(0, h.Tokens, h.Value+d, columns)
			mixed := out.area(first, count, h.Query+d, columns)
			s.mix(mixed, out.stride, weights, values, h.QKV.stripStride, a.inverses[:count])
		}
	}
}
