package mcp

import (
	"context"
	"testing"
	"time"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/internal/rpc"
	"github.com/anole/anole/host/mcp/internal/fit"
	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/plugins/stock"
)

func TestToolsWriteAfterTheUsersSettings(t *testing.T) {
	t.Chdir(testenv.Folder(t, nil))
	engine, err := host.Open(host.Options{Database: ".anole", Modules: stock.Modules(), Serving: true})
	must(t, err)
	defer func() { must(t, engine.Close()) }()
	s, err := newServer(engine, Options{})
	must(t, err)
	s.startupJob = s.start(func(ctx context.Context) (*host.IngestReply, error) {
		time.Sleep(200 * time.Millisecond) // This stands for the look-up of a model's name.
		return engine.Ingest(ctx, host.IngestRequest{Settings: fields{"embedder.plugin": "none"}})
	})
	reply, err := s.ingest(t.Context(), rpc.Arguments{"path": "."})
	if must(t, err); reply.(*fit.IngestReply).Model != "none" {
		t.Errorf("the tool ran with %s", reply.(*fit.IngestReply).Model)
	}
}
