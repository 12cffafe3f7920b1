package main

import (
	"context"
	"errors"
	"math"
	"os"
	"runtime"
	"slices"

	"github.com/spf13/cobra"
)

const (
	neighbours   = 10
	wantedRecall = 0.95
	widestBeam   = 1024
	vectorRounds = 7

	// coder/hnsw is slow, so it is given only some of the vectors and the last of the queries.
	coderVectors = 20_000
	coderQueries = 200
)

func (b *bench) vectorsSuite() *cobra.Command {
	var size, scale int
	cmd := &cobra.Command{
		Use:   "vectors",
		Short: "Nearest neighbours against hnswlib and coder/hnsw, or search at scale",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if scale > 0 {
				return b.scale(cmd.Context(), scale)
			}
			if size < neighbours {
				return errors.New("--size must be at least 10")
			}
			return b.vectors(cmd.Context(), size)
		},
	}
	flags := cmd.Flags()
	flags.IntVar(&size, "size", sentenceCount, "the number of vectors")
	flags.IntVar(&scale, "scale", 0, "instead compare --scale=`N` synthetic chunks with a tenth as many")
	flags.Lookup("scale").NoOptDefVal = "1000000"
	return cmd
}

// answers has the neighbours that a system found for each query, and the time that all queries took together.
type answers struct {
	IDs     [][]int
	Seconds float64
}

// nearestSystem answers every query on one thread, with a beam of some width.
type nearestSystem struct {
	name  string
	run   func(width int) (answers, error)
	close func()
	// exact has the true neighbours of each query.
	exact [][]int
}

func (b *bench) vectors(ctx context.Context, size int) error {
	base, queries, err := b.sentenceVectors(ctx, size)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp(b.cache, "vectors-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	peer, err := b.startHnswlib(ctx, dir, base, queries)
	if err != nil {
		return err
	}
	defer peer.close()
	ours, err := b.startAnole(ctx, dir, base, queries)
	if err != nil {
		return err
	}
	defer ours.close()
	ours.exact = peer.exact

	// The collector would otherwise work on a second core.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if err := b.race(ours, peer); err != nil {
		return err
	}
	byDefault, err := ours.run(0)
	if err != nil {
		return err
	}
	b.record(ours.name, "recall_by_default", ours.recall(byDefault))
	b.record(ours.name, "qps_by_default", byDefault.qps())
	return b.raceCoder(ctx, base[:min(len(base), coderVectors)], queries[len(queries)-coderQueries:])
}

// race finds each system's narrowest beam that reaches the recall, and then
// times them in turn. One that never reaches it has a qps_at_recall_95 of 0.
func (b *bench) race(systems ...*nearestSystem) error {
	widths := map[string]int{}
	for _, s := range systems {
		width, a, err := s.narrowest()
		if err != nil {
			return err
		}
		b.record(s.name, "ef", float64(width))
		b.record(s.name, "recall", s.recall(a))
		if s.recall(a) >= wantedRecall {
			widths[s.name] = width
		} else {
			b.record(s.name, "qps_short_of_recall", a.qps())
		}
	}

	best := map[string]float64{}
	for range vectorRounds {
		for _, s := range systems {
			width, reachesRecall := widths[s.name]
			if !reachesRecall {
				continue
			}
			a, err := s.run(width)
			if err != nil {
				return err
			}
			best[s.name] = max(best[s.name], a.qps())
		}
	}
	for _, s := range systems {
		b.record(s.name, "qps_at_recall_95", best[s.name])
	}
	return nil
}

// narrowest returns the least width of beam that reaches the wanted recall. It doubles the width until that is enough,
// and then bisects.
func (s *nearestSystem) narrowest() (width int, found answers, err error) {
	tooNarrow := neighbours - 1
	for width = 16; ; width *= 2 {
		found, err = s.run(width)
		if err != nil {
			return 0, found, err
		}
		if s.recall(found) >= wantedRecall {
			break
		}
		if width >= widestBeam {
			return width, found, nil
		}
		tooNarrow = width
	}

	for width-tooNarrow > 1 {
		middle := (tooNarrow + width) / 2
		atMiddle, err := s.run(middle)
		if err != nil {
			return 0, found, err
		}
		if s.recall(atMiddle) >= wantedRecall {
			width = middle
			found = atMiddle
		} else {
			tooNarrow = middle
		}
	}
	return width, found, nil
}

func (s *nearestSystem) recall(a answers) float64 {
	hits := 0
	for i, ids := range a.IDs {
		for _, id := range s.exact[i] {
			if slices.Contains(ids, id) {
				hits++
			}
		}
	}
	return float64(hits) / float64(neighbours*len(s.exact))
}

func (a answers) qps() float64 { return math.Round(float64(len(a.IDs)) / a.Seconds) }
