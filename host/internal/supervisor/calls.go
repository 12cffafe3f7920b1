package supervisor

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/anole/anole/sdk"
	"github.com/anole/anole/sdk/wire"
)

// Describe returns what the running module says about itself. The result is
// shared: do not change it.
func (s *Supervisor) Describe(ctx context.Context, p Plugin) (sdk.Module, error) {
	sl := s.enter(p)
	defer s.leave(sl)
	w, err := s.await(ctx, sl)
	switch {
	case ctx.Err() != nil:
		return sdk.Module{}, ctx.Err()
	case err != nil:
		name := cmp.Or(p.Module.Description.Name, p.Name)
		return sdk.Module{}, pluginError("module", name, unavailable(err))
	}
	return w.description, nil
}

// Prepare asks the plugin once to reach a goal. Ask again while the status has
// a Progress.
func (s *Supervisor) Prepare(ctx context.Context, p Plugin, kind sdk.Kind, goal sdk.Goal) (sdk.Status, error) {
	status, err := s.prepare(ctx, p, kind, goal)
	switch {
	case err == nil:
		return status, nil
	case ctx.Err() != nil:
		return sdk.Status{}, ctx.Err()
	}
	return sdk.Status{}, pluginError(kind, p.Name, err)
}

func (s *Supervisor) prepare(ctx context.Context, p Plugin, kind sdk.Kind, goal sdk.Goal) (sdk.Status, error) {
	request, err := wire.Request(wire.Header{Plugin: p.Name, Settings: p.Settings, Kind: kind, Goal: goal})
	if err != nil {
		return sdk.Status{}, err
	}
	reply, err := s.exchange(ctx, p, call{wire.ExportPrepare, request, p.Limits.timeout(0, 0)})
	// A module without the export has nothing to prepare, and so has the zero status.
	if err != nil && !errors.Is(err, errNoExport) {
		return sdk.Status{}, err
	}
	var status sdk.Status
	if err == nil {
		status, err = wire.Status(reply)
		if err != nil {
			return sdk.Status{}, decodeError(err)
		}
	}

	if err := checkStatus(kind, goal, status); err != nil {
		return sdk.Status{}, malformed(err)
	}
	if status.Progress != nil {
		status.Progress.Task = printable(status.Progress.Task)
	}
	return status, nil
}

// Load returns the documents of each file.
func (s *Supervisor) Load(ctx context.Context, p Plugin, files []sdk.File) ([]wire.Loaded, error) {
	return batch[sdk.File, wire.Loaded]{
		wire: wire.Load, kind: sdk.KindLoader, timePerMiB: parserTimePerMiB,
		errOf: func(l *wire.Loaded) *error { return &l.Err },
		check: func(_ sdk.File, l *wire.Loaded) error { return checkDocuments(l.Documents) },
	}.run(ctx, s, p, files)
}

// List returns the result of each step of a listing. It may ask for URLs first.
func (s *Supervisor) List(ctx context.Context, p Plugin, steps []sdk.ListRequest) ([]wire.Listed, error) {
	return batch[sdk.ListRequest, wire.Listed]{
		wire: wire.List, kind: sdk.KindSource, timePerMiB: parserTimePerMiB,
		errOf: func(l *wire.Listed) *error { return &l.Err },
		check: func(_ sdk.ListRequest, l *wire.Listed) error { return checkListing(l.Listing) },
	}.run(ctx, s, p, steps)
}

// Read returns the bytes of each item. A result may ask for URLs first.
func (s *Supervisor) Read(ctx context.Context, p Plugin, items []sdk.ReadRequest) ([]wire.Content, error) {
	return batch[sdk.ReadRequest, wire.Content]{
		wire: wire.Read, kind: sdk.KindSource, timePerMiB: parserTimePerMiB,
		errOf: func(c *wire.Content) *error { return &c.Err },
		check: func(sdk.ReadRequest, *wire.Content) error { return nil },
	}.run(ctx, s, p, items)
}

