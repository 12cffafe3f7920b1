package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	extism "github.com/extism/go-sdk"

	"github.com/anole/anole/plugins/internal/wasmfile"
	"github.com/anole/anole/sdk/wire"
)

// rustTarget includes WASI, because on the plain Wasm target some crates expect to be in a browser.
const rustTarget = "wasm32-wasip1"

// generateRust builds the crate in plugins/NAME. It also writes NAME.json, with the module's description, and the
// licences of the crates in it. A module that is current is left alone, so that Go alone suffices for other work.
func generateRust(name string) error {
	sources, err := hashCrate(".", name)
	if err != nil || wasmfile.IsCurrent(name, sources) {
		return err
	}
	crate := filepath.Join("..", name)
	dependencies, err := dependenciesOf(crate)
	if err != nil {
		return err
	}
	module, err := buildRust(name, crate, dependencies)
	if err != nil {
		return err
	}
	description, err := describe(module)
	if err != nil {
		return fmt.Errorf("ask the module for its description: %w", err)
	}
	if err := os.WriteFile(name+".json", description, 0o644); err != nil {
		return err
	}
	if err := writeLicences(crate, dependencies); err != nil {
		return err
	}
	return wasmfile.Save(name, module, sources)
}

func buildRust(name, crate string, dependencies []dependency) ([]byte, error) {
	project, err := filepath.Abs(filepath.Join("..", ".."))
	if err != nil {
		return nil, err
	}
	// The messages of panics name source files, and those names must not depend on the machine.
	flags := []string{"--remap-path-prefix=" + project + "=anole"}
	for _, d := range dependencies {
		if d.isDownloaded() {
			flags = append(flags, "--remap-path-prefix="+filepath.Dir(d.folder())+"=crates")
			break
		}
	}
	target := cmp.Or(os.Getenv("CARGO_TARGET_DIR"), filepath.Join(project, "plugins", name, "target"))
	build := cargo(crate, "build", "--release", "--target", rustTarget, "--target-dir", target)
	build.Env = append(os.Environ(), "CARGO_ENCODED_RUSTFLAGS="+strings.Join(flags, "\x1f"))
	if err := build.Run(); err != nil {
		return nil, fmt.Errorf("cargo build: %w (it needs rustup target add %s)", err, rustTarget)
	}
	return os.ReadFile(filepath.Join(target, rustTarget, "release", name+".wasm"))
}

func cargo(crate string, args ...string) *exec.Cmd {
	cmd := exec.Command("cargo", args...)
	cmd.Dir = crate
	cmd.Stderr = os.Stderr
	return cmd
}

// describe returns what a module says about itself, which the host must know without starting it.
func describe(module []byte) ([]byte, error) {
	manifest := extism.Manifest{Wasm: []extism.Wasm{extism.WasmData{Data: module}}}
	plugin, err := extism.NewPlugin(context.Background(), manifest, extism.PluginConfig{EnableWasi: true}, nil)
	if err != nil {
		return nil, err
	}
	request, err := wire.Request(wire.Header{})
	if err != nil {
		return nil, err
	}
	_, reply, err := plugin.Call(wire.ExportDescribe, request)
	if err != nil {
		return nil, err
	}
	description, err := wire.Description(reply)
	if err != nil {
		return nil, err
	}
	text, err := json.MarshalIndent(description, "", "  ")
	return append(text, '\n'), err
}
