// Generate rebuilds the Wasm modules that package stock embeds, and records what
// they were built from. One version of Go gives the same bytes on any machine.
package main

import (
	"crypto/sha256"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/klauspost/compress/zstd"
)

const (
	ourModule = "github.com/anole/anole/"
	guests    = ourModule + "plugins/stock/internal/guest/"
)

// Each module is built from the guest of its name, into NAME.wasm.zst and NAME.sum.
var modules = []string{"core", "formats"}

func main() {
	log.SetFlags(0)
	for _, name := range modules {
		if err := generate(name); err != nil {
			log.Fatalf("generate %s: %v", name, err)
		}
	}
}

func generate(name string) error {
	module, err := build(name)
	if err != nil {
		return err
	}
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBestCompression), zstd.WithEncoderConcurrency(1))
	if err != nil {
		return err
	}
	packed := encoder.EncodeAll(module, nil)
	sum, err := record(name, packed)
	if err != nil {
		return err
	}
	if err := os.WriteFile(name+".wasm.zst", packed, 0o644); err != nil {
		return err
	}
	return os.WriteFile(name+".sum", []byte(sum), 0o644)
}

func build(name string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "anole-generate")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	out := filepath.Join(dir, "guest.wasm")
	if _, err := goForWasm("build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false",
		"-ldflags=-s -w -buildid=", "-o", out, guests+name); err != nil {
		return nil, err
	}
	return os.ReadFile(out)
}

// record returns the contents of the sum file, which ties a module to the
// sources as they are now.
func record(name string, packed []byte) (string, error) {
	sources, err := hashSources(name)
	return fmt.Sprintf("sources %x\nmodule %x\n", sources, sha256.Sum256(packed)), err
}

// goForWasm runs the go command for the guest's platform, without the settings
// by which one machine's build differs from another's.
func goForWasm(args ...string) ([]byte, error) {
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0",
		"GOFLAGS=-mod=readonly", "GOWASM=", "GOEXPERIMENT=", "GOWORK=off")
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w", args[0], err)
	}
	return out, nil
}
