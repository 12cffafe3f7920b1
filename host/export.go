package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/ingest"
	"github.com/anole/anole/host/internal/modfile"
	"github.com/anole/anole/host/internal/place"
	"github.com/anole/anole/host/internal/progress"
	"github.com/anole/anole/internal/archive"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
)

// TransferReply says what an export or an import moved.
type TransferReply struct {
	Success   bool     `json:"success"`
	Database  string   `json:"database"`
	File      string   `json:"file"`
	Bytes     int64    `json:"bytes"`
	Documents int      `json:"documents"`
	Chunks    int      `json:"chunks"`
	Warnings  []string `json:"warnings"`
}

func (r *TransferReply) count(p backend.Put) {
	for _, doc := range p.Documents {
		r.Documents, r.Chunks = r.Documents+1, r.Chunks+len(doc.Chunks)
	}
}

// still runs fn while nobody writes. Searches go on, and writers wait.
func (e *Engine) still(ctx context.Context, fn func() error) error {
	if _, err := e.snapshot(ctx, e.existing); err != nil {
		return err
	}
	lease, err := e.db.Lease(ctx, ingest.Waiting(ctx))
	if err == nil {
		defer lease.Release()
	} else if !fault.Is(err, fault.DatabaseReadOnly) && !fault.Is(err, fault.DiskFull) {
		return err
	}
	return fn()
}

// Export writes the database, as it is at one moment, to one file: documents, vectors,
// settings and Wasm plugins. The file appears whole or not at all, and replaces only an earlier export.
func (e *Engine) Export(ctx context.Context, path string) (*TransferReply, error) {
	if err := e.userOnly("export a database"); err != nil {
		return nil, err
	}
	reply := &TransferReply{Success: true, Database: e.Database(), File: place.Real(path), Warnings: []string{}}
	if exists(reply.File) && !archive.Replaceable(reply.File) {
		return nil, fault.Invalid("Name a new file, or remove that one.", "%s exists and is not an export", reply.File)
	}
	err := e.still(ctx, func() error {
		out, err := os.CreateTemp(filepath.Dir(reply.File), ".anole-export-")
		if err != nil {
			return fault.Invalid("Name a file in a folder that you can write.", "cannot write %s: %w", reply.File, errors.Unwrap(err))
		}
		defer func() { _ = os.Remove(out.Name()) }() // it is gone if all went well
		if err = e.export(ctx, out, reply); err == nil {
			reply.Bytes, _ = out.Seek(0, io.SeekCurrent)
			err = out.Sync()
		}
		if err = cmp.Or(err, out.Close()); err != nil {
			return err
		}
		return os.Rename(out.Name(), reply.File)
	})
	if _, explained := errors.AsType[*fault.Error](err); !explained && fault.NoSpace(err) {
		err = fault.Fix(fault.New(fault.DiskFull, "no space for %s", reply.File), "Free some space, or export to another disk.")
	}
	if err != nil {
		return nil, err
	}
	return reply, nil
}

