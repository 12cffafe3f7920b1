package host_test

import (
	"context"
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
	names := append(slices.Collect(maps.Keys(skipped)), "n/build", "n/priv", "n/.docker", "n/priv/absent.md")
	for _, name := range names {
		assistant.isRefused(name)
		_, err := assistant.IngestImage(t.Context(), host.ImageRequest{Source: k.path(name)})
		wantCode(t, err, "OUTSIDE_ROOTS")
	}
	_, err := assistant.Ingest(t.Context(), host.IngestRequest{Paths: []string{k.path("n")}, Exclude: []string{}})
	wantCode(t, err, "INVALID_ARGUMENT")
	assistant.ingest(nil, "n/sub")
	k.finds("oak")

	k.ingest(nil, "n/key.txt", "n/priv/a.md")
	k.rebuild()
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
		"sync":    func(k *kb) *host.IngestReply { return k.sync() },
		"rebuild": func(k *kb) *host.IngestReply { return k.rebuild() },
		"ingest":  func(k *kb) *host.IngestReply { return k.ingest(nil, ".") },
	} {
		t.Run(name, func(t *testing.T) {
			k := newKB(t, map[string]string{
				"a.md":       "quince",
				"sub/a.md":   "quince",
				"x/a.md":     "quince",
				"named/a.md": "oak",
			})
			k.ingest(hashed, ".", "sub", "named/a.md")
			k.assistant().ingest(nil, "x/a.md")
			k.write(".anoleignore", "a.md")
			r := revisit(k)
			// A rebuild processes the one file that stays, and the others find it unchanged.
			k.expect(r, counts{processed: r.DocumentsProcessed, unchanged: 1 - r.DocumentsProcessed, removed: 3})
			wantWarning(t, r.Warnings, "ignored by .anoleignore")
			k.finds("oak quince", "named/a.md")
			if k.isOnDisk("quince") {
				t.Error("the text is still in the database's files")
			}
		})
	}
}

