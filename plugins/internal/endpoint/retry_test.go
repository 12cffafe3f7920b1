package endpoint

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestWaits(t *testing.T) {
	const never = time.Hour
	azure := `{"error":{"code":"429","message":"Exceeded call rate limit. Please retry after 55 seconds."}}`
	for _, c := range []struct {
		name     string
		timeouts Timeouts
		// The server answers with the status, header and body until the client has waited for recoversAfter.
		status        int
		header, body  string
		recoversAfter time.Duration

		waited  time.Duration
		failure string
	}{
		{"loading", Ingest, 503, "", "", 20 * time.Second, 23750 * time.Millisecond, ""},
		{"broken", Ingest, 500, "", "", never, 25 * time.Second, "still did after 25s"},
		{"broken under a search", Search, 500, "", "", never, 4 * time.Second, "still did after 4s"},
		{"seconds", Ingest, 429, "Retry-After: 55", "", 100 * time.Second, 110 * time.Second, ""},
		{"milliseconds", Ingest, 429, "Retry-After-Ms: 1500", "", time.Second, 1500 * time.Millisecond, ""},
		{"words", Ingest, 429, "", azure, time.Second, 55 * time.Second, ""},
		{"a limit by the minute", Ingest, 429, "", "", time.Minute, 63750 * time.Millisecond, ""},
		{"a limit without end", Ingest, 429, "Retry-After: 0.001", "", never, 3 * time.Minute, "try again"},
		{"a limit by the day", Ingest, 429, "Retry-After: 86400", "", never, 0, "try again in 24h"},
		{"a limit under a search", Search, 429, "Retry-After: 55", "", never, 0, "try again in 55s"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var waited atomic.Int64
			sleep = func(d time.Duration) { waited.Add(int64(d)) }
			defer func() { sleep = time.Sleep }()
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				if time.Duration(waited.Load()) >= c.recoversAfter {
					return
				}
				if name, value, found := strings.Cut(c.header, ": "); found {
					w.Header().Set(name, value)
				}
				w.WriteHeader(c.status)
				_, _ = io.WriteString(w, c.body)
			}))
			defer server.Close()
			client, err := New(API{Path: "/x"}, server.URL, c.timeouts)
			if err != nil {
				t.Fatal(err)
			}
			_, err = client.Post(Request{Body: "input", Control: "control", MaxFailures: 3})
			if (err == nil) != (c.failure == "") || err != nil && !strings.Contains(err.Error(), c.failure) {
				t.Errorf("got %v, want %q", err, c.failure)
			}
			if got := time.Duration(waited.Load()); got != c.waited {
				t.Errorf("it waited %v, want %v", got, c.waited)
			}
		})
	}
}

func TestAWaitMayBeADate(t *testing.T) {
	header := http.Header{"Retry-After": {time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)}}
	if got := askedWait(header, ""); got.Round(10*time.Minute) != time.Hour {
		t.Errorf("a date in an hour is %v away", got)
	}
}
