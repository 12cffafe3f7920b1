package onnx

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/plugins/onnx/internal/ortlib"
	"github.com/anole/anole/plugins/onnx/internal/sentence"
	"github.com/anole/anole/sdk"
)

func TestMain(m *testing.M) {
	testenv.ForbidDownloads()
	m.Run()
}

// shared keeps the real models loaded from one test to the next.
var shared = Module().Embedders[0]

// newWorker returns the embedder of a worker that has just started, with no model loaded.
func newWorker() sdk.Embedder { return Module().Embedders[0] }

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

// needRuntime ends the test unless ONNX Runtime is at hand. CI fetches it into the user's cache.
func needRuntime(t testing.TB) {
	t.Helper()
	err := fetchWithRuntime(func(sdk.Progress) {}, func() error { return nil })
	if err != nil {
		testenv.Lacks(t, "%v", err)
	}
}

// useEngine chooses what runs the int8 models that a test loads from now on.
func useEngine(t testing.TB, engine sentence.Engine) {
	t.Helper()
	t.Setenv("ANOLE_ENCODER", string(engine))
	if engine == sentence.Runtime {
		needRuntime(t)
	}
}

// needModel returns the default model. CI fetches it into the user's caches.
func needModel(t testing.TB) sentence.Spec {
	t.Helper()
	_, _, err := fetch(shared, nil)
	if codeOf(err) == sdk.Unavailable {
		testenv.Lacks(t, "%v", err)
	}
	return needStock(t, defaultModel, quantized)
}

// needStock returns a stock model. Only CI downloads them all: they add up to
// more than a gigabyte.
func needStock(t testing.TB, name string, p precision) sentence.Spec {
	t.Helper()
	models := catalog()
	task := models[slices.IndexFunc(models, func(m stockModel) bool { return m.hasName(name) })].task
	c, src, err := choose(task, sdk.Settings{"model": name, "precision": string(p)})
	testenv.Must(t, err)
	if name != defaultModel {
		needModel(t)
	}
	if testenv.InCI() {
		testenv.Must(t, src.fetch(func(sdk.Progress) {}))
	}
	spec, _, err := src.locate()
	if isMissing(err) {
		testenv.Lacks(t, "%s is not on this machine; CI=true downloads it", c.name)
	}
	testenv.Must(t, err)
	return spec
}

// tiny returns the absolute path of a model with random weights.
func tiny(t testing.TB, name string) string {
	t.Helper()
	dir, err := filepath.Abs(filepath.Join("testdata", "tiny", name))
	testenv.Must(t, err)
	return dir
}

// emptyCaches hides every model, keeps the runtime if there is one, and returns the new HF_HOME.
func emptyCaches(t *testing.T) string {
	t.Helper()
	_ = ortlib.Find(func(library string) error {
		t.Setenv("ANOLE_ORT_LIBRARY", library)
		return nil
	})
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
		testenv.Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		if filepath.IsAbs(content) {
			testenv.Must(t, os.Symlink(content, path))
		} else {
			testenv.Must(t, os.WriteFile(path, []byte(content), 0o644))
		}
	}
	return dir
}

func embedOne(t *testing.T, e sdk.Embedder, settings sdk.Settings, purpose sdk.Purpose, in sdk.Input) []sdk.Window {
	t.Helper()
	out, err := e.Embed(settings, purpose, []sdk.Input{in})
	testenv.Must(t, err)
	testenv.Must(t, out[0].Err)
	return out[0].Windows
}

func fixture[T any](t *testing.T, name string) (rows []T) {
	t.Helper()
	testenv.Must(t, readJSON(name, &rows))
	return rows
}

func cosine(a, b []float32) float64 {
	var ab, aa, bb float64
	for i := range a {
		x, y := float64(a[i]), float64(b[i])
		ab += x * y
		aa += x * x
		bb += y * y
	}
	return ab / math.Sqrt(aa*bb)
}

func codeOf(err error) sdk.Code {
	if e, ok := errors.AsType[*sdk.Error](err); ok {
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
