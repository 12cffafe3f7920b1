package onnx

import (
	"slices"
	"strings"

	"github.com/anole/anole/plugins/onnx/internal/hub"
	"github.com/anole/anole/plugins/onnx/internal/sentence"
	"github.com/anole/anole/sdk"
)

const defaultModel = "sentence-transformers/all-MiniLM-L6-v2"

// precision is how a graph stores its weights.
type precision string

const (
	quantized precision = "int8"
	full      precision = "full"
)

// stockModel is a model that is offered by name, pinned to the byte.
type stockModel struct {
	sdk.KnownModel
	graphs    map[precision]hub.File
	tokenizer hub.File
	recipe    sentence.Recipe
}

func catalog() []stockModel {
	miniLM := func(name, sha256 string, size int64) hub.File {
		return hub.File{
			Repo: "Xenova/all-MiniLM-L6-v2", Commit: "751bff37182d3f1213fa05d7196b954e230abad9",
			Name: name, SHA256: sha256, Size: size,
		}
	}
	return []stockModel{{
		KnownModel: sdk.KnownModel{
			Name:        defaultModel,
			Aliases:     []string{"all-MiniLM-L6-v2", "Xenova/all-MiniLM-L6-v2"},
			Description: "English; small and fast",
			Dimensions:  384,
		},
		graphs: map[precision]hub.File{
			quantized: miniLM("onnx/model_quantized.onnx", "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1", 22972370),
			full:      miniLM("onnx/model.onnx", "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e", 90387606),
		},
		tokenizer: miniLM("tokenizer.json", "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0", 711661),
		// From the original repository; the export leaves both out.
		recipe: sentence.Recipe{Window: 256, Pooling: sentence.Mean},
	}}
}

func knownModels() []sdk.KnownModel {
	var models []sdk.KnownModel
	for _, m := range catalog() {
		m.Bytes = m.graphs[quantized].Size + m.tokenizer.Size
		models = append(models, m.KnownModel)
	}
	return models
}

// isCalled ignores case, as the hub does.
func (m stockModel) isCalled(name string) bool {
	same := func(s string) bool { return strings.EqualFold(s, name) }
	return same(m.Name) || slices.ContainsFunc(m.Aliases, same)
}
