package mcp

import (
	"context"
	"encoding/base64"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/backend"
)

// pictureBudget is what pictures may take of a reply's megabyte, in base64. Its text
// can double when it is quoted.
const pictureBudget = 1_000_000 - 2*budget

func (s *server) imageTools() []tool {
	search := s.coreTools()[0]
	search.name, search.title = "multimodal_search", "Search with words or a picture"
	search.description = "As search, and can also find the pictures and passages that are like a given picture. Give query, image or both."
	search.params = append(slices.Clone(search.params), param{name: "image", kind: text, description: "The path of a picture under the server's roots"})
	search.params[0].required = false
	return []tool{search, {
		name: "ingest_image", title: "Index a picture", effect: refreshes, openWorld: true, call: s.ingestImage,
		description: "Index one picture from a path or a public URL. A text database becomes multimodal, and loses nothing.",
		params: []param{
			{name: "source", kind: text, required: true, description: "A path under the server's roots, or an http(s) URL"},
			{name: "title", kind: text, description: "Searched along with its caption"},
			{name: "metadata", kind: object, description: "Values to attach to it"},
			{name: "model", kind: text, description: "A stock CLIP model. Default: the database's"},
			{name: "rerank_strategy", kind: text, description: "The reranker for later searches"},
		},
	}}
}

func (s *server) ingestImage(ctx context.Context, a arguments) (any, error) {
	req := host.ImageRequest{Source: get[string](a, "source"), Title: get[string](a, "title"), Settings: settingsOf(a), AllowPrivateURLs: s.privateURLs}
	if metadata := get[map[string]any](a, "metadata"); len(metadata) > 0 {
		req.Metadata = metadata
	}
	reply, err := s.run(ctx, func(ctx context.Context) (*host.IngestReply, error) { return s.engine.IngestImage(ctx, req) })
	done, finished := reply.(*ingestReply)
	if !finished || err != nil {
		return reply, err
	}
	kind := "file"
	if backend.IsURL(req.Source) {
		kind = "url"
	}
	return struct {
		*ingestReply
		Source      string `json:"source"`
		SourceType  string `json:"source_type"`
		ContentType string `json:"content_type"`
	}{done, req.Source, kind, "image"}, nil
}

// illustrate adds the hits' pictures to a reply that has been cut to fit, as blocks or inside its text.
// It has no structured content then: clients would show that and drop the blocks, or get each picture twice.
func (s *server) illustrate(reply *host.SearchReply, fitted any) any {
	if !slices.ContainsFunc(reply.Results, func(r host.Result) bool { return r.Image != nil }) {
		return fitted
	}
	var blocks []mcp.Content
	room := pictureBudget
	for i := range reply.Results {
		r := &reply.Results[i]
		if r.Image == nil {
			continue
		}
		switch data := base64.StdEncoding.EncodeToString(r.Image.Data); {
		case len(data) > room:
			r.ImageError = "the reply has no room for this picture; search with its source to see it"
		case s.images == "base64":
			r.ImageData, r.ImageFormat, room = data, "base64", room-len(data)
		default:
			blocks, room = append(blocks, mcp.NewImageContent(data, r.Image.MediaType)), room-len(data)
		}
	}
	if _, wasCut := fitted.(searchReply); !wasCut {
		fitted = reply
	}
	return &mcp.CallToolResult{Content: append([]mcp.Content{mcp.NewTextContent(string(encode(fitted)))}, blocks...)}
}
