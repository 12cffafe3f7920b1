package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/plugintest"
	"github.com/anole/anole/internal/testenv"
)

var must = testenv.Must

// An object is a JSON object.
type object = map[string]any

func encodeJSON(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func command(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command(binary, args...)
	cmd.Dir = dir
	return cmd
}

// reply runs a command that must succeed, and decodes its JSON.
func reply[R any](t *testing.T, cmd *exec.Cmd) (r R) {
	t.Helper()
	cmd.Args = append(cmd.Args, "--json")
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		t.Fatalf("%v: %v\n%s", cmd.Args, err, exit.Stderr)
	}
	must(t, err)
	must(t, json.Unmarshal(out, &r))
	return r
}

// attempt runs a command that may fail, but only with a code and a remedy, which it returns.
// If there is no such error, the reply is decoded into result, which may be nil.
func attempt(t *testing.T, cmd *exec.Cmd, result any) (failure host.Error) {
	t.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	cmd.Args = append(cmd.Args, "--json")
	out, err := cmd.Output()
	isJSON := json.Unmarshal(out, &failure) == nil
	if !isJSON || failure.Code != "" && (err == nil || failure.Resolution.Action == "") {
		t.Fatalf("%v: %v\n%s\n%s", cmd.Args, err, out, &stderr)
	}
	if failure.Code == "" && result != nil {
		must(t, json.Unmarshal(out, result))
	}
	return failure
}

// tool runs a program that must succeed, and returns what it printed.
func tool(t *testing.T, dir string, args ...string) string {
	t.Helper()
	return (&workspace{T: t, dir: dir}).tool(args...)
}

// A workspace is a folder in which a test runs commands.
type workspace struct {
	*testing.T
	dir string
	// env has variables for those commands, as NAME=VALUE. With t.Setenv, tests could not run in parallel.
	env []string
}

func newWorkspace(t *testing.T, files map[string]string) *workspace {
	return &workspace{T: t, dir: testenv.Folder(t, files)}
}

// sample returns a folder with a copy of the sample corpus in docs.
func sample(t *testing.T) string {
	dir := testenv.Folder(t, nil)
	must(t, os.CopyFS(filepath.Join(dir, "docs"), os.DirFS("../../examples/docs")))
	return dir
}

func sampleWorkspace(t *testing.T) *workspace { return &workspace{T: t, dir: sample(t)} }

// writeNotes fills a folder with notes about a word. They are called 0000.md, 0001.md and so on.
func writeNotes(t *testing.T, dir, word string, count int) {
	body := strings.Repeat("The "+word+" grows. ", 40)
	for i := range count {
		testenv.Write(t, filepath.Join(dir, fmt.Sprintf("%04d.md", i)), fmt.Sprintf("# Note %d\n\n%s", i, body))
	}
}

func absolute(t *testing.T, path string) string {
	path, err := filepath.Abs(path)
	must(t, err)
	return path
}

func (w *workspace) path(name string) string { return filepath.Join(w.dir, name) }

func (w *workspace) write(name, text string) { testenv.Write(w, w.path(name), text) }

func (w *workspace) exists(name string) bool {
	_, err := os.Stat(w.path(name))
	return err == nil
}

// edit replaces the first occurrence of a text in a file.
func (w *workspace) edit(name, old, replacement string) {
	w.Helper()
	text := testenv.Read(w, w.path(name))
	if !strings.Contains(text, old) {
		w.Fatalf("%s lacks %q", name, old)
	}
	w.write(name, strings.Replace(text, old, replacement, 1))
}

func (w *workspace) setenv(name, value string) { w.env = append(w.env, name+"="+value) }

// becomeAnotherUser forgets all that has been trusted.
func (w *workspace) becomeAnotherUser() { w.setenv("XDG_CONFIG_HOME", w.TempDir()) }

// subfolder returns a workspace with the same variables.
func (w *workspace) subfolder(name string) *workspace {
	return &workspace{T: w.T, dir: w.path(name), env: slices.Clone(w.env)}
}

func (w *workspace) program(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir = w.dir
	cmd.Env = append(cmd.Environ(), w.env...)
	return cmd
}

// tool runs a program that must succeed, and returns what it printed.
func (w *workspace) tool(args ...string) string {
	w.Helper()
	out, err := w.program(args[0], args[1:]...).CombinedOutput()
	if err != nil {
		w.Fatalf("%v: %v\n%s", args, err, out)
	}
	return string(out)
}

func (w *workspace) command(args ...string) *exec.Cmd { return w.program(binary, args...) }

