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
		Embed: recordInputs,
	}}}
}

func recordInputs(settings sdk.Settings, _ sdk.Purpose, inputs []sdk.Input) ([]sdk.Embedding, error) {
	file, err := os.OpenFile(settings.String("file"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	embeddings := make([]sdk.Embedding, len(inputs))
	for i, in := range inputs {
		err = errors.Join(err, json.NewEncoder(file).Encode(in.Context+"\n"+in.Text))
		embeddings[i].Windows = []sdk.Window{{Range: sdk.Range{End: len(in.Text)}, Vector: []float32{1}}}
	}
	return embeddings, errors.Join(err, file.Close())
}

var bareRuntimeScript = script{"bare_ort.py", []string{"onnxruntime==1.31.1", "tokenizers==0.23.3"}}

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

	folder = filepath.Join(pages, folder)
	texts := filepath.Join(scratch, "texts.jsonl")
	recording := map[string]any{"embedder.plugin": recorderRole, "embedder.file": texts}
	if _, err := timeIngest(ctx, filepath.Join(scratch, "recorded"), folder, recording); err != nil {
		return err
	}

	model, err := b.quantizedMiniLM(ctx)
	if err != nil {
		return err
	}
	var bare struct{ Tokens, Seconds float64 }
	err = b.runScript(ctx, bareRuntimeScript, nil, &bare,
		filepath.Join(model, "model_quantized.onnx"), filepath.Join(model, "tokenizer.json"), texts)
	if err != nil {
		return err
	}
	b.record("onnxruntime", "tokens_per_s", bare.Tokens/bare.Seconds)

	took, err := timeIngest(ctx, filepath.Join(scratch, "embedded"), folder, nil)
	if err != nil {
		return err
	}
	b.record("anole", "tokens_per_s", bare.Tokens/took.Seconds())
	return nil
}

func timeIngest(ctx context.Context, database, folder string, settings map[string]any) (time.Duration, error) {
	recorderModule := plugin.Module{Description: recorder(), Command: reexec.Command(recorderRole)}
	engine, err := host.Open(host.Options{Database: database, Modules: append(stock.Modules(), recorderModule)})
	if err != nil {
		return 0, err
	}
	defer engine.Close()

	start := time.Now()
	reply, err := engine.Ingest(ctx, host.IngestRequest{Paths: []string{folder}, Settings: settings})
	if err == nil && reply.EmbeddingsGenerated == 0 {
		err = fmt.Errorf("nothing was embedded: %v", reply.Warnings)
	}
	return time.Since(start), err
}
