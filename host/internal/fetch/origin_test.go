package fetch

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/sdk"
)

// serve returns a server's URL, and the count of its requests.
func serve(t *testing.T, handle http.HandlerFunc) (string, *atomic.Int32) {
	requests := new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		handle(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL, requests
}

func open(t *testing.T, url string, o Options) *Origin {
	origin, err := NewOrigin(url, o)
	testenv.Must(t, err)
	t.Cleanup(origin.Close)
	return origin
}

func TestNoRequestLeavesTheOrigin(t *testing.T) {
	other, reached := serve(t, func(http.ResponseWriter, *http.Request) {})
	own, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		to := map[string]string{"/first": "/second", "/second": other + "/there", "/loop": "/loop"}[r.URL.Path]
		http.Redirect(w, r, to, http.StatusFound)
	})
	origin := open(t, own, Options{Private: true})
	for _, url := range []string{other + "/there", own + "/first"} {
		response := origin.Fetch(t.Context(), sdk.Request{URL: url})
		if response.Error == nil || response.Error.Code != sdk.Unsupported || response.URL != other+"/there" {
			t.Errorf("%s gave %+v", url, response)
		}
	}
	if reached.Load() > 0 {
		t.Error("the other server was reached")
	}
	response := origin.Fetch(t.Context(), sdk.Request{URL: own + "/loop"})
	if response.Error == nil {
		t.Errorf("a loop of redirects gave %+v", response)
	}
}

func TestTheTokenIsSentAndNeverShown(t *testing.T) {
	const secret = "a-token-for-tests"
	url, requests := serve(t, func(w http.ResponseWriter, r *http.Request) {
		given := r.Header.Get("Authorization")
		if given != "Bearer "+secret {
			t.Errorf("the server got %q", given)
		}
		w.Header().Set("X-Echo", given)
		w.Header().Set("Set-Cookie", "session=1")
		fmt.Fprint(w, "you sent ", given)
	})
	origin := open(t, url, Options{Private: true, Token: secret})
	response := origin.Fetch(t.Context(), sdk.Request{URL: url, Headers: map[string]string{"Accept": "text/plain"}})
	shown := fmt.Sprint(response.Headers, string(response.Body))
	if strings.Contains(shown, secret) || strings.Contains(shown, "session") || !strings.Contains(shown, "you sent") {
		t.Errorf("the plugin sees %s", shown)
	}
	for _, name := range []string{"authorization", "Cookie", "HOST", "Range", "Accept-Encoding"} {
		response := origin.Fetch(t.Context(), sdk.Request{URL: url, Headers: map[string]string{name: "x"}})
		if response.Error == nil || requests.Load() != 1 {
			t.Errorf("the header %s was let through", name)
		}
	}
	// Making a client connects to nothing.
	_, err := NewOrigin("http://docs.example/", Options{Token: secret})
	if !fault.Is(err, fault.InvalidArgument) {
		t.Errorf("a token without TLS: %v", err)
	}
}

func TestABusyServerIsWaitedForWithinLimits(t *testing.T) {
	var wasBusy atomic.Bool
	url, requests := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/long" || !wasBusy.Swap(true) {
			w.Header().Set("Retry-After", map[string]string{"/short": "0", "/long": "3600"}[r.URL.Path])
			w.WriteHeader(http.StatusTooManyRequests)
		}
	})
	origin := open(t, url, Options{Private: true})
	response := origin.Fetch(t.Context(), sdk.Request{URL: url + "/short"})
	if response.Status != http.StatusOK {
		t.Errorf("after a short wait: %+v", response)
	}
	origin.Fetch(t.Context(), sdk.Request{URL: url + "/long"})
	response = origin.Fetch(t.Context(), sdk.Request{URL: url + "/short"})
	if response.Error == nil || origin.Stopped() == nil || requests.Load() != 3 {
		t.Errorf("after being sent away: %+v, with %d requests", response, requests.Load())
	}
}

func TestPace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPace(false)
		expectWait := func(delay float64, want time.Duration) {
			t.Helper()
			before := time.Now()
			testenv.Must(t, p.wait(t.Context(), delay))
			if got := time.Since(before); got != want {
				t.Errorf("waited %v, want %v", got, want)
			}
		}
		expectWait(0, 0)
		expectWait(0, remoteInterval)
		expectWait(2, 2*time.Second)
		expectWait(1e9, maxDelay)
		for _, header := range []func() string{
			func() string { return "7" },
			func() string { return time.Now().Add(7 * time.Second).UTC().Format(http.TimeFormat) },
		} {
			// A date is in whole seconds.
			time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second)))
			headers := map[string]string{"retry-after": header()}
			p.observe(sdk.Response{Status: http.StatusServiceUnavailable, Headers: headers}, 1)
			expectWait(0, 7*time.Second)
		}
	})
}

func TestOriginLimits(t *testing.T) {
	url, requests := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, strings.Repeat("x", 10_000))
	})
	response := open(t, url, Options{}).Fetch(t.Context(), sdk.Request{URL: url})
	if response.Error == nil || requests.Load() > 0 {
		t.Errorf("a private address gave %+v", response)
	}
	response = open(t, url, Options{Private: true, MaxBytes: 9999}).Fetch(t.Context(), sdk.Request{URL: url})
	if response.Error == nil || response.Error.Code != sdk.TooLarge || len(response.Body) > 0 {
		t.Errorf("a large body gave %+v", response.Error)
	}
}
