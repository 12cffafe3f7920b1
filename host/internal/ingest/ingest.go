// Package ingest makes a database mirror its sources. An ingest, a sync, a watch and a rebuild differ in their sources,
// but all take the same four steps:
//
//	source ──► plan ──► apply ──────────► enrich
//	lists      decides  loads, chunks     adds vectors and captions
//	items      actions  and commits       to what is stored
//
// This package drives the steps and does the third, after which the text can be searched by keyword. It does not decide
// the fate of a file: package source says whether a file is wanted (verdict.go), and package plan says whether it is
// read, kept or removed (decide.go, and opened.go once its bytes are known).
//
// To follow an ingest, read these files in order:
//
//   - ingest.go has the operations, and mirror.go the sequence of steps that they share.
//   - reconcile.go lists the sources and gets the plan, and apply.go carries it out in batches.
//   - load.go, transform.go and documents.go take a file through its loader, the transformers and its chunker.
//   - backlog.go has package enrich work through what is stored.
//
// The files named parts*.go deal with files inside files, such as attachments, and fallback*.go with scanned pages.
package ingest

import (
	"context"
	"time"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/enrich"
	"github.com/anole/anole/host/internal/find"
	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/host/internal/source"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
)

// Ingest records some paths as roots and brings them up to date. It creates the database if there is none.
func (in *Ingester) Ingest(ctx context.Context, req Request) (*Report, error) {
	return in.ingest(ctx, req, nil)
}

// ingest is [Ingester.Ingest], and also the first run of a watch. Any other run has no feed.
func (in *Ingester) ingest(ctx context.Context, req Request, feed *changeFeed) (*Report, error) {
	started := time.Now()
	// The request is checked before the lease is taken, so that a refusal is quick and leaves no database behind.
	before, err := settings.Read(ctx, backend.OrEmpty(in.DB), in.Plugins)
	if err != nil {
		return nil, err
	}
	var addresses []string
	req.Paths, addresses = splitNames(before, req.Paths)
	visits, err := in.namedVisits(ctx, before, addresses, req)
	if err != nil {
		return nil, err
	}
	grants, err := in.checkPaths(ctx, before.Settings, req, feed != nil)
	if err != nil {
		return nil, err
	}
	decision, err := in.Rules.Decide(ctx, before, req.Settings, req.ForceRebuild)
	if err != nil {
		return nil, err
	}

	// Addresses are crawled before the lease is taken too, because that can take minutes.
	if req.ForceRebuild {
		visits = in.withStored(visits, before.Settings)
	}
	defer visits.close()
	if err := in.crawlNamed(ctx, decision, visits, req); err != nil {
		return nil, err
	}
	if in.Access.IsAssistant() {
		end := in.Unfinished.begin(ctx, grants)
		defer end()
	}

	return in.write(ctx, func(r *run) error {
		r.report.Started = started
		// Another process may have changed the settings in the meantime.
		if r.now.Version != before.Version {
			decision, err = in.Rules.Decide(ctx, r.now, req.Settings, req.ForceRebuild)
			if err != nil {
				return err
			}
		}
		r.grant(decision.Claims...)
		j, err := r.recordPaths(ctx, &decision.Settings, req, grants, feed)
		if err != nil {
			return err
		}
		r.recordAddresses(&decision.Settings, visits)
		j.sources = append(j.sources, visits.sources()...)

		if req.ForceRebuild {
			return r.rebuild(ctx, decision.Snapshot, j, enrich.EmbedAgain)
		}
		if err := r.save(ctx, decision.Settings); err != nil {
			return err
		}
		if len(j.sources) == 0 {
			return r.applySettings(ctx)
		}
		return r.mirror(ctx, j)
	})
}

