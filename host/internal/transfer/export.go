// Package transfer writes a database to one file, and makes one from such a file.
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

// Database is one database as a caller has it.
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
	for _, doc := range p.Documents {
		r.Documents, r.Chunks = r.Documents+1, r.Chunks+len(doc.Chunks)
	}
}

// Still runs fn while nobody writes. Searches go on, and writers wait.
func (d Database) Still(ctx context.Context, fn func() error) error {
	if _, err := settings.Read(ctx, location.Existing(d.DB, d.Access.Home), d.Plugins); err != nil {
		return err
	}
	lease, err := d.DB.Lease(ctx, ingest.Waiting(ctx))
	if err == nil {
		defer lease.Release()
	} else if !fault.Is(err, fault.DatabaseReadOnly) && !fault.Is(err, fault.DiskFull) {
		return err
	}
	return fn()
}

// Export writes the database, as it is at one moment, to one file: documents, vectors,
// settings and Wasm plugins. The file appears whole or not at all, and replaces only an earlier export.
func (d Database) Export(ctx context.Context, path string) (*Reply, error) {
	if err := d.Access.UserOnly("export a database"); err != nil {
		return nil, err
	}
	reply := &Reply{Success: true, Database: d.Access.Home.String(), File: userpath.Real(path), Warnings: []string{}}
	if userpath.Exists(reply.File) && !archive.Replaceable(reply.File) {
		return nil, fault.Invalid("Name a new file, or remove that one.", "%s exists and is not an export", reply.File)
	}
	err := d.Still(ctx, func() error {
		out, err := os.CreateTemp(filepath.Dir(reply.File), ".anole-export-")
		if err != nil {
			return fault.Invalid("Name a file in a folder that you can write.", "cannot write %s: %w", reply.File, errors.Unwrap(err))
		}
		defer func() { _ = os.Remove(out.Name()) }() // it is gone if all went well
		if err = d.export(ctx, out, reply); err == nil {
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

func (d Database) export(ctx context.Context, out io.Writer, reply *Reply) error {
	var s backend.State
	var modules [][]byte
	err := d.DB.View(ctx, func(db backend.Reader) error {
		s, modules = db.State(), nil
		for _, m := range s.Settings.Modules {
			if wasm, err := db.Wasm(m.SHA256); err != nil {
				return err
			} else if m.Program == "" && modfile.Sum(wasm) != m.SHA256 {
				return DamagedModule(m)
			} else if m.Program == "" {
				modules = append(modules, wasm)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	sources, err := backend.SourcesByAge(ctx, d.DB)
	if err != nil {
		return err
	}
	w := archive.NewWriter(out, s.Settings, modules)
	err = backend.Scan(ctx, d.DB, sources, func(p backend.Put) error {
		reply.count(p)
		progress.Report(ctx, progress.Progress{Task: "exporting", Done: int64(reply.Documents), Total: int64(s.Counts.Documents)})
		return w.Add(p)
	})
	if err != nil {
		return err
	}
	var after backend.State
	err = d.DB.View(ctx, func(db backend.Reader) error {
		after = db.State()
		return CheckCounts(after, s, reply.Documents)
	})
	if err != nil {
		return err
	}
	if after.Version != s.Version {
		// Only someone who may write can make other writers wait.
		reply.Warnings = append(reply.Warnings,
			"others wrote to the database meanwhile, and the export may have only some of their changes")
	}
	for _, m := range s.Settings.Modules {
		if m.Program != "" {
			reply.Warnings = append(reply.Warnings, fmt.Sprintf("the plugin %s is a program, and only its path is in the export", m.Name))
		}
	}
	return w.Close()
}

// CheckCounts notices documents that a scan has missed, unless others wrote meanwhile.
func CheckCounts(now, before backend.State, found int) error {
	if now.Version == before.Version && found != before.Counts.Documents {
		return fault.Fix(fault.New(fault.DatabaseDamaged, "the database counts %d documents, and holds %d", before.Counts.Documents, found), RepairRemedy)
	}
	return nil
}

// DamagedModule is the error for a stored module that does not fit its checksum.
func DamagedModule(m backend.Module) error {
	return fault.Fix(fault.New(fault.DatabaseDamaged, "the database's copy of the plugin %s is damaged", m.Name),
		"Run anole plugin install on its file again, or anole plugin remove "+m.Name)
}
