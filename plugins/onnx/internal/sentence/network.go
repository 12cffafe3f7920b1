package sentence

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/anole/anole/plugins/onnx/internal/onnxfile"
	"github.com/anole/anole/plugins/onnx/internal/ort"
	"github.com/anole/anole/plugins/onnx/internal/tokenizer"
)

const (
	// pooledOutput is the output of a graph that includes the pooling and
	// whatever follows it.
	pooledOutput = "sentence_embedding"
	scoreOutput  = "logits"
)

var errClassifier = errors.New("it is a classifier or a reranker, and not a sentence model")

// network is a loaded graph and the tokenizer that feeds it.
type network struct {
	tokenizer tokenizer.Tokenizer
	session   *ort.Session
	inputs    []onnxfile.Port
}

// open loads a model, and keeps it only if it passes try. The runtime must have
// been started.
func (n *network) open(spec Spec, task Task, try func() error) (err error) {
	path := spec.Graph
	if spec.Transformer != nil {
		if path, err = spec.Transformer.Graph(); err != nil {
			return err
		}
	}
	var tokenizerErr error
	var reading sync.WaitGroup
	reading.Go(func() { n.tokenizer, tokenizerErr = spec.ReadTokenizer() })
	err = n.openGraph(path, task, spec.Transformer != nil)
	reading.Wait()
	if err != nil {
		return fmt.Errorf("%s: %w", filepath.Base(path), err)
	}
	if err = tokenizerErr; err == nil {
		err = try()
	}
	if err != nil {
		return errors.Join(err, n.session.Close())
	}
	return nil
}

func (n *network) openGraph(path string, task Task, finished bool) error {
	sig, err := onnxfile.ReadSignature(path)
	if err != nil {
		return err
	}
	output, err := choosePorts(sig, task)
	if err != nil {
		return err
	}
	n.inputs = sig.Inputs
	n.session, err = ort.Open(path, sig.Inputs, output.Name, finished)
	return err
}

// choosePorts checks that we can feed every input, and returns the output to read.
func choosePorts(sig onnxfile.Signature, task Task) (onnxfile.Port, error) {
	for _, in := range sig.Inputs {
		if (sequence{}).feed(in.Name) == nil || in.Type != onnxfile.Int64 && in.Type != onnxfile.Int32 {
			return onnxfile.Port{}, fmt.Errorf("it needs the input %q, and a %s takes only integer input_ids, attention_mask, token_type_ids and position_ids", in.Name, task)
		}
	}
	wanted := []string{pooledOutput, "last_hidden_state", "token_embeddings"}
	if task == Ranking {
		wanted = []string{scoreOutput}
	}
	for _, name := range wanted {
		if i := slices.IndexFunc(sig.Outputs, func(p onnxfile.Port) bool { return p.Name == name }); i >= 0 {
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

// run reads one sequence. That needs no padding, and keeps an int8 result from
// depending on the texts around it, whose values would share its scale.
func (n *network) run(s sequence) (ort.Tensor, error) {
	inputs := make([]ort.Tensor, len(n.inputs))
	for i, port := range n.inputs {
		inputs[i] = ort.Tensor{Shape: []int64{1, int64(len(s.ids))}, Ints: s.feed(port.Name)}
	}
	return n.session.Run(inputs)
}

// sequence is what a network reads at once.
type sequence struct {
	ids []int64
	// second is how many ids, at the end, have the type of a pair's second text.
	second int
}

func (s *sequence) mark(id int32) { s.ids = append(s.ids, int64(id)) }

func (s *sequence) add(tokens []tokenizer.Token) {
	for _, t := range tokens {
		s.mark(t.ID)
	}
}

// feed returns the values of a named input, or nil for a name that we do not know.
func (s sequence) feed(name string) []int64 {
	values := make([]int64, len(s.ids))
	var ones []int64
	switch name {
	case "input_ids":
		copy(values, s.ids)
	case "token_type_ids":
		ones = values[len(values)-s.second:]
	case "attention_mask":
		ones = values
	case "position_ids":
		for i := range values {
			values[i] = int64(i)
		}
	default:
		return nil
	}
	for i := range ones {
		ones[i] = 1
	}
	return values
}
