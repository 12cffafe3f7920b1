package encoder

import (
	"errors"
	"fmt"

	"github.com/anole/anole/plugins/onnx/internal/kernel"
	"github.com/anole/anole/plugins/onnx/internal/transformer"
)

// Run encodes one sequence of tokens. The argument second counts those at the end that belong to the second text of a
// pair. It calls use with the state of each token in turn, or with a classifier's one score. That result is valid only
// during the call.
func (e *Encoder) Run(ids []int64, second int, use func(result []float32)) error {
	err := e.check(ids, second)
	if err != nil {
		return err
	}
	w, _ := e.workspaces.Get().(*workspace)
	if w == nil || w.longest < len(ids) {
		w = e.newWorkspace(len(ids))
	}
	use(w.run(ids, second))
	e.workspaces.Put(w)
	return nil
}

// check refuses tokens that could only come from another model's tokenizer.
func (e *Encoder) check(ids []int64, second int) error {
	m := e.model
	if len(ids) == 0 || len(ids) > m.Window() {
		return fmt.Errorf("the model reads from 1 to %d tokens, and was given %d", m.Window(), len(ids))
	}
	if second > 0 && m.TokenTypes == 1 {
		return errors.New("its tokenizer gives a pair's texts two types, and its weights have one")
	}
	for _, id := range ids {
		if id < 0 || id >= int64(m.Vocabulary) {
			return fmt.Errorf("its tokenizer gives the token %d, and its weights have only %d", id, m.Vocabulary)
		}
	}
	return nil
}

// run takes a block of tokens through everything between one attention and the next, so that what passes from one
// product to another stays in the processor's cache.
func (w *workspace) run(ids []int64, second int) []float32 {
	tokens := len(ids)
	for b := range w.blocks(tokens) {
		w.embed(b, ids, tokens-second)
		w.project(b, &w.layers[0])
	}
	last := len(w.layers) - 1
	for i := range last {
		w.attend(tokens, tokens)
		for b := range w.blocks(tokens) {
			w.feedForward(b, &w.layers[i])
			w.project(b, &w.layers[i+1])
		}
	}

	wanted := tokens
	if w.model.Classifier {
		wanted = 1 // It reads only the first token's state.
	}
	w.attend(tokens, wanted)
	width := w.model.Width
	for b := range w.blocks(wanted) {
		w.feedForward(b, &w.layers[last])
		for i := range b.rows {
			state := w.states.Row(b.first + i)
			w.kernels.Normalize(state, w.changes.Row(i), &w.last)
			// The result has no padding. Rows move towards the start, over those that are done.
			copy(w.states.Values[(b.first+i)*width:], state[:width])
		}
	}
	if w.model.Classifier {
		return w.classify()
	}
	return w.states.Values[:tokens*width]
}

// embed sets each token's state to its word and type embeddings. Its position embedding becomes the change that the
// first normalisation adds.
func (w *workspace) embed(b block, ids []int64, firstText int) {
	width := w.model.Width
	for i := range b.rows {
		token := b.first + i
		tokenType := w.tokenTypes
		if token >= firstText && w.model.TokenTypes > 0 {
			tokenType = w.tokenTypes[w.width:]
		}
		id := int(ids[token])
		scale := w.wordScales[id]
		state := w.states.Row(token)
		for j, small := range w.words[id*width:][:width] {
			state[j] = float32(small)*scale + tokenType[j]
		}
		clear(state[width:])
		copy(w.changes.Row(i), w.positions[token*w.width:])
	}
}

// normalize adds the pending changes to a block's states, normalises them, and quantizes them for the next product.
func (w *workspace) normalize(b block, norm *kernel.Norm) {
	for i := range b.rows {
		state := w.states.Row(b.first + i)
		w.inputs.Put(i, state, w.kernels.Normalize(state, w.changes.Row(i), norm))
	}
}

// project makes a block's queries, keys and values.
func (w *workspace) project(b block, l *layer) {
	w.normalize(b, &l.first)
	w.inputs.Multiply(w.qkv, b.first, b.rows, l.qkv)
}

// attend computes attention over all the tokens, for the first wanted of them.
func (w *workspace) attend(tokens, wanted int) {
	for i := range w.model.Heads {
		column := i * w.head
		head := kernel.Head{QKV: w.qkv, Tokens: tokens, Query: column, Key: w.heads + column, Value: 2*w.heads + column}
		if w.distances != nil {
			head.Bias = w.distances[i*w.span:][:w.span]
		}
		w.attention.Attend(w.mixed, head, wanted)
	}
}

// feedForward is the rest of a layer after attention, up to the change that the next normalisation adds.
func (w *workspace) feedForward(b block, l *layer) {
	for i := range b.rows {
		mixed := w.mixed.Row(b.first + i)
		w.inputs.Put(i, mixed, w.kernels.Measure(mixed))
	}
	w.inputs.Multiply(w.changes, 0, b.rows, l.output)
	w.normalize(b, &l.second)
	w.inputs.Multiply(w.hidden, 0, b.rows, l.up)
	for i := range b.rows {
		hidden := w.hidden.Row(i)
		w.inputs.Put(i, hidden, w.activate(hidden))
	}
	w.inputs.Multiply(w.changes, 0, b.rows, l.down)
}

// classify returns a cross-encoder's one score, which it makes of the first token's state.
func (w *workspace) classify() []float32 {
	pooled := w.pooler.Apply(w.changes.Row(0), w.states.Row(0))
	transformer.Tanh(pooled)
	return w.classifier.Apply(w.hidden.Row(0), pooled)
}
