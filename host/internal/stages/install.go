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
	if !slices.ContainsFunc(sdk.Kinds(), func(kind sdk.Kind) bool { return len(description.Plugins(kind)) > 0 }) {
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

// Try starts a module, and so checks its contract and, for a program, its pin.
func (r *Registry) Try(ctx context.Context, m *Module) error {
	_, err := r.Describe(ctx, supervisor.Plugin{Module: m.Module, Process: m.Wasm == nil, Verify: m.verify})
	return err
}

// CheckNames refuses a module with a plugin that settings could not tell from another.
func (r *Registry) CheckNames(m *Module) error {
	for _, kind := range sdk.Kinds() {
		for _, info := range m.Description.Plugins(kind) {
			if kind == sdk.KindEmbedder && info.Name == config.NoEmbedder || kind == sdk.KindReranker && info.Name == config.NoReranker {
				return fault.Invalid("Give it another name.", "the %s name %q means that there is none", kind, info.Name)
			}
			for _, other := range r.modules {
				switch taken := slices.ContainsFunc(other.Description.Plugins(kind), func(i sdk.Info) bool { return i.Name == info.Name }); {
				case !taken || other == m:
				case other.Installed == nil:
					return fault.Invalid("Give yours another name. An installed loader comes before the stock ones, whatever it is called.",
						"there is a stock %s named %q", kind, info.Name)
				default:
					return fault.Invalid("Rename one, or run anole plugin remove "+other.Description.Name,
						"the installed module %s also has a %s named %q", other.Description.Name, kind, info.Name)
				}
			}
		}
	}
	return nil
}

// Carry adapts a configuration to the registry, from which the module old has
// gone or in which it has been replaced. Settings that the user made stay if
// they are still valid, and those that were old's defaults follow the new ones.
func (r *Registry) Carry(c config.Config, old *Module) (_ config.Config, warnings []string, err error) {
	if c, err = c.Apply(nil); err != nil { // for a copy
		return c, nil, err
	}
	for _, choice := range c.Choices() {
		infos := old.Description.Plugins(choice.Kind)
		at := slices.IndexFunc(infos, func(i sdk.Info) bool { return i.Name == choice.Plugin() })
		if at < 0 {
			continue
		}
		switch module, info := r.Find(choice.Kind, choice.Plugin()); {
		case module != nil:
			warnings = append(warnings, carrySettings(choice, infos[at], info)...)
			if module.Wasm == nil || module.Command == nil {
				delete(choice.Stage, config.KeyRuntime)
			}
		case choice.Kind == sdk.KindTransformer:
			// Without it, the next sync would store what it has kept out.
			return c, nil, fault.Invalid("Take it out first: anole config set transformers=NAMES, with those that stay.",
				"the database would lose its transformer, %s", choice.Plugin())
		case choice.IsListed():
			c.Unlist(choice)
		default:
			return c, nil, fault.Invalid(fmt.Sprintf("Choose another first: anole config set %s.plugin=NAME", choice.Section),
				"the database would lose its %s, %s", choice.Kind, choice.Plugin())
		}
	}
	return c, warnings, nil
}

func carrySettings(choice config.Choice, old, now sdk.Info) (warnings []string) {
	// The old description was checked at its install, so its defaults are valid.
	oldDefaults, _ := supervisor.CheckSettings(old, nil)
	settings := choice.Settings()
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		if was, has := oldDefaults[key]; has && Fingerprint(was) == Fingerprint(settings[key]) {
			delete(choice.Stage, key)
		} else if _, err := supervisor.CheckSettings(now, map[string]any{key: settings[key]}); err != nil {
			delete(choice.Stage, key)
			warnings = append(warnings, fmt.Sprintf("%s.%s=%v was dropped: %v", choice.Section, key, settings[key], err))
		}
	}
	return warnings
}
