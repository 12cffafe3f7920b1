package ingest

import (
	"context"

	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/internal/backend"
)

// ChangeModule installs a module under a name and trusts it, or removes the module with that name if record is nil.
// Wasm has the module's bytes, unless it is a program. It returns the state of the database before the change.
func (in *Ingester) ChangeModule(
	ctx context.Context, name string, record *backend.Module, wasm []byte,
) (before settings.Snapshot, _ *Report, _ error) {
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
		old := before.Module(name)
		if old != nil && !old.Claim.IsZero() {
			if err := in.Access.Trust.Revoke(old.Claim); err != nil {
				r.report.warn(err.Error())
			}
		}
		installed := after.Module(name)
		if installed != nil {
			r.grant(installed.Claim)
		}
		return nil
	})
	return before, report, err
}
