package main

import (
	"cmp"
	"context"
	"os"
	"slices"
	"time"

	"github.com/anole/anole/cmd/bench/internal/peak"
	"github.com/anole/anole/plugins/onnx"
	"github.com/anole/anole/sdk"
)

// miniLMWeights is how many multiply-adds the default model's weights take for a token.
const miniLMWeights = 6 * (4*384*384 + 2*384*1536)

// textsInTurn is small, so that both engines and the measurement of the peak see the same load on the machine.
const textsInTurn = 20

// textSet is texts of one kind.
type textSet struct {
	name    string
	purpose sdk.Purpose
	texts   []string
	// batch is how many texts a call has.
	batch int
}

// stopwatch adds up the time of the work that it is given.
type stopwatch struct{ wall, processor time.Duration }

func (s *stopwatch) time(work func()) {
	started := time.Now()
	used := ownProcessorTime()
	work()
	s.processor += ownProcessorTime() - used
	s.wall += time.Since(started)
}

// contender is an embedding model as one engine has loaded it, and what that engine has done with a set of texts.
type contender struct {
	engine   string
	embedder sdk.Embedder
	settings sdk.Settings
	stopwatch
	windows []sdk.Window
	// texts has the text of each window.
	texts []string
}

func (b *bench) encoderSpeed(ctx context.Context, model string, count int) error {
	settings := sdk.Settings{"model": model}
	ours, err := loadContender(ctx, builtinEngine, settings)
	if err != nil {
		return err
	}
	theirs, err := loadContender(ctx, runtimeEngine, settings)
	if err != nil {
		return err
	}
	abstracts, err := b.abstractTexts("corpus.jsonl")
	if err != nil {
		return err
	}
	queries, err := b.abstractTexts("queries.jsonl")
	if err != nil {
		return err
	}
	for _, set := range []textSet{
		{"passages", sdk.Passage, evenSample(abstracts, count), textsInTurn},
		{"queries", sdk.Query, evenSample(queries, 2*count), 1},
	} {
		err := b.takeTurns(ctx, set, ours, theirs)
		if err != nil {
			return err
		}
	}
	return nil
}

func loadContender(ctx context.Context, engine string, settings sdk.Settings) (contender, error) {
	c := contender{engine: engine, embedder: onnx.Module().Embedders[0], settings: settings}
	if err := os.Setenv(engineVariable, engine); err != nil {
		return c, err
	}
	return c, loadModel(ctx, c.embedder, settings)
}

// takeTurns gives the two engines the same texts in turns.
func (b *bench) takeTurns(ctx context.Context, set textSet, ours, theirs contender) error {
	var peakTime stopwatch
	var peakWork float64
	for turn := range slices.Chunk(set.texts, textsInTurn) {
		err := cmp.Or(ours.embed(set, turn), theirs.embed(set, turn), ctx.Err())
		if err != nil {
			return err
		}
		peakTime.time(func() { peakWork += peak.Run() })
	}
	countTokens, err := onnx.TokenCounter(ours.settings)
	if err != nil {
		return err
	}
	var tokens float64
	for _, text := range ours.texts {
		tokens += float64(countTokens(text))
	}

	peakRate := peakWork / peakTime.processor.Seconds()
	b.record("processor", set.name+"_peak_g_multiply_adds_per_s", peakRate/1e9)
	b.record("both", set.name+"_tokens_in_a_window", tokens/float64(len(ours.windows)))
	for _, c := range []contender{theirs, ours} {
		rate := tokens / c.processor.Seconds()
		b.record(c.engine, set.name+"_tokens_per_s", tokens/c.wall.Seconds())
		b.record(c.engine, set.name+"_tokens_per_processor_s", rate)
		if c.settings.String("model") == "" && peakRate > 0 {
			b.record(c.engine, set.name+"_share_of_peak", rate*miniLMWeights/peakRate)
		}
	}
	b.record(ours.engine, set.name+"_times_as_fast", theirs.processor.Seconds()/ours.processor.Seconds())
	b.recordCosines(set.name, ours.windows, theirs.windows)
	return nil
}

func (c *contender) embed(set textSet, texts []string) error {
	for batch := range slices.Chunk(texts, set.batch) {
		inputs := embedderInputs(batch)
		var embeddings []sdk.Embedding
		var err error
		c.time(func() { embeddings, err = c.embedder.Embed(c.settings, set.purpose, inputs) })
		if err != nil {
			return err
		}
		for i, embedding := range embeddings {
			if embedding.Err != nil {
				return embedding.Err
			}
			for _, window := range embedding.Windows {
				c.windows = append(c.windows, window)
				c.texts = append(c.texts, batch[i][window.Start:window.End])
			}
		}
	}
	return nil
}

func (b *bench) recordCosines(name string, ours, theirs []sdk.Window) {
	cosines := make([]float64, len(ours))
	for i, window := range ours {
		for j, x := range window.Vector {
			cosines[i] += float64(x) * float64(theirs[i].Vector[j])
		}
	}
	b.record(builtinEngine, name+"_mean_cosine", mean(cosines))
	b.record(builtinEngine, name+"_first_percentile_cosine", percentile(cosines, 1))
	b.record(builtinEngine, name+"_least_cosine", slices.Min(cosines))
}
