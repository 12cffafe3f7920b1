package scaffold

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"go/build"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/userpath"
)

const (
	rustTarget     = "wasm32-unknown-unknown"
	processPackage = "github.com/anole/anole/sdk/process"
)

// Build compiles the Go or Rust plugin in a folder to NAME.wasm there, where
// NAME is the folder's, and returns that path. A Go plugin that imports sdk/process
// becomes the program NAME instead, and for one in Python the path is its script's.
// The compiler's messages go to log.
func Build(ctx context.Context, folder string, log io.Writer) (string, error) {
	full, err := filepath.Abs(folder)
	if err != nil {
		return "", err
	}
	const remedy = "Give the plugin's folder, as anole plugin new makes it."
	entries, err := os.ReadDir(full)
	if err != nil {
		return "", fault.Invalid(remedy, "%w", err)
	}

	name := outputName(full)
	if userpath.Exists(filepath.Join(full, "Cargo.toml")) {
		return filepath.Join(folder, name), buildRust(ctx, full, filepath.Join(full, name), log)
	}
	isGoFile := func(entry os.DirEntry) bool { return strings.HasSuffix(entry.Name(), ".go") }
	if slices.ContainsFunc(entries, isGoFile) {
		return filepath.Join(folder, name), buildGo(ctx, full, filepath.Join(full, name), log)
	}
	script := pythonScript(full)
	if script == "" {
		return "", fault.Invalid(remedy, "%s has neither Go files nor a Cargo.toml nor a main.py", folder)
	}
	return filepath.Join(folder, script), buildPython(ctx, full, log)
}

// outputName returns the name of the file that the compiler is to write in a plugin's folder.
func outputName(folder string) string {
	name := filepath.Base(folder)
	switch {
	case !isProcess(folder):
		return name + ".wasm"
	case runtime.GOOS == "windows":
		return name + ".exe"
	}
	return name
}

// isProcess reports whether a folder has a Go plugin that would import sdk/process even as Wasm.
func isProcess(folder string) bool {
	target := build.Default
	target.GOOS = "wasip1"
	target.GOARCH = "wasm"
	pkg, err := target.ImportDir(folder, 0)
	return err == nil && slices.Contains(pkg.Imports, processPackage)
}

func buildGo(ctx context.Context, folder, output string, log io.Writer) error {
	cmd := exec.CommandContext(ctx, "go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", output)
	cmd.Dir = folder
	cmd.Stdout = log
	cmd.Stderr = log
	cmd.Env = cmd.Environ()
	if filepath.Ext(output) == ".wasm" {
		cmd.Args = append(cmd.Args, "-buildmode=c-shared")
		cmd.Env = append(cmd.Env, "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0")
	}
	// A workspace further up does not list a new module, and would refuse it.
	if userpath.Exists(filepath.Join(folder, sdkFolder)) {
		cmd.Env = append(cmd.Env, "GOWORK=off")
	}
	return compileError(ctx, cmd.Run(), "Go 1.24 or later, from go.dev")
}

func buildRust(ctx context.Context, folder, output string, log io.Writer) error {
	var messages, diagnostics bytes.Buffer
	cmd := exec.CommandContext(ctx, "cargo", "build", "--release", "--target", rustTarget,
		"--message-format=json-render-diagnostics")
	cmd.Dir = folder
	cmd.Stdout = &messages
	cmd.Stderr = io.MultiWriter(log, &diagnostics)
	if err := cmd.Run(); err != nil {
		if strings.Contains(diagnostics.String(), "target may not be installed") {
			return fault.Invalid("Run rustup target add "+rustTarget, "Rust cannot build WebAssembly yet")
		}
		return compileError(ctx, err, "Rust, from rustup.rs")
	}

	built := wasmArtifact(messages.Bytes())
	if built == "" {
		return fault.Invalid(`Put crate-type = ["cdylib"] under [lib] in Cargo.toml.`, "Cargo made no Wasm file")
	}
	data, err := os.ReadFile(built)
	if err != nil {
		return err
	}
	return os.WriteFile(output, data, 0o666)
}

// wasmArtifact returns the path of the last Wasm file that Cargo's messages name, or "" if there is none.
// The path cannot be predicted, because settings and workspaces can change it.
func wasmArtifact(messages []byte) string {
	var path string
	for line := range bytes.Lines(messages) {
		var artifact struct{ Filenames []string }
		_ = json.Unmarshal(line, &artifact) // A build script may print lines that are not JSON.
		for _, name := range artifact.Filenames {
			if strings.HasSuffix(name, ".wasm") {
				path = name
			}
		}
	}
	return path
}

// compileError turns the result of running a compiler into an error with a remedy, or nil if it succeeded.
func compileError(ctx context.Context, err error, toolchain string) error {
	switch {
	case err == nil || ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return fault.Invalid("Install "+toolchain+".", "%w", err)
	}
	failure := fault.New(fault.PluginFailed, "the plugin does not compile")
	return fault.Fix(failure, "Mend what the compiler reports above.")
}
