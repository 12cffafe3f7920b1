package access

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/anole/anole/internal/backend"
)

// clashSuffix is what a backend appends to a doc id that is taken, as often as it needs to find a free one.
const clashSuffix = "~"

// aliases give documents the doc ids that they would have if the hidden documents did not exist. For example, a second
// "notes.md" is stored as "notes.md~". If the first is hidden, the "~" would tell the caller that it exists, so the
// caller sees the second as "notes.md".
type aliases struct {
	// entries are copies with the alias as their doc id, sorted by it.
	entries []*backend.Entry
	byKey   map[uint64]*backend.Entry
	byDocID map[string]*backend.Entry
}

// newAliases computes the aliases for a mask. Listed has the entries of the mask's listed sources.
func newAliases(db backend.Reader, m *mask, listed []*backend.Entry) (aliases, error) {
	suffixed, err := visibleWithSuffix(db, m, listed)
	if err != nil {
		return aliases{}, err
	}
	a := aliases{byKey: map[uint64]*backend.Entry{}, byDocID: map[string]*backend.Entry{}}
	for _, e := range suffixed {
		docID, err := a.shortestFree(db, m, e)
		if err != nil {
			return aliases{}, err
		}
		alias := *e
		alias.DocID = backend.Name(docID)
		a.entries = append(a.entries, &alias)
		a.byKey[e.Key] = &alias
		a.byDocID[docID] = &alias
	}
	slices.SortFunc(a.entries, byDocID)
	return a, nil
}

func byDocID(a, b *backend.Entry) int { return cmp.Compare(a.DocID, b.DocID) }

// visibleWithSuffix returns, in order, the visible documents whose ids may have a suffix because of a hidden one.
func visibleWithSuffix(db backend.Reader, m *mask, listed []*backend.Entry) (found []*backend.Entry, err error) {
	candidates := listed
	if !m.listsVisible {
		candidates, err = withSuffixedIDs(db, listed)
		if err != nil {
			return nil, err
		}
	}
	for _, e := range candidates {
		if strings.HasSuffix(string(e.DocID), clashSuffix) && !m.hides(string(e.Source)) {
			found = append(found, e)
		}
	}
	slices.SortFunc(found, byDocID)
	return slices.CompactFunc(found, func(a, b *backend.Entry) bool { return a.Key == b.Key }), nil
}

// withSuffixedIDs returns the documents whose id is that of one of the others, followed by one or more suffixes.
func withSuffixedIDs(db backend.Reader, others []*backend.Entry) (found []*backend.Entry, _ error) {
	for len(others) > 0 {
		var wanted backend.Wanted
		for _, e := range others {
			wanted.DocIDs = append(wanted.DocIDs, string(e.DocID)+clashSuffix)
		}
		if err := db.Prefetch(wanted); err != nil {
			return nil, err
		}
		others = nil
		for _, docID := range wanted.DocIDs {
			e, err := db.Find(docID)
			if err != nil {
				return nil, err
			}
			if e != nil {
				others = append(others, e)
			}
		}
		found = append(found, others...)
	}
	return found, nil
}

// shortestFree returns the id that a document asked for, with only as many suffixes as the visible documents require.
func (a aliases) shortestFree(db backend.Reader, m *mask, e *backend.Entry) (string, error) {
	f, err := db.File(string(e.Source))
	if err != nil {
		return "", err
	}
	stored := string(e.DocID)
	docID := strings.TrimRight(stored, clashSuffix)
	// The id that was asked for may itself end in the suffix.
	asked := cmp.Or(string(f.DocID), f.Source)
	if len(asked) > len(docID) && strings.HasPrefix(stored, asked) {
		docID = asked
	}
	for ; docID != stored; docID += clashSuffix {
		holder, err := db.Find(docID)
		if err != nil {
			return "", err
		}
		isHeld := holder != nil && !m.hides(string(holder.Source)) && a.byKey[holder.Key] == nil
		if !isHeld && a.byDocID[docID] == nil {
			break
		}
	}
	return docID, nil
}

// of returns an entry as the caller sees it. It returns nil for nil.
func (a aliases) of(e *backend.Entry) *backend.Entry {
	if e == nil {
		return nil
	}
	return cmp.Or(a.byKey[e.Key], e)
}

// mergeInto takes a listing that is sorted by doc id, and moves each document that has an alias to the alias's place.
func (a aliases) mergeInto(stored iter.Seq2[*backend.Entry, error], from string) iter.Seq2[*backend.Entry, error] {
	return func(yield func(*backend.Entry, error) bool) {
		isBefore := func(e *backend.Entry) bool { return string(e.DocID) < from }
		waiting := slices.DeleteFunc(slices.Clone(a.entries), isBefore)
		for e, err := range stored {
			if err != nil {
				yield(nil, err)
				return
			}
			for ; len(waiting) > 0 && waiting[0].DocID < e.DocID; waiting = waiting[1:] {
				if !yield(waiting[0], nil) {
					return
				}
			}
			if a.byKey[e.Key] == nil && !yield(e, nil) {
				return
			}
		}
		for _, e := range waiting {
			if !yield(e, nil) {
				return
			}
		}
	}
}
