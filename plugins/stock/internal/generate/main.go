// Generate rebuilds the Wasm modules that package stock embeds, and records what
// they were built from. One version of Go gives the same bytes on any machine.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/anole/anole/plugins/internal/wasmfile"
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
	sources, err := hashGuest(name)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "anole-generate")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	out := filepath.Join(dir, "guest.wasm")
	_, err = goForWasm("build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false",
		"-ldflags=-s -w -buildid=", "-o", out, guests+name)
	if err != nil {
		return err
	}
	module, err := os.ReadFile(out)
	if err != nil {
		return err
	}
	return wasmfile.Save(name, module, sources)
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
