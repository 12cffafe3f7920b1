package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/plugintest"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/testenv"
)

const apiKey = "sk-not-a-real-key"

// ggufOf converts a model to the format of a server, which must be installed. It returns the path of the file.
func ggufOf(t *testing.T, server, model string) string {
	testenv.OnlyInCI(t, "it runs a real model server")
	if _, err := exec.LookPath(server); err != nil {
		testenv.Lacks(t, "%s is not installed", server)
	}
	needPython(t, "gguf, safetensors")
	needModel(t, model)
	file := filepath.Join(t.TempDir(), "model.gguf")
	tool(t, ".", "python3", "testdata/to_gguf.py", model, file)
	return file
}

// llamaServer serves a model with llama.cpp, to those who have the key.
func llamaServer(t *testing.T, gguf string, options ...string) *url.URL {
	address := freeAddress(t)
	options = append(options, "--model", gguf, "--threads", "1", "--api-key", apiKey,
		"--host", address.Hostname(), "--port", address.Port())
	startServer(t, exec.CommandContext(t.Context(), "llama-server", options...), address.JoinPath("health"))
	return address
}

func freeAddress(t *testing.T) *url.URL {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	address := &url.URL{Scheme: "http", Host: listener.Addr().String()}
	must(t, listener.Close())
	return address
}

// startServer returns once the server answers at an address.
func startServer(t *testing.T, server *exec.Cmd, health *url.URL) {
	var log bytes.Buffer
	server.Stderr = &log
	must(t, server.Start())
	ended := make(chan struct{})
	go func() {
		_ = server.Wait()
		close(ended)
	}()
	t.Cleanup(func() { <-ended })
	for {
		select {
		case <-ended:
			t.Fatalf("%s ended:\n%s", server.Path, &log)
		case <-time.After(100 * time.Millisecond):
		}
		if statusOf(health.String()) == http.StatusOK {
			return
		}
	}
}

func TestOpenAIEmbedderOnLlamaCpp(t *testing.T) {
	t.Parallel()
	gguf := ggufOf(t, "llama-server", miniLM)
	// A proxy counts the requests, and lets the test put another server behind the same URL.
	var upstream atomic.Pointer[httputil.ReverseProxy]
	upstream.Store(httputil.NewSingleHostReverseProxy(llamaServer(t, gguf, "--embeddings")))
	var requests atomic.Int64
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		upstream.Load().ServeHTTP(w, r)
	}))
	defer proxy.Close()

	w := sampleWorkspace(t)
	w.setenv("ANOLE_OPENAI_API_KEY", apiKey)
	endpoint := "url=" + proxy.URL + "/v1"
	plugin := []string{"--plugin", "embedder/openai", "--set", endpoint, "--set", "model=minilm", "openai"}
	w.conforms(plugin...)

	w.write("question", question)
	theirs := w.runPlugin(append(plugin, "question")...).Pieces[0].Vector
	ours := w.runPlugin("onnx", "question").Pieces[0].Vector
	var cosine float32
	for i := range ours {
		cosine += ours[i] * theirs[i]
	}
	if cosine < 0.98 {
		t.Errorf("the same model gives vectors with a cosine of %v", cosine)
	}

	w.configure("embedder.plugin=openai", "embedder."+endpoint, "embedder.model=minilm")
	w.ingest("docs")
	searchesBy := func(mode string) {
		t.Helper()
		found := w.search(question)
		if found.SearchMode != mode || !strings.Contains(firstHit(found).Citation, "secrets.md") {
			t.Fatalf("want a %s search, got %+v", mode, found)
		}
	}
	searchesBy("hybrid")
	if testenv.IsOnDisk(t, w.path(".anole"), apiKey) {
		t.Error("the database holds the key")
	}

	// Another user's questions and key go nowhere until they trust the endpoint.
	w.becomeAnotherUser()
	before := requests.Load()
	searchesBy("fulltext")
	w.write("docs/new.md", "A private note.")
	_ = w.command("sync").Run() // It may count the missing vector as a failure.
	if sent := requests.Load() - before; sent > 0 {
		t.Fatalf("%d requests went to an endpoint that was not trusted", sent)
	}
	w.run("trust")
	searchesBy("hybrid")

	// llama.cpp answers to any name, and with another pooling its vectors have the same size and another meaning.
	upstream.Store(httputil.NewSingleHostReverseProxy(llamaServer(t, gguf, "--embeddings", "--pooling", "cls")))
	w.failsWith(fault.ModelMismatch, "search", question)
	if rebuilt := reply[host.IngestReply](t, w.command("rebuild")); rebuilt.EmbeddingsGenerated == 0 {
		t.Error("the rebuild kept the other model's vectors")
	}
	searchesBy("hybrid")
}

