//go:build unix

package ortlib

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/plugins/onnx/internal/digest"
	"github.com/anole/anole/plugins/onnx/internal/download"
	"github.com/anole/anole/sdk"
)

// machine has an empty cache, an empty PATH, and a server with the release. The
// library in each archive is the name of its publisher.
type machine struct {
	build
	t             *testing.T
	bin, releases string
	downloads     atomic.Int32
}

func newMachine(t *testing.T) *machine {
	m := &machine{t: t, bin: t.TempDir()}
	for _, tool := range []string{"cp", "sleep"} {
		path, err := exec.LookPath(tool)
		testenv.Must(t, errors.Join(err, os.Symlink(path, filepath.Join(m.bin, tool))))
	}
	t.Setenv("PATH", m.bin)
	t.Setenv("ANOLE_CACHE", t.TempDir())
	t.Setenv("HF_HUB_OFFLINE", "")

	wheel := zipOf(t, "onnxruntime/capi/lib.so.9", "pip")
	node := tarOf(t, "package/bin/napi-v6/os/cpu/lib.so", "npm")
	release := tarOf(t, "onnxruntime-os-9/lib/lib.so.9", "GitHub")
	testenv.Must(t, os.WriteFile(filepath.Join(m.bin, "wheel"), wheel, 0o644))
	testenv.Must(t, os.WriteFile(filepath.Join(m.bin, "node"), node, 0o644))
	m.build = build{
		version: "9", file: "lib.so.9",
		wheel:   archive{"os_cpu", digest.Bytes(wheel), int64(len(wheel))},
		node:    archive{"os/cpu/lib.so", digest.Bytes(node), int64(len(node))},
		release: archive{"os-9.tgz", digest.Bytes(release), 0},
	}
	mux := http.NewServeMux()
	mux.HandleFunc("/v9/onnxruntime-os-9.tgz", func(w http.ResponseWriter, _ *http.Request) {
		m.downloads.Add(1)
		_, _ = w.Write(release)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	m.releases = server.URL
	return m
}

const (
	goodPip = `[ "$2" = onnxruntime==9 ] && cp "$PATH/wheel" onnxruntime-9-cp312-cp312-os_cpu.whl`
	goodNpm = `[ "$2" = onnxruntime-node@9 ] && cp "$PATH/node" onnxruntime-node-9.tgz`
)

func (m *machine) install(scripts map[string]string) {
	for name, script := range scripts {
		testenv.Must(m.t, os.WriteFile(filepath.Join(m.bin, name), []byte("#!/bin/sh\n"+script+"\n"), 0o755))
	}
}

// library fetches, and returns the content of the library in the cache.
func (m *machine) library() (string, error) {
	err := m.fetch(m.routes(m.releases), func(sdk.Progress) {})
	path, _ := m.cached()
	data, _ := os.ReadFile(path)
	return string(data), err
}

func TestFetchTakesTheFirstRouteThatWorks(t *testing.T) {
	t.Setenv("HF_TOKEN", "made-up")
	for name, c := range map[string]struct {
		scripts map[string]string
		want    string
	}{
		"both managers":      {map[string]string{"pip": goodPip, "npm": goodNpm}, "pip"},
		"pip as a module":    {map[string]string{"python3": "shift 2; " + goodPip}, "pip"},
		"no token is passed": {map[string]string{"pip": `[ -z "$HF_TOKEN" ] && ` + goodPip}, "pip"},
		"pip fails":          {map[string]string{"pip": "exit 1", "npm": goodNpm}, "npm"},
		"pip stalls":         {map[string]string{"pip": "exec sleep 600", "npm": goodNpm}, "npm"},
		"the wheel differs":  {map[string]string{"pip": goodPip + ` && for f in *.whl; do echo >>$f; done`}, "GitHub"},
		"no manager":         {nil, "GitHub"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			m.install(c.scripts)
			if name == "pip stalls" {
				testenv.OnlyInCI(t, "it waits for a timeout")
				t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "2")
			}
			if got, err := m.library(); err != nil || got != c.want {
				t.Errorf("got the library from %q and the error %v, want it from %s", got, err, c.want)
			}
		})
	}
}

func TestFetchSaysWhyEachRouteFailed(t *testing.T) {
	m := newMachine(t)
	m.install(map[string]string{"pip": "echo 'WARNING: old'; echo 'ERROR: no network' >&2; exit 1"})
	m.release.sha256 = strings.Repeat("0", 64)
	got, err := m.library()
	const want = "pip: ERROR: no network; npm: not installed; GitHub: what arrived has"
	if got != "" || !strings.HasPrefix(fmt.Sprint(err), want) {
		t.Errorf("got the library %q and the error %v", got, err)
	}
}

func TestOfflineRunsNoPackageManager(t *testing.T) {
	m := newMachine(t)
	m.install(map[string]string{"pip": goodPip})
	t.Setenv("HF_HUB_OFFLINE", "1")
	if got, err := m.library(); got != "" || !errors.Is(err, download.ErrOffline) {
		t.Errorf("got the library %q and the error %v", got, err)
	}
}

func TestTheLibraryIsFetchedOnceAndAgainWhenDamaged(t *testing.T) {
	m := newMachine(t)
	for round := range int32(2) {
		var all sync.WaitGroup
		for range 4 {
			all.Go(func() {
				if got, err := m.library(); err != nil || got != "GitHub" {
					t.Errorf("got the library %q and the error %v", got, err)
				}
			})
		}
		all.Wait()
		if n := m.downloads.Load(); n != round+1 {
			t.Fatalf("%d downloads in %d rounds", n, round+1)
		}
		path, _ := m.cached()
		testenv.Must(t, os.WriteFile(path, []byte("GitHug"), 0o755))
	}
}

func zipOf(t *testing.T, name, content string) []byte {
	var buf bytes.Buffer
	w := zip.NewWriter(&buf)
	f, err := w.Create(name)
	testenv.Must(t, err)
	_, err = f.Write([]byte(content))
	testenv.Must(t, errors.Join(err, w.Close()))
	return buf.Bytes()
}

func tarOf(t *testing.T, name, content string) []byte {
	var buf bytes.Buffer
	zipped := gzip.NewWriter(&buf)
	w := tar.NewWriter(zipped)
	testenv.Must(t, w.WriteHeader(&tar.Header{Name: "link/" + name, Typeflag: tar.TypeSymlink, Linkname: name}))
	testenv.Must(t, w.WriteHeader(&tar.Header{Name: name, Size: int64(len(content))}))
	_, err := w.Write([]byte(content))
	testenv.Must(t, errors.Join(err, w.Close(), zipped.Close()))
	return buf.Bytes()
}
