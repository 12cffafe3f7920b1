package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/testenv"
)

func childrenOf(parent int) (pids []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", parent))
	for _, list := range lists {
		text, _ := os.ReadFile(list) // The thread may have ended.
		for field := range strings.FieldsSeq(string(text)) {
			pid, _ := strconv.Atoi(field)
			pids = append(pids, pid)
		}
	}
	return pids
}

// isAlive reports whether a process exists and is no zombie.
func isAlive(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

func TestKilledHostLeavesNoWorkerAndTheNextRunFinishes(t *testing.T) {
	t.Parallel()
	testenv.OnlyInCI(t, isAStressTest)
	const notes = 3000 // There must be time for the kill between the first commit and the last.
	w := newWorkspace(t, nil)
	writeNotes(t, w.dir, "oak", notes)
	w.configure("embedder.plugin=hash", "embedder.runtime=process")
	writer := w.start("ingest", ".")
	testenv.Eventually(t, "it commits", func() bool { return w.stats().TotalDocuments > 0 })

	workers := childrenOf(writer.Process.Pid)
	must(t, writer.Process.Kill())
	if err := writer.Wait(); err == nil || len(workers) == 0 {
		t.Fatalf("the ingest was not caught at work: %v, workers %v", err, workers)
	}
	testenv.Eventually(t, "the workers end", func() bool { return !slices.ContainsFunc(workers, isAlive) })

	r := w.ingest(".")
	if r.DocumentsUnchanged == 0 || r.DocumentsProcessed == 0 || r.Documents != notes || r.Chunks != notes {
		t.Errorf("%+v", r)
	}
}

// A second writer gives up on one that is suspended, and names its process.
func TestSuspendedWriterIsNamed(t *testing.T) {
	t.Parallel()
	testenv.OnlyInCI(t, "it waits for a heartbeat to be missed")
	n := newNotebook(newWorkspace(t, nil), "notes", 600)
	first := n.start("ingest", "notes", "--embedder=hash")
	defer func() { _ = first.Process.Kill() }()
	testenv.Eventually(t, "it has the lease", func() bool {
		pid, _ := os.ReadFile(n.path(".anole/lease.lock.pid"))
		return len(pid) > 0
	})

	must(t, first.Process.Signal(syscall.SIGSTOP))
	failure := n.failsWith(fault.DatabaseBusy, "ingest", "notes")
	if !strings.Contains(failure.Message, fmt.Sprint("process ", first.Process.Pid)) {
		t.Errorf("%+v", failure)
	}

	must(t, first.Process.Signal(syscall.SIGCONT))
	must(t, first.Wait())
	n.checkUpToDate()
}

func (s *server) awaitIdle() {
	testenv.Eventually(s.t, "the server has caught up", func() bool {
		return strings.Contains(string(s.call("job_status", object{})), `"state":"done"`)
	})
}

func TestAnotherServerTakesOverFromOneThatIsSuspended(t *testing.T) {
	t.Parallel()
	testenv.OnlyInCI(t, "it waits for a heartbeat to be missed")
	w := newWorkspace(t, map[string]string{"notes/a.md": "oak"})
	leader := w.serve("notes", "--embedder=hash")
	leader.awaitIdle()
	other := w.serve("notes")
	other.awaitIdle()

	// Without tool calls the leader touches the database no more, and so holds none of its locks when it stops.
	must(t, leader.cmd.Process.Signal(syscall.SIGSTOP))
	defer func() { must(t, leader.cmd.Process.Signal(syscall.SIGCONT)) }()
	w.write("notes/b.md", "elm")
	testenv.Eventually(t, "the other finds the new file", func() bool {
		return firstHit(other.search("elm")).Document.Source == "notes/b.md"
	})
}

func TestInterruptWhileEmbeddingLeavesADatabaseThatWorks(t *testing.T) {
	t.Parallel()
	embedding := make(chan struct{})
	announce := sync.OnceFunc(func() { close(embedding) })
	// The endpoint answers the question about its dimensions, and no other.
	endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if !strings.Contains(string(body), "oak") {
			fmt.Fprint(w, `{"data": [{"index": 0, "embedding": [0.6, 0.8]}]}`)
			return
		}
		announce()
		<-r.Context().Done()
	}))
	defer endpoint.Close()
	w := newWorkspace(t, nil)
	writeNotes(t, w.path("notes"), "oak", 300)
	w.configure("embedder.plugin=openai", "embedder.model=m", "embedder.url="+endpoint.URL)

	var stderr strings.Builder
	writer := w.command("ingest", "notes")
	writer.Stderr = &stderr
	must(t, writer.Start())
	<-embedding
	must(t, writer.Process.Signal(os.Interrupt))
	if err := writer.Wait(); err == nil || !strings.Contains(stderr.String(), "can be searched by keyword") {
		t.Errorf("%v: %s", err, &stderr)
	}
	if found := w.search("note 299"); firstHit(found).Document.Source != "notes/0299.md" {
		t.Errorf("%+v", found)
	}
}
