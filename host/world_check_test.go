package host_test

import (
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/testenv"
)

// After each random change, the database has just what the world expects, and tells no assistant more than it may.
// ANOLE_STEPS=500 makes a long run of it, and ANOLE_SEED another one.
func TestIndexMirrorsARandomWorld(t *testing.T) {
	k := newKB(t, map[string]string{
		".captions":                   "",
		"a/sub/.keep":                 "",
		"b/.keep":                     "",
		"web/docs/public/_index.json": "[]",
	})
	w := &world{
		kb: k, Rand: rand.New(rand.NewPCG(uint64(testenv.Number("ANOLE_SEED", 1)), 0)), multimodal: true,
		files: map[string]string{}, texts: map[string]string{}, pages: map[string]*page{},
		ignored: map[string]bool{}, deleted: map[string]bool{},
	}
	w.kb = openKB(t, k.dir, w.withSite)
	for range 20 {
		w.edit(w.newName([]string{".md", ".png"}[w.IntN(2)]))
	}
	w.applyChoices(w.kb)
	// One assistant sees the whole database but for hidden pages, and the other is limited to a folder.
	// A cluster is always named, and so is never limited.
	readers := map[string]*kb{"": openKB(t, k.dir).assistant()}
	if !onCluster {
		readers["a/sub/"] = k.served("a/sub")
	}

	for step := range testenv.Number("ANOLE_STEPS", testenv.Size(16, 40)) {
		before := w.expected()
		for range 1 + w.IntN(4) {
			w.change()
		}
		purges := w.update()
		w.addOrDelete()
		w.checkDocuments()
		if purges {
			w.checkPurged(before)
		}
		for scope, reader := range readers {
			w.checkReader(reader, scope)
		}
		if step%8 == 7 && w.held == nil {
			w.checkAgainstFreshIngest()
		}
		if t.Failed() {
			t.Fatalf("at step %d", step)
		}
	}
}

// contents returns every document that an engine shows, by doc id.
func (k *kb) contents() map[string]*host.ReadReply {
	docs := map[string]*host.ReadReply{}
	for _, id := range k.listAll(host.ListRequest{}) {
		docs[id] = k.read(id)
	}
	return docs
}

// checkDocuments compares the database with what the world expects.
func (w *world) checkDocuments() {
	want, got := w.expected(), w.contents()
	gotIDs, wantIDs := slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want))
	if !slices.Equal(gotIDs, wantIDs) {
		w.Errorf("the database has %q, want %q", gotIDs, wantIDs)
		return
	}
	for id, doc := range got {
		word := want[id]
		if isPicture(id) {
			word = "shows"
		}
		if !strings.Contains(doc.Text, word) || (doc.Stale != "") != w.isAway(id) {
			w.Errorf("%s is %q and stale because %q, want %s in it", id, doc.Text, doc.Stale, word)
		}
	}
	if stats := w.stats(); stats.EmbeddedChunks != stats.TotalChunks || stats.TotalDocuments != len(want) {
		w.Errorf("%+v", stats)
	}
}

// checkPurged looks on the disk for the words of the documents that have gone.
func (w *world) checkPurged(before map[string]string) {
	now := w.expected()
	for id, word := range before {
		isRenamed := slices.Contains(slices.Collect(maps.Values(now)), word)
		if now[id] == "" && !isRenamed && w.isOnDisk(word) {
			w.Errorf("the text of %s is still on the disk", id)
		}
	}
}

// checkReader has an assistant try for all that it should not see, and looks for any of that in what it is told.
func (w *world) checkReader(reader *kb, scope string) {
	all := w.expected()
	secrets := map[string]string{}
	visible := maps.Clone(w.texts)
	for name, word := range w.files {
		if all[name] != "" && strings.HasPrefix(name, scope) {
			visible[name] = word
		} else {
			secrets[name] = word
		}
	}
	for name, p := range w.pages {
		if p.hide == 0 && scope == "" {
			visible["web:/"+name] = p.word
		} else {
			secrets["web/docs/"+name+".md"] = p.word
		}
	}
	for range 3 {
		// Whatever comes of this, it must not show below.
		if name := pickKey(w, secrets); name != "" {
			_, _ = reader.Ingest(w.Context(), w.request(nil, name))
			_, _ = reader.Delete(w.Context(), name)
		}
	}

	stats := reader.stats()
	contents := reader.contents()
	hits := reader.search(host.SearchRequest{Query: "note page text shows", TopK: 1000}).Results
	told := encode(w.T, []any{contents, hits})
	if len(contents) != len(visible) || stats.TotalDocuments != len(visible) || len(hits) != stats.TotalChunks {
		w.Errorf("in %q there are %d documents and %d hits, counted as %+v, want %d",
			scope, len(contents), len(hits), stats, len(visible))
	}
	for name, word := range secrets {
		// A page that may be seen can name a picture that may not.
		if strings.Contains(told, word) || strings.Contains(told, `"`+name+`"`) {
			w.Errorf("the reader of %q is told of %s", scope, name)
		}
	}
}

// checkAgainstFreshIngest compares the database with a new one that is given only the present state of the world.
func (w *world) checkAgainstFreshIngest() {
	fresh := openKB(w.T, w.dir, w.withSite, func(o *host.Options) { o.Database = w.path(".fresh") })
	defer func() { w.remove(".fresh") }()
	w.applyChoices(fresh)
	for id, word := range w.texts {
		w.must(fresh.AddText(w.Context(), host.TextRequest{DocID: id, Text: "A text about " + word}))
	}
	for id := range fresh.contents() {
		if w.deleted[id] {
			fresh.delete(id)
		}
	}
	got, want := w.contents(), fresh.contents()
	for _, docs := range []map[string]*host.ReadReply{got, want} {
		for id, doc := range docs {
			doc.ID = 0
			// Only the first database has been served on a/sub, which keeps others' alt texts out of there.
			if isPicture(id) && strings.HasPrefix(id, "a/sub/") {
				doc.Text, _, _ = strings.Cut(doc.Text, "\n")
			}
		}
	}
	if !reflect.DeepEqual(got, want) {
		w.Errorf("the database has\n%s\nand a fresh one\n%s", encode(w.T, got), encode(w.T, want))
	}
}
