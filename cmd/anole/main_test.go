package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/anole/anole/internal/cachedir"
	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/plugins/stock"
)

// These tests run the real binary, with its plugins in Wasm.

var (
	must   = testenv.Must
	binary string
)

func TestMain(m *testing.M) {
	stock.Main() // some tests open an engine themselves
	dir, err := os.MkdirTemp("", "anole-test-")
	if err == nil {
		binary, err = build(dir)
	}
	if err == nil {
		err = os.Setenv("XDG_CONFIG_HOME", filepath.Join(dir, "config"))
	}
	status := 1
	if err == nil {
		status = m.Run()
	} else {
		fmt.Fprintln(os.Stderr, err)
	}
	_ = os.RemoveAll(dir)
	os.Exit(status)
}

func build(dir string, env ...string) (string, error) {
	path := filepath.Join(dir, "anole")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	cmd := exec.Command("go", "build", "-o", path, ".")
	cmd.Env = append(os.Environ(), env...)
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, out)
	}
	return path, nil
}

func TestScripts(t *testing.T) { runScripts(t, "testdata/script") }

func TestPythonScripts(t *testing.T) {
	needPython(t, "grpc, grpc_health")
	runScripts(t, "testdata/python")
}

func runScripts(t *testing.T, dir string) {
	compiled, err := cachedir.Path("")
	must(t, err)
	testscript.Run(t, testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", filepath.Dir(binary)+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			env.Setenv("ANOLE_CACHE", compiled)
			env.Setenv("HF_HUB_OFFLINE", "1")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// misfit RUNTIME VERSION FILE builds that plugin.
			"misfit": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(buildMisfit(args[0], args[1], ts.MkAbs(args[2])))
			},
			// replace FILE OLD NEW edits a file.
			"replace": func(ts *testscript.TestScript, _ bool, args []string) {
				text := strings.Replace(ts.ReadFile(args[0]), args[1], args[2], 1)
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o666))
			},
			// status N PROGRAM ARG... expects that exit status.
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				exit, _ := errors.AsType[*exec.ExitError](ts.Exec(args[1], args[2:]...))
				if exit == nil || fmt.Sprint(exit.ExitCode()) != args[0] {
					ts.Fatalf("got %v, want exit status %s", exit, args[0])
				}
			},
		},
	})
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
	must(t, errors.Join(err, json.Unmarshal(out, &r)))
	return r
}

// sample returns a folder with a copy of the sample corpus in docs.
func sample(t *testing.T) string {
	dir := testenv.Folder(t, nil)
	must(t, os.CopyFS(filepath.Join(dir, "docs"), os.DirFS("../../examples/docs")))
	return dir
}

func needModel(t *testing.T) {
	t.Helper()
	if out, err := command(t.TempDir(), "models", "pull", "--quiet").CombinedOutput(); err != nil {
		testenv.Lacks(t, "the default model cannot be had: %s", out)
	}
}
