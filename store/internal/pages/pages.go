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

// The layout of bbolt's format 2.
const (
	headerSize  = 16
	elementSize = 16
	metaSize    = 64

	branchPage   = 0x01
	leafPage     = 0x02
	freelistPage = 0x10
	bucketFlag   = 0x01
)

var order = binary.NativeEndian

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

// errHeaders says that neither meta record is whole.
var errHeaders = errors.New("both of its headers are unreadable")

// readAt fills p, and reports whether the file still has those bytes. They are lost
// if it ends early or lies on a bad sector. Any other failure is the system's, and is an error.
func readAt(f *os.File, p []byte, offset int64) (ok bool, err error) {
	_, err = f.ReadAt(p, offset)
	if errors.Is(err, io.EOF) || errors.Is(err, syscall.EIO) {
		return false, nil
	}
	return err == nil, err
}

// latest returns the newer of the two meta records that are whole, and its page.
func latest(f *os.File, pageSize int64) (best *meta, page int64, err error) {
	for i := range int64(2) {
		m := new(meta)
		ok, err := readAt(f, m[:], i*pageSize+headerSize)
		if err != nil {
			return nil, 0, err
		}
		if ok && m.whole() && (best == nil || m.txid() > best.txid()) {
			best = m
			page = i
		}
	}
	if best == nil {
		return nil, 0, errHeaders
	}
	return best, page, nil
}

// Mirror copies the newer meta record over the older, after a commit has been synced.
// Damage to the newer would otherwise make bbolt undo that commit without a word.
func Mirror(f *os.File, pageSize int64) error {
	m, page, err := latest(f, pageSize)
	if err == nil {
		_, err = f.WriteAt(m[:], (1-page)*pageSize+headerSize)
	}
	return err
}

// Walker goes through the pages of a file whose buckets hold no buckets.
type Walker struct {
	PageSize int64
	// Shallow reads only branches and the list of free pages, which are a few in a thousand.
	Shallow bool
	// Record, if not nil, gets each record in order. Its arguments are its own only until it returns.
	Record func(bucket, key, value []byte) error
	// Flaw, if not nil, gets each flaw in the file. The walk goes on if it returns nil.
	Flaw func(error) error

	file *os.File
	// end is the first page that is not in the file, or not in use.
	end  uint64
	seen bitset.BitSet
	// buffers has one for each depth.
	buffers [][]byte
}

// ErrStructure is wrapped by each flaw.
var ErrStructure = errors.New("its structure is broken")

// Walk must not run beside a commit.
func (w Walker) Walk(f *os.File) error {
	info, err := f.Stat()
	if err != nil {
		return err
	}
	m, _, err := latest(f, w.PageSize)
	if errors.Is(err, errHeaders) {
		return w.flaw("%v", err)
	}
	if err != nil {
		return err
	}
	if w.file, w.end = f, min(m.pages(), uint64(info.Size()/w.PageSize)); w.end < m.pages() {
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
	err := fmt.Errorf("%w: %s", ErrStructure, fmt.Sprintf(format, args...))
	if w.Flaw == nil {
		return err
	}
	return w.Flaw(err)
}

// claim reports whether a page exists and has no other use.
func (w *Walker) claim(id uint64) bool {
	ok := id >= 2 && id < w.end && !w.seen.Test(uint(id))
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
		w.buffers = append(w.buffers, make([]byte, w.PageSize))
	}
	page := w.buffers[depth]
	ok, err := readAt(w.file, page, int64(id)*w.PageSize)
	if err != nil {
		return nil, err
	}
	if !ok || order.Uint64(page) != id {
		return nil, w.flaw("page %d is unreadable", id)
	}
	overflow := uint64(order.Uint32(page[12:]))
	if overflow == 0 {
		return page, nil
	} else if id+overflow >= w.end {
		return nil, w.flaw("page %d runs past the end", id)
	}
	for next := id + 1; next <= id+overflow; next++ {
		if !w.claim(next) {
			return nil, w.flaw("page %d runs over page %d", id, next)
		}
	}
	page = make([]byte, int64(overflow+1)*w.PageSize)
	ok, err = readAt(w.file, page, int64(id)*w.PageSize)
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
	kind, count := order.Uint16(page[8:]), int(order.Uint16(page[10:]))
	if kind == leafPage {
		return true, w.leaf(bucket, page, id, depth)
	} else if kind != branchPage || count == 0 || headerSize+count*elementSize > len(page) {
		return false, w.flaw("page %d is of no known kind", id)
	}
	// All leaves lie at one depth, so the first child speaks for its siblings.
	skip := false
	for i := 0; i < count && err == nil; i++ {
		at := headerSize + i*elementSize
		switch child := order.Uint64(page[at+8:]); {
		case uint64(at)+uint64(order.Uint32(page[at:]))+uint64(order.Uint32(page[at+4:])) > uint64(len(page)):
			err = w.flaw("a key lies outside page %d", id)
		case !skip:
			isLeaf, err = w.tree(bucket, child, depth+1)
			skip = isLeaf && w.Shallow && bucket != nil
		case !w.claim(child):
			err = w.flaw("page %d is missing or used twice", child)
		}
	}
	return false, err
}

func (w *Walker) leaf(bucket, page []byte, id uint64, depth int) (err error) {
	count := int(order.Uint16(page[10:]))
	if order.Uint16(page[8:]) != leafPage || headerSize+count*elementSize > len(page) {
		return w.flaw("page %d has a bad header", id)
	}
	for i := 0; i < count && err == nil; i++ {
		element := page[headerSize+i*elementSize:]
		flags, start := order.Uint32(element), uint64(order.Uint32(element[4:]))
		middle := start + uint64(order.Uint32(element[8:]))
		end := middle + uint64(order.Uint32(element[12:]))
		if end > uint64(len(element)) || start == middle || (flags&bucketFlag != 0) != (bucket == nil) {
			err = w.flaw("a record of page %d is malformed", id)
			continue
		}
		switch key, value := element[start:middle], element[middle:end]; {
		case bucket != nil:
			if w.Record != nil {
				err = w.Record(bucket, key, value)
			}
		case len(value) >= 16 && order.Uint64(value) != 0:
			_, err = w.tree(key, order.Uint64(value), depth+1)
		case len(value) >= 16+headerSize: // a small bucket lies inside its record
			err = w.leaf(key, value[16:], id, depth)
		default:
			err = w.flaw("a bucket of page %d is malformed", id)
		}
	}
	return err
}

// free makes sure that the next commit will not write over a page in use.
func (w *Walker) free(id uint64) error {
	page, err := w.read(id, 0)
	if page == nil {
		return err
	}
	count, ids := uint64(order.Uint16(page[10:])), page[headerSize:]
	if count == 0xFFFF {
		count, ids = order.Uint64(ids), ids[8:]
	}
	if order.Uint16(page[8:]) != freelistPage || count > uint64(len(ids)/8) {
		return w.flaw("the list of free pages is malformed")
	}
	for i := range count {
		if free := order.Uint64(ids[8*i:]); !w.claim(free) {
			return w.flaw("page %d is listed as free, and is not", free)
		}
	}
	return nil
}
