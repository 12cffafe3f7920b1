package main

import (
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/anole/anole/cmd/internal/eval"
)

// The plugin reads which engine to use from this variable whenever it loads a model.
const (
	engineVariable = "ANOLE_ENCODER"
	builtinEngine  = "builtin"
	runtimeEngine  = "onnxruntime"
)

func (b *bench) encoderSuite() *cobra.Command {
	var model string
	var texts int
	var collections []string
	cmd := &cobra.Command{
		Use:   "encoder",
		Short: "The built-in encoder's speed and vectors, against ONNX Runtime's",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if texts > 0 {
				err := b.encoderSpeed(cmd.Context(), model, texts)
				if err != nil {
					return err
				}
			}
			return forEach(collections, func(name string) error { return b.encoderAccuracy(cmd.Context(), name) })
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&model, "model", "", "the `MODEL` whose speed and vectors are compared, if not the default")
	flags.IntVar(&texts, "texts", 200, "how many abstracts to time, and twice as many queries")
	flags.StringSliceVar(&collections, "collections", []string{"cranfield", "scifact"},
		"the `NAMES` of the collections on which to compare the default model's rankings")
	return cmd
}

// encoderAccuracy ranks a collection with each engine, and as after an upgrade: old passages and new queries.
func (b *bench) encoderAccuracy(ctx context.Context, name string) error {
	for _, pairing := range []struct{ system, passages, queries string }{
		{runtimeEngine, runtimeEngine, runtimeEngine},
		{builtinEngine + "-on-old-passages", runtimeEngine, builtinEngine},
		{builtinEngine, builtinEngine, builtinEngine},
	} {
		// Each engine's passages have a database of their own, which the first pairing to open it fills.
		separate := &bench{data: b.data, cache: filepath.Join(b.cache, "encoder", pairing.passages)}
		report, err := separate.rankWith(ctx, name, pairing.queries)
		if err != nil {
			return err
		}
		for _, run := range report.Runs {
			b.record(pairing.system, name+"_"+run.SearchMode+"_ndcg_at_10", run.NDCG)
		}
	}
	return nil
}

func (b *bench) rankWith(ctx context.Context, name, engine string) (*eval.Report, error) {
	err := os.Setenv(engineVariable, engine)
	if err != nil {
		return nil, err
	}
	set, err := b.openCollection(ctx, name)
	if err != nil {
		return nil, err
	}
	defer set.engine.Close()
	return measureStrictly(ctx, set.Set, []string{"vector", "hybrid"}, nil)
}
