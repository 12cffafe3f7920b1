package host_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/plugin"
	"github.com/anole/anole/internal/reexec"
	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/plugins/stock"
	"github.com/anole/anole/sdk/process"
)

// These tests drive the engine through its Go API. Each makes a folder with newKB, changes files in it, and checks
// what ingests report and what searches find. The fake_*_test.go files have the plugins and files that they use.

var must = testenv.Must

// onCluster is set for the second run of this package's tests, which every backend must pass.
var onCluster bool

func TestMain(m *testing.M) {
	// This binary is also its own workers, and the writer that a test kills.
	stock.Main()
	if reexec.Is("fake") {
		process.Serve(fakeModule())
	}
	if len(os.Args) == 2 && os.Args[1] == killedWriter {
		writeUntilKilled()
	}

	testenv.ForbidDownloads()
	status := m.Run()
	if os.Getenv(testenv.ClusterVariable) != "" {
		fmt.Println("The same tests, on OpenSearch:")
		onCluster = true
		status = max(status, m.Run())
	}
	os.Exit(status)
}

// A kb is a knowledge base: an engine over a temporary folder that holds its database.
type kb struct {
	*testing.T
	*host.Engine
	dir string
}

// newKB writes some files to a new folder, and opens an engine there for a user who has trusted nothing yet.
func newKB(t *testing.T, files map[string]string) *kb {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	return openKB(t, testenv.Folder(t, files))
}

// openKB opens another engine on a folder, as a second process would.
func openKB(t *testing.T, dir string, adjust ...func(*host.Options)) *kb {
	opts := host.Options{Database: filepath.Join(dir, ".anole"), Modules: modules()}
	if onCluster {
		inCluster(t, dir)(&opts)
	}
	for _, change := range adjust {
		change(&opts)
	}
	engine, err := host.Open(opts)
	must(t, err)
	t.Cleanup(func() { must(t, engine.Close()) })
	return &kb{t, engine, dir}
}

// modules runs the stock plugins as processes where it can, because those start faster.
// The tests of cmd/anole run them as Wasm.
func modules() []plugin.Module {
	all := stock.Modules()
	for i := range all {
		if all[i].Command != nil {
			all[i].Wasm = nil
		}
	}
	return append(all, plugin.Module{Description: fakeModule(), Command: reexec.Command("fake")})
}

// inCluster gives each folder a database of its own in OpenSearch.
func inCluster(t *testing.T, dir string) func(*host.Options) {
	t.Setenv("ANOLE_ROOT", dir)
	return func(o *host.Options) { o.Database = testenv.Cluster(t, dir) }
}

// needsFolder is for what only a database in a folder does.
func needsFolder(t *testing.T) {
	if onCluster {
		t.Skip("a cluster has no folder")
	}
}

// served returns the engine of a server that was started on a folder, and has found the database by itself.
func (k *kb) served(name string, roots ...string) *kb {
	paths := []string{k.path(name)}
	server := openKB(k.T, k.dir, func(o *host.Options) {
		o.Database = ""
		o.Paths = paths
	})
	server.Engine = server.Within(paths, roots...)
	server.run(host.IngestRequest{Paths: paths, Unattended: true})
	return server.assistant()
}

// assistant returns the engine with the limits that hold for an assistant's tool calls.
func (k *kb) assistant(roots ...string) *kb { return &kb{k.T, k.Confine(roots...), k.dir} }

func (k *kb) path(name string) string { return filepath.Join(k.dir, name) }

func (k *kb) write(name, text string) { testenv.Write(k, k.path(name), text) }

func (k *kb) rename(from, to string) {
	k.Helper()
	must(k, os.Rename(k.path(from), k.path(to)))
}

// remove takes a file or folder off the disk, whereas delete takes it out of the database.
func (k *kb) remove(name string) {
	k.Helper()
	must(k, os.RemoveAll(k.path(name)))
}

