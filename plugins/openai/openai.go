// Package openai is the stock embedder and captioner for any server with OpenAI's API, such as Ollama or llama.cpp.
// embed.go and caption.go have the two plugins, and model.go checks which embedding model a server really runs.
// docs/models.md describes them for users.
package openai

import (
	"cmp"
	"os"
	"strings"

	"github.com/anole/anole/plugins/internal/endpoint"
	"github.com/anole/anole/sdk"
)

const (
	keyVariable = "OPENAI_API_KEY"
	urlVariable = "OPENAI_BASE_URL"
	exampleURL  = "http://localhost:11434/v1"
)

var (
	urlSetting = sdk.Setting{
		Name: "url", Type: sdk.String, NeedsTrust: true,
		Description: "The API's base, such as " + exampleURL + ". Without it, $" + urlVariable + ".",
	}
	// The model setting needs trust too. Otherwise a stranger's database could set it alone, and send text to the
	// server and with the key in this user's environment.
	modelSetting = sdk.Setting{
		Name: "model", Type: sdk.String, NeedsTrust: true, Description: "The model's name on that server.",
	}
)

// Env names the environment variables that the plugins read, besides those that start with ANOLE_.
func Env() []string { return []string{keyVariable, urlVariable} }

// Module returns the plugins. They contact nobody until they are used.
func Module() sdk.Module {
	return sdk.Module{
		Name: "openai", Version: "1", MaxCalls: 4,
		Captioners: []sdk.Captioner{captioner()},
		Embedders:  []sdk.Embedder{embedder()},
	}
}

func embedder() sdk.Embedder {
	mc := new(modelCache)
	settings := []sdk.Setting{
		urlSetting,
		modelSetting,
		{
			Name: "dimensions", Type: sdk.Integer, Range: []float64{1, 65536},
			Description: "Ask a model that can shorten its vectors for so many.",
		},
		{
			Name: "batch", Type: sdk.Integer, Default: 32, Range: []float64{1, 2048},
			Description: "The most texts in a request.",
		},
		{
			Name: "window", Type: sdk.Integer, Default: 1500, Range: []float64{endpoint.MinPiece, 1 << 20},
			Description: "The most bytes of text for one vector.",
		},
		{Name: "query_prefix", Type: sdk.String, Description: "What the model expects before a query."},
		{Name: "passage_prefix", Type: sdk.String, Description: "What the model expects before a passage."},
	}
	return sdk.Embedder{
		Info: sdk.Info{
			Name:        "openai",
			Description: "Sends text to a server with OpenAI's embeddings API, such as Ollama or llama.cpp.",
			Settings:    settings,
			Prepare:     mc.prepare,
		},
		Seconds: endpoint.CallSeconds,
		Embed:   mc.embed,
	}
}

// connect returns a client for one path of the server that a section's settings name.
func connect(section, path string, settings sdk.Settings) (*endpoint.Client, error) {
	base := cmp.Or(settings.String("url"), os.Getenv(urlVariable))
	if base == "" || settings.String("model") == "" {
		return nil, sdk.Errorf(sdk.InvalidSettings,
			"it needs a server and a model: anole config set %[1]s.plugin=openai %[1]s.url=%[2]s %[1]s.model=NAME",
			section, exampleURL)
	}
	api := endpoint.API{Section: section, Path: path, KeyVariable: keyVariable, Example: exampleURL}
	// A url that ends in /embeddings is reduced to its base, so that the same url also serves the captioner.
	base = strings.TrimSuffix(strings.TrimRight(base, "/"), embeddingsPath)
	return endpoint.New(api, base, endpoint.Ingest)
}
