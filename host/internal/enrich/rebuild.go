package enrich

import (
	"cmp"
	"context"

	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

// Reuse says what a rebuild does with the vectors of the old database.
type Reuse int

const (
	// EmbedAgain ignores them.
	EmbedAgain Reuse = iota
	// ReuseVectors keeps them for unchanged text, if the model is the same.
	ReuseVectors
)

// Replace readies the enrichers to fill a new database that is to replace an old one. It returns the models of the new
// database.
//
// It makes sure, before any work, that no kind of vector will be lost: each must come from its model or, failing that,
// from the old database.
func (s *Set) Replace(
	ctx context.Context, old backend.Viewer, before, next settings.Snapshot, reuse Reuse,
) (map[string]sdk.Model, error) {
	s.stores.previous = old
	s.stores.reuseVectors = reuse == ReuseVectors
	s.stores.inventory = new(Inventory)
	next.Settings.Models = nil
	s.Use(next, old)

	models := map[string]sdk.Model{}
	for _, m := range s.modelsInUse(before) {
		ready, err := m.Prepare(ctx, true)
		switch {
		case err != nil:
			return nil, err
		case ready:
			models[m.space] = s.identityAfter(before.Settings.Models[m.space], *m.identity)
		case m.failure != nil && reuse == EmbedAgain:
			return nil, wouldLoseVectors(m)
		case m.failure != nil:
			models[m.space] = before.Settings.Models[m.space]
		}
	}
	return models, nil
}

// identityAfter returns the identity to store for a model that takes over from a stored one.
func (s *Set) identityAfter(stored, now sdk.Model) sdk.Model {
	if stored.ID != now.ID {
		return now
	}
	if sdk.SamplesAgree(stored.Sample, now.Sample) {
		// Samples vary a little, and a draft is resumed only for the very same identity.
		now.Sample = cmp.Or(stored.Sample, now.Sample)
	} else {
		// The model has changed under the same ID. Vectors are looked up by that ID, so the old ones would be found.
		s.stores.reuseVectors = false
	}
	return now
}

// modelsInUse returns the models of the spaces in which the old database has vectors.
func (s *Set) modelsInUse(before settings.Snapshot) (models []*model) {
	if before.Counts.Embedded > 0 {
		models = append(models, &s.vectors.model)
	}
	_, hasImageModel := before.Settings.Models[corpus.ImageSpace]
	if hasImageModel && before.Counts.Pictures > 0 {
		models = append(models, &s.pixels.model)
	}
	return models
}

// CheckReplacement refuses a finished database that has fewer vectors than the old one, because a model failed midway.
func (s *Set) CheckReplacement(before, after settings.Snapshot) error {
	for _, m := range s.modelsInUse(before) {
		lost := !s.stores.reuseVectors && after.Counts.Pictures > 0
		if m.space == corpus.TextSpace {
			lost = after.Counts.Embedded < min(after.Counts.Chunks, before.Counts.Embedded)
		}
		if m.failure != nil && lost {
			return wouldLoseVectors(m)
		}
	}
	return nil
}

func wouldLoseVectors(m *model) error {
	which := "the model"
	without := "Ingest with --embedder none --force-rebuild for a database without vectors"
	if m.space == corpus.ImageSpace {
		which = "the model of pictures"
		without = "To do without it: anole config set image_embedder.plugin=none"
	}
	err := fault.New(fault.ModelUnavailable,
		"the rebuild was stopped, and the database is unchanged, because %s cannot be used: %s",
		which, fault.Explain(m.failure))
	return fault.Fix(err, "Make the model available and run the command again.", without)
}

// Strip takes the vectors off a file that is copied into a new database, as they may be another model's.
// [Set.Fresh] finds them again if they are not.
func Strip(f *File) {
	f.Record.Described.Embedded = false
	for _, doc := range f.Documents {
		for i := range doc.Chunks {
			doc.Chunks[i].Embeddings = nil
		}
	}
}
