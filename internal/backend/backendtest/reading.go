package backendtest

import (
	"strings"
	"time"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

func picture() *corpus.Picture {
	image := sdk.Image{MediaType: "image/png", Data: []byte("\x89PNG\x00\xff")}
	return &corpus.Picture{Image: image, Text: "alt", Caption: "a tree", Captioner: "labels"}
}

func documentComesBackWhole(f *fixture) {
	f.begin()
	put := File("caf\xe9/a.md", strings.Repeat("é long text ", 700), "tail")
	want := put.Documents[0]
	want.Title = "Title"
	want.Modified = time.Unix(1700000000, 5).UTC()
	want.Metadata = map[string]any{"tags": []any{"x"}, "n": 1.5}
	want.Links = []sdk.Link{{Kind: sdk.LinkURL, Target: "b.md"}}
	want.Picture = picture()
	tail := &want.Chunks[1]
	tail.Place = corpus.Place{Lines: [2]int{2, 2}, Pages: [2]int{3, 4}, Rows: [2]int{5, 6}, Part: "Sheet"}
	tail.Headings = []string{"A", "B"}
	tail.Defines = []corpus.Definition{{Name: "B", Scope: []string{"A"}, Kind: "method", Line: 3, Lines: [2]int{2, 9}}}
	tail.Embeddings[0].Vectors = vectorsOf("one", "two")
	f.put(put)

	f.expect("the document", f.document(want.Key), want)
	entry := read(f.T, f.reader, func(r backend.Reader) (*backend.Entry, error) { return r.Find(want.DocID) })
	f.expect("its entry", entry, backend.EntryOf(want))
	stored := read(f.T, f.reader, func(r backend.Reader) (*corpus.Picture, error) { return r.Picture(want.Key) })
	f.expect("its picture", stored, picture())
	chunk := read(f.T, f.reader, func(r backend.Reader) (corpus.Chunk, error) { return r.Chunk(want.Key, 1) })
	f.expect("its last chunk", chunk, corpus.Chunk{
		Range: tail.Range, Place: tail.Place, Headings: tail.Headings, Defines: tail.Defines,
	})

	// A backend stores text in blocks of a few kilobytes, and this range spans several.
	part := sdk.Range{Start: 1990, End: 8200}
	text := read(f.T, f.reader, func(r backend.Reader) (string, error) { return r.Text(want.Key, part) })
	f.expect("a part of its text", text, want.Text[part.Start:part.End])
}

func listsAreInOrderOfBytes(f *fixture) {
	f.begin()
	// Two of the names are not UTF-8, and would be equal if their bad bytes were replaced.
	sorted := []string{"B", "a", "a b", "a/b", "b\xfe", "b\xff", "é"}
	f.put(File(sorted[5], "oak"), File(sorted[1], "oak"), File(sorted[6], "oak"))
	f.put(File(sorted[3], "oak"), File(sorted[0], "oak"), File(sorted[4], "oak"), File(sorted[2], "oak"))
	for from, want := range map[string][]string{"": sorted, "a": sorted[1:], "b\xfe\x00": sorted[5:], "ü": nil} {
		f.expectList("files from "+from, f.sources(from), want...)
		docIDs := read(f.T, f.reader, func(r backend.Reader) ([]string, error) {
			return names(r.Entries(from), func(e *backend.Entry) string { return string(e.DocID) })
		})
		f.expectList("entries from "+from, docIDs, want...)
	}
	f.expectList("a search", f.find("oak"), sorted...)
	f.expect("a file that is not there", f.file("b"), (*backend.File)(nil))
	entry := read(f.T, f.reader, func(r backend.Reader) (*backend.Entry, error) { return r.Find("b") })
	f.expect("a document that is not there", entry, (*backend.Entry)(nil))
}

func vectorsAndLabelsFollowTheirDocuments(f *fixture) {
	f.begin()
	linking := func(source string) backend.Put {
		put := File(source, "oak")
		put.Documents[0].Links = []sdk.Link{{Kind: sdk.LinkWiki, Target: "Target"}}
		return put
	}
	vectors := func() [][]float32 {
		return read(f.T, f.reader, func(r backend.Reader) ([][]float32, error) { return r.Vectors(inputOf("oak")) })
	}
	links := corpus.LinkingLabel("target")

	f.put(linking("a"), linking("b"), File("target.md", "elm"))
	f.expectList("named target", f.labelled(corpus.NamedLabel("target"), 10), "target.md")
	f.expectList("linking to it", f.labelled(links, 10), "a", "b")
	f.expect("documents within a limit of one", len(f.labelled(links, 1)), 1)

	f.remove("a")
	f.expectList("linking after a removal", f.labelled(links, 10), "b")
	f.expect("vectors that one chunk still has", vectors(), vectorsOf("oak"))

	f.put(File("b", "ash"))
	f.expectList("linking after an edit", f.labelled(links, 10))
	f.expect("vectors that no chunk has", vectors(), [][]float32(nil))
}

func aliasesAreLabels(f *fixture) {
	f.begin()
	aliased := func(source string, aliases any) backend.Put {
		put := File(source, "oak")
		put.Documents[0].Metadata = map[string]any{"aliases": aliases}
		return put
	}
	named := func(name string) []string { return f.labelled(corpus.NamedLabel(name), 10) }

	f.put(aliased("a", []string{"Loaf"}), aliased("b", []any{1, "loaf"}), aliased("c", "Loaf"))
	f.expectList("named loaf", named("loaf"), "a", "b", "c")

	f.remove("a")
	f.put(aliased("b", "Bun"))
	f.expectList("named loaf after a removal and an edit", named("loaf"), "c")
	f.expectList("named bun", named("bun"), "b")
}

func onlyAndExceptNarrowASearch(f *fixture) {
	f.begin()
	puts := []backend.Put{File("a", "oak"), File("b", "oak"), File("c", "oak")}
	f.put(puts...)
	a := puts[0].Documents[0].Key
	b := puts[1].Documents[0].Key
	for kind, q := range map[string]corpus.Query{
		"keywords": {Text: "oak"},
		"vectors":  {Vectors: map[string][]float32{corpus.TextSpace: vectorsOf("oak")[0]}},
	} {
		narrowed := func(only, except []uint64) []string {
			q.Only = only
			q.Except = except
			return search(f.T, f.reader, q)
		}
		f.expectList(kind+", only a and b", narrowed([]uint64{a, b}, nil), "a", "b")
		f.expectList(kind+", except b", narrowed(nil, []uint64{b}), "a", "c")
		f.expectList(kind+", both", narrowed([]uint64{a, b}, []uint64{b}), "a")
		f.expectList(kind+", only nothing", narrowed([]uint64{}, nil))
	}
}
