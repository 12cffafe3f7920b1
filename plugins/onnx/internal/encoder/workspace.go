package encoder

import (
	"iter"
	"math/bits"

	"github.com/anole/anole/plugins/onnx/internal/kernel"
)

// A workspace is all the memory that one text needs. It is reused without being cleared. The kernels fill whole tiles,
// so they also compute on rows that an earlier text left behind, but no row of the current text depends on those.
type workspace struct {
	*Encoder
	// longest is the most tokens that it has room for.
	longest int
	// These have a row for each token of the text: its state, its query, key and value, and what attention gives it.
	states, qkv, mixed *kernel.Table
	// These have a row for each token of a block: the quantized inputs of the next product, what is yet to be added to
	// the state, and the feed-forward network's hidden layer.
	inputs          *kernel.Block
	changes, hidden *kernel.Table
	attention       *kernel.Attention
}

// newWorkspace has room for the next power of two, so that ever longer texts replace it only a few times.
func (e *Encoder) newWorkspace(tokens int) *workspace {
	longest := max(64, 1<<bits.Len(uint(tokens-1)))
	inputs := e.kernels.NewBlock(max(e.width, e.heads, e.inner))
	inBlock := min(inputs.Rows(), longest)
	return &workspace{
		Encoder:   e,
		longest:   longest,
		states:    kernel.NewRows(longest, e.width),
		qkv:       kernel.NewStrips(longest, 3*e.heads),
		mixed:     kernel.NewRows(longest, e.heads),
		inputs:    inputs,
		changes:   kernel.NewRows(inBlock, e.width),
		hidden:    kernel.NewRows(inBlock, e.inner),
		attention: e.kernels.NewAttention(e.head, longest),
	}
}

// A block is a run of consecutive tokens.
type block struct{ first, rows int }

func (w *workspace) blocks(tokens int) iter.Seq[block] {
	return func(yield func(block) bool) {
		share := w.inputs.Share(tokens)
		for first := 0; first < tokens; first += share {
			if !yield(block{first, min(share, tokens-first)}) {
				return
			}
		}
	}
}
