package transformer

import (
	"fmt"
	"math"

	"github.com/anole/anole/plugins/onnx/internal/onnxfile"
)

type (
	value = onnxfile.Value
	in    = []onnxfile.Value
)

// build writes the whole network. It reads one sequence, so it has no mask.
func (w *writer) build() {
	input := func(name string) value {
		return w.Input(onnxfile.Port{Name: name, Type: onnxfile.Int64, Shape: []int64{1, 0}})
	}
	ids, positions := input("input_ids"), input("position_ids")
	x := w.add(w.words(ids), w.lookup("embeddings.position_embeddings", w.Positions, w.FirstPosition, positions))
	if w.TokenTypes > 0 {
		x = w.add(x, w.lookup("embeddings.token_type_embeddings", w.TokenTypes, 0, input("token_type_ids")))
	}
	x = w.normalize(x, w.layerNorm("embeddings.LayerNorm"))

	var bias value
	if w.Type == mpnet {
		bias = w.distanceBias(positions)
	}
	for i := 0; i < w.Layers && w.err == nil; i++ {
		x = w.layer(fmt.Sprintf("encoder.layer.%d.", i), x, bias, w.Classifier && i == w.Layers-1)
	}
	if !w.Classifier {
		w.Output(onnxfile.Port{Name: "last_hidden_state", Type: onnxfile.Float32, Shape: []int64{1, 0, int64(w.Width)}}, x)
		return
	}
	x = w.Op("Tanh", in{w.exactDense(w.Op("Flatten", in{x}), w.linear(w.Width, w.Width, w.pooler))})
	w.Output(onnxfile.Port{Name: "logits", Type: onnxfile.Float32, Shape: []int64{1, 1}}, w.exactDense(x, w.linear(w.Width, 1, w.classifier)))
}

// layer is attention and then a feed-forward network. With firstOnly it gives
// the first token's state alone, which is all that a classifier reads.
func (w *writer) layer(name string, x, bias value, firstOnly bool) value {
	attention := name + "attention."
	qkv := w.Ops(3, "Split", in{w.dense(x, w.linear(w.Width, w.Width, attention+w.query, attention+w.key, attention+w.value))}, onnxfile.Int("axis", 2))
	if firstOnly {
		x, qkv[0] = w.first(x, 1), w.first(qkv[0], 1)
		if bias != "" {
			bias = w.first(bias, 2)
		}
	}
	mixed := w.Op(onnxfile.Microsoft+"MultiHeadAttention", append(qkv, "", "", bias), onnxfile.Int("num_heads", w.Heads))
	return w.feedForward(name, w.add(w.dense(mixed, w.linear(w.Width, w.Width, attention+w.output)), x))
}

// feedForward is the rest of a layer, from the normalization after attention.
// This is where int8 loses the most, and so takes some care.
func (w *writer) feedForward(name string, x value) value {
	norm := w.layerNorm(name + "attention." + w.norm)
	up, down := w.linear(w.Width, w.Inner, name+"intermediate.dense"), w.linear(w.Inner, w.Width, name+"output.dense")
	if w.err != nil {
		return ""
	}
	var change value
	if w.Int8 {
		factors := balance(norm, up)
		x = w.normalize(x, norm)
		change = w.denseByToken(w.activate(w.dense(x, up)), down)
		x = w.Op("Mul", in{x, w.vector(factors)})
	} else {
		x = w.normalize(x, norm)
		change = w.dense(w.activate(w.dense(x, up)), down)
	}
	return w.normalize(w.add(change, x), w.layerNorm(name+"output.LayerNorm"))
}

func (w *writer) activate(x value) value { return w.Op(activations[w.Activation], in{x}) }

func (w *writer) add(a, b value) value { return w.Op("Add", in{a, b}) }

// first keeps only the first entry along an axis.
func (w *writer) first(x value, axis int) value {
	return w.Op("Gather", in{x, onnxfile.Constant(w.Builder, []int64{0}, 1)}, onnxfile.Int("axis", axis))
}

func (w *writer) normalize(x value, n layerNorm) value {
	return w.Op("LayerNormalization", in{x, w.vector(n.scale), w.vector(n.shift)}, onnxfile.Float("epsilon", w.Epsilon))
}

// MPNet's code fixes both, whatever config.json says.
const (
	distanceBuckets = 32
	farthest        = 128
)

// distanceBias is what MPNet adds to each head's attention for the distance
// between two tokens.
func (w *writer) distanceBias(positions value) value {
	learned := w.read("encoder.relative_attention_bias.weight", distanceBuckets, w.Heads)
	if w.err != nil {
		return ""
	}
	// Gather counts a negative index from the end, so those distances go there.
	span := 2 * w.Window()
	table := make([]float32, w.Heads*span)
	for distance := 1 - w.Window(); distance < w.Window(); distance++ {
		for head := range w.Heads {
			table[head*span+(distance+span)%span] = learned[bucket(distance)*w.Heads+head]
		}
	}
	distances := w.Op("Sub", in{positions, w.Op("Transpose", in{positions})})
	return w.Op("Gather", in{onnxfile.Constant(w.Builder, table, 1, w.Heads, span), distances}, onnxfile.Int("axis", 2))
}

// bucket groups the distances from a token to the one that it attends to. Each
// direction has a bucket for each short distance, then ever wider ones.
func bucket(distance int) int {
	const side, exact = distanceBuckets / 2, distanceBuckets / 4
	n := max(distance, -distance)
	if n >= exact {
		n = min(side-1, exact+int(math.Log2(float64(n)/exact)/math.Log2(farthest/exact)*(side-exact)))
	}
	if distance > 0 {
		n += side
	}
	return n
}
