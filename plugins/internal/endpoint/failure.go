package endpoint

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"strings"

	"github.com/anole/anole/sdk"
)

var (
	// ErrRefused means that the server rejected something in the request.
	ErrRefused = errors.New("the server refused it")
	// ErrTooLong means that the server rejected a text for its length.
	ErrTooLong = errors.New("the server found it too long")

	tooLong = regexp.MustCompile(
		`(?i)too (large|long)|larger than|context (length|size|window)|maximum .*tokens|less than \d+ tokens`)
	noPictures = regexp.MustCompile(`(?i)image input is not supported|not support (image|vision|multimodal)`)
)

// IsRefusal reports whether other input might succeed where this failed.
func IsRefusal(err error) bool { return errors.Is(err, ErrRefused) || errors.Is(err, ErrTooLong) }

// noAnswer explains a request that got no whole reply.
func (c *Client) noAnswer(err error) error {
	operation, isNetwork := errors.AsType[*net.OpError](err)
	isDown := isNetwork && operation.Op == "dial"
	_, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case isDown && !c.wasReached, errors.Is(err, http.ErrSchemeMismatch):
		// Nobody should wait for a server that is not running. One that was there a moment ago may be restarting.
		return outagef("cannot reach %s: %v; start the server, or correct %s.url", &c.URL, err, c.api.Section)
	case isUntrusted:
		return outagef("cannot reach %s: %v; have this machine trust its certificate", &c.URL, err)
	case errors.Is(err, context.DeadlineExceeded):
		return outagef("%s did not answer within %v; check the server", &c.URL, c.Timeouts.Answer)
	}
	c.wasReached = true
	cause := fmt.Sprintf("the connection to %s failed: %s", &c.URL, c.Excerpt(err.Error()))
	return &transient{cause: cause, mayBeInput: !isDown}
}

// An outage is a failure to get any answer. It is not retried, but the server may be back for a later call.
type outage struct{ error }

func (o outage) Unwrap() error { return o.error }

func outagef(format string, args ...any) error {
	return outage{sdk.Errorf(sdk.Unavailable, format, args...)}
}

// failure explains a status other than OK.
func (c *Client) failure(response *http.Response, body []byte) error {
	message := messageOf(body)
	cause := strings.TrimSuffix(fmt.Sprintf("%s answered %s: %s", &c.URL, response.Status, c.Excerpt(message)), ": ")
	wait := askedWait(response.Header, message)
	status := response.StatusCode
	switch {
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return sdk.Errorf(sdk.Unavailable, "%s; set %s to a key that it accepts", cause, c.api.KeyVariable)
	case status == http.StatusPaymentRequired, strings.Contains(string(body), `"insufficient_quota"`):
		// OpenAI reports an empty account with the status of a rate limit, but waiting does not help.
		return sdk.Errorf(sdk.Unavailable, "%s; add credit to the account", cause)
	case status == http.StatusTooManyRequests:
		return &transient{cause: cause, wait: wait, isLimit: true}
	case status == http.StatusServiceUnavailable, status == http.StatusRequestTimeout:
		return &transient{cause: cause, wait: wait}
	case noPictures.MatchString(message):
		return sdk.Errorf(sdk.InvalidSettings, "%s; choose a model that takes pictures", cause)
	case status == http.StatusRequestEntityTooLarge, tooLong.MatchString(message):
		// The message decides, whatever the status, because llama.cpp reports a long text with a 500.
		return fmt.Errorf("%w: %s", ErrTooLong, cause)
	case status == http.StatusBadRequest, status == http.StatusUnprocessableEntity:
		return fmt.Errorf("%w: %s", ErrRefused, cause)
	case status < http.StatusInternalServerError, status == http.StatusNotImplemented:
		return sdk.Errorf(sdk.InvalidSettings, "%s; check the url, the model's name, and that the server offers %s",
			cause, c.api.Path)
	}
	return &transient{cause: cause, wait: wait, mayBeInput: wait == 0}
}

// messageOf extracts the message from an error's JSON body. A body of an unknown shape is returned as it is.
func messageOf(body []byte) string {
	var nested struct{ Error struct{ Message string } }
	var flat struct{ Error, Message, Detail string }
	// Fields of another type are skipped, and the rest are still filled in.
	_ = json.Unmarshal(body, &nested)
	_ = json.Unmarshal(body, &flat)
	return cmp.Or(nested.Error.Message, flat.Message, flat.Error, flat.Detail, string(body))
}

// Unexpected returns the error for a reply that is not what the API gives.
func (c *Client) Unexpected(format string, args ...any) error {
	return sdk.Errorf(sdk.Unavailable, "%s answered with %s: check that %s.url names a server that offers %s",
		&c.URL, fmt.Sprintf(format, args...), c.api.Section, c.api.Path)
}

// Excerpt shortens a server's message. It also removes the API key, as the message is stored with a failed file.
func (c *Client) Excerpt(text string) string {
	if c.key != "" {
		text = strings.ReplaceAll(text, c.key, "[key]")
	}
	const maxBytesRead = 4096
	words := strings.Fields(text[:min(len(text), maxBytesRead)])
	return fmt.Sprintf("%.300s", strings.Join(words, " "))
}
