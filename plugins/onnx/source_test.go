package onnx

import (
	"encoding/binary"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/plugins/onnx/internal/sentence"
	"github.com/anole/anole/sdk"
)

func inspect(t *testing.T, settings sdk.Settings) sdk.Model {
	t.Helper()
	status, err := newWorker().Prepare(settings, sdk.Inspect)
	testenv.Must(t, err)
	return *status.Model
}

// Databases store this ID. If it changes, every one of them must be rebuilt.
func TestTheStockModelKeepsItsID(t *testing.T) {
	spec := needModel(t)
	want := sdk.Model{ID: "int8-8e775b1935b113201d532b33", Name: defaultModel, Dimensions: 384}
	for _, name := range []string{"", defaultModel, "all-MiniLM-L6-v2", "Xenova/all-MiniLM-L6-v2", "all-minilm-l6-v2"} {
		if got := inspect(t, sdk.Settings{"model": name}); got != want {
			t.Errorf("%q is %v, want %v", name, got, want)
		}
	}
	copied := folder(t, map[string]string{
		sentence.WeightsFile:        spec.Transformer.Weights,
		"config.json":               filepath.Join(filepath.Dir(spec.Tokenizer), "config.json"),
		"tokenizer.json":            spec.Tokenizer,
		"sentence_bert_config.json": `{"max_seq_length": 256}`,
	})
	if got := inspect(t, sdk.Settings{"model": copied}); got.ID != want.ID {
		t.Errorf("a copy in a folder has the ID %s", got.ID)
	}
}

func TestUnknownSettingsAreRefused(t *testing.T) {
	for words, settings := range map[string]sdk.Settings{
		defaultModel:    {"model": "another-model"},
		"absolute path": {"model": "./models/mine"},
		"int8 or full":  {"precision": "half"},
	} {
		_, err := newWorker().Prepare(settings, sdk.Fetch)
		wantError(t, err, sdk.InvalidSettings, words)
	}
}

// tinyGraph returns an ONNX file that looks each id up in a table of five rows of two floats, which is in weights.bin.
// Unlike MiniLM it takes one input, of 32-bit integers. The numbers are those of the fields in onnx.proto.
func tinyGraph(input, output string) string {
	field := func(n protowire.Number, value string) string {
		return string(protowire.AppendString(protowire.AppendTag(nil, n, protowire.BytesType), value))
	}
	number := func(n protowire.Number, value uint64) string {
		return string(protowire.AppendVarint(protowire.AppendTag(nil, n, protowire.VarintType), value))
	}
	port := func(name string, element uint64) string {
		return field(1, name) + field(2, field(1, number(1, element)))
	}
	gather := field(1, "table") + field(1, input) + field(2, output) + field(4, "Gather")
	table := number(1, 5) + number(1, 2) + number(2, 1) + field(8, "table") +
		field(13, field(1, "location")+field(2, "weights.bin")) + number(14, 1)
	ports := field(11, port(input, 6)) + field(12, port(output, 1))
	graph := field(1, gather) + field(2, "tiny") + field(5, table) + ports
	return number(1, 8) + field(7, graph) + field(8, number(2, 13))
}

const zero, one = "\x00\x00\x00\x00", "\x00\x00\x80\x3f" // as float32

// tinyModel returns the settings for a small whole model, with some files
// changed, or removed where the content is empty.
func tinyModel(t *testing.T, changes map[string]string) sdk.Settings {
	files := map[string]string{
		"model.onnx":  tinyGraph("input_ids", "hidden"),
		"vocab.txt":   "[UNK]\n[CLS]\n[SEP]\neast\nnorth\n",
		"weights.bin": zero + zero + one + zero + zero + zero + one + zero + zero + one,
	}
	maps.Copy(files, changes)
	maps.DeleteFunc(files, func(_, content string) bool { return content == "" })
	return sdk.Settings{"model": folder(t, files)}
}

func TestAFolderIsFedTheInputsThatItDeclares(t *testing.T) {
	needRuntime(t)
	e := newWorker()
	settings := tinyModel(t, map[string]string{"config.json": `{"max_position_embeddings": 16}`})
	model, progress, err := fetch(e, settings)
	if err != nil || model.Dimensions != 2 || progress != nil {
		t.Fatal(model, progress, err)
	}
	got := embedOne(t, e, settings, sdk.Passage, sdk.Input{Text: "East east north NORTH north north"})
	if !slices.Equal(got[0].Vector, []float32{0.6, 0.8}) { // [CLS] counts as east
		t.Errorf("got %v", got)
	}
	if got := embedOne(t, e, settings, sdk.Passage, sdk.Input{Text: "a b c d e f g h i j k l m n o"}); len(got) != 2 {
		t.Errorf("15 tokens and the frame make %d windows of 16", len(got))
	}
}

