// Package modfile reads the file that a user names as a plugin: Wasm, or a program.
package modfile

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/anole/anole/host/plugin"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/userpath"
)

// maxWasm keeps a module within one record of the store and one message to a worker.
const maxWasm = 256 << 20

const wasmMagic = "\x00asm"

// File is a module's file.
type File struct {
	// Module runs it. Its description has only a name, the file's.
	Module *plugin.Module
	// Path and Interpreter are absolute. A download's Path is its URL, without any password.
	Path, Interpreter string
	SHA256            string
	// Wasm is nil for a program.
	Wasm []byte
}

// Open tells by its first bytes what a file is. It runs nothing. The
// interpreter, if given, is a path or a command on PATH. A Python script needs none.
func Open(path, interpreter string) (*File, error) {
	f := &File{Module: new(plugin.Module), Path: userpath.Real(path)}
	f.Module.Description.Name = filepath.Base(f.Path)
	info, err := os.Stat(f.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fault.Fix(fault.New(fault.NotFound, "there is no file %s", path), "Give a .wasm file, as anole plugin build makes, or a program.")
	case err == nil && info.IsDir():
		return nil, fault.Invalid("Run anole plugin build "+path+", and give the file that it makes.", "%s is a folder", path)
	}
	if f.SHA256, err = SumFile(f.Path); err != nil {
		return nil, fault.Invalid("Give a file that you can read.", "%w", err)
	}
	if interpreter == "" {
		interpreter = defaultInterpreter(f.Path, info.Mode())
	}
	switch {
	case isWasm(f.Path) && info.Size() > maxWasm:
		return nil, fault.Fix(fault.New(fault.LimitExceeded, "%s has %d MB, and Wasm may have %d", path, info.Size()>>20, maxWasm>>20),
			"Make it smaller, or build it as a process.")
	case isWasm(f.Path) && interpreter != "":
		return nil, fault.Invalid("Leave the interpreter out.", "%s is Wasm, which runs in the sandbox", path)
	case isWasm(f.Path):
		f.Wasm, err = os.ReadFile(f.Path)
		f.SHA256, f.Module.Wasm = Sum(f.Wasm), func() ([]byte, error) { return f.Wasm, nil }
		return f, err
	case strings.EqualFold(filepath.Ext(path), ".wasm"):
		// Its name promised a sandbox, so it must not be run without one.
		return nil, fault.Invalid("Build it with anole plugin build, or download it again.", "%s is not WebAssembly", path)
	case interpreter != "":
		// Links stay unresolved: a virtual environment's python is one.
		if f.Interpreter, err = exec.LookPath(userpath.Expand(interpreter)); err == nil {
			f.Interpreter, err = filepath.Abs(f.Interpreter)
		}
		if err != nil {
			return nil, fault.Invalid("Give the path of the program that runs the script.", "the interpreter: %w", err)
		}
		f.Module.Command = []string{f.Interpreter, f.Path}
	case runtime.GOOS != "windows" && info.Mode()&0o111 == 0:
		return nil, fault.Invalid("Make it executable, or name what runs it with --interpreter.", "%s is neither WebAssembly nor a program", path)
	default:
		f.Module.Command = []string{f.Path}
	}
	return f, nil
}

// Verify refuses a file that lacks the SHA-256 which the user expects.
func (f *File) Verify(sum string) error {
	if strings.EqualFold(sum, f.SHA256) {
		return nil
	}
	return fault.Invalid("Nothing was installed or run. Check the file and the sum with the plugin's author.",
		"the SHA-256 of %s is %s, and not %s", f.Path, f.SHA256, sum)
}

func isWasm(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	magic := make([]byte, 4)
	_, err = io.ReadFull(f, magic)
	return err == nil && bytes.Equal(magic, []byte(wasmMagic))
}

// Sum returns the SHA-256 that pins a module.
func Sum(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// SumFile is [Sum] for a program, which may be large.
func SumFile(path string) (string, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a regular file", path)
	}
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	h := sha256.New()
	_, err = io.Copy(h, f)
	return hex.EncodeToString(h.Sum(nil)), err
}
