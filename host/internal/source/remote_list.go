package source

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/anole/anole/host/internal/crawl"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

// massRemoval is how many items must vanish at once for that to look like an outage.
const massRemoval = 10

// List implements [Source].
func (r *Remote) List(ctx context.Context, s *backend.Settings, loaders stages.Loaders) (*Listing, error) {
	l := newListing()
	r.report(l)
	stored, isStored := s.Address(r.Address.Name)
	if !isStored {
		// The address is new and could not be listed, or another process has deleted it since the crawl.
		return l, nil
	}
	own, others, err := r.records(ctx)
	if err != nil {
		return nil, err
	}

	hasChanges := r.addItems(l, own, others, loaders)
	r.addUnreachable(l, own)
	l.sortItems()
	l.Prefixes = crawl.Prefixes(r.Address.Name)
	root := &Root{Name: r.Address.Name}
	l.RootOf = func(id string) *Root {
		_, isListed := r.items[id]
		if own[id] != nil || isListed && !others[id] {
			return root
		}
		return nil
	}
	// Until [Remote.Finish] is called, the records are not complete. A listing that has failed altogether changes none
	// of them, so they are then as complete as they were.
	if r.Failure == nil && (hasChanges || !r.isComplete) {
		stored.CompleteBy = ""
		s.SetAddress(stored)
	}
	return l, nil
}

// report adds to a listing the errors and warnings of the crawl.
func (r *Remote) report(l *Listing) {
	name := r.Address.Name
	if fault.Is(r.Failure, fault.NotTrusted) {
		l.Warnings = append(l.Warnings, name+" was not read: "+fault.Explain(r.Failure))
		return
	}
	if r.Failure != nil {
		l.Errors = append(l.Errors, Problem{name, fault.Explain(r.Failure)})
		return
	}
	for _, warning := range r.found.Warnings {
		l.Warnings = append(l.Warnings, name+": "+warning)
	}
	for _, failure := range r.found.Failures {
		reason := fmt.Sprintf("its listing failed at %q, so nothing was removed: %v", failure.Cursor, failure.Err)
		l.Errors = append(l.Errors, Problem{name, reason})
	}
	switch {
	case r.found.AtLimit:
		l.Warnings = append(l.Warnings, fmt.Sprintf("%s was not listed to its end, and nothing was removed: %s. "+
			"Name a narrower address, or raise --max-pages", name, r.found.CutShort))
	case r.found.CutShort != "":
		reason := "its listing was cut short, so nothing was removed: " + r.found.CutShort
		l.Errors = append(l.Errors, Problem{name, reason})
	}
}

// addItems lists what the plugin has found. It reports whether any of it is new or has changed.
func (r *Remote) addItems(
	l *Listing, own map[string]*backend.File, others map[string]bool, loaders stages.Loaders,
) bool {
	r.isComplete = r.Failure == nil && r.found.IsWhole()
	if r.Failure != nil {
		return false
	}
	hasChanges := false
	prefixes := crawl.Prefixes(r.Address.Name)
	for _, found := range r.found.Items {
		name := crawl.NameOf(prefixes, found.ID)
		if others[name] {
			// Without a record of its own, the plugin would not look at this item again.
			r.isComplete = false
			l.Skipped = append(l.Skipped, Problem{name, "it is in the database already, from another address"})
			continue
		}
		item := r.item(name, found, own[name])
		loader, whyOff := loaders.Match(name + item.Extension)
		if loader == nil {
			item.Verdict = NoLoader
			item.Reason = cmp.Or(whyOff, NoLoaderFor(name+item.Extension))
			l.Skipped = append(l.Skipped, Problem{name, item.Reason})
		}
		hasChanges = hasChanges || own[name] == nil || own[name].Stamp.Version != found.Version
		l.Items = append(l.Items, item)
	}
	return hasChanges
}

// item converts what the plugin has found. Old is the item's record, or nil.
func (r *Remote) item(name string, found sdk.Item, old *backend.File) Item {
	version := backend.Stamp{Version: found.Version, Modified: time.Now().UnixNano()}
	switch {
	case found.Version == "":
		// Nothing tells whether the item has changed, so the present time makes it look new to every run.
	case old != nil && old.Stamp.Version == found.Version:
		version.Modified = old.Stamp.Modified
	case time.Unix(0, found.Date.UnixNano()).Equal(found.Date):
		// The date fits in a stamp, which the zero time and far-off years do not.
		version.Modified = found.Date.UnixNano()
	}
	// A page's date is like a file's time: it moves whenever the site is built, and is no reason to load again.
	if crawl.IsWeb(r.Address.Name) && found.Version != "" {
		found.Date = time.Time{}
	}

	extension := crawl.ExtensionOf(found)
	details := &Details{
		Metadata:        r.Address.Metadata,
		ReplaceMetadata: true,
		Universal:       true,
		Shape:           func(docs []sdk.Document) []sdk.Document { return describe(docs, found) },
		Listed: backend.Item{
			Address:     r.Address.Name,
			ID:          found.ID,
			Fingerprint: stages.Fingerprint(r.stage.Fingerprint, extension, found.Title, found.Date, found.Metadata),
		},
	}
	if !strings.HasSuffix(name, extension) {
		details.Extension = extension
	}
	return Item{ID: name, Version: version, Revive: name == r.Revive, Details: details}
}

// describe gives documents the title, date and metadata of their item, unless they have their own.
func describe(docs []sdk.Document, item sdk.Item) []sdk.Document {
	for i := range docs {
		doc := &docs[i]
		doc.Title = cmp.Or(doc.Title, item.Title)
		if doc.Date.IsZero() && doc.Metadata["date"] == nil {
			doc.Date = item.Date
		}
		metadata := map[string]any{}
		maps.Copy(metadata, item.Metadata)
		maps.Copy(metadata, doc.Metadata)
		doc.Metadata = metadata
	}
	return docs
}

// addUnreachable keeps the records that the listing lacks, if the listing is too doubtful to show that their items have
// gone.
func (r *Remote) addUnreachable(l *Listing, own map[string]*backend.File) {
	var unlisted []string
	for name := range own {
		_, isListed := r.items[name]
		if !isListed || r.Failure != nil {
			unlisted = append(unlisted, name)
		}
	}
	isMost := len(r.items) == 0 || crawl.IsWeb(r.Address.Name) && 2*len(unlisted) > len(own)
	var why Details
	switch {
	case r.Failure != nil:
		why.Reason = r.Address.Name + " could not be listed"
	case !r.found.IsWhole():
		why.Reason = r.Address.Name + " was not listed to its end"
	case len(unlisted) >= massRemoval && isMost && !r.Attended:
		why.Reason = "most of " + r.Address.Name + " is missing, as in an outage"
		why.Advice = fmt.Sprintf("%s, so its documents were kept. If they have gone for good: anole ingest %s",
			why.Reason, r.Address.Name)
	default:
		return
	}
	r.isComplete = false
	for _, name := range unlisted {
		l.Items = append(l.Items, Item{ID: name, Verdict: Unreachable, Details: &why})
	}
}
