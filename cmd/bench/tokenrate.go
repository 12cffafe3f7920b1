package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/plugin"
	"github.com/anole/anole/internal/reexec"
	"github.com/anole/anole/plugins/stock"
	"github.com/anole/anole/sdk"
)

const recorderRole = "recorder"

// recorder is an embedder that writes down what a model would be given, one
// JSON string to a line, so that bare ONNX Runtime can be given the same.
func recorder() sdk.Module {
	return sdk.Module{Name: recorderRole, Version: "1", Embedders: []sdk.Embedder{{
		Info: sdk.Info{
			Name: recorderRole, Settings: []sdk.Setting{{Name: "file", Type: sdk.String}},
			Prepare: func(sdk.Settings, sdk.Goal) (sdk.Status, error) {
				return sdk.Status{Model: &sdk.Model{ID: recorderRole, Name: recorderRole, Dimensions: 1}}, nil
			},
		},
		Embed: func(s sdk.Settings, _ sdk.Purpose, inputs []sdk.Input) (out []sdk.Embedding, _ error) {
			f, err := os.OpenFile(s.String("file"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
			if err != nil {
				return nil, err
			}
			for _, in := range inputs {
				err = errors.Join(err, json.NewEncoder(f).Encode(in.Context+"\n"+in.Text))
				out = append(out, sdk.Embedding{Windows: []sdk.Window{{Range: sdk.Range{End: len(in.Text)}, Vector: []float32{1}}}})
			}
			return out, errors.Join(err, f.Close())
		},
	}}}
}

// tokenRate compares a whole ingest, from files to index, with the arithmetic alone.
func (b *bench) tokenRate(ctx context.Context, folder string) error {
	pages, err := b.powershell(ctx)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(b.cache, "rate-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	ingest := func(db string, settings map[string]any) (time.Duration, error) {
		engine, err := host.Open(host.Options{
			Database: filepath.Join(scratch, db),
			Modules:  append(stock.Modules(), plugin.Module{Description: recorder(), Command: reexec.Command(recorderRole)}),
		})
		if err != nil {
			return 0, err
		}
		defer engine.Close()
		start := time.Now()
		reply, err := engine.Ingest(ctx, host.IngestRequest{Paths: []string{filepath.Join(pages, folder)}, Settings: settings})
		if err == nil && reply.EmbeddingsGenerated == 0 {
			err = fmt.Errorf("nothing was embedded: %v", reply.Warnings)
		}
		return time.Since(start), err
	}
	texts := filepath.Join(scratch, "texts.jsonl")
	if _, err := ingest("recorded", map[string]any{"embedder.plugin": recorderRole, "embedder.file": texts}); err != nil {
		return err
	}
	tokens, seconds, err := b.bareRuntime(ctx, texts)
	if err != nil {
		return err
	}
	b.record("onnxruntime", "tokens_per_s", tokens/seconds)
	took, err := ingest("embedded", nil)
	if err == nil {
		b.record("anole", "tokens_per_s", tokens/took.Seconds())
	}
	return err
}

func (b *bench) bareRuntime(ctx context.Context, texts string) (tokens, seconds float64, err error) {
	python, err := b.python(ctx, "onnxruntime==1.31.1", "tokenizers==0.23.3")
	if err != nil {
		return 0, 0, err
	}
	model, err := b.once("minilm-int8", func(dir string) error { return fetchMiniLM(ctx, dir, "onnx/model_quantized.onnx", "tokenizer.json") })
	if err != nil {
		return 0, 0, err
	}
	cmd, err := b.script(ctx, python, "bare_ort.py", filepath.Join(model, "model_quantized.onnx"), filepath.Join(model, "tokenizer.json"), texts)
	if err != nil {
		return 0, 0, err
	}
	out, err := cmd.Output()
	if err != nil {
		return 0, 0, fmt.Errorf("bare ONNX Runtime: %w", err)
	}
	var result struct{ Tokens, Seconds float64 }
	err = json.Unmarshal(out, &result)
	return result.Tokens, result.Seconds, err
}
