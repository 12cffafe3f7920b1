package host_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/host"
)

// counts are the figures of an ingest's reply. Embedded counts chunks, and the others documents.
type counts struct{ processed, unchanged, removed, embedded, failed int }

func (k *kb) expect(r *host.IngestReply, want counts) {
	k.Helper()
	got := counts{
		r.DocumentsProcessed, r.DocumentsUnchanged, r.DocumentsRemoved, r.EmbeddingsGenerated, r.DocumentErrors,
	}
	if got != want {
		k.Errorf("got %+v, want %+v (errors %v, warnings %v)", got, want, r.Errors, r.Warnings)
	}
}

func (k *kb) syncExpecting(want counts) *host.IngestReply {
	k.Helper()
	reply := k.sync()
	k.expect(reply, want)
	return reply
}

func (k *kb) syncsQuietly() {
	k.Helper()
	if warnings := k.sync().Warnings; len(warnings) > 0 {
		k.Errorf("sync warns %q", warnings)
	}
}

// finds checks which documents have any of some words. It wants their ids in sorted order.
func (k *kb) finds(words string, want ...string) {
	k.Helper()
	got := ids(k.search(host.SearchRequest{Query: words, Mode: "fulltext", TopK: 1000}))
	slices.Sort(got)
	got = slices.Compact(got)
	if !slices.Equal(got, want) {
		k.Errorf("%q is found in %q, want %q", words, got, want)
	}
}

// wantIDs checks the documents of a search's hits, in the order of their ranks.
func (k *kb) wantIDs(req host.SearchRequest, want ...string) *host.SearchReply {
	k.Helper()
	reply := k.search(req)
	if got := ids(reply); !slices.Equal(got, want) {
		k.Errorf("%+v finds %q, want %q (warnings %q)", req, got, want, reply.Warnings)
	}
	return reply
}

// onlyHit returns the one hit for a word, once its citation has led back to that word.
func (k *kb) onlyHit(word string) host.Result {
	k.Helper()
	hits := k.search(host.SearchRequest{Query: word, Mode: "fulltext"}).Results
	if len(hits) != 1 {
		k.Fatalf("%q has %d hits, want 1", word, len(hits))
	}
	if text := k.read(hits[0].Citation).Text; !strings.Contains(text, word) {
		k.Errorf("%s reads as %q, without %q", hits[0].Citation, text, word)
	}
	return hits[0]
}

// searchesBy checks that a search for "oak" finds something, and in which mode it really ran.
func (k *kb) searchesBy(mode string) *host.SearchReply {
	k.Helper()
	reply := k.search(host.SearchRequest{Query: "oak"})
	if reply.SearchMode != mode || len(reply.Results) == 0 {
		k.Errorf("search ran as %s with %d results, want %s: %q",
			reply.SearchMode, len(reply.Results), mode, reply.Warnings)
	}
	return reply
}

// isRefused checks that this caller may not ingest a name.
func (k *kb) isRefused(name string) {
	k.Helper()
	wantCode(k.T, k.tryIngest(nil, name), "OUTSIDE_ROOTS")
}

// wantCode checks that an error has a code and a remedy, and which options it offers if any are given.
func wantCode(t *testing.T, err error, code string, options ...string) {
	t.Helper()
	e, ok := errors.AsType[*host.Error](err)
	if !ok || e.Code != code || e.Resolution.Action == "" {
		t.Fatalf("got %#v, want %s with a remedy", err, code)
	}
	if options != nil && !slices.Equal(e.Resolution.Options, options) {
		t.Errorf("%v offers %q, want %q", e, e.Resolution.Options, options)
	}
}

func wantWarning(t *testing.T, warnings []string, text string) {
	t.Helper()
	if !slices.ContainsFunc(warnings, func(w string) bool { return strings.Contains(w, text) }) {
		t.Errorf("no warning has %q: %q", text, warnings)
	}
}

// wantProblems checks that each source is listed with a reason that has some words, and that no other is.
func wantProblems(t *testing.T, problems []host.Problem, want map[string]string) {
	t.Helper()
	for _, p := range problems {
		words, isWanted := want[p.Source]
		if !isWanted || !strings.Contains(p.Reason, words) {
			t.Errorf("%s: %s; want %q", p.Source, p.Reason, words)
		}
	}
	if len(problems) != len(want) {
		t.Errorf("want %d problems, got:\n%s", len(want), reasons(problems))
	}
}
