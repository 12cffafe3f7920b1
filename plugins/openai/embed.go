package openai

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/anole/anole/sdk"
)

// minWindow is the size, in bytes, under which a text is not split again.
const minWindow = 64

// piece is a window that awaits its vector.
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

func embed(settings sdk.Settings, purpose sdk.Purpose, inputs []sdk.Input) ([]sdk.Embedding, error) {
	c, err := newClient(settings, purpose)
	if err != nil {
		return nil, err
	}
	j := job{c, settings.String(string(purpose) + "_prefix"), inputs, make([]sdk.Embedding, len(inputs))}
	var pieces []piece
	for i, in := range inputs {
		if in.Image != nil {
			j.out[i].Err = sdk.Errorf(sdk.Unsupported, "the embeddings API takes only text")
			continue
		}
		pieces = append(pieces, j.split(piece{i, sdk.Range{End: len(in.Text)}}, max(settings.Int("window"), minWindow))...)
	}
	for batch := range slices.Chunk(pieces, max(settings.Int("batch"), 1)) {
		if err := j.send(batch); err != nil {
			return nil, err
		}
	}
	return j.out, nil
}

// split halves a piece, at a space if one is near, until each part fits.
func (j *job) split(p piece, size int) []piece {
	if p.End-p.Start <= size {
		return []piece{p}
	}
	text := j.inputs[p.input].Text[p.Start:p.End]
	cut := len(text) / 2
	if space := strings.IndexAny(text[cut:cut+cut/4], " \n"); space >= 0 {
		cut += space
	}
	for !utf8.RuneStart(text[cut]) {
		cut--
	}
	left, right := p, p
	left.End, right.Start = p.Start+cut, p.Start+cut
	return append(j.split(left, size), j.split(right, size)...)
}

// send embeds pieces in order. Only the server has the tokenizer, so what it
// refuses is halved until the text at fault is found, and that until it fits.
func (j *job) send(pieces []piece) error {
	texts := make([]string, len(pieces))
	for i, p := range pieces {
		texts[i] = j.text(p)
	}
	vectors, err := j.vectors(texts)
	first := pieces[0]
	switch size := first.End - first.Start; {
	case err == nil:
		for i, p := range pieces {
			j.out[p.input].Windows = append(j.out[p.input].Windows, sdk.Window{Range: p.Range, Vector: vectors[i]})
		}
		return nil
	case !isRefusal(err):
		return err
	case len(pieces) > 1:
	case errors.Is(err, errTooLong) && size > minWindow:
		pieces = j.split(first, size-1)
	default:
		j.out[first.input].Err = err
		return nil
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
		text = strings.ToValidUTF8(in.Context[:min(len(in.Context), max(len(text)/2, 2*minWindow))], "") + "\n" + text
	}
	if strings.TrimSpace(text) == "" {
		text = "." // servers refuse an empty text
	}
	return j.prefix + text
}
