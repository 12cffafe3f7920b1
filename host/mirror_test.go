package host_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/host"
)

// privateKey has the form of a key, and is none.
var privateKey = "-----BEGIN PRIVATE KEY-----\n" + strings.Repeat("A", 64) + "\n-----END PRIVATE KEY-----\n"

func (k *kb) exclude(name string, globs ...string) *host.IngestReply {
	k.Helper()
	return k.do(k.Ingest(k.Context(), host.IngestRequest{Paths: []string{k.path(name)}, Exclude: append([]string{}, globs...)}))
}

func (k *kb) read(name string) *host.ReadReply {
	k.Helper()
	reply, err := k.Read(k.Context(), host.ReadRequest{Source: name})
	must(k, err)
	return reply
}

func TestAssistantCannotNameASkippedFile(t *testing.T) {
	skipped := map[string]string{
		"n/.env": "oak", "n/id_rsa": "oak", "n/.docker/config.json": `{"a": "oak"}`, "n/.git/notes.md": "oak",
		"n/build/a.md": "oak", "n/sub/mine.md": "oak", "n/priv/a.md": "oak", "n/key.txt": "oak\n" + privateKey,
	}
	k := newKB(t, skipped)
	k.write("n/.gitignore", "build/")
	k.write("n/.anoleignore", "mine.md")
	k.ingest(hashed)
	k.exclude("n", "priv")
	t.Chdir(k.path("n/priv"))
	assistant := k.assistant()
	for _, name := range append(slices.Collect(maps.Keys(skipped)), "n/build", "n/priv", "n/.docker", "n/priv/absent.md") {
		_, err := assistant.Ingest(t.Context(), host.IngestRequest{Paths: []string{k.path(name)}})
		wantCode(t, err, "OUTSIDE_ROOTS")
		_, err = assistant.IngestImage(t.Context(), host.ImageRequest{Source: k.path(name)})
		wantCode(t, err, "OUTSIDE_ROOTS")
	}
	_, err := assistant.Ingest(t.Context(), host.IngestRequest{Paths: []string{k.path("n")}, Exclude: []string{}})
	wantCode(t, err, "INVALID_ARGUMENT")
	assistant.ingest(nil, "n/sub")
	k.finds("oak")

	k.ingest(nil, "n/key.txt", "n/priv/a.md")
	k.do(k.Rebuild(t.Context()))
	k.finds("oak", "n/key.txt", "n/priv/a.md")
}

func TestAssistantCannotUndoTheUsersDeletion(t *testing.T) {
	k := newKB(t, map[string]string{"a.md": "oak", "b.md": "oak"})
	k.ingest(hashed, ".")
	k.delete("a.md")
	k.assistant().delete("b.md")
	k.assistant().ingest(nil, "a.md", "b.md")
	k.finds("oak", "b.md")
}

func TestWhatIsIgnoredLeavesTheIndexAndTheDisk(t *testing.T) {
	for name, revisit := range map[string]func(*kb) *host.IngestReply{
		"sync":    func(k *kb) *host.IngestReply { return k.do(k.Sync(k.Context())) },
		"rebuild": func(k *kb) *host.IngestReply { return k.do(k.Rebuild(k.Context())) },
		"ingest":  func(k *kb) *host.IngestReply { return k.ingest(nil, ".") },
	} {
		t.Run(name, func(t *testing.T) {
			k := newKB(t, map[string]string{"a.md": "quince", "sub/a.md": "quince", "x/a.md": "quince", "named/a.md": "oak"})
			k.ingest(hashed, ".", "sub", "named/a.md")
			k.assistant().ingest(nil, "x/a.md")
			k.write(".anoleignore", "a.md")
			r := revisit(k)
			k.expect(r, counts{r.DocumentsProcessed, 1 - r.DocumentsProcessed, 3, 0, 0})
			wantWarning(t, r.Warnings, "ignored by .anoleignore")
			k.finds("oak quince", "named/a.md")
			if k.isOnDisk("quince") {
				t.Error("the text is still in the database's files")
			}
		})
	}
}

