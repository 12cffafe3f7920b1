package opensearch

import (
	"bytes"
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/backend/backendtest"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/opensearch/rest"
	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/sdk"
)

var must = testenv.Must

func open(t *testing.T, address string) *db {
	a, err := rest.Parse(address)
	must(t, err)
	d := Open(a).(*db)
	t.Cleanup(func() { must(t, d.Close()) })
	return d
}

// fresh returns a database that does not exist yet, in the cluster that the environment names.
func fresh(t *testing.T) *db { return open(t, testenv.Cluster(t, t.TempDir())+"?shards=2") }

// An interceptor answers a request itself, or passes it on to the real cluster.
type interceptor func(w http.ResponseWriter, r *http.Request, cluster http.Handler)

// front returns a server, not yet started, that puts an interceptor before the real cluster.
func front(t *testing.T, d *db, intercept interceptor) *httptest.Server {
	node, _ := url.Parse(d.Nodes[0])
	proxy := httputil.NewSingleHostReverseProxy(node)
	handle := func(w http.ResponseWriter, r *http.Request) { intercept(w, r, proxy) }
	server := httptest.NewUnstartedServer(http.HandlerFunc(handle))
	t.Cleanup(server.Close)
	return server
}

// through returns a handle on the same database whose requests pass an interceptor.
func through(t *testing.T, d *db, intercept interceptor) *db {
	server := front(t, d, intercept)
	server.Start()
	return open(t, "opensearch+"+server.URL+"/"+d.Name)
}

// bodyOf returns a request's body, and leaves it to be read again.
func bodyOf(r *http.Request) string {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	return string(body)
}

