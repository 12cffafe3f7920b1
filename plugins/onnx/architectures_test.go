package onnx

import (
	"path"
	"strings"
	"testing"

	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/plugins/onnx/internal/sentence"
	"github.com/anole/anole/sdk"
)

const (
	distilBERT = "distilbert/distilbert-base-uncased"
	roBERTa    = "FacebookAI/roberta-base"
)

// needHub returns a model of the hub. Only CI downloads it.
func needHub(t *testing.T, name string) sentence.Spec {
	t.Helper()
	_, src, err := choose(sentence.Embedding, sdk.Settings{"model": name})
	testenv.Must(t, err)
	if testenv.InCI() {
		testenv.Must(t, src.fetch(func(sdk.Progress) {}))
	}
	spec, _, err := src.locate()
	if isMissing(err) {
		testenv.Lacks(t, "%s is not on this machine; CI=true downloads it", name)
	}
	testenv.Must(t, err)
	return spec
}

func TestDistilBERTAndRoBERTaMatchSentenceTransformers(t *testing.T) {
	for _, name := range []string{distilBERT, roBERTa} {
		for _, p := range []precision{full, quantized} {
			t.Run(path.Join(path.Base(name), string(p)), func(t *testing.T) {
				needHub(t, name)
				useEngine(t, sentence.Builtin)
				if p == full {
					needRuntime(t)
				}
				settings := sdk.Settings{
					"model": name, "precision": string(p), "query_prefix": "ask: ", "passage_prefix": "tell: ",
				}
				checkVectors(t, settings, path.Join("testdata/hub", path.Base(name), "prompted.json"))
			})
		}
	}
}

func TestByteLevelTokensEqualHuggingFace(t *testing.T) {
	tok := tokenizerOf(t, needHub(t, roBERTa))
	checkTokens(t, tok, "testdata/hub/roberta-base/tokens.json")
	checkPlanes(t, tok, "testdata/hub/roberta-base/planes.json")
}

func TestByteLevelTextIsCutAtAParagraph(t *testing.T) {
	needHub(t, roBERTa)
	paragraph := strings.TrimSpace(strings.Repeat("Check the valve and note it. ", 40))
	input := sdk.Input{Context: "Valves", Text: paragraph + "\n\n" + paragraph}
	got := embedOne(t, newWorker(), sdk.Settings{"model": roBERTa}, sdk.Passage, input)
	if len(got) != 2 || got[0].End != len(paragraph) || got[1].Start != len(paragraph)+2 {
		t.Errorf("got %d windows, and the first is %v", len(got), got[0].Range)
	}
}
