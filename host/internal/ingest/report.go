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

// Report is what a run did. It leaves out the files that the caller may not see.
type Report struct {
	// Processed, Unchanged and Removed count documents.
	Processed, Unchanged, Removed int
	Chunks, Embeddings            int
	Errors, Skipped               []source.Problem
	// Started is when the operation began, before any crawl or wait for the lease.
	Started time.Time
	// After is the database as the caller sees it once the run has ended.
	After settings.Snapshot

	// visibility says which files the caller may see.
	visibility *access.Visibility
	// roots has the [source.Listing.RootOf] of each listing so far. They tell which files the run was asked about.
	roots []func(id string) *source.Root
	// warnedOfOthers says that a failure on some other file has been reported, which is done only once.
	warnedOfOthers bool
	// reported keeps a run that has planned several times from listing anything twice.
	reported map[source.Problem]bool
	// withdrawn counts the documents that a rule has removed, and firstWithdrawn is the example to show.
	withdrawn      int
	firstWithdrawn source.Problem

	warningsMu sync.Mutex
	warnings   []string
	// warned has the same texts as a set, since every message of a mailbox may have a warning of its own.
	warned map[string]bool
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

// warn adds a warning, unless it is "" or a repeat. It may be called from any goroutine.
func (r *Report) warn(text string) {
	r.warningsMu.Lock()
	defer r.warningsMu.Unlock()
	if text != "" && !r.warned[text] {
		r.warned[text] = true
		r.warnings = append(r.warnings, text)
	}
}

func (r *Report) addProblem(list *[]source.Problem, id, reason string) {
	problem := source.Problem{Source: userpath.Printable(id), Reason: reason}
	if !r.reported[problem] {
		r.reported[problem] = true
		*list = append(*list, problem)
	}
}

// addListing takes over a listing's errors and warnings. The listing may have changed the settings, and with them what
// the caller sees.
func (r *Report) addListing(l *source.Listing, visibility *access.Visibility) {
	r.visibility = visibility
	if l.RootOf != nil {
		r.roots = append(r.roots, l.RootOf)
	}
	for _, p := range l.Skipped {
		r.addProblem(&r.Skipped, p.Source, p.Reason)
	}
	for _, p := range l.Errors {
		r.addProblem(&r.Errors, p.Source, p.Reason)
	}
	for _, warning := range l.Warnings {
		r.warn(warning)
	}
}

// addAction counts an action that has opened no item.
func (r *Report) addAction(a plan.Action) {
	if a.Old == nil || !r.visibility.Sees(a.Old) {
		return
	}
	r.warn(a.Advice)
	switch {
	case a.Kind == plan.Remove, a.Kind == plan.Withdraw:
		r.addRemoved(a.Old, a.Reason)
	case a.Item != nil:
		r.addUnchanged(cmp.Or(a.New, a.Old))
	}
}

// addRemoved counts the documents of a record, which may be nil. If a rule has removed them, the reason names it.
func (r *Report) addRemoved(old *backend.File, reason string) {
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

// addUnchanged counts a wanted item that has not been given new documents.
func (r *Report) addUnchanged(f *backend.File) {
	r.addParts(f)
	switch f.Status {
	case backend.StatusIndexed:
		r.Unchanged += len(f.Keys)
	case backend.StatusFailed:
		reason := f.Problem.Message
		if len(f.Keys) > 0 {
			reason += " (its last good version stays in the database)"
		}
		r.addProblem(&r.Errors, f.Source, reason)
	case backend.StatusDeleted:
		r.addProblem(&r.Skipped, f.Source, "deleted from the database; ingest it by name to bring it back")
	case backend.StatusEmpty:
		if len(f.UnreadParts()) == 0 {
			r.addProblem(&r.Skipped, f.Source, cmp.Or(f.Reason, "empty"))
		}
	case backend.StatusSecret:
		r.addProblem(&r.Skipped, f.Source, find.Secret)
	}
}

// addParts lists each part of a file that has failed or was skipped.
func (r *Report) addParts(f *backend.File) {
	for _, part := range f.UnreadParts() {
		if part.Problem != "" {
			r.addProblem(&r.Errors, part.In(f), part.Problem)
		} else {
			r.addProblem(&r.Skipped, part.In(f), part.Skipped)
		}
	}
}

// addEntry counts an item that has been opened.
func (r *Report) addEntry(e *entry) {
	record := e.Record
	old := e.Old
	item := e.Item
	if !r.visibility.Sees(&backend.File{Source: item.ID, Page: item.Page, Item: item.Listed}) {
		return
	}
	for _, warning := range e.warnings {
		r.warn(warning)
	}
	r.addEnriched(&e.File)

	switch {
	case e.Kind == plan.Refuse:
		r.addProblem(&r.Errors, record.Source, record.Problem.Message)
	case e.Kind == plan.Keep, e.Kind == plan.UpdateRecord:
		r.addUnchanged(&record)
	case len(e.Documents) > 0:
		r.addParts(&record)
		r.Processed += len(e.Documents)
		r.Removed += max(0, len(record.Keys)-len(e.Documents))
		for _, doc := range e.Documents {
			r.Chunks += len(doc.Chunks)
		}
	case record.Status == backend.StatusSecret:
		r.addRemoved(old, find.Secret)
		r.addUnchanged(&record)
	default:
		r.addRemoved(old, "")
		record.Keys = nil
		r.addUnchanged(&record)
	}
}

// addEnriched counts what the models have done for a file.
func (r *Report) addEnriched(f *enrich.File) {
	if !r.visibility.Sees(&f.Record) {
		return
	}
	r.Embeddings += f.Embedded
	if f.Err == nil {
		return
	}
	id := f.Record.Source
	// The backlog also has files that this run was not asked about, whose failures are not its own.
	covers := func(rootOf func(string) *source.Root) bool { return rootOf(id) != nil }
	if slices.ContainsFunc(r.roots, covers) {
		r.addProblem(&r.Errors, id, f.Err.Error())
	} else if !r.warnedOfOthers {
		r.warnedOfOthers = true
		r.warn(fmt.Sprintf("not all of the database could be brought up to date, such as %s: %v",
			userpath.Printable(id), f.Err))
	}
}

// isWorthReporting reports whether a run has changed anything or met an error.
func (r *Report) isWorthReporting() bool { return r.Processed+r.Removed+r.Embeddings+len(r.Errors) > 0 }