// denseStep gives tinyModel a layer from (x, y) to (x + 1, y, x + y), with more settings.
func denseStep(settings string) map[string]string {
	header := `{"linear.weight": {"dtype": "F32", "shape": [3, 2], "data_offsets": [0, 24]},
		"linear.bias": {"dtype": "F32", "shape": [3], "data_offsets": [24, 36]}}`
	return map[string]string{
		"modules.json": `[{"type": "Pooling", "path": "1_Pooling"}, {"type": "Dense", "path": "2_Dense"},
			{"type": "Normalize"}]`,
		"2_Dense/config.json": `{"in_features": 2, "out_features": 3` + settings + `}`,
		"2_Dense/model.safetensors": string(binary.LittleEndian.AppendUint64(nil, uint64(len(header)))) + header +
			one + zero + zero + one + one + one + one + zero + zero,
	}
}

func TestADenseStepFollowsThePooling(t *testing.T) {
	needRuntime(t)
	tanh := func(x float64) float32 { return float32(math.Tanh(x)) }
	for more, want := range map[string][]float32{ // from the mean (0.25, 0.5)
		"":                {tanh(1.25), tanh(0.5), tanh(0.75)},
		`, "bias": false`: {tanh(0.25), tanh(0.5), tanh(0.75)},
		`, "activation_function": "torch.nn.modules.linear.Identity"`: {1.25, 0.5, 0.75},
	} {
		settings := tinyModel(t, denseStep(more))
		got := embedOne(t, newWorker(), settings, sdk.Passage, sdk.Input{Text: "north north"})[0].Vector
		if inspect(t, settings).Dimensions != 3 || len(got) != 3 || !(cosine(got, want) > 0.999999) {
			t.Errorf("with %q: got %v, want the direction of %v", more, got, want)
		}
	}
}

func TestTheIDChangesWithTheVectors(t *testing.T) {
	needRuntime(t)
	seen := map[string]string{}
	for name, changes := range map[string]map[string]string{
		"nothing":    nil,
		"graph":      {"model.onnx": tinyGraph("input_ids", "other")},
		"weights":    {"weights.bin": "other"},
		"precision":  {"model_quantized.onnx": tinyGraph("input_ids", "hidden")},
		"vocabulary": {"vocab.txt": "[UNK]\n[CLS]\n[SEP]\nnorth\neast\n"},
		"case":       {"tokenizer_config.json": `{"do_lower_case": false}`},
		"window":     {"sentence_bert_config.json": `{"max_seq_length": 64}`},
		"pooling":    {"1_Pooling/config.json": `{"pooling_mode": ["cls"]}`},
		"dense":      denseStep(`, "bias": false`),
		"bias":       denseStep(""),
		"prompt":     {"config_sentence_transformers.json": `{"prompts": {"passage": "east"}}`},
	} {
		id := inspect(t, tinyModel(t, changes)).ID
		if other, ok := seen[id]; ok {
			t.Errorf("changing %s and %s give the same ID", name, other)
		}
		seen[id] = name
	}
}

func TestAnUnusableFolderIsRefusedWithItsReason(t *testing.T) {
	needRuntime(t)
	for words, changes := range map[string]map[string]string{
		"no model.onnx":          {"model.onnx": ""},
		"needs the precision":    {"model.onnx": "", "onnx/model_int8.onnx": "x"},
		"Git LFS":                {"model.onnx": "version https://example.com/spec/v1\noid sha256:0\n"},
		"weights.bin":            {"weights.bin": ""},
		"pixel_values":           {"model.onnx": tinyGraph("pixel_values", "hidden")},
		"reranker":               {"model.onnx": tinyGraph("input_ids", "logits")},
		"neither tokenizer.json": {"vocab.txt": ""},
		"BPE":                    {"tokenizer.json": `{"model": {"type": "BPE"}}`},
		"LSTM":                   {"modules.json": `[{"type": "sentence_transformers.models.LSTM"}]`},
		"lasttoken":              {"1_Pooling/config.json": `{"pooling_mode_lasttoken": true}`},
		"config.json is damaged": {"config.json": "{"},
		"follow the pooling":     {"modules.json": `[{"type": "Pooling"}, {"type": "Normalize"}, {"type": "Dense"}]`},
		"activation Mish":        denseStep(`, "activation_function": "Mish"`),
		"more than transform":    denseStep(`, "use_residual": true`),
		"shape [3 2]":            denseStep(`, "in_features": 4`),
		"no room":                {"sentence_bert_config.json": `{"max_seq_length": 4}`},
	} {
		settings := tinyModel(t, changes)
		settings["precision"] = string(full)
		_, _, err := fetch(newWorker(), settings)
		wantError(t, err, sdk.InvalidSettings, words)
	}
}
