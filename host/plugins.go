package host

import (
	"context"
	"slices"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/sdk"
)

// Plugin is one plugin that a database can use.
type Plugin struct {
	Name        string   `json:"name"`
	Kind        sdk.Kind `json:"kind"`
	Version     string   `json:"version"`
	Description string   `json:"description"`
	// Module names the Wasm file or the program that offers it.
	Module string `json:"module"`
	// Runtime is how it runs unless told otherwise: "wasm" or "process".
	Runtime string `json:"runtime"`
	// Installed is false for a stock plugin. SHA256 pins an installed one's
	// file, and Program is its path if it is a process.
	Installed bool   `json:"installed"`
	SHA256    string `json:"sha256,omitempty"`
	Program   string `json:"program,omitempty"`
	// Trusted is false for a program that this user has neither installed nor trusted.
	Trusted bool `json:"trusted"`
	// Selected says that the database uses it. A loader or a source is used if any file or address would go to it.
	Selected bool `json:"selected"`
	// Match lists the files that a loader reads in this database.
	Match []string `json:"match,omitempty"`
	// Schemes lists the schemes of the addresses that a source takes, such as "https".
	Schemes []string `json:"schemes,omitempty"`
	// LosesTo has the globs or schemes that another loader or source takes instead, by the name of that plugin.
	LosesTo map[string][]string `json:"loses_to,omitempty"`
	// Needs names the rerankers whose scores a reranker takes.
	Needs    []string      `json:"needs,omitempty"`
	Settings []sdk.Setting `json:"settings"`
}

// Plugins lists the installed and the stock plugins, kind by kind. It starts none.
func (e *Engine) Plugins(ctx context.Context) ([]Plugin, error) {
	s, err := e.stored(ctx)
	if err != nil {
		return nil, err
	}
	return e.pluginsOf(s, s.Plugins.Modules()...), nil
}

func (e *Engine) pluginsOf(s settings.Snapshot, modules ...*stages.Module) []Plugin {
	plugins := []Plugin{}
	overlaps := s.Plugins.Overlaps(s.Config)
	for _, kind := range sdk.Kinds() {
		for _, m := range modules {
			for i := range m.Description.Plugins(kind) {
				p := e.pluginOf(m, kind, i)
				p.describeUse(s.Config, overlaps)
				plugins = append(plugins, p)
			}
		}
	}
	return plugins
}

// pluginOf describes a module's plugin, given by its position among those of its kind.
func (e *Engine) pluginOf(m *stages.Module, kind sdk.Kind, i int) Plugin {
	info := m.Description.Plugins(kind)[i]
	p := Plugin{
		Name: info.Name, Kind: kind, Version: info.Version, Description: info.Description, Module: m.Description.Name,
		Runtime: "wasm", Installed: m.Installed != nil, Trusted: e.access.Trust.Has(m.Claim),
		Settings: list(info.Settings),
	}
	if m.Wasm == nil {
		p.Runtime = "process"
	}
	if p.Installed {
		p.SHA256 = m.Installed.SHA256
	}
	if p.Installed && m.Command != nil {
		p.Program = m.Command[len(m.Command)-1]
	}
	switch kind {
	case sdk.KindLoader:
		p.Match = slices.Clone(m.Description.Loaders[i].Match)
	case sdk.KindSource:
		p.Schemes = m.Description.Sources[i].Schemes
	case sdk.KindReranker:
		p.Needs = m.Description.Rerankers[i].Needs
	}
	return p
}

// describeUse fills in the fields that depend on a database's settings: Selected, Match and LosesTo.
func (p *Plugin) describeUse(c config.Config, overlaps *stages.Overlaps) {
	for _, choice := range c.Choices() {
		if choice.Kind != p.Kind || choice.Plugin() != p.Name || choice.IsInactive() {
			continue
		}
		p.Selected = true
		glob := choice.String(config.KeyMatch)
		if glob != "" && !slices.Contains(p.Match, glob) {
			p.Match = append(p.Match, glob)
		}
	}
	switch p.Kind {
	case sdk.KindLoader, sdk.KindSource:
		p.Selected = overlaps.InUse(p.Kind, p.Name)
	case sdk.KindReranker:
		p.Selected = c.Reranks() && c.Strategy() == p.Name
	}

	p.LosesTo = map[string][]string{}
	for _, overlap := range overlaps.List {
		if overlap.Kind == p.Kind && overlap.Loser == p.Name {
			p.LosesTo[overlap.Winner] = overlap.Matches
		}
	}
}
