package main

import (
	"maps"
	"os"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/anole/anole/internal/testenv"
)

// crash is a command, and the file whose coming starts the time in which it is killed.
type crash struct {
	name, sign string
	prepare    func(*world) []string
}

var crashes = []crash{
	{"ingest", "lease.lock.pid", edits(150, "ingest", "notes")},
	{"delete", "lease.lock.pid", func(w *world) []string {
		args := []string{"delete"}
		for range 10 {
			source := w.pick()
			w.remove(source)
			args = append(args, source)
		}
		for range 10 {
			w.write(w.newName())
		}
		return args
	}},
	{"merge", "merge.lock.pid", edits(60, "sync")},
	{"rebuild", "draft.db", edits(5, "rebuild")},
	{"compaction", "store.db.new", func(w *world) []string {
		w.rewriteAll()
		return []string{"sync"}
	}},
	{"new vectors", "draft.db", edits(0, "ingest", "notes", "--force-rebuild")},
}

// interrupt runs a command, and kills it or a worker some time after its sign, or never if that is negative.
// It returns for how long the sign was seen.
func (w *world) interrupt(c crash, args []string, after time.Duration, worker bool) (seen time.Duration, killed bool) {
	cmd := command(w.dir, args...)
	must(w, cmd.Start())
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // what it left behind is judged
		close(ended)
	}()
	var since time.Time
	for {
		select {
		case <-ended:
			return seen, killed && (worker || !cmd.ProcessState.Exited())
		case <-time.After(200 * time.Microsecond):
		}
		workers := children(cmd.Process.Pid)
		// An ingest also takes the merge lock before it has a worker, only to sweep.
		if _, err := os.Stat(w.path(".anole/" + c.sign)); err != nil || killed || c.name == "merge" && len(workers) == 0 {
			continue
		} else if since.IsZero() {
			since = time.Now()
		}
		if seen = time.Since(since); after < 0 || seen < after {
			continue
		} else if !worker {
			killed = cmd.Process.Kill() == nil
		} else if len(workers) > 0 {
			pid, _ := strconv.Atoi(workers[w.IntN(len(workers))])
			killed = syscall.Kill(pid, syscall.SIGKILL) == nil
		}
	}
}

// ANOLE_CRASHES=500 makes a long run of it, and ANOLE_SEED another one.
func TestCrashesLoseNothing(t *testing.T) {
	w := indexed(t, t.TempDir(), 100)
	spans, hits := map[string]time.Duration{}, map[string]int{}
	for round, left := 0, testenv.Number("ANOLE_CRASHES", 30); left > 0; round++ {
		c, before := crashes[round%len(crashes)], maps.Clone(w.files)
		args, after := c.prepare(w), time.Duration(-1)
		if span := spans[c.name]; span > 0 {
			after = time.Duration(w.Int64N(int64(span)))
		}
		worker := c.name != "delete" && w.IntN(4) == 0
		if seen, killed := w.interrupt(c, args, after, worker); killed {
			hits[c.name]++
			left--
		} else {
			spans[c.name] = seen
		}
		if round > 100+10*testenv.Number("ANOLE_CRASHES", 30) {
			t.Fatalf("the kills miss: %v", hits)
		}

		stored := w.stored()
		for source, doc := range stored {
			if doc.Text != before[source] && doc.Text != w.files[source] {
				t.Fatalf("round %d, %s: %s is neither its old nor its new text", round, c.name, source)
			}
		}
		for source := range before {
			if stored[source] == nil && w.files[source] != "" {
				t.Fatalf("round %d, %s: %s is lost", round, c.name, source)
			}
		}
		if c.sign == "draft.db" {
			w.run(args...)
		}
		w.run("sync")
		w.agrees()
		w.run("ingest", "notes", "--embedder=hash", "--db=.clean")
		same(t, w.stored(), dump(t, w.path(".clean")))
		must(t, os.RemoveAll(w.path(".clean")))
	}
	w.run("doctor")
	t.Log("kills:", hits)
	if len(hits) < len(crashes)-1 {
		t.Errorf("some work was never interrupted: %v", hits)
	}
}
