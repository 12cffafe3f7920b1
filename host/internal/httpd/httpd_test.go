package httpd

import (
	"context"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/anole/anole/internal/testenv"
)

func start(t *testing.T, opts Options, handler http.HandlerFunc) (url string, stop func() error) {
	l, err := Listen(opts, nil)
	testenv.Must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- l.Serve(ctx, handler, nil) }()
	stop = sync.OnceValue(func() error {
		cancel()
		return <-ended
	})
	t.Cleanup(func() { testenv.Must(t, stop()) })
	return "http://" + l.socket.Addr().String(), stop
}

func status(t *testing.T, url, body string, header ...string) int {
	req, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(body))
	for i := 0; i < len(header); i += 2 {
		if req.Header.Set(header[i], header[i+1]); header[i] == "Host" {
			req.Host = header[i+1]
		}
	}
	transport := &http.Transport{DisableKeepAlives: true, ExpectContinueTimeout: stallTimeout}
	response, err := transport.RoundTrip(req)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, response.Body)
	return response.StatusCode
}

func TestGuards(t *testing.T) {
	opts := Options{Address: ":0", Token: "secret", Hosts: []string{"kb.test"}}
	url, _ := start(t, opts, func(http.ResponseWriter, *http.Request) {})
	if !strings.HasPrefix(url, "http://127.0.0.1:") {
		t.Errorf("a bare port is %s", url)
	}
	for _, c := range []struct {
		header, value string
		want          int
	}{
		{"Authorization", "Bearer secret", 200},
		{"Authorization", "", 401},
		{"Authorization", "Bearer secre", 401},
		{"Authorization", "secret", 401},
		{"Host", "localhost:1", 200},
		{"Host", "[::1]:1", 200},
		{"Host", "KB.test", 200},
		{"Host", "other.test", 403},
		{"Host", "localhost.other.test", 403},
		{"Host", "192.0.2.1", 403},
		{"Origin", url, 200},
		{"Origin", "https://kb.test", 200},
		{"Origin", "http://other.test", 403},
		{"Origin", "null", 403},
		{"Origin", "http://127.0.0.1.other.test", 403},
	} {
		got := status(t, url, "{}", "Authorization", "Bearer secret", c.header, c.value)
		if got != c.want {
			t.Errorf("%s: %s: got %d, want %d", c.header, c.value, got, c.want)
		}
	}

	health := status(t, url+Public, "")
	large := status(t, url, strings.Repeat("x", MaxBody+1), "Authorization", "Bearer secret", "Expect", "100-continue")
	if health != 200 || large != 413 {
		t.Errorf("health %d, a large body %d", health, large)
	}

	_, err := Listen(Options{Address: "0.0.0.0:0"}, nil)
	if err == nil || !strings.Contains(err.Error(), "no token") {
		t.Errorf("every address, without a token: %v", err)
	}
}

func TestOverloadIsRefusedAndShutdownLetsRequestsFinish(t *testing.T) {
	arrived := make(chan struct{})
	release := make(chan struct{})
	url, stop := start(t, Options{Address: ":0"}, func(_ http.ResponseWriter, r *http.Request) {
		if r.ContentLength > 0 {
			arrived <- struct{}{}
			<-release
		}
	})
	var wg sync.WaitGroup
	for range maxRunning {
		wg.Go(func() {
			if got := status(t, url, "{}"); got != 200 {
				t.Errorf("a running request got %d", got)
			}
		})
		<-arrived
	}
	if got := status(t, url, "{}"); got != 503 {
		t.Errorf("one too many got %d", got)
	}
	wg.Go(func() { _ = stop() })
	testenv.Eventually(t, "the port closes", func() bool { return status(t, url, "") == 0 })
	close(release)
	wg.Wait()
}
