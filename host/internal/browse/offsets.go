package browse

import (
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

const (
	// stride is how many characters lie between two offsets that are remembered.
	stride = 16 << 10
	// maxTexts is the number of texts whose offsets are remembered at a time.
	maxTexts = 64
)

// Offsets remembers where characters lie in the long texts that are being read page by page. Callers count characters
// and the store counts bytes, so without it every page would cost as much as all before it. The zero value is ready
// to use.
type Offsets struct {
	mu sync.Mutex
	// bytes has, for each text, the position of every stride-th character as far as it is known.
	bytes map[textID][]int
}

// textID identifies one part of one version of a document. A key alone would not, since a rebuild uses keys again.
type textID struct {
	key      uint64
	docID    backend.Name
	modified int64
	sdk.Range
}

// page returns up to limit characters of a part of a document from an offset on, and the offset of the rest if there
// is any. A limit of zero means no limit.
func (o *Offsets) page(
	db backend.Reader, e *backend.Entry, part sdk.Range, offset, limit int,
) (text string, next int, err error) {
	start, err := o.find(db, e, part, offset)
	if err != nil {
		return "", 0, err
	}
	if limit == 0 {
		text, err = db.Text(e.Key, sdk.Range{Start: start, End: part.End})
		return text, 0, err
	}

	// The inner min keeps a huge limit from overflowing.
	remaining := part.End - start
	maxBytes := min(remaining, min(limit, remaining)*utf8.UTFMax)
	text, err = db.Text(e.Key, sdk.Range{Start: start, End: start + maxBytes})
	if err != nil {
		return "", 0, err
	}
	size, _ := skip(text, limit)
	if start+size < part.End {
		next = offset + limit
	}
	return text[:size], next, nil
}

// find returns the position in bytes of the character at an offset in a part. It reads on from the nearest position
// that is known, a stride at a time.
func (o *Offsets) find(db backend.Reader, e *backend.Entry, part sdk.Range, offset int) (int, error) {
	if offset == 0 {
		return part.Start, nil
	}
	id := textID{e.Key, e.DocID, e.Modified.UnixNano(), part}
	known := o.load(id)
	defer func() { o.store(id, known) }()
	for {
		n := min(offset/stride, len(known)-1)
		wanted := min(offset-n*stride, stride)
		text, err := db.Text(e.Key, sdk.Range{Start: known[n], End: min(part.End, known[n]+wanted*utf8.UTFMax)})
		if err != nil {
			return 0, err
		}
		size, skipped := skip(text, wanted)
		if skipped < wanted {
			return 0, fault.Invalid("Use the next_offset of the previous reply.",
				"the offset %d is past the text's %d characters", offset, n*stride+skipped)
		}
		if wanted < stride {
			return known[n] + size, nil
		}
		known = append(known, known[n]+size)
	}
}

func (o *Offsets) load(id textID) []int {
	o.mu.Lock()
	defer o.mu.Unlock()
	known := o.bytes[id]
	if known != nil {
		return slices.Clip(known)
	}
	return []int{id.Start}
}

func (o *Offsets) store(id textID, known []int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.bytes == nil || len(o.bytes) >= maxTexts {
		o.bytes = map[textID][]int{}
	}
	o.bytes[id] = known
}

// skip returns the size in bytes of the first n characters of a text. skipped is less than n if the text is shorter.
func skip(text string, n int) (size, skipped int) {
	for at := range text {
		if skipped == n {
			return at, n
		}
		skipped++
	}
	return len(text), skipped
}
