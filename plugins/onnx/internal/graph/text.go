package graph

import (
	"github.com/anole/anole/plugins/onnx/internal/onnxfile"
	"github.com/anole/anole/plugins/onnx/internal/transformer"
)

// buildText writes the whole network. It reads one sequence, so it has no mask.
func (w *writer) buildText() {
	input := func(name string) value {
		return w.Input(onnxfile.Port{Name: name, Type: onnxfile.Int64, Shape: []int64{1, 0}})
	}
	ids := input("input_ids")
	positions := input("position_ids")
	x := w.add(w.words(ids), w.lookup(w.weights.Positions(), w.Window(), positions))
	if w.TokenTypes > 0 {
		x = w.add(x, w.lookup(w.weights.TokenTypes(), w.TokenTypes, input("token_type_ids")))
	}
	x = w.normalize(x, w.weights.EmbeddingNorm())

	var bias value
	if w.HasDistances() {
		bias = w.distanceBias(positions)
	}
	for i := range w.Layers {
		layer := w.weights.Layer(i)
		if w.weights.Failed() {
			return
		}
		x = w.attention(layer, x, bias, w.Classifier && i == w.Layers-1)
		x = w.feedForward(layer, x)
	}
	if !w.Classifier {
		shape := []int64{1, 0, int64(w.Width)}
		w.Output(onnxfile.Port{Name: "last_hidden_state", Type: onnxfile.Float32, Shape: shape}, x)
		return
	}
	pooler, classifier := w.weights.Head()
	x = w.Op("Tanh", in{w.exactDense(w.Op("Flatten", in{x}), pooler)})
	w.Output(onnxfile.Port{Name: "logits", Type: onnxfile.Float32, Shape: []int64{1, 1}}, w.exactDense(x, classifier))
}

// attention is the first half of a layer. With firstOnly it gives the first token's state alone, which is all that a
// classifier reads.
func (w *writer) attention(layer transformer.Layer, x, bias value, firstOnly bool) value {
	qkv := w.Ops(3, "Split", in{w.dense(x, layer.QKV)}, onnxfile.Int("axis", 2))
	if firstOnly {
		x = w.first(x, 1)
		qkv[0] = w.first(qkv[0], 1)
		if bias != "" {
			bias = w.first(bias, 2)
		}
	}
	heads := onnxfile.Int("num_heads", w.Heads)
	mixed := w.Op(onnxfile.Microsoft+"MultiHeadAttention", append(qkv, "", "", bias), heads)
	return w.add(w.dense(mixed, layer.Output), x)
}

// feedForward is the rest of a layer, from the normalization after attention.
// This is where int8 loses the most precision, so its input is balanced and each token gets a scale of its own.
func (w *writer) feedForward(layer transformer.Layer, x value) value {
	var change value
	if w.Int8 {
		factors := transformer.Balance(layer.AttentionNorm, layer.Up)
		x = w.normalize(x, layer.AttentionNorm)
		change = w.denseByToken(w.activate(w.dense(x, layer.Up)), layer.Down)
		x = w.Op("Mul", in{x, w.vector(factors)})
	} else {
		x = w.normalize(x, layer.AttentionNorm)
		change = w.dense(w.activate(w.dense(x, layer.Up)), layer.Down)
	}
	return w.normalize(w.add(change, x), layer.OutputNorm)
}

// distanceBias is what MPNet adds to each head's attention for the distance
// between two tokens.
func (w *writer) distanceBias(positions value) value {
	learned := w.weights.Distances()
	if w.weights.Failed() {
		return ""
	}
	// Gather counts a negative index from the end, so those distances go there.
	span := 2 * w.Window()
	table := make([]float32, w.Heads*span)
	for distance := 1 - w.Window(); distance < w.Window(); distance++ {
		for head := range w.Heads {
			table[head*span+(distance+span)%span] = learned.Bias(head, distance)
		}
	}
	distances := w.Op("Sub", in{positions, w.Op("Transpose", in{positions})})
	return w.Op("Gather", in{onnxfile.Constant(w.Builder, table, 1, w.Heads, span), distances}, onnxfile.Int("axis", 2))
}
