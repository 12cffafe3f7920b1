package sdk

// Loader turns a file's bytes into documents.
type Loader struct {
	Info
	// Match lists the files that the loader reads, as globs such as "*.srt".
	// A glob without a slash is matched against the file's name. Case is ignored.
	Match []string `json:"match,omitempty"`
	// Seconds is how long a call may take however small the file, if the work does not
	// follow its size. Zero leaves that to the host, and a user's timeout overrides both.
	Seconds int `json:"seconds,omitempty"`

	// Load returns the documents in a file: usually one, and none if it is empty.
	Load func(Settings, File) ([]Document, error) `json:"-"`
}

// File is a loader's input.
type File struct {
	// Name is the file's path with forward slashes. It is a hint to the format;
	// a loader cannot open it and should not copy it into the text or title.
	Name string `json:"name"`
	Data []byte `json:"-"`
}

// Document is the text of a file, or of one part of it, with the structure
// that chunking and citations need. Only Text or Image is required.
type Document struct {
	// Key tells apart several documents of one file. It should survive edits.
	Key string `json:"key,omitempty"`
	// Title is the title that the content gives itself, if any.
	Title string `json:"title,omitempty"`
	// ContentType is "text" (the default), "image", "pdf" and so on.
	ContentType string `json:"content_type,omitempty"`
	// Text is valid UTF-8 with "\n" line ends. All offsets count its bytes.
	Text string `json:"-"`
	// Image is set when the document is a picture: upright and downscaled.
	Image *Image `json:"-"`
	// Metadata holds JSON values. "tags" is a list of strings.
	Metadata map[string]any `json:"metadata,omitempty"`
	Blocks   []Block        `json:"blocks,omitempty"`
	Marks    []Mark         `json:"marks,omitempty"`
	Links    []Link         `json:"links,omitempty"`
	// Definitions are the symbols of source code. They give chunks their headings, and the document its outline.
	Definitions []Definition `json:"definitions,omitempty"`
	// Warnings tell the user what was lost or guessed.
	Warnings []string `json:"warnings,omitempty"`
}

// Image is an encoded picture.
type Image struct {
	MediaType string `json:"media_type"`
	Data      []byte `json:"-"`
}

// Range is the bytes of a text from Start up to, but not including, End.
// Both lie on character boundaries.
type Range struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// BlockKind says what a block is. A chunker treats a kind that it does not
// know like [BlockRecord].
type BlockKind string

// The kinds of block.
const (
	BlockHeading BlockKind = "heading"
	BlockCode    BlockKind = "code"
	BlockTable   BlockKind = "table"
	BlockRecord  BlockKind = "record" // a row, entry or declaration that should stay whole
)

// Block is a stretch of text that is not plain prose. Blocks are in order and
// do not overlap. What lies between them is prose, with a blank line between
// paragraphs.
type Block struct {
	Kind BlockKind `json:"kind"`
	// Range may be empty for a heading that is not in the text, such as an
	// entry of a PDF's outline.
	Range
	// Level is a heading's depth, from 1.
	Level int `json:"level,omitempty"`
	// Title is a heading's words without markup.
	Title string `json:"title,omitempty"`
	// HeaderEnd is the offset at which a table's header ends, if it has one. The host
	// repeats the text from Start up to there with each chunk that begins further down.
	HeaderEnd int `json:"header_end,omitempty"`
}

// Mark ties an offset of the text to a place in the file, and holds until the
// next mark. Numbers count from 1, and zero means that the format has no such
// thing. Line and Row go up by one at each "\n" after the mark, so a plain
// text file needs the single mark {Line: 1}.
type Mark struct {
	At   int `json:"at"`
	Line int `json:"line,omitempty"`
	// Page is a page or a slide.
	Page int `json:"page,omitempty"`
	Row  int `json:"row,omitempty"`
	// Part names a sheet, a chapter or a moment of a recording.
	Part string `json:"part,omitempty"`
	// Fixed keeps Line and Row from going up, for many lines of text that come from one line of the file.
	Fixed bool `json:"fixed,omitempty"`
}

// LinkKind says how a link's target is to be resolved.
type LinkKind string

// The kinds of link.
const (
	LinkURL   LinkKind = "url"   // a URL or a path, relative to the file
	LinkWiki  LinkKind = "wiki"  // the name of another page
	LinkImage LinkKind = "image" // a picture that the document shows; Text is its alt text
)

// Link is a reference from a document to something else.
type Link struct {
	Kind   LinkKind `json:"kind"`
	Target string   `json:"target"`
	Text   string   `json:"text,omitempty"`
}
