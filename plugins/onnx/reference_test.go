package onnx

import (
	"fmt"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/plugins/onnx/internal/digest"
	"github.com/anole/anole/plugins/onnx/internal/sentence"
	"github.com/anole/anole/plugins/onnx/internal/tokenizer"
	"github.com/anole/anole/sdk"
)

// The expected values in this file come from testdata/reference.py and tiny.py.

const multilingual = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

// eachModel runs a test at both precisions, and in int8 on both engines, for each model, tiny or stock, that has a
// given fixture.
func eachModel(t *testing.T, file string, test func(t *testing.T, settings sdk.Settings, fixture string)) {
	fixtures, _ := filepath.Glob(filepath.Join("testdata", "*", "*", file))
	if len(fixtures) == 0 {
		t.Fatal("no model has", file)
	}
	ways := []struct {
		precision precision
		engine    sentence.Engine
	}{{full, sentence.Runtime}, {quantized, sentence.Runtime}, {quantized, sentence.Builtin}}
	for _, fixture := range fixtures {
		for _, way := range ways {
			p := way.precision
			name := filepath.Base(filepath.Dir(fixture))
			t.Run(path.Join(name, string(p), string(way.engine)), func(t *testing.T) {
				useEngine(t, way.engine)
				model := name
				if strings.Contains(fixture, "tiny") {
					model = tiny(t, name)
				} else {
					needStock(t, name, p)
				}
				test(t, sdk.Settings{"model": model, "precision": string(p)}, fixture)
			})
		}
	}
}

func TestVectorsMatchSentenceTransformers(t *testing.T) {
	eachModel(t, "vectors.json", checkVectors)
}

func checkVectors(t *testing.T, settings sdk.Settings, file string) {
	floor := map[any]float64{"full": 0.99999, "int8": 0.98}[settings["precision"]]
	e := newWorker()
	least := 1.0
	for _, want := range fixture[struct {
		Purpose sdk.Purpose
		Text    string
		Vector  []float32
	}](t, file) {
		windows := embedOne(t, e, settings, want.Purpose, sdk.Input{Text: want.Text})
		got := cosine(windows[0].Vector, want.Vector)
		least = min(least, got)
		if len(windows) != 1 || !(got >= floor) {
			t.Errorf("%.40q: %d windows and cosine %.5f, want one and %v", want.Text, len(windows), got, floor)
		}
	}
	t.Logf("the least cosine is %.6f", least)
}

func TestLogitsMatchCrossEncoder(t *testing.T) {
	pairs := fixture[struct{ Query, Passage string }](t, "testdata/pairs.json")
	eachModel(t, "logits.json", func(t *testing.T, settings sdk.Settings, file string) {
		tolerance := 1e-4
		if settings["precision"] == "int8" {
			// The stock model's logits span twenty, and a tiny one's about one.
			tolerance = 0.3
			if strings.Contains(file, "tiny") {
				tolerance = 0.08
			}
		}
		r := Module().Rerankers[0]
		worst := 0.0
		for i, want := range fixture[struct{ Logit float64 }](t, file) {
			candidates := []sdk.Candidate{{Text: pairs[i].Passage}}
			scores, err := r.Rerank(settings, sdk.Search{Query: pairs[i].Query}, candidates)
			testenv.Must(t, err)
			got := scores[0].Parts["cross_encoder"]
			difference := math.Abs(got - want.Logit)
			worst = max(worst, difference)
			if !(difference <= tolerance) {
				t.Errorf("pair %d has the logit %.5f, want %.5f", i, got, want.Logit)
			}
		}
		t.Logf("the greatest difference is %.5f", worst)
	})
}

func tokenizerOf(t testing.TB, spec sentence.Spec) tokenizer.Tokenizer {
	t.Helper()
	tok, err := spec.ReadTokenizer()
	testenv.Must(t, err)
	return tok
}

func idsAndStarts(tokens []tokenizer.Token) (ids, starts []int) {
	for _, token := range tokens {
		ids = append(ids, int(token.ID))
		starts = append(starts, token.Start)
	}
	return ids, starts
}

func checkTokens(t *testing.T, tok tokenizer.Tokenizer, file string) {
	for _, want := range fixture[struct {
		Text        string
		IDs, Starts []int
	}](t, file) {
		ids, starts := idsAndStarts(tok.Tokens(want.Text))
		// Unigram's and BPE's offsets differ on purpose: ours leave out the space before a word.
		if !slices.Equal(ids, want.IDs) || tok.Frame().Typed && !slices.Equal(starts, want.Starts) {
			t.Errorf("%q\n got %v at %v\nwant %v at %v", want.Text, ids, starts, want.IDs, want.Starts)
		}
	}
}

func TestTinyUnigramEqualsHuggingFace(t *testing.T) {
	const dir = "testdata/tiny/xlm-roberta/"
	checkTokens(t, tokenizerOf(t, sentence.Spec{Tokenizer: dir + "tokenizer.json"}), dir+"tokens.json")
}

func TestStockTokensEqualHuggingFace(t *testing.T) {
	for _, name := range []string{path.Base(defaultModel), path.Base(multilingual)} {
		t.Run(name, func(t *testing.T) {
			tok := tokenizerOf(t, needStock(t, name, quantized))
			checkTokens(t, tok, path.Join("testdata/stock", name, "tokens.json"))
			checkPlanes(t, tok, path.Join("testdata/stock", name, "planes.json"))
		})
	}
}

// checkPlanes tokenizes every code point of some Unicode planes, each between two letters, and compares a hash of the
// ids with that of Hugging Face's.
func checkPlanes(t *testing.T, tok tokenizer.Tokenizer, file string) {
	for _, want := range fixture[struct {
		Plane  rune
		SHA256 string
	}](t, file) {
		var text strings.Builder
		for r := want.Plane << 16; r < (want.Plane+1)<<16; r++ {
			if utf8.ValidRune(r) {
				text.WriteString("a" + string(r) + "b ")
			}
		}
		ids, _ := idsAndStarts(tok.Tokens(strings.TrimSuffix(text.String(), " ")))
		if digest.Bytes([]byte(strings.Trim(fmt.Sprint(ids), "[]"))) != want.SHA256 {
			t.Errorf("plane %d has other ids; if Go has a newer Unicode, extend the tables in classes.go", want.Plane)
		}
	}
}
