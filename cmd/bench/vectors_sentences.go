package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

const (
	// sentenceCount sentences are indexed, and heldOut further ones become queries.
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
	questions, err := b.abstractTexts("queries.jsonl")
	if err != nil {
		return nil, nil, err
	}
	queries, err = b.embedCached(ctx, append(questions, sentences[:heldOut]...))
	if err != nil {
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
	texts, err := b.abstractTexts("corpus.jsonl")
	if err != nil {
		return nil, err
	}
	pages, err := b.powershellPages(ctx)
	if err != nil {
		return nil, err
	}
	for _, page := range pages {
		texts = append(texts, page.text)
	}

	var sentences []string
	seen := map[string]bool{}
	for _, text := range texts {
		for _, sentence := range sentenceEnd.Split(text, -1) {
			words := plainWord.FindAllString(strings.ToLower(sentence), -1)
			key := strings.Join(words, " ")
			if len(words) >= 3 && !seen[key] {
				seen[key] = true
				sentences = append(sentences, strings.Join(strings.Fields(sentence), " "))
			}
		}
	}

	slices.SortStableFunc(sentences, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
	sentences = sentences[:min(len(sentences), sentenceCount+heldOut)]
	random := rand.New(rand.NewPCG(1, 1))
	random.Shuffle(len(sentences), func(i, j int) { sentences[i], sentences[j] = sentences[j], sentences[i] })
	return sentences, nil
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
	return corpus.SplitVectors(data, len(texts)), nil
}

// writeVectors writes little-endian float32, row after row.
func writeVectors(path string, vectors [][]float32) error {
	return os.WriteFile(path, corpus.AppendVectors(nil, vectors...), 0o666)
}
