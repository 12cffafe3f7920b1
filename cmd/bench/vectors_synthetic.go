package main

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

const (
	syntheticDimensions = 384
	// latentDimensions is how many directions the vectors really vary in. Real embeddings also use far fewer than they
	// have, which is what makes a graph work.
	latentDimensions = 32
	topicCount       = 1000
	topicWords       = 300
	vocabularySize   = 200_000
	documentChunks   = 10
	chunkWords       = 80
	questionWords    = 6
)

// synthetic makes up chunks and questions. Each has a topic, which gives it a
// third of its words and the cluster of its vector. Words follow Zipf's law.
type synthetic struct {
	*rand.Rand
	common, topical *rand.Zipf
	words           []string
	centres, axes   [][]float32
}

// newSynthetic always has the same topics and vocabulary. The seed only decides what is drawn from them.
func newSynthetic(seed uint64) *synthetic {
	s := &synthetic{Rand: rand.New(rand.NewPCG(1, 1))}
	for range topicCount {
		s.centres = append(s.centres, s.direction(latentDimensions))
	}
	for range latentDimensions {
		s.axes = append(s.axes, s.direction(syntheticDimensions))
	}
	// A word spells its rank in syllables, of which there are 12 × 5.
	for rank := range vocabularySize {
		var word []byte
		for k := rank + 60; k > 0; k /= 60 {
			word = append(word, "bdfgklmnprtv"[k%12], "aeiou"[k/12%5])
		}
		s.words = append(s.words, string(word))
	}
	s.Rand = rand.New(rand.NewPCG(2, seed))
	s.common = rand.NewZipf(s.Rand, 1.05, 3, vocabularySize-1)
	s.topical = rand.NewZipf(s.Rand, 1.05, 3, topicWords-1)
	return s
}

func (s *synthetic) direction(dimensions int) []float32 {
	v := make([]float32, dimensions)
	for i := range v {
		v[i] = float32(s.NormFloat64())
	}
	return unitLength(v)
}

func (s *synthetic) vector(topic int) []float32 {
	v := make([]float32, syntheticDimensions)
	for i, offset := range s.direction(latentDimensions) {
		weight := s.centres[topic][i] + 0.7*offset
		for j, x := range s.axes[i][:len(v)] {
			v[j] += weight * x
		}
	}
	return unitLength(v)
}

func (s *synthetic) text(topic, length int) string {
	words := make([]string, length)
	for i := range words {
		if i%3 == 0 {
			// The two primes scatter each topic's words over the vocabulary.
			words[i] = s.words[(1000+topic*97+int(s.topical.Uint64())*613)%vocabularySize]
		} else {
			words[i] = s.words[s.common.Uint64()]
		}
	}
	return strings.Join(words, " ") + "\n"
}

func (s *synthetic) document(key uint64) *corpus.Document {
	doc := &corpus.Document{Key: key, Source: fmt.Sprintf("%d/%d.md", key%100, key)}
	topic := s.IntN(topicCount)
	for range documentChunks {
		start := len(doc.Text)
		doc.Text += s.text(topic, chunkWords/2+s.IntN(chunkWords))
		doc.Chunks = append(doc.Chunks, corpus.Chunk{
			Range:      sdk.Range{Start: start, End: len(doc.Text)},
			Embeddings: []corpus.Embedding{{Space: corpus.TextSpace, Vectors: [][]float32{s.vector(topic)}}},
		})
	}
	return doc
}

func (s *synthetic) question() corpus.Query {
	topic := s.IntN(topicCount)
	return corpus.Query{
		Text: s.text(topic, questionWords), Fuzzy: true, Limit: neighbours,
		Vectors: map[string][]float32{corpus.TextSpace: s.vector(topic)},
	}
}
