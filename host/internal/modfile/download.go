package modfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"regexp"
	"time"

	"github.com/anole/anole/host/plugin"
	"github.com/anole/anole/internal/fault"
)

const (
	downloadTimeout = 10 * time.Minute
	maxRedirects    = 10
)

// urlStart needs two letters before the colon, because one letter is a drive on Windows.
var urlStart = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]+://`)

// IsURL reports whether a plugin's location is a URL, and not a path.
func IsURL(location string) bool { return urlStart.MatchString(location) }

// Download fetches a Wasm module over HTTPS or from loopback. It runs nothing, and keeps the bytes only in memory.
func Download(ctx context.Context, address string) (*File, error) {
	return download(ctx, http.DefaultTransport, address, maxWasm)
}

func download(ctx context.Context, transport http.RoundTripper, address string, limit int64) (*File, error) {
	const remedy = "Give an https URL, or download the file yourself and give its path."
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, fault.Invalid(remedy, "the URL cannot be read: %w", withoutURL(err))
	}
	shown := request.URL.Redacted()
	if err := checkRoute(request.URL, request.URL); err != nil {
		return nil, fault.Invalid(remedy, "%w", err)
	}
	request.Header.Set("User-Agent", "anole")
	client := &http.Client{Transport: transport, Timeout: downloadTimeout, CheckRedirect: checkRedirect}
	wasm, err := get(client, request, limit)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, errTooLarge):
		cause := fault.New(fault.LimitExceeded, "%s has over the %d MB that Wasm may have", shown, limit>>20)
		return nil, fault.Fix(cause, "Check that the URL is that of a .wasm file.")
	case err != nil:
		return nil, fault.Fix(fault.New(fault.NotFound, "cannot download %s: %w", shown, err),
			"Check the URL, or download the file yourself and give its path.")
	case !bytes.HasPrefix(wasm, []byte(wasmMagic)):
		return nil, fault.Invalid("Give the URL of the .wasm file itself. A program has no sandbox: download it, "+
			"check it, and give its path.", "%s is not WebAssembly", shown)
	}
	module := &plugin.Module{Wasm: func() ([]byte, error) { return wasm, nil }}
	module.Description.Name = path.Base(request.URL.Path)
	return &File{Module: module, Path: shown, SHA256: Sum(wasm), Wasm: wasm}, nil
}

var errTooLarge = errors.New("the body is over the limit")

func get(client *http.Client, request *http.Request, limit int64) ([]byte, error) {
	response, err := client.Do(request)
	if err != nil {
		return nil, withoutURL(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	if response.ContentLength > limit {
		return nil, errTooLarge
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, limit+1))
	if int64(len(body)) > limit {
		return nil, errTooLarge
	}
	return body, err
}

// withoutURL returns the cause within an error of package url, which would repeat the URL and perhaps its password.
func withoutURL(err error) error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		return wrapper.Err
	}
	return err
}

func checkRedirect(next *http.Request, earlier []*http.Request) error {
	if len(earlier) > maxRedirects {
		return fmt.Errorf("it redirects more than %d times", maxRedirects)
	}
	if err := checkRoute(earlier[len(earlier)-1].URL, next.URL); err != nil {
		return fmt.Errorf("after a redirect, %w", err)
	}
	return nil
}

// checkRoute refuses a request that could be altered on its way, and a redirect from another machine to this one.
func checkRoute(from, to *url.URL) error {
	switch {
	case to.Scheme != "https" && (to.Scheme != "http" || !isLoopback(to)):
		return fmt.Errorf("%s is neither HTTPS nor HTTP on loopback", to.Redacted())
	case isLoopback(to) && !isLoopback(from):
		return fmt.Errorf("%s is on this machine, and the server that names it is not", to.Redacted())
	}
	return nil
}

func isLoopback(u *url.URL) bool {
	ip, err := netip.ParseAddr(u.Hostname())
	return u.Hostname() == "localhost" || err == nil && ip.IsLoopback()
}
