package host_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/host"
)

// What the user has deleted stays out when its file goes away and comes back, until it is edited or named.
func TestDeletionOutlastsItsFilesAbsence(t *testing.T) {
	k := newKB(t, map[string]string{"n/a.md": "oak", "n/d/b.md": "oak", "n/d/c.book": "one:oak\ntwo:medlar"})
	k.ingest(keywordsOnly, "n")
	k.delete("n/d/b.md", "n/d/c.book#one")

	k.rename("n/d", "away")
	k.syncExpecting(counts{unchanged: 1, removed: 1})
	if k.isOnDisk("medlar") {
		t.Error("the text of a file that has gone is still on the disk")
	}
	k.rebuild()
	k.rename("away", "n/d")
	k.assistant().ingest(nil, "n", "n/d/b.md")
	k.finds("oak", "n/a.md")

	k.write("n/d/b.md", "oak, edited")
	k.ingest(nil, "n", "n/d/c.book")
	k.finds("oak", "n/a.md", "n/d/b.md", "n/d/c.book#one")
}

func TestAssistantCannotTakeOverTheUsersDeletion(t *testing.T) {
	k := newKB(t, map[string]string{"a.book": "one:oak\ntwo:elm"})
	k.ingest(keywordsOnly, ".")
	k.delete("a.book#one")
	k.assistant().delete("a.book#two")
	k.assistant().ingest(nil, "a.book")
	k.finds("oak")
}

func TestScopedAssistantDestroysNothingOutsideItsScope(t *testing.T) {
	needsFolder(t)
	k := newKB(t, map[string]string{".captions": "", "n/pub/a.md": "oak", "n/priv/b.png": picture(1)})
	k.ingest(k.multimodal(), "n")
	rebuild := func(server *kb, s settings) error {
		request := host.IngestRequest{Paths: []string{k.path("n/pub")}, Settings: s, ForceRebuild: true}
		_, err := server.Ingest(t.Context(), request)
		return err
	}
	server := k.served("n/pub")
	for _, s := range []settings{{"mode": "text"}, {"embedder.model": "none"}, {"captioner.plugin": "none"}} {
		wantCode(t, rebuild(server, s), "INVALID_ARGUMENT")
	}
	must(t, rebuild(server, settings{"mode": "multimodal", "embedder.model": "hash", "reranker.plugin": "longest"}))
	k.syncsQuietly()
	k.finds("shows", "n/priv/b.png")

	must(t, rebuild(k.served("n"), settings{"mode": "text"}))
	k.finds("shows")
}

// twoSites have one label. Each has a public page about oaks and a hidden one about quinces.
func twoSites() map[string]string {
	const index = `[{"filename": "p", "url": "/p"}, {"filename": "h", "url": "/h", "hide": 2}]`
	files := map[string]string{}
	for _, site := range []string{"a/site", "b/site"} {
		files[site+"/docs/public/_index.json"] = index
		files[site+"/docs/p.md"] = "oak"
		files[site+"/docs/h.md"] = "quince"
	}
	return files
}

// servedSite returns the engine of a server that has read its sites, and the reply to that.
func (k *kb) servedSite(name string, options host.CatalogOptions) (*kb, *host.IngestReply) {
	options.Folders = []string{k.path(name)}
	server := openKB(k.T, k.dir, func(o *host.Options) { o.Catalog = options })
	return server, server.run(host.IngestRequest{Sites: true, Settings: keywordsOnly})
}

func TestSiteKeepsItsLabelWhileItIsAway(t *testing.T) {
	k := newKB(t, twoSites())
	k.write("b/site/docs/public/_index.json", `[{"filename": "p", "url": "/other"}]`)
	first, _ := k.servedSite("a/site", host.CatalogOptions{})
	for _, name := range []string{"a/site/docs/public/_index.json", "a"} {
		k.rename(name, "away")
		first.sync()
		_, r := k.servedSite("b/site", host.CatalogOptions{})
		k.expect(r, counts{failed: 1})
		k.rename("away", name)
		k.expect(first.sync(), counts{unchanged: 1})
	}

	k.delete(k.path("a/site"))
	_, r := k.servedSite("b/site", host.CatalogOptions{})
	k.expect(r, counts{processed: 1})
}

func TestRefusedSiteIsNotReadAsPlainFiles(t *testing.T) {
	k := newKB(t, twoSites())
	first, _ := k.servedSite("a/site", host.CatalogOptions{})
	k.servedSite("b/site", host.CatalogOptions{})
	first.assistant(k.dir).ingest(nil, "b")
	k.finds("oak quince filename", "site:/p")
	if sites, err := k.Sites(t.Context()); err != nil || len(sites) != 1 {
		t.Errorf("%+v, %v", sites, err)
	}

	k.servedSite("b/site", host.CatalogOptions{Labels: []string{"b"}})
	k.finds("oak quince filename", "b:/p", "site:/p")
}

func TestSiteOfHiddenPagesCanBeDeleted(t *testing.T) {
	k := newKB(t, twoSites())
	k.write("a/site/docs/public/_index.json", `[{"filename": "h", "url": "/h", "hide": 2}]`)
	server, _ := k.servedSite("a/site", host.CatalogOptions{Visibility: "all"})
	server.finds("quince", "site:/h")
	k.delete(k.path("a/site"))
	server.finds("quince")
	if k.isOnDisk("quince") {
		t.Error("the text is still in the database's files")
	}
}

