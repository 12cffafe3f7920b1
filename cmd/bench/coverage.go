package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"path"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/anole/anole/cmd/internal/eval"
	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/backend"
)

// nonsense has queries that no collection answers. Some hold real words, so that keywords find something.
var nonsense = []string{
	"kjhgfd",
	"qqq www eee rrr",
	"lorem ipsum dolor sit amet",
	"banana trombone velvet glacier",
	"colorless green ideas sleep furiously",
	"purple keys wobble under the soup",
}

func (b *bench) coverageSuite() *cobra.Command {
	var collection, split string
	var percents []float64
	cmd := &cobra.Command{
		Use:   "coverage",
		Short: "Accuracy and bias of hybrid search while only some documents have vectors",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return b.coverage(cmd.Context(), collection, split, percents)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&collection, "collection", "scifact", "the `NAME` of a BEIR folder under --data")
	flags.StringVar(&split, "split", "test", "the `NAME` of the split whose questions are asked")
	flags.Float64SliceVar(&percents, "percents", []float64{0.1, 5, 25, 50, 75, 95},
		"the `SHARES` of the documents that have vectors, in percent")
	return cmd
}

// coverage compares partly embedded copies of a collection with the fully embedded database.
// That database is the quality suite's, so the collection is embedded only once.
func (b *bench) coverage(ctx context.Context, collection, split string, percents []float64) error {
	for _, percent := range percents {
		if percent <= 0 || percent >= 100 {
			return fmt.Errorf("--percents has %g: give shares above 0 and below 100", percent)
		}
	}
	c, err := b.openCollection(ctx, collection+"/"+split)
	if err != nil {
		return err
	}
	engine := c.engine
	defer engine.Close()
	database := engine.Database()
	questions := c.Questions
	relabel(questions, eval.FileName)

	keywords, err := askAll(ctx, engine, "fulltext", questions)
	if err != nil {
		return err
	}
	b.record("fulltext", "ndcg_at_10", keywords.accuracy(questions).NDCG)
	full, err := askAll(ctx, engine, "hybrid", questions)
	if err != nil {
		return err
	}
	fullNDCG := full.accuracy(questions).NDCG
	if fullNDCG == 0 {
		return fmt.Errorf("no label fits a document of %s", database)
	}
	b.record("hybrid-100%", "ndcg_at_10", fullNDCG)
	if err := b.recordNonsense(ctx, engine, "hybrid-100%"); err != nil {
		return err
	}

	for _, percent := range percents {
		if err := b.partialCoverage(ctx, database, percent, questions, keywords, full); err != nil {
			return fmt.Errorf("with %g%% embedded: %w", percent, err)
		}
	}
	return nil
}

// partialCoverage measures one copy. Each figure of bias comes with that of the same documents in the fully
// embedded database, because one part of a collection may hold more answers, or easier ones, than the other.
func (b *bench) partialCoverage(
	ctx context.Context, database string, percent float64, questions []eval.Question, keywords, full hitLists,
) error {
	dir, err := os.MkdirTemp("", "anole-coverage-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	partialDatabase := filepath.Join(dir, "db")
	embedded, err := copyPartly(ctx, database, partialDatabase, percent)
	if err != nil {
		return err
	}
	engine, err := openEngine(partialDatabase)
	if err != nil {
		return err
	}
	defer engine.Close()
	partial, err := askAll(ctx, engine, "hybrid", questions)
	if err != nil {
		return err
	}

	system := fmt.Sprintf("hybrid-%g%%", percent)
	b.record(system, "ndcg_at_10", partial.accuracy(questions).NDCG)
	b.record(system, "hits_with_vectors", partial.shareOfHits(embedded, eval.Depth))
	b.record(system, "hits_with_vectors_when_full", full.shareOfHits(embedded, eval.Depth))
	b.record(system, "first_hits_with_vectors", partial.shareOfHits(embedded, 1))
	b.record(system, "first_hits_with_vectors_when_full", full.shareOfHits(embedded, 1))
	withVectors, withoutVectors := splitLabels(questions, embedded)
	b.record(system, "recall_with_vectors", partial.accuracy(withVectors).Recall10)
	b.record(system, "recall_with_vectors_when_full", full.accuracy(withVectors).Recall10)
	b.record(system, "recall_without_vectors", partial.accuracy(withoutVectors).Recall10)
	b.record(system, "recall_without_vectors_when_full", full.accuracy(withoutVectors).Recall10)
	meanError, meanAbsoluteError := scoreErrors(partial, full, keywords, embedded)
	b.record(system, "score_error_without_vectors", meanError)
	b.record(system, "absolute_score_error_without_vectors", meanAbsoluteError)
	return b.recordNonsense(ctx, engine, system)
}

// recordNonsense records the highest score that any nonsense query gets.
func (b *bench) recordNonsense(ctx context.Context, engine *host.Engine, system string) error {
	best := 0.0
	for _, query := range nonsense {
		hits, err := searchHits(ctx, engine, "hybrid", query)
		if err != nil {
			return err
		}
		if len(hits) > 0 {
			best = max(best, hits[0].score)
		}
	}
	b.record(system, "best_nonsense_score", best)
	return nil
}

// copyPartly copies a database, and keeps the vectors of only its first files in order of source, as an ingest
// that is under way would. It returns the names of those files. They are a random sample, since names are hashes.
func copyPartly(ctx context.Context, from, to string, percent float64) (map[string]bool, error) {
	sources, err := sourcesOf(ctx, from)
	if err != nil {
		return nil, err
	}
	count := int(math.Ceil(float64(len(sources)) * percent / 100))
	embedded := map[string]bool{}
	for _, source := range sources[:count] {
		embedded[path.Base(source)] = true
	}
	return embedded, copyDocuments(ctx, from, to, func(put backend.Put) {
		if !embedded[path.Base(put.File.Source)] {
			stripVectors(put)
		}
	})
}

func stripVectors(put backend.Put) {
	for _, document := range put.Documents {
		for i := range document.Chunks {
			document.Chunks[i].Embeddings = nil
		}
	}
}
