package host

import (
	"context"

	"github.com/anole/anole/host/internal/doctor"
	"github.com/anole/anole/host/internal/transfer"
)

// TransferReply says what an export or an import moved: the Database, the File and its Bytes, the numbers of
// Documents and Chunks, and Warnings.
type TransferReply = transfer.Reply

// Export writes the database, as it is at one moment, to one file: documents, vectors,
// settings and Wasm plugins. The file appears whole or not at all, and replaces only an earlier export.
func (e *Engine) Export(ctx context.Context, path string) (*TransferReply, error) {
	return e.transferable().Export(ctx, path)
}

// Import makes the database from an export, and embeds nothing. A database that has documents, or is damaged, is
// replaced only if replace is set. The old one answers searches until the new one is complete.
func (e *Engine) Import(ctx context.Context, path string, replace bool) (*TransferReply, error) {
	return e.transferable().Import(ctx, path, replace)
}

// Diagnosis is what [Engine.Doctor] found: its Checks, and OK unless any of them is an error.
type Diagnosis = doctor.Diagnosis

// Finding is one check. Its Name is "database", "sources", "plugins", "runtime", "scans", "models" or "cache". Its
// Status is "ok", "warning" if anole works with less, or "error". It has a Message, and may have a Code and a Remedy.
type Finding = doctor.Finding

// Doctor reads all of the database, and tries its plugins and models. It downloads nothing, and rebuilds a damaged
// index. With repair, it replaces a damaged store by one with the documents that are intact.
func (e *Engine) Doctor(ctx context.Context, repair bool) (*Diagnosis, error) {
	return doctor.Examine(ctx, e.transferable(), repair)
}

func (e *Engine) transferable() transfer.Database {
	return transfer.Database{DB: e.db, Access: e.access, Plugins: e.plugins}
}
