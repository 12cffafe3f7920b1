package plan

import (
	"slices"

	"github.com/anole/anole/host/internal/source"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/sdk"
)

// This is what becomes of a file in the usual cases. Package source gives the file a verdict, and this package chooses
// an action. The status is that of the file's record afterwards. A record is what the database remembers of a file,
// apart from its documents.
//
//	The file is                 Verdict      Action        Its documents are  Status       Decided by
//	new or edited               Wanted       Read          replaced           Indexed      decideWanted, Loaded
//	  and was only touched                   UpdateRecord  kept               as before    DecideOpened
//	  and has no text                        Replace       removed            Empty        Loaded
//	  and fails to load                      UpdateRecord  kept as stale      Failed       Failed
//	  and is now encrypted                   Withdraw      erased             Failed       Failed
//	  and holds a private key                Withdraw      erased             Secret       DecideOpened, FoundKey
//	unchanged                   Wanted       Keep          kept               as before    decideWanted
//	ignored, excluded, hidden   Skipped      Withdraw      erased             no record    decide
//	new, of an unknown type     NoLoader     UpdateRecord  none               NoLoader     decide
//	stored, but now unmounted   Unreachable  UpdateRecord  kept as stale      Unreachable  decide
//	gone from the disk          not listed   Remove        removed            no record    decideVanished
//
// Removed documents leave search at once, and their text is wiped from the database's files by the next sync. Erased
// ones are wiped in this run. Stale ones are still found, and their hits say so.
//
// A file with a private key is indexed after all if the user has named that very file. The code for the indented rows
// is in opened.go, and that for the last in vanished.go. Below, a "deleted" file is not one that has gone from the
// disk, but one that `anole delete` has taken out of the database.

// decide returns the action for a listed item, if it needs one. Old is the item's record, or nil if it has none.
// s.Home.Has(old) is false for the record of another machine's file, as in a cluster.
func decide(item *source.Item, old *backend.File, s Settings) (_ Action, needed bool) {
	hasDocuments := old != nil && len(old.Keys) > 0
	isReplaceable := old == nil || s.Home.Has(old) && !hasDocuments && old.Status != backend.StatusDeleted
	switch {
	case item.Verdict == source.NoLoader && isReplaceable:
		// The file gets a record without documents, so that a search for its name can say why it was not read.
		record := &backend.File{
			Source: item.ID, Status: backend.StatusNoLoader, Reason: item.Reason,
			Origins: s.Home.AddOrigin(nil), Item: item.Listed,
		}
		return Action{Kind: UpdateRecord, Old: old, New: record}, old == nil || old.Reason != item.Reason
	case old == nil:
		return Action{Kind: Read, Item: item}, item.Verdict == source.Wanted && !item.OnlyIfStored
	case item.Verdict == source.Wanted:
		return decideWanted(item, old, s), true
	case !s.Home.Has(old):
		// The record is of another machine's file, which this machine's verdict says nothing about.
		return Action{}, false
	case item.Verdict == source.Unreachable:
		return markUnreachable(old, item.Reason, item.Advice), hasDocuments
	case old.Status == backend.StatusDeleted && !hasDocuments:
		// The record of the deletion stays, to keep the file out if it is ever wanted again.
		return Action{}, false
	case item.Verdict == source.NoLoader:
		// The file's loader has been removed since it was read. Its documents stay, and are right until it changes.
		return markUnreachable(old, "the file has changed, and there is "+item.Reason, ""), item.Version != old.Stamp
	}

	// What is left is a file that was stored, and that a rule now skips.
	action := remove(old, s)
	if action.Kind == Remove {
		action.Kind = Withdraw
		action.Reason = item.Reason
	}
	return action, true
}

// decideWanted returns the action for an item that belongs in the database and has a record.
func decideWanted(item *source.Item, old *backend.File, s Settings) Action {
	if !IsCurrent(item, old, s) {
		return Action{Kind: Read, Item: item, Old: old}
	}
	if old.Status != backend.StatusUnreachable && s.Home.Has(old) {
		return Action{Kind: Keep, Item: item, Old: old}
	}
	// The documents are right, but the record must say that the file is back, or that this machine has it too.
	record := reachable(*old)
	record.Origins = s.Home.AddOrigin(old.Origins)
	return Action{Kind: UpdateRecord, Item: item, Old: old, New: &record}
}

