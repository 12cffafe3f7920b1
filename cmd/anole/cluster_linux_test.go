package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anole/anole/internal/testenv"
)

// copyFromCluster imports a cluster's documents into .anole, where a notebook looks for them.
func (w *workspace) copyFromCluster() {
	w.run("export", "all.anole")
	w.run("import", "all.anole", "--db=.anole", "--force")
}

func TestKilledIngestLeavesAClusterWhole(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, nil)
	w.setenv("ANOLE_DB", testenv.Cluster(t, w.dir))
	n := newNotebook(w, "notes", 600)
	n.ingest("notes", "--embedder=hash")
	for round := range testenv.Number("ANOLE_CRASHES", 3) {
		before := maps.Clone(n.texts)
		n.rewriteAll()
		writer := n.start("sync")
		time.Sleep(time.Duration(300+n.random.IntN(1500)) * time.Millisecond)
		_ = writer.Process.Kill() // It may have ended.
		_ = writer.Wait()

		n.copyFromCluster()
		n.checkNothingLost(fmt.Sprint("round ", round), before)
		n.sync()
	}
	n.copyFromCluster()
	n.checkUpToDate()
}

var nodePorts = []string{"9261", "9262", "9263"}

// askCluster reports whether the first node has answered a GET, and decodes its answer into result.
func askCluster(path string, result any) bool {
	response, err := http.Get("http://127.0.0.1:" + nodePorts[0] + path)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK && json.NewDecoder(response.Body).Decode(result) == nil
}

// startNodes starts a cluster of three nodes, and returns them by their ports, which are also their names.
func startNodes(t *testing.T, installed string) map[string]*exec.Cmd {
	// The nodes may run as another user, who could not enter t.TempDir.
	data, err := os.MkdirTemp("", "anole-nodes-")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(data)) })
	must(t, os.Chmod(data, 0o755))

	nodes := map[string]*exec.Cmd{}
	for i, port := range nodePorts {
		args := []string{"node", installed, filepath.Join(data, port), port, nodePorts[(i+1)%3], nodePorts[(i+2)%3]}
		node := exec.Command("../../.ci/opensearch", args...)
		must(t, node.Start())
		t.Cleanup(func() {
			_ = node.Process.Kill()
			_ = node.Wait()
		})
		nodes[port] = node
	}

	deadline := time.Now().Add(5 * time.Minute)
	for !askCluster("/_cluster/health?wait_for_nodes=3", new(any)) {
		if time.Now().After(deadline) {
			t.Fatal("the cluster did not form")
		}
		time.Sleep(time.Second)
	}
	return nodes
}

// Two ingests and two searching servers go on without an error when a node dies. It takes some minutes.
func TestNodeIsKilledUnderLoad(t *testing.T) {
	installed := os.Getenv("ANOLE_TEST_NODES")
	if installed == "" {
		t.Skip("ANOLE_TEST_NODES names no folder that .ci/opensearch has installed to")
	}
	nodes := startNodes(t, installed)
	w := newWorkspace(t, nil)
	hosts := "127.0.0.1:" + strings.Join(nodePorts, ",127.0.0.1:")
	w.setenv("ANOLE_DB", "opensearch+http://"+hosts+"/kb?shards=3&replicas=1")
	w.setenv("ANOLE_ROOT", w.dir)
	old := indexedNotebook(w, 50)
	testenv.Eventually(t, "the replicas are there", func() bool {
		return askCluster("/_cluster/health?wait_for_status=green", new(any))
	})

	writers := []*notebook{newNotebook(w, "a", 3000), newNotebook(w, "b", 3000)}
	var ingests, searchers sync.WaitGroup
	var done atomic.Bool
	var searches atomic.Int64
	for _, n := range writers {
		ingests.Go(func() {
			if out, err := w.command("ingest", n.folder).CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, out)
			}
		})
		s := w.serve()
		source := old.pick()
		searchers.Go(func() {
			for !done.Load() {
				if firstHit(s.search(lastWord(old.texts[source]))).Document.Source != source {
					t.Errorf("%s is not found", source)
				}
				searches.Add(1)
			}
		})
	}
	testenv.Eventually(t, "the ingests are at work", func() bool { return w.stats().TotalDocuments > 1000 })

	// The loss of the cluster's manager is the worst case.
	var manager []struct{ Node string }
	askCluster("/_cat/cluster_manager?format=json", &manager)
	must(t, nodes[manager[0].Node].Process.Kill())
	searchesBefore := searches.Load()
	documentsBefore := w.stats().TotalDocuments
	ingests.Wait()
	done.Store(true)
	searchers.Wait()

	searchesAfter := searches.Load() - searchesBefore
	t.Logf("%d documents and %d searches at the kill, and %d searches after it",
		documentsBefore, searchesBefore, searchesAfter)
	if documentsBefore == w.stats().TotalDocuments || searchesAfter == 0 {
		t.Error("the node was killed too late")
	}
	w.copyFromCluster()
	for _, n := range append(writers, old) {
		n.checkUpToDate()
	}
}
