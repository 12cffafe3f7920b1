// Package archive reads and writes the file of anole export. docs/storage.md describes it.
package archive

import (
	"io"
	"os"
	"time"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

const (
	// version goes up with any change that an older anole would misread.
	version = 1
	magic   = "anole export "

	// window is zstd's, in bytes. It bounds the memory that decompressing takes.
	window = 8 << 20
	// maxRecord is far above what a loader can return, and bounds what a forged length can claim.
	maxRecord = 1 << 30
)

// These are the kinds of record. A record is its kind, its length as a varint, and its bytes.
// The JSON names below are part of the format.
const (
	kindSettings = 'S' // backend.Settings
	kindWasm     = 'W' // a module
	kindFile     = 'F' // file, followed by its documents
	kindDocument = 'D' // document, followed by its text, its picture and its vectors
	kindBytes    = 'B' // a text, a picture or vectors
	kindEnd      = 'E' // SHA-256 of all that came before it
)

type file struct {
	Source    backend.Name `json:"source"`
	Record    backend.File `json:"record"`
	Documents int          `json:"documents"`
}

type document struct {
	ID          uint64          `json:"id"`
	DocID       backend.Name    `json:"doc_id"`
	Title       string          `json:"title,omitempty"`
	ContentType string          `json:"content_type"`
	Modified    time.Time       `json:"modified"`
	Metadata    map[string]any  `json:"metadata,omitempty"`
	Links       []sdk.Link      `json:"links,omitempty"`
	Picture     *corpus.Picture `json:"picture,omitempty"`
	Chunks      []chunk         `json:"chunks"`
}

type chunk struct {
	backend.Passage
	Embeddings []embedding `json:"v,omitempty"`
}

type embedding struct {
	Space string `json:"space"`
	Input []byte `json:"input"`
	Count int    `json:"count"`
}

// dimensions returns the length of a space's vectors. Captions are read by the text model.
func dimensions(s *backend.Settings, space string) int {
	if space == corpus.CaptionSpace {
		space = corpus.TextSpace
	}
	return s.Models[space].Dimensions
}

// Replaceable reports whether a file is an export, or empty, so that a new one may take its place.
func Replaceable(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	start, err := io.ReadAll(io.LimitReader(f, int64(len(magic))))
	return err == nil && (len(start) == 0 || string(start) == magic)
}
