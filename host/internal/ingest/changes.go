package ingest

import (
	"slices"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/find"
	"github.com/anole/anole/host/internal/source"
	"github.com/anole/anole/host/internal/watch"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/userpath"
)

// A changeFeed tells the runs of a watch what has changed. Other runs have a nil feed, which has no changes.
type changeFeed struct {
	policy *access.Policy
	paths  []string
	// forTools says that the paths are those that assistants have ingested, and that no site is watched.
	forTools bool
	// watcher is nil unless this process has won the election.
	watcher *watch.Watcher
}

// observer returns what makes the watcher follow the folders and ignore files that a listing reads.
func (f *changeFeed) observer() find.Observer {
	if f == nil || f.watcher == nil {
		return find.Observer{}
	}
	return find.Observer{Enter: f.watcher.Add, Consult: f.watcher.AddRules}
}

func (f *changeFeed) hasChanges() bool { return f != nil && f.watcher != nil && f.watcher.Pending() }

// take returns the paths that have changed so far, and forgets them.
func (f *changeFeed) take() []string {
	if !f.hasChanges() {
		return nil
	}
	return f.outsideDatabase(f.watcher.Take())
}

func (f *changeFeed) outsideDatabase(paths []string) []string {
	return slices.DeleteFunc(paths, func(path string) bool { return userpath.Within(f.policy.Home.String(), path) })
}

// sources returns the sources to list again now that some paths have changed.
func (f *changeFeed) sources(changed []string) (sources []source.Source) {
	for _, docs := range f.policy.Catalog.Folders(backend.Settings{}) {
		overlaps := func(path string) bool { return userpath.Within(docs, path) || userpath.Within(path, docs) }
		if !f.forTools && slices.ContainsFunc(changed, overlaps) {
			sources = source.Sites(f.policy.Catalog, f.observer())
		}
	}
	return append(sources, &source.Folders{Access: f.policy, Paths: f.paths, Changed: changed, Observer: f.observer()})
}
