package ingest

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/enrich"
	"github.com/anole/anole/host/internal/find"
	"github.com/anole/anole/host/internal/plan"
	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/host/internal/source"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/userpath"
)

// Report is what a run did, as far as its caller may know.
type Report struct {
	// Processed, Unchanged and Removed count documents.
	Processed, Unchanged, Removed int
	Chunks, Embeddings            int
	Errors, Skipped               []source.Problem
	// Started is when the operation began, before any wait for the lease.
	Started time.Time
	// After is the database as the caller sees it once the run has ended.
	After settings.Snapshot

	sight *access.Sight
	// areas say, for each listing so far, which IDs it answers for.
	areas          []func(id string) *source.Area
	warnedOfOthers bool
	// reported keeps a run that has planned several times from listing anything twice.
	reported map[source.Problem]bool
	// withdrawn counts the documents that were removed by a rule, and firstWithdrawn is an example.
	withdrawn      int
	firstWithdrawn source.Problem

	warningsMu sync.Mutex
	warnings   []string
}

// Warnings returns each warning once.
func (r *Report) Warnings() []string {
	if r.withdrawn == 0 {
		return r.warnings
	}
	return append(slices.Clip(r.warnings), fmt.Sprintf(
		"removed from the index, because their files are now skipped: %d of the documents, such as %s (%s)",
		r.withdrawn, userpath.Printable(r.firstWithdrawn.Source), r.firstWithdrawn.Reason))
}

// warn may be called from any goroutine, and ignores "".
func (r *Report) warn(text string) {
	r.warningsMu.Lock()
	defer r.warningsMu.Unlock()
	if text != "" && !slices.Contains(r.warnings, text) {
		r.warnings = append(r.warnings, text)
	}
}

func (r *Report) add(list *[]source.Problem, id, reason string) {
	problem := source.Problem{Source: userpath.Printable(id), Reason: reason}
	if r.reported == nil {
		r.reported = map[source.Problem]bool{}
	}
	if !r.reported[problem] {
		r.reported[problem] = true
		*list = append(*list, problem)
	}
}

// listed takes over what a source has to say. Sight is that under the settings which the listing has led to.
func (r *Report) listed(l *source.Listing, sight *access.Sight) {
	r.sight = sight
	if l.AreaOf != nil {
		r.areas = append(r.areas, l.AreaOf)
	}
	for _, p := range l.Skipped {
		r.add(&r.Skipped, p.Source, p.Reason)
	}
	for _, p := range l.Errors {
		r.add(&r.Errors, p.Source, p.Reason)
	}
	for _, warning := range l.Warnings {
		r.warn(warning)
	}
}

// applied counts an action that has opened no item.
func (r *Report) applied(a plan.Action) {
	if a.Old == nil || !r.sight.Sees(a.Old) {
		return
	}
	r.warn(a.Advice)
	switch {
	case a.Kind == plan.Remove, a.Kind == plan.Withdraw:
		r.removed(a.Old, a.Reason)
	case a.Item != nil:
		r.kept(cmp.Or(a.New, a.Old))
	}
}

// removed counts the documents of a record, which may be nil. Reason names the rule that has removed them, if one has.
func (r *Report) removed(old *backend.File, reason string) {
	if old == nil {
		return
	}
	r.Removed += len(old.Keys)
	if reason == "" {
		return
	}
	if r.withdrawn == 0 {
		r.firstWithdrawn = source.Problem{Source: old.Source, Reason: reason}
	}
	r.withdrawn += len(old.Keys)
}

// kept counts a wanted item that has not been given new documents.
func (r *Report) kept(f *backend.File) {
	r.parts(f)
	switch f.Status {
	case backend.StatusIndexed:
		r.Unchanged += len(f.Keys)
	case backend.StatusFailed:
		reason := f.Problem.Message
		if len(f.Keys) > 0 {
			reason += " (its last good version stays in the database)"
		}
		r.add(&r.Errors, f.Source, reason)
	case backend.StatusDeleted:
		r.add(&r.Skipped, f.Source, "deleted from the database; ingest it by name to bring it back")
	case backend.StatusEmpty:
		if len(f.UnreadParts()) == 0 {
			r.add(&r.Skipped, f.Source, cmp.Or(f.Reason, "empty"))
		}
	case backend.StatusSecret:
		r.add(&r.Skipped, f.Source, find.Secret)
	}
}

// parts lists those of a file that have failed or were skipped, each by itself.
func (r *Report) parts(f *backend.File) {
	for _, part := range f.UnreadParts() {
		if part.Problem != "" {
			r.add(&r.Errors, part.In(f), part.Problem)
		} else {
			r.add(&r.Skipped, part.In(f), part.Skipped)
		}
	}
}

// settled counts an item that has been opened.
func (r *Report) settled(e *entry) {
	record, old := e.Record, e.action.Old
	item := e.action.Item
	if !r.sight.Sees(&backend.File{Source: item.ID, Page: item.Page, Item: item.Listed}) {
		return
	}
	for _, warning := range e.warnings {
		r.warn(warning)
	}
	r.enriched(&e.File)
	switch {
	case e.outcome == plan.Refuse:
		r.add(&r.Errors, record.Source, record.Problem.Message)
	case e.outcome == plan.KeepDocuments:
		r.kept(&record)
	case len(e.Documents) > 0:
		r.parts(&record)
		r.Processed += len(e.Documents)
		r.Removed += max(0, len(record.Keys)-len(e.Documents))
		for _, doc := range e.Documents {
			r.Chunks += len(doc.Chunks)
		}
	case record.Status == backend.StatusSecret:
		r.removed(old, find.Secret)
		r.kept(&record)
	default:
		r.removed(old, "")
		record.Keys = nil
		r.kept(&record)
	}
}

// enriched counts what the models have done for a file.
func (r *Report) enriched(f *enrich.File) {
	if !r.sight.Sees(&f.Record) {
		return
	}
	r.Embeddings += f.Embedded
	if f.Err == nil {
		return
	}
	id := f.Record.Source
	// The backlog also has files that this run was not asked about, whose failures are not its own.
	if slices.ContainsFunc(r.areas, func(areaOf func(string) *source.Area) bool { return areaOf(id) != nil }) {
		r.add(&r.Errors, id, f.Err.Error())
	} else if !r.warnedOfOthers {
		r.warnedOfOthers = true
		r.warn(fmt.Sprintf("not all of the database could be brought up to date, such as %s: %v", userpath.Printable(id), f.Err))
	}
}
