// Generate rebuilds the Wasm modules that package stock embeds, and records what
// they were built from. One version of Go gives the same bytes on any machine.
package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"
)

const (
	ourModule = "github.com/anole/anole/"
	guests    = ourModule + "plugins/stock/internal/guest/"
)

// Each module in Go is built from the guest of its name, and each in Rust from the crate in plugins/NAME.
// Both give NAME.wasm.zst and NAME.sum.
var (
	goModules   = []string{"core", "formats"}
	rustModules = []string{"convert", "mail"}
)

func main() {
	log.SetFlags(0)
	for _, name := range goModules {
		if err := generateGo(name); err != nil {
			log.Fatalf("generate %s: %v", name, err)
		}
	}
	for _, name := range rustModules {
		if err := generateRust(name); err != nil {
			log.Fatalf("generate %s: %v", name, err)
		}
	}
}

func generateGo(name string) error {
	module, err := buildGo(name)
	if err != nil {
		return err
	}
	return save(name, module)
}

// save writes a module, compressed, and its sum file.
func save(name string, module []byte) error {
	level := zstd.WithEncoderLevel(zstd.SpeedBestCompression)
	encoder, err := zstd.NewWriter(nil, level, zstd.WithEncoderConcurrency(1))
	if err != nil {
		return err
	}
	packed := encoder.EncodeAll(module, nil)
	sum, err := sumFile(".", name, packed)
	if err != nil {
		return err
	}
	if err := os.WriteFile(name+".wasm.zst", packed, 0o644); err != nil {
		return err
	}
	return os.WriteFile(name+".sum", []byte(sum), 0o644)
}

func buildGo(name string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "anole-generate")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	out := filepath.Join(dir, "guest.wasm")
	_, err = goForWasm("build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false",
		"-ldflags=-s -w -buildid=", "-o", out, guests+name)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(out)
}

// sumFile returns the contents of the sum file, which ties a module to the sources as they are now.
// stockDir is the folder of package stock.
func sumFile(stockDir, name string, packed []byte) (string, error) {
	var sources []byte
	var err error
	if slices.Contains(rustModules, name) {
		sources, err = hashCrate(stockDir, name)
	} else {
		sources, err = hashGuest(name)
	}
	return fmt.Sprintf("sources %x\nmodule %x\n", sources, sha256.Sum256(packed)), err
}

// isCurrent reports whether a module was built from its sources as they are now.
func isCurrent(stockDir, name string) bool {
	packed, moduleErr := os.ReadFile(filepath.Join(stockDir, name+".wasm.zst"))
	recorded, sumErr := os.ReadFile(filepath.Join(stockDir, name+".sum"))
	now, sourcesErr := sumFile(stockDir, name, packed)
	isSame := slices.Equal(strings.Fields(string(recorded)), strings.Fields(now))
	return errors.Join(moduleErr, sumErr, sourcesErr) == nil && isSame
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
