package main

import (
	"context"
	"math"
	"path"
	"slices"

	"github.com/anole/anole/cmd/internal/eval"
	"github.com/anole/anole/host"
)

// passagesPerSearch is enough passages to come from ten documents in a collection of abstracts.
const passagesPerSearch = 4 * eval.Depth

// documentHit is a document, by its file's name, with the score of its best passage.
type documentHit struct {
	file  string
	score float64
}

// hitLists has the hits for each question, best first.
type hitLists [][]documentHit

func askAll(ctx context.Context, engine *host.Engine, mode string, questions []eval.Question) (hitLists, error) {
	var all hitLists
	for _, question := range questions {
		hits, err := searchHits(ctx, engine, mode, question.Text)
		if err != nil {
			return nil, err
		}
		all = append(all, hits)
	}
	return all, nil
}

func searchHits(ctx context.Context, engine *host.Engine, mode, query string) ([]documentHit, error) {
	request := host.SearchRequest{Query: query, Mode: mode, TopK: passagesPerSearch, Rerank: new(false)}
	results, err := searchStrictly(ctx, engine, request)
	if err != nil {
		return nil, err
	}
	var hits []documentHit
	for _, result := range results {
		file := path.Base(result.Document.Source)
		if indexOfFile(hits, file) < 0 {
			hits = append(hits, documentHit{file, result.Score})
		}
	}
	return hits, nil
}

func indexOfFile(hits []documentHit, file string) int {
	return slices.IndexFunc(hits, func(hit documentHit) bool { return hit.file == file })
}

func (lists hitLists) accuracy(questions []eval.Question) eval.Metrics {
	rankings := make([][]string, len(lists))
	for i, hits := range lists {
		for _, hit := range hits {
			rankings[i] = append(rankings[i], hit.file)
		}
	}
	return eval.Mean(questions, rankings)
}

// shareOfHits returns the share of each question's first hits, down to depth, that are among the given files.
func (lists hitLists) shareOfHits(files map[string]bool, depth int) float64 {
	var isAmong []float64
	for _, hits := range lists {
		for _, hit := range hits[:min(len(hits), depth)] {
			isAmong = append(isAmong, indicator(files[hit.file]))
		}
	}
	return mean(isAmong)
}

// scoreErrors compares what the best keyword hit of a question scores without its vectors and with them.
// It leaves out the questions whose best keyword hit is embedded already, or is not in both rankings.
func scoreErrors(partial, full, keywords hitLists, embedded map[string]bool) (meanError, meanAbsoluteError float64) {
	var sum, absoluteSum, count float64
	for i, hits := range keywords {
		if len(hits) == 0 || embedded[hits[0].file] {
			continue
		}
		now := indexOfFile(partial[i], hits[0].file)
		later := indexOfFile(full[i], hits[0].file)
		if now < 0 || later < 0 {
			continue
		}
		difference := partial[i][now].score - full[i][later].score
		sum += difference
		absoluteSum += math.Abs(difference)
		count++
	}
	count = max(count, 1)
	return sum / count, absoluteSum / count
}

// splitLabels returns the questions twice: with only the right documents that have vectors, and with only the rest.
func splitLabels(questions []eval.Question, embedded map[string]bool) (withVectors, withoutVectors []eval.Question) {
	for _, question := range questions {
		with := map[string]int{}
		without := map[string]int{}
		for file, grade := range question.Grades {
			if embedded[file] {
				with[file] = grade
			} else {
				without[file] = grade
			}
		}
		withVectors = append(withVectors, eval.Question{Text: question.Text, Grades: with})
		withoutVectors = append(withoutVectors, eval.Question{Text: question.Text, Grades: without})
	}
	return withVectors, withoutVectors
}
