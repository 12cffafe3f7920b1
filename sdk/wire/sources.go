package wire

import "github.com/anole/anole/sdk"

// A source that is waiting for URLs returns only its requests, in Fetch. The host fetches them, and sends the same
// item again with the responses.

// Listed is a source's result for one step of a listing.
type Listed struct {
	sdk.Listing
	Fetch []sdk.Request
	Err   error
}

// Content is a source's result for one item that it was to read.
type Content struct {
	Data  []byte
	Fetch []sdk.Request
	Err   error
}

type response struct {
	sdk.Response
	Body span `json:"body"`
}

func putResponse(w *writer, r sdk.Response) response { return response{r, w.bytes(r.Body)} }

func getResponse(r *reader, in response) sdk.Response {
	in.Response.Body = r.bytes(in.Body)
	return in.Response
}

func putWeb(w *writer, web *sdk.Web) []response {
	if web == nil {
		return nil
	}
	return each(w, web.Fetched, putResponse)
}

func getWeb(r *reader, fetched []response) *sdk.Web {
	return &sdk.Web{Fetched: each(r, fetched, getResponse)}
}

type listRequest struct {
	sdk.ListRequest
	Fetched []response `json:"fetched,omitempty"`
}

func putListRequest(w *writer, req sdk.ListRequest) listRequest {
	return listRequest{req, putWeb(w, req.Web)}
}

func getListRequest(r *reader, req listRequest) sdk.ListRequest {
	req.Web = getWeb(r, req.Fetched)
	return req.ListRequest
}

type listed struct {
	sdk.Listing
	Fetch []sdk.Request `json:"fetch,omitempty"`
	Error *sdk.Error    `json:"error,omitempty"`
}

func putListed(_ *writer, l Listed) listed { return listed{l.Listing, l.Fetch, toWire(l.Err)} }
func getListed(_ *reader, l listed) Listed { return Listed{l.Listing, l.Fetch, fromWire(l.Error)} }

type readRequest struct {
	sdk.ReadRequest
	Fetched []response `json:"fetched,omitempty"`
}

func putReadRequest(w *writer, req sdk.ReadRequest) readRequest {
	return readRequest{req, putWeb(w, req.Web)}
}

func getReadRequest(r *reader, req readRequest) sdk.ReadRequest {
	req.Web = getWeb(r, req.Fetched)
	return req.ReadRequest
}

type content struct {
	Data  span          `json:"data,omitzero"`
	Fetch []sdk.Request `json:"fetch,omitempty"`
	Error *sdk.Error    `json:"error,omitempty"`
}

func putContent(w *writer, c Content) content {
	return content{w.bytes(c.Data), c.Fetch, toWire(c.Err)}
}

func getContent(r *reader, c content) Content {
	return Content{r.bytes(c.Data), c.Fetch, fromWire(c.Error)}
}

func list(p sdk.Source, h Header, requests []sdk.ListRequest) ([]Listed, error) {
	out := make([]Listed, len(requests))
	for i, req := range requests {
		out[i].Listing, out[i].Err = p.List(h.Settings, req)
		if len(req.Web.Wanted) > 0 {
			out[i] = Listed{Fetch: req.Web.Wanted}
		}
	}
	return out, nil
}

func read(p sdk.Source, h Header, requests []sdk.ReadRequest) ([]Content, error) {
	out := make([]Content, len(requests))
	for i, req := range requests {
		out[i].Data, out[i].Err = p.Read(h.Settings, req)
		if len(req.Web.Wanted) > 0 {
			out[i] = Content{Fetch: req.Web.Wanted}
		}
	}
	return out, nil
}
