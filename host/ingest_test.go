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

// sections is a page whose sections are each long enough to be a chunk.
func sections(words ...string) string {
	var page strings.Builder
	for _, word := range words {
		fmt.Fprintf(&page, "## About %s\n\n%s\n\n", word, strings.Repeat("The "+word+" grows here. ", 20))
	}
	return page.String()
}

func TestOnlyChangesAreRedone(t *testing.T) {
	k := newKB(t, map[string]string{"d/a.md": sections("oak", "elm"), "d/b.md": sections("ash")})
	k.expect(k.ingest(hashed, "d"), counts{2, 0, 0, 3, 0})
	k.expect(k.ingest(nil, "d"), counts{0, 2, 0, 0, 0})

	must(t, os.Chtimes(k.path("d/a.md"), time.Time{}, time.Unix(1e9, 0)))
	k.expect(k.ingest(nil, "d"), counts{0, 2, 0, 0, 0})

	// The same size and the same time: only the bytes tell.
	k.write("d/a.md", sections("oak", "yew"))
	must(t, os.Chtimes(k.path("d/a.md"), time.Time{}, time.Unix(1e9, 0)))
	if runtime.GOOS != "windows" {
		k.expect(k.ingest(nil, "d"), counts{1, 1, 0, 1, 0})
		k.finds("elm")
		k.finds("yew", "d/a.md")
	}

	must(t, os.Rename(k.path("d/b.md"), k.path("d/c.md")))
	k.write("d/copy.md", sections("ash"))
	k.expect(k.ingest(nil, "d"), counts{2, 1, 1, 0, 0})
	k.finds("ash", "d/c.md", "d/copy.md")

	k.write("d/c.md", " \n")
	r := k.do(k.Sync(t.Context()))
	k.expect(r, counts{0, 2, 1, 0, 0})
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
	k.expect(k.ingest(hashed, "."), counts{600, 0, 0, 7, 0})
}

func TestNewChunkerRedoesDocuments(t *testing.T) {
	k := newKB(t, map[string]string{"a.md": "one two three four five six"})
	k.ingest(hashed, ".")
	k.ingest(settings{"chunker": settings{"plugin": "words", "size": "2", "overlap": 0}})
	k.expect(k.do(k.Sync(t.Context())), counts{1, 0, 0, 3, 0})
	k.expect(k.ingest(settings{"chunker.plugin": "words"}, "."), counts{0, 1, 0, 0, 0})
}

func TestOnlyThePathIsPruned(t *testing.T) {
	k := newKB(t, map[string]string{"d/a.md": "oak", "d2/b.md": "oak", "d/c.txt": "oak"})
	k.ingest(hashed, "d", "d2")
	must(t, os.Remove(k.path("d/a.md")))
	must(t, os.Remove(k.path("d2/b.md")))
	k.write("d/.gitignore", "*.txt\n")
	r := k.ingest(nil, "d")
	k.expect(r, counts{0, 0, 2, 0, 0})
	wantWarning(t, r.Warnings, "d/c.txt (ignored by .gitignore)")
	k.finds("oak", "d2/b.md")
	k.expect(k.ingest(nil, "d2/b.md"), counts{0, 0, 1, 0, 0})
}

func TestMissingMountIsNoMassDelete(t *testing.T) {
	files := map[string]string{}
	for i := range 12 {
		files[fmt.Sprintf("disk/%d.md", i)] = "oak"
	}
	k := newKB(t, files)
	k.ingest(hashed, "disk")
	must(t, os.RemoveAll(k.path("disk")))
	r := k.do(k.Sync(t.Context()))
	wantWarning(t, r.Warnings, "is missing")
	_, err := k.Ingest(t.Context(), host.IngestRequest{Paths: []string{k.path("disk")}})
	wantCode(t, err, "NOT_FOUND")

	must(t, os.Mkdir(k.path("disk"), 0o777))
	if r = k.do(k.Sync(t.Context())); r.Documents != 12 {
		t.Errorf("%d documents are left", r.Documents)
	}
	wantWarning(t, r.Warnings, "not mounted")
	k.expect(k.ingest(nil, "disk"), counts{0, 0, 12, 0, 0})
}

