package backendtest

import (
	"bytes"
	"math"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/sdk"
)

// withDocIDs returns a file with a document for each doc id.
func withDocIDs(source string, docIDs ...string) backend.Put {
	put := backend.Put{File: backend.File{Source: source}}
	for _, docID := range docIDs {
		doc := File(source, "oak").Documents[0]
		doc.DocID = docID
		put.Documents = append(put.Documents, doc)
	}
	return put
}

func fileRecordsAndCounts(f *fixture) {
	f.begin()
	put := File("a.MD", "oak", "elm", "ash")
	doc := put.Documents[0]
	doc.Chunks[2].Embeddings = nil
	doc.Picture = picture()
	// The backend sets these fields, whatever the caller wrote.
	put.File = backend.File{
		Source: "a.MD", Status: backend.StatusIndexed, Keys: []uint64{99}, Unembedded: 99, Pictures: 99,
	}
	f.put(put)
	record := backend.File{
		Source: "a.MD", Status: backend.StatusIndexed, Keys: []uint64{doc.Key}, Unembedded: 1, Pictures: 1,
	}
	counts := backend.Counts{
		Documents: 1, Chunks: 3, Embedded: 2, Pictures: 1,
		ContentTypes: map[string]int{"text": 1}, Extensions: map[string]int{".md": 1},
	}
	f.expect("a new record", f.file("a.MD"), &record)
	f.expect("its counts", f.state().Counts, counts)

	problem := &sdk.Error{Code: sdk.Damaged, Message: "cut short"}
	failed := backend.Put{Keep: true}
	failed.File = backend.File{Source: "a.MD", Status: backend.StatusFailed, Problem: problem}
	record.Status = backend.StatusFailed
	record.Problem = problem
	counts.Problems = map[string]int{string(sdk.Damaged): 1}
	f.put(failed)
	f.put(failed)
	f.expect("a record that keeps its documents", f.file("a.MD"), &record)
	f.expect("its counts", f.state().Counts, counts)
	f.expectList("the kept text", f.find("oak"), "a.MD")

	keep := backend.Put{File: backend.File{Source: "a.MD", Status: backend.StatusEmpty}, Keep: true}
	f.commit(backend.Change{Removes: []string{"a.MD", "a.MD", "unknown"}, Puts: []backend.Put{keep}})
	f.expect("a record that was removed and put at once", f.file("a.MD"), &keep.File)
	f.expect("its counts", f.state().Counts, backend.Counts{})
	f.expectList("the removed text", f.find("oak"))
}

func idsAreInheritedOrRestored(f *fixture) {
	f.begin()
	// ids commits a put, and returns the IDs that are stored for its documents.
	ids := func(change backend.Change, put backend.Put) (stored []uint64) {
		change.Puts = []backend.Put{put}
		f.commit(change)
		for _, doc := range put.Documents {
			stored = append(stored, f.document(doc.Key).ID)
			f.expect("the ID that the commit set", doc.ID, stored[len(stored)-1])
		}
		return stored
	}
	var plain backend.Change
	first := withDocIDs("a", "x", "y")
	f.expect("new documents", ids(plain, first), []uint64{1, 2})
	edit := withDocIDs("a", "y", "z", "y")
	f.expect("an edit", ids(plain, edit), []uint64{2, 3, 4})
	if edit.Documents[0].Key <= first.Documents[1].Key {
		f.Errorf("key %d came after key %d", edit.Documents[0].Key, first.Documents[1].Key)
	}
	f.expect("an edit with a lengthened doc id", ids(plain, withDocIDs("a", "y", "y")), []uint64{2, 4})
	f.expect("another source", ids(backend.Change{Removes: []string{"a"}}, withDocIDs("b", "y")), []uint64{5})

	restored := withDocIDs("b", "y", "w")
	restored.Documents[0].ID = 40
	restored.Documents[1].ID = 7
	f.expect("restored documents", ids(backend.Change{Restore: true}, restored), []uint64{40, 7})
	f.expect("the next new one", ids(plain, File("c", "oak")), []uint64{41})
}

