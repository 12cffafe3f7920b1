package openai

import (
	"errors"
	"slices"

	"github.com/anole/anole/plugins/internal/chars"
	"github.com/anole/anole/plugins/internal/endpoint"
	"github.com/anole/anole/sdk"
)

// alwaysFits is a size, in bytes, that fits the context window of any embedding model.
const alwaysFits = 120

// A piece is a range of one input's text, which gets a vector of its own.
type piece struct {
	input int
	sdk.Range
}

// job is one call's inputs and results.
type job struct {
	*client
	prefix string
	inputs []sdk.Input
	out    []sdk.Embedding
}

func (mc *modelCache) embed(settings sdk.Settings, purpose sdk.Purpose, inputs []sdk.Input) ([]sdk.Embedding, error) {
	c, err := newClient(settings)
	if err != nil {
		return nil, err
	}
	if purpose == sdk.Query {
		c.Timeouts = endpoint.Search
	}
	j := job{
		client: c, prefix: settings.String(string(purpose) + "_prefix"),
		inputs: inputs, out: make([]sdk.Embedding, len(inputs)),
	}
	var pieces []piece
	for i, in := range inputs {
		if in.Image != nil {
			j.out[i].Err = sdk.Errorf(sdk.Unsupported, "the embeddings API takes only text")
			continue
		}
		pieces = append(pieces, j.split(piece{i, sdk.Range{End: len(in.Text)}}, settings.Int("window"))...)
	}
	served := mc.get(c)
	if slices.ContainsFunc(pieces, func(p piece) bool { return len(j.text(p)) > alwaysFits }) {
		j.client = served.strictClient(c)
	}
	for batch := range slices.Chunk(pieces, max(settings.Int("batch"), 1)) {
		if err := j.send(batch); err != nil {
			return nil, err
		}
	}
	if purpose == sdk.Passage {
		// These vectors are about to be stored. If they came from another model, nothing could tell them apart later.
		if err := served.confirm(c); err != nil {
			return nil, err
		}
	}
	return j.out, nil
}

func (j *job) split(whole piece, size int) (pieces []piece) {
	for _, part := range endpoint.Split(j.inputs[whole.input].Text, whole.Range, size) {
		pieces = append(pieces, piece{whole.input, part})
	}
	return pieces
}

// send embeds pieces in order. Only the server has the tokenizer, so a batch that it refuses is halved until the piece
// at fault is found. If that piece is too long, it is halved in turn until its parts fit.
func (j *job) send(pieces []piece) error {
	texts := make([]string, len(pieces))
	for i, p := range pieces {
		texts[i] = j.text(p)
	}
	vectors, err := j.vectors(texts)
	if err == nil {
		for i, p := range pieces {
			j.out[p.input].Windows = append(j.out[p.input].Windows, sdk.Window{Range: p.Range, Vector: vectors[i]})
		}
		return nil
	}
	if !endpoint.IsRefusal(err) {
		return err
	}
	if len(pieces) == 1 {
		refused := pieces[0]
		size := refused.End - refused.Start
		if !errors.Is(err, endpoint.ErrTooLong) || size <= endpoint.MinPiece {
			j.out[refused.input].Err = err
			return nil
		}
		pieces = j.split(refused, size-1)
	}
	if err := j.send(pieces[:len(pieces)/2]); err != nil {
		return err
	}
	return j.send(pieces[len(pieces)/2:])
}

func (j *job) text(p piece) string {
	in := j.inputs[p.input]
	text := in.Text[p.Start:p.End]
	if in.Context != "" {
		// The context shrinks with the text, so that halving always helps.
		room := max(len(text)/2, 2*endpoint.MinPiece)
		text = chars.Prefix(in.Context, room) + "\n" + text
	}
	return j.prefix + endpoint.NotBlank(text)
}