func TestExclusionsHoldInNestedRoots(t *testing.T) {
	k := newKB(t, map[string]string{
		"n/sub/priv/a.md": "oak",
		"n/sub/old/b.md":  "oak",
		"n/sub/c.md":      "oak",
		"n/priv/d.md":     "oak",
	})
	k.ingest(hashed)
	k.exclude("n/sub", "priv")
	k.ingest(nil, "n")
	k.finds("oak", "n/priv/d.md", "n/sub/c.md", "n/sub/old/b.md")

	k.exclude("n", "old")
	k.finds("oak", "n/priv/d.md", "n/sub/c.md")
	k.exclude("n")
	k.finds("oak", "n/priv/d.md", "n/sub/c.md", "n/sub/old/b.md")

	// Neither a folder that is away for a while nor a deletion makes the exclusion lapse.
	k.rename("n/sub", "away")
	k.syncsQuietly()
	k.rename("away", "n/sub")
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
	k.must(server.AddText(t.Context(), host.TextRequest{DocID: "private/diary.md", Text: "oak"}))
	server.finds("oak", "extra/c.md", "private/diary.md", "public/a.md")
	server.delete("private/diary.md")
	server.finds("quince")

	stats := server.stats()
	failures, err := server.Failures(t.Context(), 10)
	must(t, err)
	replies := []any{stats, failures, server.read("public/a.md"), server.sync(), server.rebuild()}
	text := encode(t, replies)
	if stats.TotalDocuments != 3 || strings.Contains(text, "private") || len(stats.FailedFiles) > 0 {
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

func TestWorkingFolderIsNoRootOfAServerOnAnother(t *testing.T) {
	k := newKB(t, map[string]string{"project/a.md": "oak", "project/docs/b.md": "oak", "journal/c.md": "oak"})
	k.ingest(hashed)
	t.Chdir(k.path("project"))
	request := host.IngestRequest{Paths: []string{"a.md"}}
	_, err := k.Within([]string{"docs", k.path("journal")}).Confine().Ingest(t.Context(), request)
	wantCode(t, err, "OUTSIDE_ROOTS")
	k.must(k.Within([]string{"docs"}).Confine().Ingest(t.Context(), request))
}

func TestRemovedTextLeavesTheDisk(t *testing.T) {
	needsFolder(t)
	k := newKB(t, map[string]string{
		".captions": "",
		"a.md":      "![quince](b.png)",
		"b.png":     picture(1),
		"c.md":      "medlar",
		"d.book":    "x:sorrel",
		"e.txt":     "tansy",
	})
	k.ingest(k.multimodal(), ".")
	for word, remove := range map[string]func(){
		"quince": func() { k.delete("a.md") },
		"medlar": func() {
			k.remove("c.md")
			k.sync()
		},
		"sorrel": func() {
			k.write("d.book", "locked:")
			k.ingest(nil, ".")
		},
		"tansy": func() {
			k.write("e.txt", "tansy\n"+privateKey)
			k.ingest(nil, ".")
		},
	} {
		was := k.isOnDisk(word)
		remove()
		if !was || k.isOnDisk(word) {
			t.Errorf("%s was on the disk: %v, and is now: %v", word, was, k.isOnDisk(word))
		}
	}
	stats := k.stats()
	if stats.EmbeddedChunks != 1 || stats.SkippedFiles["may hold secrets"] != 1 {
		t.Errorf("%+v", stats)
	}
}

// A folder that is suddenly empty may be a disk that is not mounted.
func TestEmptiedFolderIsHeldUnlessTheUserIngestsIt(t *testing.T) {
	k := newKB(t, manyNotes(30))
	k.ingest(hashed, "d")
	k.remove("d")
	k.write("d/.DS_Store", "")
	request := k.request(nil, "d")
	k.must(k.Watch(request).CatchUp(t.Context()))
	k.must(k.Confine().Ingest(t.Context(), request))
	request.Unattended = true
	wantWarning(t, k.run(request).Warnings, "not mounted")
	k.rebuild()
	if k.read("d/0000.md").Stale == "" {
		t.Error("it is not marked as stale")
	}
	k.expect(k.ingest(nil, "d"), counts{removed: 30})
}

func TestWhatCannotBeLookedAtIsStale(t *testing.T) {
	k := newKB(t, map[string]string{"a/1.md": "oak", "b/2.md": "oak", "c/3.md": "oak", "c/4.md": "oak"})
	k.ingest(hashed, "a", "b", "c")
	k.rename("a", "x")
	k.rename("b", "y")
	must(t, os.Symlink("b", k.path("b"))) // A link to itself cannot be followed.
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
	k.syncExpecting(counts{processed: 1, embedded: 1, failed: 2})
	k.rebuild()
	if got := stale(); !slices.Equal(got, []string{"a/1.md", "b/2.md", "c/3.md"}) {
		t.Errorf("stale: %q", got)
	}

	k.rename("x", "a")
	k.remove("b")
	k.rename("y", "b")
	k.write("c/3.md", "oak")
	k.syncExpecting(counts{processed: 1, unchanged: 3})
	if got := stale(); len(got) > 0 {
		t.Errorf("still stale: %q", got)
	}
}

// A name that matches only the end of a source is enough for reading, but not for deleting.
func TestDeleteNeverGuesses(t *testing.T) {
	k := newKB(t, map[string]string{"docs/plan.md": "oak"})
	k.ingest(hashed, "docs")
	t.Chdir(k.path("docs"))
	assistant := k.assistant()
	k.must(assistant.AddText(t.Context(), host.TextRequest{DocID: "plan.md", Text: "oak"}))
	assistant.delete("plan.md")
	_, err := assistant.Delete(t.Context(), "plan.md")
	wantCode(t, err, "NOT_FOUND")
	t.Chdir(k.dir)
	_, err = k.Delete(t.Context(), "plan.md")
	wantCode(t, err, "NOT_FOUND")
	k.finds("oak", "docs/plan.md")
}

// A picture is captioned once. The caption outlasts a rename, a rebuild and an outage of the captioner.
func TestPicturesKeepWhatWasMadeForThem(t *testing.T) {
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, picture(2))
	}))
	defer web.Close()
	k := newKB(t, map[string]string{".captions": "", "img1.png": picture(1), "img2.png": picture(1)})
	k.ingest(k.multimodal(), ".")
	k.must(k.IngestImage(t.Context(), host.ImageRequest{Source: web.URL, AllowPrivateURLs: true}))
	k.remove("img2.png")
	k.rename("img1.png", "img3.png")
	k.expect(k.ingest(nil, "."), counts{processed: 1, removed: 2})
	k.run(host.IngestRequest{ForceRebuild: true})
	if log, _ := os.ReadFile(k.path(".captions")); strings.Count(string(log), "\n") != 2 {
		t.Errorf("two pictures got these captions: %s", log)
	}

	k.remove(".captions")
	k.expect(k.rebuild(), counts{processed: 1})
	k.finds("shows", web.URL, "img3.png")

	k.run(host.IngestRequest{Settings: settings{"mode": "text"}, ForceRebuild: true})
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
	first, _ := k.servedSite("a/site", host.CatalogOptions{})
	second, r := k.servedSite("b/site", host.CatalogOptions{})
	sites, err := second.Sites(t.Context())
	must(t, err)
	wantWarning(t, []string{reasons(r.Errors)}, "--site LABEL=DIR")
	if len(sites) != 1 || !slices.Equal(sites[0].Problems, r.Errors) {
		t.Errorf("%+v, %+v", sites, r)
	}
	first.finds("oak", "site:/p")
	second.finds("oak elm")

	// A site that has moved takes its label along.
	k.rename("a", "c")
	moved, _ := k.servedSite("c/site", host.CatalogOptions{})
	moved.finds("oak", "site:/p")
	k.finds("oak", "site:/p")
}

