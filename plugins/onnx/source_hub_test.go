package onnx

import (
	"encoding/json"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/plugins/onnx/internal/digest"
	"github.com/anole/anole/plugins/onnx/internal/sentence"
	"github.com/anole/anole/sdk"
)

// mirrorSettings choose the one model that a mirror has.
var mirrorSettings = sdk.Settings{"model": "someone/tiny"}

// mirror is a hub with the tiny BERT, for a machine with empty caches.
type mirror struct {
	home  string
	files map[string]string
	// downloads counts the requests for the weights.
	requests, downloads atomic.Int32
	// largeGraphs counts the whole downloads of an export's weights.
	largeGraphs atomic.Int32
	refuse      atomic.Bool
	// weights holds back the download of the weights while it is locked.
	weights sync.Mutex
}

// newMirror changes some of the model's files, or removes those that are empty.
func newMirror(t *testing.T, changes map[string]string) *mirror {
	needModel(t)
	m := &mirror{home: emptyCaches(t), files: map[string]string{}}
	dir := os.DirFS(tiny(t, "bert"))
	testenv.Must(t, fs.WalkDir(dir, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(dir, name)
		m.files[name] = string(data)
		return err
	}))
	for name, content := range changes {
		m.files[name] = content
		if content == "" {
			delete(m.files, name)
		}
	}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL)
	return m
}

func (m *mirror) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.requests.Add(1)
	name, isFile := strings.CutPrefix(r.URL.Path, "/someone/tiny/resolve/c0ffee/")
	switch {
	case r.URL.Path == "/api/models/someone/tiny/revision/main":
		_, _ = io.WriteString(w, `{"sha": "c0ffee"}`)
	case r.URL.Path == "/api/models/someone/tiny/tree/c0ffee":
		var entries []map[string]any
		for name, content := range m.files {
			sum := digest.Bytes([]byte(content))
			entries = append(entries, map[string]any{"type": "file", "path": name, "size": len(content), "oid": sum})
		}
		_ = json.NewEncoder(w).Encode(entries)
	case !isFile:
		// The hub gives the same answer for a model that is missing as for one that is private.
		http.Error(w, "no such model", http.StatusUnauthorized)
	case m.refuse.Load():
		http.Error(w, "no", http.StatusForbidden)
	case name == sentence.WeightsFile:
		m.downloads.Add(1)
		m.weights.Lock()
		defer m.weights.Unlock()
		fallthrough
	default:
		isLarge := len(m.files[name]) > graphTail || strings.HasSuffix(name, ".bin")
		if isLarge && r.Header.Get("Range") == "" {
			m.largeGraphs.Add(1)
		}
		http.ServeContent(w, r, name, time.Time{}, strings.NewReader(m.files[name]))
	}
}

func TestAModelOfTheHubEqualsItsFolderAndThenNeedsNoNetwork(t *testing.T) {
	m := newMirror(t, nil)
	model, _, err := fetch(newWorker(), mirrorSettings)
	testenv.Must(t, err)
	local := inspect(t, sdk.Settings{"model": tiny(t, "bert")})
	if model.ID != local.ID {
		t.Errorf("its ID is %s, and its folder's is %s", model.ID, local.ID)
	}
	before := m.requests.Load()
	again, _, err := fetch(newWorker(), mirrorSettings)
	if err != nil || *again != *model || m.requests.Load() != before {
		t.Errorf("got %v, %v after %d more requests", again, err, m.requests.Load()-before)
	}
}

func TestAMistypedNameIsNotAnOutage(t *testing.T) {
	newMirror(t, nil)
	_, _, err := fetch(newWorker(), sdk.Settings{"model": "someone/tniy"})
	wantError(t, err, sdk.InvalidSettings, "check the name")
}

func TestAnUnusableModelIsRefusedBeforeItsWeightsAreFetched(t *testing.T) {
	bertWith := func(field string) map[string]string {
		const sizes = `"model_type": "bert", "vocab_size": 8, "hidden_size": 4,
			"intermediate_size": 4, "num_hidden_layers": 1, "num_attention_heads": 1`
		return map[string]string{"1_Pooling/config.json": "", "config.json": "{" + sizes + ", " + field + "}"}
	}
	for words, changes := range map[string]map[string]string{
		"t5, and only BERT, DistilBERT": {"config.json": `{"model_type": "t5"}`},
		"no model.safetensors":          {sentence.WeightsFile: ""},
		"BPE":                           {"tokenizer.json": `{"model": {"type": "BPE"}}`},
		"Python code":                   bertWith(`"auto_map": {"AutoModel": "own.Model"}`),
		"alibi":                         bertWith(`"position_embedding_type": "alibi"`),
		"classifier":                    bertWith(`"architectures": ["BertForTokenClassification"]`),
	} {
		t.Run(words, func(t *testing.T) {
			m := newMirror(t, changes)
			_, _, err := fetch(newWorker(), mirrorSettings)
			wantError(t, err, sdk.InvalidSettings, words)
			if m.downloads.Load() != 0 {
				t.Error("the weights were fetched")
			}
		})
	}
}
