//go:build !windows

package main

import (
	"cmp"
	"context"
	"math/rand"
	"slices"
	"time"

	"github.com/coder/hnsw"
)

// raceCoder measures coder/hnsw, the Go library, which can use only one thread.
func (b *bench) raceCoder(ctx context.Context, base, queries [][]float32) error {
	graph := hnsw.NewGraph[int]()
	graph.Rng = rand.New(rand.NewSource(1))
	start := time.Now()
	for i := 0; i < len(base) && ctx.Err() == nil; i++ {
		graph.Add(hnsw.MakeNode(i, base[i]))
	}
	s := &nearestSystem{name: "coder/hnsw", run: func(width int) (answers, error) {
		graph.EfSearch = width
		return answerAll(queries, func(query []float32) (ids []int, err error) {
			for _, node := range graph.Search(query, neighbours) {
				ids = append(ids, node.Key)
			}
			return ids, ctx.Err()
		})
	}}
	b.record(s.name, "vectors", float64(len(base)))
	b.record(s.name, "build_seconds", time.Since(start).Seconds())
	for _, query := range queries {
		s.exact = append(s.exact, exactNeighbours(base, query))
	}
	return b.race(s)
}

func exactNeighbours(base [][]float32, query []float32) []int {
	ids := make([]int, len(base))
	cosines := make([]float32, len(base))
	for id, v := range base {
		var sum float32
		for i, x := range v {
			sum += x * query[i]
		}
		ids[id] = id
		cosines[id] = sum
	}
	slices.SortFunc(ids, func(a, b int) int { return cmp.Compare(cosines[b], cosines[a]) })
	return slices.Clone(ids[:neighbours])
}
