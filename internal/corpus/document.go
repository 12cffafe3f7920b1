// Package corpus has the types that the engine, the store and the index share. Begin with [Document] and [Chunk] for
// what is stored, and with [Query] and [Hit] for what is searched.
package corpus

import (
	"strings"
	"time"

	"github.com/anole/anole/sdk"
)

// TextSpace is the vector space of a database's text model.
const TextSpace = "text"

// CaptionSpace has the text model's vectors of the words that describe pictures, such as captions. Those are never as
// near to a query as a passage can be, so they have a space of their own.
const CaptionSpace = "caption"

// ImageSpace is the vector space of a database's image model.
const ImageSpace = "image"

// MaxChunks bounds the chunks of one file, which are held in memory and committed together.
const MaxChunks = 1_000_000

// Picture is a document's downscaled picture, and the words that describe it.
type Picture struct {
	sdk.Image
	// Text is what the loader found in the file. Caption is what the plugin named by Captioner wrote.
	Text      string `json:"text,omitempty"`
	Caption   string `json:"caption,omitempty"`
	Captioner string `json:"captioner,omitempty"`
	// AltTexts are the alternative texts of the pages that show the picture.
	AltTexts []string `json:"alt_texts,omitempty"`
}

// Document is one stored version of a document.
type Document struct {
	// Key names this version. The store gives each write a greater key and never reuses one, so a segment of the index
	// that refers to it never has to change.
	Key uint64
	// ID stays the same when the document is edited.
	ID     uint64
	DocID  string
	Source string
	// Title is empty if the content has none. A file's name must not stand in
	// for it here, or a rename would change what is embedded.
	Title       string
	ContentType string
	Modified    time.Time
	Metadata    map[string]any
	Links       []sdk.Link
	Text        string
	Chunks      []Chunk
	// Picture is nil for text. A picture has one chunk.
	Picture *Picture
}

// KeyInFile returns what tells a document from the others of its file, such as the name of an attachment, or "".
func KeyInFile(docID, source string) string {
	key, found := strings.CutPrefix(docID, source+"#")
	if !found {
		return ""
	}
	return key
}

// Chunk is a passage of a document: what a search finds and cites.
type Chunk struct {
	sdk.Range
	Place
	// Headings are those above the chunk, outermost first. In code they are the path of its symbol.
	Headings []string
	// Opens has the headings that begin in the chunk.
	Opens []Heading
	// Defines has the definitions whose name stands in the chunk, in order. Where chunks overlap, the first has them.
	Defines []Definition
	// TableHeader is the header of a table that began before the chunk and goes on in it, or empty.
	TableHeader sdk.Range
	// RowJumps is empty unless the chunk has rows that do not follow each other.
	RowJumps []RowJump
	// Embeddings has at most one entry for each space.
	Embeddings []Embedding
}

// Heading is an entry of a document's outline. Its JSON names are part of the stored format.
type Heading struct {
	Title string `json:"t"`
	// Level is its depth, from 1. Line and Page are zero if the format has none.
	Level int `json:"d"`
	Line  int `json:"l,omitempty"`
	Page  int `json:"p,omitempty"`
}

// Place says where a chunk lies in its file. Each pair is a first and a last
// number, or zero if the format has no such thing.
type Place struct {
	Lines, Pages, Rows [2]int
	// Part names a sheet, a chapter or a moment of a recording, as in [sdk.Mark].
	Part string
	// Revisits says that an earlier chunk has reached further down the file, as when tables stand side by side.
	// The lines or rows alone do not name such a chunk.
	Revisits bool
}

// Embedding is a chunk's position in one vector space.
type Embedding struct {
	Space string
	Input InputHash
	// Vectors have unit length. There is one for each window of the model that
	// the chunk needed; the chunk is as near to a query as its nearest window.
	Vectors [][]float32
}

// InputHash identifies a model together with what it was given, so that the
// same text is never embedded twice.
type InputHash [16]byte

// MaxHeading bounds, in bytes, a title or a heading, which is repeated in every chunk below it.
const MaxHeading = 300

// MaxTableHeader bounds, in bytes, the header that is repeated with a table's later chunks.
const MaxTableHeader = 4000

// Shorten cuts a text that is over limit bytes long, and marks the cut.
func Shorten(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:limit], "") + "…"
}
