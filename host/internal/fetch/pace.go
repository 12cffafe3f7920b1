package fetch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/anole/anole/sdk"
)

const (
	// These are the least times from the start of one request to that of the next.
	remoteInterval   = 100 * time.Millisecond
	loopbackInterval = 20 * time.Millisecond
	// maxDelay bounds the longer time that a plugin can ask for.
	maxDelay = 30 * time.Second

	// maxRetryAfter is the longest that a busy server is waited for.
	maxRetryAfter = 2 * time.Minute
	maxAttempts   = 4
	// maxUnanswered is how many requests in a row may get no answer before the server is taken to be down.
	maxUnanswered = 5
)

// pace says when the next request may go to a server.
type pace struct {
	interval time.Duration
	// last is when the last request started, and busyUntil when the server has said to come back.
	last, busyUntil time.Time
	unanswered      int
	// stopped is why no more requests are made, or nil.
	stopped error
}

func newPace(isLoopback bool) pace {
	if isLoopback {
		return pace{interval: loopbackInterval}
	}
	return pace{interval: remoteInterval}
}

// wait returns when it is time for a request. Delay is the least time since the last one that the plugin asks for, in
// seconds.
func (p *pace) wait(ctx context.Context, delay float64) error {
	if p.stopped != nil {
		return p.stopped
	}
	asked := time.Duration(min(max(delay, 0), maxDelay.Seconds()) * float64(time.Second))
	due := p.last.Add(max(p.interval, asked))
	select {
	case <-time.After(max(time.Until(due), time.Until(p.busyUntil))):
		p.last = time.Now()
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// observe adapts the pace to the response to an attempt, and reports whether to make another.
func (p *pace) observe(response sdk.Response, attempt int) (shouldRetry bool) {
	if response.Status == 0 {
		p.unanswered++
		if p.unanswered >= maxUnanswered {
			p.stopped = errors.New("the server has stopped answering")
		}
		return false
	}
	p.unanswered = 0

	pause, isGiven := retryAfter(response.Headers["retry-after"])
	isBusy := response.Status == http.StatusTooManyRequests || response.Status >= http.StatusBadRequest && isGiven
	if !isBusy {
		return false
	}
	if !isGiven {
		pause = time.Second << (attempt - 1)
	}
	switch {
	case pause > maxRetryAfter:
		p.stopped = fmt.Errorf("the server asks to be left alone for %v", pause.Round(time.Second))
	case attempt == maxAttempts:
		p.stopped = fmt.Errorf("the server is still busy after %d attempts", maxAttempts)
	}
	p.busyUntil = time.Now().Add(pause)
	return p.stopped == nil
}

// retryAfter reads a Retry-After header, which has seconds or a date. The plugins have a parser too, but the host may
// not import them, and theirs does not tell "0" from a header that is absent.
func retryAfter(value string) (pause time.Duration, isGiven bool) {
	seconds, err := strconv.ParseUint(value, 10, 32)
	if err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second, true
	}
	date, err := http.ParseTime(value)
	if err != nil {
		return 0, false
	}
	return time.Until(date), true
}
