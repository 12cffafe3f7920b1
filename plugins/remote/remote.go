// Package remote is the stock reranker for a server with the rerank API that llama.cpp, vLLM, Jina and Cohere share.
// docs/models.md describes it for users.
package remote

import (
	"github.com/anole/anole/plugins/internal/endpoint"
	"github.com/anole/anole/sdk"
)

// The key is not the embedder's, because the two servers often belong to different companies.
var api = endpoint.API{
	Section: "reranker", Path: "/rerank", KeyVariable: "RERANK_API_KEY", Example: "http://localhost:8080/v1",
}

// Env names the environment variables that the plugin reads, besides those that start with ANOLE_.
func Env() []string { return []string{api.KeyVariable} }

// Module returns the plugin. It contacts nobody until a search uses it.
func Module() sdk.Module {
	settings := []sdk.Setting{
		{Name: "url", Type: sdk.String, NeedsTrust: true, Description: "The API's base, such as " + api.Example + "."},
		{
			Name: "model", Type: sdk.String, NeedsTrust: true,
			Description: "The model's name on that server. One that serves a single model needs none.",
		},
	}
	return sdk.Module{
		Name: "remote", Version: "1", MaxCalls: 4,
		Rerankers: []sdk.Reranker{{
			Info: sdk.Info{
				Name:        "remote",
				Description: "Sends the query and the hits to a reranking server: llama.cpp, vLLM, Jina or Cohere.",
				Settings:    settings,
			},
			Rerank: rerank,
		}},
	}
}

func connect(settings sdk.Settings) (*endpoint.Client, error) {
	base := settings.String("url")
	if base == "" {
		return nil, sdk.Errorf(sdk.InvalidSettings,
			"it needs a server: anole config set reranker.plugin=remote reranker.url=%s", api.Example)
	}
	timeouts := endpoint.Search
	// The host has its own deadline for reranking, which the user can set, so the client must not give up first.
	timeouts.Answer = endpoint.Ingest.Answer
	return endpoint.New(api, base, timeouts)
}
