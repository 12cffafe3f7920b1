package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/anole/anole/index"
	"github.com/anole/anole/internal/corpus"
)

// answerAll times nearest on every query.
func answerAll(queries [][]float32, nearest func(query []float32) ([]int, error)) (answers, error) {
	start := time.Now()
	ids := make([][]int, len(queries))
	for i, query := range queries {
		found, err := nearest(query)
		if err != nil {
			return answers{}, err
		}
		ids[i] = found
	}
	return answers{IDs: ids, Seconds: time.Since(start).Seconds()}, nil
}

// startAnole writes a segment. Its time includes putting it on disk.
func (b *bench) startAnole(ctx context.Context, dir string, base, queries [][]float32) (*nearestSystem, error) {
	path := filepath.Join(dir, "segment")
	start := time.Now()
	err := writeSegment(ctx, path, "none", len(base), func(i int) *corpus.Document {
		chunk := corpus.Chunk{Embeddings: []corpus.Embedding{{Space: corpus.TextSpace, Vectors: base[i : i+1]}}}
		return &corpus.Document{Key: uint64(i), Chunks: []corpus.Chunk{chunk}}
	})
	if err != nil {
		return nil, err
	}
	b.record("anole", "build_seconds", time.Since(start).Seconds())

	segment, err := index.Open(path)
	if err != nil {
		return nil, err
	}
	searcher := index.NewSearcher([]*index.Segment{segment}, nil)
	run := func(width int) (answers, error) {
		return answerAll(queries, func(query []float32) ([]int, error) {
			hits, err := searcher.Nearest(ctx, corpus.TextSpace, query, neighbours, width)
			ids := make([]int, len(hits))
			for i, hit := range hits {
				ids[i] = int(hit.Key)
			}
			return ids, err
		})
	}
	return &nearestSystem{name: "anole", run: run, close: func() { _ = segment.Close() }}, nil
}

// pip compiles hnswlib for this very processor.
var hnswlibScript = script{"hnswlib_peer.py", []string{"hnswlib==0.8.0", "numpy==2.4.6"}}

// startHnswlib builds the peer's index, and leaves its process waiting for queries. The peer also finds the exact
// neighbours.
func (b *bench) startHnswlib(ctx context.Context, dir string, base, queries [][]float32) (*nearestSystem, error) {
	baseFile := filepath.Join(dir, "base.f32")
	queriesFile := filepath.Join(dir, "queries.f32")
	if err := errors.Join(writeVectors(baseFile, base), writeVectors(queriesFile, queries)); err != nil {
		return nil, err
	}
	cmd, err := b.scriptCommand(ctx, hnswlibScript, baseFile, queriesFile, fmt.Sprint(len(base[0])))
	if err != nil {
		return nil, err
	}
	peer, err := startPiped(cmd)
	if err != nil {
		return nil, err
	}

	replies := json.NewDecoder(peer.out)
	var built answers
	if err := replies.Decode(&built); err != nil {
		peer.close()
		return nil, fmt.Errorf("hnswlib built no index: %w", err)
	}
	b.record("hnswlib", "build_seconds", built.Seconds)

	run := func(width int) (answers, error) {
		var found answers
		if _, err := fmt.Fprintln(peer.in, width); err != nil {
			return found, err
		}
		err := replies.Decode(&found)
		return found, err
	}
	return &nearestSystem{name: "hnswlib", exact: built.IDs, run: run, close: peer.close}, nil
}
