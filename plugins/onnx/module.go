// Package onnx is the stock plugin that runs models on this machine, with ONNX
// Runtime. docs/models.md describes it for users.
package onnx

import "github.com/anole/anole/sdk"

// Module returns the plugin. It reads and loads nothing until it is prepared.
func Module() sdk.Module {
	e := newEmbedder()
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
				Settings: []sdk.Setting{{
					Name:        "model",
					Type:        sdk.String,
					Description: "A model's name, or the absolute path of a folder with an ONNX sentence model.",
					Default:     defaultModel,
					NeedsTrust:  true,
				}, {
					Name:        "precision",
					Type:        sdk.String,
					Description: "int8 is a quarter of the size and faster; full gives the model's exact vectors.",
					Default:     string(quantized),
					Choices:     []string{string(quantized), string(full)},
				}},
				Models:  knownModels(),
				Prepare: e.prepare,
			},
			Embed: e.embed,
		}},
	}
}