func TestAssistantsMetadataIsAdded(t *testing.T) {
	k := newKB(t, map[string]string{"d/a.md": "oak"})
	k.ingest(hashed)
	k.attach("d", settings{"team": "ops"})
	k.assistant().attach("d", settings{"folder": true})
	k.assistant().attach("d/a.md", settings{"file": true})
	if got := encode(t, k.read("d/a.md").Metadata); got != `{"file":true,"folder":true,"team":"ops"}` {
		t.Error(got)
	}
}

func TestEachRequestReportsItsOwnOutcome(t *testing.T) {
	k := newKB(t, map[string]string{".model": "v1", "a/bad.md": "poison", "b.md": "oak", "c/d.md": "elm"})
	k.expect(k.ingest(k.fakeModel(), "a"), counts{processed: 1, failed: 1})
	named := k.request(nil, "b.md")
	named.DocID = "b"
	k.expect(k.run(named), counts{processed: 1, embedded: 1})
	k.expect(k.ingest(nil, "c"), counts{processed: 1, embedded: 1})
}

// A first ingest stores all the text before it embeds any, so it can be searched even if it is stopped.
func TestKeywordsComeFirst(t *testing.T) {
	k := newKB(t, manyNotes(1000))
	k.write(".model", "v1")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	ctx = host.WithProgress(ctx, func(p host.Progress) {
		if p.Task != "embedding" {
			return
		}
		stats, _ := k.Stats(t.Context()) // This may be another goroutine, which must not end the test.
		if p.Done == 0 && (stats.TotalDocuments != 1000 || stats.EmbeddedChunks != 0) {
			t.Errorf("when the embedding begins: %+v", stats)
		}
		if p.Done > 0 {
			stop()
		}
	})
	_, err := k.Ingest(ctx, k.request(k.fakeModel(), "d"))
	wantCode(t, err, "CANCELLED")
	found := k.search(host.SearchRequest{Query: "number999"})
	wantWarning(t, found.Warnings, "of 1000 chunks")
	if found.SearchMode != "hybrid" || ids(found)[0] != "d/0999.md" {
		t.Errorf("%s search finds %q", found.SearchMode, ids(found))
	}
	r := k.sync()
	if r.DocumentsUnchanged != 1000 || r.EmbeddingsGenerated == 0 || r.EmbeddingsGenerated == 1000 {
		t.Errorf("%+v", r)
	}
}
