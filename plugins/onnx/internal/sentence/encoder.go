package sentence

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/anole/anole/plugins/onnx/internal/cores"
	"github.com/anole/anole/plugins/onnx/internal/tokenizer"
	"github.com/anole/anole/plugins/onnx/internal/window"
	"github.com/anole/anole/sdk"
)

// minRoom is the fewest tokens that a window must have beside its prompt.
const minRoom = 12

// Encoder is a loaded model. It is safe for concurrent use.
type Encoder struct {
	// Dimensions is the length of its vectors.
	Dimensions int

	params Params
	layers []layer
	network
}

// OpenEncoder loads a model and tries it. ONNX Runtime must have been started if it is the engine.
func OpenEncoder(spec Spec) (*Encoder, error) {
	e := &Encoder{params: spec.Params}
	for _, d := range spec.Dense {
		l, err := d.load()
		if err != nil {
			return nil, err
		}
		e.layers = append(e.layers, l)
	}
	if err := e.open(spec, Embedding, e.selfTest); err != nil {
		return nil, err
	}
	return e, nil
}

// selfTest runs the model once. That finds at once what would otherwise fail every input, and gives the dimensions.
func (e *Encoder) selfTest() error {
	for _, purpose := range []sdk.Purpose{sdk.Query, sdk.Passage} {
		if e.params.Window-EndTokens-len(e.prompt(purpose)) < minRoom {
			return fmt.Errorf("its window of %d tokens leaves no room for text", e.params.Window)
		}
	}
	vector, err := e.vector(nil, nil, 0)
	e.Dimensions = len(vector)
	return err
}

// run is one window of one input: the unit of work for a core.
type run struct {
	input int
	// prefix is the prompt and the context.
	prefix, tokens []tokenizer.Token
	vector         *[]float32
	err            error
}

func (r run) size() int { return len(r.prefix) + len(r.tokens) }

// Embed returns an embedding for each input, using all of a lane's cores.
func (e *Encoder) Embed(lane *cores.Lane, purpose sdk.Purpose, inputs []sdk.Input) []sdk.Embedding {
	prompt := e.prompt(purpose)
	// A model may leave its prompt out of the pooling, along with the start token.
	skip := 0
	if e.params.SkipPrompt && len(prompt) > 0 {
		skip = 1 + len(prompt)
	}

	embeddings := make([]sdk.Embedding, len(inputs))
	planned := make([][]run, len(inputs))
	lane.Each(len(inputs), func(i int) {
		if inputs[i].Image != nil {
			embeddings[i].Err = sdk.Errorf(sdk.Unsupported, "this model reads only text, not pictures")
			return
		}
		prefix, windows := e.split(purpose, prompt, inputs[i])
		embeddings[i].Windows = make([]sdk.Window, len(windows))
		for j, w := range windows {
			embeddings[i].Windows[j].Range = w.Range
			vector := &embeddings[i].Windows[j].Vector
			planned[i] = append(planned[i], run{input: i, prefix: prefix, tokens: w.Tokens, vector: vector})
		}
	})

	// The longest windows go first, so that no core is left with a long one while the others idle.
	runs := slices.Concat(planned...)
	slices.SortFunc(runs, func(a, b run) int { return b.size() - a.size() })
	lane.Each(len(runs), func(i int) {
		r := &runs[i]
		*r.vector, r.err = e.vector(r.prefix, r.tokens, skip)
	})
	for _, r := range runs {
		if r.err != nil {
			embeddings[r.input] = sdk.Embedding{Err: r.err}
		}
	}
	return embeddings
}

// promptText returns a prompt's words, and the white space after them. To Unigram and BPE, that space is part of the
// word that follows.
func (e *Encoder) promptText(purpose sdk.Purpose) (words, space string) {
	prompt := e.params.PassagePrompt
	if purpose == sdk.Query {
		prompt = e.params.QueryPrompt
	}
	words = strings.TrimRight(prompt, " \n")
	return words, prompt[len(words):]
}

func (e *Encoder) prompt(purpose sdk.Purpose) []tokenizer.Token {
	words, _ := e.promptText(purpose)
	return e.tokenizer.Tokens(words)
}

// tokensAfter returns the tokens of a text that follows the given white space. As in sentence-transformers, white space
// at either end of the whole sequence is dropped. The tokens' offsets are into text.
func (e *Encoder) tokensAfter(space, text string) []tokenizer.Token {
	if !e.tokenizer.Frame().ReadsSpace {
		return e.tokenizer.Tokens(text)
	}
	read := space + text
	if space == "" {
		read = strings.TrimLeftFunc(text, unicode.IsSpace)
	}
	shift := len(text) - len(read)
	tokens := e.tokenizer.Tokens(strings.TrimRightFunc(read, unicode.IsSpace))
	for i, t := range tokens {
		tokens[i].Start = max(0, t.Start+shift)
		tokens[i].End = max(0, t.End+shift)
	}
	return tokens
}

// split returns an input's windows, and the tokens to read before each.
func (e *Encoder) split(
	purpose sdk.Purpose, prompt []tokenizer.Token, in sdk.Input,
) ([]tokenizer.Token, []window.Window) {
	room := e.params.Window - EndTokens - len(prompt)
	_, space := e.promptText(purpose)
	var context []tokenizer.Token
	if in.Context != "" {
		context = e.tokensAfter(space, in.Context)
		space = "\n"
	}
	// The context gets a quarter of the room at most, and is cut between words.
	limit := room / 4
	if len(context) > limit {
		for limit > 0 && context[limit].Joined {
			limit--
		}
		context = context[:limit]
	}
	windows := window.Split(in.Text, e.tokensAfter(space, in.Text), room-len(context))
	return slices.Concat(prompt, context), windows
}

// vector embeds one window, leaving its first skip tokens out of the pooling.
func (e *Encoder) vector(prefix, tokens []tokenizer.Token, skip int) ([]float32, error) {
	frame := e.tokenizer.Frame()
	s := sequence{ids: make([]int64, 0, len(prefix)+len(tokens)+EndTokens)}
	s.addID(frame.First)
	s.add(prefix)
	s.add(tokens)
	s.addID(frame.Last)
	var vector []float32
	err := e.run(s, func(out output) {
		if out.tokenWidth > 0 {
			vector = e.params.Pooling.pool(out.values, out.tokenWidth, skip)
		} else {
			vector = slices.Clone(out.values)
		}
	})
	if err != nil {
		return nil, err
	}
	for _, l := range e.layers {
		vector, err = l.apply(vector)
		if err != nil {
			return nil, err
		}
	}
	return vector, normalize(vector)
}
