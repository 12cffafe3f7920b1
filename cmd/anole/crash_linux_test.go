package main

import (
	"fmt"
	"maps"
	"syscall"
	"testing"
	"time"

	"github.com/anole/anole/internal/testenv"
)

// An operation is a kind of work that a kill can interrupt.
type operation struct {
	name string
	// marker is the file in the database that exists while this work is being done.
	marker string
	// prepare changes the notes, and returns the command that does the work.
	prepare func(*notebook) []string
}

var operations = []operation{
	{"ingest", "lease.lock.pid", afterChanges(150, "ingest", "notes")},
	{"delete", "lease.lock.pid", func(n *notebook) []string {
		args := []string{"delete"}
		for range 10 {
			source := n.pick()
			n.remove(source)
			args = append(args, source)
		}
		n.add(10)
		return args
	}},
	{"merge", "merge.lock.pid", afterChanges(60, "sync")},
	{"rebuild", "draft.db", afterChanges(5, "rebuild")},
	{"compaction", "store.db.new", func(n *notebook) []string {
		n.rewriteAll()
		return []string{"sync"}
	}},
	{"new vectors", "draft.db", afterChanges(0, "ingest", "notes", "--force-rebuild")},
}

func afterChanges(changes int, args ...string) func(*notebook) []string {
	return func(n *notebook) []string {
		n.change(changes)
		return args
	}
}

// A killPlan says how long after the start of an operation a process is killed, and which.
type killPlan struct {
	after time.Duration
	// worker chooses one of the workers instead of the host.
	worker bool
}

// interrupt runs a command and follows a plan. It returns how long the operation was seen to last, and whether the
// kill came in time.
func (n *notebook) interrupt(op operation, args []string, plan killPlan) (lasted time.Duration, killed bool) {
	cmd := n.start(args...)
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // Only what it leaves behind is judged.
		close(ended)
	}()

	var began time.Time
	for {
		select {
		case <-ended:
			return lasted, killed && (plan.worker || !cmd.ProcessState.Exited())
		case <-time.After(200 * time.Microsecond):
		}
		if killed || !n.exists(".anole/"+op.marker) {
			continue
		}
		workers := childrenOf(cmd.Process.Pid)
		if op.name == "merge" && len(workers) == 0 {
			continue // Before it has a worker, an ingest takes the merge lock only to remove leftover files.
		}
		if began.IsZero() {
			began = time.Now()
		}
		lasted = time.Since(began)

		switch {
		case lasted < plan.after:
		case !plan.worker:
			killed = cmd.Process.Kill() == nil
		case len(workers) > 0:
			killed = syscall.Kill(workers[n.random.IntN(len(workers))], syscall.SIGKILL) == nil
		}
	}
}

// After a kill at a random moment, every document is whole, and the next run gives what a fresh ingest would.
// ANOLE_CRASHES=500 makes a long run of it, and ANOLE_SEED another one.
func TestCrashesLoseNothing(t *testing.T) {
	t.Parallel()
	testenv.OnlyInCI(t, isAStressTest)
	n := indexedNotebook(newWorkspace(t, nil), 100)
	wanted := testenv.Number("ANOLE_CRASHES", 30)
	durations := map[string]time.Duration{}
	kills := map[string]int{}
	total := 0

	// One kind of work may be too short to be hit.
	for round := 0; total < wanted || len(kills) < len(operations)-1; round++ {
		if round > 100+10*wanted {
			t.Fatalf("the kills miss: %v", kills)
		}
		op := operations[round%len(operations)]
		before := maps.Clone(n.texts)
		args := op.prepare(n)

		// The first run of an operation is left alone, to learn how long it lasts.
		plan := killPlan{after: time.Hour, worker: op.name != "delete" && n.random.IntN(4) == 0}
		if duration := durations[op.name]; duration > 0 {
			plan.after = time.Duration(n.random.Int64N(int64(duration)))
		}
		lasted, killed := n.interrupt(op, args, plan)
		n.checkNothingLost(fmt.Sprintf("round %d, %s", round, op.name), before)

		if killed && op.marker == "draft.db" {
			n.run(args...)
		}
		n.sync()
		n.checkUpToDate()
		if !killed {
			durations[op.name] = lasted
			continue
		}
		checkSame(t, n.stored(), readDatabase(t, n.ingestAfresh()))
		kills[op.name]++
		total++
	}
	n.run("doctor")
	t.Log("kills:", kills)
}