func TestDeletedStaysDeleted(t *testing.T) {
	k := newKB(t, map[string]string{"a.md": "oak", "b.md": "oak", "c.md": "oak"})
	k.ingest(hashed, ".")
	_, err := k.Delete(t.Context(), "a.md", "nothing.md")
	wantCode(t, err, "NOT_FOUND")
	k.finds("oak", "a.md", "b.md", "c.md")

	reply, err := k.Delete(t.Context(), "a.md", k.path("b.md"))
	if must(t, err); reply.ChunksRemoved != 2 {
		t.Errorf("%+v", reply)
	}
	k.ingest(settings{"chunker.plugin": "words"}, ".")
	k.do(k.Rebuild(t.Context()))
	k.finds("oak", "c.md")

	k.write("a.md", "oak again")
	k.ingest(nil, ".")
	k.finds("oak", "a.md", "c.md")
	k.ingest(nil, "b.md")
	k.finds("oak", "a.md", "b.md", "c.md")
}

func TestBadFileFailsAloneAndKeepsItsLastVersion(t *testing.T) {
	k := newKB(t, map[string]string{".model": "v1", "a.md": "oak", "b.book": "x:oak", "c.md": "oak tree", "d.md": "elm", "e.xyz": "?"})
	k.ingest(k.steered(), ".")
	k.write("a.md", "\x00\x01\x02 au lait")
	k.write("b.book", "panic:")
	k.write("c.md", "poison")
	k.write("d.md", "yew")
	for _, want := range []counts{{2, 0, 0, 1, 3}, {0, 2, 0, 0, 3}} {
		r := k.ingest(nil, ".")
		k.expect(r, want)
		for i, cause := range []string{"binary", "torn page", "choked"} {
			if !strings.Contains(r.Errors[i].Reason, cause) {
				t.Errorf("%v does not name %q", r.Errors[i], cause)
			}
		}
	}
	k.do(k.Rebuild(t.Context()))
	k.finds("oak", "a.md", "b.book#x")
	k.finds("poison", "c.md") // What the model refuses is still found by keyword.
	stats, err := k.Stats(t.Context())
	if must(t, err); stats.FailedFiles["binary"] != 1 || stats.FailedFiles["failed"] != 1 || stats.SkippedFiles["no loader for .xyz files"] != 1 {
		t.Errorf("failed %v, skipped %v", stats.FailedFiles, stats.SkippedFiles)
	}
}

func TestOddNamesAreExact(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux allows all of these names")
	}
	k := newKB(t, nil)
	// Each file, its source in replies, and what a user types for it.
	files := [][3]string{
		{" lead.md", " lead.md", " lead.md"},
		{"[a]*.md", "[a]*.md", "[a]*.md"},
		{"caf\xe8.md", "caf%E8.md", "caf%E8.md"},
		{"caf\xe9.md", "caf%E9.md", "caf\xe9.md"},
		{"e\u0301te\u0301/a\u0300.md", "e\u0301te\u0301/a\u0300.md", "\u00e9t\u00e9/\u00e0.md"},
		{"new\nline.md", "new\nline.md", "new\nline.md"},
		{"日本語.MD", "日本語.MD", "日本語.MD"},
	}
	for i, f := range files {
		k.write(f[0], fmt.Sprint("oak ", i))
	}
	k.write("e\u0301te\u0301/b.md", "elm")
	k.ingest(hashed, ".")
	k.expect(k.ingest(nil, "."), counts{0, 8, 0, 0, 0})
	for i, f := range files {
		for _, name := range f[1:] {
			if r, err := k.Read(t.Context(), host.ReadRequest{Source: name}); err != nil || r.Text != fmt.Sprint("oak ", i) {
				t.Errorf("read %q: %v", name, err)
			}
			if got := ids(k.search(host.SearchRequest{Query: "oak", Source: name})); !slices.Equal(got, f[1:2]) {
				t.Errorf("the source %q has %q", name, got)
			}
		}
		k.delete(f[2])
	}
	k.delete("\u00e9t\u00e9")
	k.finds("oak elm")
}

