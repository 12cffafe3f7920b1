package main

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/anole/anole/index"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

type textOptions struct {
	chunks, rounds int
}

// textSystem answers queries one after another, with ten chunk numbers for each.
type textSystem func(queries []string) (seconds float64, hits [][]int, err error)

func (b *bench) textSuite() *cobra.Command {
	var o textOptions
	cmd := &cobra.Command{
		Use:   "text",
		Short: "BM25 queries a second on one thread, against tantivy",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if min(o.chunks, o.rounds) < 1 {
				return errors.New("--chunks and --rounds must be 1 or more")
			}
			return b.text(cmd.Context(), o)
		},
	}
	cmd.Flags().IntVar(&o.chunks, "chunks", 100_000, "index `N` chunks")
	cmd.Flags().IntVar(&o.rounds, "rounds", 7, "take each system's best of `N` rounds")
	return cmd
}

func (b *bench) text(ctx context.Context, o textOptions) error {
	in, err := b.textInputs(ctx)
	if err != nil {
		return err
	}
	documents := in.passages(o.chunks)
	dir, err := os.MkdirTemp(b.cache, "text-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	peer, err := b.startTantivy(ctx, dir, documents)
	if err != nil {
		return err
	}
	defer peer.close()

	// The peer has one thread, so our garbage collector must not get a second core either.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	start := time.Now()
	path := filepath.Join(dir, "anole.segment")
	if err := writeTextSegment(ctx, path, documents); err != nil {
		return err
	}
	if err := b.recordIndex("anole", dir, time.Since(start).Seconds()); err != nil {
		return err
	}
	segment, err := index.Open(path)
	if err != nil {
		return err
	}
	defer segment.Close()
	searcher := index.NewSearcher([]*index.Segment{segment}, nil)
	return b.raceText(in.queries, o.rounds, anoleText(ctx, searcher), peer.answer)
}

// writeTextSegment gives each document the number of its first chunk, plus one, as its key.
func writeTextSegment(ctx context.Context, path string, documents [][]string) error {
	key := uint64(1)
	return writeSegment(ctx, path, "auto", len(documents), func(i int) *corpus.Document {
		doc := &corpus.Document{Key: key, Text: strings.Join(documents[i], "\n")}
		start := 0
		for _, passage := range documents[i] {
			doc.Chunks = append(doc.Chunks, corpus.Chunk{Range: sdk.Range{Start: start, End: start + len(passage)}})
			start += len(passage) + len("\n")
		}
		key += uint64(len(doc.Chunks))
		return doc
	})
}

// recordIndex records an index's time and size. The size is that of the files directly in dir, except the input.
func (b *bench) recordIndex(system, dir string, seconds float64) error {
	entries, err := os.ReadDir(dir)
	var size int64
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && !info.IsDir() && filepath.Ext(info.Name()) != ".txt" {
			size += info.Size()
		}
	}
	b.record(system, "index_seconds", seconds)
	b.record(system, "index_mb", float64(size)/1e6)
	return err
}

// anoleText searches as the product does by default, which corrects typos.
func anoleText(ctx context.Context, s *index.Searcher) textSystem {
	return func(queries []string) (float64, [][]int, error) {
		hits := make([][]int, len(queries))
		start := time.Now()
		for i, query := range queries {
			found, err := s.Search(ctx, corpus.Query{Text: query, Fuzzy: true, Limit: 10})
			if err != nil {
				return 0, nil, err
			}
			for _, hit := range found {
				hits[i] = append(hits[i], int(hit.Key)-1+hit.Chunk)
			}
		}
		return time.Since(start).Seconds(), hits, nil
	}
}

// raceText alternates between the systems, so that other load falls on both.
func (b *bench) raceText(sets []querySet, rounds int, anole, peer textSystem) error {
	names := [...]string{"anole", "tantivy"}
	var total [len(names)]float64
	queries := 0
	for _, set := range sets {
		best := [...]float64{math.Inf(1), math.Inf(1)}
		var hits [len(names)][][]int
		for range rounds {
			for i, system := range [...]textSystem{anole, peer} {
				seconds, found, err := system(set.queries)
				if err != nil {
					return err
				}
				best[i] = min(best[i], seconds)
				hits[i] = found
			}
		}
		for i, name := range names {
			b.record(name, "qps_"+set.name, float64(len(set.queries))/best[i])
			total[i] += best[i]
		}
		b.record("anole", "overlap_"+set.name, sharedHits(hits[0], hits[1]))
		queries += len(set.queries)
	}
	for i, name := range names {
		b.record(name, "qps", float64(queries)/total[i])
	}
	return nil
}

// sharedHits returns the share of the peer's hits that anole has too. It shows that both do the same job.
func sharedHits(ours, theirs [][]int) float64 {
	var shared, all float64
	for i, hits := range theirs {
		for _, hit := range hits {
			all++
			if slices.Contains(ours[i], hit) {
				shared++
			}
		}
	}
	return shared / max(all, 1)
}
