package host

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/anole/anole/host/internal/ingest"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
)

// InstallRequest names a module to install.
type InstallRequest struct {
	// Path is a Wasm file, which is copied into the database, or a program,
	// which stays where it is and has no sandbox.
	Path string
	// Interpreter, if set, is the program that runs Path, such as python3.
	Interpreter string
}

// InstallReply says what was installed or removed.
type InstallReply struct {
	Database string   `json:"database"`
	Module   string   `json:"module"`
	Plugins  []Plugin `json:"plugins"`
	// Replaced says that an install took the place of a module of the same name.
	Replaced bool     `json:"replaced"`
	Warnings []string `json:"warnings"`
}

// InstallPlugin pins a module in the database, which it creates if there is
// none. Installing a program runs it, and trusts it. No document changes until
// the next ingest or sync, which redoes those that the module affects.
func (e *Engine) InstallPlugin(ctx context.Context, req InstallRequest) (*InstallReply, error) {
	if err := e.userOnly("install a plugin"); err != nil {
		return nil, err
	}
	record, wasm, err := e.plugins.Inspect(ctx, req.Path, req.Interpreter)
	if err != nil {
		return nil, err
	}
	// A refusal must leave no database behind, so the check is made before the lease too.
	before, err := e.snapshot(ctx, e.viewOrEmpty)
	if err != nil {
		return nil, err
	}
	if _, _, err := before.replace(record.Name, &record); err != nil {
		return nil, err
	}
	return e.changeModule(ctx, record.Name, &record, wasm)
}

// RemovePlugin takes an installed module, given by its name or one of its
// plugins', out of the database. The documents that it made stay.
func (e *Engine) RemovePlugin(ctx context.Context, name string) (*InstallReply, error) {
	if err := e.userOnly("remove a plugin"); err != nil {
		return nil, err
	}
	s, err := e.snapshot(ctx, e.view)
	if err != nil {
		return nil, err
	}
	var installed, offering []string
	for _, m := range s.Settings.Modules {
		installed = append(installed, m.Name)
	}
	for _, p := range e.pluginsOf(s, s.plugins.Modules()...) {
		if p.Installed && p.Name == name && !slices.Contains(offering, p.Module) {
			offering = append(offering, p.Module)
		}
	}
	switch {
	case slices.Contains(installed, name):
	case len(offering) == 1:
		name = offering[0]
	case len(offering) > 1:
		return nil, fault.Fix(fault.New(fault.InvalidArgument, "several modules have a plugin named %q", name), "Name the module.", offering...)
	default:
		return nil, fault.Fix(fault.New(fault.NotFound, "no plugin named %q is installed in %s", name, e.home),
			"Name one that anole plugin list shows as installed. Stock plugins cannot be removed.", installed...)
	}
	return e.changeModule(ctx, name, nil, nil)
}

// changeModule puts a record, or nothing, in the place of the module with a name.
func (e *Engine) changeModule(ctx context.Context, name string, record *backend.Module, wasm []byte) (*InstallReply, error) {
	run, err := e.begin(ctx)
	if err != nil {
		return nil, err
	}
	defer run.End()
	before := snapshotOfRun(run)
	after, warnings, err := before.replace(name, record)
	if err != nil {
		return nil, err
	}
	change := backend.Change{Settings: &after.Settings}
	if wasm != nil {
		change.Wasm = map[string][]byte{record.SHA256: wasm}
	}
	if err := run.Commit(ctx, change); err != nil {
		return nil, err
	}
	reply := &InstallReply{Database: e.home.String(), Module: name, Plugins: []Plugin{}}
	if old := before.module(name); old != nil {
		reply.Replaced, reply.Plugins = record != nil, e.pluginsOf(before, old)
		if old.Claim != "" {
			warnIf(run, e.trust.Revoke(old.Claim))
		}
	}
	if m := after.module(name); m != nil {
		if m.Claim != "" {
			warnIf(run, e.trust.Grant(m.Claim))
		}
		reply.Plugins = e.pluginsOf(after, m)
	}
	reply.Warnings = list(append(warnings, run.Report.Warnings...))
	return reply, nil
}

func snapshotOfRun(run *ingest.Run) snapshot { return snapshot{run.State, run.Config, run.Plugins} }

// module returns the installed module of a name, or nil.
func (s snapshot) module(name string) *stages.Module {
	for _, m := range s.plugins.Modules() {
		if m.Installed != nil && m.Installed.Name == name {
			return m
		}
	}
	return nil
}

// replace returns the database's state with a record, or nothing, in the place
// of a module, and with the settings of that module's plugins brought into line.
func (s snapshot) replace(name string, record *backend.Module) (next snapshot, warnings []string, err error) {
	next = s
	next.Settings.Modules = slices.DeleteFunc(slices.Clone(s.Settings.Modules), func(m backend.Module) bool { return m.Name == name })
	if record != nil {
		next.Settings.Modules = slices.Insert(next.Settings.Modules, 0, *record)
	}
	next.plugins = s.plugins.With(next.Settings.Modules)
	if m := next.module(name); m != nil {
		if err := next.plugins.CheckNames(m); err != nil {
			return next, nil, err
		}
	}
	old := s.module(name)
	if old == nil {
		return next, nil, nil
	}
	if next.config, warnings, err = next.plugins.Carry(s.config, old); err != nil {
		return next, nil, err
	}
	if record == nil && len(old.Description.Loaders) > 0 && s.Counts.Documents > 0 {
		warnings = append(warnings, fmt.Sprintf("documents that %s has read stay searchable; anole delete removes them", name))
	}
	next.Settings.Config, err = json.Marshal(next.config)
	return next, warnings, err
}
