package encoder

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/plugins/onnx/internal/kernel"
	"github.com/anole/anole/plugins/onnx/internal/transformer"
	"github.com/anole/anole/sdk"
)

// openTiny packs and opens one of the models with random weights.
func openTiny(t *testing.T, name string) *Encoder {
	t.Setenv("ANOLE_CACHE", t.TempDir())
	dir := filepath.Join("..", "..", "testdata", "tiny", name)
	data, err := os.ReadFile(filepath.Join(dir, "config.json"))
	testenv.Must(t, err)
	config, err := transformer.ParseConfig(data)
	testenv.Must(t, err)
	model := transformer.Model{
		Config: config, Weights: filepath.Join(dir, "model.safetensors"), Int8: true,
		Classifier: strings.HasSuffix(name, "-cross"),
	}
	folder, err := Folder(model)
	testenv.Must(t, err)
	testenv.Must(t, folder.Write(func(sdk.Progress) {}))
	path, err := folder.Find()
	testenv.Must(t, err)
	e, err := Open(path, model)
	testenv.Must(t, err)
	t.Cleanup(func() { testenv.Must(t, e.Close()) })
	return e
}

func tokens(e *Encoder, n int) []int64 {
	ids := make([]int64, n)
	for i := range ids {
		ids[i] = int64((7*i + n) % e.model.Vocabulary)
	}
	return ids
}

func TestAResultOwesNothingToTheTextBefore(t *testing.T) {
	for _, name := range []string{"bert", "mpnet", "xlm-roberta-cross"} {
		e := openTiny(t, name)
		window := e.model.Window()
		used := e.newWorkspace(window)
		for _, n := range []int{window, 1, 2, 7, 17, window - 1, 33} {
			for _, r := range []*kernel.Table{used.states, used.qkv, used.changes, used.hidden} {
				for i := range r.Values {
					r.Values[i] = float32(math.NaN())
				}
			}
			ids := tokens(e, min(n, window))
			if !slices.Equal(used.run(ids, 0), e.newWorkspace(len(ids)).run(ids, 0)) {
				t.Errorf("%s gives %d tokens another result in a used workspace", name, len(ids))
			}
		}
	}
}

func TestARunAllocatesNothing(t *testing.T) {
	for _, name := range []string{"mpnet", "bert-cross"} {
		e := openTiny(t, name)
		ids := tokens(e, e.model.Window())
		w := e.newWorkspace(len(ids))
		allocations := testing.AllocsPerRun(3, func() { w.run(ids, 3) })
		if allocations > 0 {
			t.Errorf("%s allocates %v times", name, allocations)
		}
	}
}

func TestTokensThatTheWeightsLackAreRefused(t *testing.T) {
	e := openTiny(t, "bert")
	for _, ids := range [][]int64{nil, {-1}, {int64(e.model.Vocabulary)}, tokens(e, e.model.Window()+1)} {
		err := e.Run(ids, 0, func([]float32) { t.Errorf("%v ran", ids) })
		if err == nil {
			t.Errorf("%v gives no error", ids)
		}
	}
}
