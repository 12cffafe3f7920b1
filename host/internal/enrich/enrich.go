// Package enrich adds to stored documents what takes a model, or other documents: vectors, captions and alt texts.
//
// Each [Enricher] can tell from a file's record whether the file lacks what it gives. Those files are the backlog, so a
// first ingest, a model that comes late, a new captioner and a rebuild are all the same work. What was made is kept
// until its replacement exists.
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

// An Enricher gives stored documents one thing that they lack.
type Enricher interface {
	// Survey returns the work that there could be under a database's settings, or nil if there can be none.
	Survey(ctx context.Context, now settings.Snapshot, db backend.Viewer) (*Work, error)
	// Prepare loads the model, if there is one, and reports whether the work can be done. Unless it may wait,
	// it fails with [stages.ErrDownloading] while the model is on its way.
	Prepare(ctx context.Context, wait bool) (ready bool, err error)
	// Enrich changes the files of a batch. Only a reason to stop the whole run is an error.
	Enrich(ctx context.Context, b *Batch) error
}

// Work describes an enricher's part of the backlog.
type Work struct {
	// Task and Unit are the words for its progress.
	Task, Unit string
	// Left returns how many units a file lacks.
	Left func(*backend.File) int
	// Everywhere says that it cannot be left to whoever sees the files, because it takes removed words out of them.
	Everywhere bool
}

// A Batch is some files on their way to one commit.
type Batch struct {
	Files []*File
	// Models has, by vector space, the models that made its vectors. They are stored in the same commit.
	Models map[string]sdk.Model
}

// A File is a record with its documents.
type File struct {
	Record    backend.File
	Documents []*corpus.Document
	// HadVectors says that its documents are to replace some that have vectors.
	HadVectors bool
	// Changed says that an enricher has changed the record or the documents.
	Changed bool
	// Embedded counts the texts that the model embedded for it.
	Embedded int
	// Err is why some of it could not be enriched. A later run tries again.
	Err error
}

func (b *Batch) madeBy(space string, model sdk.Model) {
	if b.Models == nil {
		b.Models = map[string]sdk.Model{}
	}
	b.Models[space] = model
}

// Set is the enrichers of one run. A model that fails is not tried again within it.
type Set struct {
	altTexts *altTexts
	vectors  *vectors
	captions *captions
	pixels   *pixels
	stores   *stores
}

// stores are where to look for what need not be made again.
type stores struct {
	// current is the database that is being written.
	current backend.Viewer
	// inventory is that of current.
	inventory *Inventory
	// previous is the one that a rebuild replaces, or nil. Its vectors are used only with reuseVectors.
	previous     backend.Viewer
	reuseVectors bool
}

// NewSet returns enrichers that have started nothing. They may call warn from any goroutine.
func NewSet(policy *access.Policy, inventory *Inventory, warn func(string)) *Set {
	s := &Set{stores: &stores{inventory: inventory}}
	s.vectors = &vectors{model: model{kind: sdk.KindEmbedder, space: corpus.TextSpace, warn: warn}, stores: s.stores}
	s.altTexts = &altTexts{policy: policy, vectors: s.vectors, stores: s.stores}
	s.captions = &captions{model: model{kind: sdk.KindCaptioner, warn: warn}, vectors: s.vectors, stores: s.stores}
	s.pixels = &pixels{model: model{kind: sdk.KindEmbedder, space: corpus.ImageSpace, warn: warn}, stores: s.stores}
	return s
}

// Use gives the enrichers the database that is being written, and its state. It must be called whenever another process
// may have changed that.
func (s *Set) Use(now settings.Snapshot, db backend.Viewer) {
	s.stores.current = db
	s.vectors.choose(now, now.Config.Embedder)
	s.vectors.recent = nil
	s.captions.twins = nil
	captioner, embedder := now.Config.Captioner, now.Config.ImageEmbedder
	if now.Config.Mode != config.Multimodal {
		captioner, embedder = nil, nil
	}
	s.captions.choose(now, captioner)
	s.pixels.choose(now, embedder)
}

// Candidates returns, in order, the files that may lack something. Only they need to be shown to [Work.Left].
func (s *Set) Candidates(ctx context.Context) ([]*backend.File, error) {
	return s.stores.inventory.candidates(ctx, s.stores.current)
}

// Quick returns the enrichers that need no model. They copy words between documents, so they must run before the text
// of a removed document is purged.
func (s *Set) Quick() []Enricher { return []Enricher{s.altTexts} }

// Slow returns the others, in the order in which they are to run. Text goes first, as most searches are for it.
func (s *Set) Slow() []Enricher {
	return []Enricher{textVectors{s.vectors}, s.captions, s.pixels, s.vectors}
}

// Begin is called before documents are loaded. A first ingest starts its model meanwhile, and embeds nothing before all
// its text is in. In a database with vectors, a few new files are embedded at once, and so take one commit.
func (s *Set) Begin(now settings.Snapshot) {
	s.vectors.allowance = smallAddition
	switch {
	case s.stores.previous != nil:
		// Nobody searches a rebuild before it ends, so writing its text twice would gain nothing.
		s.vectors.allowance = math.MaxInt
	case now.Counts.Embedded == 0:
		s.vectors.allowance = 0
		s.vectors.start()
	}
}

// Fresh gives documents that were just loaded, or copied without their vectors, all that has been made for the same
// content before. So a rename, a copy or a rebuild costs no model's time.
func (s *Set) Fresh(ctx context.Context, b *Batch) error {
	if err := s.captions.inherit(ctx, b); err != nil {
		return err
	}
	if err := s.pixels.reuse(ctx, b); err != nil {
		return err
	}
	return s.vectors.offer(ctx, b)
}

// Conclude warns of what is still missing among the counted documents, and returns why chunks lack vectors, or "".
func (s *Set) Conclude(counts backend.Counts) (noModel string) {
	if cause := s.captions.failure; cause != nil && counts.Pictures > 0 {
		s.captions.warn("new pictures are not captioned, until a later ingest or sync does it: " + fault.Explain(cause))
	}
	if cause := s.pixels.failure; cause != nil && counts.Pictures > 0 {
		s.pixels.warn("pictures are found by their captions only, until a later ingest or sync adds their vectors: " +
			fault.Explain(cause))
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
