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
)

type vectorOptions struct {
	size, baselineSize int
	m, efConstruction  int
}

func init() {
	suites = append(suites, func(b *bench) *cobra.Command {
		var (
			o     vectorOptions
			scale int
			keep  string
		)
		cmd := &cobra.Command{
			Use:   "vectors",
			Short: "Nearest neighbours against hnswlib and coder/hnsw, or search at scale",
			Args:  cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error {
				if scale > 0 {
					return b.scale(cmd.Context(), scale, keep)
				}
				if min(o.size, o.baselineSize) < neighbours {
					return errors.New("--size and --baseline-size must be at least 10")
				}
				return b.vectors(cmd.Context(), o)
			},
		}
		f := cmd.Flags()
		f.IntVar(&o.size, "size", sentenceCount, "the number of vectors")
		f.IntVar(&o.baselineSize, "baseline-size", 20_000, "the most vectors that coder/hnsw is given")
		f.IntVar(&o.m, "hnswlib-m", 16, "hnswlib's M")
		f.IntVar(&o.efConstruction, "hnswlib-ef-construction", 200, "hnswlib's ef_construction")
		f.IntVar(&scale, "scale", 0, "instead compare --scale=`N` synthetic chunks with a tenth as many")
		f.Lookup("scale").NoOptDefVal = "1000000"
		f.StringVar(&keep, "keep", "", "keep the segments of --scale in `DIR`, and use those that are there")
		return cmd
	})
}

// answers are the neighbours of every query, and how long they took.
type answers struct {
	IDs     [][]int
	Seconds float64
}

// nearestSystem answers every query on one thread, with a beam of some width.
type nearestSystem struct {
	name  string
	run   func(width int) (answers, error)
	exact [][]int
}

func (b *bench) vectors(ctx context.Context, o vectorOptions) error {
	base, queries, err := b.sentenceVectors(ctx, o.size)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp(b.cache, "vectors-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	peer, stop, err := b.startHnswlib(ctx, dir, base, queries, o)
	if err != nil {
		return err
	}
	defer stop()
	ours, release, err := b.startAnole(ctx, dir, base, queries)
	if err != nil {
		return err
	}
	defer func() { _ = release() }()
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
	return b.raceCoder(ctx, base[:min(len(base), o.baselineSize)], queries[len(queries)-200:])
}

// race finds each system's narrowest beam that reaches the recall, and then
// times them in turn. One that never reaches it has a qps_at_recall_95 of 0.
func (b *bench) race(systems ...nearestSystem) error {
	widths, best := map[string]int{}, map[string]float64{}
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
	for range vectorRounds {
		for _, s := range systems {
			if width, ok := widths[s.name]; ok {
				a, err := s.run(width)
				if err != nil {
					return err
				}
				best[s.name] = max(best[s.name], a.qps())
			}
		}
	}
	for _, s := range systems {
		b.record(s.name, "qps_at_recall_95", best[s.name])
	}
	return nil
}

// narrowest doubles the beam until it is wide enough, and then bisects.
func (s nearestSystem) narrowest() (width int, found answers, err error) {
	short := neighbours - 1
	for width = 16; ; short, width = width, 2*width {
		if found, err = s.run(width); err != nil || s.recall(found) >= wantedRecall {
			break
		}
		if width >= widestBeam {
			return width, found, nil
		}
	}
	for err == nil && width-short > 1 {
		middle := (short + width) / 2
		var a answers
		if a, err = s.run(middle); s.recall(a) >= wantedRecall {
			width, found = middle, a
		} else {
			short = middle
		}
	}
	return width, found, err
}

func (s nearestSystem) recall(a answers) float64 {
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
