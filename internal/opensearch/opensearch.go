// Package opensearch keeps a database in an OpenSearch cluster.
//
//	NAME               an alias of the current index
//	NAME.anole-ID      that index, or the draft of a rebuild
//	NAME.anole-lease   who may write
//
// OpenSearch has no transactions, so records are never changed. Each has a key
// that is never used again, and one record, the head, says which keys count. A
// commit writes its records unseen, and then replaces the head by compare-and-swap.
// A view reads a point in time through one head.
//
// Begin with head.go and commit.go for writing, snapshot.go and search.go for reading, and schema.go for the records.
package opensearch

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/opensearch/rest"
)

type object = rest.Object

// db is one index, by its own name or by the alias.
type db struct {
	*rest.Client
	// target is the name that requests are sent to.
	target string

	mu sync.Mutex
	// latest is the snapshot that new views share while the head stays the same.
	latest *snapshot
}

func isNotFound(err error) bool { return rest.Status(err) == http.StatusNotFound }

// Open returns the database at an address. It connects when it is first used, and only a lease creates it.
func Open(a rest.Address) backend.Backend { return &db{Client: rest.New(a), target: a.Name} }

func (d *db) Close() error {
	d.setLatest(nil)
	d.Client.Close()
	return nil
}

// errMoved says that the head changed before a point in time was taken.
var errMoved = errors.New("the database changed meanwhile")

// View starts again if its point in time is lost, with a node or with the index that a rebuild replaced.
func (d *db) View(ctx context.Context, fn func(backend.Reader) error) error {
	const maxFailures, basePause = 5, 50 * time.Millisecond
	failures := 0
	for {
		h, err := d.head(ctx)
		if err != nil {
			return err
		}
		s := d.snapshotOf(h)
		err = fn(newView(ctx, s))
		isLost := errors.Is(err, errLost)
		if isLost {
			d.forget(s)
			failures++
		}
		s.release()

		shouldRetry := errors.Is(err, errMoved) || isLost && failures <= maxFailures
		if !shouldRetry {
			return err
		}
		rest.Sleep(ctx, time.Duration(failures*failures)*basePause)
	}
}

func (d *db) damaged(format string, args ...any) error {
	return fault.Fix(fault.New(fault.DatabaseDamaged, "%s is damaged: "+format, append([]any{d.Address}, args...)...),
		"Run anole doctor --repair, which keeps every document that is whole, and then anole sync.",
		"Or restore an export: anole import FILE --force")
}

// Check looks at the index's health and at whether records are missing. It leaves the checksums to OpenSearch.
func (d *db) Check(ctx context.Context) (notes []string, err error) {
	var health struct{ Status string }
	err = d.Do(ctx, http.MethodGet, "/_cluster/health/"+d.target+"?timeout=2s", nil, &health)
	switch {
	case rest.Status(err) == http.StatusForbidden:
		notes = append(notes, "the index's health was not checked, as this account may not see it")
	case err != nil:
		return nil, err
	case health.Status != "green":
		notes = append(notes, "the index's health is "+health.Status+": some copies of its shards are missing")
	}

	// Reading the documents would not notice a missing context. The contexts have the same words as their chunks, so
	// the lengths of all records must add up to twice the total.
	return notes, d.View(ctx, func(r backend.Reader) error {
		v := r.(*view)
		sumOfLengths := object{"length": object{"sum": object{"field": "length"}}}
		a, err := v.ask(ctx, object{"match_all": object{}}, object{"size": 0, "aggs": sumOfLengths})
		if err == nil && int(a.Aggregations["length"].Value) != 2*v.head.Totals.Length {
			return d.damaged("some records of its index are missing")
		}
		return err
	})
}

func (d *db) Salvage(ctx context.Context) (result backend.Salvaged, err error) {
	l, err := d.Lease(ctx, nil)
	if err != nil {
		return result, err
	}
	defer l.Release()
	draft, err := l.Draft(ctx, "")
	if err != nil {
		return result, err
	}
	result, err = backend.CopyWhole(ctx, l, draft)
	if err != nil {
		return result, err
	}
	return result, draft.Publish(ctx)
}
