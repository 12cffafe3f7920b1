package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// glibc is the oldest version of the C library that ONNX Runtime works with.
const glibc = "2.28"

type target struct {
	os, arch string
	// compiler is empty for a build without cgo.
	compiler string
}

func parseTarget(name string, noCgo bool) (t target, _ error) {
	t.os, t.arch, _ = strings.Cut(name, "/")
	system := map[string]string{"linux": "linux-gnu." + glibc, "darwin": "macos", "windows": "windows-gnu"}[t.os]
	processor := map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[t.arch]
	if system == "" || processor == "" {
		return t, fmt.Errorf("%q is not linux, darwin or windows on amd64 or arm64", name)
	}
	if noCgo {
		return t, nil
	}
	zig, err := findZig()
	if err != nil {
		return t, err
	}
	t.compiler = fmt.Sprintf("%s cc -target %s-%s", zig, processor, system)
	return t, nil
}

// findZig returns the command line that runs zig, which serves as the C compiler for every target.
func findZig() (string, error) {
	for _, command := range []string{"zig", "python3 -m ziglang"} {
		words := strings.Fields(command + " version")
		if _, err := output(nil, words[0], words[1:]...); err == nil {
			return command, nil
		}
	}
	return "", errors.New("zig compiles the binding to ONNX Runtime; " +
		"install it, or pip install ziglang, or give --no-cgo")
}

// label returns the part of a package's name that tells users that it cannot load ONNX Runtime, if so.
func (t target) label() string {
	if t.compiler == "" {
		return "-no-cgo"
	}
	return ""
}

func (t target) env() []string {
	env := []string{"GOOS=" + t.os, "GOARCH=" + t.arch, "CGO_ENABLED=0"}
	if t.compiler != "" {
		env = append(env, "CGO_ENABLED=1", "CC="+t.compiler)
	}
	return env
}

func (r *release) build(t target) (binary file, err error) {
	binary = file{name: "anole", mode: 0o755}
	if t.os == "windows" {
		binary.name += ".exe"
	}
	linkerFlags := "-s -w -X main.release=" + r.version
	if t.os == "darwin" && t.compiler != "" {
		stubFlags, err := r.appleStubs(t)
		if err != nil {
			return binary, err
		}
		linkerFlags += stubFlags
	}

	path := filepath.Join(r.work, binary.name)
	_, err = output(t.env(), "go", "build", "-trimpath", "-ldflags", linkerFlags, "-o", path, "./cmd/anole")
	if err != nil {
		return binary, err
	}
	binary.data, err = os.ReadFile(path)
	return binary, err
}
