package httpd

import (
	"bytes"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/anole/anole/internal/fault"
)

const (
	// MaxBody is the size of the largest request.
	MaxBody = 4 << 20
	// maxRunning counts requests with a body. Open streams cost little, and are bounded as connections.
	maxRunning = 256
	// stallTimeout is how long a client may take to send its body, or to accept one write.
	stallTimeout = 30 * time.Second
)

// Public is the path that needs no token, so that a load balancer can check it.
const Public = "/health"

// guard wraps a handler in the checks and limits that every request must pass.
func (l *Listener) guard(next http.Handler) http.Handler {
	running := make(chan struct{}, maxRunning)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		status, err := l.admit(r)
		if err != nil {
			if status == http.StatusUnauthorized {
				w.Header().Set("WWW-Authenticate", l.Scheme+` realm="anole"`)
			}
			Reply(w, status, err)
			return
		}
		control := http.NewResponseController(w)
		if r.ContentLength != 0 {
			select {
			case running <- struct{}{}:
				defer func() { <-running }()
			default:
				w.Header().Set("Retry-After", "1")
				busy := fault.New(fault.LimitExceeded, "%d requests are running already", maxRunning)
				Reply(w, http.StatusServiceUnavailable, fault.Fix(busy, "Try again in a moment."))
				return
			}
			if !readBody(w, r, control) {
				return
			}
		}
		next.ServeHTTP(deadlineWriter{w, control}, r)
	})
}

// admit checks a request's Host, Origin and token, and returns the status and the error with which to refuse it.
//
// The first two checks keep out web pages in the user's browser. A page from another site gives itself away by its
// Origin, and a page whose name has been pointed at this machine (DNS rebinding) by its Host.
func (l *Listener) admit(r *http.Request) (status int, _ *fault.Error) {
	const remedy = "If it is a name of this server, start it with --allow-host NAME."
	if !l.acceptsHost((&url.URL{Host: r.Host}).Hostname()) {
		err := fault.New(fault.Forbidden, "the Host %.100q is not this server's", r.Host)
		return http.StatusForbidden, fault.Fix(err, remedy)
	}
	for _, origin := range r.Header.Values("Origin") {
		page, err := url.Parse(origin)
		if err != nil || page.Host != r.Host && !l.knows(page.Hostname()) {
			err := fault.New(fault.Forbidden, "pages from %.100q may not use this server", origin)
			return http.StatusForbidden, fault.Fix(err, remedy)
		}
	}
	if r.URL.Path != Public && !l.Authorised(r) {
		err := fault.New(fault.Forbidden, "the token is missing or wrong")
		return http.StatusUnauthorized, fault.Fix(err, "Send the server's ANOLE_TOKEN as Authorization: Bearer TOKEN.")
	}
	return 0, nil
}

// acceptsHost reports whether a request may name a host. A server that other machines can reach accepts any IP address,
// since it cannot know all of its own, and an address cannot be rebound.
func (l *Listener) acceptsHost(host string) bool {
	_, err := netip.ParseAddr(host)
	isAddress := err == nil
	return l.knows(host) || isAddress && !l.loopback
}

// knows reports whether a host is a loopback address or one of the server's names.
func (l *Listener) knows(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() ||
		host != "" && slices.ContainsFunc(l.opts.Hosts, func(name string) bool { return strings.EqualFold(name, host) })
}

// Authorised reports whether a request has the token, if there is one. A browser can send it only as a password.
func (l *Listener) Authorised(r *http.Request) bool {
	_, given, isPassword := r.BasicAuth()
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !isPassword && strings.EqualFold(scheme, "Bearer") {
		given = strings.TrimSpace(token)
	}
	// Hashes all have the same length, so the time of the comparison does not reveal the token's length.
	givenSum := sha256.Sum256([]byte(given))
	wantedSum := sha256.Sum256([]byte(l.opts.Token))
	return l.opts.Token == "" || subtle.ConstantTimeCompare(givenSum[:], wantedSum[:]) == 1
}

// readBody replaces a request's body by a copy in memory. If it cannot, it answers the request and returns false.
func readBody(w http.ResponseWriter, r *http.Request, control *http.ResponseController) bool {
	_ = control.SetReadDeadline(time.Now().Add(stallTimeout))
	if r.ContentLength > MaxBody {
		replyTooLarge(w)
		return false
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, MaxBody))
	if _, isTooLarge := errors.AsType[*http.MaxBytesError](err); isTooLarge {
		replyTooLarge(w)
		return false
	}
	if err != nil {
		Reply(w, http.StatusRequestTimeout, fault.Invalid("Send it again.", "the request did not arrive whole"))
		return false
	}

	// The deadline is only for the body. If it stayed, it would end a long call.
	_ = control.SetReadDeadline(time.Time{})
	r.Body = io.NopCloser(bytes.NewReader(body))
	return true
}

func replyTooLarge(w http.ResponseWriter) {
	err := fault.New(fault.LimitExceeded, "a request may have at most %d MB", MaxBody>>20)
	Reply(w, http.StatusRequestEntityTooLarge, fault.Fix(err, "Send less."))
}

// deadlineWriter bounds each write instead of the whole response, which may be a stream.
type deadlineWriter struct {
	http.ResponseWriter
	control *http.ResponseController
}

func (d deadlineWriter) Write(p []byte) (int, error) {
	_ = d.control.SetWriteDeadline(time.Now().Add(stallTimeout))
	return d.ResponseWriter.Write(p)
}

func (d deadlineWriter) Flush() {
	_ = d.control.SetWriteDeadline(time.Now().Add(stallTimeout))
	_ = d.control.Flush() // The next write gets the same error.
}

// Reply writes a value as JSON.
func Reply(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // A client that has left needs no answer.
}

// JSON returns a handler that writes a function's reply, or else its error.
func JSON[T any](answer func(*http.Request) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		reply, err := answer(r)
		if err != nil {
			Fail(w, err)
			return
		}
		Reply(w, http.StatusOK, reply)
	}
}

// Fail writes an error with the status that fits its code.
func Fail(w http.ResponseWriter, err error) {
	e := fault.From(err)
	status := http.StatusBadRequest
	switch e.Code {
	case fault.NotFound:
		status = http.StatusNotFound
	case fault.DatabaseBusy, fault.DatabaseDamaged, fault.DatabaseVersion, fault.DatabaseUnavailable:
		status = http.StatusServiceUnavailable
	case fault.Failed, fault.PluginFailed:
		status = http.StatusInternalServerError
	}
	Reply(w, status, e)
}
