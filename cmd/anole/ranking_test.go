package main

import (
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/anole/anole/cmd/internal/eval"
	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/plugins/stock"
)

var updateRankings = flag.Bool("update-rankings", false, "rewrite testdata/rankings.txt")

// openSample indexes the sample corpus, and returns it with its questions.
func openSample(t *testing.T, embedder string) (*host.Engine, *eval.Set) {
	dir := sample(t)
	modules := stock.Modules()
	for i := range modules {
		modules[i].Wasm = nil // Processes give the same chunks and vectors, and need no compiling.
	}
	engine, err := host.Open(host.Options{Database: filepath.Join(dir, ".anole"), Modules: modules})
	must(t, err)
	t.Cleanup(func() { must(t, engine.Close()) })
	request := host.IngestRequest{Paths: []string{dir}, Settings: object{"embedder.plugin": embedder}}
	ingested, err := engine.Ingest(t.Context(), request)
	must(t, err)
	if ingested.Chunks == 0 {
		t.Fatalf("nothing was indexed: %+v", ingested)
	}

	questions, err := eval.ReadQuestions("../../examples/questions.jsonl", "")
	must(t, err)
	set, err := eval.Against(t.Context(), engine, questions)
	must(t, err)
	return engine, set
}

// A change to the ranking shows here as a diff. The embedder is hash because a
// model's arithmetic differs from one processor to the next.
func TestRankingsArePinned(t *testing.T) {
	t.Parallel()
	engine, set := openSample(t, "hash")
	var got strings.Builder
	for _, q := range set.Questions {
		reply, err := engine.Search(t.Context(), host.SearchRequest{Query: q.Text, TopK: 3})
		must(t, err)
		fmt.Fprintln(&got, q.Text)
		for _, r := range reply.Results {
			fmt.Fprintf(&got, "\t%.2f %s\n", r.Score, r.Citation)
		}
	}
	const file = "testdata/rankings.txt"
	if *updateRankings {
		testenv.Write(t, file, got.String())
	}
	if got.String() != testenv.Read(t, file) {
		t.Errorf("the rankings have changed; run this test with -update-rankings and judge the diff:\n%s", &got)
	}
}

func TestTheModelsAnswerTheSampleQuestions(t *testing.T) {
	t.Parallel()
	needModel(t)
	engine, set := openSample(t, "onnx")
	method := eval.Method{SearchMode: "hybrid", RerankingStrategy: eval.NoReranker}
	report, err := set.Measure(t.Context(), []eval.Method{method})
	must(t, err)
	if run := report.Runs[0]; run.MRR < 0.9 || len(run.Misses) > 0 || *run.AUC < 0.95 {
		t.Errorf("AUC %v, %+v", *run.AUC, run)
	}

	// best returns the first hit, and how many times higher it scores than the second.
	best := func(strategy string) (citation string, lead float64) {
		found, err := engine.Search(t.Context(), host.SearchRequest{Query: question, RerankStrategy: strategy})
		must(t, err)
		if found.RerankingStrategy != strategy || found.Results[0].Score < 0.5 {
			t.Fatalf("%+v", found)
		}
		return found.Results[0].Citation, found.Results[0].Score / found.Results[1].Score
	}
	needModel(t, crossEncoder)
	answer, lead := best(eval.NoReranker)
	reranked, rerankedLead := best("cross-encoder")
	if reranked != answer || rerankedLead < 1.5*lead {
		t.Errorf("reranking should keep %s first and widen its lead of %v, but %s leads by %v",
			answer, lead, reranked, rerankedLead)
	}
}
