package download

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/anole/anole/sdk"
)

const (
	connectTimeout = 6 * time.Second
	// sizeLimit bounds a file of unknown size.
	sizeLimit    = 1 << 30
	bufferSize   = 128 << 10
	maxRedirects = 10
)

// StatusError is a server's refusal.
type StatusError struct {
	Host string
	Code int
	// Wait is how long the server asks the client to wait, or zero.
	Wait time.Duration
}

func (e *StatusError) Error() string {
	return fmt.Sprintf("%s answered %d %s", e.Host, e.Code, http.StatusText(e.Code))
}

// transfer makes one request, for whatever Partial lacks.
func (f File) transfer(report Report) error {
	have := SizeOf(f.Partial)
	if f.Size > 0 && have >= f.Size {
		return nil
	}
	task := "downloading " + f.Name
	report(sdk.Progress{Task: task, Done: have, Total: f.Size})

	stallTimeout := StallTimeout()
	ctx, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	stall := time.AfterFunc(stallTimeout, func() { cancel(fmt.Errorf("nothing arrived for %v", stallTimeout)) })
	defer stall.Stop()

	resp, err := f.request(ctx, have)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	have, err = f.startOf(resp, have)
	if err != nil {
		return err
	}
	total := f.Size
	limit := f.Size
	if f.Size == 0 {
		limit = sizeLimit
		if resp.ContentLength > 0 {
			total = have + resp.ContentLength
		}
	}

	out, err := os.OpenFile(f.Partial, os.O_WRONLY|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	defer out.Close()
	if err := out.Truncate(have); err != nil {
		return err
	}
	// One byte too many is enough to fail the checksum.
	body := io.LimitReader(resp.Body, limit-have+1)
	buf := make([]byte, bufferSize)
	for {
		n, readErr := body.Read(buf)
		if _, err := out.WriteAt(buf[:n], have); err != nil {
			return err
		}
		have += int64(n)
		report(sdk.Progress{Task: task, Done: have, Total: total})
		switch {
		case errors.Is(readErr, io.EOF):
			return out.Sync()
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case readErr != nil:
			return retryable{fmt.Errorf("the connection broke: %w", readErr)}
		}
		stall.Reset(stallTimeout)
	}
}

// request asks for the file from an offset on. A negative one counts from the end.
func (f File) request(ctx context.Context, from int64) (*http.Response, error) {
	resp, err := f.send(ctx, from)
	if err != nil || resp.StatusCode != http.StatusUnauthorized || f.Token == "" {
		return resp, err
	}
	// A login that has expired must not stand in the way of a public file.
	_ = resp.Body.Close()
	f.Token = ""
	return f.send(ctx, from)
}

func (f File) send(ctx context.Context, from int64) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, f.URL, nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("User-Agent", "anole")
	if f.Token != "" {
		req.Header.Set("Authorization", "Bearer "+f.Token)
	}
	if from > 0 {
		req.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
	} else if from < 0 {
		req.Header.Set("Range", fmt.Sprintf("bytes=%d", from))
	}
	resp, err := newClient().Do(req)
	failure, hasFailed := errors.AsType[*url.Error](err)
	if !hasFailed {
		return resp, err
	}
	// Only the host is named, because the URL of a redirect is long and carries a signature.
	host := req.URL.Host
	failedURL, err := url.Parse(failure.URL)
	if err == nil && failedURL.Host != "" {
		host = failedURL.Host
	}
	return nil, fmt.Errorf("cannot reach %s: %w", host, failure.Err)
}

func newClient() *http.Client {
	return &http.Client{
		CheckRedirect: dropTokenOffOrigin,
		Transport: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
			TLSHandshakeTimeout: 2 * connectTimeout,
			DisableKeepAlives:   true,
			DisableCompression:  true, // Ranges count the bytes as they are stored.
		},
	}
}

// dropTokenOffOrigin is stricter than net/http, which lets a token follow a
// redirect to a subdomain or to another port.
func dropTokenOffOrigin(req *http.Request, via []*http.Request) error {
	if len(via) >= maxRedirects {
		return errors.New("too many redirects")
	}
	origin := via[0].URL
	if req.URL.Host != origin.Host || req.URL.Scheme != origin.Scheme {
		req.Header.Del("Authorization")
	}
	return nil
}

// startOf returns the offset in the file at which a response's body starts.
func (f File) startOf(resp *http.Response, asked int64) (int64, error) {
	refusal := &StatusError{Host: resp.Request.URL.Host, Code: resp.StatusCode, Wait: askedWait(resp.Header)}
	code := resp.StatusCode
	startsAsAsked := strings.HasPrefix(resp.Header.Get("Content-Range"), fmt.Sprintf("bytes %d-", asked))
	switch {
	case code == http.StatusOK && strings.HasPrefix(resp.Header.Get("Content-Type"), "text/html"):
		return 0, fmt.Errorf("%s sent a web page instead, so a proxy may want you to sign in", refusal.Host)
	case code == http.StatusOK:
		return 0, nil
	case code == http.StatusPartialContent && startsAsAsked:
		return asked, nil
	case code == http.StatusPartialContent, code == http.StatusRequestedRangeNotSatisfiable:
		// Without a partial file, the next attempt asks for no range.
		_ = os.Remove(f.Partial)
		return 0, retryable{refusal}
	case code == http.StatusTooManyRequests, code >= http.StatusInternalServerError:
		return 0, retryable{refusal}
	}
	return 0, refusal
}
