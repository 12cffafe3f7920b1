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

// WithModule returns the database's state with a record, or nothing, in the place
// of a module, and with the settings of that module's plugins brought into line.
func (s Snapshot) WithModule(name string, record *backend.Module) (next Snapshot, warnings []string, err error) {
	next = s
	next.Settings.Modules = slices.DeleteFunc(slices.Clone(s.Settings.Modules), func(m backend.Module) bool { return m.Name == name })
	if record != nil {
		next.Settings.Modules = slices.Insert(next.Settings.Modules, 0, *record)
	}
	next.Plugins = s.Plugins.With(next.Settings.Modules)
	if m := next.Module(name); m != nil {
		if err := next.Plugins.CheckNames(m); err != nil {
			return next, nil, err
		}
	}
	old := s.Module(name)
	if old == nil {
		return next, nil, nil
	}
	if next.Config, warnings, err = next.Plugins.Carry(s.Config, old); err != nil {
		return next, nil, err
	}
	if record == nil && len(old.Description.Loaders) > 0 && s.Counts.Documents > 0 {
		warnings = append(warnings, fmt.Sprintf("documents that %s has read stay searchable; anole delete removes them", name))
	}
	next.Settings.Config, err = json.Marshal(next.Config)
	return next, warnings, err
}
