package source

import (
	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/userpath"
)

// On macOS and Windows, a root that was renamed from "Notes" to "notes" still opens under its old name. Without the
// steps here, it would be indexed under both.

// rootsInNewCase finds the roots under some paths whose letter case has changed on the disk. It maps the stored path of
// each to the present one.
func rootsInNewCase(tree *access.Tree, paths []string) map[string]string {
	exact := userpath.NewSet(paths...)
	folded := userpath.Set{}
	for _, path := range paths {
		folded[userpath.Fold(path)] = true
	}
	presentPaths := map[string]string{}
	for _, stored := range tree.Paths() {
		if !folded.Holds(userpath.Fold(stored)) {
			continue
		}
		present, err := userpath.Resolve(stored)
		if err == nil && present != stored && userpath.SameButForCase(present, stored) && exact.Holds(present) {
			presentPaths[stored] = present
		}
	}
	return presentPaths
}

// followCaseChanges moves the roots whose letter case has changed, and withdraws what is stored under their old names.
func (l *lister) followCaseChanges(s *backend.Settings, paths []string) {
	if l.Changed != nil {
		paths = l.Changed
	}
	for stored, present := range rootsInNewCase(l.tree, paths) {
		id := l.home.Source(stored)
		if !l.requested.Holds(present) || id == l.home.Source(present) {
			continue
		}
		l.carryTrust(stored, present)
		l.tree.Copy(stored, present)
		l.tree.Drop(stored)
		l.tree.Store(s)

		// No later run would look at the records of a root that the settings lack, so they are withdrawn now.
		item := Item{ID: id, Verdict: Skipped, Details: &Details{Reason: "it was renamed"}}
		l.out.Items = append(l.out.Items, item)
		l.out.Folders[id] = item
		l.out.Prefixes = append(l.out.Prefixes, l.home.Prefix(stored))
		l.formerRoots[stored] = true
	}
}

// carryTrust keeps a root trusted under its new spelling. An untrusted root would be dropped, with its exclusions.
func (l *lister) carryTrust(stored, present string) {
	trust := l.Access.Trust
	if !trust.Has(trust.ToRead(stored)) {
		return
	}
	if err := trust.Grant(trust.ToRead(present)); err != nil {
		l.warn("%v", err)
	}
}
