// Package pages reads a bbolt file without trusting it. bbolt follows a damaged
// pointer into endless recursion or over pages that are in use, and cannot go on
// past a bad page, so checking and salvaging need a reader of their own.
package pages

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"os"
	"syscall"

	"github.com/bits-and-blooms/bitset"
)

// Size is the size of a page in every store. It fits five vectors of 384 dimensions with little waste.
const Size = 8192

// These describe bbolt's format 2. A page is a header, followed by an element for each of its children or records.
const (
	headerSize  = 16
	elementSize = 16
	metaSize    = 64
	// bucketHeaderSize is the size of what starts a bucket's record: its root page and its sequence number.
	bucketHeaderSize = 16
	// metaPages is the number of pages at the start of the file that each hold a meta record.
	metaPages = 2
	// countOverflow in the header of the list of free pages says that the real count comes first in the list.
	countOverflow = 0xFFFF

	branchPage   = 0x01
	leafPage     = 0x02
	freelistPage = 0x10
	bucketFlag   = 0x01
)

var order = binary.NativeEndian

// These read the fields of a page's header.
func idOf(page []byte) uint64       { return order.Uint64(page) }
func kindOf(page []byte) uint16     { return order.Uint16(page[8:]) }
func countOf(page []byte) int       { return int(order.Uint16(page[10:])) }
func overflowOf(page []byte) uint64 { return uint64(order.Uint32(page[12:])) }

// elementsFit reports whether a page has room for as many elements as its header claims.
func elementsFit(page []byte) bool { return headerSize+countOf(page)*elementSize <= len(page) }

// meta is the record that a commit writes last, and that leads to everything else.
type meta [metaSize]byte

func (m *meta) root() uint64     { return order.Uint64(m[16:]) }
func (m *meta) freelist() uint64 { return order.Uint64(m[32:]) }
func (m *meta) pages() uint64    { return order.Uint64(m[40:]) }
func (m *meta) txid() uint64     { return order.Uint64(m[48:]) }

// whole reports whether the record matches its checksum.
func (m *meta) whole() bool {
	sum := fnv.New64a()
	_, _ = sum.Write(m[:56])
	return sum.Sum64() == order.Uint64(m[56:])
}

// readAt fills p, and reports whether the file still has those bytes. They are lost
// if it ends early or lies on a bad sector. Any other failure is the system's, and is an error.
func readAt(f *os.File, p []byte, offset int64) (ok bool, err error) {
	_, err = f.ReadAt(p, offset)
	if errors.Is(err, io.EOF) || errors.Is(err, syscall.EIO) {
		return false, nil
	}
	return err == nil, err
}

// latest returns the newer of the two meta records that are whole, and its page. It returns nil if neither is whole.
func latest(f *os.File) (best *meta, page int64, err error) {
	for i := range int64(metaPages) {
		m := new(meta)
		ok, err := readAt(f, m[:], i*Size+headerSize)
		if err != nil {
			return nil, 0, err
		}
		if ok && m.whole() && (best == nil || m.txid() > best.txid()) {
			best = m
			page = i
		}
	}
	return best, page, nil
}

// Mirror copies the newer meta record over the older, after a commit has been synced.
// Damage to the newer would otherwise make bbolt undo that commit without a word.
func Mirror(f *os.File) error {
	m, page, err := latest(f)
	if m == nil {
		return err
	}
	otherPage := 1 - page
	_, err = f.WriteAt(m[:], otherPage*Size+headerSize)
	return err
}

// Walker goes through the pages of a file whose buckets hold no buckets.
type Walker struct {
	// Shallow reads only branches and the list of free pages, which are a few in a thousand.
	Shallow bool
	// Record, if not nil, gets each record in order. Its arguments are valid only until it returns.
	Record func(bucket, key, value []byte) error
	// Flaw gets each flaw in the file. The walk goes on if it returns nil.
	Flaw func(error) error

	file *os.File
	// end is the first page that is not in the file, or not in use.
	end  uint64
	seen bitset.BitSet
	// buffers has a page's worth of memory for each depth of the tree.
	buffers [][]byte
}

// Walk checks the file's structure, and visits its records. It must not run beside a commit.
func (w Walker) Walk(f *os.File) error {
	info, err := f.Stat()
	if err != nil {
		return err
	}
	m, _, err := latest(f)
	if err != nil {
		return err
	}
	if m == nil {
		return w.flaw("both of its headers are unreadable")
	}
	w.file = f
	w.end = min(m.pages(), uint64(info.Size()/Size))
	if w.end < m.pages() {
		if err := w.flaw("it has been cut to %d of its %d pages", w.end, m.pages()); err != nil {
			return err
		}
	}
	if _, err := w.tree(nil, m.root(), 0); err != nil {
		return err
	}
	return w.free(m.freelist())
}

func (w *Walker) flaw(format string, args ...any) error {
	return w.Flaw(fmt.Errorf("its structure is broken: "+format, args...))
}

