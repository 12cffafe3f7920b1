package enrich

import (
	"context"
	"fmt"
	"math"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

// Set is the enrichers of one run. A model that fails is not tried again within it.
type Set struct {
	altTexts *altTexts
	vectors  *vectors
	captions *captions
	pixels   *pixels
	stores   *stores
}

// NewSet returns enrichers that have started nothing. They may call warn from any goroutine.
func NewSet(policy *access.Policy, inventory *Inventory, warn func(string)) *Set {
	s := &Set{stores: &stores{inventory: inventory}}
	newModel := func(kind sdk.Kind, space string) model {
		return model{kind: kind, space: space, warn: warn, stores: s.stores}
	}
	s.vectors = &vectors{model: newModel(sdk.KindEmbedder, corpus.TextSpace)}
	s.altTexts = &altTexts{policy: policy, vectors: s.vectors, stores: s.stores}
	s.captions = &captions{model: newModel(sdk.KindCaptioner, ""), vectors: s.vectors}
	s.pixels = &pixels{newModel(sdk.KindEmbedder, corpus.ImageSpace)}
	return s
}

// Use gives the enrichers the database that is being written, and its state. It must be called whenever another process
// may have changed that.
func (s *Set) Use(now settings.Snapshot, db backend.Viewer) {
	s.stores.current = db
	s.vectors.choose(now, now.Config.Embedder)
	s.vectors.recent = nil
	s.captions.sourcesByHash = nil

	var captioner, embedder config.Stage
	if now.Config.Mode == config.Multimodal {
		captioner = now.Config.Captioner
		embedder = now.Config.ImageEmbedder
	}
	s.captions.choose(now, captioner)
	s.pixels.choose(now, embedder)
}

// Candidates returns, in order, the files that may lack something. Only they need to be shown to [Work.Left].
func (s *Set) Candidates(ctx context.Context) ([]*backend.File, error) {
	return s.stores.inventory.candidates(ctx, s.stores.current)
}

// AltTexts returns the enricher that needs no model. It copies alt texts between documents, so it must run before the
// text of a removed document is erased.
func (s *Set) AltTexts() Enricher { return s.altTexts }

// WithModels returns the other enrichers, in the order in which they are to run. Text goes first, as most searches are
// for it.
func (s *Set) WithModels() []Enricher {
	return []Enricher{textVectors{s.vectors}, s.captions, s.pixels, s.vectors}
}

// Begin is [Set.Use] for a run that is about to load documents. It decides how many of them [Set.Fresh] embeds.
//
// A first ingest embeds nothing until all its text is searchable, and starts the embedding model meanwhile. In a
// database that has vectors, a few new files are embedded at once, and so need only one commit.
func (s *Set) Begin(now settings.Snapshot, db backend.Viewer) {
	s.Use(now, db)
	s.vectors.allowance = smallAddition
	switch {
	case s.stores.previous != nil:
		// Nobody searches a rebuild before it ends, so writing its text twice would gain nothing.
		s.vectors.allowance = math.MaxInt
	case now.Counts.Embedded == 0:
		s.vectors.allowance = 0
		if s.vectors.stage != nil {
			now.Plugins.StartPreparing(s.vectors.stage)
		}
	}
}

// Fresh is for documents that were just loaded, or copied without their vectors. It gives them the captions and vectors
// that were made for the same content before, so that a rename, a copy or a rebuild costs no model's time. It also
// embeds edited files, and as many new ones as [Set.Begin] has allowed.
func (s *Set) Fresh(ctx context.Context, b *Batch) error {
	if err := s.captions.inherit(ctx, b); err != nil {
		return err
	}
	if err := s.pixels.reuse(ctx, b); err != nil {
		return err
	}
	return s.vectors.embedFresh(ctx, b)
}

// Conclude warns of the captions and vectors that a failed model has left missing. It returns why some chunks have no
// vector, or "" if they all have one or the model has not failed.
func (s *Set) Conclude(counts backend.Counts) (noModel string) {
	if s.captions.failure != nil && counts.Pictures > 0 {
		s.captions.warn("new pictures are not captioned, until a later ingest or sync does it: " +
			fault.Explain(s.captions.failure))
	}
	if s.pixels.failure != nil && counts.Pictures > 0 {
		s.pixels.warn("pictures are found by their captions only, until a later ingest or sync adds their vectors: " +
			fault.Explain(s.pixels.failure))
	}
	if s.vectors.failure == nil || counts.Embedded == counts.Chunks {
		return ""
	}
	noModel = fault.Explain(s.vectors.failure)
	s.vectors.warn(fmt.Sprintf(
		"%d of %d chunks are searched by keyword only, until a later ingest or sync fills in their vectors: %s",
		counts.Chunks-counts.Embedded, counts.Chunks, noModel))
	return noModel
}
