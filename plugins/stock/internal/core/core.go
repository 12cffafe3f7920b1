// Package core gathers the stock plugins that need nothing but bytes. They
// share one module, because each Go module carries a runtime of its own.
package core

import (
	"github.com/anole/anole/plugins/chunkers"
	"github.com/anole/anole/plugins/glossary"
	"github.com/anole/anole/plugins/hash"
	"github.com/anole/anole/plugins/redact"
	"github.com/anole/anole/plugins/rerankers"
	"github.com/anole/anole/plugins/text"
	"github.com/anole/anole/sdk"
)

// Module returns the module, for the Wasm guest and the process alike.
func Module() sdk.Module {
	return sdk.Module{
		Name:         "core",
		Version:      "1",
		Loaders:      []sdk.Loader{text.Loader()},
		Transformers: []sdk.Transformer{redact.Transformer()},
		Expanders:    []sdk.Expander{glossary.Expander()},
		Chunkers:     []sdk.Chunker{chunkers.Structure(), chunkers.Recursive(), chunkers.Words()},
		Embedders:    []sdk.Embedder{hash.Embedder()},
		Rerankers:    []sdk.Reranker{rerankers.Metadata(), rerankers.Hybrid(), rerankers.TextDerived()},
	}
}