// Transform returns what is to change in each document.
func (s *Supervisor) Transform(ctx context.Context, p Plugin, docs []sdk.Document) ([]wire.Transformed, error) {
	docs = slices.Clone(docs)
	for i := range docs {
		docs[i].Image = nil
		docs[i].Warnings = nil
	}
	return batch[sdk.Document, wire.Transformed]{
		wire: wire.Transform, kind: sdk.KindTransformer, timePerMiB: parserTimePerMiB,
		errOf: func(t *wire.Transformed) *error { return &t.Err },
		check: func(d sdk.Document, t *wire.Transformed) error { return checkChange(d.Text, t.Change) },
	}.run(ctx, s, p, docs)
}

// Expand returns the alternatives to each query.
func (s *Supervisor) Expand(ctx context.Context, p Plugin, queries []string) ([]wire.Expanded, error) {
	return batch[string, wire.Expanded]{
		wire: wire.Expand, kind: sdk.KindExpander, timePerMiB: modelTimePerMiB,
		errOf: func(e *wire.Expanded) *error { return &e.Err },
		check: func(_ string, e *wire.Expanded) error { return checkAlternatives(e.Alternatives) },
	}.run(ctx, s, p, queries)
}

// Chunk returns the chunks of each document.
func (s *Supervisor) Chunk(ctx context.Context, p Plugin, docs []sdk.Document) ([]wire.Chunked, error) {
	docs = slices.Clone(docs)
	for i := range docs {
		docs[i].Image = nil
		docs[i].Links = nil
		docs[i].Warnings = nil
	}
	return batch[sdk.Document, wire.Chunked]{
		wire: wire.Chunk, kind: sdk.KindChunker, timePerMiB: parserTimePerMiB,
		errOf: func(c *wire.Chunked) *error { return &c.Err },
		check: func(d sdk.Document, c *wire.Chunked) error { return checkPieces("chunk", d.Text, c.Ranges) },
	}.run(ctx, s, p, docs)
}

// Embed returns the windows of each input. Their vectors have the given
// dimensions and unit length.
func (s *Supervisor) Embed(ctx context.Context, p Plugin, purpose sdk.Purpose, dimensions int, inputs []sdk.Input,
) ([]sdk.Embedding, error) {
	return batch[sdk.Input, sdk.Embedding]{
		wire: wire.Embed, kind: sdk.KindEmbedder, timePerMiB: modelTimePerMiB,
		header: wire.Header{Purpose: purpose},
		errOf:  func(e *sdk.Embedding) *error { return &e.Err },
		check: func(in sdk.Input, e *sdk.Embedding) error {
			if err := checkWindows(in, e.Windows); err != nil {
				return err
			}
			return normalize(e.Windows, dimensions)
		},
	}.run(ctx, s, p, inputs)
}

// Rerank returns a new score for each candidate.
func (s *Supervisor) Rerank(ctx context.Context, p Plugin, search sdk.Search, candidates []sdk.Candidate,
) ([]sdk.Score, error) {
	return batch[sdk.Candidate, sdk.Score]{
		wire: wire.Rerank, kind: sdk.KindReranker, timePerMiB: modelTimePerMiB,
		header: wire.Header{Search: &search},
		errOf:  func(score *sdk.Score) *error { return &score.Err },
		check:  func(_ sdk.Candidate, score *sdk.Score) error { return checkScore(*score) },
	}.run(ctx, s, p, candidates)
}

// Caption returns a caption for each picture.
func (s *Supervisor) Caption(ctx context.Context, p Plugin, images []sdk.Image) ([]sdk.Caption, error) {
	return batch[sdk.Image, sdk.Caption]{
		wire: wire.Caption, kind: sdk.KindCaptioner, timePerMiB: modelTimePerMiB,
		errOf: func(c *sdk.Caption) *error { return &c.Err },
		check: func(_ sdk.Image, c *sdk.Caption) error { return checkCaption(c.Text) },
	}.run(ctx, s, p, images)
}
