// Package stages turns a database's configuration into plugins that can be called. It finds each plugin, checks its
// settings, and holds back whatever this user has not trusted.
//
// Begin with [Registry.Resolve], which returns a [Stage]. [Registry.Loaders] chooses the loader for a file, and
// [Registry.Change] checks a new configuration.
package stages

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/jobs"
	"github.com/anole/anole/host/internal/location"
	"github.com/anole/anole/host/internal/supervisor"
	"github.com/anole/anole/host/plugin"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

// Registry is the plugins that one engine can use, in one state of its database.
type Registry struct {
	*shared
	modules []*Module
}

// shared is what outlasts a change to the installed modules.
type shared struct {
	*supervisor.Supervisor
	stock []*Module
	db    backend.Viewer
	home  location.Home
	trust *access.Trust
	jobs  *jobs.List

	mu        sync.Mutex
	installed map[string]*Module
	prepared  map[string]*preparation
}

// NewRegistry returns a registry of the stock modules. [Registry.With] adds the installed ones. No worker is started.
func NewRegistry(
	s *supervisor.Supervisor, modules []plugin.Module,
	db backend.Viewer, home location.Home, trust *access.Trust, jobs *jobs.List,
) *Registry {
	common := &shared{
		Supervisor: s, db: db, home: home, trust: trust, jobs: jobs,
		installed: map[string]*Module{}, prepared: map[string]*preparation{},
	}
	for i := range modules {
		common.stock = append(common.stock, &Module{Module: &modules[i]})
	}
	return &Registry{common, common.stock}
}

// A Stage is one step of an ingest or a search: a plugin, with the settings that one database gives it.
type Stage struct {
	supervisor.Plugin
	Kind sdk.Kind
	Info sdk.Info
	// Fingerprint differs between stages that could give different output.
	Fingerprint string
	// Warning says which part of the configuration was not followed, if any.
	Warning string
	// RecordStart matches from the line break after which a loader lets a file be cut. It is nil if there is none.
	RecordStart *regexp.Regexp
	// Unpacks says that a loader is to be told how much it may unpack.
	Unpacks bool
	// Fallback names the loader to which a loader leaves its incomplete pages, if any.
	Fallback string

	module *Module
}

// Modules lists the modules, in the order in which they are searched.
func (r *Registry) Modules() []*Module { return r.modules }

// Plugins lists the plugins of a kind.
func (r *Registry) Plugins(kind sdk.Kind) []sdk.Info {
	var all []sdk.Info
	for _, m := range r.modules {
		all = append(all, m.Description.Plugins(kind)...)
	}
	return all
}

// Find returns a plugin and its module, which is nil if there is none.
func (r *Registry) Find(kind sdk.Kind, name string) (*Module, sdk.Info) {
	for _, m := range r.modules {
		if info, found := m.plugin(kind, name); found {
			return m, info
		}
	}
	return nil, sdk.Info{}
}

// build returns the stage for a choice, with its settings checked. It does not check trust.
func (r *Registry) build(kind sdk.Kind, choice config.Stage) (*Stage, error) {
	module, info := r.Find(kind, choice.Plugin())
	if module == nil {
		return nil, r.Exists(kind, choice.Plugin())
	}
	settings, err := supervisor.CheckSettings(info, choice.Settings())
	if err != nil {
		return nil, fault.Invalid("Correct the setting, in a --config file or with anole config set.",
			"%s: %w", kind, err)
	}
	known := KnownModel(info, settings.String(config.KeyModel))
	if known != nil {
		settings[config.KeyModel] = known.Name
	}
	runtime := choice.String(config.KeyRuntime)
	hasSandbox := module.Wasm != nil || module.Sandboxed
	if runtime == "wasm" && !hasSandbox || runtime == "process" && module.Command == nil {
		return nil, fault.Invalid("Choose the other runtime.", "the %s %s has no runtime %q", kind, info.Name, runtime)
	}

	s := &Stage{Kind: kind, Info: info, module: module}
	s.Plugin = supervisor.Plugin{
		Module:   module.Module,
		Process:  runtime == "process" || module.Wasm == nil,
		Name:     info.Name,
		Settings: settings,
		Verify:   module.verify,
	}
	s.Limits.Timeout, s.Limits.Memory, err = choice.Limits()
	if err != nil {
		return nil, fault.Invalid("Correct the limit with anole config set.", "the %s %s: %w", kind, info.Name, err)
	}
	s.Limits.LeastTime = supervisor.LeastTime(module.Description, kind, info.Name)
	for _, loader := range module.Description.Loaders {
		if kind == sdk.KindLoader && loader.Name == info.Name {
			s.Unpacks = loader.Unpacks
			s.RecordStart, err = supervisor.RecordStart(loader)
			if err != nil {
				return nil, err
			}
			s.Fallback = loader.Fallback
		}
	}
	s.Fingerprint = Fingerprint(kind, info.Name, module.outputVersion(kind, info), settings)
	return s, nil
}

// Exists returns an error that lists the choices, unless there is such a plugin.
func (r *Registry) Exists(kind sdk.Kind, name string) error {
	var names []string
	for _, info := range r.Plugins(kind) {
		if info.Name == name {
			return nil
		}
		names = append(names, info.Name)
	}
	switch kind {
	case sdk.KindEmbedder:
		names = append(names, config.NoEmbedder)
	case sdk.KindReranker:
		names = append(names, config.NoReranker)
	}
	err := fault.New(fault.InvalidArgument, "there is no %s named %q", kind, name)
	if len(names) == 0 {
		return fault.Fix(err, fmt.Sprintf("No %s is installed, so leave the setting out.", kind))
	}
	return fault.Fix(err, "Choose one of "+strings.Join(names, ", ")+".", names...)
}

// Needs names the rerankers whose scores a reranker takes.
func (s *Stage) Needs() []string {
	for _, p := range s.Module.Description.Rerankers {
		if p.Name == s.Name {
			return p.Needs
		}
	}
	return nil
}

// KnownModel looks a name up among a plugin's models and their aliases.
func KnownModel(info sdk.Info, name string) *sdk.KnownModel {
	same := func(other string) bool { return strings.EqualFold(other, name) }
	for i, m := range info.Models {
		if same(m.Name) || slices.ContainsFunc(m.Aliases, same) {
			return &info.Models[i]
		}
	}
	return nil
}

// Fingerprint is a short hash of JSON values.
func Fingerprint(values ...any) string {
	data, err := json.Marshal(values)
	if err != nil {
		data = fmt.Append(nil, values...)
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:12])
}
