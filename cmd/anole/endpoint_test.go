package main

import (
	"bytes"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/plugintest"
	"github.com/anole/anole/internal/testenv"
)

const apiKey = "sk-not-a-real-key"

// llamaServer serves MiniLM with llama.cpp, to those who have the key.
func llamaServer(t *testing.T) *url.URL {
	if _, err := exec.LookPath("llama-server"); err != nil {
		testenv.Lacks(t, "llama.cpp is not installed")
	}
	needPython(t, "gguf, safetensors")
	needModel(t)
	model := filepath.Join(t.TempDir(), "minilm.gguf")
	tool(t, ".", "python3", "testdata/to_gguf.py", model)

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	address := &url.URL{Scheme: "http", Host: listener.Addr().String()}
	must(t, listener.Close())
	server := exec.CommandContext(t.Context(), "llama-server", "--model", model, "--embeddings", "--threads", "1", "--api-key", apiKey,
		"--host", address.Hostname(), "--port", address.Port())
	var log bytes.Buffer
	server.Stderr = &log
	must(t, server.Start())
	ended := make(chan struct{})
	go func() { _ = server.Wait(); close(ended) }()
	t.Cleanup(func() { <-ended })
	for {
		select {
		case <-ended:
			t.Fatalf("llama-server ended:\n%s", &log)
		case <-time.After(100 * time.Millisecond):
		}
		if r, err := http.Get(address.JoinPath("health").String()); err == nil && r.Body.Close() == nil && r.StatusCode == http.StatusOK {
			return address
		}
	}
}

func TestOpenAIEmbedderOnLlamaCpp(t *testing.T) {
	proxy := httputil.NewSingleHostReverseProxy(llamaServer(t))
	var requests atomic.Int64
	counter := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		proxy.ServeHTTP(w, r)
	}))
	defer counter.Close()
	t.Setenv("ANOLE_OPENAI_API_KEY", apiKey)
	dir, endpoint := sample(t), "url="+counter.URL+"/v1"
	settings := []string{"--plugin", "embedder/openai", "--set", endpoint, "--set", "model=minilm"}
	conforms(t, dir, append(settings, "openai")...)

	testenv.Write(t, filepath.Join(dir, "question"), question)
	theirs := reply[plugintest.Output](t, command(dir, append([]string{"plugin", "run", "openai", "question"}, settings...)...))
	ours := reply[plugintest.Output](t, command(dir, "plugin", "run", "onnx", "question"))
	var cosine float32
	for i, x := range ours.Pieces[0].Vector {
		cosine += x * theirs.Pieces[0].Vector[i]
	}
	if cosine < 0.98 {
		t.Errorf("the same model gives vectors with a cosine of %v", cosine)
	}

	reply[any](t, command(dir, "config", "set", "embedder.plugin=openai", "embedder."+endpoint, "embedder.model=minilm"))
	reply[any](t, command(dir, "ingest", "docs"))
	search := func(mode string) {
		t.Helper()
		if found := reply[host.SearchReply](t, command(dir, "search", question)); found.SearchMode != mode || !strings.Contains(found.Results[0].Citation, "secrets.md") {
			t.Fatalf("want a %s search, got %+v", mode, found)
		}
	}
	search("hybrid")
	must(t, filepath.WalkDir(filepath.Join(dir, ".anole"), func(path string, _ os.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(apiKey)) {
			return fmt.Errorf("%s holds the key", path)
		}
		return err
	}))

	// Another user's questions and key go nowhere until they trust the endpoint.
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	before := requests.Load()
	search("fulltext")
	testenv.Write(t, filepath.Join(dir, "docs/new.md"), "A private note.")
	_ = command(dir, "sync").Run() // it may call that a failure
	if sent := requests.Load() - before; sent > 0 {
		t.Fatalf("%d requests went to an endpoint that was not trusted", sent)
	}
	reply[any](t, command(dir, "trust"))
	search("hybrid")
}
