package eval

import (
	"maps"
	"math"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/testenv"
)

func TestMetricsAgreeWithTrecEval(t *testing.T) {
	type recorded struct {
		Grades  map[string]int
		Ranking []string
		Want    map[string]float64
	}
	var questions []Question
	var rankings [][]string
	var ndcg float64
	testenv.Must(t, eachRecord("testdata/trec.jsonl", "", func(r recorded) error {
		m := score(r.Grades, r.Ranking)
		got := map[string]float64{
			"ndcg_cut_10": m.NDCG,
			"recall_1":    m.Recall1, "recall_3": m.Recall3, "recall_5": m.Recall5, "recall_10": m.Recall10,
			"recip_rank": m.MRR, "success_5": m.Success5,
		}
		if !maps.EqualFunc(got, r.Want, func(a, b float64) bool { return math.Abs(a-b) < 1e-8 }) {
			t.Errorf("%+v: got %v", r, got)
		}
		questions = append(questions, Question{Grades: r.Grades})
		rankings = append(rankings, r.Ranking)
		ndcg += r.Want["ndcg_cut_10"]
		return nil
	}))
	// A question that has no answer is no part of the mean.
	got := Mean(append(questions, Question{}), append(rankings, nil)).NDCG
	if len(questions) != 24 || math.Abs(got-ndcg/24) > 1e-8 {
		t.Errorf("the mean of %d is %v, want %v", len(questions), got, ndcg/24)
	}
}

func TestAUC(t *testing.T) {
	if got := AUC([]float64{0.9, 0.5}, []float64{0.1, 0.5}); got != 0.875 {
		t.Errorf("got %v", got)
	}
}

func TestReadQuestions(t *testing.T) {
	read := func(text, split string) ([]Question, error) {
		return ReadQuestions(filepath.Join(testenv.Folder(t, map[string]string{"q": text}), "q"), split)
	}
	const file = "\ufeff" + `{"question": "a", "sources": ["x", "y"]}` + "\r\n\n" +
		`{"id": 7, "query": "b", "source": "x", "split": "dev"}
{"text": "c", "relevant": {"x": 2, "y": 0}}
{"question": "d", "sources": [], "kind": "off-topic"}`
	want := []Question{
		{Text: "a", Grades: map[string]int{"x": 1, "y": 1}},
		{ID: "7", Text: "b", Grades: map[string]int{"x": 1}},
		{Text: "c", Grades: map[string]int{"x": 2}},
		{Text: "d", Kind: "off-topic", Grades: map[string]int{}},
	}
	for split, want := range map[string][]Question{"": want, "dev": want[1:2]} {
		got, err := read(file, split)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("split %q: %+v, %v", split, got, err)
		}
	}
	for text, want := range map[string]string{
		"":                                "no questions",
		"\n{":                             "q:2: unexpected end",
		`{"question": "a"}`:               `no "sources"`,
		`{"sources": []}`:                 `no "question"`,
		`{"question": "a", "sources": 3}`: "neither a source",
	} {
		_, err := read(text, "")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %s", text, err, want)
		}
	}
}

func TestLabelsFindTheirDocuments(t *testing.T) {
	var documents []host.Listing
	for _, source := range []string{"docs/a/index.md", "docs/a/same.md", "docs/b/same.md", "docs/index.md"} {
		documents = append(documents, host.Listing{Document: host.Document{DocID: source + "#1", Source: source}})
	}
	n := indexLabels(documents, "/kb")
	for label, want := range map[string]string{
		"index.md": "docs/index.md", "./a/index.md": "docs/a/index.md", "/kb/docs/b/same.md": "docs/b/same.md",
		"docs/a/same.md#1": "docs/a/same.md", "dex.md": "",
	} {
		got, err := n.resolve(label)
		if got != want || err != nil {
			t.Errorf("%s is %q, %v", label, got, err)
		}
	}
	if got, err := n.resolve("same.md"); err == nil {
		t.Errorf("an ambiguous label is %q", got)
	}
}
