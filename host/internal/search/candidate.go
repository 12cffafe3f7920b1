package search

import (
	"cmp"

	"github.com/anole/anole/host/internal/citation"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
)

// A candidate is a hit, with as much of its document as has been needed so far.
type candidate struct {
	corpus.Hit
	// entry and chunk are nil, and text is "", until they are read.
	entry *backend.Entry
	chunk *corpus.Chunk
	text  string
	// copies are the hits that were folded into it.
	copies []*candidate
	// isPinned keeps the definition that a query names ahead of all other candidates.
	isPinned bool
	isCode   bool
	// shift is a penalty from the rules for code, as for a test file. It is added to the log odds of Score to order
	// the candidate, and is never positive.
	shift float64
}

func candidatesOf(hits []corpus.Hit) []*candidate {
	candidates := make([]*candidate, len(hits))
	for i, hit := range hits {
		candidates[i] = &candidate{Hit: hit}
	}
	return candidates
}

func (c *candidate) loadChunk(db backend.Reader) error {
	if c.chunk != nil {
		return nil
	}
	chunk, err := db.Chunk(c.Key, c.Chunk)
	if err == nil {
		c.chunk = &chunk
	}
	return err
}

func (c *candidate) loadText(db backend.Reader) error {
	err := c.loadChunk(db)
	if err == nil && c.text == "" {
		c.text, err = c.span().Quote(db, c.Key)
	}
	return err
}

func (c *candidate) span() citation.Span { return citation.SpanOf(c.Chunk, *c.chunk) }

// load reads the entries of some candidates, and whatever else the given methods read, such as
// (*candidate).loadText. Many hits are from the same few documents, so each entry is read only once.
func load(db backend.Reader, candidates []*candidate, parts ...func(*candidate, backend.Reader) error) (err error) {
	entries := map[uint64]*backend.Entry{}
	for _, c := range candidates {
		c.entry = cmp.Or(c.entry, entries[c.Key])
		if c.entry == nil {
			c.entry, err = db.Entry(c.Key)
			if err != nil {
				return err
			}
		}
		entries[c.Key] = c.entry
		for _, loadPart := range parts {
			if err := loadPart(c, db); err != nil {
				return err
			}
		}
	}
	return nil
}

// stillStored returns the candidates whose documents have not been replaced since they were loaded.
func stillStored(db backend.Reader, candidates []*candidate) (current []*candidate, _ error) {
	for _, c := range candidates {
		entry, err := db.Find(string(c.entry.DocID))
		if err != nil {
			return nil, err
		}
		if entry == nil {
			continue
		}
		// Adding its vectors stores a document under a new key, but with the same text.
		old := c.entry
		if entry.Modified.Equal(old.Modified) && entry.Bytes == old.Bytes && entry.Chunks == old.Chunks {
			c.Key = entry.Key
			c.entry = entry
			current = append(current, c)
		}
	}
	return current, nil
}
