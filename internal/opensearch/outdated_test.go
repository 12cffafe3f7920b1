package opensearch

import (
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/backend/backendtest"
	"github.com/anole/anole/internal/fault"
)

func editHead(t *testing.T, d *db, edit func(*head)) {
	h, err := d.head(t.Context())
	must(t, err)
	edit(h)
	must(t, d.swap(t.Context(), &h.revision, headID, h))
}

func TestOutdatedIndexIsFilteredAndThenUpdated(t *testing.T) {
	t.Parallel()
	d := fresh(t)
	l := leased(t, d)
	must(t, l.Commit(t.Context(), backend.Change{Puts: backendtest.FilterFiles()}))
	editHead(t, d, func(h *head) { h.Format, h.Analysis = 1, 0 })

	// This reader looks for facts in a field that does not exist, so to it the chunks have none.
	var updated atomic.Bool
	var listings atomic.Int32
	reader := through(t, d, func(w http.ResponseWriter, r *http.Request, cluster http.Handler) {
		data, _ := io.ReadAll(r.Body)
		body := string(data)
		if !updated.Load() {
			body = strings.ReplaceAll(body, `"facts"`, `"other"`)
		}
		if strings.Contains(body, `"sort":"doc_id"`) {
			listings.Add(1)
		}
		r.Body = io.NopCloser(strings.NewReader(body))
		cluster.ServeHTTP(w, r)
	})
	backendtest.CheckFilters(t, reader)
	if listings.Load() == 0 {
		t.Error("the outdated index was not listed")
	}

	// A commit leaves the documents that it does not touch as they were.
	must(t, l.Commit(t.Context(), backend.Change{Puts: backendtest.FilterFiles()[:1]}))
	backendtest.CheckFilters(t, reader)
	before, err := d.head(t.Context())
	must(t, err)
	if before.Format != formatVersion {
		t.Errorf("new records are in an index of format %d", before.Format)
	}

	must(t, l.Tidy(t.Context()))
	updated.Store(true)
	listings.Store(0)
	backendtest.CheckFilters(t, reader)
	after, err := d.head(t.Context())
	must(t, err)
	if listings.Load() > 0 || after.LastKey == before.LastKey || after.Counts.Embedded != before.Counts.Embedded {
		t.Errorf("%d listings after the head went from %+v to %+v", listings.Load(), before, after)
	}
}

func TestNewerAnalysisIsRefused(t *testing.T) {
	d := fresh(t)
	leased(t, d).Release()
	editHead(t, d, func(h *head) { h.Analysis++ })
	if _, err := d.Lease(t.Context(), nil); !fault.Is(err, fault.DatabaseVersion) {
		t.Errorf("got %v", err)
	}
}
