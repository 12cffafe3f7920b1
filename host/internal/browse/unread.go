package browse

import (
	"context"
	"maps"
	"slices"

	"github.com/anole/anole/host/internal/lookup"
	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/host/internal/source"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/userpath"
)

// Unread is a file that has failed or was skipped.
type Unread struct {
	Source string `json:"source"`
	Reason string `json:"reason"`
	Remedy string `json:"remedy"`
	// HasFailed is true of a file that could not be read, and false of one that was skipped.
	HasFailed bool `json:"-"`
}

// AllUnread returns every such file in order of source. A skipped folder is one entry, which stands for all its files.
// The database has no record of a file that a rule skips, so the folders are listed to find those. No file is read.
func AllUnread(ctx context.Context, d Database, s settings.Snapshot) ([]Unread, error) {
	loaders, err := s.Plugins.Loaders(s.Config)
	if err != nil {
		return nil, err
	}
	folders := source.Folders{Access: d.Access, Paths: d.Access.Reach(s.Settings)}
	listing, err := folders.List(ctx, &s.Settings, loaders)
	if err != nil {
		return nil, err
	}

	bySource := map[string]Unread{}
	add := func(id, reason, remedy string) {
		bySource[id] = Unread{Source: userpath.Printable(id), Reason: reason, Remedy: remedy}
	}
	for f, err := range backend.AllFiles(ctx, d.DB) {
		if err != nil {
			return nil, err
		}
		reason, remedy := lookup.WhyNotIndexed(f)
		if reason != "" {
			bySource[f.Source] = Unread{userpath.Printable(f.Source), reason, remedy, f.Problem != nil}
		}
		for _, part := range f.UnreadParts() {
			reason, remedy := lookup.WhyNotRead(part)
			add(part.In(f), reason, remedy)
		}
	}
	for _, p := range listing.Skipped {
		add(p.Source, p.Reason, lookup.Remedy(p.Reason))
	}
	for _, p := range listing.Errors {
		add(p.Source, p.Reason, "Make it readable, and run anole sync.")
	}

	unread := []Unread{}
	for _, id := range slices.Sorted(maps.Keys(bySource)) {
		unread = append(unread, bySource[id])
	}
	return unread, nil
}

// Failures returns up to limit of the files that could not be read, in order of source.
func Failures(db backend.Reader, limit int) ([]source.Problem, error) {
	failures := []source.Problem{}
	// The counts tell when the last failure has been found, so that the other records need not be read.
	total := 0
	for _, n := range db.State().Counts.Problems {
		total += n
	}
	for f, err := range db.Files("") {
		if err != nil || len(failures) >= min(total, limit) {
			return failures, err
		}
		if f.Problem != nil {
			failures = append(failures, source.Problem{Source: userpath.Printable(f.Source), Reason: f.Problem.Message})
		}
	}
	return failures, nil
}
