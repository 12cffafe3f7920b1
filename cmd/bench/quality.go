package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/anole/anole/cmd/internal/eval"
)

func init() { suites = append(suites, qualitySuite) }

type qualityOptions struct {
	peers     bool
	rerankers []string
}

func qualitySuite(b *bench) *cobra.Command {
	var o qualityOptions
	var collections []string
	cmd := &cobra.Command{
		Use:   "quality",
		Short: "Accuracy by document, against bm25s, MiniLM alone and their rank fusion",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			for _, name := range collections {
				if err := b.quality(cmd.Context(), name, o); err != nil {
					return fmt.Errorf("%s: %w", name, err)
				}
			}
			return nil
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
	systems := []string{"anole-fulltext", "anole-vector", "anole"}
	var methods []eval.Method
	for _, mode := range []string{"fulltext", "vector", "hybrid"} {
		methods = append(methods, eval.Method{SearchMode: mode, RerankingStrategy: eval.NoReranker})
	}
	for _, name := range o.rerankers {
		systems = append(systems, "anole+"+name)
		methods = append(methods, eval.Method{SearchMode: "hybrid", RerankingStrategy: name})
	}
	report, err := set.Measure(ctx, methods)
	if err != nil {
		return err
	}
	if len(report.Runs) < len(methods) {
		return fmt.Errorf("not every method ran: %q", report.Warnings)
	}
	for _, warning := range report.Warnings {
		logf("warning: %s", warning)
	}
	for i, run := range report.Runs {
		b.recordAccuracy(systems[i], name, run.Metrics)
		if run.AUC != nil {
			b.record(systems[i], name+"_answerable_auc", *run.AUC)
			b.record(systems[i], name+"_best_nonsense_score", bestOfKind(set.Questions, run.BestScores, "nonsense"))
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

func bestOfKind(questions []eval.Question, scores []float64, kind string) (best float64) {
	for i, q := range questions {
		if q.Kind == kind {
			best = max(best, scores[i])
		}
	}
	return best
}