func TestExclusionsHoldInNestedRoots(t *testing.T) {
	k := newKB(t, map[string]string{"n/sub/priv/a.md": "oak", "n/sub/old/b.md": "oak", "n/sub/c.md": "oak", "n/priv/d.md": "oak"})
	k.ingest(hashed)
	k.exclude("n/sub", "priv")
	k.ingest(nil, "n")
	k.finds("oak", "n/priv/d.md", "n/sub/c.md", "n/sub/old/b.md")

	k.exclude("n", "old")
	k.finds("oak", "n/priv/d.md", "n/sub/c.md")
	k.exclude("n")
	k.finds("oak", "n/priv/d.md", "n/sub/c.md", "n/sub/old/b.md")

	// Neither a folder that is away for a while nor a deletion makes the exclusion lapse.
	must(t, os.Rename(k.path("n/sub"), k.path("away")))
	k.syncsQuietly()
	must(t, os.Rename(k.path("away"), k.path("n/sub")))
	k.syncsQuietly()
	k.delete("n/sub")
	k.syncsQuietly()
	k.finds("oak", "n/priv/d.md")

	k.write("n/sub/e.md", "oak")
	k.syncsQuietly()
	k.exclude("n", "sub")
	k.finds("oak", "n/priv/d.md")
}

func TestServerSeesOnlyItsPaths(t *testing.T) {
	needsFolder(t)
	k := newKB(t, map[string]string{
		".captions": "", "public/a.md": "oak [[diary]]", "public/b.png": picture(1), "extra/c.md": "oak",
		"private/diary.md": "oak [[a]] ![quince](../public/b.png)", "private/bad.md": "\x00\x01\x02",
	})
	t.Chdir(k.dir)
	k.ingest(k.multimodal(), ".")
	k.finds("quince", "private/diary.md", "public/b.png")
	server := k.served("public", k.path("extra"))
	k.do(server.AddText(t.Context(), host.TextRequest{DocID: "private/diary.md", Text: "oak"}))
	server.finds("oak", "extra/c.md", "private/diary.md", "public/a.md")
	server.delete("private/diary.md")
	server.finds("quince")

	stats, err := server.Stats(t.Context())
	must(t, err)
	failures, err := server.Failures(t.Context(), 10)
	must(t, err)
	replies := []any{stats, failures, server.read("public/a.md"), k.do(server.Sync(t.Context())), k.do(server.Rebuild(t.Context()))}
	if text := encode(t, replies); stats.TotalDocuments != 3 || strings.Contains(text, "private") || len(stats.FailedFiles) > 0 {
		t.Errorf("the server tells of what it should not see: %s", text)
	}
	_, err = server.Read(t.Context(), host.ReadRequest{Source: "diary.md"})
	wantCode(t, err, "NOT_FOUND")
	_, err = server.Delete(t.Context(), k.path("private/diary.md"))
	wantCode(t, err, "NOT_FOUND")
	for _, name := range []string{"private", "."} {
		_, err = server.Ingest(t.Context(), host.IngestRequest{Paths: []string{name}})
		wantCode(t, err, "OUTSIDE_ROOTS")
	}
	k.finds("quince", "private/diary.md")
}

func encode(t *testing.T, value any) string {
	data, err := json.Marshal(value)
	must(t, err)
	return string(data)
}

func TestWorkingFolderIsNoRootOfAServerOnAnother(t *testing.T) {
	k := newKB(t, map[string]string{"project/a.md": "oak", "project/docs/b.md": "oak", "journal/c.md": "oak"})
	k.ingest(hashed)
	t.Chdir(k.path("project"))
	request := host.IngestRequest{Paths: []string{"a.md"}}
	_, err := k.Within([]string{"docs", k.path("journal")}).Confine().Ingest(t.Context(), request)
	wantCode(t, err, "OUTSIDE_ROOTS")
	k.do(k.Within([]string{"docs"}).Confine().Ingest(t.Context(), request))
}

func TestRemovedTextLeavesTheDisk(t *testing.T) {
	needsFolder(t)
	k := newKB(t, map[string]string{
		".captions": "", "a.md": "![quince](b.png)", "b.png": picture(1), "c.md": "medlar", "d.book": "x:sorrel", "e.txt": "tansy",
	})
	k.ingest(k.multimodal(), ".")
	for word, remove := range map[string]func(){
		"quince": func() { k.delete("a.md") },
		"medlar": func() { must(t, os.Remove(k.path("c.md"))); k.do(k.Sync(t.Context())) },
		"sorrel": func() { k.write("d.book", "locked:"); k.ingest(nil, ".") },
		"tansy":  func() { k.write("e.txt", "tansy\n"+privateKey); k.ingest(nil, ".") },
	} {
		was := k.isOnDisk(word)
		remove()
		if !was || k.isOnDisk(word) {
			t.Errorf("%s was on the disk: %v, and is now: %v", word, was, k.isOnDisk(word))
		}
	}
	if stats, _ := k.Stats(t.Context()); stats.EmbeddedChunks != 1 || stats.SkippedFiles["may hold secrets"] != 1 {
		t.Errorf("%+v", stats)
	}
}

