package openai

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/anole/anole/sdk"
)

const (
	maxTries   = 5
	firstPause = 250 * time.Millisecond
	// maxWait is the most that one call spends between tries. It is under the
	// shortest time that the host gives a call by default.
	maxWait = 25 * time.Second
)

var (
	// errRefused is the fault of some text in the request, and errTooLong one that cutting it mends.
	errRefused = errors.New("the server refused the text")
	errTooLong = errors.New("the server found the text too long")

	tooLong = regexp.MustCompile(`(?i)too (large|long)|larger than|context (length|size|window)|maximum .*tokens|less than \d+ tokens`)
)

func isRefusal(err error) bool { return errors.Is(err, errRefused) || errors.Is(err, errTooLong) }

// passing is a failure that another try may not meet.
type passing struct {
	cause string
	// after is how long the server asked us to wait, or zero.
	after time.Duration
}

func (p *passing) Error() string { return p.cause }

// pause waits for the next try, or returns the error to give up with.
func (c *client) pause(err error, try int) error {
	p, ok := errors.AsType[*passing](err)
	if !ok {
		return err
	}
	wait := cmp.Or(p.after, firstPause<<(try-1))
	switch {
	case try == maxTries:
		return sdk.Errorf(sdk.Unavailable, "%v, %d times in a row", p, try)
	case c.waited+wait > maxWait, !c.deadline.IsZero() && time.Until(c.deadline) < wait:
		return sdk.Errorf(sdk.Unavailable, "%v: try again in %v", p, wait.Round(time.Second))
	}
	c.waited += wait
	time.Sleep(wait)
	return nil
}

func (c *client) unreachable(err error) error {
	// A search should not wait for a server that is not running.
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" || errors.Is(err, context.DeadlineExceeded) {
		return sdk.Errorf(sdk.Unavailable, "cannot reach %s: %v; start the server, or correct embedder.url", c.url, err)
	}
	return &passing{cause: fmt.Sprintf("the connection to %s failed: %s", c.url, c.excerpt(err.Error()))}
}

// failure explains a status other than OK.
func (c *client) failure(resp *http.Response, body []byte) error {
	var reply struct{ Error struct{ Message string } }
	_ = json.Unmarshal(body, &reply) // any other shape is shown as it is
	said := cmp.Or(reply.Error.Message, string(body))
	cause := strings.TrimSuffix(fmt.Sprintf("%s answered %s: %s", c.url, resp.Status, c.excerpt(said)), ": ")
	switch status := resp.StatusCode; {
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return sdk.Errorf(sdk.Unavailable, "%s; set %s to a key that it accepts", cause, keyVariable)
	case status == http.StatusTooManyRequests, status == http.StatusRequestTimeout:
	case status == http.StatusRequestEntityTooLarge, tooLong.MatchString(said): // llama.cpp says so with a 500
		return fmt.Errorf("%w: %s", errTooLong, cause)
	case status == http.StatusBadRequest, status == http.StatusUnprocessableEntity:
		return fmt.Errorf("%w: %s", errRefused, cause)
	case status < http.StatusInternalServerError, status == http.StatusNotImplemented:
		return sdk.Errorf(sdk.InvalidSettings, "%s; check the url, the model's name, and that the server offers embeddings", cause)
	}
	return &passing{cause, retryAfter(resp.Header.Get("Retry-After"))}
}

// retryAfter reads seconds or a date.
func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseFloat(header, 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, 1e6) * float64(time.Second))
	}
	if when, err := http.ParseTime(header); err == nil {
		return max(0, time.Until(when))
	}
	return 0
}

// excerpt shortens a server's words. They are stored with a failed file, so the key is taken out.
func (c *client) excerpt(text string) string {
	if c.key != "" {
		text = strings.ReplaceAll(text, c.key, "[key]")
	}
	return fmt.Sprintf("%.300s", strings.Join(strings.Fields(text[:min(len(text), 4096)]), " "))
}
