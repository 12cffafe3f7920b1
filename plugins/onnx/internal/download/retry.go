package download

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"github.com/anole/anole/plugins/internal/endpoint"
	"github.com/anole/anole/sdk"
)

const (
	// maxFailures bounds the requests that make no progress.
	maxFailures = 3
	retryPause  = 300 * time.Millisecond
	// longestWait covers the five minutes over which the hub counts requests.
	longestWait = 5*time.Minute + time.Second
)

// sleep is a variable so that tests need not wait.
var sleep = time.Sleep

// retryable marks a failure that another request may overcome. A failure to connect is not one, because the user of a
// machine that is offline should learn that at once.
type retryable struct{ error }

func (r retryable) Unwrap() error { return r.error }

// awaitRetry reports whether a request that has failed so many times should be made again, and first waits until then.
func awaitRetry(err error, failures int, report Report) bool {
	if !errors.As(err, new(retryable)) || failures >= maxFailures {
		return false
	}
	wait := time.Duration(failures) * retryPause
	var refusal *StatusError
	if errors.As(err, &refusal) && refusal.Wait > wait {
		wait = refusal.Wait
		if wait > longestWait {
			return false
		}
		report(sdk.Progress{Task: fmt.Sprintf("waiting %v, as %s asks", wait.Round(time.Second), refusal.Host)})
	}
	sleep(wait)
	return true
}

// exhaustedLimit matches the hub's header `RateLimit: "api";r=0;t=55`, which says that no request remains for 55
// seconds, rounded down.
const exhaustedLimit = `;\s*r=0\s*;\s*t=(\d+)`

// askedWait returns how long a response asks the client to wait, or zero.
func askedWait(header http.Header) time.Duration {
	match := regexp.MustCompile(exhaustedLimit).FindStringSubmatch(header.Get("RateLimit"))
	if match == nil {
		return endpoint.RetryAfter(header)
	}
	seconds, _ := strconv.ParseUint(match[1], 10, 32)
	return time.Duration(seconds+1) * time.Second
}
