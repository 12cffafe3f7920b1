package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/anole/anole/host"
)

const (
	// filingsHits is how many hits an evidence page must be among.
	filingsHits = 5
	// filingsDepth is how far down a question's evidence is looked for, to say how near a miss was.
	filingsDepth = 100
)

// filingQuestion is a question about one report, with the pages, from 1, that its answer rests on.
type filingQuestion struct {
	Question string `json:"question"`
	File     string `json:"file"`
	Pages    []int  `json:"pages"`
}

func (b *bench) filingsSuite() *cobra.Command {
	var showsRanks bool
	cmd := &cobra.Command{
		Use:   "filings",
		Short: "How often a page with the evidence is among the first five hits, in company reports as PDF",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return b.filings(cmd.Context(), showsRanks) },
	}
	cmd.Flags().BoolVar(&showsRanks, "ranks", false, "show the rank of each question's evidence; 0 is not found")
	return cmd
}

func (b *bench) filings(ctx context.Context, showsRanks bool) error {
	dir, err := b.dataset("filings")
	if err != nil {
		return err
	}
	questions, err := readDataset[filingQuestion](b, "filings", "questions.jsonl")
	if err != nil {
		return err
	}
	if len(questions) == 0 {
		return fmt.Errorf("%s has no questions", dir)
	}

	engine, err := openEngine(b.database("filings"))
	if err != nil {
		return err
	}
	defer engine.Close()
	// The reports are named one by one, because their folder also has the answers.
	reports, err := filepath.Glob(filepath.Join(dir, "*.pdf"))
	if err != nil {
		return err
	}
	logf("indexing %d reports into %s", len(reports), engine.Database())
	if _, err := engine.Ingest(ctx, host.IngestRequest{Paths: reports}); err != nil {
		return err
	}
	if err := b.searchFilings(ctx, engine, questions, "given_file", showsRanks); err != nil {
		return err
	}
	return b.searchFilings(ctx, engine, questions, "all_files", showsRanks)
}

// searchFilings records the share of questions whose evidence is found in a scope.
func (b *bench) searchFilings(
	ctx context.Context, engine *host.Engine, questions []filingQuestion, scope string, showsRanks bool,
) error {
	found := 0
	for _, question := range questions {
		request := host.SearchRequest{Query: question.Question, Mode: "hybrid", TopK: filingsHits}
		if scope == "given_file" {
			request.Source = "**/" + question.File
		}
		rank, err := question.rankOfEvidence(ctx, engine, request)
		if err != nil {
			return err
		}
		if rank > 0 {
			found++
		}
		if !showsRanks {
			continue
		}
		if rank == 0 {
			request.TopK = filingsDepth
			rank, err = question.rankOfEvidence(ctx, engine, request)
			if err != nil {
				return err
			}
		}
		logf("%s %3d %s %v %.60s", scope, rank, question.File, question.Pages, question.Question)
	}
	b.record("anole", "filings_"+scope+"_success_at_5", float64(found)/float64(len(questions)))
	return nil
}

// rankOfEvidence returns the rank of the first hit on an evidence page, or 0 if there is none.
func (q filingQuestion) rankOfEvidence(
	ctx context.Context, engine *host.Engine, request host.SearchRequest,
) (int, error) {
	hits, err := searchStrictly(ctx, engine, request)
	if err != nil {
		return 0, err
	}
	for i, hit := range hits {
		if filepath.Base(hit.Document.Source) == q.File && slices.Contains(q.Pages, hit.Page) {
			return i + 1, nil
		}
	}
	return 0, nil
}
