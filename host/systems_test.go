package host_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/testenv"
)

// evict does to a file or folder what iCloud Drive does to save space.
func (k *kb) evict(name string) {
	k.remove(name)
	k.write(filepath.Join(filepath.Dir(name), "."+filepath.Base(name)+".icloud"), "stub")
}

func TestPlaceholdersKeepTheirDocuments(t *testing.T) {
	k := newKB(t, map[string]string{
		"n/a.md": "oak", "n/sub/b.md": "elm", "n/own/.gitignore": "d.md", "n/own/c.md": "ash", "n/own/d.md": "yew",
		"todo.md": "fir",
	})
	k.ingest(hashed, "n", "todo.md")
	for _, name := range []string{"n/a.md", "n/sub", "n/own/.gitignore", "todo.md"} {
		k.evict(name)
	}
	k.sync()
	k.finds("oak elm ash yew fir", "n/a.md", "n/own/c.md", "n/sub/b.md", "todo.md")
	k.rebuild()
	k.finds("oak elm ash yew fir", "n/a.md", "n/own/c.md", "n/sub/b.md", "todo.md")

	k.write("n/a.md", "pine")
	k.write("n/.anoleignore", "sub")
	k.remove(".todo.md.icloud")
	k.sync()
	k.finds("oak elm fir")
	k.finds("pine", "n/a.md")
}

func TestPlaceholderOfAPageKeepsItsDocument(t *testing.T) {
	k := newKB(t, twoSites())
	server, _ := k.servedSite("a/site", host.CatalogOptions{})
	for _, name := range []string{"a/site/docs/p.md", "a/site/docs/public/_index.json"} {
		k.evict(name)
		server.sync()
		server.finds("oak", "site:/p")
	}
}

func TestWatchFollowsAStub(t *testing.T) {
	k := newKB(t, map[string]string{"w/a.md": "oak"})
	k.ingest(hashed, "w")
	k.evict("w/a.md")
	k.follow("w")
	k.finds("oak", "w/a.md")
	k.remove("w/.a.md.icloud")
	k.comesToFind("oak")
}

func TestRootRenamedInLetterCase(t *testing.T) {
	for _, named := range []string{"top/notes", "top"} {
		t.Run(named, func(t *testing.T) {
			k := newKB(t, map[string]string{"top/Notes/a.md": "oak", "top/Notes/private/b.md": "oak"})
			req := k.request(hashed, "top/Notes")
			req.Exclude = []string{"private"}
			k.run(req)
			k.rename("top/Notes", "top/notes")
			// Where letter case matters, a link keeps the old name working, as macOS and Windows do.
			if _, err := os.Stat(k.path("top/Notes")); err != nil {
				must(t, os.Symlink("notes", k.path("top/Notes")))
			}
			k.ingest(nil, named)
			k.finds("oak", "top/notes/a.md")
			k.syncExpecting(counts{unchanged: 1})
		})
	}
}

func TestDatabaseOfASyncedFolder(t *testing.T) {
	needsFolder(t)
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	dir := testenv.Folder(t, map[string]string{
		".stfolder/x": "", ".anoleignore": "b.md", "n/a.md": "oak", "n/b.md": "oak",
	})
	t.Chdir(dir)
	k := openKB(t, dir, func(o *host.Options) { o.Database, o.Near = "", "n" })
	k.ingest(hashed, "n")
	if _, err := os.Stat(k.path(".anole")); err == nil {
		t.Error("the database is in the synced folder")
	}

	t.Chdir(t.TempDir())
	k.write("n/c.md", "oak")
	named := openKB(t, dir, func(o *host.Options) { o.Database = k.Database() })
	named.sync()
	named.finds("oak", "n/a.md", "n/c.md")
}
