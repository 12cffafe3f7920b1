package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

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

// cost is what a command took, in seconds. Except on Windows, its processor time includes its workers'.
type cost struct {
	elapsed, processor float64
	// megabytes is the peak memory of the command and its workers, without mapped files. Only Linux gives it.
	megabytes float64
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
	r.recordGrowth(embedder, "s", few, many, func(c cost) float64 { return c.elapsed })
	r.recordGrowth(embedder, "cpu_s", few, many, func(c cost) float64 { return c.processor })
	if many.megabytes > 0 {
		r.recordGrowth(embedder, "mb", few, many, func(c cost) float64 { return c.megabytes })
	}
	return nil
}

// recordGrowth compares the larger ingest with the median of the smaller ones.
func (r *notesRun) recordGrowth(embedder, unit string, few []cost, many cost, figure func(cost) float64) {
	slices.SortFunc(few, func(a, b cost) int { return cmp.Compare(figure(a), figure(b)) })
	typical := figure(few[len(few)/2])
	r.record(embedder, fmt.Sprintf("%d_notes_%s", r.notes/10, unit), typical)
	r.record(embedder, fmt.Sprintf("%d_notes_%s", r.notes, unit), figure(many))
	r.record(embedder, "ratio_"+unit, figure(many)/typical)
}

// ingest puts a number of notes into a new database.
func (r *notesRun) ingest(ctx context.Context, embedder string, notes int) (cost, error) {
	dir, err := r.once(fmt.Sprint("notes-", notes), func(dir string) error { return writeNotes(dir, notes) })
	if err != nil {
		return cost{}, err
	}
	folder := filepath.Join(dir, "notes")
	if err := readAll(folder); err != nil {
		return cost{}, err
	}
	db, err := os.MkdirTemp(dir, ".database-")
	if err != nil {
		return cost{}, err
	}
	defer os.RemoveAll(db)
	cmd := peerCommand(ctx, r.binary, "ingest", folder, "--db", db, "--embedder", embedder, "--quiet")
	took, err := costOf(cmd)
	if err != nil {
		return cost{}, fmt.Errorf("ingest %d notes: %w", notes, err)
	}
	return took, nil
}

// costOf runs a command, and samples its memory until it ends.
func costOf(cmd *exec.Cmd) (took cost, err error) {
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return cost{}, err
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	tick := time.Tick(250 * time.Millisecond)
	for {
		select {
		case <-tick:
			megabytes, _ := memory(cmd.Process.Pid, "Anonymous") // The command may just have ended.
			took.megabytes = max(took.megabytes, megabytes)
		case err := <-ended:
			took.elapsed = time.Since(start).Seconds()
			took.processor = (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
			return took, err
		}
	}
}

// readAll brings the files of a folder into the page cache, so that no ingest waits for the disk.
func readAll(dir string) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			_, err = os.ReadFile(path)
		}
		return err
	})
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
