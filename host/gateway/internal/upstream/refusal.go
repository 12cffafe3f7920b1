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
	// lostSession says that a new session would be let in.
	lostSession bool
}

func (r *refusal) Error() string {
	return strings.TrimSpace(fmt.Sprintf("it answered %d %s %s", r.status, http.StatusText(r.status), r.body))
}

// refusals makes errors of them. The library would hide their status, or take them for replies.
type refusals struct{}

func (refusals) RoundTrip(req *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(req)
	if err != nil || req.Method != http.MethodPost || response.StatusCode/100 != 4 {
		return response, err
	}
	body, _ := io.ReadAll(io.LimitReader(response.Body, 1<<20)) // as much as came
	_ = response.Body.Close()
	r := &refusal{status: response.StatusCode, body: fmt.Sprintf("%.200s", strings.Join(strings.Fields(string(body)), " "))}
	if r.status == http.StatusBadRequest || r.status == http.StatusNotFound {
		// The protocol asks for 404, but the reference server answers 400.
		r.lostSession = req.Header.Get(mcp.HeaderSessionID) != "" && (r.status == http.StatusNotFound || strings.Contains(strings.ToLower(r.body), "session"))
		if !r.lostSession && bytes.Contains(body, []byte(`"jsonrpc"`)) {
			response.Body = io.NopCloser(bytes.NewReader(body))
			return response, nil
		}
	}
	return nil, r
}

// sameOrigin keeps the server's keys from being sent anywhere else.
func sameOrigin(req *http.Request, via []*http.Request) error {
	if len(via) > 5 || req.URL.Host != via[0].URL.Host || req.URL.Scheme != via[0].URL.Scheme {
		return &refusal{status: req.Response.StatusCode, body: "to " + req.URL.Host + ", which is not followed"}
	}
	return nil
}
