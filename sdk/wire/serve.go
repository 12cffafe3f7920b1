package wire

import (
	"fmt"
	"slices"

	"github.com/anole/anole/sdk"
)

// Serve answers one call to a module. Every failure becomes a reply, except a
// panic: that ends the worker, and the host shows its trace and starts another.
func Serve(m *sdk.Module, export string, message []byte) []byte {
	out, err := dispatch(m, export, message)
	if err != nil {
		out, _ = new(writer).message(reply[struct{}]{Error: toWire(err)}) // An error always encodes.
	}
	return out
}

func dispatch(m *sdk.Module, export string, message []byte) ([]byte, error) {
	switch export {
	case ExportDescribe:
		return new(writer).message(description{sdk.Contract, *m})
	case ExportPrepare:
		return prepare(m, message)
	case ExportLoad:
		return serve(m, sdk.KindLoader, m.Loaders, Load, message, load)
	case ExportChunk:
		return serve(m, sdk.KindChunker, m.Chunkers, Chunk, message, chunk)
	case ExportEmbed:
		return serve(m, sdk.KindEmbedder, m.Embedders, Embed, message, embed)
	case ExportRerank:
		return serve(m, sdk.KindReranker, m.Rerankers, Rerank, message, rerank)
	case ExportCaption:
		return serve(m, sdk.KindCaptioner, m.Captioners, Caption, message, captionImages)
	case ExportList:
		return serve(m, sdk.KindSource, m.Sources, List, message, list)
	case ExportRead:
		return serve(m, sdk.KindSource, m.Sources, Read, message, read)
	case ExportTransform:
		return serve(m, sdk.KindTransformer, m.Transformers, Transform, message, transform)
	case ExportExpand:
		return serve(m, sdk.KindExpander, m.Expanders, Expand, message, expand)
	}
	return nil, fmt.Errorf("the module has no export %q", export)
}

// find returns the position of a plugin among those of its kind.
func find(m *sdk.Module, kind sdk.Kind, name string) (int, error) {
	i := slices.IndexFunc(m.Plugins(kind), func(p sdk.Info) bool { return p.Name == name })
	if i < 0 {
		return 0, fmt.Errorf("module %s offers no %s named %q", m.Name, kind, name)
	}
	return i, nil
}

func serve[P, In, Out any](m *sdk.Module, kind sdk.Kind, plugins []P, b Batch[In, Out], message []byte,
	run func(P, Header, []In) ([]Out, error),
) ([]byte, error) {
	return b.serve(message, func(h Header, items []In) ([]Out, error) {
		i, err := find(m, kind, h.Plugin)
		if err != nil {
			return nil, err
		}
		return run(plugins[i], h, items)
	})
}

func prepare(m *sdk.Module, message []byte) ([]byte, error) {
	var h Header
	if _, err := open(message, &h); err != nil {
		return nil, err
	}
	i, err := find(m, h.Kind, h.Plugin)
	if err != nil {
		return nil, err
	}
	plugin := m.Plugins(h.Kind)[i]
	if plugin.Prepare == nil {
		return new(writer).message(status{})
	}
	prepared, err := plugin.Prepare(h.Settings, h.Goal)
	if err != nil {
		return nil, err
	}
	return new(writer).message(status{Status: prepared})
}

func load(p sdk.Loader, h Header, files []sdk.File) ([]Loaded, error) {
	out := make([]Loaded, len(files))
	for i, f := range files {
		out[i].Documents, out[i].Err = p.Load(h.Settings, f)
	}
	return out, nil
}

func chunk(p sdk.Chunker, h Header, docs []sdk.Document) ([]Chunked, error) {
	out := make([]Chunked, len(docs))
	for i, d := range docs {
		out[i].Ranges, out[i].Err = p.Chunk(h.Settings, d)
	}
	return out, nil
}

func embed(p sdk.Embedder, h Header, inputs []sdk.Input) ([]sdk.Embedding, error) {
	return p.Embed(h.Settings, h.Purpose, inputs)
}

func rerank(p sdk.Reranker, h Header, candidates []sdk.Candidate) ([]sdk.Score, error) {
	if h.Search == nil {
		return nil, fmt.Errorf(`the request to %s has no "search"`, p.Name)
	}
	return p.Rerank(h.Settings, *h.Search, candidates)
}

func captionImages(p sdk.Captioner, h Header, images []sdk.Image) ([]sdk.Caption, error) {
	return p.Caption(h.Settings, images)
}

func transform(p sdk.Transformer, h Header, docs []sdk.Document) ([]Transformed, error) {
	out := make([]Transformed, len(docs))
	for i, d := range docs {
		out[i].Change, out[i].Err = p.Transform(h.Settings, d)
	}
	return out, nil
}

func expand(p sdk.Expander, h Header, queries []string) ([]Expanded, error) {
	out := make([]Expanded, len(queries))
	for i, text := range queries {
		out[i].Alternatives, out[i].Err = p.Expand(h.Settings, text)
	}
	return out, nil
}
