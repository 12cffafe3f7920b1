package main

import (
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

// These tests run the real binary, with its plugins in Wasm. The scripts in testdata/script are the place to begin:
// they read like a terminal. The tests in Go are for what a script cannot do, and workspace_test.go has their helpers.

// These are the common reasons why a plain run skips a test, and leaves it to CI.
const (
	isAStressTest     = "it is a stress test"
	startsManyServers = "it starts a server for each case"
	compilesAPlugin   = "it compiles a plugin to Wasm"
)

// binary is the path of the anole that TestMain has built.
var binary string

func TestMain(m *testing.M) {
	stock.Main() // Some tests open an engine themselves.
	testenv.ForbidDownloads()
	dir, err := os.MkdirTemp("", "anole-test-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	if err := setUp(dir); err != nil {
		panic(err)
	}
	m.Run()
}

// setUp builds the binary, and keeps the tests away from the user's own settings.
func setUp(dir string) error {
	binary = filepath.Join(dir, "anole")
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	// wazero keeps compiled modules under its version, which is "dev" in every test binary. With the same version here,
	// each module is compiled once for the tests of all packages.
	const linkerFlags = "-ldflags=-s -w -X github.com/tetratelabs/wazero/internal/version.version=dev"
	if err := goBuild(nil, linkerFlags, "-o", binary, "."); err != nil {
		return err
	}
	if err := os.Setenv("XDG_CONFIG_HOME", filepath.Join(dir, "config")); err != nil {
		return err
	}
	// On a new machine, the tests that start together would each compile the stock Wasm modules. This does it once.
	for _, loader := range []string{"text", "table"} {
		out, err := command(".", "plugin", "run", loader, "testdata/rankings.txt").CombinedOutput()
		if err != nil {
			return fmt.Errorf("anole plugin run %s: %w\n%s", loader, err, out)
		}
	}
	return nil
}

// goBuild leaves out the debugging information, which would take most of the linker's time.
func goBuild(env []string, args ...string) error {
	cmd := exec.Command("go", append([]string{"build", "-ldflags=-s -w"}, args...)...)
	cmd.Env = append(os.Environ(), env...)
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, out)
	}
	return nil
}

func TestScripts(t *testing.T) {
	t.Parallel()
	runScripts(t, "testdata/script")
}

func TestPythonScripts(t *testing.T) {
	t.Parallel()
	needPython(t, "grpc, grpc_health")
	runScripts(t, "testdata/python")
}

// runScripts gives each script in a folder an empty home and no network. Only the cache is shared, so that
// each Wasm module is compiled once.
func runScripts(t *testing.T, dir string) {
	cache, err := cachedir.Path("")
	must(t, err)
	testscript.Run(t, testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", filepath.Dir(binary)+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			env.Setenv("ANOLE_CACHE", cache)
			env.Setenv("HF_HUB_OFFLINE", "1")
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "ci" {
				return false, fmt.Errorf("there is no condition %q", name)
			}
			return testenv.InCI(), nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// misfit RUNTIME VERSION FILE builds the plugin that misbehaves on request.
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