func (w *workspace) runPlugin(args ...string) plugintest.Output {
	w.Helper()
	return reply[plugintest.Output](w.T, w.command(append([]string{"plugin", "run"}, args...)...))
}

func TestOllamaCutsNoTextShort(t *testing.T) {
	t.Parallel()
	gguf := ggufOf(t, "ollama", miniLM)
	address := freeAddress(t)
	ollama := newWorkspace(t, map[string]string{
		"Modelfile": "FROM " + gguf + "\nPARAMETER num_ctx 64\nPARAMETER num_thread 1\n",
	})
	ollama.env = []string{
		"HOME=" + ollama.dir, "OLLAMA_MODELS=" + ollama.dir, "OLLAMA_HOST=" + address.Host, "OLLAMA_NO_CLOUD=1",
	}
	daemon := exec.CommandContext(t.Context(), "ollama", "serve")
	daemon.Env = append(os.Environ(), ollama.env...)
	// Only an interrupt makes it stop the process that runs the model.
	daemon.Cancel = func() error { return daemon.Process.Signal(os.Interrupt) }
	daemon.WaitDelay = 10 * time.Second
	startServer(t, daemon, address)
	ollama.tool("ollama", "create", "minilm")

	// The text is far under the plugin's window in bytes, and over the model's in tokens.
	w := newWorkspace(t, map[string]string{"long": strings.Repeat("1, 2, 3, ", 50)})
	out := w.runPlugin("openai", "long",
		"--plugin", "embedder/openai", "--set", "url="+address.String(), "--set", "model=minilm")
	if len(out.Pieces) < 300/64 {
		t.Errorf("300 tokens have %d vectors", len(out.Pieces))
	}
}

func TestRemoteRerankerOnLlamaCpp(t *testing.T) {
	t.Parallel()
	gguf := ggufOf(t, "llama-server", crossEncoder)
	// So small a batch makes it refuse the longer passages.
	address := llamaServer(t, gguf, "--reranking", "--batch-size", "128", "--ubatch-size", "128")
	w := newWorkspace(t, map[string]string{
		"notes/a.md": "People who visit Berlin, or live there, ask how many museums Berlin has. Many people do.",
		"notes/b.md": "Berlin has a population of 3.5 million people.",
		"notes/c.md": "Many people " + strings.Repeat("bake 1, 2 or 3 loaves, ", 20),
	})
	w.setenv("ANOLE_RERANK_API_KEY", apiKey)
	// It passes with a warning, because a hit's score is scaled by the best of its batch.
	w.run("plugin", "test", "--timeout=1m", "--set", "url="+address.String(), "remote")
	w.ingest("notes", "--embedder=none")
	w.configure("reranker.plugin=remote", "reranker.url="+address.String(), "reranker.timeout=5m")

	const query = "how many people are in Berlin, what is its size"
	found := w.search(query, "--top-k=3", "--rerank=false")
	if firstHit(found).Document.Source != "notes/a.md" {
		t.Fatalf("keywords alone give %+v", found)
	}
	found = w.search(query, "--top-k=3")
	if found.RerankingStrategy != "remote" || firstHit(found).Document.Source != "notes/b.md" {
		t.Errorf("reranking gives %+v", found)
	}

	w.becomeAnotherUser()
	found = w.search(query, "--top-k=3")
	if found.RerankingStrategy != "disabled" || !strings.Contains(fmt.Sprint(found.Warnings), "trust") {
		t.Errorf("a user who has not trusted the server gets %+v", found)
	}
}

func TestATextThatFailsOnTheServerStopsNoOther(t *testing.T) {
	t.Parallel()
	endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Input []string }
		err := json.NewDecoder(r.Body).Decode(&request)
		if err != nil || strings.Contains(fmt.Sprint(request.Input), "nettle") {
			http.Error(w, "unsupported value: NaN", http.StatusInternalServerError)
			return
		}
		data := slices.Repeat([]object{{"embedding": []float32{0.6, 0.8}}}, len(request.Input))
		fmt.Fprint(w, encodeJSON(object{"data": data}))
	}))
	defer endpoint.Close()

	w := newWorkspace(t, nil)
	w.write("notes/bad.md", "The longest note, which is embedded first, is about a nettle.")
	for i := range 100 {
		w.write(fmt.Sprintf("notes/%d.md", i), fmt.Sprint("Oak number ", i))
	}
	w.configure("embedder.plugin=openai", "embedder.model=m", "embedder.url="+endpoint.URL)
	out, err := w.command("ingest", "notes").CombinedOutput()
	if err == nil || strings.Count(string(out), "NaN") != 1 || !strings.Contains(string(out), "bad.md") {
		t.Errorf("%v: %s", err, out)
	}
	if stats := w.stats(); stats.EmbeddedChunks != 100 {
		t.Errorf("%+v", stats)
	}
}
