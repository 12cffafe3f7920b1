package main

import (
	"cmp"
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
func answerAll(queries [][]float32, nearest func(query []float32) ([]int, error)) (a answers, err error) {
	start := time.Now()
	a.IDs = make([][]int, len(queries))
	for i := 0; i < len(queries) && err == nil; i++ {
		a.IDs[i], err = nearest(queries[i])
	}
	a.Seconds = time.Since(start).Seconds()
	return a, err
}

// startAnole writes a segment. Its time includes putting it on disk.
func (b *bench) startAnole(ctx context.Context, dir string, base, queries [][]float32) (s nearestSystem, release func() error, err error) {
	start, path := time.Now(), filepath.Join(dir, "segment")
	w, err := index.Create(path, index.Options{Language: "none"})
	if err != nil {
		return s, nil, err
	}
	for i := range base {
		chunk := corpus.Chunk{Embeddings: []corpus.Embedding{{Space: corpus.TextSpace, Vectors: base[i : i+1]}}}
		if err := w.Add(&corpus.Document{Key: uint64(i), Chunks: []corpus.Chunk{chunk}}); err != nil {
			return s, nil, err
		}
	}
	if err := w.Finish(ctx); err != nil {
		return s, nil, err
	}
	b.record("anole", "build_seconds", time.Since(start).Seconds())
	segment, err := index.Open(path)
	if err != nil {
		return s, nil, err
	}
	searcher := index.NewSearcher([]*index.Segment{segment}, nil)
	return nearestSystem{name: "anole", run: func(width int) (answers, error) {
		return answerAll(queries, func(query []float32) ([]int, error) {
			hits, err := searcher.Nearest(ctx, corpus.TextSpace, query, neighbours, width)
			ids := make([]int, len(hits))
			for i, hit := range hits {
				ids[i] = int(hit.Key)
			}
			return ids, err
		})
	}}, segment.Close, nil
}

// startHnswlib leaves a process waiting for work. It also brings the exact neighbours.
func (b *bench) startHnswlib(ctx context.Context, dir string, base, queries [][]float32, o vectorOptions) (s nearestSystem, stop func(), err error) {
	// pip compiles hnswlib for this very processor.
	python, err := b.python(ctx, "hnswlib==0.8.0", "numpy==2.4.6")
	baseFile, queriesFile := filepath.Join(dir, "base.f32"), filepath.Join(dir, "queries.f32")
	if err := errors.Join(err, writeVectors(baseFile, base), writeVectors(queriesFile, queries)); err != nil {
		return s, nil, err
	}
	cmd, err := b.script(ctx, python, "hnswlib_peer.py", baseFile, queriesFile,
		fmt.Sprint(len(base[0])), fmt.Sprint(o.m), fmt.Sprint(o.efConstruction))
	if err != nil {
		return s, nil, err
	}
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := cmp.Or(inErr, outErr, cmd.Start()); err != nil {
		return s, nil, err
	}
	stop = func() {
		_ = in.Close()
		_ = cmd.Wait()
	}
	replies := json.NewDecoder(out)
	var built answers
	if err := replies.Decode(&built); err != nil {
		stop()
		return s, nil, fmt.Errorf("hnswlib built no index: %w", err)
	}
	b.record("hnswlib", "build_seconds", built.Seconds)
	return nearestSystem{name: "hnswlib", exact: built.IDs, run: func(width int) (a answers, err error) {
		if _, err = fmt.Fprintln(in, width); err == nil {
			err = replies.Decode(&a)
		}
		return a, err
	}}, stop, nil
}