// isOnDisk reports whether any file of the database has a word. A cluster has no files to look at.
func (k *kb) isOnDisk(word string) bool { return !onCluster && testenv.IsOnDisk(k, k.Database(), word) }

type settings = map[string]any

// These settings need no embedding model.
var (
	hashed       = settings{"embedder.plugin": "hash"}
	keywordsOnly = settings{"embedder.plugin": "none"}
)

// must ends the test if an operation has failed, and otherwise returns its reply.
func (k *kb) must(reply *host.IngestReply, err error) *host.IngestReply {
	k.Helper()
	must(k, err)
	return reply
}

// request asks to ingest some names in the folder. Without names, it only stores the settings.
func (k *kb) request(s settings, names ...string) host.IngestRequest {
	req := host.IngestRequest{Settings: s}
	for _, name := range names {
		req.Paths = append(req.Paths, k.path(name))
	}
	return req
}

func (k *kb) run(req host.IngestRequest) *host.IngestReply {
	k.Helper()
	return k.must(k.Ingest(k.Context(), req))
}

func (k *kb) ingest(s settings, names ...string) *host.IngestReply {
	k.Helper()
	return k.run(k.request(s, names...))
}

func (k *kb) tryIngest(s settings, names ...string) error {
	_, err := k.Ingest(k.Context(), k.request(s, names...))
	return err
}

// exclude ingests a folder with new exclusions. No globs means that the earlier ones are cleared.
func (k *kb) exclude(name string, globs ...string) {
	k.Helper()
	req := k.request(nil, name)
	req.Exclude = append([]string{}, globs...) // Nil would keep them.
	k.run(req)
}

// attach ingests a file or folder with metadata.
func (k *kb) attach(name string, metadata settings) {
	k.Helper()
	req := k.request(nil, name)
	req.Metadata = metadata
	k.run(req)
}

func (k *kb) sync() *host.IngestReply {
	k.Helper()
	return k.must(k.Sync(k.Context()))
}

func (k *kb) rebuild() *host.IngestReply {
	k.Helper()
	return k.must(k.Rebuild(k.Context()))
}

func (k *kb) delete(names ...string) {
	k.Helper()
	_, err := k.Delete(k.Context(), names...)
	must(k, err)
}

func (k *kb) search(req host.SearchRequest) *host.SearchReply {
	k.Helper()
	reply, err := k.Search(k.Context(), req)
	must(k, err)
	return reply
}

func (k *kb) brief(query string) *host.SearchReply {
	k.Helper()
	return k.search(host.SearchRequest{Query: query, Brief: true})
}

func (k *kb) read(name string) *host.ReadReply {
	k.Helper()
	reply, err := k.Read(k.Context(), host.ReadRequest{Source: name})
	must(k, err)
	return reply
}

func (k *kb) stats() *host.Stats {
	k.Helper()
	stats, err := k.Stats(k.Context())
	must(k, err)
	return stats
}

// listAll follows a listing through all its pages, and returns the ids of its documents.
func (k *kb) listAll(req host.ListRequest) (ids []string) {
	k.Helper()
	for {
		page, err := k.List(k.Context(), req)
		must(k, err)
		if req.Limit > 0 && len(page.Documents) > req.Limit {
			k.Errorf("a page has %d documents, over its limit of %d", len(page.Documents), req.Limit)
		}
		for _, doc := range page.Documents {
			ids = append(ids, doc.DocID)
		}
		if page.NextCursor == "" {
			return ids
		}
		req.Cursor = page.NextCursor
	}
}

func ids(reply *host.SearchReply) (ids []string) {
	for _, r := range reply.Results {
		ids = append(ids, r.Document.DocID)
	}
	return ids
}

// reasons returns a line for each problem.
func reasons(problems []host.Problem) (text string) {
	for _, p := range problems {
		text += p.Source + ": " + p.Reason + "\n"
	}
	return text
}

func encode(t *testing.T, value any) string {
	data, err := json.Marshal(value)
	must(t, err)
	return string(data)
}
