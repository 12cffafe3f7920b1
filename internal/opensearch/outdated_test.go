package opensearch

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/backend/backendtest"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
)

func editHead(t *testing.T, d *db, edit func(*head)) {
	h, err := d.head(t.Context())
	must(t, err)
	edit(h)
	must(t, d.compareAndSwap(t.Context(), &h.revision, headID, h))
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
		body := bodyOf(r)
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

func TestIndexOfTheLastReleaseIsFilteredByDate(t *testing.T) {
	t.Parallel()
	d := fresh(t)
	requests, err := os.ReadFile("../../testdata/stored/statuses/opensearch.jsonl")
	must(t, err)
	for line := range strings.Lines(strings.ReplaceAll(string(requests), "fixture", d.Name)) {
		var r struct{ Method, Path, Body string }
		must(t, json.Unmarshal([]byte(line), &r))
		request, err := http.NewRequestWithContext(t.Context(), r.Method, d.Nodes[0]+r.Path, strings.NewReader(r.Body))
		must(t, err)
		request.Header.Set("Content-Type", "application/json")
		response, err := http.DefaultClient.Do(request)
		must(t, err)
		must(t, response.Body.Close())
	}
	check := func(wantOutdated bool) backend.Counts {
		t.Helper()
		later := seen(t, d, corpus.Query{Text: "elm", Limit: 10, Filter: corpus.Filter{After: "2000"}})
		earlier := seen(t, d, corpus.Query{Text: "elm", Limit: 10, Filter: corpus.Filter{Before: "1999"}})
		h, err := d.head(t.Context())
		must(t, err)
		if later != "[The elm.] 1" || earlier != "[] 0" || h.isOutdated() != wantOutdated {
			t.Errorf("found %s and %s under the head %+v", later, earlier, h)
		}
		return h.Counts
	}
	before := check(true)
	must(t, leased(t, d).Tidy(t.Context()))
	after := check(false)
	if !reflect.DeepEqual(after, before) {
		t.Errorf("the counts went from %+v to %+v", before, after)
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