func TestEmptiedFolderIsHeldUnlessTheUserIngestsIt(t *testing.T) {
	k := newKB(t, manyNotes(30))
	k.ingest(hashed, "d")
	must(t, os.RemoveAll(k.path("d")))
	k.write("d/.DS_Store", "")
	request := host.IngestRequest{Paths: []string{k.path("d")}}
	k.do(k.Watch(request).CatchUp(t.Context()))
	k.do(k.Confine().Ingest(t.Context(), request))
	request.Unattended = true
	wantWarning(t, k.do(k.Ingest(t.Context(), request)).Warnings, "not mounted")
	k.do(k.Rebuild(t.Context()))
	if k.read("d/0000.md").Stale == "" {
		t.Error("it is not marked as stale")
	}
	k.expect(k.ingest(nil, "d"), counts{0, 0, 30, 0, 0})
}

func TestWhatCannotBeLookedAtIsStale(t *testing.T) {
	k := newKB(t, map[string]string{"a/1.md": "oak", "b/2.md": "oak", "c/3.md": "oak", "c/4.md": "oak"})
	k.ingest(hashed, "a", "b", "c")
	must(t, errors.Join(os.Rename(k.path("a"), k.path("x")), os.Rename(k.path("b"), k.path("y")), os.Symlink("b", k.path("b"))))
	k.write("c/3.md", "\x00\x01\x02")
	k.write("c/4.md", "oak elm")
	stale := func() (sources []string) {
		for _, r := range k.search(host.SearchRequest{Query: "oak"}).Results {
			if r.Stale != "" {
				sources = append(sources, r.Document.Source)
			}
		}
		return slices.Sorted(slices.Values(sources))
	}
	k.expect(k.do(k.Sync(t.Context())), counts{1, 0, 0, 1, 2})
	k.do(k.Rebuild(t.Context()))
	if got := stale(); !slices.Equal(got, []string{"a/1.md", "b/2.md", "c/3.md"}) {
		t.Errorf("stale: %q", got)
	}

	must(t, errors.Join(os.Rename(k.path("x"), k.path("a")), os.Remove(k.path("b")), os.Rename(k.path("y"), k.path("b"))))
	k.write("c/3.md", "oak")
	k.expect(k.do(k.Sync(t.Context())), counts{1, 3, 0, 0, 0})
	if got := stale(); len(got) > 0 {
		t.Errorf("still stale: %q", got)
	}
}

func TestDeleteNeverGuesses(t *testing.T) {
	k := newKB(t, map[string]string{"docs/plan.md": "oak"})
	k.ingest(hashed, "docs")
	t.Chdir(k.path("docs"))
	assistant := k.assistant()
	k.do(assistant.AddText(t.Context(), host.TextRequest{DocID: "plan.md", Text: "oak"}))
	assistant.delete("plan.md")
	_, err := assistant.Delete(t.Context(), "plan.md")
	wantCode(t, err, "NOT_FOUND")
	t.Chdir(k.dir)
	_, err = k.Delete(t.Context(), "plan.md")
	wantCode(t, err, "NOT_FOUND")
	k.finds("oak", "docs/plan.md")
}

func TestPicturesKeepWhatWasMadeForThem(t *testing.T) {
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, picture(2)) }))
	defer web.Close()
	k := newKB(t, map[string]string{".captions": "", "img1.png": picture(1), "img2.png": picture(1)})
	k.ingest(k.multimodal(), ".")
	k.do(k.IngestImage(t.Context(), host.ImageRequest{Source: web.URL, AllowPrivateURLs: true}))
	must(t, os.Remove(k.path("img2.png")))
	must(t, os.Rename(k.path("img1.png"), k.path("img3.png")))
	k.expect(k.ingest(nil, "."), counts{1, 0, 2, 0, 0})
	k.do(k.Ingest(t.Context(), host.IngestRequest{ForceRebuild: true}))
	if log, _ := os.ReadFile(k.path(".captions")); strings.Count(string(log), "\n") != 2 {
		t.Errorf("two pictures got these captions: %s", log)
	}

	must(t, os.Remove(k.path(".captions")))
	k.expect(k.do(k.Rebuild(t.Context())), counts{1, 0, 0, 0, 0})
	k.finds("shows", web.URL, "img3.png")

	k.do(k.Ingest(t.Context(), host.IngestRequest{Settings: settings{"mode": "text"}, ForceRebuild: true}))
	k.finds("shows picture", web.URL)
	wantWarning(t, k.ingest(k.multimodal(), ".").Warnings, "captioner is down")
	k.write(".captions", "")
	k.syncsQuietly()
	k.finds("shows", web.URL, "img3.png")
}