func (e *Engine) export(ctx context.Context, out io.Writer, reply *TransferReply) error {
	var s backend.State
	var modules [][]byte
	err := e.db.View(ctx, func(db backend.Reader) error {
		s, modules = db.State(), nil
		for _, m := range s.Settings.Modules {
			if wasm, err := db.Wasm(m.SHA256); err != nil {
				return err
			} else if m.Program == "" && modfile.Sum(wasm) != m.SHA256 {
				return damagedModule(m)
			} else if m.Program == "" {
				modules = append(modules, wasm)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	sources, err := backend.SourcesByAge(ctx, e.db)
	if err != nil {
		return err
	}
	w := archive.NewWriter(out, s.Settings, modules)
	err = backend.Scan(ctx, e.db, sources, func(p backend.Put) error {
		reply.count(p)
		progress.Report(ctx, progress.Progress{Task: "exporting", Done: int64(reply.Documents), Total: int64(s.Counts.Documents)})
		return w.Add(p)
	})
	if err != nil {
		return err
	}
	if err := e.db.View(ctx, func(db backend.Reader) error { return checkCounts(db.State(), s, reply.Documents) }); err != nil {
		return err
	}
	for _, m := range s.Settings.Modules {
		if m.Program != "" {
			reply.Warnings = append(reply.Warnings, fmt.Sprintf("the plugin %s is a program, and only its path is in the export", m.Name))
		}
	}
	return w.Close()
}

// checkCounts notices documents that a scan has missed, unless others wrote meanwhile.
func checkCounts(now, before backend.State, found int) error {
	if now.Version == before.Version && found != before.Counts.Documents {
		return fault.Fix(fault.New(fault.DatabaseDamaged, "the database counts %d documents, and holds %d", before.Counts.Documents, found), repairRemedy)
	}
	return nil
}

// Import makes the database from an export, and embeds nothing. A database that has
// documents, or is damaged, is replaced only if replace is set, and then at once at the end.
func (e *Engine) Import(ctx context.Context, path string, replace bool) (*TransferReply, error) {
	if err := e.userOnly("import a database"); err != nil {
		return nil, err
	}
	reply := &TransferReply{Success: true, Database: e.Database(), File: place.Real(path), Warnings: []string{}}
	in, err := os.Open(reply.File)
	if err != nil {
		return nil, fault.Fix(fault.New(fault.NotFound, "%w", err), "Give a file that anole export wrote.")
	}
	defer in.Close()
	vacant := func() error {
		s, err := e.snapshot(ctx, e.viewOrEmpty)
		if err == nil && s.Counts.Documents > 0 && !replace {
			return fault.Fix(fault.New(fault.InvalidArgument, "%s already holds %d documents", reply.Database, s.Counts.Documents),
				"Import into another database, or replace this one.", "--db DIR", "--force")
		}
		return err
	}
	state := vacant()
	if state != nil && (!replace || !fault.Is(state, fault.DatabaseDamaged)) {
		return nil, state
	}
	// A first reading makes sure that a bad file leaves no trace.
	err = archive.Read(in, func(s backend.Settings, _ map[string][]byte) error {
		_, err := config.Decode(s.Config)
		return err
	}, func(p backend.Put) error {
		reply.count(p)
		return ctx.Err()
	})
	if err == nil && state != nil {
		_, err = e.db.Salvage(ctx)
	}
	if err != nil {
		return nil, err
	}
	reply.Bytes, _ = in.Seek(0, io.SeekCurrent)
	if _, err := in.Seek(0, io.SeekStart); err != nil {
		return nil, fault.Invalid("Save the export as a file first.", "%s cannot be read twice: %w", reply.File, err)
	}
	if err := e.restore(ctx, in, reply.Documents, vacant); err != nil {
		return nil, err
	}
	claims, err := e.Claims(ctx)
	if at := slices.IndexFunc(claims, func(c Claim) bool { return !c.Trusted }); at >= 0 {
		reply.Warnings = append(reply.Warnings, "the database asks for "+claims[at].Description+", which is not used until you run anole trust")
	}
	return reply, err
}

func (e *Engine) restore(ctx context.Context, in io.Reader, total int, allowed func() error) error {
	lease, err := e.db.Lease(ctx, ingest.Waiting(ctx))
	if err != nil {
		return err
	}
	defer lease.Release()
	if err := allowed(); err != nil {
		return err
	}
	draft, err := lease.Draft(ctx, "")
	if err != nil {
		return err
	}
	batch, done := backend.Batch{To: draft}, 0
	err = archive.Read(in, func(s backend.Settings, wasm map[string][]byte) error {
		s.Roots = e.adopt(s.Roots)
		batch.Change = backend.Change{Settings: &s, Wasm: wasm, Restore: true}
		return nil
	}, func(p backend.Put) error {
		if done += len(p.Documents); len(p.File.Origins) == 0 {
			p.File.Origins = e.home.Join(nil)
		}
		progress.Report(ctx, progress.Progress{Task: "importing", Done: int64(done), Total: int64(total)})
		return batch.Add(ctx, p)
	})
	if err == nil {
		err = batch.Finish(ctx)
	}
	if err != nil {
		return err
	}
	return draft.Publish(ctx)
}

// adopt gives this machine the roots of a database that was in a folder, and a folder the roots of all machines.
func (e *Engine) adopt(roots []backend.Root) (adopted []backend.Root) {
	seen := map[[2]backend.Name]bool{}
	for _, root := range roots {
		if root.Origin == "" || !e.home.Shared() {
			root.Origin = e.home.Origin
		}
		if key := [2]backend.Name{root.Source, root.Origin}; !seen[key] {
			seen[key], adopted = true, append(adopted, root)
		}
	}
	return adopted
}
