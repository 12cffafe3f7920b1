package main

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/anole/anole/cmd/internal/eval"
	"github.com/anole/anole/host"
	"github.com/anole/anole/plugins/stock"
)

func init() { suites = append(suites, qualitySuite) }

// documentation is the one collection that is not a BEIR folder.
const documentation = "powershell"

//go:embed questions/powershell.jsonl
var documentationQuestions []byte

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
	cmd.Flags().StringSliceVar(&collections, "collections", []string{"scifact", "cranfield", documentation}, "the `NAMES` of BEIR folders under --data, or "+documentation)
	cmd.Flags().BoolVar(&o.peers, "peers", true, "measure the peers too")
	cmd.Flags().StringSliceVar(&o.rerankers, "rerank", nil, "measure the rerankers of these `NAMES` too; the cross-encoder takes up to a second for each question")
	return cmd
}

// quality measures one collection. Its database stays in the cache, because
// embedding it is most of the work.
func (b *bench) quality(ctx context.Context, name string, o qualityOptions) error {
	engine, err := host.Open(host.Options{Database: filepath.Join(b.cache, "quality", name), Modules: stock.Modules()})
	if err != nil {
		return err
	}
	defer engine.Close()
	logf("indexing %s into %s", name, engine.Database())
	set, corpus, err := b.questionSet(ctx, engine, name)
	if err != nil {
		return err
	}
	systems := []string{"anole-fulltext", "anole-vector", "anole"}
	var methods []eval.Method
	for _, mode := range []string{"fulltext", "vector", "hybrid"} {
		methods = append(methods, eval.Method{SearchMode: mode, RerankingStrategy: eval.NoReranker})
	}
	for _, name := range o.rerankers {
		systems, methods = append(systems, "anole+"+name), append(methods, eval.Method{SearchMode: "hybrid", RerankingStrategy: name})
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
	return b.qualityPeers(ctx, name, corpus, set.Questions)
}

// questionSet indexes a collection. It also returns where its documents are: a
// BEIR corpus file, or a folder of Markdown.
func (b *bench) questionSet(ctx context.Context, engine *host.Engine, name string) (set *eval.Set, corpus string, _ error) {
	if name != documentation {
		dir, err := b.dataset(name)
		if err != nil {
			return nil, "", err
		}
		questions, err := eval.ReadBEIR(dir, "test")
		if err == nil {
			set, err = eval.Ingest(ctx, engine, dir, host.IngestRequest{}, questions)
		}
		return set, filepath.Join(dir, "corpus.jsonl"), err
	}
	archive, err := b.powershell(ctx)
	if err != nil {
		return nil, "", err
	}
	// Beside the database, the pages have the sources that the labels give them.
	home := filepath.Dir(engine.Database())
	pages, file := filepath.Join(home, "docs-conceptual"), filepath.Join(home, "questions.jsonl")
	if _, err := b.once("quality", func(string) error {
		if err := os.RemoveAll(pages); err != nil {
			return err
		}
		return os.CopyFS(pages, os.DirFS(filepath.Join(archive, "docs-conceptual")))
	}); err != nil {
		return nil, "", err
	}
	if _, err := engine.Ingest(ctx, host.IngestRequest{Paths: []string{pages}}); err != nil {
		return nil, "", err
	}
	if err := os.WriteFile(file, documentationQuestions, 0o666); err != nil {
		return nil, "", err
	}
	questions, err := eval.ReadQuestions(file, "")
	if err == nil {
		set, err = eval.Against(ctx, engine, questions)
	}
	return set, pages, err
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
