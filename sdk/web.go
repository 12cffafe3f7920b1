package sdk

import (
	"errors"
	"maps"
)

// Web is how a source fetches URLs. The host does the fetching, only from the origin in the user's address,
// and adds the user's token itself.
//
// A plugin cannot wait for the host. So a fetch that has no response yet returns [ErrPending]. Return that like
// any other error: the host then fetches the URL and repeats the call, in which the same fetch succeeds.
type Web struct {
	// Fetched has the responses so far. A test fills it in.
	Fetched []Response
	// Wanted collects the requests that had no response.
	Wanted []Request
}

// ErrPending says that the host has yet to fetch a URL.
var ErrPending = errors.New("the host has yet to fetch the URL")

// Request is an HTTP GET.
type Request struct {
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers,omitempty"`
	// Delay asks the host to let this many seconds pass since its last request, up to 30.
	Delay float64 `json:"delay,omitempty"`
}

// Response is the answer to a request, after any redirects.
type Response struct {
	Request Request `json:"request"`
	// URL is where the redirects ended, or where one would have left the origin.
	URL    string `json:"url,omitempty"`
	Status int    `json:"status,omitempty"`
	// Headers have their names in lower case.
	Headers map[string]string `json:"headers,omitempty"`
	Body    []byte            `json:"-"`
	// Error says why there is no response: [Unsupported] if the URL or a redirect leaves the origin,
	// [TooLarge] for the body, and otherwise [Failed].
	Error *Error `json:"error,omitempty"`
}

// Get returns the body at a URL. Any status but 200 is an error.
func (w *Web) Get(url string) ([]byte, error) {
	response, err := w.Fetch(Request{URL: url})
	if err == nil && response.Status != 200 {
		return nil, Errorf(Failed, "%s answered with the status %d", url, response.Status)
	}
	return response.Body, err
}

// Fetch returns the response to a request, whatever its status.
func (w *Web) Fetch(request Request) (Response, error) {
	for _, response := range w.Fetched {
		if response.Request.URL != request.URL || !maps.Equal(response.Request.Headers, request.Headers) {
			continue
		}
		if response.Error != nil {
			return response, response.Error
		}
		return response, nil
	}
	w.Wanted = append(w.Wanted, request)
	return Response{}, ErrPending
}
