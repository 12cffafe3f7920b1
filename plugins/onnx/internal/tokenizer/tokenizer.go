// Package tokenizer turns text into the ids that a model was trained on. It has WordPiece, Unigram and byte-level BPE,
// each in a file of that name. Begin with [Parse], which chooses among them.
//
// Wrong ids raise no error, and only give worse vectors. So the package follows Hugging Face's tokenizers library to
// the character, and refuses a file that asks for anything that it does not implement.
package tokenizer

// Tokenizer is safe for concurrent use.
type Tokenizer interface {
	// Tokens returns all the tokens of a text, without the frame.
	Tokens(text string) []Token
	Frame() Frame
}

// A Frame describes the special tokens that a model expects around its texts, such as [CLS] and [SEP].
type Frame struct {
	First, Last int32
	// Separators is how many times Last goes between the texts of a pair.
	Separators int
	// Typed says that a pair's second text, and the Last after it, have type 1.
	Typed bool
	// ReadsSpace says that white space has tokens, and that a word's tokens depend on whether a space precedes it.
	ReadsSpace bool
}

// Token is one id and the bytes of the text that it stands for. A character
// can become several tokens, as a Hangul syllable does; their ranges overlap.
type Token struct {
	Start, End int
	ID         int32
	// Joined says that the token continues the word of the one before it.
	Joined bool
}

var bertFrame = Frame{Separators: 1, Typed: true}

// common is what every kind of tokenizer has.
type common struct {
	vocabulary vocabulary
	literals   literals
	unknown    int32
	frame      Frame
}

func (c *common) Frame() Frame { return c.frame }

// find returns a piece's id, where the vocabulary lists ids and not scores.
func (c *common) find(piece []byte) (int32, bool) {
	index, ok := c.vocabulary.find(piece)
	if !ok {
		return 0, false
	}
	return int32(c.vocabulary.numbers[index]), true
}

func (c *common) idOf(piece string) (int32, bool) { return c.find([]byte(piece)) }
