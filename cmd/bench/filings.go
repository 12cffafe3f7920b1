package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/anole/anole/host"
	"github.com/anole/anole/plugins/stock"
)

func init() { suites = append(suites, filingsSuite) }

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

func filingsSuite(b *bench) *cobra.Command {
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
	questions, err := readFilingQuestions(filepath.Join(dir, "questions.jsonl"))
	if err != nil {
		return err
	}
	engine, err := host.Open(host.Options{Database: b.database("filings"), Modules: stock.Modules()})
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
		request := host.SearchRequest{Query: question.Question, TopK: filingsHits}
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
	reply, err := engine.Search(ctx, request)
	if err != nil {
		return 0, err
	}
	if reply.SearchMode != "hybrid" {
		return 0, fmt.Errorf("the search was %s and not hybrid: %q", reply.SearchMode, reply.Warnings)
	}
	for i, hit := range reply.Results {
		if filepath.Base(hit.Document.Source) == q.File && slices.Contains(q.Pages, hit.Page) {
			return i + 1, nil
		}
	}
	return 0, nil
}

func readFilingQuestions(path string) ([]filingQuestion, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var questions []filingQuestion
	decoder := json.NewDecoder(bytes.NewReader(data))
	for decoder.More() {
		var question filingQuestion
		if err := decoder.Decode(&question); err != nil {
			return nil, fmt.Errorf("read %s: %w", path, err)
		}
		questions = append(questions, question)
	}
	if len(questions) == 0 {
		return nil, fmt.Errorf("%s has no questions", path)
	}
	return questions, nil
}