// start begins a command, and does not wait for it.
func (w *workspace) start(args ...string) *exec.Cmd {
	cmd := w.command(args...)
	must(w, cmd.Start())
	return cmd
}

// run runs a command that must succeed.
func (w *workspace) run(args ...string) {
	w.Helper()
	reply[any](w.T, w.command(args...))
}

// fails runs a command that must fail, and checks what it prints against a pattern. It returns the exit status.
func (w *workspace) fails(pattern string, args ...string) int {
	w.Helper()
	cmd := w.command(args...)
	out, err := cmd.CombinedOutput()
	if err == nil || !matches(pattern, string(out)) {
		w.Errorf("%v: %v, and no %q in:\n%s", args, err, pattern, out)
	}
	return cmd.ProcessState.ExitCode()
}

// failsWith runs a command that must fail with a code.
func (w *workspace) failsWith(code string, args ...string) host.Error {
	w.Helper()
	failure := attempt(w.T, w.command(args...), nil)
	if failure.Code != code {
		w.Errorf("%.200s: got %+v, want %s", args, failure, code)
	}
	return failure
}

func (w *workspace) configure(settings ...string) {
	w.Helper()
	w.run(append([]string{"config", "set"}, settings...)...)
}

func (w *workspace) ingest(args ...string) host.IngestReply {
	w.Helper()
	return reply[host.IngestReply](w.T, w.command(append([]string{"ingest"}, args...)...))
}

func (w *workspace) sync() host.IngestReply {
	w.Helper()
	return reply[host.IngestReply](w.T, w.command("sync"))
}

func (w *workspace) search(args ...string) host.SearchReply {
	w.Helper()
	return reply[host.SearchReply](w.T, w.command(append([]string{"search"}, args...)...))
}

func (w *workspace) stats() host.Stats {
	w.Helper()
	return reply[host.Stats](w.T, w.command("stats"))
}

// buildPlugin compiles the plugin in a folder, and returns the file to install.
func (w *workspace) buildPlugin(folder string) string {
	w.Helper()
	return reply[buildReply](w.T, w.command("plugin", "build", folder)).File
}

func (w *workspace) install(args ...string) host.InstallReply {
	w.Helper()
	return reply[host.InstallReply](w.T, w.command(append([]string{"plugin", "install"}, args...)...))
}

// conforms expects every check of "anole plugin test" to pass, without a warning.
func (w *workspace) conforms(args ...string) {
	w.Helper()
	report := reply[plugintest.Report](w.T, w.command(append([]string{"plugin", "test", "--timeout=1m"}, args...)...))
	for _, check := range report.Checks {
		if check.Status != plugintest.Passed {
			w.Errorf("%+v", check)
		}
	}
	if len(report.Checks) < 4 {
		w.Errorf("too few checks: %+v", report)
	}
}

// firstHit returns the best result, or a zero one if there is none.
func firstHit(found host.SearchReply) host.Result {
	if len(found.Results) == 0 {
		return host.Result{}
	}
	return found.Results[0]
}

func matches(pattern, text string) bool {
	return regexp.MustCompile("(?s)" + pattern).MatchString(text)
}

// needModel ends the test unless the default model is at hand, or the one that is named. Only CI downloads it.
func needModel(t *testing.T, name ...string) {
	t.Helper()
	pull := command(t.TempDir(), append([]string{"models", "pull", "--quiet"}, name...)...)
	if out, err := pull.CombinedOutput(); err != nil {
		testenv.Lacks(t, "the model is not on this machine; anole models pull downloads it: %s", out)
	}
}

func needPython(t *testing.T, modules string) {
	t.Helper()
	if err := exec.Command("python3", "-c", "import "+modules).Run(); err != nil {
		testenv.Lacks(t, "python3 lacks %s; see .ci/requirements.txt", modules)
	}
}

// needRust is for tests that build a crate. They share one build of the SDK's dependencies, because .ci/run sets
// CARGO_TARGET_DIR.
func (w *workspace) needRust() {
	w.Helper()
	testenv.OnlyInCI(w, "it downloads and compiles crates")
	targets, _ := exec.Command("rustup", "target", "list", "--installed").Output()
	if !strings.Contains(string(targets), "wasm32-unknown-unknown") {
		testenv.Lacks(w, "there is no Rust with the target wasm32-unknown-unknown")
	}
	// Optimising would take most of these tests' time.
	w.setenv("CARGO_PROFILE_RELEASE_LTO", "off")
	w.setenv("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0")
}