func TestSecondSiteWithTheSameLabelIsRefused(t *testing.T) {
	const index = `[{"filename": "p", "url": "/p"}]`
	k := newKB(t, map[string]string{
		"a/site/docs/public/_index.json": index, "a/site/docs/p.md": "oak",
		"b/site/docs/public/_index.json": index, "b/site/docs/p.md": "elm",
	})
	load := func(folder string) (*kb, *host.IngestReply) {
		server := openKB(t, k.dir, func(o *host.Options) { o.Catalog.Folders = []string{k.path(folder)} })
		return server, k.do(server.Ingest(t.Context(), host.IngestRequest{Sites: true, Settings: hashed}))
	}
	first, _ := load("a/site")
	second, r := load("b/site")
	sites, err := second.Sites(t.Context())
	if must(t, err); len(sites) != 1 || !slices.Equal(sites[0].Problems, r.Errors) || !strings.Contains(r.Errors[0].Reason, "--site LABEL=DIR") {
		t.Errorf("%+v, %+v", sites, r)
	}
	first.finds("oak", "site:/p")
	second.finds("oak elm")

	// A site that has moved takes its label along.
	must(t, os.Rename(k.path("a"), k.path("c")))
	moved, _ := load("c/site")
	moved.finds("oak", "site:/p")
	k.finds("oak", "site:/p")
}

func TestAssistantsMetadataIsAdded(t *testing.T) {
	k := newKB(t, map[string]string{"d/a.md": "oak"})
	k.do(k.Ingest(t.Context(), host.IngestRequest{Paths: []string{k.path("d")}, Settings: hashed, Metadata: settings{"team": "ops"}}))
	for key, name := range map[string]string{"folder": "d", "file": "d/a.md"} {
		k.do(k.Confine().Ingest(t.Context(), host.IngestRequest{Paths: []string{k.path(name)}, Metadata: settings{key: true}}))
	}
	if got := encode(t, k.read("d/a.md").Metadata); got != `{"file":true,"folder":true,"team":"ops"}` {
		t.Error(got)
	}
}

func TestEachRequestReportsItsOwnOutcome(t *testing.T) {
	k := newKB(t, map[string]string{".model": "v1", "a/bad.md": "poison", "b.md": "oak", "c/d.md": "elm"})
	k.expect(k.ingest(k.steered(), "a"), counts{1, 0, 0, 0, 1})
	k.expect(k.do(k.Ingest(t.Context(), host.IngestRequest{Paths: []string{k.path("b.md")}, DocID: "b"})), counts{1, 0, 0, 1, 0})
	k.expect(k.ingest(nil, "c"), counts{1, 0, 0, 1, 0})
}

func TestKeywordsComeFirst(t *testing.T) {
	k := newKB(t, manyNotes(1000))
	k.write(".model", "v1")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	_, err := k.Ingest(host.WithProgress(ctx, func(p host.Progress) {
		if p.Task != "embedding" {
			return
		}
		if stats, _ := k.Stats(ctx); p.Done == 0 && (stats.TotalDocuments != 1000 || stats.EmbeddedChunks != 0) {
			t.Errorf("when the embedding begins: %+v", stats)
		}
		if p.Done > 0 {
			stop()
		}
	}), host.IngestRequest{Paths: []string{k.path("d")}, Settings: k.steered()})
	wantCode(t, err, "CANCELLED")
	found := k.search(host.SearchRequest{Query: "number999"})
	wantWarning(t, found.Warnings, "of 1000 chunks")
	if found.SearchMode != "hybrid" || ids(found)[0] != "d/0999.md" {
		t.Errorf("%s search finds %q", found.SearchMode, ids(found))
	}
	if r := k.do(k.Sync(t.Context())); r.DocumentsUnchanged != 1000 || r.EmbeddingsGenerated == 0 || r.EmbeddingsGenerated == 1000 {
		t.Errorf("%+v", r)
	}
}
