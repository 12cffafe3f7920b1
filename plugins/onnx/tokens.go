package onnx

import (
	"github.com/anole/anole/plugins/onnx/internal/sentence"
	"github.com/anole/anole/sdk"
)

// TokenCounter returns a function that counts the tokens that a sentence model reads for a text within its window,
// including the start and end tokens. Benchmarks use it. The model must have been fetched.
func TokenCounter(settings sdk.Settings) (func(text string) int, error) {
	_, src, err := choose(sentence.Embedding, settings)
	if err != nil {
		return nil, err
	}
	spec, _, err := src.locate()
	if err != nil {
		return nil, err
	}
	tokenizer, err := spec.ReadTokenizer()
	if err != nil {
		return nil, err
	}
	return func(text string) int { return len(tokenizer.Tokens(text)) + sentence.EndTokens }, nil
}
