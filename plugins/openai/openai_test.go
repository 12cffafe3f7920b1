package openai

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/plugins/internal/endpoint"
	"github.com/anole/anole/sdk"
)

const secret = "sk-not-a-real-key"

// fake is an embeddings server. It gives each text the vector (length, 1), and lists the last text first.
type fake struct {
	settings sdk.Settings
	mu       sync.Mutex
	requests [][]string
}

// newFake starts the server. The function fault sees each request first, and reports whether it has answered it.
func newFake(t *testing.T, fault func(w http.ResponseWriter, try int, texts []string) bool) *fake {
	t.Setenv("ANOLE_"+keyVariable, "")
	t.Setenv(keyVariable, secret)
	t.Setenv(urlVariable, "")
	f := new(fake)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			http.NotFound(w, r)
			return
		}
		f.mu.Lock()
		defer f.mu.Unlock()
		var req struct{ Input []string }
		err := json.NewDecoder(r.Body).Decode(&req)
		if err != nil || r.URL.Path != "/v1/embeddings" || r.Header.Get("Authorization") != "Bearer "+secret {
			t.Errorf("%s %v: %v", r.URL, r.Header, err)
		}
		f.requests = append(f.requests, req.Input)
		if fault != nil && fault(w, len(f.requests), req.Input) {
			return
		}
		var data []any
		for i, text := range slices.Backward(req.Input) {
			data = append(data, map[string]any{"index": i, "embedding": []int{len(text), 1}})
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
	}))
	t.Cleanup(server.Close)
	f.settings = sdk.Settings{"url": server.URL, "model": "m", "batch": 2, "window": 1000}
	return f
}

func (f *fake) embed(texts ...string) ([]sdk.Embedding, error) {
	var inputs []sdk.Input
	for _, text := range texts {
		inputs = append(inputs, sdk.Input{Text: text})
	}
	return embedder().Embed(f.settings, sdk.Passage, inputs)
}

func answer(w http.ResponseWriter, status int, body string) bool {
	w.WriteHeader(status)
	_, _ = fmt.Fprint(w, body)
	return true
}

func TestBatchesAreMatchedByIndex(t *testing.T) {
	f := newFake(t, nil)
	f.settings["passage_prefix"] = "p:"
	out, err := f.embed("a", "bb", "ccc")
	if err != nil || len(f.requests) != 2 {
		t.Fatal(f.requests, err)
	}
	for i, e := range out {
		if got := e.Windows[0].Vector[0]; got != float32(i+3) {
			t.Errorf("text %d has the vector of one with %v bytes", i, got)
		}
	}
}

func TestATextThatUpsetsTheServerFailsAlone(t *testing.T) {
	for name, upset := range map[string]func(http.ResponseWriter) bool{
		"500": func(w http.ResponseWriter) bool {
			return answer(w, http.StatusInternalServerError, `{"error":"unsupported value: NaN"}`)
		},
		"dropped connection": func(http.ResponseWriter) bool { panic(http.ErrAbortHandler) },
	} {
		f := newFake(t, func(w http.ResponseWriter, _ int, texts []string) bool {
			return slices.Contains(texts, "bad") && upset(w)
		})
		out, err := f.embed("a", "bad", "cc", "ddd")
		if err != nil {
			t.Fatal(name, err)
		}
		for i, e := range out {
			if isBad := i == 1; (e.Err != nil) != isBad || (len(e.Windows) == 0) != isBad {
				t.Errorf("%s: text %d got %v", name, i, e)
			}
		}
	}
}

func TestAServerThatStumblesBlamesNoText(t *testing.T) {
	f := newFake(t, func(w http.ResponseWriter, try int, _ []string) bool {
		return try <= 2 && answer(w, http.StatusInternalServerError, "")
	})
	if out, err := f.embed("a"); err != nil || out[0].Err != nil {
		t.Error(out, err)
	}
}

func TestAModelThatIsSwappedIsNoticed(t *testing.T) {
	var isSwapped atomic.Bool
	f := newFake(t, func(w http.ResponseWriter, _ int, _ []string) bool {
		return isSwapped.Load() && answer(w, http.StatusOK, `{"data":[{"embedding":[1,9]}]}`)
	})
	mc := new(modelCache)
	before := ready(t, mc.prepare, f.settings)
	isSwapped.Store(true)
	for _, m := range mc.byKey.Range {
		m.(*model).confirmed = time.Time{}
	}
	_, err := mc.embed(f.settings, sdk.Passage, []sdk.Input{{Text: "a"}})
	if err == nil || !strings.Contains(err.Error(), "another model") {
		t.Errorf("embedding gave %v", err)
	}
	if after := ready(t, mc.prepare, f.settings); sdk.SamplesAgree(before.Sample, after.Sample) {
		t.Errorf("%v passes for %v", after, before)
	}
}