func docIDsAreFreedFirstAndLengthened(f *fixture) {
	f.begin()
	holders := func() []string {
		return read(f.T, f.reader, func(r backend.Reader) ([]string, error) {
			return names(r.Entries(""), func(e *backend.Entry) string { return string(e.DocID + " in " + e.Source) })
		})
	}
	f.put(withDocIDs("a", "x"), withDocIDs("b", "y"))
	f.put(withDocIDs("a", "y"), withDocIDs("b", "x"))
	f.expectList("after a swap", holders(), "x in b", "y in a")

	late := withDocIDs("c", "x", "x")
	f.put(late, backend.Put{File: backend.File{Source: "b"}, Keep: true})
	f.expectList("beside a kept document", holders(), "x in b", "x~ in c", "x~~ in c", "y in a")
	f.expect("the doc id that the commit set", late.Documents[1].DocID, "x~~")

	f.commit(backend.Change{Removes: []string{"b", "c"}, Puts: []backend.Put{withDocIDs("d", "x")}})
	f.expectList("after a removal", holders(), "x in d", "y in a")
}

func wasmStaysWhileSettingsNameIt(f *fixture) {
	f.begin()
	// A cluster stores a module in blocks of a megabyte.
	modules := map[string][]byte{"aa": bytes.Repeat([]byte("\x00asm\xff"), 250_000), "bb": []byte("\x00asm")}
	expectStored := func(when string, want map[string][]byte) {
		f.Helper()
		for sum := range modules {
			got := read(f.T, f.reader, func(r backend.Reader) ([]byte, error) { return r.Wasm(sum) })
			if !bytes.Equal(got, want[sum]) {
				f.Errorf("%s, module %s has %d bytes, want %d", when, sum, len(got), len(want[sum]))
			}
		}
	}
	expectStored("at first", nil)
	f.commit(backend.Change{Wasm: modules})
	f.put(File("a", "oak"))
	expectStored("without new settings", modules)

	module := backend.Module{Name: "small", SHA256: "bb", Description: []byte("{}")}
	settings := backend.Settings{Modules: []backend.Module{module}}
	f.commit(backend.Change{Settings: &settings})
	f.expect("the settings", f.state().Settings, settings)
	expectStored("with settings that name one", map[string][]byte{"bb": modules["bb"]})
}

func failedCommitChangesNothing(f *fixture) {
	f.begin()
	f.put(File("a", "oak"), File("b", "oak"))
	before := f.state()
	// JSON has no NaN, so the commit fails at its very last record.
	bad := File("c", "elm")
	bad.File.Metadata = map[string]any{"n": math.NaN()}
	err := f.lease.Commit(f.Context(), backend.Change{
		Settings: &backend.Settings{NoModel: "changed"},
		Removes:  []string{"a"},
		Puts:     []backend.Put{File("b", "elm"), bad},
		Erasure:  backend.EraseNow,
	})
	if err == nil {
		f.Fatal("the commit succeeded")
	}
	f.reader = f.open()
	f.expect("the state", f.state(), before)
	f.expectList("the old text", f.find("oak"), "a", "b")

	f.put(File("d", "elm"))
	f.expectList("the new text after the next commit", f.find("elm"), "d")
	f.expectList("the files", f.sources(""), "a", "b", "d")
	if f.state().Version == before.Version {
		f.Error("a commit left the version as it was")
	}
}

func purgeKeepsWhatIsAlive(f *fixture) {
	f.begin()
	must(f, f.lease.Purge(f.Context()))
	alive := File("a", "oak", "elm")
	alive.Documents[0].Picture = picture()
	noChunks := File("empty")
	f.put(alive, File("b", "oak"), File("c", "oak"), noChunks)
	f.commit(backend.Change{Removes: []string{"b"}, Puts: []backend.Put{File("c", "ash")}, Erasure: backend.EraseNow})
	counts := f.state().Counts
	f.expectList("before the purge", f.find("oak"), "a")

	must(f, f.lease.Purge(f.Context()))
	f.expect("the erasure", f.state().Erasure, backend.EraseLater)
	f.expect("the counts", f.state().Counts, counts)
	f.expectList("the old text", f.find("oak"), "a")
	f.expectList("the new text", f.find("ash"), "c")
	for _, want := range append(alive.Documents, noChunks.Documents...) {
		f.expect(want.Source, f.document(want.Key), want)
	}
}
