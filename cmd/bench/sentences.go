package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/anole/anole/plugins/onnx"
	"github.com/anole/anole/sdk"
)

const (
	// sentenceCount are indexed, and heldOut more become queries.
	sentenceCount = 100_000
	heldOut       = 475
	// sliceSize is the number of texts whose vectors are cached together, so
	// that an interrupted run loses little.
	sliceSize = 5000
)

var (
	sentenceEnd = regexp.MustCompile(`[.!?]\s+|\n\s*(\n|[-#|>]|\d+\.)|\x60{3}`)
	plainWord   = regexp.MustCompile(`\pL{2,}`)
)

// sentenceVectors returns MiniLM's vectors for n distinct sentences, and for
// queries: the collections' own questions and sentences that were held out.
func (b *bench) sentenceVectors(ctx context.Context, n int) (base, queries [][]float32, err error) {
	sentences, err := b.sentences(ctx)
	if err != nil {
		return nil, nil, err
	}
	if n > len(sentences)-heldOut {
		return nil, nil, fmt.Errorf("there are only %d sentences to index; ask for fewer", len(sentences)-heldOut)
	}
	questions, err := b.textFields("queries.jsonl")
	if err != nil {
		return nil, nil, err
	}
	if queries, err = b.embedCached(ctx, append(questions, sentences[:heldOut]...)); err != nil {
		return nil, nil, err
	}
	for slice := range slices.Chunk(sentences[heldOut:][:n], sliceSize) {
		vectors, err := b.embedCached(ctx, slice)
		if err != nil {
			return nil, nil, err
		}
		base = append(base, vectors...)
	}
	return base, queries, nil
}

// sentences returns the shortest distinct sentences of three words or more,
// shuffled. Short ones are the cheapest to embed.
func (b *bench) sentences(ctx context.Context) ([]string, error) {
	texts, err := b.textFields("corpus.jsonl")
	if err != nil {
		return nil, err
	}
	pages, err := b.powershell(ctx)
	if err != nil {
		return nil, err
	}
	err = filepath.WalkDir(pages, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".md" {
			return err
		}
		page, err := os.ReadFile(path)
		texts = append(texts, string(page))
		return err
	})
	var sentences []string
	seen := map[string]bool{}
	for _, text := range texts {
		for _, sentence := range sentenceEnd.Split(text, -1) {
			words := plainWord.FindAllString(strings.ToLower(sentence), -1)
			if key := strings.Join(words, " "); len(words) >= 3 && !seen[key] {
				seen[key] = true
				sentences = append(sentences, strings.Join(strings.Fields(sentence), " "))
			}
		}
	}
	slices.SortStableFunc(sentences, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
	sentences = sentences[:min(len(sentences), sentenceCount+heldOut)]
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(sentences), func(i, j int) { sentences[i], sentences[j] = sentences[j], sentences[i] })
	return sentences, err
}

// textFields returns the titles and texts in one file of SciFact and of Cranfield.
func (b *bench) textFields(file string) (texts []string, err error) {
	for _, collection := range []string{"scifact", "cranfield"} {
		path, err := b.dataset(filepath.Join(collection, file))
		if err != nil {
			return nil, err
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		for line := range bytes.Lines(data) {
			var record struct{ Title, Text string }
			if err := json.Unmarshal(line, &record); err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
			texts = append(texts, strings.TrimSpace(record.Title+"\n\n"+record.Text))
		}
	}
	return texts, nil
}

// embedCached returns a unit vector for each text.
func (b *bench) embedCached(ctx context.Context, texts []string) ([][]float32, error) {
	sum := sha256.Sum256([]byte(strings.Join(texts, "\n")))
	dir, err := b.once(fmt.Sprintf("minilm/%x", sum[:8]), func(dir string) error {
		logf("embedding %d texts", len(texts))
		vectors, err := embedTexts(ctx, sdk.Settings{}, sdk.Passage, texts)
		if err != nil {
			return err
		}
		return writeVectors(filepath.Join(dir, "vectors.f32"), vectors)
	})
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(filepath.Join(dir, "vectors.f32"))
	if err != nil {
		return nil, err
	}
	flat := make([]float32, len(data)/4)
	_, err = binary.Decode(data, binary.LittleEndian, flat)
	return slices.Collect(slices.Chunk(flat, len(flat)/len(texts))), err
}

var miniLM = onnx.Module().Embedders[0]

// embedTexts returns a unit vector for each text, which for a long one lies in the middle of its windows.
func embedTexts(
	ctx context.Context, settings sdk.Settings, purpose sdk.Purpose, texts []string,
) (vectors [][]float32, err error) {
	for status := (sdk.Status{}); status.Model == nil; {
		if status, err = miniLM.Prepare(settings, sdk.Fetch); cmp.Or(err, ctx.Err()) != nil {
			return nil, cmp.Or(err, ctx.Err())
		}
	}
	for batch := range slices.Chunk(texts, 250) {
		inputs := make([]sdk.Input, len(batch))
		for i, text := range batch {
			inputs[i].Text = text
		}
		embeddings, err := miniLM.Embed(settings, purpose, inputs)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for _, e := range embeddings {
			if e.Err != nil {
				return nil, e.Err
			}
			sum := e.Windows[0].Vector
			for _, window := range e.Windows[1:] {
				for i, x := range window.Vector {
					sum[i] += x
				}
			}
			vectors = append(vectors, unitLength(sum))
		}
	}
	return vectors, nil
}

func unitLength(v []float32) []float32 {
	var squares float32
	for _, x := range v {
		squares += x * x
	}
	factor := float32(1 / math.Sqrt(float64(squares)))
	for i := range v {
		v[i] *= factor
	}
	return v
}

// writeVectors writes little-endian float32, row after row.
func writeVectors(path string, vectors [][]float32) error {
	data, err := binary.Append(nil, binary.LittleEndian, slices.Concat(vectors...))
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o666)
}
