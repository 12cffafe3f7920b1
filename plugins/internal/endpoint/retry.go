package endpoint

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"github.com/anole/anole/sdk"
)

// Timeouts bound how long one request, with its retries, may keep its caller waiting.
type Timeouts struct {
	// Answer is the time allowed for one attempt.
	Answer time.Duration
	// Failing is the total pause between attempts while the server fails.
	Failing time.Duration
	// Limited is the total pause between attempts under a rate limit, or when the server asks for a wait.
	Limited time.Duration
}

var (
	// Search is for a user who is waiting, and who gets a plainer answer without the server.
	Search = Timeouts{Answer: 20 * time.Second, Failing: 4 * time.Second, Limited: 8 * time.Second}
	// Ingest allows for a large model on a small machine, and outlasts limits that are counted by the minute.
	Ingest = Timeouts{Answer: 10 * time.Minute, Failing: 25 * time.Second, Limited: 3 * time.Minute}
)

// CallSeconds is the deadline that a plugin asks the host to give each call. It is long because the client times out
// its own requests. If the host's deadline came first, the host would stop the worker and then retry each item of the
// call separately, waiting as long again for each.
const CallSeconds = 3600

const (
	firstPause   = 250 * time.Millisecond
	longestPause = 8 * time.Second
)

// sleep is a variable so that tests need not wait.
var sleep = time.Sleep

// A Request is a body to post as JSON, with the means to tell whether a failure is its own fault.
type Request struct {
	Body any
	// Control, if not nil, is a small body that any healthy server accepts. A server may answer 500 or drop the
	// connection either because it is failing or because of one input. If the control then succeeds, the input was the
	// cause.
	Control any
	// MaxFailures is how often Body must fail while Control succeeds, before [ErrRefused] is returned.
	MaxFailures int
}

// A transient is a failure that a retry may overcome.
type transient struct {
	cause string
	// wait is how long the server asked the client to wait, or zero.
	wait time.Duration
	// isLimit marks a rate limit: the server works, but wants fewer requests.
	isLimit bool
	// mayBeInput says that the request's content could have caused it.
	mayBeInput bool
}

func (t *transient) Error() string { return t.cause }

// IsTemporary reports whether a failure of [Client.Get] is due to the state of the server, so that the same request may
// succeed later.
func IsTemporary(err error) bool {
	return errors.As(err, new(*transient)) || errors.As(err, new(outage))
}

// Post sends a request until it succeeds or there is no point in trying again, and returns the reply's body.
func (c *Client) Post(request Request) ([]byte, error) {
	body, err := json.Marshal(request.Body)
	if err != nil {
		return nil, err
	}
	var waits backoff
	failures := 0
	for {
		reply, err := c.send(http.MethodPost, body, c.Timeouts.Answer)
		failure, isTransient := errors.AsType[*transient](err)
		if !isTransient {
			return reply, err
		}
		if failure.mayBeInput && request.Control != nil {
			// A server that the input has crashed is given the time to come back.
			_, err := c.Post(Request{Body: request.Control})
			if err != nil {
				return nil, err
			}
			failures++
			if failures >= request.MaxFailures {
				return nil, fmt.Errorf("%w: %s", ErrRefused, failure.cause)
			}
			continue
		}
		if err := waits.pause(failure, c.Timeouts); err != nil {
			return nil, err
		}
	}
}

// backoff counts the pauses between the tries of one request.
type backoff struct {
	last time.Duration
	// failing and limited are the time spent under each of the two bounds of a [Timeouts].
	failing, limited time.Duration
}

// pause waits for the next try, or returns the error to give up with.
func (b *backoff) pause(failure *transient, timeouts Timeouts) error {
	spent, bound := &b.failing, timeouts.Failing
	if failure.isLimit || failure.wait > 0 {
		spent, bound = &b.limited, timeouts.Limited
	}
	left := bound - *spent
	if failure.wait > left {
		return sdk.Errorf(sdk.Unavailable, "%v: try again in %v", failure, failure.wait.Round(time.Second))
	}
	if left <= 0 {
		return sdk.Errorf(sdk.Unavailable, "%v, and still did after %v", failure, bound)
	}
	b.last = min(cmp.Or(2*b.last, firstPause), longestPause)
	// The pause grows even if the server keeps asking for a very short one.
	wait := max(failure.wait, min(b.last, left))
	*spent += wait
	sleep(wait)
	return nil
}

var waitInWords = regexp.MustCompile(`(?i)retry after (\d+) second`)

// askedWait returns the wait that a server asks for, or zero. Azure also states it in its message, which is all that
// some gateways pass on.
func askedWait(header http.Header, message string) time.Duration {
	var inMessage time.Duration
	match := waitInWords.FindStringSubmatch(message)
	if match != nil {
		inMessage = durationOf(match[1], time.Second)
	}
	return cmp.Or(durationOf(header.Get("Retry-After-Ms"), time.Millisecond), RetryAfter(header), inMessage)
}

// RetryAfter returns the wait in a Retry-After header, which holds seconds or a date. It is zero if there is none.
func RetryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	date, err := http.ParseTime(value)
	if err == nil {
		return max(0, time.Until(date))
	}
	return durationOf(value, time.Second)
}

// durationOf returns zero for anything but a positive number.
func durationOf(number string, unit time.Duration) time.Duration {
	const maxCount = 1e9 // Many more seconds would overflow a Duration.
	count, err := strconv.ParseFloat(number, 64)
	if err != nil || !(count > 0) {
		return 0
	}
	return time.Duration(min(count, maxCount) * float64(unit))
}
