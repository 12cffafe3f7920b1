// Package modfile reads the file that a user names as a plugin, which is either Wasm or a program.
// [Open] reads it from a path, and [Download] from a URL.
package modfile

import (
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
	// Module runs the file. Its description has only a name, which is the file's.
	Module *plugin.Module
	// Path and Interpreter are absolute. A download's Path is its URL, without any password.
	Path, Interpreter string
	SHA256            string
	// Wasm is nil for a program.
	Wasm []byte
}

// Open reads a module's file, and tells by its first bytes whether it is Wasm or a program. It runs nothing.
// The interpreter, if given, is a path or a command on PATH. A Python script needs none.
func Open(path, interpreter string) (*File, error) {
	f := &File{Module: new(plugin.Module), Path: userpath.Real(path)}
	f.Module.Description.Name = filepath.Base(f.Path)
	info, err := os.Stat(f.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Fix(fault.New(fault.NotFound, "there is no file %s", path),
			"Give a .wasm file, as anole plugin build makes, or a program.")
	}
	if err == nil && info.IsDir() {
		return nil, fault.Invalid("Run anole plugin build "+path+", and give the file that it makes.",
			"%s is a folder", path)
	}
	f.SHA256, err = SumFile(f.Path)
	if err != nil {
		return nil, fault.Invalid("Give a file that you can read.", "%w", err)
	}

	if interpreter == "" {
		interpreter = defaultInterpreter(f.Path, info.Mode())
	}
	if isWasm(f.Path) {
		err = f.readWasm(path, info.Size(), interpreter)
	} else {
		err = f.setCommand(path, info.Mode(), interpreter)
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

// readWasm completes the File of a Wasm module. Name is its path as the user wrote it.
func (f *File) readWasm(name string, size int64, interpreter string) error {
	if size > maxWasm {
		err := fault.New(fault.LimitExceeded, "%s has %d MB, and Wasm may have %d", name, size>>20, maxWasm>>20)
		return fault.Fix(err, "Make it smaller, or build it as a process.")
	}
	if interpreter != "" {
		return fault.Invalid("Leave the interpreter out.", "%s is Wasm, which runs in the sandbox", name)
	}
	wasm, err := os.ReadFile(f.Path)
	if err != nil {
		return err
	}
	f.Wasm = wasm
	f.SHA256 = Sum(wasm) // The file may have changed since it was hashed.
	f.Module.Wasm = func() ([]byte, error) { return wasm, nil }
	return nil
}

// setCommand completes the File of a program. Name is its path as the user wrote it.
func (f *File) setCommand(name string, mode fs.FileMode, interpreter string) error {
	// A name that ends in .wasm promises a sandbox, so the file must not be run without one.
	if strings.EqualFold(filepath.Ext(name), ".wasm") {
		return fault.Invalid("Build it with anole plugin build, or download it again.", "%s is not WebAssembly", name)
	}
	if interpreter == "" {
		if runtime.GOOS != "windows" && mode&0o111 == 0 {
			return fault.Invalid("Make it executable, or name what runs it with --interpreter.",
				"%s is neither WebAssembly nor a program", name)
		}
		f.Module.Command = []string{f.Path}
		return nil
	}

	// Links are not resolved, because a virtual environment's python is a link and works only under that name.
	found, err := exec.LookPath(userpath.Expand(interpreter))
	if err == nil {
		f.Interpreter, err = filepath.Abs(found)
	}
	if err != nil {
		return fault.Invalid("Give the path of the program that runs the script.", "the interpreter: %w", err)
	}
	f.Module.Command = []string{f.Interpreter, f.Path}
	return nil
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
	magic := make([]byte, len(wasmMagic))
	_, err = io.ReadFull(f, magic)
	return err == nil && string(magic) == wasmMagic
}

// Sum returns the SHA-256 that pins a module.
func Sum(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// SumFile is [Sum] for a program, which may be large.
func SumFile(path string) (string, error) {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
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
