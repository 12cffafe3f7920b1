package sentence

import (
	"errors"
	"sync"

	"github.com/anole/anole/plugins/onnx/internal/cores"
	"github.com/anole/anole/plugins/onnx/internal/encoder"
	"github.com/anole/anole/plugins/onnx/internal/tokenizer"
	"github.com/anole/anole/plugins/onnx/internal/transformer"
)

// network is a loaded model and the tokenizer that feeds it.
type network struct {
	tokenizer tokenizer.Tokenizer
	runner
}

// runner is a model as an engine has loaded it.
type runner interface {
	// run encodes one sequence. Running each by itself needs no padding, and keeps an int8 result from depending on the
	// other texts of a batch. The output is valid only during the call of use.
	run(s sequence, use func(output)) error
	Close() error
}

// output is a row of values for each token, or one row for the whole sequence.
type output struct {
	values []float32
	// tokenWidth is the length of a token's row, or zero if there is one row for the whole sequence.
	tokenWidth int
}

// open loads a model, and keeps it only if it passes selfTest. ONNX Runtime must have been started if it is the engine.
func (n *network) open(spec Spec, task Task, selfTest func() error) error {
	var tokenizerErr, err error
	var reading sync.WaitGroup
	reading.Go(func() { n.tokenizer, tokenizerErr = spec.ReadTokenizer() })
	n.runner, err = spec.load(task)
	reading.Wait()
	if err != nil {
		return err
	}
	err = tokenizerErr
	if err == nil {
		err = selfTest()
	}
	if err != nil {
		return errors.Join(err, n.Close())
	}
	return nil
}

// builtin is a model in our own encoder.
type builtin struct {
	*encoder.Encoder
	tokenWidth int
}

func newBuiltin(loaded *encoder.Encoder, model transformer.Model) builtin {
	cores.AddThreads()
	if model.Classifier {
		return builtin{loaded, 0}
	}
	return builtin{loaded, model.Width}
}

func (b builtin) run(s sequence, use func(output)) error {
	return b.Run(s.ids, s.second, func(values []float32) { use(output{values, b.tokenWidth}) })
}

// sequence is what a network reads at once.
type sequence struct {
	ids []int64
	// second is how many ids, at the end, have the type of a pair's second text.
	second int
}

func (s *sequence) addID(id int32) { s.ids = append(s.ids, int64(id)) }

func (s *sequence) add(tokens []tokenizer.Token) {
	for _, t := range tokens {
		s.addID(t.ID)
	}
}
