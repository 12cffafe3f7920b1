package main

import (
	"context"
	"crypto/sha256"
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

//go:embed peers
var scripts embed.FS

// peerCommand runs a peer's program with its telemetry off and its chatter on stderr.
func peerCommand(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Env = append(os.Environ(), "ORT_DISABLE_TELEMETRY=1", "ANONYMIZED_TELEMETRY=False", "HF_HUB_DISABLE_TELEMETRY=1")
	cmd.Stderr = os.Stderr
	return cmd
}

// once returns a folder of the cache that fill has completed, now or in an earlier run.
func (b *bench) once(name string, fill func(dir string) error) (string, error) {
	dir := filepath.Join(b.cache, name)
	done := filepath.Join(dir, ".done")
	if _, err := os.Stat(done); err == nil {
		return dir, nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	if err := fill(dir); err != nil {
		return "", fmt.Errorf("prepare %s: %w", name, err)
	}
	return dir, os.WriteFile(done, nil, 0o666)
}

// python returns the interpreter of an environment that has the given packages.
func (b *bench) python(ctx context.Context, requirements ...string) (string, error) {
	list := strings.Join(requirements, " ")
	sum := sha256.Sum256([]byte(list))
	dir, err := b.once(fmt.Sprintf("python-%x", sum[:6]), func(dir string) error {
		logf("installing %s", list)
		if err := peerCommand(ctx, "python3", "-m", "venv", dir).Run(); err != nil {
			return err
		}
		return peerCommand(ctx, filepath.Join(dir, "bin", "pip"), append([]string{"install", "--quiet"}, requirements...)...).Run()
	})
	return filepath.Join(dir, "bin", "python"), err
}

// script returns the command that runs a file of the peers folder.
func (b *bench) script(ctx context.Context, python, name string, args ...string) (*exec.Cmd, error) {
	source, err := scripts.ReadFile("peers/" + name)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(b.cache, name)
	return peerCommand(ctx, python, append([]string{path}, args...)...), os.WriteFile(path, source, 0o666)
}

// dataset returns the path of a test collection, or says where to get it.
func (b *bench) dataset(name string) (string, error) {
	path := filepath.Join(b.data, name)
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("%w: put the collections of docs/benchmarks.md in a folder and name it with --data", err)
	}
	return path, nil
}

// powershell returns the folder of the unpacked PowerShell documentation.
func (b *bench) powershell(ctx context.Context) (string, error) {
	dir, err := b.once("powershell-docs", func(dir string) error {
		archive, err := b.dataset("powershell-docs.tar.xz")
		if err != nil {
			return err
		}
		return peerCommand(ctx, "tar", "-C", dir, "-xf", archive).Run()
	})
	return filepath.Join(dir, "powershell"), err
}
