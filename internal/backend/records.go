package backend

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

// The JSON names in this file are part of the stored format.

// State is what a database knows about itself as a whole.
type State struct {
	// Version differs after every commit.
	Version  string   `json:"-"`
	Settings Settings `json:"settings"`
	Counts   Counts   `json:"counts"`
	// Erasure is the most urgent [Change.Erasure] since the last purge that finished.
	Erasure Erasure `json:"-"`
}

// Settings describe how a database was made.
type Settings struct {
	// Config is the engine's; a backend does not look inside.
	Config json.RawMessage `json:"config,omitempty"`
	// Language tells the backend how to analyse text.
	Language string `json:"language,omitempty"`
	// Models holds, for each vector space, the model whose vectors are stored.
	Models map[string]sdk.Model `json:"models,omitempty"`
	// NoModel is why the last run left chunks without vectors.
	NoModel string `json:"no_model,omitempty"`
	Roots   []Root `json:"roots,omitempty"`
	Sites   []Site `json:"sites,omitempty"`
	// Modules are the installed ones, the latest first.
	Modules []Module `json:"modules,omitempty"`
}

// Module is a Wasm file or a program that was installed in the database.
type Module struct {
	Name string `json:"name"`
	// SHA256 pins the file, in hexadecimal. For Wasm it is also the key of the stored copy.
	SHA256 string `json:"sha256"`
	// Description is the sdk.Module that it gave when it was installed.
	Description json.RawMessage `json:"description"`
	// Program is the file's path, in the form of a source. It is empty for Wasm.
	Program Name `json:"program,omitempty"`
	// Interpreter, if any, is the absolute path of what runs Program.
	Interpreter Name `json:"interpreter,omitempty"`
}

// Root is a file or folder that was ingested, and how.
type Root struct {
	Source   Name           `json:"source"`
	Include  []string       `json:"include,omitempty"`
	Exclude  []string       `json:"exclude,omitempty"`
	Metadata map[string]any `json:"metadata,omitempty"`
	// Origin is the machine and folder that it is in, unless that is the database's own.
	Origin Name `json:"origin,omitempty"`
	// ByUser is false for a root that only a model has asked for.
	ByUser bool `json:"by_user,omitempty"`
	// Skipped counts, by reason, what the last visit passed over.
	Skipped map[string]int `json:"skipped,omitempty"`
}

// Site is a folder whose pages were read through its index.
type Site struct {
	Label  string `json:"label"`
	Source Name   `json:"source"`
	// Fault is why its index could not be read the last time. Its pages are then those of the last success.
	Fault string `json:"fault,omitempty"`
}

// Page marks a file as a page of a site.
type Page struct {
	Site string `json:"site"`
	Hide int    `json:"hide,omitempty"`
	// NoBody says that its Markdown was not found.
	NoBody bool `json:"no_body,omitempty"`
}

// File is the outcome of the last attempt to read a source.
type File struct {
	Source string `json:"-"`
	// Stamp and Hash identify the bytes, and Recipe the plugins and settings
	// that read them.
	Stamp  Stamp  `json:"stamp"`
	Hash   string `json:"hash,omitempty"`
	Recipe string `json:"recipe,omitempty"`
	// Origins are the machines and folders that have these bytes, unless that is the database's own. No other may call it vanished.
	Origins []Name `json:"origins,omitempty"`
	// ReadAs is the extension that the bytes were read under, if the file's own was wrong.
	ReadAs string `json:"read_as,omitempty"`
	// DocID is the id that was chosen for its document, if any.
	DocID Name  `json:"doc_id,omitempty"`
	Page  *Page `json:"page,omitempty"`
	// Metadata is what the user attached, apart from the file's own.
	Metadata map[string]any `json:"metadata,omitempty"`
	// Problem is why the attempt failed. Documents are then those of the last success.
	Problem *sdk.Error `json:"problem,omitempty"`
	// Described identifies what last gave its pictures their words and vectors.
	Described string `json:"described,omitempty"`
	// Deleted keeps a file that the user removed from coming back unchanged.
	Deleted bool `json:"deleted,omitempty"`

	// The backend sets the rest.

	Keys []uint64 `json:"keys,omitempty"`
	// Unembedded counts the chunks that have no vector.
	Unembedded int `json:"unembedded,omitempty"`
	Pictures   int `json:"pictures,omitempty"`
}

// Add counts in a document that has been stored.
func (f *File) Add(e *Entry) {
	f.Keys, f.Unembedded, f.Pictures = append(f.Keys, e.Key), f.Unembedded+e.Chunks-e.Embedded, f.Pictures+min(1, len(e.Picture))
}

