package stages

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/modfile"
	"github.com/anole/anole/host/internal/supervisor"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

// Inspect starts the module in a file, and returns the record that would install it.
func (r *Registry) Inspect(ctx context.Context, file *modfile.File) (record backend.Module, err error) {
	description, err := r.Describe(ctx, supervisor.Plugin{Module: file.Module, Process: file.Wasm == nil})
	if ctx.Err() != nil {
		return record, ctx.Err()
	}
	if err != nil {
		return record, fault.Fix(fault.New(fault.PluginFailed, "%w", err),
			"Nothing was installed. For more, run anole plugin test on the file.")
	}
	offers := func(kind sdk.Kind) bool { return len(description.Plugins(kind)) > 0 }
	if !slices.ContainsFunc(sdk.Kinds(), offers) {
		return record, fault.Fix(fault.New(fault.PluginFailed, "the module %s offers no plugin", description.Name),
			"Add a plugin, such as a loader, to its description.")
	}
	record = backend.Module{Name: description.Name, SHA256: file.SHA256}
	if file.Wasm == nil {
		record.Program = backend.Name(r.home.Source(file.Path))
		record.Interpreter = backend.Name(file.Interpreter)
	}
	record.Description, err = json.Marshal(description)
	return record, err
}

// Try starts a module. That checks its version of the contract and, for a program, that the file is unchanged.
func (r *Registry) Try(ctx context.Context, m *Module) error {
	_, err := r.Describe(ctx, supervisor.Plugin{Module: m.Module, Process: m.Wasm == nil, Verify: m.verify})
	return err
}

// CheckNames refuses a module if one of its plugins has a name that is reserved or taken, since settings choose
// plugins by name.
func (r *Registry) CheckNames(m *Module) error {
	for _, kind := range sdk.Kinds() {
		for _, info := range m.Description.Plugins(kind) {
			if err := r.checkName(m, kind, info.Name); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Registry) checkName(m *Module, kind sdk.Kind, name string) error {
	if kind == sdk.KindEmbedder && name == config.NoEmbedder || kind == sdk.KindReranker && name == config.NoReranker {
		return fault.Invalid("Give it another name.", "the %s name %q means that there is none", kind, name)
	}
	for _, other := range r.modules {
		_, isTaken := other.plugin(kind, name)
		if !isTaken || other == m {
			continue
		}
		if other.Installed == nil {
			return fault.Invalid(
				"Give yours another name. An installed loader comes before the stock ones, whatever it is called.",
				"there is a stock %s named %q", kind, name)
		}
		return fault.Invalid("Rename one, or run anole plugin remove "+other.Description.Name,
			"the installed module %s also has a %s named %q", other.Description.Name, kind, name)
	}
	return nil
}

// AdaptConfig adapts a configuration to the registry, after the module old has been removed or replaced. Settings that
// the user made stay if they are still valid, and settings that had the old defaults get the new ones.
func (r *Registry) AdaptConfig(c config.Config, old *Module) (_ config.Config, warnings []string, err error) {
	c, err = c.Apply(nil) // This makes a deep copy.
	if err != nil {
		return c, nil, err
	}
	for _, choice := range c.Choices() {
		oldInfo, wasOffered := old.plugin(choice.Kind, choice.Plugin())
		if !wasOffered {
			continue
		}
		module, info := r.Find(choice.Kind, choice.Plugin())
		switch {
		case module != nil:
			warnings = append(warnings, carrySettings(choice, oldInfo, info)...)
			if module.Wasm == nil || module.Command == nil {
				delete(choice.Stage, config.KeyRuntime)
			}
		case choice.Kind == sdk.KindTransformer:
			// Without the transformer, the next sync would store the text that it has been removing.
			const remedy = "Take it out first: anole config set transformers=NAMES, with those that stay."
			return c, nil, fault.Invalid(remedy, "the database would lose its transformer, %s", choice.Plugin())
		case choice.IsListed():
			c.Unlist(choice)
		default:
			remedy := fmt.Sprintf("Choose another first: anole config set %s.plugin=NAME", choice.Section)
			return c, nil, fault.Invalid(remedy, "the database would lose its %s, %s", choice.Kind, choice.Plugin())
		}
	}
	return c, warnings, nil
}

func carrySettings(choice config.Choice, old, now sdk.Info) (warnings []string) {
	// The old description was checked at its install, so its defaults are valid.
	oldDefaults, _ := supervisor.CheckSettings(old, nil)
	settings := choice.Settings()
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		value := settings[key]
		oldDefault, hadDefault := oldDefaults[key]
		if hadDefault && Fingerprint(oldDefault) == Fingerprint(value) {
			delete(choice.Stage, key)
			continue
		}
		if _, err := supervisor.CheckSettings(now, map[string]any{key: value}); err != nil {
			delete(choice.Stage, key)
			warnings = append(warnings, fmt.Sprintf("%s.%s=%v was dropped: %v", choice.Section, key, value, err))
		}
	}
	return warnings
}
