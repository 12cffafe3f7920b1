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
	stop = sync.OnceValue(func() error { cancel(); return <-ended })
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
	response, err := (&http.Transport{DisableKeepAlives: true, ExpectContinueTimeout: stalled}).RoundTrip(req)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, response.Body)
	return response.StatusCode
}

func TestGuards(t *testing.T) {
	url, _ := start(t, Options{Address: ":0", Token: "secret", Hosts: []string{"kb.test"}}, func(http.ResponseWriter, *http.Request) {})
	if !strings.HasPrefix(url, "http://127.0.0.1:") {
		t.Errorf("a bare port is %s", url)
	}
	for _, c := range []struct {
		header []string
		want   int
	}{
		{nil, 200}, {[]string{"Authorization", ""}, 401}, {[]string{"Authorization", "Bearer secre"}, 401}, {[]string{"Authorization", "secret"}, 401},
		{[]string{"Host", "localhost:1"}, 200}, {[]string{"Host", "[::1]:1"}, 200}, {[]string{"Host", "KB.test"}, 200},
		{[]string{"Host", "other.test"}, 403}, {[]string{"Host", "localhost.other.test"}, 403}, {[]string{"Host", "192.0.2.1"}, 403},
		{[]string{"Origin", url}, 200}, {[]string{"Origin", "https://kb.test"}, 200},
		{[]string{"Origin", "http://other.test"}, 403}, {[]string{"Origin", "null"}, 403}, {[]string{"Origin", "http://127.0.0.1.other.test"}, 403},
	} {
		if got := status(t, url, "{}", append([]string{"Authorization", "Bearer secret"}, c.header...)...); got != c.want {
			t.Errorf("%v: %d, want %d", c.header, got, c.want)
		}
	}
	if health, large := status(t, url+Public, ""), status(t, url, strings.Repeat("x", MaxBody+1), "Authorization", "Bearer secret", "Expect", "100-continue"); health != 200 || large != 413 {
		t.Errorf("health %d, a large body %d", health, large)
	}
	if _, err := Listen(Options{Address: "0.0.0.0:0"}, nil); err == nil || !strings.Contains(err.Error(), "no token") {
		t.Errorf("every address, without a token: %v", err)
	}
}

func TestOverloadIsRefusedAndShutdownLetsRequestsFinish(t *testing.T) {
	arrived, release := make(chan struct{}), make(chan struct{})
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
