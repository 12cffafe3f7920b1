package mcp

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/plugins/stock"
)

// BenchmarkSearch is a warm search from request to reply, with an embedder that
// costs next to nothing: what the host adds to the model's own time.
func BenchmarkSearch(b *testing.B) {
	b.Setenv("XDG_CONFIG_HOME", b.TempDir())
	dir := testenv.Folder(b, nil)
	for i := range 20 {
		must(b, os.CopyFS(fmt.Sprintf("%s/%d", dir, i), os.DirFS("../../examples/docs")))
	}
	engine, err := host.Open(host.Options{Database: dir + "/.anole", Modules: stock.Modules(), Serving: true})
	must(b, err)
	defer engine.Close()
	settings := fields{"embedder.plugin": "hash", "embedder.runtime": "process"}
	req := host.IngestRequest{Paths: []string{dir}, Settings: settings}
	_, err = engine.Ingest(b.Context(), req)
	must(b, err)
	s, err := newServer(engine, Options{Ingest: req})
	must(b, err)
	request := []byte(`{"jsonrpc":"2.0","id":1,"method":"tools/call",` +
		`"params":{"name":"search","arguments":{"query":"how do I rotate the keys?"}}}`)
	b.ReportAllocs()
	for b.Loop() {
		reply, err := json.Marshal(s.HandleMessage(b.Context(), request))
		if err != nil || len(reply) < 5000 {
			b.Fatalf("%s, %v", reply, err)
		}
	}
}
