package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

func (b *bench) loadersSuite() *cobra.Command {
	var pdf string
	var rounds int
	cmd := &cobra.Command{
		Use:   "loaders OLD NEW",
		Short: "Time two anole binaries as they read a large XLSX, JSON and CSV file",
		Args:  cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := os.MkdirTemp("", "anole-bench")
			if err != nil {
				return err
			}
			defer os.RemoveAll(dir)
			files, err := writeLoaderFiles(dir)
			if err != nil {
				return err
			}
			if pdf != "" {
				files = append(files, loaderFile{format: "pdf", loader: "pdf", path: pdf})
			}
			for _, file := range files {
				err := b.compareLoaders(cmd.Context(), args[0], args[1], file, max(rounds, 1))
				if err != nil {
					return err
				}
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&pdf, "pdf", "", "time this PDF `FILE` too")
	cmd.Flags().IntVar(&rounds, "rounds", 3, "read each file `N` times, and take the median")
	return cmd
}

// loaderFile is a file, and the stock loader that reads it.
type loaderFile struct {
	format, loader, path string
	// small is a file of the same format with which to fill the cache of compiled code, or empty.
	small string
}

// compareLoaders lets the binaries take turns, so that a change in the machine's load falls on both.
func (b *bench) compareLoaders(ctx context.Context, oldBinary, newBinary string, file loaderFile, rounds int) error {
	binaries := []string{oldBinary, newBinary}
	var runs [2][]cost
	// Round 0 only compiles the Wasm modules, and is not counted.
	for round := range rounds + 1 {
		for i, binary := range binaries {
			path := file.path
			if round == 0 && file.small != "" {
				path = file.small
			}
			took, err := costOf(peerCommand(ctx, binary, "plugin", "run", "--timeout=1h", file.loader, path))
			if err != nil {
				return fmt.Errorf("%s could not read %s: %w", binary, filepath.Base(path), err)
			}
			if round > 0 {
				runs[i] = append(runs[i], took)
			}
		}
	}
	for _, unit := range []string{elapsedSeconds, processorSeconds} {
		before := medianCost(runs[0], unit)
		after := medianCost(runs[1], unit)
		metric := file.format + "_" + unit
		b.record("old", metric, before)
		b.record("new", metric, after)
		b.record("new", strings.TrimSuffix(metric, "_s")+"_speedup", before/after)
	}
	return nil
}