func ready(t *testing.T, prepare func(sdk.Settings, sdk.Goal) (sdk.Status, error), settings sdk.Settings) sdk.Model {
	t.Helper()
	for {
		status, err := prepare(settings, sdk.Load)
		if err != nil {
			t.Fatal(err)
		}
		if status.Model != nil {
			return *status.Model
		}
	}
}

func TestATextThatIsTooLongIsSplitAndOneThatIsRefusedFailsAlone(t *testing.T) {
	f := newFake(t, func(w http.ResponseWriter, _ int, texts []string) bool {
		if slices.Contains(texts, "bad") {
			return answer(w, http.StatusBadRequest, `{"error":{"message":"no"}}`)
		}
		hasLongText := slices.ContainsFunc(texts, func(s string) bool { return len(s) > 200 })
		return hasLongText && answer(w, http.StatusInternalServerError, "input is too large")
	})
	long := strings.Repeat("猫", 900)
	out, err := f.embed("good", "bad", long)
	if err != nil || out[0].Err != nil || out[1].Err == nil || out[2].Err != nil {
		t.Fatal(out, err)
	}
	end := 0
	for _, w := range out[2].Windows {
		if w.Start != end || w.End%len("猫") != 0 || int(w.Vector[0]) != w.End-w.Start {
			t.Fatalf("%v follows %d", w, end)
		}
		end = w.End
	}
	if end != len(long) {
		t.Errorf("the windows end at %d", end)
	}
}

func TestFailuresAreExplainedAndNotRepeated(t *testing.T) {
	const wrongKey = `{"error":{"message":"wrong key ` + secret + `"}}`
	for _, c := range []struct {
		status     int
		body, want string
		code       sdk.Code
	}{
		{401, wrongKey, "wrong key [key]; set OPENAI_API_KEY", sdk.Unavailable},
		{404, "no such model", "check the url", sdk.InvalidSettings},
		{307, "", "307", sdk.InvalidSettings},
		{429, `{"error":{"message":"pay","code":"insufficient_quota"}}`, "add credit", sdk.Unavailable},
		{429, "", "try again in 1h", sdk.Unavailable},
		{200, "<html>", "<html>", sdk.Unavailable},
		{200, `{"data":[{"index":0,"embedding":[1]}]}`, "1 vectors for 2", sdk.Unavailable},
		{200, `{"data":[{"index":1,"embedding":[1]},{"index":1,"embedding":[1]}]}`, "index 1 twice", sdk.Unavailable},
	} {
		f := newFake(t, func(w http.ResponseWriter, _ int, _ []string) bool {
			w.Header().Set("Retry-After", "3600")
			w.Header().Set("Location", "/elsewhere")
			return answer(w, c.status, c.body)
		})
		_, err := f.embed("a", "b")
		e, _ := errors.AsType[*sdk.Error](err)
		if e == nil || e.Code != c.code || !strings.Contains(e.Message, c.want) || len(f.requests) != 1 {
			t.Errorf("%+v: %v after %d requests", c, err, len(f.requests))
		}
	}
}

func TestPrepareNamesTheModelAndChecksTheSettings(t *testing.T) {
	f := newFake(t, nil)
	prepare := Module().Embedders[0].Prepare
	first := ready(t, prepare, f.settings)
	// Databases have this ID stored.
	if first.Dimensions != 2 || first.ID != "openai-5cf476c71c7464e4f0219cfd" {
		t.Fatal(first)
	}
	t.Setenv(urlVariable, f.settings.String("url")+"/v1/")
	if again := ready(t, prepare, sdk.Settings{"model": "m"}); again != first {
		t.Error(again)
	}
	withPassword := strings.Replace(f.settings.String("url"), "//", "//me:pass@", 1)
	for want, settings := range map[string]sdk.Settings{
		"needs a server and a model": {},
		"not an address":             {"model": "m", "url": "localhost:11434"},
		"would be stored":            {"model": "m", "url": withPassword},
		"gave 2 dimensions":          {"model": "m", "dimensions": 3},
	} {
		if _, err := prepare(settings, sdk.Load); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", settings, err, want)
		}
	}
}

// A server that is mistaken for another kind would truncate long texts for as long as the worker lives.
func TestOllamaIsDetectedAfterItFailedToAnswer(t *testing.T) {
	var isHanging atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if isHanging.Load() {
			<-r.Context().Done()
			return
		}
		answer(w, http.StatusOK, `{"version": "0.9.0", "embeddings": [[1, 2]]}`)
	}))
	defer server.Close()
	c, err := newClient(sdk.Settings{"url": server.URL, "model": "m"})
	testenv.Must(t, err)
	var served model

	usual := endpoint.Search.Answer
	endpoint.Search.Answer = time.Millisecond
	isHanging.Store(true)
	served.strictClient(c)
	endpoint.Search.Answer = usual
	isHanging.Store(false)

	if !served.strictClient(c).isOllama {
		t.Error("the server is still not known to be Ollama")
	}
}
