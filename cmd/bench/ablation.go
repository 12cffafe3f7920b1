package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/anole/anole/cmd/internal/eval"
	"github.com/anole/anole/internal/ablation"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/bm25"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fusion"
	"github.com/anole/anole/store"
)

// minRelevantScore is the score under which a hit is taken to have nothing to do with the question.
const minRelevantScore = 0.3

func (b *bench) ablationSuite() *cobra.Command {
	var collections, modes, names []string
	all := slices.Concat(bm25.Parts, fusion.Parts)
	for _, part := range all {
		names = append(names, part.Name)
	}
	cmd := &cobra.Command{
		Use:   "ablation",
		Short: "What each part of the ranking is worth, to accuracy and to the meaning of scores",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var parts []ablation.Part
			for _, name := range names {
				i := slices.IndexFunc(all, func(part ablation.Part) bool { return part.Name == name })
				if i < 0 {
					return fmt.Errorf("the ranking has no part %q: --help lists them", name)
				}
				parts = append(parts, all[i])
			}
			return forEach(collections, func(name string) error { return b.ablate(cmd.Context(), name, modes, parts) })
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&collections, "collections", []string{
		"scifact/train", "cranfield", "cranfield/abstracts", "powershell", "powershell/paragraphs",
		"powershell/names", "german", "german-default-model", "sample",
	}, "the `NAMES` of the collections; also photos, and A+B for the questions of A among the documents of both")
	flags.StringSliceVar(&modes, "modes", []string{"fulltext", "hybrid"}, "the search `MODES`")
	flags.StringSliceVar(&names, "parts", names, "the `NAMES` of the parts to turn off, one at a time")
	return cmd
}

// ablate measures the whole ranking, and then the ranking without each part. It searches the store directly, with
// the questions embedded beforehand, so that a run takes about a millisecond for each question.
func (b *bench) ablate(ctx context.Context, name string, modes []string, parts []ablation.Part) error {
	set, err := b.embeddedSet(ctx, name)
	if err != nil {
		return err
	}
	database := store.Open(set.Database)
	defer database.Close()
	measure := func(system, mode string) error {
		return database.View(ctx, func(db backend.Reader) error {
			return b.measureRanking(ctx, db, set, system, mode)
		})
	}
	for _, mode := range modes {
		if err := measure(mode, mode); err != nil {
			return err
		}
		for _, part := range parts {
			restore := part.TurnOff()
			err := measure(mode+" without "+part.Name, mode)
			restore()
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// measureRanking records the accuracy, and how many questions with and without an answer get a relevant score.
func (b *bench) measureRanking(ctx context.Context, db backend.Reader, set *embeddedSet, system, mode string) error {
	var rankings [][]string
	var answerable, unanswerable []float64
	for i, question := range set.Questions {
		hits, err := db.Search(ctx, set.query(i, mode))
		if err != nil {
			return err
		}
		ranking, bestScore := set.documentsOf(hits, question)
		rankings = append(rankings, ranking)
		isRelevant := indicator(bestScore >= minRelevantScore)
		if len(question.Grades) > 0 {
			answerable = append(answerable, isRelevant)
		} else {
			unanswerable = append(unanswerable, isRelevant)
		}
	}
	metrics := eval.Mean(set.Questions, rankings)
	b.record(system, set.Name+"_ndcg_at_10", metrics.NDCG)
	b.record(system, set.Name+"_recall_at_10", metrics.Recall10)
	b.record(system, set.Name+"_answered", mean(answerable))
	if len(unanswerable) > 0 {
		b.record(system, set.Name+"_off_topic_answered", mean(unanswerable))
	}
	return nil
}

// query returns what the engine would ask of the store for question i.
func (s *embeddedSet) query(i int, mode string) corpus.Query {
	// The limit is high enough for the passages to come from ten documents, even if those are long.
	q := corpus.Query{Fuzzy: true, Limit: 6 * eval.Depth}
	if mode != "vector" {
		q.Text = s.Questions[i].Text
	}
	if mode != "fulltext" {
		q.Vectors = map[string][]float32{corpus.TextSpace: s.Vectors[i], corpus.CaptionSpace: s.Vectors[i]}
	}
	return q
}

// documentsOf ranks each document where its best passage is.
func (s *embeddedSet) documentsOf(hits []corpus.Hit, question eval.Question) (ranking []string, bestScore float64) {
	for _, hit := range hits {
		name := s.Names[hit.Key]
		if name != question.Origin && !slices.Contains(ranking, name) {
			ranking = append(ranking, name)
			bestScore = max(bestScore, hit.Score)
		}
	}
	return ranking, bestScore
}
