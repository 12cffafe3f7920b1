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
	entries, err := os.ReadDir(full)
	if err != nil {
		return "", fault.Invalid("Give the plugin's folder, as anole plugin new makes it.", "%w", err)
	}
	var compile func(context.Context, string, string, io.Writer) error
	name := filepath.Base(full) + ".wasm"
	for _, entry := range entries {
		if entry.Name() == "Cargo.toml" {
			compile = buildRust
		} else if compile == nil && strings.HasSuffix(entry.Name(), ".go") {
			compile = buildGo
		}
	}
	if script := pythonScript(full); compile == nil && script != "" {
		return filepath.Join(folder, script), buildPython(ctx, full, log)
	}
	if compile == nil {
		return "", fault.Invalid("Give the plugin's folder, as anole plugin new makes it.",
			"%s has neither Go files nor a Cargo.toml nor a main.py", folder)
	}
	if isProcess(full) {
		name = filepath.Base(full)
		if runtime.GOOS == "windows" {
			name += ".exe"
		}
	}
	return filepath.Join(folder, name), compile(ctx, full, filepath.Join(full, name), log)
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
	cmd.Dir, cmd.Stdout, cmd.Stderr = folder, log, log
	cmd.Env = cmd.Environ()
	if filepath.Ext(output) == ".wasm" {
		cmd.Args = append(cmd.Args, "-buildmode=c-shared")
		cmd.Env = append(cmd.Env, "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0")
	}
	// A workspace further up does not list a new module, and would refuse it.
	if _, err := os.Stat(filepath.Join(folder, sdkFolder)); err == nil {
		cmd.Env = append(cmd.Env, "GOWORK=off")
	}
	return failure(ctx, cmd.Run(), "Go 1.24 or later, from go.dev")
}

func buildRust(ctx context.Context, folder, output string, log io.Writer) error {
	var messages, diagnostics bytes.Buffer
	cmd := exec.CommandContext(ctx, "cargo", "build", "--release", "--target", rustTarget, "--message-format=json-render-diagnostics")
	cmd.Dir, cmd.Stdout, cmd.Stderr = folder, &messages, io.MultiWriter(log, &diagnostics)
	if err := cmd.Run(); err != nil && strings.Contains(diagnostics.String(), "target may not be installed") {
		return fault.Invalid("Run rustup target add "+rustTarget, "Rust cannot build WebAssembly yet")
	} else if err != nil {
		return failure(ctx, err, "Rust, from rustup.rs")
	}
	// Cargo says where the file is, which settings and workspaces can change.
	var built string
	for line := range bytes.Lines(messages.Bytes()) {
		var artifact struct{ Filenames []string }
		_ = json.Unmarshal(line, &artifact) // a build script may print anything
		for _, name := range artifact.Filenames {
			if strings.HasSuffix(name, ".wasm") {
				built = name
			}
		}
	}
	if built == "" {
		return fault.Invalid(`Put crate-type = ["cdylib"] under [lib] in Cargo.toml.`, "Cargo made no Wasm file")
	}
	data, err := os.ReadFile(built)
	if err != nil {
		return err
	}
	return os.WriteFile(output, data, 0o666)
}

func failure(ctx context.Context, err error, toolchain string) error {
	switch {
	case err == nil || ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return fault.Invalid("Install "+toolchain+".", "%w", err)
	}
	return fault.Fix(fault.New(fault.PluginFailed, "the plugin does not compile"), "Mend what the compiler reports above.")
}
