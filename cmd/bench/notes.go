package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

const (
	noteWords      = 60
	headingWords   = 3
	noteVocabulary = 20_000
	notesPerFolder = 1000
	// fewNoteRuns is how often the smaller folder is ingested. Its time is short, and so varies the most.
	fewNoteRuns = 3
)

type notesRun struct {
	*bench
	binary string
	notes  int
}

func (b *bench) notesSuite() *cobra.Command {
	r := &notesRun{bench: b}
	var embedders []string
	cmd := &cobra.Command{
		Use:   "notes",
		Short: "How the time of an ingest grows with ten times the notes",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if r.notes < 10 {
				return errors.New("--notes must be 10 or more")
			}
			if r.binary == "" {
				r.binary, err = b.buildAnole(cmd.Context())
				if err != nil {
					return err
				}
			}
			return forEach(embedders, func(embedder string) error { return r.compare(cmd.Context(), embedder) })
		},
	}
	cmd.Flags().IntVar(&r.notes, "notes", 100_000, "compare `N` notes with a tenth as many")
	cmd.Flags().StringSliceVar(&embedders, "embedders", []string{"none", "hash"}, "the embedders to ingest with")
	cmd.Flags().StringVar(&r.binary, "binary", "", "measure this `PROGRAM`, and not a new build")
	return cmd
}

func (r *notesRun) compare(ctx context.Context, embedder string) error {
	// A first ingest compiles the Wasm modules, which is not to be counted.
	if _, err := r.ingest(ctx, embedder, 1); err != nil {
		return err
	}
	var few []cost
	var many cost
	for run := range fewNoteRuns {
		took, err := r.ingest(ctx, embedder, r.notes/10)
		if err != nil {
			return err
		}
		few = append(few, took)
		// The larger ingest comes between the smaller ones, in case the machine's load changes.
		if run == 0 {
			many, err = r.ingest(ctx, embedder, r.notes)
			if err != nil {
				return err
			}
		}
	}
	for _, unit := range []string{elapsedSeconds, processorSeconds, peakMegabytes} {
		if many[unit] == 0 {
			continue
		}
		typical := medianCost(few, unit)
		r.record(embedder, fmt.Sprintf("%d_notes_%s", r.notes/10, unit), typical)
		r.record(embedder, fmt.Sprintf("%d_notes_%s", r.notes, unit), many[unit])
		r.record(embedder, "ratio_"+unit, many[unit]/typical)
	}
	return nil
}

// ingest puts a number of notes into a new database.
func (r *notesRun) ingest(ctx context.Context, embedder string, notes int) (cost, error) {
	dir, err := r.once(fmt.Sprint("notes-", notes), func(dir string) error { return writeNotes(dir, notes) })
	if err != nil {
		return nil, err
	}
	folder := filepath.Join(dir, "notes")
	// Reading the notes brings them into the page cache, so that the ingest does not wait for the disk.
	if _, err := readPages(folder); err != nil {
		return nil, err
	}
	db, err := os.MkdirTemp(dir, ".database-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(db)
	cmd := peerCommand(ctx, r.binary, "ingest", folder, "--db", db, "--embedder", embedder, "--quiet")
	took, err := costOf(cmd)
	if err != nil {
		return nil, fmt.Errorf("ingest %d notes: %w", notes, err)
	}
	return took, nil
}

// writeNotes writes Markdown files with a heading and a paragraph, whose made-up words follow Zipf's law.
func writeNotes(dir string, notes int) error {
	random := rand.New(rand.NewPCG(3, 3))
	vocabulary := make([]string, noteVocabulary)
	for i := range vocabulary {
		for range 3 + random.IntN(7) {
			vocabulary[i] += string(rune('a' + random.IntN(26)))
		}
	}
	zipf := rand.NewZipf(random, 1.05, 3, noteVocabulary-1)
	sentence := func(length int) string {
		words := make([]string, length)
		for i := range words {
			words[i] = vocabulary[zipf.Uint64()]
		}
		return strings.Join(words, " ")
	}
	for i := range notes {
		folder := filepath.Join(dir, "notes", fmt.Sprint(i/notesPerFolder))
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return err
		}
		text := fmt.Sprintf("# %s\n\n%s\n", sentence(headingWords), sentence(noteWords))
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprintf("note-%d.md", i)), []byte(text), 0o666); err != nil {
			return err
		}
	}
	return nil
}
