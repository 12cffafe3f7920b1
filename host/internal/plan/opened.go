package plan

import (
	"fmt"

	"github.com/anole/anole/host/internal/source"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/sdk"
)

// Content is what opening an item has shown.
type Content struct {
	Version backend.Stamp
	// Problem is why the bytes could not be read. If there is none, Hash identifies them.
	Problem *sdk.Error
	Hash    string
	// HasPrivateKey says that the bytes contain a private key.
	HasPrivateKey bool
}

// DecideOpened decides what follows from a [Read] action once its item is open, and returns the record to store.
func DecideOpened(a Action, content Content, s Settings) (Kind, backend.File) {
	item := a.Item
	old := a.Old
	f := recordFor(item, old)
	f.Stamp = content.Version
	f.Origins = s.Home.AddOrigin(f.Origins)

	hasSameBytes := old != nil && content.Problem == nil && content.Hash == old.Hash
	if old != nil && !hasSameBytes && isFromAnotherMachine(item, old, s) {
		message := fmt.Sprintf("the database has another file under this name, from %s. "+
			"If they are different documents, set ANOLE_ROOT to a higher folder; "+
			"if that was this machine, give it one name with ANOLE_WRITER", old.Origins[0])
		f.Problem = &sdk.Error{Code: sdk.Failed, Message: message}
		return Refuse, f
	}

	// A file that was only touched keeps its documents. One that `anole delete` took out stays out until its
	// bytes change.
	isUpToDate := old != nil && wouldReadTheSame(item, old, s)
	if isUpToDate && old.Status == backend.StatusDeleted && (hasSameBytes || content.Problem != nil) {
		return UpdateRecord, f
	}
	f.HasEncodedKey = hasSameBytes && old.HasEncodedKey
	hasKey := content.HasPrivateKey || f.HasEncodedKey
	isSecret := hasKey && !item.Named
	f.Screened = content.Problem == nil && !hasKey
	if isUpToDate && hasSameBytes && (!isSecret || old.Status == backend.StatusSecret) {
		return UpdateRecord, reachable(f)
	}

	if !hasSameBytes {
		f.Origins = s.Home.AddOrigin(nil)
	}
	f.Hash = content.Hash
	f.ReadAs = item.Extension
	f.Fingerprint = s.Fingerprint(&f)
	f.Problem = nil
	f.Reason = ""
	f.Revocable = false
	f.Mode = ""
	switch {
	case content.Problem != nil:
		return Failed(item, old, f, content.Problem)
	case isSecret:
		f.Status = backend.StatusSecret
		return Withdraw, f
	}
	// Loading finds the key again, if there is one.
	f.HasEncodedKey = false
	return Load, f
}

// isFromAnotherMachine reports whether a record holds the documents of another machine's file.
func isFromAnotherMachine(item *source.Item, old *backend.File, s Settings) bool {
	return s.Home.Shared() && !item.Universal && len(old.Keys) > 0 && len(old.Origins) > 0 && !s.Home.Has(old)
}

// Loaded returns the record of an item that has given some number of documents.
func Loaded(f backend.File, documents int) (Kind, backend.File) {
	f.Status = backend.StatusIndexed
	if documents == 0 {
		f.Status = backend.StatusEmpty
	}
	return Replace, f
}

// FoundKey returns the record of an item whose loaded text has a private key. Its bytes may have hidden the key, since
// a Word file or a PDF is compressed. The documents are still stored if the user has named the file.
func FoundKey(item *source.Item, f backend.File) (Kind, backend.File) {
	f.HasEncodedKey = true
	f.Screened = false
	if item.Named {
		return Load, f
	}
	f.Status = backend.StatusSecret
	f.Parts = nil
	f.Fallbacks = nil
	return Withdraw, f
}

// Failed returns the record of an item that could not be read or loaded. Its last good version stays, unless the file
// has been encrypted: whoever did that does not want its text to be read. A version with a private key stays only while
// the user names the file.
func Failed(item *source.Item, old *backend.File, f backend.File, problem *sdk.Error) (Kind, backend.File) {
	f.Status = backend.StatusFailed
	f.Problem = problem
	hasStoredKey := old != nil && old.HasEncodedKey && len(old.Keys) > 0
	switch {
	case item.Once:
		return Refuse, f
	case problem.Code == sdk.Encrypted, hasStoredKey && !item.Named:
		return Withdraw, f
	case hasStoredKey:
		f.HasEncodedKey = true
		f.Screened = false
	}
	return UpdateRecord, f
}

// Deleted returns a record whose documents are deleted on request. Its doc id is then free for another.
func Deleted(f backend.File, byUser bool) backend.File {
	// The user may have deleted another of the file's documents before.
	wasByUser := f.Status == backend.StatusDeleted && !f.Revocable
	f.Status = backend.StatusDeleted
	f.Revocable = !byUser && !wasByUser
	f.Problem = nil
	f.Reason = ""
	f.DocID = ""
	return f
}
