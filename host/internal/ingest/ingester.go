package ingest

import (
	"context"
	"sync"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/enrich"
	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
)

// Ingester offers one caller, the user or an assistant, the operations that write to a database.
type Ingester struct {
	DB      backend.Backend
	Access  *access.Policy
	Plugins *stages.Registry
	Rules   settings.Rules
	// AddsMetadata adds the metadata of a request to what is stored, instead of replacing that.
	AddsMetadata bool
	// Inventory and Unfinished are shared by all callers in a process, and last from one operation to the next.
	Inventory  *enrich.Inventory
	Unfinished *Unfinished
}

// Unfinished has the paths whose ingest by an assistant is running or was cancelled. A watch leaves them alone, or it
// would do work that the assistant's call is to report, or that was called off. The zero value is ready for use.
type Unfinished struct{ paths sync.Map }

// begin adds some paths. End removes them again, unless the context was cancelled.
func (u *Unfinished) begin(ctx context.Context, grants []access.Grant) (end func()) {
	for _, grant := range grants {
		u.paths.Store(grant.Path, true)
	}
	return func() {
		if ctx.Err() != nil {
			return
		}
		for _, grant := range grants {
			u.paths.Delete(grant.Path)
		}
	}
}

func (u *Unfinished) has(path string) bool {
	_, found := u.paths.Load(path)
	return found
}
