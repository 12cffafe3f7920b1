package main

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/testenv"
)

// holds checks a cluster's documents of this world against its files.
func (w *world) holds() {
	w.run("export", "all.anole")
	w.run("import", "all.anole", "--db=.anole", "--force")
	w.agrees()
}

func TestKilledIngestLeavesAClusterWhole(t *testing.T) {
	w := newWorld(t, testenv.Folder(t, nil), "notes", 600)
	t.Setenv("ANOLE_DB", testenv.Cluster(t, w.dir))
	w.run("ingest", "notes", "--embedder=hash")
	for round := range testenv.Number("ANOLE_CRASHES", 3) {
		before := map[string]bool{}
		for _, text := range w.files {
			before[text] = true
		}
		w.rewriteAll()
		ingest := command(w.dir, "sync")
		must(t, ingest.Start())
		time.Sleep(time.Duration(300+w.IntN(1500)) * time.Millisecond)
		_ = ingest.Process.Kill() // it may have ended
		_ = ingest.Wait()
		w.run("export", "all.anole")
		w.run("import", "all.anole", "--db=.anole", "--force")
		stored := w.stored()
		for source, text := range w.files {
			if doc := stored[source]; doc == nil || doc.Text != text && !before[doc.Text] {
				t.Fatalf("round %d: %s is neither its old nor its new text", round, source)
			}
		}
		w.run("sync")
	}
	w.holds()
}

func ask(node, path string, reply any) bool {
	resp, err := http.Get("http://" + node + path)
	if err != nil {
		return false
	}
	defer resp.Body.Close()
	return resp.StatusCode == http.StatusOK && json.NewDecoder(resp.Body).Decode(reply) == nil
}

// It starts three nodes of its own, and takes some minutes.
func TestNodeIsKilledUnderLoad(t *testing.T) {
	installed := os.Getenv("ANOLE_TEST_NODES")
	if installed == "" {
		t.Skip("ANOLE_TEST_NODES names no folder that .ci/opensearch has installed to")
	}
	data, err := os.MkdirTemp("", "anole-nodes-") // the nodes may run as another user
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(data)) })
	must(t, os.Chmod(data, 0o755))
	ports := []string{"9261", "9262", "9263"}
	nodes := map[string]*exec.Cmd{}
	for i, port := range ports {
		nodes[port] = exec.Command("../../.ci/opensearch", "node", installed, filepath.Join(data, port), port, ports[(i+1)%3], ports[(i+2)%3])
		must(t, nodes[port].Start())
		t.Cleanup(func() { _, _ = nodes[port].Process.Kill(), nodes[port].Wait() })
	}
	for end := time.Now().Add(5 * time.Minute); !ask("127.0.0.1:9261", "/_cluster/health?wait_for_nodes=3", new(any)); time.Sleep(time.Second) {
		if time.Now().After(end) {
			t.Fatal("the cluster did not form")
		}
	}
	t.Setenv("ANOLE_DB", "opensearch+http://127.0.0.1:"+strings.Join(ports, ",127.0.0.1:")+"/kb?shards=3&replicas=1")
	t.Setenv("ANOLE_ROOT", testenv.Folder(t, nil))
	dir := os.Getenv("ANOLE_ROOT")
	old := indexed(t, dir, 50)
	testenv.Eventually(t, "the replicas are there", func() bool { return ask("127.0.0.1:9261", "/_cluster/health?wait_for_status=green", new(any)) })

	writers := []*world{newWorld(t, dir, "a", 3000), newWorld(t, dir, "b", 3000)}
	var ingests, searchers sync.WaitGroup
	var done atomic.Bool
	var searches atomic.Int64
	for _, w := range writers {
		ingests.Go(func() {
			if out, err := command(dir, "ingest", w.folder).CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, out)
			}
		})
		s, source := serve(t, dir), old.pick()
		searchers.Go(func() {
			for ; !done.Load(); searches.Add(1) {
				if r := s.search(old.files[source][len(old.files[source])-16:]); len(r.Results) == 0 || r.Results[0].Document.Source != source {
					t.Errorf("%s is not found", source)
				}
			}
		})
	}
	stats := func() int { return reply[host.Stats](t, command(dir, "stats")).TotalDocuments }
	testenv.Eventually(t, "the ingests are at work", func() bool { return stats() > 1000 })
	// The loss of the cluster's manager is the worst case.
	var manager []struct{ Node string }
	ask("127.0.0.1:9261", "/_cat/cluster_manager?format=json", &manager)
	must(t, nodes[manager[0].Node].Process.Kill())
	before, documents := searches.Load(), stats()
	ingests.Wait()
	done.Store(true)
	searchers.Wait()
	t.Logf("%d documents and %d searches at the kill, and %d searches after it", documents, before, searches.Load()-before)
	if documents == stats() || searches.Load() == before {
		t.Error("the node was killed too late")
	}
	for _, w := range append(writers, old) {
		w.holds()
	}
}