func refuse(w http.ResponseWriter, status int, kind, reason string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"error": {"type": %q, "reason": %q}}`, kind, reason)
}

func leased(t *testing.T, d *db) backend.Lease {
	l, err := d.Lease(t.Context(), nil)
	must(t, err)
	t.Cleanup(l.Release)
	return l
}

// version is a file whose chunks all say the same.
func version(source, word string, chunks int) backend.Change {
	doc := &corpus.Document{DocID: source, Source: source, Text: strings.Repeat("tree "+word+"\n", chunks)}
	size := len(doc.Text) / chunks
	for n := range chunks {
		doc.Chunks = append(doc.Chunks, corpus.Chunk{
			Range:      sdk.Range{Start: n * size, End: (n + 1) * size},
			Embeddings: []corpus.Embedding{{Space: corpus.TextSpace, Vectors: [][]float32{{0.6, 0.8}}}},
		})
	}
	return backend.Change{Puts: []backend.Put{{File: backend.File{Source: source}, Documents: []*corpus.Document{doc}}}}
}

// seen returns the distinct texts of all hits, and their number.
func seen(t *testing.T, d *db, q corpus.Query) (summary string) {
	err := d.View(t.Context(), func(r backend.Reader) error {
		hits, err := r.Search(t.Context(), q)
		if err != nil {
			return err
		}
		var texts []string
		for _, hit := range hits[:min(len(hits), 100)] {
			c, err := r.Chunk(hit.Key, hit.Chunk)
			if err != nil {
				return err
			}
			text, err := r.Text(hit.Key, c.Range)
			if err != nil {
				return err
			}
			texts = append(texts, strings.TrimSpace(text))
		}
		slices.Sort(texts)
		summary = fmt.Sprint(slices.Compact(texts), len(hits))
		return nil
	})
	if err != nil {
		t.Error(err)
	}
	return summary
}

var everything = corpus.Query{Text: "tree", Vectors: map[string][]float32{corpus.TextSpace: {1, 0}}, Limit: 100}

func expect(t *testing.T, d *db, want string) {
	t.Helper()
	got := seen(t, d, everything)
	if got != want {
		t.Errorf("a search finds %s, want %s", got, want)
	}
}

func TestContract(t *testing.T) {
	t.Parallel()
	backendtest.Run(t, func(t *testing.T) backendtest.Location {
		t.Parallel() // Most of a test's time is spent waiting for the cluster.
		address, err := rest.Parse(testenv.Cluster(t, t.TempDir()) + "?shards=2")
		must(t, err)
		return backendtest.Location{Open: func() backend.Backend { return Open(address) }, RandomEdits: 20}
	})
}

func TestReplacedRecordsAreDeleted(t *testing.T) {
	d := fresh(t)
	l := leased(t, d)
	must(t, l.Commit(t.Context(), version("a", "first", 40)))
	draft, err := l.Draft(t.Context(), "")
	must(t, err)
	must(t, draft.Commit(t.Context(), version("a", "drafted", 40)))
	must(t, draft.Publish(t.Context()))
	for name, deleteDead := range map[string]func(context.Context) error{"Tidy": l.Tidy, "Purge": l.Purge} {
		change := version("a", name, 40)
		change.Erasure = backend.EraseNow
		must(t, l.Commit(t.Context(), change))
		h, err := d.head(t.Context())
		must(t, err)
		if h.Erasure != backend.EraseLater {
			t.Errorf("the erasure is %d", h.Erasure)
		}
		must(t, deleteDead(t.Context()))
		var left struct{ Count int }
		records := object{"query": object{"exists": object{"field": "key"}}}
		must(t, d.Do(t.Context(), http.MethodPost, "/"+d.prefix()+"*/_count", records, &left))
		// What is left are the chunks, their two contexts, and a file, an entry and a text.
		if left.Count != 40+2+3 {
			t.Errorf("%d records are left after %s", left.Count, name)
		}
	}
}

// The first writer stands still before each of its requests in turn, as one that is killed or suspended would.
func TestOvertakenWriterLeavesNoTrace(t *testing.T) {
	d := fresh(t)
	for stall := int32(1); ; stall++ {
		var requests atomic.Int32
		requests.Store(-1000) // This keeps the writes before the second commit from stalling.
		stalled, resume := make(chan bool), make(chan bool)
		done := make(chan error, 1)
		first := leased(t, through(t, d, func(w http.ResponseWriter, r *http.Request, cluster http.Handler) {
			writesHead := r.Method == http.MethodPut && strings.HasSuffix(r.URL.Path, headID)
			isWrite := writesHead || strings.HasSuffix(r.URL.Path, "_bulk")
			if isWrite && requests.Add(1) == stall {
				stalled <- true
				<-resume
			}
			cluster.ServeHTTP(w, r)
		}))
		must(t, first.Commit(t.Context(), version("a", "old", 3)))
		requests.Store(0)
		go func() { done <- first.Commit(t.Context(), version("a", "loser", 5)) }()
		select {
		case err := <-done:
			must(t, err)
			if stall != 4 {
				t.Errorf("a commit made %d writes", stall-1)
			}
			return
		case <-stalled:
		}
		expect(t, d, "[tree old] 3")
		first.Release()
		second := leased(t, d)
		expect(t, d, "[tree old] 3")
		must(t, second.Commit(t.Context(), version("a", "winner", 4)))
		close(resume)
		if !fault.Is(<-done, fault.DatabaseBusy) {
			t.Errorf("write %d: both writers won", stall)
		}
		expect(t, open(t, d.String()), "[tree winner] 4")
		second.Release()
	}
}

func TestLatePublishLosesNothing(t *testing.T) {
	d := fresh(t)
	var late atomic.Bool
	stalled, resume := make(chan bool), make(chan bool)
	done := make(chan error, 1)
	first := leased(t, through(t, d, func(w http.ResponseWriter, r *http.Request, cluster http.Handler) {
		if r.URL.Path == "/_aliases" && late.Load() {
			stalled <- true
			<-resume
		}
		cluster.ServeHTTP(w, r)
	}))
	draft, err := first.Draft(t.Context(), "rebuild")
	must(t, err)
	must(t, draft.Commit(t.Context(), version("a", "oak", 1)))
	late.Store(true)
	go func() { done <- draft.Publish(t.Context()) }()
	<-stalled
	first.Release()
	must(t, leased(t, d).Commit(t.Context(), version("b", "elm", 1)))
	close(resume)
	must(t, <-done)
	expect(t, d, "[tree elm tree oak] 2")
}

func TestDamageIsNamed(t *testing.T) {
	d := fresh(t)
	l := leased(t, d)
	must(t, l.Commit(t.Context(), version("a", "oak", 2)))
	l.Release()
	must(t, d.Do(t.Context(), http.MethodDelete, "/"+d.Name+"/_doc/x1.0?refresh=true", nil, nil))
	if _, err := d.Check(t.Context()); !fault.Is(err, fault.DatabaseDamaged) {
		t.Errorf("a missing record: %v", err)
	}
	_, err := d.Salvage(t.Context())
	must(t, err)
	expect(t, d, "[tree oak] 2")
	must(t, d.Do(t.Context(), http.MethodDelete, "/"+d.prefix()+"*/_alias/"+d.Name, nil, nil))
	if _, err := d.Lease(t.Context(), nil); !fault.Is(err, fault.DatabaseDamaged) {
		t.Errorf("a missing alias: %v", err)
	}
}

func TestSilentHolderLosesTheLease(t *testing.T) {
	t.Parallel()
	d := fresh(t)
	first := leased(t, d)
	first.(*lease).stop()
	var waitedFor string
	second, err := open(t, d.String()).Lease(t.Context(), func(holder string) { waitedFor = holder })
	must(t, err)
	defer second.Release()
	err = first.Commit(t.Context(), version("a", "late", 1))
	if !fault.Is(err, fault.DatabaseBusy) || !strings.HasPrefix(waitedFor, "process ") {
		t.Errorf("%v, after waiting for %q", err, waitedFor)
	}
}

func TestOverloadAndLostAnswers(t *testing.T) {
	d := fresh(t)
	var requests, bulks atomic.Int32
	var resent atomic.Int64
	l := leased(t, through(t, d, func(w http.ResponseWriter, r *http.Request, cluster http.Handler) {
		lines := strings.SplitAfter(bodyOf(r), "\n")
		bulk := strings.HasSuffix(r.URL.Path, "_bulk")
		n := requests.Add(1)
		switch {
		case n%3 == 0:
			w.WriteHeader(http.StatusTooManyRequests)
		case r.Method == http.MethodPut && n%3 == 1:
			cluster.ServeHTTP(httptest.NewRecorder(), r)
			w.WriteHeader(http.StatusBadGateway)
		case bulk && bulks.Add(1) == 1:
			// The first record, which takes two lines, is turned away.
			const rejected = `{"index":{"status":429,"error":{"type":"rejected_execution_exception"}}}`
			others := strings.Join(lines[2:], "")
			r.Body = io.NopCloser(strings.NewReader(others))
			r.ContentLength = int64(len(others))
			answer := httptest.NewRecorder()
			cluster.ServeHTTP(answer, r)
			fmt.Fprint(w, strings.Replace(answer.Body.String(), "[", "["+rejected+",", 1))
		default:
			if bulk {
				resent.Store(int64(len(lines) / 2))
			}
			cluster.ServeHTTP(w, r)
		}
	}))
	must(t, l.Commit(t.Context(), version("a", "oak", 3)))
	expect(t, d, "[tree oak] 3")
	if resent.Load() != 1 {
		t.Errorf("%d records were sent again", resent.Load())
	}
	bad := version("a", "elm", 3)
	bad.Puts[0].File.Source = strings.Repeat("x", 40_000)
	if err := l.Commit(t.Context(), bad); rest.Status(err) != http.StatusBadRequest {
		t.Errorf("a record that the cluster refuses gives %.200v", err)
	}
	must(t, l.Commit(t.Context(), version("a", "ash", 2)))
	expect(t, d, "[tree ash] 2")
}

func TestPastTenThousand(t *testing.T) {
	const n = 10_500
	d := fresh(t)
	change := version("a", "oak", n)
	for i := range n {
		change.Puts = append(change.Puts, backend.Put{File: backend.File{Source: fmt.Sprintf("b\xff%05d", i)}})
	}
	must(t, leased(t, d).Commit(t.Context(), change))
	for _, q := range []corpus.Query{{Text: "tree", Limit: 2 * n}, {Vectors: everything.Vectors, Limit: 2 * n}} {
		if got := seen(t, d, q); got != fmt.Sprint("[tree oak] ", n) {
			t.Error(got)
		}
	}
	must(t, d.View(t.Context(), func(r backend.Reader) error {
		i := 0
		for f, err := range r.Files("b") {
			i++
			if err != nil || f.Source != change.Puts[i].File.Source {
				t.Fatalf("file %d is %+v, %v", i, f, err)
			}
		}
		doc, err := r.Document(1)
		if i != n || err == nil && len(doc.Chunks) != n {
			t.Errorf("%d files, %d chunks", i, len(doc.Chunks))
		}
		return err
	}))
}

func TestTLSAndCredentials(t *testing.T) {
	d := fresh(t)
	server := front(t, d, func(w http.ResponseWriter, r *http.Request, cluster http.Handler) {
		if strings.Contains(bodyOf(r), "sesame") {
			t.Error("the password is being stored")
		}
		user, password, _ := r.BasicAuth()
		if user != "ann" || password != "sesame" {
			http.Error(w, "not "+password, http.StatusUnauthorized)
			return
		}
		cluster.ServeHTTP(w, r)
	})
	server.StartTLS()
	address := "opensearch://" + server.Listener.Addr().String() + "/" + d.Name
	ca := filepath.Join(t.TempDir(), "ca.pem")
	testenv.Write(t, ca, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	t.Setenv("OPENSEARCH_USERNAME", "ann")
	t.Setenv("OPENSEARCH_PASSWORD", "sesame2")
	for _, missing := range []struct{ variable, value string }{
		{"OPENSEARCH_CA_FILE", ca},
		{"OPENSEARCH_PASSWORD", "sesame"},
	} {
		_, err := open(t, address).Lease(t.Context(), nil)
		if err == nil {
			t.Fatalf("%s is not needed", missing.variable)
		}
		message := fault.Explain(err)
		if !strings.Contains(message, missing.variable) || strings.Contains(message, "sesame") {
			t.Errorf("without %s: %s", missing.variable, message)
		}
		t.Setenv(missing.variable, missing.value)
	}
	must(t, leased(t, open(t, address)).Commit(t.Context(), version("a", "oak", 1)))
}

func TestClusterThatIsDownOrHung(t *testing.T) {
	t.Parallel()
	for _, hung := range []bool{false, true} {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		defer listener.Close()
		if !hung {
			must(t, listener.Close())
		}
		d := open(t, "opensearch+http://"+listener.Addr().String()+"/kb")
		d.DownPatience = 200 * time.Millisecond
		if hung {
			d.GetTimeout = 300 * time.Millisecond
		}
		_, err = d.head(t.Context())
		timedOut := errors.Is(err, context.DeadlineExceeded)
		if !fault.Is(err, fault.DatabaseUnavailable) || hung && !timedOut {
			t.Errorf("hung %t: got %v", hung, err)
		}
	}
}

func TestWhatIsNotOursIsLeftAlone(t *testing.T) {
	d := fresh(t)
	must(t, d.Do(t.Context(), http.MethodPut, "/"+d.Name, object{}, nil))
	if _, err := d.Lease(t.Context(), nil); !fault.Is(err, fault.InvalidArgument) {
		t.Errorf("another's index: %v", err)
	}
	must(t, d.Do(t.Context(), http.MethodDelete, "/"+d.Name, nil, nil))
	leased(t, d).Release()
	editHead(t, d, func(h *head) { h.Format++ })
	if _, err := d.Lease(t.Context(), nil); !fault.Is(err, fault.DatabaseVersion) {
		t.Errorf("a newer format: %v", err)
	}
}

func TestBadAddressesAreRefused(t *testing.T) {
	for _, address := range []string{
		"opensearch://ann:sesame@h/kb",
		"opensearch://h",
		"opensearch://h/A",
		"opensearch://h/a*",
		"opensearch:///kb",
		"https://h/kb",
		"opensearch://h/kb?shards=0",
	} {
		_, err := rest.Parse(address)
		if err == nil || strings.Contains(fault.Explain(err), "sesame") {
			t.Errorf("%s: %v", address, err)
		}
	}
}
