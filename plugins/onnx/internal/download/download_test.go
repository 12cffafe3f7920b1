package download

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/plugins/onnx/internal/digest"
	"github.com/anole/anole/sdk"
)

var content = strings.Repeat("0123456789", 100)

func whole(w http.ResponseWriter, r *http.Request) {
	http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
}

func text(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(body)) }
}

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

// cutShort promises the whole file and sends 400 bytes.
func cutShort(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Length", "1000")
	_, _ = w.Write([]byte(content[:400]))
	w.(http.Flusher).Flush()
}

// hang sends nothing more until the client gives up.
func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func ignore(sdk.Progress) {}

// serve answers with each handler in turn, and then repeats the last. It returns the file to get, and a function that
// lists the ranges that were requested so far.
func serve(t *testing.T, handlers ...http.HandlerFunc) (File, func() []string) {
	t.Setenv("HF_HUB_OFFLINE", "")
	sleep = func(time.Duration) {}
	t.Cleanup(func() { sleep = time.Sleep })

	var mu sync.Mutex
	var ranges []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		handler := handlers[min(len(ranges), len(handlers)-1)]
		ranges = append(ranges, r.Header.Get("Range"))
		mu.Unlock()
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	dir := t.TempDir()
	f := File{
		URL: server.URL, Sum: digest.Bytes([]byte(content)), Size: int64(len(content)),
		Path: filepath.Join(dir, "file"), Partial: filepath.Join(dir, "partial"),
	}
	return f, func() []string {
		mu.Lock()
		defer mu.Unlock()
		return ranges
	}
}

func TestGetRecovers(t *testing.T) {
	for name, c := range map[string]struct {
		partial  string
		handlers []http.HandlerFunc
		ranges   []string
	}{
		"an earlier run's bytes":  {content[:250], []http.HandlerFunc{whole}, []string{"bytes=250-"}},
		"an earlier run's file":   {content, []http.HandlerFunc{whole}, nil},
		"bad earlier bytes":       {"junk", []http.HandlerFunc{whole}, []string{"bytes=4-", ""}},
		"a broken connection":     {"", []http.HandlerFunc{cutShort, whole}, []string{"", "bytes=400-"}},
		"a server without ranges": {content[:250], []http.HandlerFunc{text(content)}, []string{"bytes=250-"}},
		"a refused range":         {content[:250], []http.HandlerFunc{status(416), whole}, []string{"bytes=250-", ""}},
		"a busy server":           {"", []http.HandlerFunc{status(503), whole}, []string{"", ""}},
	} {
		t.Run(name, func(t *testing.T) {
			f, ranges := serve(t, c.handlers...)
			testenv.Write(t, f.Partial, c.partial)
			testenv.Must(t, Get(f, ignore))
			got, _ := os.ReadFile(f.Path)
			if string(got) != content || !slices.Equal(ranges(), c.ranges) {
				t.Errorf("got %d bytes with the ranges %q, want %q", len(got), ranges(), c.ranges)
			}
		})
	}
}

func TestGetFailsAndLeavesNoFile(t *testing.T) {
	stall := func(w http.ResponseWriter, r *http.Request) {
		cutShort(w, r)
		hang(w, r)
	}
	for name, c := range map[string]struct {
		handler     http.HandlerFunc
		words       string
		partialSize int64
	}{
		"a proxy's page": {text("<html>Sign in</html>"), "web page", 0},
		"other bytes":    {text(strings.Repeat("x", 1000)), "SHA-256", 0},
		"too many bytes": {text(content + content), "SHA-256", 0},
		"a refusal":      {status(403), "403 Forbidden", 0},
		"endless breaks": {cutShort, "connection broke", 400},
		"a stall":        {stall, "nothing arrived", 400},
		"no answer":      {hang, "nothing arrived", 0},
	} {
		t.Run(name, func(t *testing.T) {
			f, _ := serve(t, c.handler)
			if c.words == "nothing arrived" {
				testenv.OnlyInCI(t, "it waits for a timeout")
				t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "1")
			}
			if err := Get(f, ignore); err == nil || !strings.Contains(err.Error(), c.words) {
				t.Errorf("got %v, want %q", err, c.words)
			}
			if _, err := os.Stat(f.Path); err == nil || SizeOf(f.Partial) != c.partialSize {
				t.Errorf("the file exists, or %d bytes were kept and not %d", SizeOf(f.Partial), c.partialSize)
			}
		})
	}
}

func TestTheTokenStaysWithItsOrigin(t *testing.T) {
	expect := func(want string, next http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if got := r.Header.Get("Authorization"); got != want {
				t.Errorf("%s%s got the authorization %q, want %q", r.Host, r.URL, got, want)
			}
			next(w, r)
		}
	}
	redirect := func(to string) http.HandlerFunc { return http.RedirectHandler(to, http.StatusFound).ServeHTTP }
	elsewhere, _ := serve(t, expect("", whole))
	f, _ := serve(t, expect("Bearer made-up", redirect("/moved")), expect("Bearer made-up", redirect(elsewhere.URL)))
	f.Token = "made-up"
	if err := Get(f, ignore); err != nil {
		t.Fatal(err)
	}
}

func TestLockGivesUpOnAHolderThatStandsStill(t *testing.T) {
	t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "0.1")
	path := filepath.Join(t.TempDir(), "lock")
	watch := func() sdk.Progress { return sdk.Progress{Done: 7} }
	unlock, err := Lock(path, watch, ignore)
	if err != nil {
		t.Fatal(err)
	}
	defer unlock()
	var seen sdk.Progress
	_, err = Lock(path, watch, func(p sdk.Progress) { seen = p })
	if err == nil || !strings.Contains(err.Error(), "no progress") || seen.Done != 7 {
		t.Errorf("got %v after the progress %v", err, seen)
	}
}
