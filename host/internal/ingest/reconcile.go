package ingest

import (
	"context"
	"slices"
	"time"

	"github.com/anole/anole/host/internal/plan"
	"github.com/anole/anole/host/internal/source"
	"github.com/anole/anole/internal/backend"
)

// reconcile makes the records and the text of the database agree with the sources of a job.
func (r *run) reconcile(ctx context.Context, j job) error {
	c := &reconciler{run: r, job: j, done: map[string]bool{}}
	for {
		finished, err := c.turn(ctx)
		if err != nil {
			return err
		}
		if finished {
			return r.finishVisits(ctx, j)
		}
		if _, err := r.pause(ctx, j); err != nil {
			return err
		}
	}
}

// reconciler is what lasts from one turn with the lease to the next.
type reconciler struct {
	*run
	job job
	// done has the IDs that have been dealt with and reported, and read counts those of them that were opened.
	done map[string]bool
	read int
}

// steps are the actions of one plan, in the order in which they are applied.
type steps struct {
	// withdrawals go first, so that nothing is stored beside what should not be there.
	withdrawals []plan.Action
	reads       []reading
	// rest goes last, so that a renamed file finds its old vectors.
	rest []plan.Action
	// containers has the IDs of the wanted files that have stored parts.
	containers []string
	// incomplete are the unchanged files in which a loader has left pages to its fallback.
	incomplete []reading
}

// reading is a Read action, and the source to open its item with.
type reading struct {
	plan.Action
	from source.Source
}

// hasVectors reports whether the item's stored documents all have theirs.
func (r reading) hasVectors() bool {
	return r.Old != nil && len(r.Old.Keys) > 0 && r.Old.Unembedded == 0
}

// newFirst puts the items that have to be embedded before they are stored behind those that need not wait for that.
func newFirst(reads []reading) []reading {
	edited := slices.DeleteFunc(slices.Clone(reads), func(r reading) bool { return !r.hasVectors() })
	return append(slices.DeleteFunc(reads, reading.hasVectors), edited...)
}

// turn lists, plans and applies, until all is done or something else should go first.
func (c *reconciler) turn(ctx context.Context) (finished bool, err error) {
	planned := time.Now()
	l, err := c.newLoader()
	if err != nil {
		return false, err
	}
	rules := c.rules(l)
	next := c.now.Settings
	var todo steps
	for _, from := range c.job.sources {
		listing, err := from.List(ctx, &next, l.loaders)
		if err != nil {
			return false, err
		}
		c.report.listed(listing, c.Access.Sight(next))
		if err := c.plan(ctx, from, listing, rules, &todo); err != nil {
			return false, err
		}
	}

	// A site must be in the settings before its pages are stored, and stay there until they have gone.
	if err := c.applyToRecords(ctx, todo.withdrawals); err != nil {
		return false, err
	}
	if err := c.save(ctx, next); err != nil {
		return false, err
	}
	// The reading may take long, and what is withdrawn should not be on the disk meanwhile.
	if len(todo.withdrawals) > 0 && len(todo.reads) > batchFiles && !c.isRebuilding() {
		return false, c.settleWords(ctx, c.job)
	}
	l.vanished = vanishedWithFallbacks(todo.rest)
	if finished, err = c.applyReads(ctx, newFirst(todo.reads), l, rules, planned); !finished || err != nil {
		return false, err
	}
	if err := c.applyToRecords(ctx, todo.rest); err != nil {
		return false, err
	}
	c.postponeDue(ctx, l, todo.incomplete)
	return true, c.withdrawParts(ctx, l, todo.containers)
}

// newLoader returns a loader for the present settings.
func (c *reconciler) newLoader() (*loader, error) {
	l, err := newLoader(c.now, c.Access, c.report.warn)
	if err != nil {
		return nil, err
	}
	l.stored = c.DB
	// Nobody searches a draft, so a rebuild gains nothing by putting slow files last.
	l.callsFallbacks = c.isRebuilding()
	l.rereads = c.isRebuilding()
	return l, nil
}

func (c *reconciler) rules(l *loader) plan.Settings {
	return plan.Settings{
		Home:        c.Access.Home,
		Fingerprint: l.recipe,
		Mode:        c.now.Config.Mode,
		MaxSize:     c.now.Config.MaxFileSize(),
		Reread:      c.isRebuilding(),
		Assistant:   c.Access.IsAssistant(),
	}
}

// plan adds the actions for one listing to the steps. A rebuild, too, plans from the records of the old database.
func (c *reconciler) plan(ctx context.Context, from source.Source, l *source.Listing, rules plan.Settings, todo *steps) error {
	var failure error
	records := func(yield func(*backend.File) bool) {
		for f, err := range backend.FilesWithPrefixes(ctx, c.lease, l.Prefixes) {
			failure = err
			if err != nil || !yield(f) {
				return
			}
		}
	}
	for action := range plan.Actions(l, records, rules) {
		isWanted := action.Item != nil && action.Item.Verdict == source.Wanted
		if isWanted && action.Old != nil && len(action.Old.Parts) > 0 {
			todo.containers = append(todo.containers, action.ID())
		}
		isIncomplete := isWanted && action.Kind != plan.Read && action.Old != nil && len(action.Old.Fallbacks) > 0
		if isIncomplete && !c.done[action.ID()] {
			todo.incomplete = append(todo.incomplete, reading{action, from})
		}
		switch {
		case action.Kind == plan.Withdraw:
			todo.withdrawals = append(todo.withdrawals, action)
		case action.Kind == plan.Remove, action.New != nil:
			todo.rest = append(todo.rest, action)
		case c.done[action.ID()], isIncomplete:
		case action.Kind == plan.Read:
			todo.reads = append(todo.reads, reading{action, from})
		default:
			c.done[action.ID()] = true
			c.report.applied(action)
		}
	}
	return failure
}

// applyToRecords applies the actions that open no item.
func (c *reconciler) applyToRecords(ctx context.Context, actions []plan.Action) error {
	for group := range slices.Chunk(actions, 4*batchFiles) {
		var change backend.Change
		for _, action := range group {
			if action.Kind == plan.Mark || action.Kind == plan.Hold {
				change.Puts = append(change.Puts, backend.Put{File: *action.New, Keep: true})
				continue
			}
			erasure := backend.EraseAtSync
			if action.Reason != "" {
				erasure = backend.EraseNow
			}
			if action.New != nil {
				change.Puts = append(change.Puts, backend.Put{File: *action.New})
			} else {
				change.Removes = append(change.Removes, action.ID())
			}
			c.drop(&change, action.Old, erasure)
		}
		if err := c.commit(ctx, change); err != nil {
			return err
		}
		for _, action := range group {
			c.report.applied(action)
		}
	}
	return nil
}

// drop notes that a change takes away the documents of a record, which may be nil, and how soon their text must go.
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
