package web

import (
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/internal/httpd"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/filter"
	"github.com/anole/anole/sdk"
)

const (
	documentsPerPage = 60
	mostFailures     = 200
)

type (
	api    struct{ engine *host.Engine }
	fields = map[string]any
)

func number(r *http.Request, name string) int {
	n, _ := strconv.Atoi(r.URL.Query().Get(name)) // none is zero
	return n
}

func (a api) database(r *http.Request) (any, error) {
	stats, err := a.engine.Stats(r.Context())
	if err != nil {
		return nil, err
	}
	plugins, err := a.engine.Plugins(r.Context())
	return fields{"stats": stats, "plugins": plugins}, err
}

func (a api) failures(r *http.Request) (any, error) {
	return a.engine.Failures(r.Context(), mostFailures)
}

func (a api) documents(r *http.Request) (any, error) {
	q := r.URL.Query()
	return a.engine.List(r.Context(), host.ListRequest{Source: q.Get("source"), ContentType: q.Get("type"), Cursor: q.Get("cursor"), Limit: documentsPerPage})
}

// pieces cuts a text so that every second piece is one of the ranges. A browser does not count in bytes.
func pieces(text string, ranges ...sdk.Range) (all []string) {
	at := 0
	for _, r := range ranges {
		all, at = append(all, text[at:r.Start], text[r.Start:r.End]), r.End
	}
	return append(all, text[at:])
}

func (a api) document(r *http.Request) (any, error) {
	found, err := a.engine.Read(r.Context(), host.ReadRequest{Source: r.URL.Query().Get("id"), Chunk: new(number(r, "chunk")), Context: number(r, "context")})
	if err != nil {
		return nil, err
	}
	reply := struct {
		*host.ReadReply
		Pieces []string `json:"pieces"`
	}{found, pieces(found.Text, found.Passage)}
	found.Text = ""
	return reply, nil
}

// search takes a picture as its body.
func (a api) search(r *http.Request) (any, error) {
	q := r.URL.Query()
	req := host.SearchRequest{
		Query: q.Get("q"), Mode: q.Get("mode"), RerankStrategy: q.Get("reranker"), Source: q.Get("source"), ContentType: q.Get("type"),
		TopK: number(r, "limit"), Explain: true,
	}
	for text := range strings.SplitSeq(q.Get("where"), ",") {
		if text = strings.TrimSpace(text); text == "" {
			continue
		}
		condition, err := filter.Parse(text)
		if err != nil {
			return nil, err
		}
		req.Filters = append(req.Filters, condition)
	}
	if data, _ := io.ReadAll(r.Body); len(data) > 0 { // the listener has read it whole
		req.Image, req.ImageData = "the dropped file", data
	}
	found, err := a.engine.Search(r.Context(), req)
	if err != nil {
		return nil, err
	}
	type hit struct {
		host.Result
		Pieces []string `json:"pieces"`
	}
	hits := []hit{}
	for _, result := range found.Results {
		marked := pieces(result.Text, result.Matches...)
		result.Text = ""
		hits = append(hits, hit{result, marked})
	}
	return struct {
		*host.SearchReply
		Results []hit `json:"results"`
	}{found, hits}, nil
}

func (a api) picture(w http.ResponseWriter, r *http.Request) {
	found, err := a.engine.Read(r.Context(), host.ReadRequest{Source: r.URL.Query().Get("id"), Picture: true})
	// The bytes decide the type, and never as SVG or HTML: a database may be a stranger's.
	if err == nil && (found.Image == nil || !strings.HasPrefix(http.DetectContentType(found.Image.Data), "image/")) {
		err = fault.Fix(fault.New(fault.NotFound, "%s is not a picture", found.DocID), "Open it as a document.")
	}
	if err != nil {
		httpd.Fail(w, err)
		return
	}
	w.Header().Set("Content-Type", http.DetectContentType(found.Image.Data))
	w.Header().Set("Cache-Control", "private, max-age=3600") // the page puts the picture's hash in its URL
	_, _ = w.Write(found.Image.Data)                         // a client that has left needs no answer
}
