package onnx

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/plugins/onnx/internal/sentence"
	"github.com/anole/anole/sdk"
)

// A database that one engine has filled is searched and added to by the other.
func TestTheEnginesGiveOneIDAndNearlyTheSameVectors(t *testing.T) {
	needModel(t)
	texts := []string{"how do I rotate the keys?", "Penguins huddle on the ice to keep their eggs warm.", filler(12)}
	var ids []string
	var vectors [][]float32
	for _, engine := range []sentence.Engine{sentence.Builtin, sentence.Runtime} {
		useEngine(t, engine)
		ids = append(ids, inspect(t, nil).ID)
		e := newWorker()
		for _, text := range texts {
			vectors = append(vectors, embedOne(t, e, nil, sdk.Passage, sdk.Input{Text: text})[0].Vector)
		}
	}
	if ids[0] != ids[1] {
		t.Errorf("the IDs are %v", ids)
	}
	for i, text := range texts {
		got := cosine(vectors[i], vectors[len(texts)+i])
		if !(got >= 0.99) {
			t.Errorf("%.30q has the cosine %.4f", text, got)
		}
	}
}

func TestTheBuiltinEncoderNeedsNoRuntime(t *testing.T) {
	newMirror(t, nil)
	useEngine(t, sentence.Builtin)
	t.Setenv("ANOLE_ORT_LIBRARY", filepath.Join(t.TempDir(), "absent.so"))
	_, _, err := fetch(newWorker(), mirrorSettings)
	testenv.Must(t, err)
	inspect(t, mirrorSettings)

	_, _, err = fetch(newWorker(), tinyModel(t, nil))
	if codeOf(err) != sdk.Unavailable {
		t.Errorf("an export without the runtime gives %v", err)
	}
}

func TestAnUnknownEngineIsRefused(t *testing.T) {
	t.Setenv("ANOLE_ENCODER", "fastest")
	_, _, err := fetch(newWorker(), sdk.Settings{"model": tiny(t, "bert")})
	wantError(t, err, sdk.Unavailable, "builtin or onnxruntime")
}

func TestDamagedPreparedFilesAreWrittenAgain(t *testing.T) {
	files := map[sentence.Engine]string{
		sentence.Builtin: "packed/*/weights.bin",
		sentence.Runtime: "graphs/*/model.onnx",
	}
	for engine, pattern := range files {
		t.Run(string(engine), func(t *testing.T) {
			useEngine(t, engine)
			emptyCaches(t)
			settings := sdk.Settings{"model": tiny(t, "bert")}
			in := sdk.Input{Text: "mended"}
			want := embedOne(t, newWorker(), settings, sdk.Query, in)[0].Vector
			paths, _ := filepath.Glob(filepath.Join(os.Getenv("ANOLE_CACHE"), pattern))
			intact, err := os.ReadFile(paths[0])
			testenv.Must(t, err)
			flipped := slices.Clone(intact)
			flipped[len(flipped)/2] ^= 0x40
			for _, damaged := range [][]byte{intact[:100], flipped, nil} {
				testenv.Must(t, os.WriteFile(paths[0], damaged, 0o644))
				got := embedOne(t, newWorker(), settings, sdk.Query, in)[0].Vector
				mended, _ := os.ReadFile(paths[0])
				if !slices.Equal(got, want) || !slices.Equal(mended, intact) {
					t.Errorf("a damaged file of %d bytes was used or kept", len(damaged))
				}
			}
		})
	}
}

func TestTheBuiltinEncoderDoesWithoutACache(t *testing.T) {
	useEngine(t, sentence.Builtin)
	emptyCaches(t)
	settings := sdk.Settings{"model": tiny(t, "bert")}
	in := sdk.Input{Text: "nowhere to write"}
	want := embedOne(t, newWorker(), settings, sdk.Query, in)[0].Vector
	// No user can make a folder where a file is.
	t.Setenv("ANOLE_CACHE", folder(t, map[string]string{"packed": "a file"}))
	if !slices.Equal(embedOne(t, newWorker(), settings, sdk.Query, in)[0].Vector, want) {
		t.Error("the vectors differ from those with a cache")
	}
}

func TestWorkersThatStartTogetherShareThePackedWeights(t *testing.T) {
	useEngine(t, sentence.Builtin)
	emptyCaches(t)
	settings := sdk.Settings{"model": tiny(t, "mpnet")}
	vectors := make([][]float32, 6)
	var workers sync.WaitGroup
	for i := range vectors {
		workers.Go(func() {
			out, err := newWorker().Embed(settings, sdk.Query, []sdk.Input{{Text: "together"}})
			if err != nil {
				t.Error(err)
				return
			}
			vectors[i] = out[0].Windows[0].Vector
		})
	}
	workers.Wait()
	if len(slices.CompactFunc(vectors, slices.Equal)) != 1 {
		t.Error("their vectors differ")
	}
}

// tinyWith returns the settings for the tiny BERT, with some fields of its config.json replaced.
func tinyWith(t *testing.T, fields string) sdk.Settings {
	dir := tiny(t, "bert")
	config, err := os.ReadFile(filepath.Join(dir, "config.json"))
	testenv.Must(t, err)
	return sdk.Settings{"model": folder(t, map[string]string{
		// The last of two equal keys holds.
		"config.json":           strings.TrimSuffix(strings.TrimSpace(string(config)), "}") + "," + fields + "}",
		"1_Pooling/config.json": "{}",
		"tokenizer.json":        filepath.Join(dir, "tokenizer.json"),
		sentence.WeightsFile:    filepath.Join(dir, sentence.WeightsFile),
	})}
}

func TestTheBuiltinEncoderFollowsTheConfiguration(t *testing.T) {
	needRuntime(t)
	useEngine(t, sentence.Builtin)
	emptyCaches(t)
	embed := func(fields string, p precision) []float32 {
		settings := tinyWith(t, fields)
		settings["precision"] = string(p)
		return embedOne(t, newWorker(), settings, sdk.Passage, sdk.Input{Text: "a cat and a dog"})[0].Vector
	}
	unchanged := embed(`"hidden_act": "gelu"`, full)
	for _, fields := range []string{`"hidden_act": "relu"`, `"num_attention_heads": 1`, `"layer_norm_eps": 0.5`} {
		got := embed(fields, quantized)
		right := cosine(got, embed(fields, full))
		wrong := cosine(got, unchanged)
		if !(right > 0.999 && right > wrong) {
			t.Errorf("%s: the cosine is %.5f to the exact vector, and %.5f to the unchanged one", fields, right, wrong)
		}
	}
}

func TestWeightsThatDoNotFitTheirFolderAreRefused(t *testing.T) {
	useEngine(t, sentence.Builtin)
	emptyCaches(t)
	for words, fields := range map[string]string{
		"lacks the tensor":      `"num_hidden_layers": 1000000000`,
		"word_embeddings":       `"hidden_size": 4000000000000, "type_vocab_size": 0`,
		"position_embeddings":   `"max_position_embeddings": 4000000000000`,
		"intermediate.dense":    `"intermediate_size": 4000000000000`,
		"token_type_embeddings": `"type_vocab_size": 7`,
	} {
		_, _, err := fetch(newWorker(), tinyWith(t, fields))
		wantError(t, err, sdk.InvalidSettings, words)
	}
}
