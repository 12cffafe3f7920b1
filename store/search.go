package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"

	"github.com/anole/anole/index"
	"github.com/anole/anole/internal/corpus"
)

// verifyAtOnce is the size up to which a segment's checksums are read before its first search, which takes some
// milliseconds. A larger one is checked in the background. Damage can then misrank a hit but never misquote it, as
// text comes from the store.
const verifyAtOnce = 64 << 20

// badSegment is the error by which a search asks [db.View] to repair a segment.
type badSegment struct {
	segmentInfo
	cause error
}

func (b *badSegment) Error() string {
	return fmt.Sprintf("an index segment is unreadable even after it was rebuilt: %v", b.cause)
}

// segmentCache keeps segments mapped from one transaction to the next.
type segmentCache struct {
	mu sync.RWMutex
	// searcher is for the state with this head, or is nil.
	head     head
	searcher *index.Searcher
	// open has the mapped segments by name.
	open map[uint64]*openSegment
	// isReleasing says that [db.releaseReplaced] is running.
	isReleasing bool

	// spare is a temporary folder for this process's substitutes for the bad segments of a read-only database.
	// substitutes has their paths, by the names of the bad segments.
	spare       string
	substitutes map[uint64]string
}

type openSegment struct {
	*index.Segment
	info segmentInfo
	// verified is closed once the checksums have been read, and flaw is then set if they did not match.
	verified chan struct{}
	flaw     atomic.Pointer[error]
}

func (t *txn) Search(ctx context.Context, q corpus.Query) ([]corpus.Hit, error) {
	c := &t.db.segments
	c.mu.RLock()
	// Another transaction may refresh the cache for its own state while the lock is released, hence the loop.
	for c.searcher == nil || c.head != t.state.head {
		c.mu.RUnlock()
		if err := c.refresh(t); err != nil {
			return nil, err
		}
		c.mu.RLock()
	}
	defer c.mu.RUnlock()
	if err := c.knownFlaw(); err != nil {
		return nil, err
	}
	hits, err := c.searcher.Search(ctx, q)
	if errors.Is(err, index.ErrDamaged) {
		err = cmp.Or(c.verifyAll(), err)
	}
	return hits, err
}

// anyFlaw verifies the open segments, and returns a [badSegment] if one is damaged.
func (c *segmentCache) anyFlaw() error {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.verifyAll()
}

// verifyAll is anyFlaw for a caller that holds the lock.
func (c *segmentCache) verifyAll() error {
	for _, s := range c.open {
		s.verify()
	}
	return c.knownFlaw()
}

// knownFlaw returns a [badSegment] if damage has been found already. The caller holds the lock.
func (c *segmentCache) knownFlaw() error {
	for _, s := range c.open {
		flaw := s.flaw.Load()
		if flaw != nil {
			return &badSegment{s.info, *flaw}
		}
	}
	return nil
}

// refresh opens the transaction's segments and closes all others. The
// transaction keeps a merge from removing the files meanwhile.
func (c *segmentCache) refresh(t *txn) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.searcher != nil && c.head == t.state.head {
		return nil
	}
	c.searcher = nil
	if c.open == nil {
		c.open = map[uint64]*openSegment{}
	}
	t.db.startReleasing()

	var segments []*index.Segment
	for _, info := range t.state.Segments {
		if c.open[info.Name] == nil {
			path, ok := c.substitutes[info.Name]
			if !ok {
				path = info.path(t.db.indexDir(t.state))
			}
			s, err := openVerified(path, info)
			if err != nil {
				return err
			}
			c.open[info.Name] = s
		}
		segments = append(segments, c.open[info.Name].Segment)
	}
	c.dropUnlisted(t.state.Segments)
	dead, err := t.deadKeys()
	if err != nil {
		return err
	}
	c.head = t.state.head
	c.searcher = index.NewSearcher(segments, dead)
	return nil
}

func openVerified(path string, info segmentInfo) (*openSegment, error) {
	segment, err := index.Open(path)
	if needsRebuild(err) {
		return nil, &badSegment{info, err}
	}
	if err != nil {
		return nil, err
	}
	s := &openSegment{Segment: segment, info: info, verified: make(chan struct{})}
	go func() {
		defer close(s.verified)
		s.verify()
	}()
	if segment.Size() <= verifyAtOnce {
		<-s.verified
	}
	return s, nil
}

func (s *openSegment) verify() {
	err := s.Verify()
	if errors.Is(err, index.ErrDamaged) {
		s.flaw.Store(&err)
	}
}

// closeUnlisted closes the open segments that are not among those listed.
func (c *segmentCache) closeUnlisted(listed []segmentInfo) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.dropUnlisted(listed)
}

// dropUnlisted is closeUnlisted for a caller that holds the lock.
func (c *segmentCache) dropUnlisted(listed []segmentInfo) {
	for name := range c.open {
		if !hasSegment(listed, name) {
			c.drop(name)
			c.searcher = nil
		}
	}
}

// drop closes a segment. If its checksums are still being read, it is closed afterwards, in the background.
func (c *segmentCache) drop(name uint64) {
	s := c.open[name]
	if s == nil {
		return
	}
	delete(c.open, name)
	select {
	case <-s.verified:
		_ = s.Close()
	default:
		go func() {
			<-s.verified
			_ = s.Close()
		}()
	}
}

func (c *segmentCache) spareDir() (dir string, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.spare == "" {
		c.spare, err = os.MkdirTemp("", "anole-index-")
		c.substitutes = map[uint64]string{}
	}
	return c.spare, err
}

func (c *segmentCache) substitute(name uint64, path string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.drop(name)
	c.substitutes[name] = path
	c.searcher = nil
}

func (c *segmentCache) close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.dropUnlisted(nil)
	spare := c.spare
	c.searcher = nil
	c.spare = ""
	c.substitutes = nil
	return os.RemoveAll(spare)
}