func TestGlobsAndMetadataAreRemembered(t *testing.T) {
	k := newKB(t, map[string]string{"d/a.md": "oak", "d/sub/old/b.md": "oak", "d/sub/c.md": "oak"})
	k.do(k.Ingest(t.Context(), host.IngestRequest{
		Paths: []string{k.path("d")}, Settings: hashed, Exclude: []string{"sub/old/**"}, Metadata: settings{"team": "ops"},
	}))
	k.write("d/new.md", "oak")
	k.expect(k.do(k.Sync(t.Context())), counts{1, 2, 0, 0, 0})
	k.expect(k.ingest(nil, "d/sub"), counts{0, 1, 0, 0, 0})
	k.do(k.Ingest(t.Context(), host.IngestRequest{Paths: []string{k.path("d/a.md")}, Metadata: settings{"team": "dev"}}))
	k.ingest(nil, "d")
	k.do(k.Rebuild(t.Context()))
	got := ids(k.search(host.SearchRequest{Query: "oak", Filters: []host.Filter{{Key: "team", Op: "=", Value: "ops"}}}))
	if slices.Sort(got); !slices.Equal(got, []string{"d/new.md", "d/sub/c.md"}) {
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
	moved.expect(moved.do(moved.Sync(t.Context())), counts{0, 1, 0, 0, 0})
}

func TestNothingToIndexIsAWarning(t *testing.T) {
	k := newKB(t, map[string]string{".gitignore": "*\n", "a.md": "oak"})
	r := k.ingest(hashed, ".")
	wantWarning(t, r.Warnings, "no file to index")
	if !slices.Contains(r.Skipped, host.Problem{Source: "a.md", Reason: "ignored by .gitignore"}) {
		t.Errorf("skipped %v", r.Skipped)
	}
}

func manyNotes(n int) map[string]string {
	files := map[string]string{}
	for i := range n {
		files[fmt.Sprintf("d/%04d.md", i)] = fmt.Sprint("note number", i)
	}
	return files
}

func TestStoppedIngestResumes(t *testing.T) {
	k := newKB(t, manyNotes(1200))
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	_, err := k.Ingest(host.WithProgress(ctx, func(p host.Progress) {
		if p.Done > 0 {
			stop()
		}
	}), host.IngestRequest{Paths: []string{k.path("d")}, Settings: hashed})
	if err == nil {
		t.Fatal("the ingest was not stopped")
	}
	if r := k.ingest(nil, "d"); r.DocumentsUnchanged == 0 || r.DocumentsProcessed == 0 || r.Documents != 1200 {
		t.Errorf("%+v", r)
	}
}

func TestEnginesShareTheWork(t *testing.T) {
	k := newKB(t, manyNotes(300))
	replies := make([]*host.IngestReply, 3)
	errs := make([]error, 3)
	var wg sync.WaitGroup
	for i := range replies {
		other := openKB(t, k.dir)
		wg.Go(func() {
			replies[i], errs[i] = other.Ingest(t.Context(), host.IngestRequest{Paths: []string{k.path("d")}, Settings: hashed})
		})
	}
	wg.Wait()
	embedded := 0
	for i := range replies {
		embedded += k.do(replies[i], errs[i]).EmbeddingsGenerated
	}
	if embedded != 300 {
		t.Errorf("%d embeddings for 300 notes", embedded)
	}
}

func TestLongIngestLetsAnotherWriterIn(t *testing.T) {
	k := newKB(t, manyNotes(2000))
	k.write("first.md", "oak")
	k.ingest(hashed, "first.md")
	other := openKB(t, k.dir)
	deleted := make(chan error, 1)
	start := sync.OnceFunc(func() {
		go func() {
			_, err := other.Delete(t.Context(), "first.md")
			deleted <- err
		}()
	})
	// Each batch is made slow for as long as the other writer waits.
	reply := k.do(k.Ingest(host.WithProgress(t.Context(), func(p host.Progress) {
		if start(); p.Total > 0 && len(deleted) == 0 {
			time.Sleep(time.Second)
		}
	}), host.IngestRequest{Paths: []string{k.path("d")}}))
	if must(t, <-deleted); reply.Documents != 2000 || reply.DocumentsProcessed != 2000 {
		t.Errorf("the deletion waited for the end, or files were lost: %+v", reply)
	}
}
