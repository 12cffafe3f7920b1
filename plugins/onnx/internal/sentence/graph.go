package sentence

import (
	"errors"
	"fmt"
	"slices"

	"github.com/anole/anole/plugins/onnx/internal/ort"
)

// pooledOutput is the output of a graph that includes the pooling and whatever
// follows it.
const pooledOutput = "sentence_embedding"

// graph is a loaded network from token ids to a vector.
type graph struct {
	session *ort.Session
	inputs  []ort.Port
	pooling Pooling
}

func openGraph(path string, pooling Pooling) (*graph, error) {
	sig, err := ort.ReadSignature(path)
	if err != nil {
		return nil, err
	}
	output, err := choosePorts(sig)
	if err != nil {
		return nil, err
	}
	session, err := ort.Open(path, sig.Inputs, output.Name)
	if err != nil {
		return nil, err
	}
	return &graph{session, sig.Inputs, pooling}, nil
}

// choosePorts checks that we can feed every input, and returns the output to read.
func choosePorts(sig ort.Signature) (ort.Port, error) {
	for _, in := range sig.Inputs {
		if feed(in.Name, nil) == nil || in.Type != ort.Int64 && in.Type != ort.Int32 {
			return ort.Port{}, fmt.Errorf("it needs the input %q, and a sentence model takes only integer input_ids, attention_mask, token_type_ids and position_ids", in.Name)
		}
	}
	for _, name := range []string{pooledOutput, "last_hidden_state", "token_embeddings"} {
		if i := slices.IndexFunc(sig.Outputs, func(p ort.Port) bool { return p.Name == name }); i >= 0 {
			return sig.Outputs[i], nil
		}
	}
	if sig.Outputs[0].Name == "logits" {
		return ort.Port{}, errors.New("it gives logits, so it is a classifier or a reranker and not a sentence model")
	}
	return sig.Outputs[0], nil
}

// feed returns the values of a named input, or nil for a name that we do not know.
func feed(name string, ids []int64) []int64 {
	values := make([]int64, len(ids))
	switch name {
	case "input_ids":
		copy(values, ids)
	case "token_type_ids":
	case "attention_mask":
		for i := range values {
			values[i] = 1
		}
	case "position_ids":
		for i := range values {
			values[i] = int64(i)
		}
	default:
		return nil
	}
	return values
}

// vector runs one sequence. That needs no padding, and keeps an int8 vector
// from depending on the texts around it, whose values would share its scale.
func (g *graph) vector(ids []int64, skip int) ([]float32, error) {
	n := int64(len(ids))
	inputs := make([]ort.Tensor, len(g.inputs))
	for i, port := range g.inputs {
		inputs[i] = ort.Tensor{Shape: []int64{1, n}, Ints: feed(port.Name, ids)}
	}
	out, err := g.session.Run(inputs)
	if err != nil {
		return nil, err
	}
	vector := out.Floats
	switch shape := out.Shape; {
	case len(shape) == 3 && shape[0] == 1 && shape[1] == n && shape[2] > 0:
		vector = g.pooling.pool(out.Floats, int(shape[2]), skip)
	case len(shape) != 2 || shape[0] != 1:
		return nil, fmt.Errorf("the model gave an output of shape %v for %d tokens", shape, n)
	}
	return vector, normalize(vector)
}
