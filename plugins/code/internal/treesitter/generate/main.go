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
	"strings"

	"github.com/klauspost/compress/zstd"
)

const (
	guestFile  = "guest/guest.c"
	moduleFile = "treesitter.wasm.zst"
	sumFile    = "treesitter.sum"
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
	if checkCurrent(".") == nil {
		return
	}
	if err := generate(); err != nil {
		log.Fatalf("generate %s: %v", moduleFile, err)
	}
}

func generate() error {
	work, err := os.MkdirTemp("", "anole-generate")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	module, err := build(work)
	if err != nil {
		return err
	}
	level := zstd.WithEncoderLevel(zstd.SpeedBestCompression)
	encoder, err := zstd.NewWriter(nil, level, zstd.WithEncoderConcurrency(1))
	if err != nil {
		return err
	}
	if err := os.WriteFile(moduleFile, encoder.EncodeAll(module, nil), 0o644); err != nil {
		return err
	}
	sum, err := record(".")
	if err != nil {
		return err
	}
	return os.WriteFile(sumFile, []byte(sum), 0o644)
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

// record returns the contents of the sum file, which ties the module in a folder to the sources as they are now.
func record(folder string) (string, error) {
	guest, err := os.ReadFile(filepath.Join(folder, guestFile))
	if err != nil {
		return "", err
	}
	module, err := os.ReadFile(filepath.Join(folder, moduleFile))
	if err != nil {
		return "", err
	}
	// Git may have changed the line ends on checkout.
	guest = bytes.ReplaceAll(guest, []byte("\r\n"), []byte("\n"))
	sources := fmt.Append(guest, crates, compileFlags, linkFlags)
	return fmt.Sprintf("sources %x\nmodule %x\n", sha256.Sum256(sources), sha256.Sum256(module)), nil
}

// checkCurrent returns an error unless the module in a folder was built from the sources as they are now.
func checkCurrent(folder string) error {
	want, err := record(folder)
	if err != nil {
		return err
	}
	got, err := os.ReadFile(filepath.Join(folder, sumFile))
	if err != nil {
		return err
	}
	if !slices.Equal(strings.Fields(string(got)), strings.Fields(want)) {
		return fmt.Errorf("%s is stale: run go generate ./plugins/code/internal/treesitter", moduleFile)
	}
	return nil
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
