package graph

import (
	"fmt"

	"github.com/anole/anole/plugins/onnx/internal/onnxfile"
	"github.com/anole/anole/plugins/onnx/internal/transformer"
)

// These describe google/vit-base-patch16-224, the only vision transformer that is supported.
const (
	vit = "vit"
	// ViTSide is the side of its pictures, in pixels.
	ViTSide = 224
	patch   = 16
	// across is how many patches, each a square of patch pixels, fit along a side.
	across = ViTSide / patch
)

// ViT returns that model in int8, given the path of its weights. Its graph takes "pixel_values" and gives "logits".
func ViT(weights string) transformer.Model {
	return transformer.Model{Weights: weights, Int8: true, Classifier: true, Config: transformer.Config{
		Type: vit, Width: 768, Inner: 3072, Layers: 12, Heads: 12,
		Positions: 1 + across*across, Activation: "gelu", Epsilon: 1e-12, Labels: 1000,
	}}
}

// buildViT writes the whole network. Unlike a text model, it normalizes before each step and not after it.
func (w *writer) buildViT() {
	x := w.embedPatches()
	for i := range w.Layers {
		x = w.vitLayer(x, i)
	}
	norm := w.weights.Norm("vit.layernorm")
	classifier := w.weights.Linear(w.Width, w.Labels, "classifier")
	if w.weights.Failed() {
		return
	}
	logits := w.exactDense(w.Op("Flatten", in{w.normalize(x, norm)}), classifier)
	w.Output(onnxfile.Port{Name: "logits", Type: onnxfile.Float32, Shape: []int64{1, int64(w.Labels)}}, logits)
}

// embedPatches cuts the picture into patches, and makes a token of each. The class token goes before them.
func (w *writer) embedPatches() value {
	const inputs = 3 * patch * patch
	reshape := func(x value, shape ...int64) value {
		return w.Op("Reshape", in{x, onnxfile.Constant(w.Builder, shape, len(shape))})
	}
	x := w.Input(onnxfile.Port{Name: "pixel_values", Type: onnxfile.Float32, Shape: []int64{1, 3, ViTSide, ViTSide}})
	x = w.Op("Transpose", in{reshape(x, 3, across, patch, across, patch)}, onnxfile.Ints("perm", 1, 3, 0, 2, 4))
	x = reshape(x, 1, across*across, inputs)

	const embeddings = "vit.embeddings."
	projection := transformer.Linear{
		Inputs: inputs,
		Matrix: w.weights.Tensor(embeddings+"patch_embeddings.projection.weight", w.Width, 3, patch, patch),
		Bias:   w.weights.Tensor(embeddings+"patch_embeddings.projection.bias", w.Width),
	}
	classToken := w.weights.Tensor(embeddings+"cls_token", 1, 1, w.Width)
	positions := w.weights.Tensor(embeddings+"position_embeddings", 1, w.Positions, w.Width)
	if w.weights.Failed() {
		return ""
	}

	x = w.exactDense(x, projection)
	x = w.Op("Concat", in{onnxfile.Constant(w.Builder, classToken, 1, 1, w.Width), x}, onnxfile.Int("axis", 1))
	return w.add(x, onnxfile.Constant(w.Builder, positions, 1, w.Positions, w.Width))
}

func (w *writer) vitLayer(x value, number int) value {
	name := fmt.Sprintf("vit.encoder.layer.%d.", number)
	self := name + "attention.attention."
	before := w.weights.Norm(name + "layernorm_before")
	qkv := w.weights.Linear(w.Width, w.Width, self+"query", self+"key", self+"value")
	out := w.weights.Linear(w.Width, w.Width, name+"attention.output.dense")
	after := w.weights.Norm(name + "layernorm_after")
	up := w.weights.Linear(w.Width, w.Inner, name+"intermediate.dense")
	down := w.weights.Linear(w.Inner, w.Width, name+"output.dense")
	if w.weights.Failed() {
		return ""
	}
	transformer.Balance(before, qkv)
	transformer.Balance(after, up)

	heads := w.Ops(3, "Split", in{w.dense(w.normalize(x, before), qkv)}, onnxfile.Int("axis", 2))
	if number == w.Layers-1 {
		// The classifier reads only the class token.
		x = w.first(x, 1)
		heads[0] = w.first(heads[0], 1)
	}
	mixed := w.Op(onnxfile.Microsoft+"MultiHeadAttention", heads, onnxfile.Int("num_heads", w.Heads))
	x = w.add(x, w.dense(mixed, out))

	hidden := w.activate(w.dense(w.normalize(x, after), up))
	return w.add(x, w.denseByToken(hidden, down))
}
