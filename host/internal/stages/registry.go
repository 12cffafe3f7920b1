// Package stages turns a database's configuration into plugins that can be
// called: it finds each one, checks its settings, and holds back whatever this
// user has not trusted.
package stages

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/jobs"
	"github.com/anole/anole/host/internal/place"
	"github.com/anole/anole/host/internal/supervisor"
	"github.com/anole/anole/host/plugin"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

// Registry is the plugins that one engine can use.
type Registry struct {
	*supervisor.Supervisor
	modules []plugin.Module
	trust   *place.Trust
	jobs    *jobs.List

	mu       sync.Mutex
	prepared map[string]*preparation
}

// NewRegistry starts no worker.
func NewRegistry(s *supervisor.Supervisor, modules []plugin.Module, trust *place.Trust, jobs *jobs.List) *Registry {
	return &Registry{Supervisor: s, modules: modules, trust: trust, jobs: jobs, prepared: map[string]*preparation{}}
}

// Stage is a plugin with the settings that one database gives it.
type Stage struct {
	supervisor.Plugin
	Kind sdk.Kind
	Info sdk.Info
	// Fingerprint differs between stages that could give different output.
	Fingerprint string
	// Warning says what of the configuration was set aside.
	Warning string
}

// Plugins lists the plugins of a kind.
func (r *Registry) Plugins(kind sdk.Kind) []sdk.Info {
	var all []sdk.Info
	for i := range r.modules {
		all = append(all, r.modules[i].Description.Plugins(kind)...)
	}
	return all
}

// Find returns a plugin and its module, which is nil if there is none.
func (r *Registry) Find(kind sdk.Kind, name string) (*plugin.Module, sdk.Info) {
	for i := range r.modules {
		for _, info := range r.modules[i].Description.Plugins(kind) {
			if info.Name == name {
				return &r.modules[i], info
			}
		}
	}
	return nil, sdk.Info{}
}

// Exists returns an error that lists the choices, unless there is such a plugin.
func (r *Registry) Exists(kind sdk.Kind, name string) error {
	if module, _ := r.Find(kind, name); module == nil {
		return r.unknown(kind, name)
	}
	return nil
}

// Resolve returns the stage that a configuration chooses, if the user trusts it.
func (r *Registry) Resolve(kind sdk.Kind, choice config.Stage) (*Stage, error) {
	s, err := r.build(kind, choice)
	if err != nil {
		return nil, err
	}
	for key, claim := range s.claims() {
		if r.trust.Has(claim) {
			continue
		}
		cause := fmt.Sprintf("this database asks for %s, which you did not choose on this machine", claim)
		remedy := fmt.Sprintf("If you want it, give it again: anole config set %s.%s=%v", kind, key, choice[key])
		if key != config.KeyRuntime {
			return nil, fault.Fix(fault.New(fault.NotTrusted, "%s", cause), remedy)
		}
		s.Process, s.Warning = false, cause+", so it runs in the sandbox. "+remedy
	}
	return s, nil
}

func (r *Registry) build(kind sdk.Kind, choice config.Stage) (*Stage, error) {
	module, info := r.Find(kind, choice.Plugin())
	if module == nil {
		return nil, r.unknown(kind, choice.Plugin())
	}
	settings, err := supervisor.CheckSettings(info, choice.Settings())
	if err != nil {
		return nil, fault.Invalid("Correct the setting, in a --config file or with anole config set.", "%s: %w", kind, err)
	}
	if known := KnownModel(info, settings.String(config.KeyModel)); known != nil {
		settings[config.KeyModel] = known.Name
	}
	runtime := choice.String(config.KeyRuntime)
	if runtime == "wasm" && module.Wasm == nil || runtime == "process" && module.Command == nil {
		return nil, fault.Invalid("Choose the other runtime.", "the %s %s has no runtime %q", kind, info.Name, runtime)
	}
	return &Stage{
		Plugin: supervisor.Plugin{Module: module, Process: runtime == "process" || module.Wasm == nil, Name: info.Name, Settings: settings},
		Kind:   kind, Info: info, Fingerprint: Fingerprint(kind, info.Name, info.Version, settings),
	}, nil
}

func (r *Registry) unknown(kind sdk.Kind, name string) error {
	var names []string
	for _, info := range r.Plugins(kind) {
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

// claims returns, by key, the settings that reach beyond the sandbox and the stock models.
func (s *Stage) claims() map[string]string {
	claims := map[string]string{}
	if s.Process && s.Module.Wasm != nil {
		claims[config.KeyRuntime] = fmt.Sprintf("the %s %s as a process", s.Kind, s.Name)
	}
	for _, setting := range s.Info.Settings {
		value, set := s.Settings[setting.Name]
		stock := fmt.Sprint(value) == fmt.Sprint(setting.Default) ||
			setting.Name == config.KeyModel && KnownModel(s.Info, s.Settings.String(setting.Name)) != nil
		if set && setting.NeedsTrust && !stock {
			claims[setting.Name] = fmt.Sprintf("the %s %s with %s %v", s.Kind, s.Name, setting.Name, value)
		}
	}
	return claims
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
