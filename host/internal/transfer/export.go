// Package transfer writes a database to one file, and makes one from such a file. Begin with [Database.Export] and
// [Database.Import]. The file's format is that of package archive.
package transfer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/ingest"
	"github.com/anole/anole/host/internal/location"
	"github.com/anole/anole/host/internal/modfile"
	"github.com/anole/anole/host/internal/progress"
	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/archive"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/userpath"
)

// RepairRemedy is what to do about a damaged database.
const RepairRemedy = "Run anole doctor --repair, which keeps every document that is whole."

// Database is a database with the caller's rights and plugins.
type Database struct {
	DB      backend.Backend
	Access  *access.Policy
	Plugins *stages.Registry
}

// Reply says what an export or an import moved.
type Reply struct {
	Success   bool     `json:"success"`
	Database  string   `json:"database"`
	File      string   `json:"file"`
	Bytes     int64    `json:"bytes"`
	Documents int      `json:"documents"`
	Chunks    int      `json:"chunks"`
	Warnings  []string `json:"warnings"`
}

func (r *Reply) count(p backend.Put) {
	r.Documents += len(p.Documents)
	for _, doc := range p.Documents {
		r.Chunks += len(doc.Chunks)
	}
}

func (d Database) newReply(path string) *Reply {
	return &Reply{Success: true, Database: d.Access.Home.String(), File: userpath.Real(path), Warnings: []string{}}
}

// WithoutWriters runs fn under the lease, so that writers wait while searches go on. If the lease cannot be had because
// the database is read-only or its disk is full, fn runs all the same.
func (d Database) WithoutWriters(ctx context.Context, fn func() error) error {
	// Taking the lease would create a database that does not exist.
	if _, err := settings.Read(ctx, location.Existing(d.DB, d.Access.Home), d.Plugins); err != nil {
		return err
	}
	lease, err := d.DB.Lease(ctx, ingest.Waiting(ctx))
	if fault.Is(err, fault.DatabaseReadOnly) || fault.Is(err, fault.DiskFull) {
		return fn()
	}
	if err != nil {
		return err
	}
	defer lease.Release()
	return fn()
}

// Export writes the database, as it is at one moment, to one file: documents, vectors,
// settings and Wasm plugins. The file appears whole or not at all, and replaces only an earlier export.
func (d Database) Export(ctx context.Context, path string) (*Reply, error) {
	if err := d.Access.UserOnly("export a database"); err != nil {
		return nil, err
	}
	reply := d.newReply(path)
	if userpath.Exists(reply.File) && !archive.Replaceable(reply.File) {
		return nil, fault.Invalid("Name a new file, or remove that one.", "%s exists and is not an export", reply.File)
	}

	err := d.WithoutWriters(ctx, func() error { return d.writeFile(ctx, reply) })
	_, hasRemedy := errors.AsType[*fault.Error](err)
	if !hasRemedy && fault.NoSpace(err) {
		return nil, fault.Fix(fault.New(fault.DiskFull, "no space for %s", reply.File),
			"Free some space, or export to another disk.")
	}
	if err != nil {
		return nil, err
	}
	return reply, nil
}

// writeFile writes the export under a temporary name, and renames it once it is on the disk.
func (d Database) writeFile(ctx context.Context, reply *Reply) error {
	out, err := os.CreateTemp(filepath.Dir(reply.File), ".anole-export-")
	if err != nil {
		return fault.Invalid("Name a file in a folder that you can write.",
			"cannot write %s: %w", reply.File, errors.Unwrap(err))
	}
	// If all goes well, the file has been closed and renamed by the time that these run.
	defer os.Remove(out.Name())
	defer out.Close()

	if err := d.export(ctx, out, reply); err != nil {
		return err
	}
	reply.Bytes, _ = out.Seek(0, io.SeekCurrent)
	if err := cmp.Or(out.Sync(), out.Close()); err != nil {
		return err
	}
	return os.Rename(out.Name(), reply.File)
}

func (d Database) export(ctx context.Context, out io.Writer, reply *Reply) error {
	var before backend.State
	var modules [][]byte
	err := d.DB.View(ctx, func(db backend.Reader) (err error) {
		before = db.State()
		modules, err = wasmModules(db)
		return err
	})
	if err != nil {
		return err
	}
	sources, err := backend.SourcesByAge(ctx, d.DB)
	if err != nil {
		return err
	}

	w := archive.NewWriter(out, before.Settings, modules)
	total := int64(before.Counts.Documents)
	err = backend.Scan(ctx, d.DB, sources, func(p backend.Put) error {
		reply.count(p)
		progress.Report(ctx, progress.Progress{Task: "exporting", Done: int64(reply.Documents), Total: total})
		return w.Add(p)
	})
	if err != nil {
		return err
	}

	after, err := d.CheckCounts(ctx, before, reply.Documents)
	if err != nil {
		return err
	}
	// A caller who may only read cannot take the lease, and so cannot make writers wait.
	if after.Version != before.Version {
		reply.Warnings = append(reply.Warnings,
			"others wrote to the database meanwhile, and the export may have only some of their changes")
	}
	for _, m := range before.Settings.Modules {
		if m.Program != "" {
			warning := fmt.Sprintf("the plugin %s is a program, and only its path is in the export", m.Name)
			reply.Warnings = append(reply.Warnings, warning)
		}
	}
	return w.Close()
}

// wasmModules returns the bytes of the installed modules that are not programs, and checks them against their sums.
func wasmModules(db backend.Reader) (modules [][]byte, _ error) {
	for _, m := range db.State().Settings.Modules {
		if m.Program != "" {
			continue
		}
		wasm, err := db.Wasm(m.SHA256)
		if err != nil {
			return nil, err
		}
		if modfile.Sum(wasm) != m.SHA256 {
			return nil, DamagedModule(m)
		}
		modules = append(modules, wasm)
	}
	return modules, nil
}

// CheckCounts fails if a scan has found another number of documents than the database counted before it. It cannot tell
// if others have written in the meantime, which shows in the version of the state that it returns.
func (d Database) CheckCounts(ctx context.Context, before backend.State, found int) (backend.State, error) {
	now, err := settings.Read(ctx, d.DB, d.Plugins)
	counted := before.Counts.Documents
	if err != nil || now.Version != before.Version || found == counted {
		return now.State, err
	}
	damage := fault.New(fault.DatabaseDamaged, "the database counts %d documents, and holds %d", counted, found)
	return now.State, fault.Fix(damage, RepairRemedy)
}

// DamagedModule is the error for a stored module that does not fit its checksum.
func DamagedModule(m backend.Module) error {
	return fault.Fix(fault.New(fault.DatabaseDamaged, "the database's copy of the plugin %s is damaged", m.Name),
		"Run anole plugin install on its file again, or anole plugin remove "+m.Name)
}
