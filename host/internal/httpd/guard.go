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
	// stalled is how long a client may take to send its body, or to accept one write.
	stalled = 30 * time.Second
)

// Public is the path that needs no token, so that a load balancer can ask it.
const Public = "/health"

func (l *Listener) guard(next http.Handler) http.Handler {
	running := make(chan struct{}, maxRunning)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		if status, err := l.admit(r); err != nil {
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
				Reply(w, http.StatusServiceUnavailable, fault.Fix(fault.New(fault.LimitExceeded, "%d requests are running already", maxRunning), "Try again in a moment."))
				return
			}
			if !readBody(w, r, control) {
				return
			}
		}
		next.ServeHTTP(deadlined{w, control}, r)
	})
}

// admit keeps out pages in a browser: one from another site has its Origin, and
// one whose name was pointed at this machine has its Host.
func (l *Listener) admit(r *http.Request) (status int, _ *fault.Error) {
	const remedy = "If it is a name of this server, start it with --allow-host NAME."
	host := (&url.URL{Host: r.Host}).Hostname()
	if _, err := netip.ParseAddr(host); !l.knows(host) && (err != nil || l.loopback) {
		return http.StatusForbidden, fault.Fix(fault.New(fault.Forbidden, "the Host %.100q is not this server's", r.Host), remedy)
	}
	for _, origin := range r.Header.Values("Origin") {
		if u, err := url.Parse(origin); err != nil || u.Host != r.Host && !l.knows(u.Hostname()) {
			return http.StatusForbidden, fault.Fix(fault.New(fault.Forbidden, "pages from %.100q may not use this server", origin), remedy)
		}
	}
	if r.URL.Path != Public && !l.Authorised(r) {
		return http.StatusUnauthorized, fault.Fix(fault.New(fault.Forbidden, "the token is missing or wrong"), "Send the server's ANOLE_TOKEN as Authorization: Bearer TOKEN.")
	}
	return 0, nil
}

func (l *Listener) knows(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() ||
		host != "" && slices.ContainsFunc(l.opts.Hosts, func(name string) bool { return strings.EqualFold(name, host) })
}

// Authorised reports whether a request has the token, if there is one. A browser can send it only as a password.
func (l *Listener) Authorised(r *http.Request) bool {
	_, given, isPassword := r.BasicAuth()
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); !isPassword && strings.EqualFold(scheme, "Bearer") {
		given = strings.TrimSpace(token)
	}
	// Hashes have one length, so the time tells nothing of the token's.
	a, b := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(l.opts.Token))
	return l.opts.Token == "" || subtle.ConstantTimeCompare(a[:], b[:]) == 1
}

// readBody reads the body under its own deadline, which must not outlast it and end a long call.
func readBody(w http.ResponseWriter, r *http.Request, control *http.ResponseController) bool {
	_ = control.SetReadDeadline(time.Now().Add(stalled))
	var body []byte
	err := error(&http.MaxBytesError{})
	if r.ContentLength <= MaxBody {
		body, err = io.ReadAll(http.MaxBytesReader(w, r.Body, MaxBody))
	}
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		Reply(w, http.StatusRequestEntityTooLarge, fault.Fix(fault.New(fault.LimitExceeded, "a request may have at most %d MB", MaxBody>>20), "Send less."))
	} else if err != nil {
		Reply(w, http.StatusRequestTimeout, fault.Invalid("Send it again.", "the request did not arrive whole"))
	} else {
		_ = control.SetReadDeadline(time.Time{})
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	return err == nil
}

// deadlined bounds each write instead of the whole response, which may be a stream.
type deadlined struct {
	http.ResponseWriter
	control *http.ResponseController
}

func (d deadlined) Write(p []byte) (int, error) {
	_ = d.control.SetWriteDeadline(time.Now().Add(stalled))
	return d.ResponseWriter.Write(p)
}

func (d deadlined) Flush() {
	_ = d.control.SetWriteDeadline(time.Now().Add(stalled))
	_ = d.control.Flush() // the next write meets the same error
}

// Reply writes a value as JSON.
func Reply(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // a client that has left needs no answer
}

// Fail writes an error with the status that fits its code.
func Fail(w http.ResponseWriter, err error) {
	e, status := fault.From(err), http.StatusBadRequest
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
