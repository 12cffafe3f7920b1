package opensearch

import (
	"strings"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

// prefetchChunks bounds what one hint fetches.
const prefetchChunks = 4000

// blocksOf returns the ids of the blocks that may have some of a text. The last need not exist.
func blocksOf(key uint64, part sdk.Range) (ids []string) {
	for n := part.Start / textBlock; part.Start < part.End && n <= (part.End+2)/textBlock; n++ {
		ids = append(ids, idOf(kindText, key, n))
	}
	return ids
}

func (v *view) loadDocuments(keys []uint64) error {
	var ids []string
	for _, key := range keys {
		e, err := v.Entry(key)
		if err != nil {
			continue // reading that document will say so
		} else if len(ids) > prefetchChunks {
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
	for i, at := 0, part.Start; at < part.End; i++ {
		if i == len(ids) {
			return "", v.db.damaged("a text is cut short")
		}
		b, err := decode[block](v, v.records[ids[i]])
		if err != nil {
			return "", err
		} else if from := at - b.At; from >= 0 && from < len(b.Text) {
			n, _ := text.WriteString(string(b.Text[from:min(len(b.Text), part.End-b.At)]))
			at += n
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
	if err == nil {
		err = v.loadDocuments([]uint64{key})
	}
	if err != nil {
		return nil, err
	}
	doc, err := e.Document(v)
	for n := 0; n < e.Chunks && err == nil; n++ {
		var c *chunk
		if c, err = record[chunk](v, kindChunk, key, n); err != nil {
			break
		} else if c.Start < 0 || c.Start > c.End || c.End > e.Bytes {
			return nil, v.db.damaged("a chunk of %s lies outside its text", e.DocID)
		}
		whole := c.Chunk()
		for _, e := range c.Embeddings {
			if vectors := e.vectors(); vectors != nil && len(e.Input) == len(corpus.InputHash{}) {
				whole.Embeddings = append(whole.Embeddings, corpus.Embedding{Space: e.Space, Input: corpus.InputHash(e.Input), Vectors: vectors})
			}
		}
		doc.Chunks = append(doc.Chunks, whole)
	}
	return doc, err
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
