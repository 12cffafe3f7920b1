package hub

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/plugins/onnx/internal/digest"
	"github.com/anole/anole/sdk"
)

const content = "weights"

var file = File{
	Repo: "owner/model", Commit: "c0ffee", Name: "onnx/model.onnx",
	Sum: digest.Bytes([]byte(content)), Size: int64(len(content)),
}

func ignore(sdk.Progress) {}

// serve offers the file at one revision to empty caches, and counts downloads.
func serve(t *testing.T, revision string) *atomic.Int32 {
	var downloads atomic.Int32
	mux := http.NewServeMux()
	path := "/mirror/owner/model/resolve/" + revision + "/onnx/model.onnx"
	mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		downloads.Add(1)
		_, _ = w.Write([]byte(content))
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL+"/mirror/")
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	t.Setenv("ANOLE_CACHE", t.TempDir())
	t.Setenv("HF_HUB_OFFLINE", "")
	t.Setenv("HF_TOKEN", "")
	return &downloads
}

func mustFetch(t *testing.T) string {
	t.Helper()
	err := file.Fetch(ignore)
	path, ok := file.Find()
	if err != nil || !ok {
		t.Errorf("after fetching, found is %t and the error %v", ok, err)
	}
	return path
}

// The lock is between open files, so goroutines contend as processes do.
func TestSimultaneousFetchesDownloadOnce(t *testing.T) {
	downloads := serve(t, file.Commit)
	want := filepath.Join(os.Getenv("HF_HUB_CACHE"), "models--owner--model/snapshots/c0ffee/onnx/model.onnx")
	var all sync.WaitGroup
	for range 6 {
		all.Go(func() {
			if got := mustFetch(t); got != want {
				t.Errorf("the file is at %s, want %s", got, want)
			}
		})
	}
	all.Wait()
	if n := downloads.Load(); n != 1 {
		t.Errorf("downloaded %d times", n)
	}
}

func TestAMirrorMayHaveOnlyTheMainBranch(t *testing.T) {
	serve(t, "main")
	mustFetch(t)
}

func TestAnotherClientsCopyIsUsed(t *testing.T) {
	downloads := serve(t, file.Commit)
	repo := filepath.Join(os.Getenv("HF_HUB_CACHE"), "models--owner--model")
	link := filepath.Join(repo, "snapshots/later/onnx/model.onnx")
	testenv.Write(t, filepath.Join(repo, "blobs", file.Sum), content)
	testenv.Must(t, os.MkdirAll(filepath.Dir(link), 0o755))
	testenv.Must(t, os.Symlink("../../../blobs/"+file.Sum, link))
	if got := mustFetch(t); got != link || downloads.Load() != 0 {
		t.Errorf("used %s after %d downloads", got, downloads.Load())
	}
}

func TestOurCacheServesWhenTheSharedOneCannotBeWritten(t *testing.T) {
	serve(t, file.Commit)
	notAFolder := filepath.Join(t.TempDir(), "file")
	testenv.Write(t, notAFolder, "")
	t.Setenv("HF_HUB_CACHE", notAFolder)
	if got := mustFetch(t); !strings.HasPrefix(got, os.Getenv("ANOLE_CACHE")) {
		t.Errorf("the file is at %s", got)
	}
	t.Setenv("ANOLE_CACHE", notAFolder)
	if err := file.Fetch(ignore); err == nil || !strings.Contains(err.Error(), "set HF_HOME") {
		t.Errorf("with no cache at all, got %v", err)
	}
}

func TestTheSharedCacheIsWhereHuggingFacePutsIt(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	steps := []struct{ name, value, want string }{
		{"XDG_CACHE_HOME", "", home + "/.cache/huggingface/hub"},
		{"XDG_CACHE_HOME", "/xdg", "/xdg/huggingface/hub"},
		{"HF_HOME", "~/hf", home + "/hf/hub"},
		{"HUGGINGFACE_HUB_CACHE", "/older", "/older"},
		{"HF_HUB_CACHE", "/hub", "/hub"},
	}
	for _, s := range steps {
		t.Setenv(s.name, "")
	}
	for _, s := range steps {
		t.Setenv(s.name, s.value)
		if got := sharedCache(); filepath.Clean(got) != filepath.Clean(s.want) {
			t.Errorf("with %s=%s, got %s, want %s", s.name, s.value, got, s.want)
		}
	}
}
