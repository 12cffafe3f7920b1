package plan

import (
	"slices"

	"github.com/anole/anole/host/internal/source"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/sdk"
)

// decide returns the action for an item and its record, if any is needed. Either may be nil.
func decide(item *source.Item, old *backend.File, s Settings) (_ Action, needed bool) {
	switch {
	case item == nil:
		return Action{}, false
	case item.Verdict == source.NoLoader && (old == nil || s.Home.Has(old) && len(old.Keys) == 0 && old.Status != backend.StatusDeleted):
		record := &backend.File{Source: item.ID, Status: backend.StatusNoLoader, Reason: item.Reason, Origins: s.Home.Join(nil)}
		record.Item = item.Listed
		return Action{Kind: Mark, Old: old, New: record}, old == nil || old.Reason != item.Reason
	case old == nil:
		return Action{Kind: Read, Item: item}, item.Verdict == source.Wanted && !item.OnlyIfStored
	case item.Verdict == source.Wanted:
		return decideWanted(item, old, s), true
	case !s.Home.Has(old):
		return Action{}, false
	}

	hasDocuments := len(old.Keys) > 0
	switch {
	case item.Verdict == source.Unknown:
		return hold(old, item.Reason, item.Advice), hasDocuments
	case old.Status == backend.StatusDeleted && !hasDocuments:
		// The record keeps the file out, should the rule be lifted.
		return Action{}, false
	case item.Verdict == source.NoLoader:
		// The documents outlive the plugin that read them, and are right until the file changes.
		return hold(old, "the file has changed, and there is "+item.Reason, ""), item.Version != old.Stamp
	}
	action := remove(old, s)
	if action.Kind == Remove {
		action.Kind, action.Reason = Withdraw, item.Reason
	}
	return action, true
}

func decideWanted(item *source.Item, old *backend.File, s Settings) Action {
	action := Action{Kind: Read, Item: item, Old: old}
	if !IsCurrent(item, old, s) {
		return action
	}
	action.Kind = Keep
	if old.Status == backend.StatusHeld || !s.Home.Has(old) {
		action.Kind = Mark
		action.New = new(released(*old))
		action.New.Origins = s.Home.Join(old.Origins)
	}
	return action
}

// IsCurrent reports whether reading an item would only give its record again.
func IsCurrent(item *source.Item, old *backend.File, s Settings) bool {
	// Documents that a stricter screening would not have let in must not outlast it.
	needsScreening := len(old.Keys) > 0 && old.Status != backend.StatusDeleted && !old.Screened && !item.Named
	return item.Version == old.Stamp && !needsScreening && isSettled(item, old, s)
}

// isSettled reports whether the bytes that a record is of would come to the same end again.
func isSettled(item *source.Item, old *backend.File, s Settings) bool {
	switch {
	case old.Status == backend.StatusDeleted:
		return !item.Revive || s.Assistant && !old.Revocable
	case s.Reread, item.Once, old.Status == backend.StatusUnread, old.Status == backend.StatusNoLoader:
		return false
	case old.Item != item.Listed:
		return false
	case old.Status == backend.StatusSecret:
		return !item.Named
	case old.Mode != "" && old.Mode != s.Mode:
		return false
	case old.Problem != nil && !isLasting(item, old, s):
		return false
	}
	return old.Fingerprint == s.Fingerprint(new(withTraits(item, old)))
}

// isLasting reports whether a record's problem lies in the file, so that another try is pointless.
func isLasting(item *source.Item, old *backend.File, s Settings) bool {
	switch old.Problem.Code {
	case sdk.TooLarge:
		// A file without a hash was too large to read, and the limit may have risen.
		return old.Hash != "" || item.Version.Size > s.MaxSize
	case sdk.Encrypted:
		return len(old.Keys) == 0
	case sdk.Unsupported, sdk.Binary, sdk.Damaged, sdk.NoText:
		return true
	}
	return false
}

// withTraits returns an item's record with what the source now says of it. Old may be nil.
func withTraits(item *source.Item, old *backend.File) backend.File {
	f := backend.File{Source: item.ID, Metadata: item.Metadata}
	if old != nil && old.Status != backend.StatusNoLoader {
		f = *old
	}
	if item.ReplaceMetadata {
		f.Metadata = item.Metadata
	}
	// A file that is no longer a page has its own name again.
	if item.DocID != "" || f.Page != nil {
		f.DocID = backend.Name(item.DocID)
	}
	f.Page = item.Page
	f.Item = item.Listed
	return f
}

// hold keeps the documents of a record that cannot be compared with its item.
func hold(old *backend.File, reason, advice string) Action {
	action := Action{Kind: Hold, Old: old, Advice: advice}
	isMarked := old.Status == backend.StatusHeld && old.Reason == reason
	if !isMarked && old.Status != backend.StatusDeleted && len(old.Keys) > 0 {
		action.New = new(*old)
		action.New.Status, action.New.Reason = backend.StatusHeld, reason
	}
	return action
}

// released returns a record as it was before it was held.
func released(f backend.File) backend.File {
	if f.Status != backend.StatusHeld {
		return f
	}
	f.Status, f.Reason = backend.StatusIndexed, ""
	if f.Problem != nil {
		f.Status = backend.StatusFailed
	}
	return f
}

// remove takes a record away, or only this machine's part in it if another still has the file.
// The record of a deletion stays, to keep the file out should it come back unchanged.
func remove(old *backend.File, s Settings) Action {
	switch {
	case len(old.Origins) > 1:
		isOwn := func(origin backend.Name) bool { return origin == s.Home.Origin }
		rest := *old
		rest.Origins = slices.DeleteFunc(slices.Clone(old.Origins), isOwn)
		return Action{Kind: Mark, Old: old, New: &rest}
	case old.Status != backend.StatusDeleted:
		return Action{Kind: Remove, Old: old}
	case len(old.Keys) > 0:
		// Only some of the file's documents were deleted. The others go now.
		return Action{Kind: Remove, Old: old, New: old}
	}
	return Action{Kind: Keep, Old: old}
}
