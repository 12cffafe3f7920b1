package supervisor

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/anole/anole/host/internal/sandbox"
	"github.com/anole/anole/host/internal/supervisor/testdata/misfit"
	"github.com/anole/anole/host/plugin"
	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/sdk"
	"github.com/anole/anole/sdk/wire"

	// The workers are built from these, which go test's cache would not know.
	_ "github.com/anole/anole/host/wasm"
	_ "github.com/anole/anole/sdk/process"
)

// The programs of testdata/misfit.
var nativePath, guestPath string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "anole-test")
	if err == nil {
		defer os.RemoveAll(dir)
		err = build(dir)
	}
	if err != nil {
		panic(err)
	}
	m.Run()
}

func build(dir string) error {
	nativePath = filepath.Join(dir, "misfit.exe")
	guestPath = filepath.Join(dir, "misfit.wasm")
	var builds errgroup.Group
	goBuild := func(env []string, args ...string) {
		common := []string{"build", "-race=false", "-buildvcs=false", "-ldflags=-s -w"}
		cmd := exec.Command("go", append(common, args...)...)
		cmd.Env = append(os.Environ(), env...)
		cmd.Stderr = os.Stderr
		builds.Go(cmd.Run)
	}
	goBuild(nil, "-o", nativePath, "./testdata/misfit/native")
	if testenv.InCI() {
		goBuild([]string{"GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0"},
			"-trimpath", "-buildmode=c-shared", "-o", guestPath, "./testdata/misfit/guest")
	}
	return errors.Join(builds.Wait(), os.Setenv("ANOLE_CACHE", filepath.Join(dir, "cache")))
}

func needGuest(t testing.TB) {
	t.Helper()
	testenv.OnlyInCI(t, "its guest needs Go's standard library compiled to Wasm")
}

// rig is a supervisor, the misfit to call through it, and its log.
type rig struct {
	*Supervisor
	t      testing.TB
	plugin Plugin
	log    *logBuffer
}

func newRig(t testing.TB, process bool) *rig {
	if !process {
		needGuest(t)
	}
	log := new(logBuffer)
	s := New(Options{Log: slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug}))})
	s.sandbox = []string{nativePath, "anole-worker", sandbox.Role}
	t.Cleanup(s.Close)
	module := &plugin.Module{
		Description: misfit.Module(),
		Wasm:        func() ([]byte, error) { return os.ReadFile(guestPath) },
		Command:     []string{nativePath, "anole-worker", "misfit"},
	}
	return &rig{Supervisor: s, t: t, log: log, plugin: Plugin{Name: "misfit", Process: process, Module: module}}
}

// inBoth runs a test against Wasm and against a process.
func inBoth(t *testing.T, test func(*testing.T, *rig)) {
	t.Run("wasm", func(t *testing.T) { test(t, newRig(t, false)) })
	t.Run("process", func(t *testing.T) { test(t, newRig(t, true)) })
}

func files(texts ...string) []sdk.File {
	list := make([]sdk.File, len(texts))
	for i, text := range texts {
		list[i] = sdk.File{Name: fmt.Sprint(i), Data: []byte(text)}
	}
	return list
}

// load makes a call that may fail only item by item.
func (r *rig) load(texts ...string) []wire.Loaded {
	r.t.Helper()
	loaded, err := r.Load(r.t.Context(), r.plugin, files(texts...))
	if err != nil {
		r.t.Fatal(err)
	}
	return loaded
}

// ask returns the misfit's answer to a text, or the error in its place. It may
// be called from any goroutine.
func (r *rig) ask(text string) string {
	loaded, err := r.Load(r.t.Context(), r.plugin, files(text))
	if err != nil {
		return err.Error()
	}
	return textOf(loaded[0])
}

func (r *rig) expect(text, want string) {
	r.t.Helper()
	if got := r.ask(text); got != want {
		r.t.Errorf("the answer to %q is %q, want %q", text, got, want)
	}
}

func textOf(l wire.Loaded) string {
	if l.Err != nil {
		return l.Err.Error()
	}
	return l.Documents[0].Text
}

func wantError(t testing.TB, err error, code sdk.Code, phrases ...string) {
	t.Helper()
	e, ok := errors.AsType[*sdk.Error](err)
	if !ok || e.Code != code {
		t.Fatalf("got %#v, want an error with the code %s", err, code)
	}
	for _, phrase := range phrases {
		if !strings.Contains(e.Message, phrase) {
			t.Errorf("the error lacks %q:\n%s", phrase, e.Message)
		}
	}
}

type logBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *logBuffer) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *logBuffer) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// await waits until a phrase has been logged so many times.
func (l *logBuffer) await(t testing.TB, phrase string, times int) {
	t.Helper()
	if !eventually(time.Minute, func() bool { return strings.Count(l.String(), phrase) >= times }) {
		t.Fatalf("the log never had %q %d times:\n%s", phrase, times, l)
	}
}

// pids returns the workers that have started, in order.
func (l *logBuffer) pids() []int {
	var pids []int
	for _, match := range regexp.MustCompile(`pid=(\d+)`).FindAllStringSubmatch(l.String(), -1) {
		pid, _ := strconv.Atoi(match[1])
		pids = append(pids, pid)
	}
	return pids
}

func eventually(within time.Duration, holds func() bool) bool {
	for deadline := time.Now().Add(within); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}
