package ingest

import (
	"context"
	"slices"
	"time"

	"github.com/anole/anole/host/internal/plan"
	"github.com/anole/anole/host/internal/source"
	"github.com/anole/anole/internal/backend"
)

// A reconciler is the state of [run.reconcile] that lasts from one turn with the lease to the next.
type reconciler struct {
	*run
	job job
	// done has the IDs that have been dealt with and reported.
	done map[string]bool
	// read counts the items among them that were opened.
	read int
}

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

// steps are the actions of one plan, in the order in which they are applied.
type steps struct {
	// withdrawals go first, so that documents which a rule now keeps out do not wait for the reading.
	withdrawals []plan.Action
	reads       []pendingRead
	// rest has the removals and the changes to records. It goes last, so that a renamed file finds its old vectors.
	rest []plan.Action
	// containers has the IDs of the wanted files that have stored parts.
	containers []string
	// incomplete are the unchanged files with pages that their loader has left to a fallback, such as scans.
	incomplete []pendingRead
}

// newFirst moves edited files to the end. They are embedded before they are committed, and new files should not have to
// wait for that to become searchable.
func newFirst(reads []pendingRead) []pendingRead {
	edited := slices.DeleteFunc(slices.Clone(reads), func(r pendingRead) bool { return !r.hasVectors() })
	return append(slices.DeleteFunc(reads, pendingRead.hasVectors), edited...)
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
		c.report.addListing(listing, c.Access.Visibility(next))
		if err := c.plan(ctx, from, listing, rules, &todo); err != nil {
			return false, err
		}
	}

	// The settings are saved between the withdrawals and the reads, because a site must be in them for as long as any
	// of its pages is stored.
	if err := c.applyToRecords(ctx, todo.withdrawals); err != nil {
		return false, err
	}
	if err := c.save(ctx, next); err != nil {
		return false, err
	}
	// A long reading must not keep withdrawn text on the disk, so that is erased first, and the next turn plans again.
	if len(todo.withdrawals) > 0 && len(todo.reads) > batchFiles && !c.isRebuilding() {
		return false, c.finishText(ctx, c.job)
	}

	l.vanished = vanishedWithFallbacks(todo.rest)
	finished, err = c.applyReads(ctx, newFirst(todo.reads), l, planned)
	if !finished || err != nil {
		return false, err
	}
	if err := c.applyToRecords(ctx, todo.rest); err != nil {
		return false, err
	}
	c.postponeDue(ctx, l, todo.incomplete)
	return true, c.withdrawParts(ctx, l, todo.containers)
}

// rules returns the settings by which to plan, for the plugins of a loader.
func (c *reconciler) rules(l *loader) plan.Settings {
	return plan.Settings{
		Home:        c.Access.Home,
		Fingerprint: l.fingerprint,
		Mode:        c.now.Config.Mode,
		MaxSize:     c.now.Config.MaxFileSize(),
		Reread:      c.isRebuilding(),
		Assistant:   c.Access.IsAssistant(),
	}
}

// plan adds the actions for one listing to the steps. A rebuild, too, plans from the records of the old database.
func (c *reconciler) plan(
	ctx context.Context, from source.Source, l *source.Listing, rules plan.Settings, todo *steps,
) error {
	records := backend.FilesWithPrefixes(ctx, c.lease, l.Prefixes)
	return plan.Actions(l, records, rules, func(action plan.Action) {
		isWanted := action.Item != nil && action.Item.Verdict == source.Wanted
		if isWanted && action.Old != nil && len(action.Old.Parts) > 0 {
			todo.containers = append(todo.containers, action.ID())
		}
		isIncomplete := isWanted && action.Kind != plan.Read && action.Old != nil && len(action.Old.Fallbacks) > 0
		if isIncomplete && !c.done[action.ID()] {
			todo.incomplete = append(todo.incomplete, pendingRead{action, from})
		}

		switch {
		case action.Kind == plan.Withdraw:
			todo.withdrawals = append(todo.withdrawals, action)
		case action.Kind == plan.Remove, action.New != nil:
			todo.rest = append(todo.rest, action)
		case c.done[action.ID()], isIncomplete:
			// An earlier turn has reported it, or postponeDue will.
		case action.Kind == plan.Read:
			todo.reads = append(todo.reads, pendingRead{action, from})
		default:
			c.done[action.ID()] = true
			c.report.addAction(action)
		}
	})
}

// finishVisits notes in the settings that all the text of a job's addresses has been stored.
func (r *run) finishVisits(ctx context.Context, j job) error {
	next := r.now.Settings
	for _, from := range j.sources {
		if remote, isRemote := from.(*source.Remote); isRemote {
			remote.Finish(&next)
			remote.Close()
		}
	}
	return r.save(ctx, next)
}

// postponeDue postpones the unchanged items for which a fallback can now do more, and reports the others.
func (c *reconciler) postponeDue(ctx context.Context, l *loader, unchanged []pendingRead) {
	for _, read := range unchanged {
		switch {
		case l.isFallbackDue(ctx, read.Old):
			c.postponed[read.ID()] = read
		case read.Kind == plan.Keep:
			c.report.addAction(read.Action)
		}
	}
}
