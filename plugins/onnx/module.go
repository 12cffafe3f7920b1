// Package onnx is the stock plugin that runs models on this machine, with a built-in encoder or with ONNX Runtime.
// docs/models.md describes it for users.
//
// To follow a model from its name to its vectors, read source.go (where its files come from), model_cache.go (how it is
// identified and loaded), preparer.go (how a download is polled) and then internal/sentence (how it is run). clip.go
// and labels.go are the two models for pictures.
package onnx

import (
	"github.com/anole/anole/plugins/onnx/internal/sentence"
	"github.com/anole/anole/sdk"
)

// Module returns the plugin. It reads and loads nothing until it is prepared.
func Module() sdk.Module {
	e := newEmbedder()
	r := newReranker()
	return sdk.Module{
		Name:    "onnx",
		Version: "1",
		// Batches share the cores, so more calls add no speed. These leave room
		// for a query and a Prepare beside an ingest.
		MaxCalls: 4,
		Embedders: []sdk.Embedder{{
			Info: sdk.Info{
				Name:        "onnx",
				Description: "Embeds text with a sentence model, on this machine.",
				Settings:    append(settingsOf(e.task), prefixSettings()...),
				Models:      knownModels(e.task),
				Prepare:     e.prepare,
			},
			Embed: e.embed,
		}, clipEmbedder()},
		Captioners: []sdk.Captioner{labelsCaptioner()},
		Rerankers: []sdk.Reranker{{
			Info: sdk.Info{
				Name:        "cross-encoder",
				Description: "Reads the query and each passage together with a model, on this machine.",
				Settings:    settingsOf(r.task),
				Models:      knownModels(r.task),
				Prepare:     r.prepare,
			},
			Rerank: r.rerank,
		}},
	}
}

func settingsOf(task sentence.Task) []sdk.Setting {
	return []sdk.Setting{{
		Name: "model",
		Type: sdk.String,
		Description: "The name of a " + string(task) + " on the Hugging Face hub, " +
			"or the absolute path of a folder with one.",
		Default:    defaultOf(task),
		NeedsTrust: true,
	}, {
		Name:        "precision",
		Type:        sdk.String,
		Description: "int8 is a quarter of the size and faster; full gives the model's exact results.",
		Default:     string(quantized),
		Choices:     []string{string(quantized), string(full)},
	}}
}
