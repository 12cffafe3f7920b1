package host_test

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/testenv"
)

func TestOnlyChangesAreRedone(t *testing.T) {
	k := newKB(t, map[string]string{"d/a.md": sections("oak", "elm"), "d/b.md": sections("ash")})
	k.expect(k.ingest(hashed, "d"), counts{processed: 2, embedded: 3})
	k.expect(k.ingest(nil, "d"), counts{unchanged: 2})

	must(t, os.Chtimes(k.path("d/a.md"), time.Time{}, time.Unix(1e9, 0)))
	k.expect(k.ingest(nil, "d"), counts{unchanged: 2})

	// The same size and the same time: only the bytes tell.
	k.write("d/a.md", sections("oak", "yew"))
	must(t, os.Chtimes(k.path("d/a.md"), time.Time{}, time.Unix(1e9, 0)))
	if runtime.GOOS != "windows" {
		k.expect(k.ingest(nil, "d"), counts{processed: 1, unchanged: 1, embedded: 1})
		k.finds("elm")
		k.finds("yew", "d/a.md")
	}

	k.rename("d/b.md", "d/c.md")
	k.write("d/copy.md", sections("ash"))
	k.expect(k.ingest(nil, "d"), counts{processed: 2, unchanged: 1, removed: 1})
	k.finds("ash", "d/c.md", "d/copy.md")

	k.write("d/c.md", " \n")
	r := k.sync()
	k.expect(r, counts{unchanged: 2, removed: 1})
	if !slices.Equal(r.Skipped, []host.Problem{{Source: "d/c.md", Reason: "empty"}}) {
		t.Errorf("skipped %v", r.Skipped)
	}
}

func TestIdenticalTextIsEmbeddedOnceAcrossBatches(t *testing.T) {
	files := map[string]string{}
	for i := range 600 {
		files[fmt.Sprintf("%03d.md", i)] = fmt.Sprint("note ", i%7)
	}
	k := newKB(t, files)
	k.expect(k.ingest(hashed, "."), counts{processed: 600, embedded: 7})
}

func TestNewChunkerRedoesDocuments(t *testing.T) {
	k := newKB(t, map[string]string{"a.md": "one two three four five six"})
	k.ingest(hashed, ".")
	k.ingest(settings{"chunker": settings{"plugin": "words", "size": "2", "overlap": 0}})
	k.syncExpecting(counts{processed: 1, embedded: 3})
	k.expect(k.ingest(settings{"chunker.plugin": "words"}, "."), counts{unchanged: 1})
}

func TestOnlyThePathIsPruned(t *testing.T) {
	k := newKB(t, map[string]string{"d/a.md": "oak", "d2/b.md": "oak", "d/c.txt": "oak"})
	k.ingest(hashed, "d", "d2")
	k.remove("d/a.md")
	k.remove("d2/b.md")
	k.write("d/.gitignore", "*.txt\n")
	r := k.ingest(nil, "d")
	k.expect(r, counts{removed: 2})
	wantWarning(t, r.Warnings, "d/c.txt (ignored by .gitignore)")
	k.finds("oak", "d2/b.md")
	k.expect(k.ingest(nil, "d2/b.md"), counts{removed: 1})
}

func TestMissingMountIsNoMassDelete(t *testing.T) {
	files := map[string]string{}
	for i := range 12 {
		files[fmt.Sprintf("disk/%d.md", i)] = "oak"
	}
	k := newKB(t, files)
	k.ingest(hashed, "disk")
	k.remove("disk")
	r := k.sync()
	wantWarning(t, r.Warnings, "is missing")
	wantCode(t, k.tryIngest(nil, "disk"), "NOT_FOUND")

	must(t, os.Mkdir(k.path("disk"), 0o777))
	if r = k.sync(); r.Documents != 12 {
		t.Errorf("%d documents are left", r.Documents)
	}
	wantWarning(t, r.Warnings, "not mounted")
	k.expect(k.ingest(nil, "disk"), counts{removed: 12})
}

