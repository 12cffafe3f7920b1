package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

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
	var clock, processor [2][]float64
	// Round 0 only compiles the Wasm modules, and is not counted.
	for round := range rounds + 1 {
		for i, binary := range binaries {
			path := file.path
			if round == 0 && file.small != "" {
				path = file.small
			}
			start := time.Now()
			used, err := runLoader(ctx, binary, file.loader, path)
			if err != nil {
				return err
			}
			if round > 0 {
				clock[i] = append(clock[i], time.Since(start).Seconds())
				processor[i] = append(processor[i], used.Seconds())
			}
		}
	}
	b.recordSpeedup(file.format, clock)
	b.recordSpeedup(file.format+"_cpu", processor)
	return nil
}

func (b *bench) recordSpeedup(metric string, seconds [2][]float64) {
	before := median(seconds[0])
	after := median(seconds[1])
	b.record("old", metric+"_s", before)
	b.record("new", metric+"_s", after)
	b.record("new", metric+"_speedup", before/after)
}

// runLoader returns the processor time of the binary and, except on Windows, of its workers.
func runLoader(ctx context.Context, binary, loader, path string) (time.Duration, error) {
	cmd := exec.CommandContext(ctx, binary, "plugin", "run", "--timeout=1h", loader, path)
	cmd.Stderr = os.Stderr
	err := cmd.Run()
	if err != nil {
		return 0, fmt.Errorf("%s could not read %s: %w", binary, filepath.Base(path), err)
	}
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), nil
}
