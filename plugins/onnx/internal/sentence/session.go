package sentence

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/anole/anole/plugins/onnx/internal/onnxfile"
	"github.com/anole/anole/plugins/onnx/internal/ort"
)

const (
	// pooledOutput is the output of a graph that includes the pooling and
	// whatever follows it.
	pooledOutput = "sentence_embedding"
	scoreOutput  = "logits"
)

var errClassifier = errors.New("it is a classifier or a reranker, and not a sentence model")

// session is a graph in ONNX Runtime.
type session struct{ *ort.Session }

func openSession(path string, task Task, optimization ort.Optimization) (_ runner, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("%s: %w", filepath.Base(path), err)
		}
	}()
	sig, err := onnxfile.ReadSignature(path)
	if err != nil {
		return nil, err
	}
	output, err := choosePorts(sig, task)
	if err != nil {
		return nil, err
	}
	loaded, err := ort.Open(path, sig.Inputs, output.Name, optimization)
	return session{loaded}, err
}

// choosePorts checks that every input is one that can be supplied, and returns the output to read.
func choosePorts(sig onnxfile.Signature, task Task) (onnxfile.Port, error) {
	for _, in := range sig.Inputs {
		_, isKnown := ort.TextInputs(nil, 0)[in.Name]
		isInteger := in.Type == onnxfile.Int64 || in.Type == onnxfile.Int32
		if !isKnown || !isInteger {
			return onnxfile.Port{}, fmt.Errorf("it needs the input %q, and a %s takes only integer "+
				"input_ids, attention_mask, token_type_ids and position_ids", in.Name, task)
		}
	}
	wanted := []string{pooledOutput, "last_hidden_state", "token_embeddings"}
	if task == Ranking {
		wanted = []string{scoreOutput}
	}
	for _, name := range wanted {
		i := slices.IndexFunc(sig.Outputs, func(p onnxfile.Port) bool { return p.Name == name })
		if i >= 0 {
			return sig.Outputs[i], nil
		}
	}
	switch {
	case task == Ranking:
		return onnxfile.Port{}, errors.New("it gives no logits, so it is not a cross-encoder")
	case sig.Outputs[0].Name == scoreOutput:
		return onnxfile.Port{}, errClassifier
	}
	return sig.Outputs[0], nil
}

func (g session) run(s sequence, use func(output)) error {
	out, err := g.Run(ort.TextInputs(s.ids, s.second))
	if err != nil {
		return err
	}
	tokens := int64(len(s.ids))
	shape := out.Shape
	switch {
	case len(shape) == 3 && shape[0] == 1 && shape[1] == tokens && shape[2] > 0:
		use(output{out.Floats, int(shape[2])})
	case len(shape) == 2 && shape[0] == 1, len(out.Floats) == 1:
		use(output{values: out.Floats})
	default:
		return fmt.Errorf("the model gave an output of shape %v for %d tokens", shape, tokens)
	}
	return nil
}
