package host_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/host"
)

func TestCitationsAreExact(t *testing.T) {
	page := "---\ntitle: Trees\ntags: [wood]\n---\n\n# Forest\n\n" + sections("oak", "elm", "yew")
	k := newKB(t, map[string]string{"a.md": strings.ReplaceAll(page, "\n", "\r\n"), "short.txt": "ok"})
	for _, chunker := range []string{"structure", "recursive", "words"} {
		k.ingest(settings{"embedder.plugin": "hash", "chunker.plugin": chunker}, ".")
		for _, r := range k.search(host.SearchRequest{Query: "grows", Source: "a.md"}).Results {
			cited := strings.Join(strings.Split(page, "\n")[r.Lines[0]-1:r.Lines[1]], "\n")
			if !strings.Contains(cited, r.Text) || strings.Count(cited, "\n") != strings.Count(r.Text, "\n") {
				t.Errorf("%s: %s is %q, and the hit %q", chunker, r.Citation, cited, r.Text)
			}
		}
	}
	k.ingest(settings{"chunker.plugin": "structure"}, ".")
	r := k.search(host.SearchRequest{Query: "elm"}).Results[0]
	if r.Citation != "a.md:12-14" || !slices.Equal(r.Headings, []string{"Forest", "About elm"}) ||
		r.Document.Title != "Trees" || r.Chunk != 1 {
		t.Errorf("%+v", r)
	}
	r = k.search(host.SearchRequest{Query: "ok"}).Results[0]
	if r.Citation != "short.txt:1-1" || r.Document.Title != "short" {
		t.Errorf("%+v", r)
	}
}

func TestPagesAndSeveralDocumentsInAFile(t *testing.T) {
	filler := strings.Repeat("Leaves fall. ", 60)
	k := newKB(t, map[string]string{"a.book": "one:" + filler + "|oak " + filler + "\ntwo:elm\n"})
	k.expect(k.ingest(hashed, "."), counts{processed: 2, embedded: 3})
	r := k.search(host.SearchRequest{Query: "oak", ContentType: "book"}).Results[0]
	if r.Citation != "a.book#one#page=2" || r.Page != 2 || r.Lines != [2]int{} || r.Document.DocID != "a.book#one" {
		t.Errorf("%+v", r)
	}
	_, err := k.Read(t.Context(), host.ReadRequest{Source: "a.book"})
	wantCode(t, err, "INVALID_ARGUMENT", "a.book#one", "a.book#two")
	k.delete("a.book#one")
	k.rebuild()
	k.finds("oak")
	k.finds("elm", "a.book#two")
}

// A request or the database chooses the reranker, and one that fails leaves the first order.
func TestReranking(t *testing.T) {
	k := newKB(t, map[string]string{
		"1.md": "oak",
		"2.md": "an oak in a field",
		"3.md": "the tallest oak that stands in the whole valley",
	})
	k.ingest(hashed, ".")
	first := ids(k.search(host.SearchRequest{Query: "oak"}))

	reply := k.search(host.SearchRequest{Query: "oak", RerankStrategy: "longest", TopK: 1, Explain: true})
	r := reply.Results[0]
	hasMovedUp := r.Document.DocID == "3.md" && first[0] != "3.md"
	if !hasMovedUp || reply.RerankingStrategy != "longest" || r.Score != 0.47 || r.Explain["length"] != 47 {
		t.Errorf("%+v after %v", reply, first)
	}
	reply = k.search(host.SearchRequest{Query: "oak", RerankStrategy: "broken"})
	wantWarning(t, reply.Warnings, "no idea about oak")
	if reply.RerankingStrategy != "disabled" || !slices.Equal(ids(reply), first) {
		t.Errorf("%+v", reply)
	}
	_, err := k.Search(t.Context(), host.SearchRequest{Query: "oak", RerankStrategy: "nope"})
	wantCode(t, err, "INVALID_ARGUMENT")

	k.ingest(settings{"reranker.plugin": "shortest"})
	k.wantIDs(host.SearchRequest{Query: "valley oak", MinScore: 0.8}, "1.md", "2.md")
	reply = k.search(host.SearchRequest{Query: "oak", Rerank: new(false)})
	if reply.RerankingStrategy != "disabled" {
		t.Errorf("switched off: %+v", reply)
	}
}

func TestReadAndList(t *testing.T) {
	k := newKB(t, map[string]string{"x/a.md": "é1 é2 é3 é4 é5 é6 é7", "y/a.md": "oak", "y/b.md": "elm"})
	k.ingest(settings{"chunker.plugin": "words", "chunker.size": 3, "chunker.overlap": 1, "embedder.plugin": "none"})
	k.ingest(nil, ".")
	for want, req := range map[string]host.ReadRequest{
		"é3 é4 é5":       {Source: "x/a.md", Chunk: new(1)},
		"é1 é2 é3 é4 é5": {Source: k.path("x/a.md"), Chunk: new(0), Context: 1},
		"é2 é":           {Source: "x/a.md", Offset: 3, MaxChars: 4},
		"elm":            {Source: "b.md"},
	} {
		r, err := k.Read(t.Context(), req)
		if err != nil || r.Text != want || r.NextOffset != req.Offset+req.MaxChars {
			t.Errorf("%+v gave %+v, %v", req, r, err)
		}
	}
	_, err := k.Read(t.Context(), host.ReadRequest{Source: "x/a.md", Chunk: new(3)})
	wantCode(t, err, "NOT_FOUND")
	_, err = k.Read(t.Context(), host.ReadRequest{Source: "a.md"})
	wantCode(t, err, "INVALID_ARGUMENT", "x/a.md", "y/a.md")

	listed := k.listAll(host.ListRequest{Source: "y", Limit: 1})
	if !slices.Equal(listed, []string{"y/a.md", "y/b.md"}) {
		t.Errorf("listed %v", listed)
	}
}

// The weakest matches are the newest here, so any candidate that came in with the further hits would sort first.
func TestFurtherHitsDoNotChangeWhatIsQuoted(t *testing.T) {
	files := map[string]string{}
	for i := range 140 {
		text := fmt.Sprintf("---\ndate: %d-01-01\n---\noak oak note%d%s", 1880+i, i, strings.Repeat(" leaf", i/10))
		files[fmt.Sprintf("%03d.md", i)] = text
	}
	for i := range 400 {
		files[fmt.Sprintf("other/%d.md", i)] = fmt.Sprint("elm ", i, strings.Repeat(" leaf", 20))
	}
	k := newKB(t, files)
	k.ingest(keywordsOnly, ".")
	req := host.SearchRequest{Query: "oak", Brief: true, Sort: "date"}
	want := ids(k.search(req))
	req.Further = 30
	reply := k.search(req)
	if got := ids(reply); len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if len(reply.Further) != 30 || reply.Further[0].Rank != len(want)+1 {
		t.Errorf("the further hits are %+v", reply.Further)
	}
}
