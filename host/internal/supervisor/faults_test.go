package supervisor

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/anole/anole/sdk"
)

func TestOnlyTheGuiltyItemFails(t *testing.T) {
	faults := []struct {
		text, wasm, process string
		limits              Limits
	}{
		{text: "loop", limits: Limits{Timeout: 700 * time.Millisecond}, wasm: "within 700ms", process: "within 700ms"},
		{text: "allocate", limits: Limits{Memory: 64 << 20}, wasm: "limit of 64 MiB", process: "limit of 64 MiB"},
		{text: "recurse", limits: Limits{Memory: 64 << 20}, wasm: "limit of 64 MiB", process: "stack overflow"},
		{text: "panic", wasm: "panic: the misfit gave up", process: "panic: the misfit gave up"},
		{text: "exit", wasm: "without a reply\nlast words", process: "last words"},
		{text: "exit !!!", wasm: "status 3\nlast words", process: "status 3"},
		{text: "nan", wasm: "NaN", process: "NaN"},
		{text: "garble", wasm: "not valid UTF-8", process: "not valid UTF-8"},
	}
	for _, fault := range faults {
		t.Run(fault.text, func(t *testing.T) {
			inBoth(t, func(t *testing.T, r *rig) {
				cause := fault.wasm
				if r.plugin.Process {
					cause = fault.process
					if fault.text == "allocate" && runtime.GOOS != "linux" {
						t.Skip("a process's memory is limited on Linux only")
					}
				}
				r.plugin.Limits = fault.limits
				got := r.load("before", fault.text, "after")
				if textOf(got[0]) != "before" || textOf(got[2]) != "after" {
					t.Errorf("its neighbours came back as %q and %q", textOf(got[0]), textOf(got[2]))
				}
				wantError(t, got[1].Err, sdk.Failed, `loader "misfit"`, cause)
			})
		})
	}
}

func TestFloodIsKeptOutOfTheLog(t *testing.T) {
	inBoth(t, func(t *testing.T, r *rig) {
		r.expect("flood", "flood")
		r.log.await(t, "noise", 1)
		r.Close()
		if size := len(r.log.String()); size > 6<<20 {
			t.Errorf("%d of the 12 million bytes printed were logged", size)
		}
	})
}

func TestInstanceIsReplacedAfterAFailure(t *testing.T) {
	r := newRig(t, false)
	r.expect("count", "1")
	r.expect("count", "2")
	r.load("panic")
	r.expect("count", "1")
	if pids := r.log.pids(); len(pids) != 1 {
		t.Errorf("%d workers were started, want the sandbox to survive its guest", len(pids))
	}
}

func TestRequestLargerThanTheSandbox(t *testing.T) {
	r := newRig(t, false)
	r.plugin.Limits.Memory = 16 << 20
	wantError(t, r.load(strings.Repeat("x", 17<<20))[0].Err, sdk.Failed, "limit of 16 MiB")
	r.expect("fine", "fine")

	r.plugin.Limits.Memory = 1 << 20
	_, err := r.Load(t.Context(), r.plugin, files("fine"))
	wantError(t, err, sdk.Unavailable, "limit of 1 MiB")
}

func TestGuestGetsBytesAndNothingElse(t *testing.T) {
	secret := filepath.Join(t.TempDir(), "secret")
	if err := os.WriteFile(secret, []byte("hidden"), 0o600); err != nil {
		t.Fatal(err)
	}
	r := newRig(t, false)
	wantError(t, r.load("read " + filepath.ToSlash(secret))[0].Err, sdk.Failed, "secret")
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("the guest reached the test's server")
	}))
	defer server.Close()
	wantError(t, r.load("fetch " + server.URL)[0].Err, sdk.Failed, "crashed", "not allowed")
	r.expect("environment", "")
	r.expect("stdin", "")
	r.expect("year", "2022") // where wazero's false clock starts
}

