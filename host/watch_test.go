package host_test

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/testenv"
)

// follow watches some paths until stop is called, and counts the documents that later runs index.
func (k *kb) follow(names ...string) (indexed *atomic.Int64, stop func()) {
	w := k.Watch(k.request(hashed, names...))
	k.must(w.CatchUp(k.Context()))
	ctx, cancel := context.WithCancel(context.Background())
	var wg sync.WaitGroup
	indexed = new(atomic.Int64)
	wg.Go(func() {
		w.Follow(ctx, func(r *host.IngestReply, err error) {
			if err != nil {
				k.Error(err)
			} else {
				indexed.Add(int64(r.DocumentsProcessed))
			}
		})
	})
	stop = func() {
		cancel()
		wg.Wait()
	}
	k.Cleanup(stop)
	return indexed, stop
}

func (k *kb) comesToFind(word string, want ...string) {
	k.Helper()
	testenv.Eventually(k, fmt.Sprintf("%q is found in %q", word, want), func() bool {
		return slices.Equal(ids(k.search(host.SearchRequest{Query: word, Mode: "fulltext"})), want)
	})
}

func TestWatchFollowsEveryKindOfChange(t *testing.T) {
	for _, how := range []string{"events", "poll"} {
		t.Run(how, func(t *testing.T) {
			if how == "poll" {
				testenv.OnlyInCI(t, "each change waits for the next poll")
			}
			t.Setenv("ANOLE_WATCH", how)
			k := newKB(t, map[string]string{"w/a.md": "oak", "w/.gitignore": "later/", "w/later/x.md": "box"})
			k.follow("w")

			k.write("w/a.md", "elm")
			k.comesToFind("elm", "w/a.md")
			k.write("w/.a.md.tmp", "fir")
			k.rename("w/.a.md.tmp", "w/a.md")
			k.comesToFind("fir", "w/a.md")
			k.write("w/new/deep/b.md", "ash")
			k.comesToFind("ash", "w/new/deep/b.md")
			k.rename("w/new", "w/moved")
			k.comesToFind("ash", "w/moved/deep/b.md")
			k.write("w/moved/deep/b.md", "yew")
			k.comesToFind("yew", "w/moved/deep/b.md")
			k.write("w/later/y.md", "pine")
			k.remove("w/moved")
			k.comesToFind("yew")
			k.finds("pine")
			k.write("w/.gitignore", "")
			k.comesToFind("box", "w/later/x.md")

			k.write("next/c.md", "larch")
			k.rename("w", "old")
			k.rename("next", "w")
			k.comesToFind("larch fir", "w/c.md")
			k.write("w/c.md", "cedar")
			k.comesToFind("cedar", "w/c.md")
		})
	}
}

func TestOneWatchWorksAndAnotherTakesOver(t *testing.T) {
	first := newKB(t, map[string]string{"w/a.md": "oak"})
	second := openKB(t, first.dir)
	byFirst, stop := first.follow("w")
	bySecond, _ := second.follow("w")
	first.write("w/a.md", "elm")
	testenv.Eventually(t, "the first indexes", func() bool { return byFirst.Load() == 1 })
	stop()
	if bySecond.Load() != 0 {
		t.Error("both were working")
	}
	for _, word := range []string{"fir", "ash"} {
		first.write("w/a.md", word)
		second.comesToFind(word, "w/a.md")
	}
}

func TestWatchWaitsForWhatIsMissing(t *testing.T) {
	k := newKB(t, map[string]string{"todo.md": "oak"})
	k.follow("later", "todo.md")
	k.finds("oak", "todo.md")
	k.remove("todo.md")
	k.comesToFind("oak")
	k.write("todo.md", "elm")
	k.comesToFind("elm", "todo.md")
	k.write("later/a.md", "ash")
	k.comesToFind("ash", "later/a.md")
}

func TestWatchFollowsAnIgnoreFileAboveIt(t *testing.T) {
	k := newKB(t, map[string]string{"w/a.md": "quince"})
	k.follow("w")
	k.write(".anoleignore", "a.md")
	k.comesToFind("quince")
	testenv.Eventually(t, "the text is purged", func() bool { return !k.isOnDisk("quince") })
}

func TestWatchDoesNotWaitForTheBacklog(t *testing.T) {
	k := newKB(t, map[string]string{".model": "downloading", "w/a.md": "oak"})
	w := k.Watch(k.request(k.fakeModel(), "w"))
	k.Start(w.CatchUp)
	k = openKB(t, k.dir, func(o *host.Options) { o.Serving = true }).assistant()
	k.comesToFind("oak", "w/a.md")
	k.write("w/b.md", "elm")
	k.write("w/.gitignore", "a.md")
	k.comesToFind("oak elm", "w/b.md")
}
