package host_test

import (
	"os"
	"testing"

	"github.com/anole/anole/host"
)

func (k *kb) rename(from, to string) {
	k.Helper()
	must(k, os.Rename(k.path(from), k.path(to)))
}

func TestDeletionOutlastsItsFilesAbsence(t *testing.T) {
	k := newKB(t, map[string]string{"n/a.md": "oak", "n/d/b.md": "oak", "n/d/c.book": "one:oak\ntwo:medlar"})
	k.ingest(keywords, "n")
	k.delete("n/d/b.md", "n/d/c.book#one")

	k.rename("n/d", "away")
	k.expect(k.do(k.Sync(t.Context())), counts{0, 1, 1, 0, 0})
	if k.isOnDisk("medlar") {
		t.Error("the text of a file that has gone is still on the disk")
	}
	k.do(k.Rebuild(t.Context()))
	k.rename("away", "n/d")
	k.assistant().ingest(nil, "n", "n/d/b.md")
	k.finds("oak", "n/a.md")

	k.write("n/d/b.md", "oak, edited")
	k.ingest(nil, "n", "n/d/c.book")
	k.finds("oak", "n/a.md", "n/d/b.md", "n/d/c.book#one")
}

func TestAssistantCannotTakeOverTheUsersDeletion(t *testing.T) {
	k := newKB(t, map[string]string{"a.book": "one:oak\ntwo:elm"})
	k.ingest(keywords, ".")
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
