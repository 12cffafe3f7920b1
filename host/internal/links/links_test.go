package links

import (
	"testing"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/backend/backendtest"
	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/store"
)

func TestNamed(t *testing.T) {
	db := store.Open(t.TempDir())
	lease, err := db.Lease(t.Context(), nil)
	testenv.Must(t, err)
	t.Cleanup(func() {
		lease.Release()
		testenv.Must(t, db.Close())
	})
	current := backendtest.File("bread/Sourdough.md", "oak")
	current.Documents[0].Metadata = map[string]any{"aliases": []string{"Wild yeast"}}
	archived := backendtest.File("archive/2020/Sourdough.md", "elm")
	testenv.Must(t, lease.Commit(t.Context(), backend.Change{Puts: []backend.Put{archived, current}}))

	for wikilink, want := range map[string]string{
		"[[Sourdough]]":              "bread/Sourdough.md",
		" ![[sourdough.md|text]] ":   "bread/Sourdough.md",
		`[[Sourdough\|text]]`:        "bread/Sourdough.md",
		"[[2020/Sourdough#Heading]]": "archive/2020/Sourdough.md",
		"[[wild yeast]]":             "bread/Sourdough.md",
		"[[cakes/Sourdough]]":        "",
		"[[#Heading]]":               "",
		"[[]]":                       "",
		"Sourdough":                  "",
	} {
		var got string
		testenv.Must(t, db.View(t.Context(), func(r backend.Reader) error {
			entry, err := In(r).Named(wikilink)
			if entry != nil {
				got = string(entry.Source)
			}
			return err
		}))
		if got != want {
			t.Errorf("%s: got %q, want %q", wikilink, got, want)
		}
	}
}
