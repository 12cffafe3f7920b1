package download

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/anole/anole/sdk"
)

func limited(header, value string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set(header, value)
		w.WriteHeader(http.StatusTooManyRequests)
	}
}

func TestTheWaitIsTheOneThatIsAskedFor(t *testing.T) {
	for _, c := range []struct {
		header, value string
		want          time.Duration
	}{
		{"RateLimit", `"api";r=0;t=55`, 56 * time.Second},
		{"RateLimit", `"api";r=10;t=55`, 0},
		{"Retry-After", "7", 7 * time.Second},
		{"Retry-After", "soon", 0},
	} {
		header := http.Header{}
		header.Set(c.header, c.value)
		got := askedWait(header)
		if got != c.want {
			t.Errorf("%s: %s gives %v, want %v", c.header, c.value, got, c.want)
		}
	}
}

func TestARateLimitIsWaitedOut(t *testing.T) {
	f, _ := serve(t, limited("RateLimit", `"api";r=0;t=0`), whole)
	var waited time.Duration
	sleep = func(d time.Duration) { waited += d }
	var task string
	got, err := Read(f.URL, "", 1<<20, func(p sdk.Progress) { task = p.Task })
	if err != nil || string(got) != content || waited != time.Second || !strings.HasPrefix(task, "waiting 1s") {
		t.Errorf("got %d bytes and %v, after %v and the task %q", len(got), err, waited, task)
	}
}

func TestALongRateLimitFailsAtOnce(t *testing.T) {
	f, requests := serve(t, limited("Retry-After", "86400"))
	err := Get(f, ignore)
	if err == nil || !strings.Contains(err.Error(), "429") || len(requests()) != 1 {
		t.Errorf("got %v after %d requests", err, len(requests()))
	}
}

func TestAnExpiredTokenDoesNotHideAPublicFile(t *testing.T) {
	f, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		whole(w, r)
	})
	f.Token = "expired"
	err := Get(f, ignore)
	if err != nil {
		t.Fatal(err)
	}
}
