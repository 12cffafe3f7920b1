package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/testenv"
)

func children(pid int) (pids []string) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		text, _ := os.ReadFile(list)
		pids = append(pids, strings.Fields(string(text))...)
	}
	return pids
}

func alive(pid string) bool {
	stat, err := os.ReadFile("/proc/" + pid + "/stat")
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

func TestKilledHostLeavesNoWorkerAndTheNextRunFinishes(t *testing.T) {
	const notes = 3000
	dir := testenv.Folder(t, nil)
	writeNotes(t, dir, "oak", notes)
	reply[any](t, command(dir, "config", "set", "embedder.plugin=hash"))
	ingest := command(dir, "ingest", ".")
	must(t, ingest.Start())
	for reply[host.Stats](t, command(dir, "stats")).TotalDocuments == 0 {
		time.Sleep(time.Millisecond)
	}
	workers := children(ingest.Process.Pid)
	must(t, ingest.Process.Kill())
	if err := ingest.Wait(); err == nil || len(workers) == 0 {
		t.Fatalf("the ingest was not caught at work: %v, workers %v", err, workers)
	}
	for limit := time.Now().Add(2 * time.Second); slices.ContainsFunc(workers, alive); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(limit) {
			t.Fatalf("some of the workers %v outlived the host", workers)
		}
	}
	r := reply[host.IngestReply](t, command(dir, "ingest", "."))
	if r.DocumentsUnchanged == 0 || r.DocumentsProcessed == 0 || r.Documents != notes || r.Chunks != notes {
		t.Errorf("%+v", r)
	}
}
