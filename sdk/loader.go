package sdk

import "time"

// Loader turns a file's bytes into documents.
type Loader struct {
	Info
	// Match lists the files that the loader reads, as globs such as "*.srt".
	// A glob without a slash is matched against the file's name. Case is ignored.
	Match []string `json:"match,omitempty"`
	// Seconds is how long a call may take even for a small file. Set it if the work does not grow with the size
	// of the file. With zero the host chooses, and a timeout that the user sets overrides both.
	Seconds int `json:"seconds,omitempty"`
	// Fallback names a slower loader, which is given the files that this one leaves with incomplete pages.
	// That happens after all other files, and only if the fallback's [Info.Prepare] succeeds.
	Fallback string `json:"fallback,omitempty"`
	// Split is for a format that is a series of records, as a mailbox is. It is a regular expression that matches
	// from the start of a record's first line. The host may cut a large file there, and load each piece like a file.
	Split string `json:"split,omitempty"`
	// Unpacks says that the parts may be far larger than the file, as those of an archive are.
	// The host then sends one file at a time, with the setting [MaxUnpacked].
	Unpacks bool `json:"unpacks,omitempty"`

	// Load returns the documents in a file: usually one, and none if it is empty.
	Load func(Settings, File) ([]Document, error) `json:"-"`
}

// MaxUnpacked names the integer that the host adds to the settings of a loader that unpacks.
// It is how many bytes the parts of the file may add up to. It is absent when a plugin is run by itself.
const MaxUnpacked = "max_unpacked"

// File is a loader's input.
type File struct {
	// Name is the file's path with forward slashes. It is a hint to the format;
	// a loader cannot open it and should not copy it into the text or title.
	Name string `json:"name"`
	Data []byte `json:"-"`
}

// Document is the text of a file, or of one part of it, with the structure
// that chunking and citations need. Only one of Text, Image and Part is required.
type Document struct {
	// Name is the file's name, as in [File]. The host sets it for transformers and chunkers.
	Name string `json:"name,omitempty"`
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
	// Part is set when the document is a file within the file, for the host to load. The document's Title, Date
	// and Metadata then go to the documents that the part gives, unless those have their own.
	Part *Part `json:"-"`
	// Date is the date that the content gives itself, if any.
	Date time.Time `json:"date,omitzero"`
	// Metadata holds JSON values. "tags" is a list of strings.
	Metadata map[string]any `json:"metadata,omitempty"`
	Blocks   []Block        `json:"blocks,omitempty"`
	Marks    []Mark         `json:"marks,omitempty"`
	Links    []Link         `json:"links,omitempty"`
	// Definitions are the symbols of source code. They give chunks their headings, and the document its outline.
	Definitions []Definition `json:"definitions,omitempty"`
	// Warnings tell the user what was lost or guessed.
	Warnings []string `json:"warnings,omitempty"`
	// IncompletePages counts the pages that the loader could not read, or read with doubt. See [Loader.Fallback].
	IncompletePages int `json:"incomplete_pages,omitempty"`
}

// Part is bytes that a loader hands back to the host: an attachment, a member of an archive, or a conversion.
type Part struct {
	// Name is the part's path within the file, such as "notes/a.md". It chooses the loader, and is cited after the
	// file's name. A conversion of the whole file has none.
	Name string `json:"name,omitempty"`
	// Extension, such as ".md", chooses the loader in place of the name.
	Extension string `json:"extension,omitempty"`
	Data      []byte `json:"-"`
	// Error says why there are no bytes, as for an encrypted member of an archive. The part then fails alone.
	Error *Error `json:"error,omitempty"`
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

// Mark ties an offset of the text to a location in the file, and holds until the
// next mark. Numbers count from 1, and zero means that the format has no such
// thing. Line and Row go up by one at each "\n" after the mark, so a plain
// text file needs the single mark {Line: 1}.
type Mark struct {
	At   int `json:"at"`
	Line int `json:"line,omitempty"`
	// Page is a page or a slide.
	Page int `json:"page,omitempty"`
	Row  int `json:"row,omitempty"`
	// Part names a sheet, a chapter or a moment of a recording. It has nothing to do with the type [Part].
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
