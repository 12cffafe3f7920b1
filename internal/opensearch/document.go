package opensearch

import (
	"strings"
	"unicode/utf8"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

// prefetchChunks bounds the records that one call of Prefetch loads for whole documents.
const prefetchChunks = 4000

// blocksOf returns the ids of the blocks that may hold part of a range of text. The last need not exist.
func blocksOf(key uint64, part sdk.Range) (ids []string) {
	if part.Start >= part.End {
		return nil
	}
	// A block starts up to three bytes early, so as not to split a character. The last byte may thus be in the next.
	last := (part.End - 1 + utf8.UTFMax - 1) / textBlock
	for n := part.Start / textBlock; n <= last; n++ {
		ids = append(ids, idOf(kindText, key, n))
	}
	return ids
}

func (v *view) loadDocuments(keys []uint64) error {
	var ids []string
	for _, key := range keys {
		e, err := v.Entry(key)
		if err != nil {
			continue // The error is reported when that document is read.
		}
		if len(ids) > prefetchChunks {
			break
		}
		ids = append(ids, blocksOf(key, sdk.Range{End: e.Bytes})...)
		for n := range min(e.Chunks, corpus.MaxChunks) {
			ids = append(ids, idOf(kindChunk, key, n))
		}
	}
	return v.load(ids...)
}

func (v *view) Chunk(key uint64, n int) (corpus.Chunk, error) {
	c, err := record[backend.Passage](v, kindChunk, key, n)
	if err != nil {
		return corpus.Chunk{}, err
	}
	return c.Chunk(), nil
}

func (v *view) Text(key uint64, part sdk.Range) (string, error) {
	ids := blocksOf(key, part)
	if err := v.load(ids...); err != nil {
		return "", err
	}

	var text strings.Builder
	at := part.Start
	for i := 0; at < part.End; i++ {
		if i == len(ids) {
			return "", v.db.damaged("a text is cut short")
		}
		b, err := decode[block](v, v.records[ids[i]])
		if err != nil {
			return "", err
		}
		from := at - b.At
		if from >= 0 && from < len(b.Text) {
			piece := b.Text[from:min(len(b.Text), part.End-b.At)]
			text.WriteString(string(piece))
			at += len(piece)
		}
	}
	return text.String(), nil
}

func (v *view) Links(key uint64) ([]sdk.Link, error) {
	e, err := record[entry](v, kindEntry, key, 0)
	if err != nil {
		return nil, err
	}
	return e.Links, nil
}

func (v *view) Picture(key uint64) (*corpus.Picture, error) {
	p, err := record[picture](v, kindPicture, key, 0)
	if err != nil {
		return nil, err
	}
	p.Picture.Data = p.Data
	return &p.Picture, nil
}

func (v *view) Document(key uint64) (*corpus.Document, error) {
	e, err := v.Entry(key)
	if err != nil {
		return nil, err
	}
	if err := v.loadDocuments([]uint64{key}); err != nil {
		return nil, err
	}
	doc, err := e.Document(v)
	if err != nil {
		return nil, err
	}
	for n := range e.Chunks {
		c, err := record[chunk](v, kindChunk, key, n)
		if err != nil {
			return nil, err
		}
		if c.Start < 0 || c.Start > c.End || c.End > e.Bytes {
			return nil, v.db.damaged("a chunk of %s lies outside its text", e.DocID)
		}
		doc.Chunks = append(doc.Chunks, c.withEmbeddings())
	}
	return doc, nil
}

// withEmbeddings returns the whole chunk. It leaves out an embedding that is malformed.
func (c *chunk) withEmbeddings() corpus.Chunk {
	whole := c.Chunk()
	for _, e := range c.Embeddings {
		vectors := e.vectors()
		if vectors != nil && e.hasInput() {
			decoded := corpus.Embedding{Space: e.Space, Input: corpus.InputHash(e.Input), Vectors: vectors}
			whole.Embeddings = append(whole.Embeddings, decoded)
		}
	}
	return whole
}

func (v *view) Wasm(sum string) (wasm []byte, _ error) {
	m := v.head.Wasm[sum]
	for n := range m.Blocks {
		part, err := record[[]byte](v, kindWasm, m.Key, n)
		if err != nil {
			return nil, err
		}
		wasm = append(wasm, *part...)
	}
	return wasm, nil
}
