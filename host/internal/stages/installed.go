package stages

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/modfile"
	"github.com/anole/anole/host/plugin"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/sdk"
)

// Module is a module that stages can use.
type Module struct {
	*plugin.Module
	// Installed is nil unless the module belongs to the database.
	Installed *backend.Module
	// Claim is what the user must have trusted before any of it runs. It is zero for Wasm.
	Claim access.Claim
	// verify is called before each start of its program.
	verify func() error
}

// plugin returns the description of one of the module's plugins.
func (m *Module) plugin(kind sdk.Kind, name string) (_ sdk.Info, found bool) {
	for _, info := range m.Description.Plugins(kind) {
		if info.Name == name {
			return info, true
		}
	}
	return sdk.Info{}, false
}

// outputVersion differs between builds of a plugin that could give different output.
func (m *Module) outputVersion(kind sdk.Kind, info sdk.Info) string {
	switch {
	case m.Installed == nil:
		return info.Version
	case m.hasOwnVersion(kind, info.Name):
		return info.Version + "@" + m.Installed.Name
	}
	// Authors rebuild more often than they change a module's version.
	return info.Version + "@" + m.Installed.SHA256
}

// versionedKinds are the kinds of plugin that can declare a version of their own. While it stays the same, a new build
// of the module does not cause files to be read again.
var versionedKinds = []sdk.Kind{sdk.KindLoader, sdk.KindTransformer, sdk.KindChunker}

func (m *Module) hasOwnVersion(kind sdk.Kind, name string) bool {
	// Plugins gives the module's version to each plugin that has none. Clear it, so that only their own remain.
	bare := m.Description
	bare.Version = ""
	return slices.Contains(versionedKinds, kind) &&
		slices.ContainsFunc(bare.Plugins(kind), func(i sdk.Info) bool { return i.Name == name && i.Version != "" })
}

// SameVersions reports whether m has loaders, transformers or chunkers, and all have the same versions as in old. No
// file is then read again.
func (m *Module) SameVersions(old *Module) bool {
	versions := func(module *Module) (all []string) {
		for _, kind := range versionedKinds {
			for _, info := range module.Description.Plugins(kind) {
				all = append(all, info.Name, module.outputVersion(kind, info))
			}
		}
		return all
	}
	now := versions(m)
	return len(now) > 0 && slices.Equal(now, versions(old))
}

// With returns the registry with a database's installed modules in force. They
// come first, so that a later anole's stock plugin displaces none of them.
func (r *Registry) With(installed []backend.Module) *Registry {
	r.mu.Lock()
	defer r.mu.Unlock()
	var modules []*Module
	for _, record := range installed {
		// The supervisor tells modules apart by their pointers, so the same record must give the same pointer, or it
		// would get a second worker.
		pin := Fingerprint(record)
		if r.installed[pin] == nil {
			r.installed[pin] = r.moduleOf(record, pin)
		}
		modules = append(modules, r.installed[pin])
	}
	return &Registry{r.shared, slices.Concat(modules, r.stock)}
}

func (r *Registry) moduleOf(record backend.Module, pin string) *Module {
	m := &Module{Module: new(plugin.Module), Installed: &record}
	// A description that cannot be read offers nothing, and can still be removed by name.
	_ = json.Unmarshal(record.Description, &m.Description)
	m.Description.Name = record.Name
	if record.Program == "" {
		m.Wasm = func() ([]byte, error) { return r.wasm(record) }
		return m
	}
	path := r.home.Path(string(record.Program))
	m.Command = []string{path}
	if record.Interpreter != "" {
		m.Command = []string{string(record.Interpreter), path}
	}
	m.Claim = access.ProgramClaim(m.Command, pin)
	m.verify = func() error {
		sum, err := modfile.SumFile(path)
		switch {
		case err != nil:
			return fmt.Errorf("%w: put it back, or run anole plugin remove %s", err, record.Name)
		case sum != record.SHA256:
			return fmt.Errorf(
				"%s has changed since it was installed: if you changed it, run anole plugin install on it again", path)
		}
		return nil
	}
	return m
}

func (r *Registry) wasm(record backend.Module) (wasm []byte, err error) {
	err = r.db.View(context.Background(), func(db backend.Reader) (err error) {
		wasm, err = db.Wasm(record.SHA256)
		return err
	})
	if err == nil && modfile.Sum(wasm) != record.SHA256 {
		err = fmt.Errorf("the database's copy of %s has changed since it was installed: "+
			"run anole plugin install on it again", record.Name)
	}
	return wasm, err
}
