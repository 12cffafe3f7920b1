package transfer

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/ingest"
	"github.com/anole/anole/host/internal/progress"
	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/internal/archive"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/userpath"
)

// Import makes the database from an export, and embeds nothing. A database that has
// documents, or is damaged, is replaced only if replace is set, and then at once at the end.
func (d Database) Import(ctx context.Context, path string, replace bool) (*Reply, error) {
	if err := d.Access.UserOnly("import a database"); err != nil {
		return nil, err
	}
	reply := &Reply{Success: true, Database: d.Access.Home.String(), File: userpath.Real(path), Warnings: []string{}}
	in, err := os.Open(reply.File)
	if err != nil {
		return nil, fault.Fix(fault.New(fault.NotFound, "%w", err), "Give a file that anole export wrote.")
	}
	defer in.Close()
	vacant := func() error {
		s, err := settings.Read(ctx, backend.OrEmpty(d.DB), d.Plugins)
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
		_, err = d.DB.Salvage(ctx)
	}
	if err != nil {
		return nil, err
	}
	reply.Bytes, _ = in.Seek(0, io.SeekCurrent)
	if _, err := in.Seek(0, io.SeekStart); err != nil {
		return nil, fault.Invalid("Save the export as a file first.", "%s cannot be read twice: %w", reply.File, err)
	}
	if err := d.restore(ctx, in, reply.Documents, vacant); err != nil {
		return nil, err
	}
	imported, err := settings.Read(ctx, d.DB, d.Plugins)
	if err != nil {
		return nil, err
	}
	if claims := imported.Untrusted(d.Access); len(claims) > 0 {
		warning := fmt.Sprintf("the database asks for %s, which is not used until you run anole trust", claims[0])
		reply.Warnings = append(reply.Warnings, warning)
	}
	return reply, nil
}

func (d Database) restore(ctx context.Context, in io.Reader, total int, allowed func() error) error {
	lease, err := d.DB.Lease(ctx, ingest.Waiting(ctx))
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
		s.Roots = d.adopt(s.Roots)
		s.Limits = d.adopt(s.Limits)
		batch.Change = backend.Change{Settings: &s, Wasm: wasm, Restore: true}
		return nil
	}, func(p backend.Put) error {
		if done += len(p.Documents); len(p.File.Origins) == 0 {
			p.File.Origins = d.Access.Home.Join(nil)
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
func (d Database) adopt(roots []backend.Root) (adopted []backend.Root) {
	seen := map[[2]backend.Name]bool{}
	for _, root := range roots {
		if root.Origin == "" || !d.Access.Home.Shared() {
			root.Origin = d.Access.Home.Origin
		}
		if key := [2]backend.Name{root.Source, root.Origin}; !seen[key] {
			seen[key], adopted = true, append(adopted, root)
		}
	}
	return adopted
}
