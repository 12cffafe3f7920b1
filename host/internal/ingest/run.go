package ingest

import (
	"context"
	"fmt"
	"maps"
	"time"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/enrich"
	"github.com/anole/anole/host/internal/progress"
	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/host/internal/source"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/sdk"
)

// minTurn is how long a run keeps the lease before it lets a waiting process have it.
const minTurn = 2 * time.Second

// A run is one operation, from when it first takes the lease until it ends. The lease is the right to write to the
// database, which one process has at a time.
//
// A long run gives the lease up between batches whenever another process wants it. Anything may have changed by the
// time that it has the lease again, so it then makes a new plan.
type run struct {
	*Ingester
	lease backend.Lease
	// since is when the lease was last taken.
	since time.Time
	// out is where the run writes: to the lease, or to the draft during a rebuild.
	out backend.Writer
	// now is the state of out as this run last read it.
	now settings.Snapshot

	enrichers *enrich.Set
	report    *Report
	// dropped is nil except during a rebuild. It then has the IDs whose old documents must not be copied to the draft.
	dropped map[string]bool
	// postponed has, by ID, the items to read again with a fallback loader, such as OCR, once everything else is
	// searchable. They are reported then, and not before.
	postponed map[string]pendingRead
}

// A job is the work of a run: the sources that the database is to be brought into line with.
type job struct {
	sources []source.Source
	// only, if not nil, has the IDs of the files to enrich. Other files that lack vectors are left for a later run.
	only map[string]bool
	// purgeAll erases the text of files that have gone, and not only of those that a rule has withdrawn.
	purgeAll bool
	// feed is nil unless the job is a watch's. Its changes are indexed before the job goes on.
	feed *changeFeed
}

// write does some work under the lease, and reports it. It creates the database if there is none.
func (in *Ingester) write(ctx context.Context, work func(*run) error) (*Report, error) {
	r := &run{Ingester: in, postponed: map[string]pendingRead{}}
	r.report = &Report{Started: time.Now(), reported: map[source.Problem]bool{}, warned: map[string]bool{}}
	r.enrichers = enrich.NewSet(in.Access, in.Inventory, r.report.warn)
	defer r.release()
	if err := r.acquire(ctx); err != nil {
		return nil, err
	}
	if err := work(r); err != nil {
		return nil, err
	}

	var err error
	r.report.After, err = settings.Read(context.WithoutCancel(ctx), in.Access.Viewer(in.DB), in.Plugins)
	return r.report, err
}

// Waiting reports a wait for the lease as progress.
func Waiting(ctx context.Context) func(holder string) {
	return func(holder string) {
		progress.Report(ctx, progress.Progress{Task: fmt.Sprintf("waiting for %s, which is indexing", holder)})
	}
}

func (r *run) acquire(ctx context.Context) error {
	lease, err := r.DB.Lease(ctx, Waiting(ctx))
	if err != nil {
		return err
	}
	r.lease = r.Inventory.Follow(lease)
	r.out = r.lease
	r.since = time.Now()
	return r.refresh(ctx)
}

func (r *run) release() {
	if r.lease != nil {
		r.lease.Release()
		r.lease = nil
	}
}

// refresh reads the state of the database again.
func (r *run) refresh(ctx context.Context) (err error) {
	r.now, err = settings.Read(ctx, r.out, r.Plugins)
	if err != nil {
		return err
	}
	r.report.visibility = r.Access.Visibility(r.now.Settings)
	return nil
}

// isRebuilding reports whether the run writes to a draft. It then keeps the
// lease throughout, because the swap would undo anybody else's change.
func (r *run) isRebuilding() bool { return r.dropped != nil }

// shouldPause reports whether something else should go first: another process that wants the lease, or a change that
// the job's watch has seen.
func (r *run) shouldPause(j job) bool {
	isWanted := !r.isRebuilding() && time.Since(r.since) > minTurn && r.lease.Wanted()
	return isWanted || j.feed.hasChanges()
}

// withoutLease gives up the lease while fn runs. Even if fn does nothing, a process that is waiting gets its turn.
func (r *run) withoutLease(ctx context.Context, fn func()) error {
	if r.isRebuilding() {
		fn()
		return ctx.Err()
	}
	r.release()
	fn()
	return r.acquire(ctx)
}

// save stores settings, if they differ from the stored ones.
func (r *run) save(ctx context.Context, s backend.Settings) error {
	if stages.Fingerprint(s) == stages.Fingerprint(r.now.Settings) {
		return nil
	}
	return r.commit(ctx, backend.Change{Settings: &s})
}

// commit writes a change, and reads the new state. It must not be called while a pipeline is running.
func (r *run) commit(ctx context.Context, change backend.Change) error {
	if err := r.out.Commit(ctx, change); err != nil {
		return err
	}
	return r.refresh(ctx)
}

// grant records that the user trusts what their own request has brought into the settings, such as a folder to read.
func (r *run) grant(claims ...access.Claim) {
	for _, claim := range claims {
		if err := r.Access.Trust.Grant(claim); err != nil {
			r.report.warn(err.Error())
		}
	}
}

// drop notes that a change takes away the documents of a record, and how soon their text must be erased from the disk.
// The record may be nil.
func (r *run) drop(change *backend.Change, old *backend.File, erasure backend.Erasure) {
	if old == nil {
		return
	}
	if len(old.Keys) > 0 {
		change.Erasure = max(change.Erasure, erasure)
	}
	if r.isRebuilding() {
		r.dropped[old.Source] = true
	}
}

// commitBatch is the last stage of any pipeline. A model is recorded in the same transaction as its first vectors.
func (r *run) commitBatch(ctx context.Context, change backend.Change, models map[string]sdk.Model) error {
	all := merged(r.now.Settings.Models, models)
	if !maps.Equal(all, r.now.Settings.Models) {
		r.now.Settings.Models = all
		change.Settings = new(r.now.Settings)
	}
	if len(change.Puts)+len(change.Removes) == 0 {
		return ctx.Err()
	}
	return r.out.Commit(ctx, change)
}