// Stamp is what the file system says about a file without reading it. Times
// are nanoseconds since 1970.
type Stamp struct {
	Size     int64 `json:"size"`
	Modified int64 `json:"modified"`
	// Changed is the inode's change time, which catches an edit that kept Size
	// and Modified. It is -1 if the stamp cannot be relied on.
	Changed int64 `json:"changed,omitempty"`
	// Device tells a file that was deleted from one whose disk is not mounted.
	Device uint64 `json:"device,omitempty"`
}

// Entry is a document without its text, chunks and links.
type Entry struct {
	Key         uint64         `json:"-"`
	ID          uint64         `json:"id"`
	DocID       Name           `json:"doc_id"`
	Source      Name           `json:"source"`
	Title       string         `json:"title,omitempty"`
	ContentType string         `json:"content_type"`
	Modified    time.Time      `json:"modified"`
	Metadata    map[string]any `json:"metadata,omitempty"`
	// Bytes is the length of the text.
	Bytes    int `json:"bytes"`
	Chunks   int `json:"chunks"`
	Embedded int `json:"embedded"`
	// Picture is a hash of the document's picture, if it has one.
	Picture string `json:"picture,omitempty"`
}

// EntryOf describes a document.
func EntryOf(doc *corpus.Document) *Entry {
	e := &Entry{
		Key: doc.Key, ID: doc.ID, DocID: Name(doc.DocID), Source: Name(doc.Source),
		Title: doc.Title, ContentType: doc.ContentType, Modified: doc.Modified, Metadata: doc.Metadata,
		Bytes: len(doc.Text), Chunks: len(doc.Chunks),
	}
	for _, c := range doc.Chunks {
		if slices.ContainsFunc(c.Embeddings, func(e corpus.Embedding) bool { return e.Space != corpus.ImageSpace }) {
			e.Embedded++
		}
	}
	if doc.Picture != nil {
		e.Picture = fmt.Sprintf("%.16x", sha256.Sum256(doc.Picture.Data))
	}
	return e
}

// Document reads all of the document but its chunks.
func (e *Entry) Document(db Reader) (doc *corpus.Document, err error) {
	doc = &corpus.Document{
		Key: e.Key, ID: e.ID, DocID: string(e.DocID), Source: string(e.Source), Title: e.Title,
		ContentType: e.ContentType, Modified: e.Modified, Metadata: e.Metadata,
	}
	if doc.Text, err = db.Text(e.Key, sdk.Range{End: e.Bytes}); err != nil {
		return nil, err
	}
	if doc.Links, err = db.Links(e.Key); err == nil && e.Picture != "" {
		doc.Picture, err = db.Picture(e.Key)
	}
	return doc, err
}

// Attributes returns what a filter looks at.
func (e *Entry) Attributes() corpus.Attributes {
	return corpus.Attributes{Source: string(e.Source), ContentType: e.ContentType, Modified: e.Modified, Metadata: e.Metadata}
}

// Passage is a chunk without its embeddings. Its names are short because there are many.
type Passage struct {
	Start    int      `json:"s"`
	End      int      `json:"e"`
	Lines    [2]int   `json:"l,omitzero"`
	Pages    [2]int   `json:"p,omitzero"`
	Rows     [2]int   `json:"r,omitzero"`
	Part     string   `json:"n,omitempty"`
	Headings []string `json:"h,omitempty"`
}

// PassageOf returns the stored form of a chunk.
func PassageOf(c *corpus.Chunk) Passage {
	return Passage{c.Start, c.End, c.Lines, c.Pages, c.Rows, c.Part, c.Headings}
}

// Chunk reverses [PassageOf].
func (p Passage) Chunk() corpus.Chunk {
	return corpus.Chunk{
		Range: sdk.Range{Start: p.Start, End: p.End}, Headings: p.Headings,
		Place: corpus.Place{Lines: p.Lines, Pages: p.Pages, Rows: p.Rows, Part: p.Part},
	}
}

// Name is a string that survives JSON even if it is not UTF-8, as file names
// need not be.
type Name string

// MarshalText writes such a name as a NUL followed by hexadecimal.
func (n Name) MarshalText() ([]byte, error) {
	if s := string(n); utf8.ValidString(s) && !strings.HasPrefix(s, "\x00") {
		return []byte(s), nil
	}
	return hex.AppendEncode([]byte{0}, []byte(n)), nil
}

// UnmarshalText reverses MarshalText.
func (n *Name) UnmarshalText(text []byte) (err error) {
	if len(text) > 0 && text[0] == 0 {
		text, err = hex.AppendDecode(nil, text[1:])
	}
	*n = Name(text)
	return err
}

// IsURL reports whether a source has no file: it is on the web, or under a scheme of our own.
func IsURL(source string) bool { return strings.Contains(source, "://") }