// claim marks a page as used, and reports whether it exists and had no other use.
func (w *Walker) claim(id uint64) bool {
	ok := id >= metaPages && id < w.end && !w.seen.Test(uint(id))
	if ok {
		w.seen.Set(uint(id))
	}
	return ok
}

// read returns a page with those that it overflows into, or nil after a flaw.
func (w *Walker) read(id uint64, depth int) ([]byte, error) {
	if !w.claim(id) {
		return nil, w.flaw("page %d is missing or used twice", id)
	}
	for len(w.buffers) <= depth {
		w.buffers = append(w.buffers, make([]byte, Size))
	}
	page := w.buffers[depth]
	ok, err := readAt(w.file, page, int64(id)*Size)
	if err != nil {
		return nil, err
	}
	if !ok || idOf(page) != id {
		return nil, w.flaw("page %d is unreadable", id)
	}

	overflow := overflowOf(page)
	if overflow == 0 {
		return page, nil
	}
	if id+overflow >= w.end {
		return nil, w.flaw("page %d runs past the end", id)
	}
	for next := id + 1; next <= id+overflow; next++ {
		if !w.claim(next) {
			return nil, w.flaw("page %d runs over page %d", id, next)
		}
	}
	page = make([]byte, int64(overflow+1)*Size)
	ok, err = readAt(w.file, page, int64(id)*Size)
	if err != nil {
		return nil, err
	}
	if !ok {
		return nil, w.flaw("page %d is unreadable", id)
	}
	return page, nil
}

// tree walks a bucket from one of its pages, or the list of buckets if bucket is nil.
func (w *Walker) tree(bucket []byte, id uint64, depth int) (isLeaf bool, _ error) {
	page, err := w.read(id, depth)
	if page == nil {
		return false, err
	}
	if kindOf(page) == leafPage {
		return true, w.leaf(bucket, page, id, depth)
	}
	if kindOf(page) != branchPage || countOf(page) == 0 || !elementsFit(page) {
		return false, w.flaw("page %d is of no known kind", id)
	}

	// All leaves lie at one depth, so a shallow walk that has met one leaf need not read its siblings.
	skip := false
	for i := range countOf(page) {
		// A branch's element has the key's offset, the key's size and the child's page.
		element := page[headerSize+i*elementSize:]
		keyEnd := uint64(order.Uint32(element)) + uint64(order.Uint32(element[4:]))
		child := order.Uint64(element[8:])
		switch {
		case keyEnd > uint64(len(element)):
			err = w.flaw("a key lies outside page %d", id)
		case !skip:
			isLeaf, err = w.tree(bucket, child, depth+1)
			skip = isLeaf && w.Shallow && bucket != nil
		case !w.claim(child):
			err = w.flaw("page %d is missing or used twice", child)
		}
		if err != nil {
			return false, err
		}
	}
	return false, nil
}

// leaf visits the records of a page. If bucket is nil, each record is a bucket, which is walked.
func (w *Walker) leaf(bucket, page []byte, id uint64, depth int) (err error) {
	if kindOf(page) != leafPage || !elementsFit(page) {
		return w.flaw("page %d has a bad header", id)
	}
	for i := range countOf(page) {
		// A leaf's element has flags, the key's offset, the key's size and the value's size.
		element := page[headerSize+i*elementSize:]
		isBucket := order.Uint32(element)&bucketFlag != 0
		start := uint64(order.Uint32(element[4:]))
		middle := start + uint64(order.Uint32(element[8:]))
		end := middle + uint64(order.Uint32(element[12:]))
		switch {
		case end > uint64(len(element)) || start == middle || isBucket != (bucket == nil):
			err = w.flaw("a record of page %d is malformed", id)
		case isBucket:
			err = w.bucket(element[start:middle], element[middle:end], id, depth)
		case w.Record != nil:
			err = w.Record(bucket, element[start:middle], element[middle:end])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// bucket walks the bucket that a record of the page id describes.
func (w *Walker) bucket(name, value []byte, id uint64, depth int) error {
	if len(value) >= bucketHeaderSize && order.Uint64(value) != 0 {
		_, err := w.tree(name, order.Uint64(value), depth+1)
		return err
	}
	// A small bucket has no root page, and lies inside its record.
	if len(value) >= bucketHeaderSize+headerSize {
		return w.leaf(name, value[bucketHeaderSize:], id, depth)
	}
	return w.flaw("a bucket of page %d is malformed", id)
}

// free checks the list of free pages, so that the next commit will not write over a page in use.
func (w *Walker) free(id uint64) error {
	page, err := w.read(id, 0)
	if page == nil {
		return err
	}
	count := uint64(countOf(page))
	ids := page[headerSize:]
	if count == countOverflow {
		count = order.Uint64(ids)
		ids = ids[8:]
	}
	if kindOf(page) != freelistPage || count > uint64(len(ids)/8) {
		return w.flaw("the list of free pages is malformed")
	}
	for i := range count {
		free := order.Uint64(ids[8*i:])
		if !w.claim(free) {
			return w.flaw("page %d is listed as free, and is not", free)
		}
	}
	return nil
}
