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
)

// Import makes the database from an export, and embeds nothing. A database that has documents, or is damaged, is
// replaced only if replace is set. The old one answers searches until the new one is complete.
func (d Database) Import(ctx context.Context, path string, replace bool) (*Reply, error) {
	if err := d.Access.UserOnly("import a database"); err != nil {
		return nil, err
	}
	reply := d.newReply(path)
	in, err := os.Open(reply.File)
	if err != nil {
		return nil, fault.Fix(fault.New(fault.NotFound, "%w", err), "Give a file that anole export wrote.")
	}
	defer in.Close()

	err = d.checkTarget(ctx, replace)
	replacesDamaged := replace && fault.Is(err, fault.DatabaseDamaged)
	if err != nil && !replacesDamaged {
		return nil, err
	}
	// The file is read twice, so that a bad one is refused before anything has changed.
	if err := checkArchive(ctx, in, reply); err != nil {
		return nil, err
	}
	if replacesDamaged {
		if _, err := d.DB.Salvage(ctx); err != nil {
			return nil, err
		}
	}

	reply.Bytes, _ = in.Seek(0, io.SeekCurrent)
	if _, err := in.Seek(0, io.SeekStart); err != nil {
		return nil, fault.Invalid("Save the export as a file first.", "%s cannot be read twice: %w", reply.File, err)
	}
	if err := d.restore(ctx, in, reply.Documents, replace); err != nil {
		return nil, err
	}

	imported, err := settings.Read(ctx, d.DB, d.Plugins)
	if err != nil {
		return nil, err
	}
	claims := imported.Untrusted(d.Access)
	if len(claims) > 0 {
		warning := fmt.Sprintf("the database asks for %s, which is not used until you run anole trust", claims[0])
		reply.Warnings = append(reply.Warnings, warning)
	}
	return reply, nil
}

// checkTarget fails if the database cannot be read, or if it has documents and is not to be replaced.
func (d Database) checkTarget(ctx context.Context, replace bool) error {
	s, err := settings.Read(ctx, backend.OrEmpty(d.DB), d.Plugins)
	if err != nil {
		return err
	}
	if s.Counts.Documents > 0 && !replace {
		err := fault.New(fault.InvalidArgument, "%s already holds %d documents", d.Access.Home, s.Counts.Documents)
		return fault.Fix(err, "Import into another database, or replace this one.", "--db DIR", "--force")
	}
	return nil
}

// checkArchive reads an export to its end, and counts its documents and chunks in the reply.
func checkArchive(ctx context.Context, in io.Reader, reply *Reply) error {
	checkSettings := func(s backend.Settings, _ map[string][]byte) error {
		_, err := config.Decode(s.Config)
		return err
	}
	return archive.Read(in, checkSettings, func(p backend.Put) error {
		reply.count(p)
		return ctx.Err()
	})
}

// restore writes an export with so many documents into a draft, which then takes the database's place.
func (d Database) restore(ctx context.Context, in io.Reader, total int, replace bool) error {
	lease, err := d.DB.Lease(ctx, ingest.Waiting(ctx))
	if err != nil {
		return err
	}
	defer lease.Release()
	// Another process may have added documents since the first check.
	if err := d.checkTarget(ctx, replace); err != nil {
		return err
	}
	draft, err := lease.Draft(ctx, "")
	if err != nil {
		return err
	}

	batch := backend.Batch{To: draft}
	restoreSettings := func(s backend.Settings, wasm map[string][]byte) error {
		s.Roots = d.adopt(s.Roots)
		s.Limits = d.adopt(s.Limits)
		batch.Change = backend.Change{Settings: &s, Wasm: wasm, Restore: true}
		return nil
	}
	done := 0
	restoreFile := func(p backend.Put) error {
		if len(p.File.Origins) == 0 {
			p.File.Origins = d.Access.Home.AddOrigin(nil)
		}
		done += len(p.Documents)
		progress.Report(ctx, progress.Progress{Task: "importing", Done: int64(done), Total: int64(total)})
		return batch.Add(ctx, p)
	}
	if err := archive.Read(in, restoreSettings, restoreFile); err != nil {
		return err
	}
	if err := batch.Finish(ctx); err != nil {
		return err
	}
	return draft.Publish(ctx)
}

// adopt makes this machine the origin of imported roots. Only from one cluster to another does a root keep its own.
func (d Database) adopt(roots []backend.Root) (adopted []backend.Root) {
	seen := map[[2]backend.Name]bool{}
	for _, root := range roots {
		if root.Origin == "" || !d.Access.Home.Shared() {
			root.Origin = d.Access.Home.Origin
		}
		key := [2]backend.Name{root.Source, root.Origin}
		if !seen[key] {
			seen[key] = true
			adopted = append(adopted, root)
		}
	}
	return adopted
}
