package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

const (
	maxRedirects = 10
	// downloadTimeout is for a whole response. The first byte has to come within the shorter timeout.
	downloadTimeout = 3 * time.Minute
)

// Options are the terms on which an [Origin] fetches.
type Options struct {
	// Private allows addresses that are not public, and the proxy that the environment names.
	Private bool
	// Token, if set, is sent as a bearer token. One with a space in it is the whole Authorization header.
	Token string
	// MaxBytes bounds a body. The default is 25 MB.
	MaxBytes int64
}

// An Origin fetches what a plugin asks for from one scheme, host and port. It is not safe for concurrent use.
type Origin struct {
	name     string
	client   *http.Client
	token    token
	maxBytes int64
	pace     pace
}

// OriginOf returns the origin of an http or https URL, such as "https://example.org:443", and "" for anything else.
func OriginOf(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || u.User != nil {
		return ""
	}
	defaultPort := map[string]string{"http": "80", "https": "443"}[u.Scheme]
	if defaultPort == "" {
		return ""
	}
	return u.Scheme + "://" + net.JoinHostPort(strings.ToLower(u.Hostname()), cmp.Or(u.Port(), defaultPort))
}

// NewOrigin returns a client for the origin of a URL.
func NewOrigin(address string, o Options) (*Origin, error) {
	name := OriginOf(address)
	if name == "" {
		return nil, fault.Invalid("Give an http or https URL without a password.",
			"that is not a URL that can be fetched")
	}
	isLocal := isLoopback(name)
	if o.Token != "" && !isLocal && !strings.HasPrefix(name, "https:") {
		return nil, fault.Invalid("Give an https URL.",
			"a token is not sent to %s, as anybody on the way could read it", name)
	}

	transport := &http.Transport{
		DialContext:            dialer(o.Private).DialContext,
		ForceAttemptHTTP2:      true,
		TLSHandshakeTimeout:    timeout,
		ResponseHeaderTimeout:  timeout,
		IdleConnTimeout:        timeout,
		MaxResponseHeaderBytes: 256 << 10,
	}
	if o.Private {
		transport.Proxy = http.ProxyFromEnvironment
	}
	client := &http.Client{
		Transport: transport,
		Timeout:   downloadTimeout,
		// Fetch follows redirects itself, so that each one is checked and paced like any other request.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	return &Origin{
		name:     name,
		client:   client,
		token:    token(strings.TrimSpace(o.Token)),
		maxBytes: cmp.Or(o.MaxBytes, maxBytes),
		pace:     newPace(isLocal),
	}, nil
}

func isLoopback(origin string) bool {
	_, hostPort, _ := strings.Cut(origin, "://")
	host, _, _ := net.SplitHostPort(hostPort)
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}

// Close ends the connections that are kept open.
func (o *Origin) Close() { o.client.CloseIdleConnections() }

// Stopped returns why nothing more is asked of the server, or nil.
func (o *Origin) Stopped() error { return o.pace.stopped }

// Fetch makes a GET request, and follows its redirects. A failure is in the response.
func (o *Origin) Fetch(ctx context.Context, request sdk.Request) sdk.Response {
	response, err := o.follow(ctx, request)
	if err != nil {
		response = sdk.Response{URL: response.URL, Error: &sdk.Error{Code: sdk.Failed, Message: err.Error()}}
		// An error that has a code of its own keeps it.
		errors.As(err, &response.Error)
	}
	o.token.hide(&response)
	response.Request = request
	return response
}

func (o *Origin) follow(ctx context.Context, request sdk.Request) (sdk.Response, error) {
	for range maxRedirects + 1 {
		if OriginOf(request.URL) != o.name {
			err := sdk.Errorf(sdk.Unsupported, "%.200s is not fetched: it is not at %s", request.URL, o.name)
			return sdk.Response{URL: request.URL}, err
		}
		response, err := o.retry(ctx, request)
		location := response.Headers["location"]
		isRedirect := response.Status/100 == 3 && response.Status != http.StatusNotModified
		if err != nil || !isRedirect || location == "" {
			return response, err
		}
		from, _ := url.Parse(request.URL)
		to, err := from.Parse(location)
		if err != nil {
			return response, fmt.Errorf("%s redirects to something that is not a URL", request.URL)
		}
		to.Fragment = ""
		request.URL = to.String()
	}
	return sdk.Response{}, fmt.Errorf("%s is reached by over %d redirects", request.URL, maxRedirects)
}

// retry repeats a request for as long as the server asks for that, within limits.
func (o *Origin) retry(ctx context.Context, request sdk.Request) (sdk.Response, error) {
	outgoing, err := http.NewRequestWithContext(ctx, http.MethodGet, request.URL, nil)
	if err != nil {
		return sdk.Response{}, err
	}
	if err := setHeaders(outgoing.Header, request.Headers, o.token); err != nil {
		return sdk.Response{}, err
	}
	for attempt := 1; ; attempt++ {
		if err := o.pace.wait(ctx, request.Delay); err != nil {
			return sdk.Response{}, err
		}
		response, err := o.send(outgoing)
		response.URL = request.URL
		shouldRetry := o.pace.observe(response, attempt)
		if !shouldRetry {
			return response, err
		}
	}
}

func (o *Origin) send(request *http.Request) (sdk.Response, error) {
	incoming, err := o.client.Do(request)
	if errors.Is(err, errPrivate) {
		o.pace.stopped = privateError(o.name)
		return sdk.Response{}, o.pace.stopped
	}
	if err != nil {
		return sdk.Response{}, fmt.Errorf("cannot fetch %s: %w", request.URL, errors.Unwrap(err))
	}
	defer incoming.Body.Close()

	response := sdk.Response{Status: incoming.StatusCode, Headers: headersOf(incoming)}
	if incoming.ContentLength <= o.maxBytes {
		response.Body, err = io.ReadAll(io.LimitReader(incoming.Body, o.maxBytes+1))
	}
	if err != nil {
		return sdk.Response{}, fmt.Errorf("cannot fetch %s: %w", request.URL, err)
	}
	if max(incoming.ContentLength, int64(len(response.Body))) > o.maxBytes {
		return response, sdk.Errorf(sdk.TooLarge, "%s has over %d MB", request.URL, o.maxBytes>>20)
	}
	return response, nil
}
