// Package tokenizer turns text into the ids that a model was trained on.
//
// Wrong ids raise no error, only worse vectors, so the package follows Hugging
// Face's tokenizers library to the character and refuses a file that asks for
// anything it does not implement.
package tokenizer

// Tokenizer is safe for concurrent use.
type Tokenizer interface {
	// Tokens returns all the tokens of a text, without the frame.
	Tokens(text string) []Token
	// Frame returns the ids that go before and after a sequence.
	Frame() (first, last int32)
}

// Token is one id and the bytes of the text that it stands for. A character
// can become several tokens, as a Hangul syllable does; their ranges overlap.
type Token struct {
	Start, End int
	ID         int32
	// Joined says that the token continues the word of the one before it.
	Joined bool
}
