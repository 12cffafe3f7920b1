package opensearch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/anole/anole/internal/filter"
	"github.com/anole/anole/internal/opensearch/rest"
)

const (
	// keepAlive is how long the cluster keeps a point in time that is not used, such as a killed process's.
	keepAlive = "30s"
	// pageSize is the most hits that one request asks for. A listing starts with firstPageSize, since it is often
	// left early.
	pageSize      = 2000
	firstPageSize = 256
	// noLimit asks [snapshot.eachHit] for all hits.
	noLimit = -1
)

// errLost marks the failures that a new point in time may mend.
var errLost = errors.New("a search failed")

// snapshot is a head and a point in time that has its records. Views share it until the head changes.
type snapshot struct {
	db   *db
	head *head
	// users counts the views that hold the snapshot, and the db while it is the latest.
	users atomic.Int32
	// matches has the keys that the latest filters have admitted. It is used only while the head is outdated.
	matches filter.Cache[[]uint64]

	mu sync.Mutex
	// point is taken when a record is first read. hidden then selects its records that do not count.
	point  string
	hidden []object
}

// snapshotOf returns the snapshot for a head. The caller must release it.
func (d *db) snapshotOf(h *head) *snapshot {
	d.mu.Lock()
	s := d.latest
	if s != nil && s.head.Version == h.Version {
		defer d.mu.Unlock()
		s.users.Add(1)
		return s
	}
	d.mu.Unlock()
	s = &snapshot{db: d, head: h}
	s.users.Store(2) // The caller and the db both hold it.
	d.setLatest(s)
	return s
}

// setLatest makes a snapshot, or nil, the one that new views share.
func (d *db) setLatest(s *snapshot) {
	d.mu.Lock()
	old := d.latest
	d.latest = s
	d.mu.Unlock()
	if old != nil {
		old.release()
	}
}

// forget keeps new views from sharing a snapshot whose point in time is lost.
func (d *db) forget(s *snapshot) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.latest == s {
		d.latest = nil
		s.users.Add(-1) // This cannot reach zero, as the caller still holds the snapshot.
	}
}

func (s *snapshot) release() {
	remaining := s.users.Add(-1)
	if remaining == 0 && s.point != "" {
		s.drop(s.point)
	}
}

// drop deletes a point in time. If that fails, the point expires by itself.
func (s *snapshot) drop(point string) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = s.db.Do(ctx, http.MethodDelete, "/_search/point_in_time", object{"pit_id": []string{point}}, nil)
}

// ensurePoint takes the point in time, unless there is one. Records are deleted only after the head has changed, so
// if the head is the same afterwards, the point has all the records that the head names.
func (s *snapshot) ensurePoint(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.point != "" {
		return nil
	}

	var reply struct {
		ID string `json:"pit_id"`
	}
	options := "?allow_partial_pit_creation=false&keep_alive=" + keepAlive + s.head.preference()
	path := "/" + s.head.index + "/_search/point_in_time" + options
	if err := s.db.Do(ctx, http.MethodPost, path, nil, &reply); err != nil {
		return markLost(err)
	}
	now, err := s.db.head(ctx)
	if err == nil && now.Version != s.head.Version {
		err = errMoved
	}
	if err != nil {
		s.drop(reply.ID)
		return err
	}
	s.point = reply.ID

	// Once writing has ended nothing is hidden, and a search for vectors needs no filter.
	if now.Reserved > now.LastKey {
		s.hidden = append(s.hidden, object{"range": object{"key": object{"gt": now.LastKey}}})
	}
	if len(now.Dead) > 0 {
		s.hidden = append(s.hidden, anyOf("key", now.Dead...))
	}
	if len(now.Void) > 0 {
		s.hidden = append(s.hidden, anyOf("commit", now.Void...))
	}
	return nil
}

// markLost wraps an error in errLost if a new point in time may mend it.
func markLost(err error) error {
	if isNotFound(err) || rest.Status(err) >= http.StatusInternalServerError {
		return fmt.Errorf("%w: %w", errLost, err)
	}
	return err
}

// hit has only what its request asked for.
type hit struct {
	ID     string `json:"_id"`
	Source source `json:"_source"`
	Sort   []any
}

type answer struct {
	Hits         struct{ Hits []hit }
	Aggregations map[string]struct {
		Value   float64
		Buckets []struct {
			Count int `json:"doc_count"`
		}
	}
	Suggest map[string][]struct {
		Options []struct {
			Text string
			Freq uint64
		}
	}
}

// ask runs a search over the records that count.
func (s *snapshot) ask(ctx context.Context, query, body object) (a answer, err error) {
	if err := s.ensurePoint(ctx); err != nil {
		return a, err
	}
	body["query"] = query
	if len(s.hidden) > 0 {
		body["query"] = object{"bool": object{"must": query, "must_not": s.hidden}}
	}
	body["pit"] = object{"id": s.point, "keep_alive": keepAlive}
	body["track_total_hits"] = false
	err = s.db.Search(ctx, body, &a)
	return a, markLost(err)
}

// eachHit calls visit for up to limit hits of a search, until it returns false. The hits are fetched a page at a time,
// each page starting after the last hit of the one before, so the body's sort must tell any two hits apart.
func (s *snapshot) eachHit(ctx context.Context, query, body object, limit int, visit func(hit) bool) error {
	for size := firstPageSize; limit != 0; size = pageSize {
		if limit > 0 {
			size = min(limit, pageSize)
		}
		body["size"] = size
		a, err := s.ask(ctx, query, body)
		if err != nil {
			return err
		}
		page := a.Hits.Hits
		for _, h := range page {
			if !visit(h) {
				return nil
			}
		}
		if len(page) < size {
			return nil
		}
		body["search_after"] = page[size-1].Sort
		limit -= size
	}
	return nil
}
