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
	// Transformers identifies the transformers that all stored documents have been through.
	Transformers string `json:"transformers,omitempty"`
	Roots        []Root `json:"roots,omitempty"`
	Sites        []Site `json:"sites,omitempty"`
	// Limits have the globs that servers were given for the folders under which their tools may ingest.
	// Unlike a root, a limit brings nothing in.
	Limits []Root `json:"limits,omitempty"`
	// Scopes are the sets of paths that servers and searches were limited to.
	Scopes [][]Name `json:"scopes,omitempty"`
	// Addresses are in order of name.
	Addresses []Address `json:"addresses,omitempty"`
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
	// AssistantKeys are those of Metadata that an assistant has set, and may set again. The others are the user's.
	AssistantKeys []string `json:"assistant_keys,omitempty"`
	// Origin is the machine and folder that it is in, unless that is the database's own.
	Origin Name `json:"origin,omitempty"`
	// ByUser is false for a root that only an assistant has asked for.
	ByUser bool `json:"by_user,omitempty"`
	// ByTool says that an assistant has asked for one of the user's roots too.
	ByTool bool `json:"by_tool,omitempty"`
	// Yields says that the rules of the root around this folder decide whether it is skipped. It is false for a folder
	// that the user named although those rules skipped it.
	Yields bool `json:"yields,omitempty"`
	// Under is, for an assistant's root, the folder that it was allowed to read. That folder's skip rules hold.
	Under Name `json:"under,omitempty"`
	// AsText says that the root is a file that is read as plain text if no loader takes its name.
	AsText bool `json:"as_text,omitempty"`
	// Skipped counts, by reason, what the last visit passed over.
	Skipped map[string]int `json:"skipped,omitempty"`
}

// Site is a site catalog: a folder whose pages were read through its index. A web site is an [Address].
type Site struct {
	// Label is "" for a site that was refused. Its record only keeps its folder from being read as plain files.
	Label  string `json:"label"`
	Source Name   `json:"source"`
	// Origin is as for a [Root].
	Origin Name `json:"origin,omitempty"`
	// Pages identifies the URLs that its index last listed, by which it is recognised in another folder.
	Pages string `json:"pages,omitempty"`
	// Fault is why its index could not be read the last time. Its pages are then those of the last success.
	Fault string `json:"fault,omitempty"`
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
		e.Picture = PictureHash(doc.Picture)
	}
	return e
}

// PictureHash identifies a picture's stored copy.
func PictureHash(p *corpus.Picture) string { return fmt.Sprintf("%.16x", sha256.Sum256(p.Data)) }

// Document reads all of the document but its chunks.
func (e *Entry) Document(db Reader) (doc *corpus.Document, err error) {
	doc = &corpus.Document{
		Key: e.Key, ID: e.ID, DocID: string(e.DocID), Source: string(e.Source), Title: e.Title,
		ContentType: e.ContentType, Modified: e.Modified, Metadata: e.Metadata,
	}
	doc.Text, err = db.Text(e.Key, sdk.Range{End: e.Bytes})
	if err != nil {
		return nil, err
	}
	doc.Links, err = db.Links(e.Key)
	if err == nil && e.Picture != "" {
		doc.Picture, err = db.Picture(e.Key)
	}
	return doc, err
}

// Attributes returns what a filter looks at.
func (e *Entry) Attributes() corpus.Attributes {
	return corpus.Attributes{
		Source: string(e.Source), ContentType: e.ContentType, Modified: e.Modified, Metadata: e.Metadata,
	}
}

// Passage is the stored form of a chunk, without its embeddings. Its JSON names are short because chunks are many.
type Passage struct {
	Start       int                 `json:"s"`
	End         int                 `json:"e"`
	Lines       [2]int              `json:"l,omitzero"`
	Pages       [2]int              `json:"p,omitzero"`
	Rows        [2]int              `json:"r,omitzero"`
	Part        string              `json:"n,omitempty"`
	Headings    []string            `json:"h,omitempty"`
	Opens       []corpus.Heading    `json:"o,omitempty"`
	Defines     []corpus.Definition `json:"d,omitempty"`
	Revisits    bool                `json:"rv,omitempty"`
	TableHeader [2]int              `json:"th,omitzero"`
	RowJumps    []corpus.RowJump    `json:"rj,omitempty"`
}

// PassageOf returns the stored form of a chunk.
func PassageOf(c *corpus.Chunk) Passage {
	return Passage{
		Start: c.Start, End: c.End, Headings: c.Headings, Opens: c.Opens, Defines: c.Defines,
		Lines: c.Lines, Pages: c.Pages, Rows: c.Rows, Part: c.Part, Revisits: c.Revisits,
		TableHeader: [2]int{c.TableHeader.Start, c.TableHeader.End},
		RowJumps:    c.RowJumps,
	}
}

// Chunk reverses [PassageOf].
func (p Passage) Chunk() corpus.Chunk {
	return corpus.Chunk{
		Range: sdk.Range{Start: p.Start, End: p.End}, Headings: p.Headings, Opens: p.Opens, Defines: p.Defines,
		Place:       corpus.Place{Lines: p.Lines, Pages: p.Pages, Rows: p.Rows, Part: p.Part, Revisits: p.Revisits},
		TableHeader: sdk.Range{Start: p.TableHeader[0], End: p.TableHeader[1]},
		RowJumps:    p.RowJumps,
	}
}

// Name is a string that survives JSON even if it is not UTF-8, as file names
// need not be.
type Name string

// MarshalText writes a name that is not UTF-8 as a NUL followed by hexadecimal.
func (n Name) MarshalText() ([]byte, error) {
	if utf8.ValidString(string(n)) && !strings.HasPrefix(string(n), "\x00") {
		return []byte(n), nil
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
