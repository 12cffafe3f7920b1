package store

import (
	"bytes"
	"encoding/binary"
	"iter"
	"math"
	"strings"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

// This file makes a transaction a [backend.Reader], whose methods are documented there.

func (t *txn) State() backend.State { return t.state.State }

func (t *txn) Prefetch(backend.Wanted) error { return nil }

func (t *txn) File(source string) (*backend.File, error) {
	key := []byte(source)
	value := t.tx.Bucket(bucketFiles).Get(key)
	if value == nil {
		return nil, nil
	}
	return decodeFile(key, value)
}

func decodeFile(key, value []byte) (*backend.File, error) {
	f := &backend.File{Source: string(key)}
	return f, unsealJSON(key, value, f)
}

func (t *txn) Files(from string) iter.Seq2[*backend.File, error] {
	return scan(t, bucketFiles, from, decodeFile)
}

func (t *txn) Find(docID string) (*backend.Entry, error) {
	name := []byte(docID)
	value := t.tx.Bucket(bucketNames).Get(name)
	if value == nil {
		return nil, nil
	}
	return t.named(name, value)
}

// named returns the entry that a record of bucketNames leads to.
func (t *txn) named(name, value []byte) (*backend.Entry, error) {
	var key uint64
	if err := unsealJSON(name, value, &key); err != nil {
		return nil, err
	}
	return t.Entry(key)
}

func (t *txn) Entries(from string) iter.Seq2[*backend.Entry, error] {
	return scan(t, bucketNames, from, t.named)
}

// scan yields the decoded records of a bucket, from a key on. It ends after an error.
func scan[T any](t *txn, bucket []byte, from string, decode func(key, value []byte) (T, error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		c := t.tx.Bucket(bucket).Cursor()
		for k, v := c.Seek([]byte(from)); k != nil; k, v = c.Next() {
			item, err := decode(k, v)
			if !yield(item, err) || err != nil {
				return
			}
		}
	}
}

// withPrefix yields the records whose keys start with prefix. Their values are still sealed.
func (t *txn) withPrefix(bucket, prefix []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(k, v []byte) bool) {
		c := t.tx.Bucket(bucket).Cursor()
		for k, v := c.Seek(prefix); k != nil && bytes.HasPrefix(k, prefix); k, v = c.Next() {
			if !yield(k, v) {
				return
			}
		}
	}
}

func (t *txn) Entry(key uint64) (*backend.Entry, error) {
	e := &backend.Entry{Key: key}
	return e, getJSON(t.tx.Bucket(bucketParts), partKey(key, partEntry, 0), e)
}

func (t *txn) Chunk(key uint64, n int) (corpus.Chunk, error) {
	var r backend.Passage
	err := getJSON(t.tx.Bucket(bucketParts), partKey(key, partChunk, n), &r)
	return r.Chunk(), err
}

func (t *txn) Text(key uint64, part sdk.Range) (string, error) {
	parts := t.tx.Bucket(bucketParts)
	var text strings.Builder
	for at := part.Start; at < part.End; {
		k := partKey(key, partText, at/textBlock)
		block, err := unseal(k, parts.Get(k))
		if err != nil || at%textBlock >= len(block) {
			return "", recordError(k)
		}
		block = block[at%textBlock:]
		n, _ := text.Write(block[:min(len(block), part.End-at)])
		at += n
	}
	return text.String(), nil
}

func (t *txn) Document(key uint64) (*corpus.Document, error) {
	e, err := t.Entry(key)
	if err != nil {
		return nil, err
	}
	doc, err := e.Document(t)
	if err != nil {
		return nil, err
	}
	for n := range e.Chunks {
		c, err := t.Chunk(key, n)
		if err != nil {
			return nil, err
		}
		if c.Start < 0 || c.Start > c.End || c.End > e.Bytes {
			return nil, recordError(partKey(key, partChunk, n))
		}
		doc.Chunks = append(doc.Chunks, c)
	}

	// The vectors' records must add up to the entry's count, or one of them is lost.
	embedded := map[int]bool{}
	for k, v := range t.withPrefix(bucketParts, append(docKey(key), partVectors)) {
		embedding, err := unsealEmbedding(k, v)
		if err != nil {
			return nil, err
		}
		n := int(binary.BigEndian.Uint32(k[partKeySize-4:]))
		doc.Chunks[n].Embeddings = append(doc.Chunks[n].Embeddings, embedding)
		if embedding.Space != corpus.ImageSpace {
			embedded[n] = true
		}
	}
	if len(embedded) != e.Embedded {
		return nil, recordError(partKey(key, partVectors, 0))
	}
	return doc, nil
}

func unsealEmbedding(key, sealed []byte) (corpus.Embedding, error) {
	value, err := unseal(key, sealed)
	if err != nil {
		return corpus.Embedding{}, err
	}
	return decodeEmbedding(key, value)
}

func (t *txn) Vectors(input corpus.InputHash) ([][]float32, error) {
	k, v := t.tx.Bucket(bucketInputs).Cursor().Seek(input[:])
	if !bytes.HasPrefix(k, input[:]) {
		return nil, nil
	}
	if _, err := unseal(k, v); err != nil {
		return nil, err
	}
	part := k[len(input):]
	e, err := unsealEmbedding(part, t.tx.Bucket(bucketParts).Get(part))
	return e.Vectors, err
}

// deadKeys returns, in order, the removed documents that segments still hold.
func (t *txn) deadKeys() ([]uint64, error) { return t.deadKeysIn(0, math.MaxUint64) }

// deadKeysIn returns the dead keys from first to last.
func (t *txn) deadKeysIn(first, last uint64) ([]uint64, error) {
	var keys []uint64
	c := t.tx.Bucket(bucketDead).Cursor()
	for k, v := c.Seek(docKey(first)); k != nil; k, v = c.Next() {
		if _, err := unseal(k, v); err != nil {
			return nil, err
		}
		key := binary.BigEndian.Uint64(k)
		if key > last {
			break
		}
		keys = append(keys, key)
	}
	return keys, nil
}

func (t *txn) Links(key uint64) (links []sdk.Link, err error) {
	err = getJSON(t.tx.Bucket(bucketParts), partKey(key, partLinks, 0), &links)
	return links, err
}

func (t *txn) Labelled(label string, limit int) (entries []*backend.Entry, err error) {
	prefix := labelKey(label)
	for k, v := range t.withPrefix(bucketLabels, prefix) {
		if _, err := unseal(k, v); err != nil {
			return entries, err
		}
		if len(entries) == limit {
			break
		}
		e, err := t.Entry(binary.BigEndian.Uint64(k[len(prefix):]))
		if err != nil {
			return nil, err
		}
		entries = append(entries, e)
	}
	return entries, nil
}

func (t *txn) Picture(key uint64) (*corpus.Picture, error) {
	parts := t.tx.Bucket(bucketParts)
	p := new(corpus.Picture)
	if err := getJSON(parts, partKey(key, partPicture, pictureRecord), p); err != nil {
		return nil, err
	}
	bytesKey := partKey(key, partPicture, pictureBytes)
	data, err := unseal(bytesKey, parts.Get(bytesKey))
	p.Data = append(p.Data, data...) // This copies the bytes, since bbolt's memory ends with the transaction.
	return p, err
}
