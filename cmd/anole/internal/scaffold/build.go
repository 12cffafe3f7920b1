package scaffold

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/anole/anole/internal/fault"
)

const rustTarget = "wasm32-unknown-unknown"

// Build compiles the Go or Rust plugin in a folder to NAME.wasm there, where
// NAME is the folder's, and returns that path. The compiler's messages go to log.
func Build(ctx context.Context, folder string, log io.Writer) (string, error) {
	full, err := filepath.Abs(folder)
	if err != nil {
		return "", err
	}
	entries, err := os.ReadDir(full)
	if err != nil {
		return "", fault.Invalid("Give the plugin's folder, as anole plugin new makes it.", "%w", err)
	}
	var build func(context.Context, string, string, io.Writer) error
	for _, entry := range entries {
		if entry.Name() == "Cargo.toml" {
			build = buildRust
		} else if build == nil && strings.HasSuffix(entry.Name(), ".go") {
			build = buildGo
		}
	}
	if build == nil {
		return "", fault.Invalid("Give the plugin's folder, as anole plugin new makes it.", "%s has neither Go files nor a Cargo.toml", folder)
	}
	name := filepath.Base(full) + ".wasm"
	return filepath.Join(folder, name), build(ctx, full, filepath.Join(full, name), log)
}

func buildGo(ctx context.Context, folder, output string, log io.Writer) error {
	cmd := exec.CommandContext(ctx, "go", "build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", output, ".")
	cmd.Dir, cmd.Stdout, cmd.Stderr = folder, log, log
	cmd.Env = append(cmd.Environ(), "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0")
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