// recordPaths records the paths of a request in the settings, and returns the job that reads them.
func (r *run) recordPaths(
	ctx context.Context, s *backend.Settings, req Request, grants []access.Grant, feed *changeFeed,
) (job, error) {
	isAssistant := r.Access.IsAssistant()
	folders := &source.Folders{
		Access:    r.Access,
		Attended:  !req.Unattended && !isAssistant && feed == nil,
		MustExist: feed != nil,
		Details:   source.Details{ReplaceMetadata: req.Metadata != nil},
		Observer:  feed.observer(),
	}
	for _, grant := range grants {
		r.grant(r.Access.Trust.ToRead(grant.Path))
		folders.Named = append(folders.Named, grant.Path)
	}

	j := job{feed: feed}
	if len(grants) > 0 {
		if err := r.undoFolderDeletions(ctx, folders.Named); err != nil {
			return job{}, err
		}
		r.Access.Home.SaveBase()
		r.Access.RecordScope(s)
		source.AddRoots(r.Access, s, source.RootRequest{
			Paths: grants, Include: req.Include, Exclude: req.Exclude,
			Metadata: req.Metadata, AddMetadata: r.AddsMetadata || isAssistant, ByAssistant: isAssistant,
			AsText: req.DocID != "",
		})
	}
	if req.DocID != "" {
		id := r.Access.Home.Source(grants[0].Path)
		j.only = map[string]bool{id: true}
		if err := r.chooseDocID(ctx, id, req.DocID, &folders.Details); err != nil {
			return job{}, err
		}
	}

	if req.ForceRebuild {
		folders.Paths = r.Access.Reach(*s)
	}
	if req.Sites || req.ForceRebuild {
		j.sources = source.Sites(r.Access.Catalog, feed.observer())
	}
	if len(folders.Named)+len(folders.Paths) > 0 {
		j.sources = append(j.sources, folders)
	}
	return j, nil
}

// Sync revisits every root, site and address that the caller can reach, with the options that it was ingested with. It
// also erases the text of files that have gone from the disk.
func (in *Ingester) Sync(ctx context.Context) (*Report, error) {
	return in.revisit(ctx, false, func(r *run, sources []source.Source) error {
		return r.mirror(ctx, job{sources: sources, purgeAll: true})
	})
}

// Rebuild reads everything again into a new database, which then takes the old one's place.
// Unchanged text keeps its vectors.
func (in *Ingester) Rebuild(ctx context.Context) (*Report, error) {
	return in.revisit(ctx, true, func(r *run, sources []source.Source) error {
		decision, err := in.Rules.Decide(ctx, r.now, nil, true)
		if err != nil {
			return err
		}
		return r.rebuild(ctx, decision.Snapshot, job{sources: sources}, enrich.ReuseVectors)
	})
}

// revisit crawls the stored addresses, and then does some work on every source that the caller can reach. With fresh,
// the crawl skips nothing for being unchanged.
func (in *Ingester) revisit(ctx context.Context, fresh bool, work func(*run, []source.Source) error) (*Report, error) {
	started := time.Now()
	s, err := settings.Read(ctx, backend.OrEmpty(in.DB), in.Plugins)
	if err != nil {
		return nil, err
	}
	visits := in.withStored(nil, s.Settings)
	defer visits.close()
	if err := in.crawl(ctx, s, visits, fresh); err != nil {
		return nil, err
	}
	return in.write(ctx, func(r *run) error {
		r.report.Started = started
		sources := source.Sites(r.Access.Catalog, find.Observer{})
		sources = append(sources, &source.Folders{Access: r.Access, Paths: r.Access.Reach(r.now.Settings)})
		return work(r, append(sources, visits.sources()...))
	})
}

// Add indexes bytes that have no file. If they cannot be loaded it fails, and nothing is stored.
func (in *Ingester) Add(ctx context.Context, added source.Added) (*Report, error) {
	return in.write(ctx, func(r *run) error {
		limit := r.now.Config.MaxFileSize()
		if int64(len(added.Data)) > limit {
			return fault.Fix(fault.New(fault.LimitExceeded, "what is to be added is over %d MB", limit>>20),
				"Add it in parts, or raise max_file_mb.")
		}
		if err := r.initSettings(ctx); err != nil {
			return err
		}
		if err := r.chooseDocID(ctx, added.ID, added.Details.DocID, &added.Details); err != nil {
			return err
		}

		j := job{sources: []source.Source{&added}, only: map[string]bool{added.ID: true}}
		if err := r.mirror(ctx, j); err != nil {
			return err
		}
		if r.report.Processed == 0 && len(r.report.Errors) > 0 {
			failure := r.report.Errors[0]
			return fault.Invalid("Give text, or the address of the file itself and not of a page that shows it.",
				"%s: %s", failure.Source, failure.Reason)
		}
		return nil
	})
}

// initSettings stores the default settings if the database is new.
func (r *run) initSettings(ctx context.Context) error {
	if !r.now.IsNew() {
		return nil
	}
	decision, err := r.Rules.Decide(ctx, r.now, nil, false)
	if err != nil {
		return err
	}
	r.grant(decision.Claims...)
	return r.save(ctx, decision.Settings)
}
