// Generate rebuilds the WebAssembly module that package treesitter embeds, if its sources have changed.
// It then needs cargo, and clang with lld, wasi-libc and the compiler's runtime for wasm32.
package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/anole/anole/plugins/internal/wasmfile"
)

const (
	guestFile  = "guest/guest.c"
	moduleName = "treesitter"
)

var (
	compileFlags = []string{"--target=wasm32-wasi", "-std=c11", "-D_DEFAULT_SOURCE", "-DNDEBUG", "-O2", "-mbulk-memory",
		"-msign-ext", "-w"}
	// With the stack first in memory, its overflow is a trap, and cannot spoil the grammars' tables.
	linkFlags = []string{"--target=wasm32-wasi", "-mexec-model=reactor", "-Wl,--strip-all,--stack-first",
		"-Wl,-z,stack-size=1048576"}
)

func main() {
	log.SetFlags(0)
	if err := generate(); err != nil {
		log.Fatalf("generate %s: %v", moduleName, err)
	}
}

func generate() error {
	sources, err := hashSources(".")
	if err != nil || wasmfile.IsCurrent(moduleName, sources) {
		return err
	}
	work, err := os.MkdirTemp("", "anole-generate")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	module, err := build(work)
	if err != nil {
		return err
	}
	return wasmfile.Save(moduleName, module, sources)
}

func build(work string) ([]byte, error) {
	folders, err := fetch(work)
	if err != nil {
		return nil, err
	}
	module := filepath.Join(work, "module.wasm")
	link := append(slices.Clone(linkFlags), "-o", module)
	compile := func(source string, includes ...string) error {
		object := filepath.Join(work, fmt.Sprintf("%d.o", len(link)))
		link = append(link, object)
		_, err := run(".", "clang", slices.Concat(compileFlags, includes, []string{"-c", source, "-o", object})...)
		return err
	}

	if err := compile(guestFile, "-I"+folders[library]+"/src", "-I"+folders[library]+"/include"); err != nil {
		return nil, err
	}
	for _, c := range crates {
		for _, grammar := range slices.Sorted(maps.Keys(c.grammars)) {
			link = append(link, "-Wl,--export=tree_sitter_"+grammar)
			folder := filepath.Join(folders[c.name], c.grammars[grammar])
			for _, name := range []string{"parser.c", "scanner.c"} {
				source := filepath.Join(folder, name)
				_, err := os.Stat(source)
				if err != nil && name == "scanner.c" {
					continue
				}
				if err := compile(source, "-I"+folder); err != nil {
					return nil, err
				}
			}
		}
	}
	if _, err := run(".", "clang", link...); err != nil {
		return nil, err
	}
	return os.ReadFile(module)
}

// hashSources returns a hash of all that the module is built from. The folder is that of package treesitter.
func hashSources(folder string) ([]byte, error) {
	guest, err := os.ReadFile(filepath.Join(folder, guestFile))
	// Git may have changed the line ends on checkout.
	guest = bytes.ReplaceAll(guest, []byte("\r\n"), []byte("\n"))
	sum := sha256.Sum256(fmt.Append(guest, crates, compileFlags, linkFlags))
	return sum[:], err
}

func run(folder, program string, args ...string) ([]byte, error) {
	cmd := exec.Command(program, args...)
	cmd.Dir = folder
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", program, err)
	}
	return out, nil
}
