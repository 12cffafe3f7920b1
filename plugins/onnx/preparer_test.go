package onnx

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/plugins/onnx/internal/ort"
	"github.com/anole/anole/plugins/onnx/internal/sentence"
	"github.com/anole/anole/sdk"
)

func TestOnlyFetchDownloads(t *testing.T) {
	m := newMirror(t, nil)
	e := newWorker()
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
	m := newMirror(t, nil)
	e := newWorker()
	m.weights.Lock()
	want := sdk.Progress{Task: "downloading model.safetensors", Total: int64(len(m.files[sentence.WeightsFile]))}
	for {
		status, err := e.Prepare(mirrorSettings, sdk.Fetch)
		testenv.Must(t, err)
		if *status.Progress == want {
			break
		}
	}
	_, err := e.Prepare(mirrorSettings, sdk.Load)
	m.weights.Unlock()
	wantError(t, err, sdk.Unavailable, "not been downloaded")

	model, _, err := fetch(e, mirrorSettings)
	if err != nil || model.Dimensions != 16 || m.downloads.Load() != 1 {
		t.Fatalf("got %v, %v after %d downloads", model, err, m.downloads.Load())
	}
}

func TestFetchTriesAgainAfterAFailure(t *testing.T) {
	m := newMirror(t, nil)
	e := newWorker()
	m.refuse.Store(true)
	_, _, err := fetch(e, mirrorSettings)
	wantError(t, err, sdk.Unavailable, "403 Forbidden; check HF_TOKEN")
	m.refuse.Store(false)
	_, _, err = fetch(e, mirrorSettings)
	testenv.Must(t, err)
}

func TestADamagedModelIsFetchedAgain(t *testing.T) {
	m := newMirror(t, nil)
	_, _, err := fetch(newWorker(), mirrorSettings)
	testenv.Must(t, err)
	weights, _ := filepath.Glob(filepath.Join(m.home, "hub/*/snapshots/*/model.safetensors"))
	f, err := os.OpenFile(weights[0], os.O_WRONLY, 0)
	testenv.Must(t, err)
	_, err = f.WriteAt([]byte("wrong weights"), 10<<10)
	testenv.Must(t, err)
	testenv.Must(t, f.Close())

	e := newWorker()
	_, err = e.Prepare(mirrorSettings, sdk.Load)
	wantError(t, err, sdk.Unavailable, "damaged")
	_, _, err = fetch(e, mirrorSettings)
	testenv.Must(t, err)
	in := sdk.Input{Text: "mended"}
	got := embedOne(t, e, mirrorSettings, sdk.Query, in)[0].Vector
	want := embedOne(t, newWorker(), sdk.Settings{"model": tiny(t, "bert")}, sdk.Query, in)[0].Vector
	if !slices.Equal(got, want) {
		t.Error("the vectors differ from an intact model's")
	}
}

func TestNothingIsDownloadedForARuntimeThatCannotWork(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("asked for %s", r.URL)
	}))
	defer server.Close()
	t.Setenv("HF_ENDPOINT", server.URL)
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	t.Setenv("ANOLE_CACHE", t.TempDir())
	t.Setenv("ANOLE_ORT_LIBRARY", filepath.Join(t.TempDir(), "absent.so"))
	why := "ANOLE_ORT_LIBRARY"
	if ort.Supported() != nil {
		why = "CGO_ENABLED=1"
	}
	_, _, err := fetch(newWorker(), sdk.Settings{"precision": string(full)})
	wantError(t, err, sdk.Unavailable, why)
}
