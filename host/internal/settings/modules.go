package settings

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
)

// Module returns the installed module of a name, or nil.
func (s Snapshot) Module(name string) *stages.Module {
	for _, m := range s.Plugins.Modules() {
		if m.Installed != nil && m.Installed.Name == name {
			return m
		}
	}
	return nil
}

// WithModule returns the snapshot after a module has been installed or replaced, or removed if the record is nil.
// The settings of that module's plugins are adapted to the change.
func (s Snapshot) WithModule(name string, record *backend.Module) (next Snapshot, warnings []string, err error) {
	next = s
	hasName := func(m backend.Module) bool { return m.Name == name }
	next.Settings.Modules = slices.DeleteFunc(slices.Clone(s.Settings.Modules), hasName)
	if record != nil {
		next.Settings.Modules = slices.Insert(next.Settings.Modules, 0, *record)
	}
	next.Plugins = s.Plugins.With(next.Settings.Modules)
	installed := next.Module(name)
	if installed != nil {
		if err := next.Plugins.CheckNames(installed); err != nil {
			return next, nil, err
		}
	}
	old := s.Module(name)
	if old == nil {
		return next, nil, nil
	}
	next.Config, warnings, err = next.Plugins.AdaptConfig(s.Config, old)
	if err != nil {
		return next, nil, err
	}
	if record == nil && len(old.Description.Loaders) > 0 && s.Counts.Documents > 0 {
		warnings = append(warnings,
			fmt.Sprintf("documents that %s has read stay searchable; anole delete removes them", name))
	}
	next.Settings.Config, err = json.Marshal(next.Config)
	return next, warnings, err
}
