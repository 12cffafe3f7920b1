package remote

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/sdk"
)

// A responder gives the status and the body with which a server answers some documents.
type responder func(documents []string) (int, string)

// ask reranks texts, which all have the given first score, on a server that refuses unknown fields as Cohere's does.
func ask(t *testing.T, respond responder, first float64, texts ...string) ([]sdk.Score, error) {
	t.Setenv("OPENAI_API_KEY", "another company's")
	t.Setenv("ANOLE_RERANK_API_KEY", "ours")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body struct {
			Model, Query string
			Documents    []string
		}
		decoder := json.NewDecoder(r.Body)
		decoder.DisallowUnknownFields()
		err := decoder.Decode(&body)
		key := r.Header.Get("Authorization")
		if err != nil || r.URL.Path != "/v2/rerank" || key != "Bearer ours" || body.Model != "m" {
			t.Errorf("%s %v %v: %v", r.URL, r.Header, body, err)
		}
		status, reply := respond(body.Documents)
		w.WriteHeader(status)
		fmt.Fprint(w, reply)
	}))
	defer server.Close()
	var candidates []sdk.Candidate
	for _, text := range texts {
		candidates = append(candidates, sdk.Candidate{Text: text, Score: first})
	}
	return rerank(sdk.Settings{"url": server.URL + "/v2", "model": "m"}, sdk.Search{Query: "q"}, candidates)
}

// results lists scores, the last first.
func results(scores ...float64) string {
	var items []string
	for i, score := range slices.Backward(scores) {
		items = append(items, fmt.Sprintf(`{"index":%d,"relevance_score":%v}`, i, score))
	}
	return `{"results":[` + strings.Join(items, ",") + `]}`
}

func TestScales(t *testing.T) {
	for name, c := range map[string]struct {
		first       float64
		given, want []float64
	}{
		"probabilities": {0.5, []float64{0.1, 0.9}, []float64{0.1, 0.9}},
		"log odds":      {0.5, []float64{0, math.Log(9)}, []float64{0.5, 0.9}},
		"a stern model": {0.8, []float64{0.01, 0.04}, []float64{0.2, 0.8}},
		"nothing fits":  {0.8, []float64{0, 0}, []float64{0, 0}},
	} {
		scores, err := ask(t, func([]string) (int, string) { return 200, results(c.given...) }, c.first, "a", "")
		isWanted := func(s sdk.Score, want float64) bool { return math.Abs(s.Value-want) < 1e-9 }
		if err != nil || !slices.EqualFunc(scores, c.want, isWanted) {
			t.Errorf("%s: %v, %v", name, scores, err)
		}
	}
}

func TestALongPassageScoresByItsBestPiece(t *testing.T) {
	respond := func(documents []string) (int, string) {
		scores := make([]float64, len(documents))
		for i, document := range documents {
			if len(document) > 300 {
				return 500, `{"error":{"message":"input (704 tokens) is too large to process"}}`
			}
			scores[i] = 0.1 + 0.8*float64(strings.Count(document, "answer"))
		}
		return 200, results(scores...)
	}
	scores, err := ask(t, respond, 0, "short", strings.Repeat("word ", 200)+"answer")
	if err != nil || scores[0].Value > 0.2 || scores[1].Value < 0.8 {
		t.Error(scores, err)
	}
}

func TestAHitWithoutAScoreKeepsItsOwn(t *testing.T) {
	scores, err := ask(t, func([]string) (int, string) { return 200, results(0.5) }, 0, "a", "b")
	if err != nil || scores[0].Err != nil || scores[1].Err == nil {
		t.Error(scores, err)
	}
}

func TestFailuresEndTheWholeCall(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{401, `{"detail":"wrong key ours"}`, "wrong key [key]; set RERANK_API_KEY"},
		{400, `{"message":"model 'm' not found"}`, "not found; check reranker.model"},
		{400, `{"message":"the query is too long"}`, "shorten the query"},
		{501, `{"error":{"message":"Start it with --reranking"}}`, "offers /rerank"},
		{200, "<html>", "<html>"},
		{200, results(1, 1, 1), "index 2"},
		{200, `{"results":[{"index":0,"score":1}]}`, "relevance_score"},
	} {
		_, err := ask(t, func([]string) (int, string) { return c.status, c.body }, 0, "a", "b")
		e, _ := errors.AsType[*sdk.Error](err)
		if e == nil || e.Code == sdk.Failed || !strings.Contains(e.Message, c.want) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
