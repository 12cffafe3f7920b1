package host

import (
	"context"
	"slices"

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
	if err := e.access.UserOnly("install a plugin"); err != nil {
		return nil, err
	}
	record, wasm, err := e.plugins.Inspect(ctx, req.Path, req.Interpreter)
	if err != nil {
		return nil, err
	}
	// A refusal must leave no database behind, so the check is made before the lease too.
	before, err := e.stored(ctx)
	if err != nil {
		return nil, err
	}
	if _, _, err := before.WithModule(record.Name, &record); err != nil {
		return nil, err
	}
	return e.changeModule(ctx, record.Name, &record, wasm)
}

// RemovePlugin takes an installed module, given by its name or one of its
// plugins', out of the database. The documents that it made stay.
func (e *Engine) RemovePlugin(ctx context.Context, name string) (*InstallReply, error) {
	if err := e.access.UserOnly("remove a plugin"); err != nil {
		return nil, err
	}
	s, err := e.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	var installed, offering []string
	for _, m := range s.Settings.Modules {
		installed = append(installed, m.Name)
	}
	for _, p := range e.pluginsOf(s, s.Plugins.Modules()...) {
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
		return nil, fault.Fix(fault.New(fault.NotFound, "no plugin named %q is installed in %s", name, e.access.Home),
			"Name one that anole plugin list shows as installed. Stock plugins cannot be removed.", installed...)
	}
	return e.changeModule(ctx, name, nil, nil)
}

// changeModule puts a record, or nothing, in the place of the module with a name.
func (e *Engine) changeModule(ctx context.Context, name string, record *backend.Module, wasm []byte) (*InstallReply, error) {
	before, report, err := e.ingester().ChangeModule(ctx, name, record, wasm)
	if err != nil {
		return nil, err
	}
	reply := &InstallReply{Database: e.Database(), Module: name, Plugins: []Plugin{}, Warnings: list(report.Warnings())}
	if old := before.Module(name); old != nil {
		reply.Replaced = record != nil
		reply.Plugins = e.pluginsOf(before, old)
	}
	if installed := report.After.Module(name); installed != nil {
		reply.Plugins = e.pluginsOf(report.After, installed)
	}
	return reply, nil
}
