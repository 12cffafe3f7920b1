package onnx

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/anole/anole/plugins/onnx/internal/digest"
	"github.com/anole/anole/plugins/onnx/internal/tokenizer"
	"github.com/anole/anole/sdk"
)

// The expected values in this file come from testdata/reference.py.

func realTokenizer(t testing.TB) tokenizer.Tokenizer {
	t.Helper()
	data, err := os.ReadFile(needModel(t, quantized).Tokenizer)
	check(t, err)
	tok, err := tokenizer.Parse(data, false)
	check(t, err)
	return tok
}

func idsAndStarts(tokens []tokenizer.Token) (ids, starts []int) {
	for _, token := range tokens {
		ids, starts = append(ids, int(token.ID)), append(starts, token.Start)
	}
	return ids, starts
}

func TestTokensEqualHuggingFace(t *testing.T) {
	tok := realTokenizer(t)
	for _, want := range fixture[struct {
		Text        string
		IDs, Starts []int
	}](t, "tokens.json") {
		ids, starts := idsAndStarts(tok.Tokens(want.Text))
		if !slices.Equal(ids, want.IDs) || !slices.Equal(starts, want.Starts) {
			t.Errorf("%q\n got %v at %v\nwant %v at %v", want.Text, ids, starts, want.IDs, want.Starts)
		}
	}
}

func TestCodePointsEqualHuggingFace(t *testing.T) {
	tok := realTokenizer(t)
	for _, want := range fixture[struct {
		Plane  rune
		SHA256 string
	}](t, "planes.json") {
		var text strings.Builder
		for r := want.Plane << 16; r < (want.Plane+1)<<16; r++ {
			if utf8.ValidRune(r) {
				text.WriteString("a" + string(r) + "b ")
			}
		}
		ids, _ := idsAndStarts(tok.Tokens(text.String()))
		if digest.Bytes([]byte(strings.Trim(fmt.Sprint(ids), "[]"))) != want.SHA256 {
			t.Errorf("plane %d has other ids; if Go has a newer Unicode, extend the tables in classes.go", want.Plane)
		}
	}
}

func TestVectorsMatchSentenceTransformers(t *testing.T) {
	for p, least := range map[precision]float64{full: 0.999, quantized: 0.98} {
		t.Run(string(p), func(t *testing.T) {
			needModel(t, p)
			for _, want := range fixture[reference](t, "vectors.json") {
				if want.Case != "stock" {
					continue
				}
				floor := least
				if p == quantized && strings.HasPrefix(want.Text, "비밀번호") {
					// The published file gives 0.972 here, under Python's runtime too.
					floor = 0.96
				}
				windows := embedOne(t, shared, sdk.Settings{"precision": string(p)}, sdk.Passage, sdk.Input{Text: want.Text})
				got := cosine(windows[0].Vector, want.Vector)
				t.Logf("cosine %.5f for %.30q", got, want.Text)
				if len(windows) != 1 || !(got >= floor) {
					t.Errorf("%q: %d windows and cosine %.4f, want one and %v", want.Text, len(windows), got, floor)
				}
			}
		})
	}
}

func TestFolderRecipesMatchSentenceTransformers(t *testing.T) {
	spec := needModel(t, full)
	const prompts = `{"prompts": {"query": "query: ", "document": "passage: "}}`
	recipes := map[string]map[string]string{
		"cls":               {"1_Pooling/config.json": `{"pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false}`},
		"max":               {"pool/config.json": `{"pooling_mode": "max"}`, "modules.json": `[{"type": "st.Pooling", "path": "pool"}]`},
		"prompt":            {"config_sentence_transformers.json": prompts},
		"prompt not pooled": {"config_sentence_transformers.json": prompts, "1_Pooling/config.json": `{"include_prompt": false}`},
	}
	for _, want := range fixture[reference](t, "vectors.json") {
		if want.Case == "stock" {
			continue
		}
		files := recipes[want.Case]
		files["onnx/model.onnx"], files["tokenizer.json"] = spec.Graph, spec.Tokenizer
		windows := embedOne(t, fresh(), sdk.Settings{"model": folder(t, files)}, sdk.Query, sdk.Input{Text: want.Text})
		if got := cosine(windows[0].Vector, want.Vector); !(got >= 0.9999) {
			t.Errorf("%s: cosine %.5f", want.Case, got)
		}
	}
}
