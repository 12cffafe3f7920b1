package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

//go:embed peers
var scripts embed.FS

// peerCommand runs a peer's program with its telemetry off and its messages on stderr.
func peerCommand(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Env = append(os.Environ(),
		"ORT_DISABLE_TELEMETRY=1", "ANONYMIZED_TELEMETRY=False", "HF_HUB_DISABLE_TELEMETRY=1")
	cmd.Stderr = os.Stderr
	return cmd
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
		args := append([]string{"install", "--quiet"}, requirements...)
		return peerCommand(ctx, filepath.Join(dir, "bin", "pip"), args...).Run()
	})
	return filepath.Join(dir, "bin", "python"), err
}

// A script is a file of the peers folder, and the Python packages that it needs.
type script struct {
	name         string
	requirements []string
}

// scriptCommand installs a script and its packages, and returns the command that runs it.
func (b *bench) scriptCommand(ctx context.Context, s script, args ...string) (*exec.Cmd, error) {
	python, err := b.python(ctx, s.requirements...)
	if err != nil {
		return nil, err
	}
	source, err := scripts.ReadFile("peers/" + s.name)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(b.cache, s.name)
	if err := os.WriteFile(path, source, 0o666); err != nil {
		return nil, err
	}
	return peerCommand(ctx, python, append([]string{path}, args...)...), nil
}

// runScript gives a script its input as JSON, and decodes what it prints into output.
func (b *bench) runScript(ctx context.Context, s script, input, output any, args ...string) error {
	cmd, err := b.scriptCommand(ctx, s, args...)
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(input)
	if err != nil {
		return err
	}
	cmd.Stdin = bytes.NewReader(encoded)
	printed, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("%s: %w", s.name, err)
	}
	return json.Unmarshal(printed, output)
}

// quantizedMiniLM returns a folder with the int8 export of the default model and its tokenizer.
func (b *bench) quantizedMiniLM(ctx context.Context) (string, error) {
	return b.once("minilm-int8", func(dir string) error {
		return fetchMiniLM(ctx, dir, "onnx/model_quantized.onnx", "tokenizer.json")
	})
}

// fetchMiniLM copies files of the published ONNX export into dir, for peers that want them there.
func fetchMiniLM(ctx context.Context, dir string, files ...string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	hub := cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co")
	return forEach(files, func(file string) error {
		data, err := download(ctx, hub+"/Xenova/all-MiniLM-L6-v2/resolve/main/"+file)
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dir, filepath.Base(file)), data, 0o666)
	})
}

func download(ctx context.Context, url string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s", url, response.Status)
	}
	return io.ReadAll(response.Body)
}