// A picture is found by the alt texts of the pages that show it, whichever engine has ingested those.
func TestAltTextsFollowEveryWriter(t *testing.T) {
	k := newKB(t, map[string]string{".captions": "", "n/a.md": "![quince](b.png)", "n/b.png": picture(1)})
	k.ingest(k.multimodal(), "n")
	k.write("n/a.md", "![medlar](b.png) ![sorrel](c.png)")
	k.ingest(nil, "n")
	k.finds("quince")
	k.finds("medlar", "n/a.md", "n/b.png")

	k.write("n/d.md", "![tansy](b.png)")
	openKB(t, k.dir).ingest(nil, "n")
	k.write("n/c.png", picture(2))
	k.ingest(nil, "n")
	k.finds("tansy", "n/b.png", "n/d.md")
	k.finds("sorrel", "n/a.md", "n/c.png")
}

// An assistant may give its own text the id of a document that it cannot see. It then notices no difference from an
// id that is free, and the hidden document is unharmed.
func TestChosenIDTellsNothingOfWhatIsHidden(t *testing.T) {
	needsFolder(t)
	files := twoSites()
	files["n/pub/a.md"] = "elm"
	files["n/priv/b.md"] = "quince"
	k := newKB(t, files)
	k.servedSite("a/site", host.CatalogOptions{Visibility: "all"})
	k.ingest(nil, "n")
	scoped := k.served("n/pub")
	for id, server := range map[string]*kb{
		"n/priv/b.md": scoped, "n/priv/absent.md": scoped, "site:/h": k.assistant(), "site:/absent": k.assistant(),
	} {
		want := []string{id, id + ".x", id + "~"}
		for _, docID := range append(want, id) {
			k.must(server.AddText(t.Context(), host.TextRequest{DocID: docID, Text: "medlar"}))
		}
		server.finds("medlar", want...)
		list, err := server.List(t.Context(), host.ListRequest{})
		must(t, err)
		var listed []string
		for _, doc := range list.Documents {
			if strings.HasPrefix(doc.DocID, id) {
				listed = append(listed, server.read(doc.DocID).DocID)
			}
		}
		reply, err := server.Delete(t.Context(), want...)
		must(t, err)
		if !slices.Equal(listed, want) || !slices.Equal(reply.Deleted, want) {
			t.Errorf("listed %q and deleted %q, want %q", listed, reply.Deleted, want)
		}
	}
	k.finds("quince medlar", "n/priv/b.md")
}

func TestSearchGoesOnWithoutAnIngestedPath(t *testing.T) {
	k := newKB(t, map[string]string{"a/1.md": "elm", "b/sub/2.md": "oak"})
	k.ingest(keywordsOnly, "a", "b")
	k.rename("b", "away")
	k.write("a/1.md", "oak")
	beforeSearch := func(name string) (*host.IngestReply, error) {
		return k.Ingest(t.Context(), host.IngestRequest{Paths: []string{k.path("a"), k.path(name)}, Unattended: true})
	}
	for _, name := range []string{"b", "b/sub"} {
		wantWarning(t, k.must(beforeSearch(name)).Warnings, "is missing")
		k.finds("oak", "a/1.md", "b/sub/2.md")
	}
	for _, name := range []string{"c", "a/typo"} {
		_, err := beforeSearch(name)
		wantCode(t, err, "NOT_FOUND")
	}
}

func TestDeletedFileReturnsByTheNameThatRepliesGive(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("other systems respell or refuse such names")
	}
	k := newKB(t, map[string]string{"n/cafe\u0301/cafe\u0301.md": "oak", "n/a\xe8.md": "oak", "n/a\xe9.md": "oak"})
	k.ingest(keywordsOnly, "n")
	for _, caller := range []*kb{k, k.assistant()} {
		for _, name := range []string{"n/caf\u00e9/caf\u00e9.md", "n/a%E8.md"} {
			caller.delete(name)
			k.expect(caller.ingest(nil, name), counts{processed: 1})
		}
	}
}

func TestUsersMetadataWins(t *testing.T) {
	k := newKB(t, map[string]string{"n/d/a.md": "oak"})
	attach := func(caller *kb, name string, metadata settings, want string) {
		t.Helper()
		caller.attach(name, metadata)
		if got := encode(t, k.read("n/d/a.md").Metadata); got != want {
			t.Errorf("after %v on %s: got %s, want %s", metadata, name, got, want)
		}
	}
	k.ingest(keywordsOnly)
	attach(k, "n/d", settings{"level": "secret"}, `{"level":"secret"}`)
	// An assistant may still correct what it has attached itself.
	for _, name := range []string{"n/d", "n/d/a.md", "n"} {
		want := fmt.Sprintf(`{"level":"secret","via":%q}`, name)
		attach(k.assistant(k.dir), name, settings{"level": "public", "via": name}, want)
	}
	attach(k, "n/d", settings{"via": "user"}, `{"via":"user"}`)
	attach(k.assistant(), "n/d/a.md", settings{"via": "tool"}, `{"via":"user"}`)
}
