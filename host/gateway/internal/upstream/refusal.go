package upstream

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
)

// refusal is an HTTP answer that turns a request away before any tool sees it.
type refusal struct {
	status int
	body   string
	// lostSession is set if the server has forgotten the session, so that a new session would be accepted.
	lostSession bool
}

func (r *refusal) Error() string {
	return strings.TrimSpace(fmt.Sprintf("it answered %d %s %s", r.status, http.StatusText(r.status), r.body))
}

// refusalTransport turns a status 4xx for a POST into a [refusal]. The library would hide the status, or take the body
// for a reply.
type refusalTransport struct{}

func (refusalTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(req)
	if err != nil || req.Method != http.MethodPost || response.StatusCode/100 != 4 {
		return response, err
	}
	const maxBody = 1 << 20
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxBody)) // A part of the body will do.
	_ = response.Body.Close()
	oneLine := strings.Join(strings.Fields(string(body)), " ")
	r := &refusal{status: response.StatusCode, body: fmt.Sprintf("%.200s", oneLine)}
	if r.status != http.StatusBadRequest && r.status != http.StatusNotFound {
		return nil, r
	}

	// For an unknown session the protocol asks for 404, but the reference server answers 400.
	isAboutSession := r.status == http.StatusNotFound || strings.Contains(strings.ToLower(r.body), "session")
	r.lostSession = isAboutSession && req.Header.Get(mcp.HeaderSessionID) != ""
	if !r.lostSession && bytes.Contains(body, []byte(`"jsonrpc"`)) {
		// It is a JSON-RPC error, which the library can pass on.
		response.Body = io.NopCloser(bytes.NewReader(body))
		return response, nil
	}
	return nil, r
}

// sameOrigin follows only redirects within the server's origin, so that its keys are not sent anywhere else.
func sameOrigin(req *http.Request, via []*http.Request) error {
	const maxRedirects = 5
	if len(via) > maxRedirects || req.URL.Host != via[0].URL.Host || req.URL.Scheme != via[0].URL.Scheme {
		return &refusal{status: req.Response.StatusCode, body: "to " + req.URL.Host + ", which is not followed"}
	}
	return nil
}
