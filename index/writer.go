package index

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/anole/anole/index/internal/container"
	"github.com/anole/anole/index/internal/text"
	"github.com/anole/anole/index/internal/vector"
	"github.com/anole/anole/internal/analysis"
	"github.com/anole/anole/internal/bm25"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/dirmode"
)

// Options say how a segment's text is analysed. Segments that were written with
// different options can be searched together.
type Options struct {
	// Language is one of [Languages]. The default, "auto", detects each
	// document's own; "none" turns off stemming and stop words.
	Language string
	// Interim leaves out the graphs, which take most of the time to write. It suits a segment that will soon be merged.
	Interim bool
	// Mode says who may use the segment and its scratch files. By default only their owner may.
	Mode dirmode.Mode
}

// MinGraphChunks is the size from which a segment may get a graph. Below it, [Options.Interim] makes no difference.
const MinGraphChunks = vector.MinGraphRows

// Languages lists the values of [Options.Language].
func Languages() []string { return append([]string{analysis.Auto}, analysis.Names()...) }

var errWriterClosed = errors.New("the segment writer is closed")

// maxHeld is how many bytes of postings a writer gathers before it spills them.
const maxHeld = 2 << 20

// Writer writes one segment. Vectors go straight to disk, and postings wait for
// Finish in a scratch file beside it, once they are many. It is not safe for
// concurrent use. After an error it has removed its files, and every call
// returns that error.
type Writer struct {
	path string
	mode dirmode.Mode
	out  *container.Writer
	// language is nil if it is detected.
	language  *analysis.Language
	manifest  manifest
	documents documents
	text      *text.Builder
	vectors   *vector.Builder
	fields    []bm25.Field
	err       error
}

// Create starts a segment. Until [Writer.Finish] its file is path plus ".tmp".
func Create(path string, opts Options) (*Writer, error) {
	language := analysis.Lookup(opts.Language)
	if language == nil && opts.Language != "" && opts.Language != analysis.Auto {
		return nil, fmt.Errorf("unknown language %q; choose one of %s", opts.Language, strings.Join(Languages(), ", "))
	}
	out, err := container.Create(path, Format, opts.Mode)
	if err != nil {
		return nil, fmt.Errorf("create segment: %w", err)
	}
	w := &Writer{
		path: path, mode: opts.Mode, out: out, language: language,
		text: new(text.Builder), vectors: vector.NewBuilder(out),
	}
	if opts.Interim {
		w.vectors.SkipGraphs()
	}
	return w, nil
}

// Add indexes a document, whose key must be above all before it. The writer
// keeps no reference to it. A document without chunks leaves no trace.
func (w *Writer) Add(doc *corpus.Document) error {
	if w.err == nil && len(doc.Chunks) > 0 {
		if err := w.add(doc); err != nil {
			w.fail(fmt.Errorf("index %s: %w", doc.Source, err))
		}
	}
	return w.err
}

func (w *Writer) add(doc *corpus.Document) error {
	chunksBefore := int(w.documents.chunks)
	switch {
	case chunksBefore == 0:
		w.manifest.FirstKey = doc.Key
	case doc.Key <= w.manifest.LastKey:
		return fmt.Errorf("key %d comes after key %d", doc.Key, w.manifest.LastKey)
	case len(doc.Chunks) > math.MaxInt32-chunksBefore:
		return errors.New("too many chunks for one segment")
	}
	w.manifest.LastKey = doc.Key

	var metadata []byte
	if len(doc.Metadata) > 0 {
		var err error
		metadata, err = json.Marshal(doc.Metadata)
		if err != nil {
			return err
		}
	}
	language := w.language
	if language == nil {
		language = analysis.Detect(doc.Text)
	}
	for i := range doc.Chunks {
		if err := w.addChunk(doc, i, language); err != nil {
			return fmt.Errorf("chunk %d: %w", i, err)
		}
	}
	w.documents.add(doc, metadata)
	return nil
}

func (w *Writer) addChunk(doc *corpus.Document, i int, language *analysis.Language) error {
	chunk := &doc.Chunks[i]
	if chunk.Start < 0 || chunk.Start > chunk.End || chunk.End > len(doc.Text) {
		return fmt.Errorf("bytes %d to %d lie outside a text of %d", chunk.Start, chunk.End, len(doc.Text))
	}
	w.fields = bm25.AppendFields(w.fields[:0], doc, i)
	w.text.Add(language, w.fields)
	clear(w.fields) // The fields refer to the document's text.
	if w.text.Held() > maxHeld {
		if err := w.text.Spill(w.path+".postings", w.mode); err != nil {
			return err
		}
	}
	for _, e := range chunk.Embeddings {
		for _, v := range e.Vectors {
			if err := w.vectors.Add(e.Space, w.documents.chunks+uint32(i), v); err != nil {
				return err
			}
		}
	}
	return nil
}

// Finish completes the file, syncs it and moves it to its path.
func (w *Writer) Finish(ctx context.Context) error {
	if w.err != nil {
		return w.err
	}
	if err := w.finish(ctx); err != nil {
		w.fail(fmt.Errorf("write segment %s: %w", w.path, err))
		return w.err
	}
	*w = Writer{err: errWriterClosed}
	return nil
}

func (w *Writer) finish(ctx context.Context) (err error) {
	w.manifest.Spaces, err = w.vectors.Finish(ctx)
	if err != nil {
		return err
	}
	w.manifest.Text, err = w.text.Finish(ctx, w.out)
	if err != nil {
		return err
	}
	w.manifest.Chunks = int(w.documents.chunks)
	w.documents.finish(w.out)
	return w.out.Commit(w.manifest)
}

// Abort discards the segment. It does nothing after Finish, so it can be deferred.
func (w *Writer) Abort() {
	if w.err == nil {
		w.fail(errWriterClosed)
	}
}

func (w *Writer) fail(err error) {
	w.out.Discard()
	w.text.Discard()
	*w = Writer{err: err}
}