// IsCurrent reports whether a record is up to date, so that its item need not even be opened.
func IsCurrent(item *source.Item, old *backend.File, s Settings) bool {
	// Documents whose file was never screened for private keys may stay only as long as the user names the file.
	needsScreening := len(old.Keys) > 0 && old.Status != backend.StatusDeleted && !old.Screened && !item.Named
	return item.Version == old.Stamp && !needsScreening && wouldReadTheSame(item, old, s)
}

// wouldReadTheSame reports whether reading the same bytes again would lead to the same record. It would not after a
// change of plugins or settings, for example, or after a failure that may pass.
func wouldReadTheSame(item *source.Item, old *backend.File, s Settings) bool {
	switch {
	case old.Status == backend.StatusDeleted:
		// Naming a deleted file brings it back, but an assistant cannot undo a deletion by the user.
		return !item.Revive || s.Assistant && !old.Revocable
	case s.Reread, item.Once, old.Status == backend.StatusUnread, old.Status == backend.StatusNoLoader:
		return false
	case old.Item != item.Listed:
		return false
	case old.Status == backend.StatusSecret:
		// A file with a private key is indexed only if the user names it.
		return !item.Named
	case old.Mode != "" && old.Mode != s.Mode:
		// The former mode left out some of the file, such as its pictures.
		return false
	case old.Problem != nil && !isLasting(item, old, s):
		return false
	}
	record := recordFor(item, old)
	return old.Fingerprint == s.Fingerprint(&record)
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

// recordFor returns a copy of an item's record, or a new record if old is nil, with the item's present details.
func recordFor(item *source.Item, old *backend.File) backend.File {
	f := backend.File{Source: item.ID, Metadata: item.Metadata}
	if old != nil && old.Status != backend.StatusNoLoader {
		f = *old
	}
	if item.ReplaceMetadata {
		f.Metadata = item.Metadata
	}
	// A file that is no longer a page of a site loses the page's id, and goes by its own name again.
	if item.DocID != "" || f.Page != nil {
		f.DocID = backend.Name(item.DocID)
	}
	f.Page = item.Page
	f.Item = item.Listed
	return f
}

// markUnreachable keeps the documents of a record whose file cannot be looked at. Replies then show them as stale.
func markUnreachable(old *backend.File, reason, advice string) Action {
	isMarked := old.Status == backend.StatusUnreachable && old.Reason == reason
	if isMarked || old.Status == backend.StatusDeleted || len(old.Keys) == 0 {
		return Action{Kind: Keep, Old: old, Advice: advice}
	}
	record := *old
	record.Status = backend.StatusUnreachable
	record.Reason = reason
	return Action{Kind: UpdateRecord, Old: old, New: &record, Advice: advice}
}

// reachable returns a record as it was before [markUnreachable].
func reachable(f backend.File) backend.File {
	if f.Status != backend.StatusUnreachable {
		return f
	}
	f.Status = backend.StatusIndexed
	f.Reason = ""
	if f.Problem != nil {
		f.Status = backend.StatusFailed
	}
	return f
}

// remove takes a record away. If another machine still has the file, it only takes this machine out of the record's
// origins. The record of a deletion stays, to keep the file out should it come back unchanged.
func remove(old *backend.File, s Settings) Action {
	switch {
	case len(old.Origins) > 1:
		isOwn := func(origin backend.Name) bool { return origin == s.Home.Origin }
		rest := *old
		rest.Origins = slices.DeleteFunc(slices.Clone(old.Origins), isOwn)
		return Action{Kind: UpdateRecord, Old: old, New: &rest}
	case old.Status != backend.StatusDeleted:
		return Action{Kind: Remove, Old: old}
	case len(old.Keys) > 0:
		// Only some of the file's documents were deleted. The others go now.
		return Action{Kind: Remove, Old: old, New: old}
	}
	return Action{Kind: Keep, Old: old}
}
