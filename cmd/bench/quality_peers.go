package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/anole/anole/cmd/internal/eval"
)

// qualityPeers has the peers rank a collection, and judges them by the code that judges anole.
func (b *bench) qualityPeers(ctx context.Context, name string, c *collection) error {
	questions := c.Questions
	python, err := b.python(ctx, "bm25s==0.3.17", "PyStemmer==3.1.0", "onnxruntime==1.31.1", "tokenizers==0.23.3")
	if err != nil {
		return err
	}
	model, err := b.once("minilm-int8", func(dir string) error {
		return fetchMiniLM(ctx, dir, "onnx/model_quantized.onnx", "tokenizer.json")
	})
	if err != nil {
		return err
	}
	language := "english"
	if strings.HasPrefix(name, "german") {
		language = "german"
	}
	cmd, err := b.script(ctx, python, "quality_peers.py", c.corpus, model, filepath.Join(b.cache, "quality"), language)
	if err != nil {
		return err
	}
	var texts []string
	for _, q := range questions {
		texts = append(texts, q.Text)
	}
	input, err := json.Marshal(texts)
	if err != nil {
		return err
	}
	cmd.Stdin = bytes.NewReader(input)
	out, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("the peers: %w", err)
	}
	var rankings map[string][][]string
	if err := json.Unmarshal(out, &rankings); err != nil {
		return err
	}
	for _, system := range slices.Sorted(maps.Keys(rankings)) {
		for i, question := range questions {
			rankings[system][i] = slices.DeleteFunc(rankings[system][i], func(id string) bool {
				return id == question.Origin
			})
		}
		b.recordAccuracy(system, name, eval.Mean(questions, rankings[system]))
	}
	return nil
}
