//go:build cgo

package onnx

import (
	"maps"
	"slices"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/plugins/onnx/internal/sentence"
	"github.com/anole/anole/sdk"
)

// exportMirror offers a model whose weights we cannot run, with an export that keeps its own in a file beside it.
func exportMirror(t *testing.T, changes map[string]string) *mirror {
	needRuntime(t)
	files := map[string]string{
		"config.json":                       `{"model_type": "novel"}`,
		"tokenizer.json":                    "",
		"tokenizer_config.json":             "",
		"vocab.txt":                         "[UNK]\n[CLS]\n[SEP]\neast\nnorth\n",
		"1_Pooling/config.json":             `{"pooling_mode_max_tokens": true}`,
		"config_sentence_transformers.json": `{"prompts": {"query": "north "}}`,
		"onnx/model.onnx":                   tinyGraph("input_ids", "hidden"),
		"onnx/weights.bin":                  zero + zero + one + zero + zero + zero + one + zero + zero + one,
	}
	maps.Copy(files, changes)
	return newMirror(t, files)
}

func TestARepositorysExportRunsWithItsPoolingAndPrompts(t *testing.T) {
	m := exportMirror(t, nil)
	e := newWorker()
	_, _, err := fetch(e, mirrorSettings)
	testenv.Must(t, err)
	passage := embedOne(t, e, mirrorSettings, sdk.Passage, sdk.Input{Text: "east east"})[0].Vector
	query := embedOne(t, e, mirrorSettings, sdk.Query, sdk.Input{Text: "east east"})[0].Vector
	if !slices.Equal(passage, []float32{1, 0}) || !(cosine(query, []float32{1, 1}) > 0.99999) {
		t.Errorf("the passage is %v and the query %v", passage, query)
	}
	if m.downloads.Load() != 0 {
		t.Errorf("%s was fetched too", sentence.WeightsFile)
	}
}

// large makes a graph longer than the part that is read to judge it, with a comment before everything else.
func large(graph string) string {
	const docString = 6
	comment := protowire.AppendTag(nil, docString, protowire.BytesType)
	return string(protowire.AppendBytes(comment, make([]byte, graphTail))) + graph
}

func TestAnUnusableExportIsRefusedBeforeItIsFetched(t *testing.T) {
	for words, changes := range map[string]map[string]string{
		"task_id":   {"onnx/model.onnx": large(tinyGraph("task_id", "hidden"))},
		"reranker":  {"onnx/model.onnx": large(tinyGraph("input_ids", "logits"))},
		"lasttoken": {"1_Pooling/config.json": `{"pooling_mode_lasttoken": true}`},
		"WordLevel": {"tokenizer.json": `{"model": {"type": "WordLevel"}}`},
	} {
		t.Run(words, func(t *testing.T) {
			m := exportMirror(t, changes)
			_, _, err := fetch(newWorker(), mirrorSettings)
			wantError(t, err, sdk.InvalidSettings, words)
			wantError(t, err, sdk.InvalidSettings, "the openai embedder")
			if m.largeGraphs.Load() != 0 {
				t.Error("the graph or its weights were fetched")
			}
		})
	}
}
