package onnx

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/anole/anole/plugins/onnx/internal/ort"
	"github.com/anole/anole/sdk"
)

// mirror serves the real model to a machine with empty caches.
type mirror struct {
	home     string
	requests atomic.Int32
	refuse   atomic.Bool
	// open lets the weights through once it is closed.
	open chan struct{}
}

func newMirror(t *testing.T) *mirror {
	spec := needModel(t)
	m := &mirror{home: emptyCaches(t), open: make(chan struct{})}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.requests.Add(1)
		switch {
		case m.refuse.Load():
			http.Error(w, "no", http.StatusForbidden)
		case path.Base(r.URL.Path) == "tokenizer.json":
			http.ServeFile(w, r, spec.Tokenizer)
		case path.Base(r.URL.Path) == "config.json":
			http.ServeFile(w, r, filepath.Join(filepath.Dir(spec.Tokenizer), "config.json"))
		default:
			<-m.open
			http.ServeFile(w, r, spec.Transformer.Weights)
		}
	}))
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL)
	return m
}

func TestOnlyFetchDownloads(t *testing.T) {
	m, e := newMirror(t), fresh()
	defer close(m.open)
	for _, goal := range []sdk.Goal{sdk.Inspect, sdk.Load} {
		_, err := e.Prepare(nil, goal)
		wantError(t, err, sdk.Unavailable, "not been downloaded")
	}
	_, err := e.Embed(nil, sdk.Query, []sdk.Input{{Text: "x"}})
	wantError(t, err, sdk.Unavailable, "not been downloaded")

	t.Setenv("HF_HUB_OFFLINE", "1")
	_, _, err = fetch(e, nil)
	wantError(t, err, sdk.Unavailable, "HF_HUB_OFFLINE")
	if n := m.requests.Load(); n != 0 {
		t.Errorf("made %d requests", n)
	}
}

func TestFetchReportsProgressAndDoesNotHoldUpOthers(t *testing.T) {
	m, e := newMirror(t), fresh()
	want := sdk.Progress{Task: "downloading model.safetensors", Total: 90868376}
	for {
		status, err := e.Prepare(nil, sdk.Fetch)
		check(t, err)
		if *status.Progress == want {
			break
		}
	}
	_, err := e.Prepare(nil, sdk.Load)
	close(m.open)
	wantError(t, err, sdk.Unavailable, "not been downloaded")

	model, _, err := fetch(e, nil)
	if err != nil || model.Dimensions != 384 || m.requests.Load() != 3 {
		t.Fatalf("got %v, %v after %d requests", model, err, m.requests.Load())
	}
}

func TestFetchTriesAgainAfterAFailure(t *testing.T) {
	m, e := newMirror(t), fresh()
	close(m.open)
	m.refuse.Store(true)
	_, _, err := fetch(e, nil)
	wantError(t, err, sdk.Unavailable, "403 Forbidden; check HF_TOKEN")
	m.refuse.Store(false)
	_, _, err = fetch(e, nil)
	check(t, err)
}

func TestADamagedModelIsFetchedAgain(t *testing.T) {
	m := newMirror(t)
	close(m.open)
	_, _, err := fetch(fresh(), nil)
	check(t, err)
	weights, _ := filepath.Glob(filepath.Join(m.home, "hub/*/snapshots/*/model.safetensors"))
	f, err := os.OpenFile(weights[0], os.O_WRONLY, 0)
	check(t, err)
	_, err = f.WriteAt([]byte("wrong weights"), 10<<20)
	check(t, err)
	check(t, f.Close())

	e := fresh()
	_, err = e.Prepare(nil, sdk.Load)
	wantError(t, err, sdk.Unavailable, "damaged")
	_, _, err = fetch(e, nil)
	check(t, err)
	in := sdk.Input{Text: "mended"}
	if !slices.Equal(embedOne(t, e, nil, sdk.Query, in)[0].Vector, embedOne(t, shared, nil, sdk.Query, in)[0].Vector) {
		t.Error("the vectors differ from an intact model's")
	}
}

func TestNothingIsDownloadedForARuntimeThatCannotWork(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("asked for %s", r.URL) }))
	defer server.Close()
	t.Setenv("HF_ENDPOINT", server.URL)
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	t.Setenv("ANOLE_CACHE", t.TempDir())
	t.Setenv("ANOLE_ORT_LIBRARY", filepath.Join(t.TempDir(), "absent.so"))
	why := "ANOLE_ORT_LIBRARY"
	if ort.Supported() != nil {
		why = "CGO_ENABLED=1"
	}
	_, _, err := fetch(fresh(), nil)
	wantError(t, err, sdk.Unavailable, why)
}
