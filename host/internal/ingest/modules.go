package ingest

import (
	"context"

	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/internal/backend"
)

// ChangeModule puts a record, or nothing, in the place of the installed module with a name, and trusts it. It returns
// the database as it was before. Wasm has the bytes of a module that is not a program.
func (in *Ingester) ChangeModule(ctx context.Context, name string, record *backend.Module, wasm []byte) (before settings.Snapshot, _ *Report, _ error) {
	report, err := in.write(ctx, func(r *run) error {
		before = r.now
		after, warnings, err := before.WithModule(name, record)
		if err != nil {
			return err
		}
		change := backend.Change{Settings: &after.Settings}
		if wasm != nil {
			change.Wasm = map[string][]byte{record.SHA256: wasm}
		}
		if err := r.commit(ctx, change); err != nil {
			return err
		}
		for _, warning := range warnings {
			r.report.warn(warning)
		}
		if old := before.Module(name); old != nil && !old.Claim.IsZero() {
			if err := in.Access.Trust.Revoke(old.Claim); err != nil {
				r.report.warn(err.Error())
			}
		}
		if installed := after.Module(name); installed != nil {
			r.grant(installed.Claim)
		}
		return nil
	})
	return before, report, err
}