func TestDeletedStaysDeleted(t *testing.T) {
	k := newKB(t, map[string]string{"a.md": "oak", "b.md": "oak", "c.md": "oak"})
	k.ingest(hashed, ".")
	_, err := k.Delete(t.Context(), "a.md", "nothing.md")
	wantCode(t, err, "NOT_FOUND")
	k.finds("oak", "a.md", "b.md", "c.md")

	reply, err := k.Delete(t.Context(), "a.md", k.path("b.md"))
	must(t, err)
	if reply.ChunksRemoved != 2 {
		t.Errorf("%+v", reply)
	}
	k.ingest(settings{"chunker.plugin": "words"}, ".")
	k.rebuild()
	k.finds("oak", "c.md")

	k.write("a.md", "oak again")
	k.ingest(nil, ".")
	k.finds("oak", "a.md", "c.md")
	k.ingest(nil, "b.md")
	k.finds("oak", "a.md", "b.md", "c.md")
}

func TestBadFileFailsAloneAndKeepsItsLastVersion(t *testing.T) {
	k := newKB(t, map[string]string{
		".model": "v1",
		"a.md":   "oak",
		"b.book": "x:oak",
		"c.md":   "oak tree",
		"d.md":   "elm",
		"e.xyz":  "?",
	})
	k.ingest(k.fakeModel(), ".")
	k.write("a.md", "\x00\x01\x02 au lait")
	k.write("b.book", "panic:")
	k.write("c.md", "poison")
	k.write("d.md", "yew")
	for _, want := range []counts{{processed: 2, embedded: 1, failed: 3}, {unchanged: 2, failed: 3}} {
		r := k.ingest(nil, ".")
		k.expect(r, want)
		for i, cause := range []string{"binary", "torn page", "choked"} {
			if !strings.Contains(r.Errors[i].Reason, cause) {
				t.Errorf("%v does not name %q", r.Errors[i], cause)
			}
		}
	}
	k.rebuild()
	k.finds("oak", "a.md", "b.book#x")
	k.finds("poison", "c.md") // What the model refuses is still found by keyword.
	stats := k.stats()
	if stats.FailedFiles["binary"] != 1 || stats.FailedFiles["failed"] != 1 ||
		stats.SkippedFiles["no loader for .xyz files"] != 1 {
		t.Errorf("failed %v, skipped %v", stats.FailedFiles, stats.SkippedFiles)
	}
}

func TestOddNamesAreExact(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux allows all of these names")
	}
	k := newKB(t, nil)
	// The source is the file's name in replies, and typed is another way in which a user may write it.
	files := []struct{ name, source, typed string }{
		{" lead.md", " lead.md", " lead.md"},
		{"[a]*.md", "[a]*.md", "[a]*.md"},
		{"caf\xe8.md", "caf%E8.md", "caf%E8.md"},
		{"caf\xe9.md", "caf%E9.md", "caf\xe9.md"},
		{"e\u0301te\u0301/a\u0300.md", "e\u0301te\u0301/a\u0300.md", "\u00e9t\u00e9/\u00e0.md"},
		{"new\nline.md", "new\nline.md", "new\nline.md"},
		{"日本語.MD", "日本語.MD", "日本語.MD"},
	}
	for i, f := range files {
		k.write(f.name, fmt.Sprint("oak ", i))
	}
	k.write("e\u0301te\u0301/b.md", "elm")
	k.ingest(hashed, ".")
	k.expect(k.ingest(nil, "."), counts{unchanged: 8})
	for i, f := range files {
		for _, name := range []string{f.source, f.typed} {
			if text := k.read(name).Text; text != fmt.Sprint("oak ", i) {
				t.Errorf("%q reads as %q", name, text)
			}
			k.wantIDs(host.SearchRequest{Query: "oak", Source: name}, f.source)
		}
		k.delete(f.typed)
	}
	k.delete("\u00e9t\u00e9")
	k.finds("oak elm")
}

