package archive

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"

	"github.com/klauspost/compress/zstd"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
)

// Writer writes an export. After an error it writes nothing, and Close returns that error.
type Writer struct {
	settings backend.Settings
	out      *zstd.Encoder
	sum      hash.Hash
	err      error
}

// NewWriter begins a file with a database's settings and Wasm modules.
func NewWriter(out io.Writer, settings backend.Settings, modules [][]byte) *Writer {
	w := &Writer{settings: settings, sum: sha256.New()}
	_, w.err = fmt.Fprintf(out, "%s%d\n", magic, version)
	// NewWriter fails only for bad options.
	w.out, _ = zstd.NewWriter(out, zstd.WithWindowSize(window), zstd.WithEncoderConcurrency(1))
	w.json(kindSettings, settings)
	for _, module := range modules {
		w.record(kindWasm, module)
	}
	return w
}

func (w *Writer) record(kind byte, data []byte) {
	if w.err == nil && len(data) > maxRecord {
		w.err = fmt.Errorf("a document has a part of %d MB, which is over the limit", len(data)>>20)
	}
	w.write(binary.AppendUvarint([]byte{kind}, uint64(len(data))))
	w.write(data)
}

func (w *Writer) write(data []byte) {
	if w.err == nil {
		w.sum.Write(data)
		_, w.err = w.out.Write(data)
	}
}

func (w *Writer) json(kind byte, value any) {
	data, err := json.Marshal(value)
	w.err = errors.Join(w.err, err)
	w.record(kind, data)
}

// Add writes a file and its documents.
func (w *Writer) Add(p backend.Put) error {
	// The database that imports the file sets these fields anew.
	f := p.File
	f.Keys = nil
	f.Unembedded = 0
	f.Pictures = 0
	// Of a deleted file, only what keeps it from being ingested again is exported.
	if f.Status == backend.StatusDeleted && len(p.Documents) == 0 {
		f.Metadata = nil
	}
	w.json(kindFile, file{backend.Name(f.Source), f, len(p.Documents)})
	for _, doc := range p.Documents {
		w.document(doc)
	}
	return w.err
}

func (w *Writer) document(doc *corpus.Document) {
	d := document{
		ID: doc.ID, DocID: backend.Name(doc.DocID), Title: doc.Title, ContentType: doc.ContentType,
		Modified: doc.Modified, Metadata: doc.Metadata, Links: doc.Links, Picture: doc.Picture,
	}
	var vectors []byte
	for i := range doc.Chunks {
		c := chunk{Passage: backend.PassageOf(&doc.Chunks[i])}
		for _, e := range doc.Chunks[i].Embeddings {
			if len(e.Vectors[0]) != dimensions(&w.settings, e.Space) {
				err := fmt.Errorf("the vectors of %s are not those of the database's model", doc.DocID)
				w.err = errors.Join(w.err, err)
				return
			}
			c.Embeddings = append(c.Embeddings, embedding{e.Space, e.Input[:], len(e.Vectors)})
			vectors = corpus.AppendVectors(vectors, e.Vectors...)
		}
		d.Chunks = append(d.Chunks, c)
	}

	w.json(kindDocument, d)
	w.record(kindBytes, []byte(doc.Text))
	if doc.Picture != nil {
		w.record(kindBytes, doc.Picture.Data)
	}
	w.record(kindBytes, vectors)
}

// Close ends the file. Without it, the file is refused as cut short.
func (w *Writer) Close() error {
	w.record(kindEnd, w.sum.Sum(nil))
	closeErr := w.out.Close()
	return cmp.Or(w.err, closeErr)
}
