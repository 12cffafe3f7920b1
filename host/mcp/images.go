package mcp

import (
	"context"
	"encoding/base64"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/internal/rpc"
	"github.com/anole/anole/host/mcp/internal/fit"
	"github.com/anole/anole/internal/backend"
)

// maxResult is the most bytes that Claude Desktop takes in a result, its pictures included.
const maxResult = 1_000_000

func (s *server) imageTools() []rpc.Tool {
	search := s.searchTool()
	search.Name = "multimodal_search"
	search.Title = "Search with words or a picture"
	search.Description = "As search, with all its arguments, and also finds what is like a picture. " +
		"Give query, image or both."
	for i, p := range search.Params {
		search.Params[i].Hidden = !slices.Contains([]string{"query", "top_k", "database"}, p.Name)
	}
	image := rpc.Param{Name: "image", Kind: rpc.Text, Description: "The path of a picture under the server's roots"}
	search.Params = append(search.Params, image)
	return []rpc.Tool{search, {
		Name: "ingest_image", Title: "Index a picture", Effect: rpc.Destroys, OpenWorld: true, Call: s.ingestImage,
		Description: "Index one picture from a path or a public URL. " +
			"A text database becomes multimodal, and loses nothing.",
		Params: []rpc.Param{
			{
				Name: "source", Kind: rpc.Text, Required: true,
				Description: "A path under the server's roots, or an http(s) URL",
			},
			{Name: "title", Kind: rpc.Text, Description: "Searched along with its caption"},
			{Name: "metadata", Kind: rpc.Object, Description: "Values to attach to it"},
			{Name: "model", Kind: rpc.Text, Description: "A stock CLIP model. Default: the database's"},
			storedRerankerParam,
		},
	}}
}

func (s *server) ingestImage(ctx context.Context, a rpc.Arguments) (any, error) {
	req := host.ImageRequest{
		Source:           a.Text("source"),
		Title:            a.Text("title"),
		Metadata:         rpc.Table(a, "metadata"),
		Settings:         settingsOf(a),
		AllowPrivateURLs: s.opts.AllowPrivateURLs,
	}
	reply, err := s.run(ctx, func(ctx context.Context) (*host.IngestReply, error) {
		return s.engine.IngestImage(ctx, req)
	})
	done, finished := reply.(*fit.IngestReply)
	if !finished || err != nil {
		return reply, err
	}
	kind := "file"
	if backend.IsURL(req.Source) {
		kind = "url"
	}
	return struct {
		*fit.IngestReply
		Source      string `json:"source"`
		SourceType  string `json:"source_type"`
		ContentType string `json:"content_type"`
	}{done, req.Source, kind, "image"}, nil
}

// withPictures adds the hits' pictures to a reply that has been cut to fit, as blocks or inside its text. Such a reply
// has no structured content, because clients would show that and drop the blocks, or get each picture twice.
func (s *server) withPictures(reply *host.SearchReply, fitted any, budget int) any {
	if !slices.ContainsFunc(reply.Results, func(r host.Result) bool { return r.Image != nil }) {
		return fitted
	}
	var blocks []mcp.Content
	// The text may double in size when it is quoted as a JSON string.
	room := maxResult - 2*budget
	for i := range reply.Results {
		r := &reply.Results[i]
		if r.Image == nil {
			continue
		}
		data := base64.StdEncoding.EncodeToString(r.Image.Data)
		if len(data) > room {
			r.ImageError = "the reply has no room for this picture; search with its source to see it"
			continue
		}
		room -= len(data)
		// A client that takes little text would cut a picture inside it, and the hits along with it.
		if s.opts.Images == "base64" && budget >= rpc.UsualBudget {
			r.ImageData = data
			r.ImageFormat = "base64"
		} else {
			blocks = append(blocks, mcp.NewImageContent(data, r.Image.MediaType))
		}
	}

	// A reply that needed no cutting was encoded before the pictures were put into it, so it is encoded again.
	if _, wasCut := fitted.(fit.SearchReply); !wasCut {
		fitted = reply
	}
	text := mcp.NewTextContent(string(rpc.Encode(fitted)))
	return &mcp.CallToolResult{Content: append([]mcp.Content{text}, blocks...)}
}
