package access

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/anole/anole/internal/backend"
)

// lengthening is what a backend adds to a doc id until it is free.
const lengthening = "~"

// aliases give documents the doc ids that they would have if nothing were hidden. A document whose id was taken is
// stored under a longer one, which would confirm to the caller that a hidden document has that name.
type aliases struct {
	// entries have their aliases as doc ids, and are in order of those.
	entries []*backend.Entry
	byKey   map[uint64]*backend.Entry
	byDocID map[string]*backend.Entry
}

// newAliases works them out from the entries that a mask lists.
func newAliases(db backend.Reader, m *mask, listed []*backend.Entry) (aliases, error) {
	lengthened, err := lengthenedInSight(db, m, listed)
	if err != nil {
		return aliases{}, err
	}
	a := aliases{byKey: map[uint64]*backend.Entry{}, byDocID: map[string]*backend.Entry{}}
	for _, e := range lengthened {
		docID, err := a.shortestFree(db, m, e)
		if err != nil {
			return aliases{}, err
		}
		alias := *e
		alias.DocID = backend.Name(docID)
		a.entries = append(a.entries, &alias)
		a.byKey[e.Key], a.byDocID[docID] = &alias, &alias
	}
	slices.SortFunc(a.entries, byDocID)
	return a, nil
}

func byDocID(a, b *backend.Entry) int { return cmp.Compare(a.DocID, b.DocID) }

// lengthenedInSight returns, in order, the documents in sight whose ids may have been lengthened for a hidden one.
func lengthenedInSight(db backend.Reader, m *mask, listed []*backend.Entry) (found []*backend.Entry, err error) {
	candidates := listed
	if !m.onlyListed {
		if candidates, err = longerNamesakes(db, listed); err != nil {
			return nil, err
		}
	}
	for _, e := range candidates {
		if strings.HasSuffix(string(e.DocID), lengthening) && !m.hides(string(e.Source)) {
			found = append(found, e)
		}
	}
	slices.SortFunc(found, byDocID)
	return slices.CompactFunc(found, func(a, b *backend.Entry) bool { return a.Key == b.Key }), nil
}

// longerNamesakes returns the documents whose ids are those of some others, lengthened once or more.
func longerNamesakes(db backend.Reader, others []*backend.Entry) (found []*backend.Entry, _ error) {
	for len(others) > 0 {
		var wanted backend.Wanted
		for _, e := range others {
			wanted.DocIDs = append(wanted.DocIDs, string(e.DocID)+lengthening)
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

// shortestFree returns the id that a document asked for, lengthened only for the documents in sight.
func (a aliases) shortestFree(db backend.Reader, m *mask, e *backend.Entry) (string, error) {
	f, err := db.File(string(e.Source))
	if err != nil {
		return "", err
	}
	stored := string(e.DocID)
	docID := strings.TrimRight(stored, lengthening)
	// What was asked for may itself end that way.
	if asked := cmp.Or(string(f.DocID), f.Source); len(asked) > len(docID) && strings.HasPrefix(stored, asked) {
		docID = asked
	}
	for ; docID != stored; docID += lengthening {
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

// of returns an entry as the caller sees it. It may be nil.
func (a aliases) of(e *backend.Entry) *backend.Entry {
	if e == nil {
		return nil
	}
	return cmp.Or(a.byKey[e.Key], e)
}

// mergeInto returns a listing in order of doc id in which each document stands under its alias, if it has one.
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