func TestProcessGetsAMinimalEnvironment(t *testing.T) {
	passed := []string{"HF_HOME", "https_proxy", "npm_config_cache", "ANOLE_OFFLINE", "PIP_CERT"}
	withheld := []string{"AWS_SECRET_ACCESS_KEY", "ANOLE_TOKEN", "EXTISM_ENABLE_WASI_OUTPUT", "ORT_DISABLE_TELEMETRY"}
	for _, name := range append(passed, withheld...) {
		t.Setenv(name, "from-the-host")
	}
	env := newRig(t, true).ask("environment")
	for _, name := range passed {
		if !strings.Contains(env, name+"=from-the-host") {
			t.Errorf("%s was not passed", name)
		}
	}
	for _, name := range withheld {
		if strings.Contains(env, name+"=from-the-host") {
			t.Errorf("%s was passed", name)
		}
	}
	if !strings.Contains(env, "ORT_DISABLE_TELEMETRY=1") {
		t.Error("telemetry is not disabled")
	}
}

const parrotDescription = `{"contract":1,"name":"parrot","version":"1","unheard_of":true}`

func TestMalformedReplies(t *testing.T) {
	r := newRig(t, true)
	r.plugin.Module.Command = []string{nativePath, "parrot", parrotDescription}
	r.expect(`{"items":[{"documents":[{"text":[0,2],"unheard_of":1}]}]}`+"\nok", "ok")

	for reply, cause := range map[string]string{
		"{}":     "no newline",
		"oops\n": "not the JSON",
		"{}\n":   "0 items for a request of 1",
		"huge":   "may have 512 MiB",

		`{"items":[{"documents":[{"text":[0,9]}]}]}` + "\n": "outside the payload",

		`{"items":[{"documents":[` + strings.Repeat("{},", 7_000_000) + "{}]}]}" + "\n": "more than",
	} {
		wantError(t, r.load(reply)[0].Err, sdk.Failed, cause)
	}
}

func TestExportsMayBeLeftOut(t *testing.T) {
	r := newRig(t, true)
	r.plugin.Module.Command = []string{nativePath, "parrot", parrotDescription}
	if _, err := r.Prepare(t.Context(), r.plugin, sdk.KindReranker, sdk.Load); err != nil {
		t.Errorf("a module without prepare is not ready: %v", err)
	}
	got, err := r.Caption(t.Context(), r.plugin, []sdk.Image{{}})
	if err != nil {
		t.Fatal(err)
	}
	wantError(t, got[0].Err, sdk.Failed, `does not implement the call "caption"`)
}

func TestProcessThatCannotStart(t *testing.T) {
	for cause, command := range map[string][]string{
		"cannot run as a process": nil,
		"absent":                  {filepath.Join(t.TempDir(), "absent")},
		"a library is missing":    {nativePath, "die"},
		"upgrade anole":           {nativePath, "parrot", `{"contract":2,"name":["of","another","shape"]}`},
		`has no "contract"`:       {nativePath, "parrot", `{}`},
		`name "../x"`:             {nativePath, "parrot", `{"contract":1,"name":"../x","version":"1"}`},
		"call stock.Main":         New(Options{}).sandbox,
	} {
		r := newRig(t, true)
		r.plugin.Module.Command = command
		_, err := r.Load(t.Context(), r.plugin, files("a", "b"))
		wantError(t, err, sdk.Unavailable, `loader "misfit": could not start`, cause)
	}
}

func TestSandboxThatCannotStart(t *testing.T) {
	for cause, wasm := range map[string]func() ([]byte, error){
		"has no Wasm":         nil,
		"does not exist":      func() ([]byte, error) { return nil, os.ErrNotExist },
		"not WebAssembly":     func() ([]byte, error) { return []byte("<html>"), nil },
		`the call "describe"`: func() ([]byte, error) { return []byte("\x00asm\x01\x00\x00\x00"), nil },
	} {
		r := newRig(t, true)
		r.plugin.Process = false // It brings its own Wasm, and so needs no guest to be built.
		r.plugin.Module.Wasm = wasm
		_, err := r.Describe(t.Context(), r.plugin)
		wantError(t, err, sdk.Unavailable, `module "misfit": could not start`, cause)
	}
}
