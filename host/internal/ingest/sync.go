package ingest

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/userpath"
)

// Sync brings the targets up to date, and fills in the vectors that any
// document of the database lacks.
func (r *Run) Sync(ctx context.Context, targets []Target) error {
	if err := r.update(ctx, targets); err != nil {
		return err
	}
	if err := r.describePictures(ctx); err != nil {
		return err
	}
	if err := r.fill(ctx); err != nil {
		return err
	}
	return r.conclude(ctx)
}

func (r *Run) update(ctx context.Context, targets []Target) error {
	// A new run tries again for a model that an earlier one could not get.
	if s := r.embedder(); s != nil {
		r.Plugins.ForgetFailure(s)
	}
	// A root that was one file, and is no more, leaves only something to prune.
	var present []Target
	var paths []string
	for _, t := range targets {
		paths = append(paths, t.Path)
		if _, err := os.Lstat(t.Path); !errors.Is(err, fs.ErrNotExist) {
			present = append(present, t)
		}
	}
	s, err := r.walk(ctx, present)
	if err != nil {
		return err
	}
	if len(s.files) == 0 && len(present) > 0 && present[0].Only == nil {
		r.Warn("found no file to index under %s (%d skipped)", present[0].Path, len(r.Report.Skipped))
	}
	file := func(i int) candidate { return s.files[i].candidate(r.Home) }
	if err := r.pump(ctx, "indexing", len(s.files), func() (source, error) { return r.newReader(len(s.files), file) }); err != nil {
		return err
	}
	for _, t := range targets {
		if err := r.prune(ctx, t, s); err != nil {
			return err
		}
	}
	settings := r.State.Settings
	settings.Roots = slices.Clone(settings.Roots)
	for i, root := range settings.Roots {
		if counts, walked := s.skipped[root.Source]; walked && root.Origin == r.Home.Origin {
			settings.Roots[i].Skipped = counts
		}
	}
	if err := r.Save(ctx, settings); err != nil {
		return err
	}
	return r.forgetMissingRoots(ctx, func(path string) bool { return userpath.WithinAny(paths, path) })
}

// fill embeds, from the stored text, the chunks that have no vector.
func (r *Run) fill(ctx context.Context) error {
	if err := r.Refresh(ctx); err != nil {
		return err
	}
	s := r.embedder()
	if s == nil || r.State.Counts.Embedded == r.State.Counts.Chunks {
		return nil
	}
	// A download can take minutes, and others can write meanwhile.
	err := r.aside(ctx, func() { _, r.noModel = r.Plugins.Ready(ctx, s, true) })
	if err != nil || r.noModel != nil {
		return errors.Join(err, ctx.Err())
	}
	sources, err := selectFiles(ctx, r.out, func(f *backend.File) bool { return f.Unembedded > 0 })
	if err != nil {
		return err
	}
	return r.pump(ctx, "embedding", len(sources), func() (source, error) {
		return storedSource(r.out, sources, func(f *backend.File) bool { return f.Unembedded > 0 }), nil
	})
}

// conclude records and reports why vectors are missing, if they are, and tidies up.
func (r *Run) conclude(ctx context.Context) error {
	if err := r.Refresh(ctx); err != nil {
		return err
	}
	settings, counts := r.State.Settings, r.State.Counts
	settings.NoModel = ""
	if r.noModel != nil && counts.Embedded < counts.Chunks {
		settings.NoModel = fault.Explain(r.noModel)
		r.Warn("%d of %d chunks are searched by keyword only, until a later ingest or sync fills in their vectors: %s",
			counts.Chunks-counts.Embedded, counts.Chunks, settings.NoModel)
	}
	if err := r.Save(ctx, settings); err != nil {
		return err
	}
	return r.Tidy(ctx)
}