func TestGlobsAndMetadataAreRemembered(t *testing.T) {
	k := newKB(t, map[string]string{"d/a.md": "oak", "d/sub/old/b.md": "oak", "d/sub/c.md": "oak"})
	req := k.request(hashed, "d")
	req.Exclude = []string{"sub/old/**"}
	req.Metadata = settings{"team": "ops"}
	k.run(req)
	k.write("d/new.md", "oak")
	k.syncExpecting(counts{processed: 1, unchanged: 2})
	k.expect(k.ingest(nil, "d/sub"), counts{unchanged: 1})
	k.attach("d/a.md", settings{"team": "dev"})
	k.ingest(nil, "d")
	k.rebuild()
	ofOps := []host.Filter{{Key: "team", Op: "=", Value: "ops"}}
	got := ids(k.search(host.SearchRequest{Query: "oak", Filters: ofOps}))
	slices.Sort(got)
	if !slices.Equal(got, []string{"d/new.md", "d/sub/c.md"}) {
		t.Errorf("team=ops: %v", got)
	}
}

func TestDatabaseMovesWithItsFolder(t *testing.T) {
	needsFolder(t)
	k := newKB(t, map[string]string{"d/a.md": "oak"})
	k.ingest(hashed, "d")
	copied := testenv.Folder(t, nil)
	must(t, os.CopyFS(copied, os.DirFS(k.dir)))
	moved := openKB(t, copied)
	moved.expect(moved.sync(), counts{unchanged: 1})
}

func TestNothingToIndexIsAWarning(t *testing.T) {
	k := newKB(t, map[string]string{".gitignore": "*\n", "a.md": "oak"})
	r := k.ingest(hashed, ".")
	wantWarning(t, r.Warnings, "no file to index")
	if !slices.Contains(r.Skipped, host.Problem{Source: "a.md", Reason: "ignored by .gitignore"}) {
		t.Errorf("skipped %v", r.Skipped)
	}
}

// stopAfterFirstBatch returns a context that is cancelled as soon as some work has been reported as done.
func (k *kb) stopAfterFirstBatch() context.Context {
	ctx, stop := context.WithCancel(k.Context())
	k.Cleanup(stop)
	return host.WithProgress(ctx, func(p host.Progress) {
		if p.Done > 0 {
			stop()
		}
	})
}

func TestStoppedIngestResumes(t *testing.T) {
	k := newKB(t, manyNotes(1200))
	_, err := k.Ingest(k.stopAfterFirstBatch(), k.request(hashed, "d"))
	if err == nil {
		t.Fatal("the ingest was not stopped")
	}
	if r := k.ingest(nil, "d"); r.DocumentsUnchanged == 0 || r.DocumentsProcessed == 0 || r.Documents != 1200 {
		t.Errorf("%+v", r)
	}
}

// Three engines that ingest one folder at once embed each note only once.
func TestEnginesShareTheWork(t *testing.T) {
	k := newKB(t, manyNotes(300))
	replies := make([]*host.IngestReply, 3)
	errs := make([]error, 3)
	var wg sync.WaitGroup
	for i := range replies {
		other := openKB(t, k.dir)
		wg.Go(func() {
			replies[i], errs[i] = other.Ingest(t.Context(), k.request(hashed, "d"))
		})
	}
	wg.Wait()
	embedded := 0
	for i := range replies {
		embedded += k.must(replies[i], errs[i]).EmbeddingsGenerated
	}
	if embedded != 300 {
		t.Errorf("%d embeddings for 300 notes", embedded)
	}
}

func TestLongIngestLetsAnotherWriterIn(t *testing.T) {
	testenv.OnlyInCI(t, "it waits for a writer's turn to end")
	k := newKB(t, manyNotes(2000))
	k.write("first.md", "oak")
	k.ingest(hashed, "first.md")
	other := openKB(t, k.dir)
	deleted := make(chan error, 1)
	startDeleting := sync.OnceFunc(func() {
		go func() {
			_, err := other.Delete(t.Context(), "first.md")
			deleted <- err
		}()
	})
	// Each batch is made slow until the other writer has had its turn.
	ctx := host.WithProgress(t.Context(), func(p host.Progress) {
		startDeleting()
		_, err := k.Read(t.Context(), host.ReadRequest{Source: "first.md"})
		if p.Total > 0 && err == nil {
			time.Sleep(time.Second)
		}
	})
	reply := k.must(k.Ingest(ctx, k.request(nil, "d")))
	must(t, <-deleted)
	if reply.Documents != 2000 || reply.DocumentsProcessed != 2000 {
		t.Errorf("the deletion waited for the end, or files were lost: %+v", reply)
	}
}
