package onnx

import (
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/anole/anole/plugins/onnx/internal/ortlib"
	"github.com/anole/anole/plugins/onnx/internal/sentence"
	"github.com/anole/anole/sdk"
)

// shared keeps the real models loaded from one test to the next.
var shared = Module().Embedders[0]

// fresh is the plugin of a worker that has just started.
func fresh() sdk.Embedder { return Module().Embedders[0] }

// fetch polls as the host does, and returns what it was told on the way.
func fetch(e sdk.Embedder, settings sdk.Settings) (*sdk.Model, []sdk.Progress, error) {
	var seen []sdk.Progress
	for {
		status, err := e.Prepare(settings, sdk.Fetch)
		if err != nil || status.Progress == nil {
			return status.Model, seen, err
		}
		seen = append(seen, *status.Progress)
	}
}

// needModel fetches the runtime and MiniLM into the user's caches.
func needModel(t testing.TB, p precision) sentence.Spec {
	t.Helper()
	if _, _, err := fetch(shared, sdk.Settings{"precision": string(p)}); err != nil {
		if os.Getenv("CI") == "true" || codeOf(err) != sdk.Unavailable {
			t.Fatal(err)
		}
		t.Skip(err)
	}
	spec, _, err := stockSource{choice{sentence.Embedding, defaultModel, p}, catalog()[0]}.locate()
	check(t, err)
	return spec
}

// emptyCaches hides every model, keeps the runtime, and returns the new HF_HOME.
func emptyCaches(t *testing.T) string {
	t.Helper()
	check(t, ortlib.Find(func(library string) error {
		t.Setenv("ANOLE_ORT_LIBRARY", library)
		return nil
	}))
	home := t.TempDir()
	t.Setenv("HF_HOME", home)
	t.Setenv("ANOLE_CACHE", t.TempDir())
	for _, name := range []string{"HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_TOKEN"} {
		t.Setenv(name, "")
	}
	return home
}

// folder makes a model's folder. A value that is an absolute path is linked to.
func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		if filepath.IsAbs(content) {
			check(t, os.Symlink(content, path))
		} else {
			check(t, os.WriteFile(path, []byte(content), 0o644))
		}
	}
	return dir
}

func embedOne(t *testing.T, e sdk.Embedder, settings sdk.Settings, purpose sdk.Purpose, in sdk.Input) []sdk.Window {
	t.Helper()
	out, err := e.Embed(settings, purpose, []sdk.Input{in})
	check(t, err)
	check(t, out[0].Err)
	return out[0].Windows
}

func fixture[T any](t *testing.T, name string) (rows []T) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	check(t, err)
	check(t, json.Unmarshal(data, &rows))
	return rows
}

type reference struct {
	Case, Text string
	Vector     []float32
}

func cosine(a, b []float32) float64 {
	var ab, aa, bb float64
	for i := range a {
		x, y := float64(a[i]), float64(b[i])
		ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
	}
	return ab / math.Sqrt(aa*bb)
}

func codeOf(err error) sdk.Code {
	if e := new(sdk.Error); errors.As(err, &e) {
		return e.Code
	}
	return ""
}

func wantError(t *testing.T, err error, code sdk.Code, words string) {
	t.Helper()
	if err == nil || codeOf(err) != code || !strings.Contains(err.Error(), words) {
		t.Fatalf("got the error %v (%s), want %s with %q", err, codeOf(err), code, words)
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
