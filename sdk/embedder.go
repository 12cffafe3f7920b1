package sdk

// Embedder turns texts or pictures into vectors that are compared by cosine.
type Embedder struct {
	Info
	// Seconds is how long a call may take even for a small input. With zero the host chooses.
	Seconds int `json:"seconds,omitempty"`

	// Embed returns one embedding for each input, in order. An error fails the
	// whole batch; Embedding.Err fails one input.
	Embed func(Settings, Purpose, []Input) ([]Embedding, error) `json:"-"`
}

// Purpose says which side of a search an input is on. Some models put a
// different prefix before each.
type Purpose string

// The two purposes.
const (
	Passage Purpose = "passage"
	Query   Purpose = "query"
)

// Input is a text or a picture to embed.
type Input struct {
	// Context says where the text comes from, such as a title and headings.
	// The embedder reads it before each window, shortened as needed.
	Context string `json:"context,omitempty"`
	Text    string `json:"-"`
	Image   *Image `json:"-"`
}

// Embedding is the result for one input.
type Embedding struct {
	// Windows has one entry if the input fits the model. A longer text is split
	// by the embedder, which alone has the tokenizer: the windows are in order,
	// may overlap, and together cover everything but white space.
	Windows []Window
	Err     error
}

// Window is a stretch of an input's text and its vector. A picture has one
// window, with an empty range.
type Window struct {
	Range
	// Vector is finite and not all zero. The host scales it to unit length.
	Vector []float32 `json:"-"`
}
