package main

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/anole/anole/cmd/internal/eval"
)

type qualityOptions struct {
	peers     bool
	rerankers []string
}

func (b *bench) qualitySuite() *cobra.Command {
	var o qualityOptions
	var collections []string
	cmd := &cobra.Command{
		Use:   "quality",
		Short: "Accuracy by document, against bm25s, MiniLM alone and their rank fusion",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return forEach(collections, func(name string) error { return b.quality(cmd.Context(), name, o) })
		},
	}
	cmd.Flags().StringSliceVar(&collections, "collections", []string{
		"scifact", "cranfield", "cranfield/abstracts", "powershell", "powershell/paragraphs", "german",
	}, "the `NAMES` of the collections; a BEIR folder under --data is one too, and NAME/SPLIT has its other questions")
	cmd.Flags().BoolVar(&o.peers, "peers", true, "measure the peers too")
	cmd.Flags().StringSliceVar(&o.rerankers, "rerank", nil,
		"measure the rerankers of these `NAMES` too; the cross-encoder takes up to a second for each question")
	return cmd
}

// quality measures one collection.
func (b *bench) quality(ctx context.Context, name string, o qualityOptions) error {
	set, err := b.openCollection(ctx, name)
	if err != nil {
		return err
	}
	defer set.engine.Close()
	report, err := measureStrictly(ctx, set.Set, []string{"fulltext", "vector", "hybrid"}, o.rerankers)
	if err != nil {
		return err
	}
	for _, warning := range report.Warnings {
		logf("warning: %s", warning)
	}

	systems := []string{"anole-fulltext", "anole-vector", "anole"}
	for _, reranker := range o.rerankers {
		systems = append(systems, "anole+"+reranker)
	}
	for i, run := range report.Runs {
		b.recordAccuracy(systems[i], name, run.Metrics)
		if run.AUC != nil {
			b.record(systems[i], name+"_answerable_auc", *run.AUC)
			b.record(systems[i], name+"_best_nonsense_score", bestNonsense(set.Questions, run.BestScores))
		}
	}
	if !o.peers {
		return nil
	}
	return b.qualityPeers(ctx, name, set)
}

func (b *bench) recordAccuracy(system, collection string, m eval.Metrics) {
	b.record(system, collection+"_ndcg_at_10", m.NDCG)
	b.record(system, collection+"_mrr_at_10", m.MRR)
	b.record(system, collection+"_success_at_5", m.Success5)
}

// bestNonsense returns the highest score of the questions that are nonsense.
func bestNonsense(questions []eval.Question, scores []float64) (best float64) {
	for i, q := range questions {
		if q.Kind == "nonsense" {
			best = max(best, scores[i])
		}
	}
	return best
}

var qualityScript = script{
	"quality_peers.py", []string{"bm25s==0.3.17", "PyStemmer==3.1.0", "onnxruntime==1.31.1", "tokenizers==0.23.3"},
}

// qualityPeers has the peers rank a collection, and judges them by the code that judges anole.
func (b *bench) qualityPeers(ctx context.Context, name string, c *collection) error {
	model, err := b.quantizedMiniLM(ctx)
	if err != nil {
		return err
	}
	language := "english"
	if strings.HasPrefix(name, "german") {
		language = "german"
	}
	var bySystem map[string][][]string
	cache := filepath.Join(b.cache, "quality")
	err = b.runScript(ctx, qualityScript, questionTexts(c.Questions), &bySystem, c.corpus, model, cache, language)
	if err != nil {
		return err
	}

	for _, system := range slices.Sorted(maps.Keys(bySystem)) {
		rankings := bySystem[system]
		for i, question := range c.Questions {
			rankings[i] = slices.DeleteFunc(rankings[i], func(id string) bool { return id == question.Origin })
		}
		b.recordAccuracy(system, name, eval.Mean(c.Questions, rankings))
	}
	return nil
}
