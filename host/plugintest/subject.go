// Package plugintest lets a plugin's author try it outside any database. [Test] checks that it keeps the contract, and
// [Run] shows what it makes of one input.
//
// The checks that are alike for every kind of plugin are in suite.go, and each kind has a file for its own.
package plugintest

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/anole/anole/host/internal/modfile"
	"github.com/anole/anole/host/internal/supervisor"
	"github.com/anole/anole/host/plugin"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

// Target says what to try.
type Target struct {
	// File is a Wasm file, a program, or the name of a stock plugin.
	File string
	// Interpreter runs File, if that is a script.
	Interpreter string
	// Plugin picks from a module that has several, as NAME or KIND/NAME.
	Plugin   string
	Settings map[string]any
	// Timeout is for each call. Zero stands for the time that the host would allow.
	Timeout time.Duration
	// TokenEnv names the environment variable with the token for a source's address.
	TokenEnv string
	// MaxItems cuts a source's listing short. Zero stands for [DefaultMaxItems].
	MaxItems int
	// Stock holds the stock modules.
	Stock []plugin.Module
}

// A harness runs the plugins of one module.
type harness struct {
	Target
	workers  *supervisor.Supervisor
	log      transcript
	isStock  bool
	subjects []*subject
}

// A subject is one plugin under test.
type subject struct {
	workers *supervisor.Supervisor
	plugin  supervisor.Plugin
	kind    sdk.Kind
	info    sdk.Info

	// Each of these fields is set for one kind of plugin only.
	match   []string  // a loader's globs
	schemes []string  // a source's schemes
	needs   []string  // the rerankers whose scores a reranker takes
	model   sdk.Model // an embedder's model
}

// open starts the module. If it succeeds, the caller must close the harness's workers.
func open(ctx context.Context, t Target) (*harness, error) {
	h := &harness{Target: t}
	var module *plugin.Module
	info, err := os.Stat(t.File)
	if err != nil || info.IsDir() {
		module = h.stock("", t.File)
	}
	if module != nil {
		h.isStock = true
		h.Plugin = cmp.Or(t.Plugin, t.File)
	} else {
		file, err := modfile.Open(t.File, t.Interpreter)
		if err != nil {
			return nil, err
		}
		module = file.Module
	}
	h.workers = supervisor.New(supervisor.Options{Output: &h.log})
	if err := h.describe(ctx, module); err != nil {
		h.workers.Close()
		return nil, err
	}
	return h, nil
}

// stock returns the stock module with such a plugin. An empty kind stands for any.
func (h *harness) stock(kind sdk.Kind, name string) *plugin.Module {
	hasName := func(info sdk.Info) bool { return info.Name == name }
	for i := range h.Stock {
		m := &h.Stock[i]
		for _, k := range sdk.Kinds() {
			if (kind == "" || kind == k) && slices.ContainsFunc(m.Description.Plugins(k), hasName) {
				return m
			}
		}
	}
	return nil
}

// describe asks the module for its plugins, and makes subjects of those that the target picks.
func (h *harness) describe(ctx context.Context, module *plugin.Module) error {
	description, err := h.workers.Describe(ctx, h.pluginOf(module))
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		return fault.Fix(fault.New(fault.PluginFailed, "%w", err),
			`See "describe" and the sections on running in docs/plugin-contract.md.`)
	}
	offered := h.subjectsOf(module, &description)
	if len(offered) == 0 {
		return fault.Fix(fault.New(fault.PluginFailed, "the module %s offers no plugin", description.Name),
			"Add one, such as a loader, to its description.")
	}
	for _, s := range offered {
		if h.Plugin == "" || h.Plugin == s.info.Name || h.Plugin == s.String() {
			h.subjects = append(h.subjects, s)
		}
	}
	if len(h.subjects) == 0 {
		return fault.Invalid("Choose among "+names(offered)+".", "the module has no plugin %q", h.Plugin)
	}
	return nil
}

func (h *harness) pluginOf(module *plugin.Module) supervisor.Plugin {
	limits := supervisor.Limits{Timeout: h.Timeout}
	return supervisor.Plugin{Module: module, Process: module.Wasm == nil, Strict: true, Limits: limits}
}

// subjectsOf returns all the plugins of a module, without their settings.
func (h *harness) subjectsOf(module *plugin.Module, description *sdk.Module) (subjects []*subject) {
	for _, kind := range sdk.Kinds() {
		for i, info := range description.Plugins(kind) {
			s := &subject{workers: h.workers, plugin: h.pluginOf(module), kind: kind, info: info}
			s.plugin.Name = info.Name
			s.plugin.Limits.LeastTime = supervisor.LeastTime(*description, kind, info.Name)
			switch kind {
			case sdk.KindLoader:
				s.match = description.Loaders[i].Match
			case sdk.KindSource:
				s.schemes = description.Sources[i].Schemes
			case sdk.KindReranker:
				s.needs = description.Rerankers[i].Needs
			}
			subjects = append(subjects, s)
		}
	}
	return subjects
}

func (s *subject) String() string { return string(s.kind) + "/" + s.info.Name }

func names(subjects []*subject) string {
	var list []string
	for _, s := range subjects {
		list = append(list, s.String())
	}
	return strings.Join(list, ", ")
}

// configure gives the plugin its settings, with the defaults filled in.
func (s *subject) configure(given map[string]any) error {
	settings, err := supervisor.CheckSettings(s.info, given)
	if err != nil {
		return fault.Invalid("Correct --set. If the module has several plugins, pick one with --plugin.",
			"%s: %w", s, err)
	}
	s.plugin.Settings = settings
	return nil
}

// reads reports whether one of a loader's globs matches a file's name. The folders in a glob are those of a database,
// and so are left out.
func (s *subject) reads(file string) bool {
	return slices.ContainsFunc(s.match, func(glob string) bool {
		if glob != "*" && path.Base(glob) == "*" {
			// Such a glob, as "**/cur/*" is, goes by the folder alone.
			return doublestar.MatchUnvalidated(strings.ToLower(glob), strings.ToLower(filepath.ToSlash(file)))
		}
		return doublestar.MatchUnvalidated(strings.ToLower(path.Base(glob)), strings.ToLower(path.Base(file)))
	})
}

// prepare brings the plugin to a goal, and learns an embedder's model.
func (s *subject) prepare(ctx context.Context, goal sdk.Goal) error {
	if s.kind != sdk.KindEmbedder && s.kind != sdk.KindReranker && s.kind != sdk.KindCaptioner {
		return nil
	}
	for {
		status, err := s.workers.Prepare(ctx, s.plugin, s.kind, goal)
		if status.Model != nil {
			s.model = *status.Model
		}
		if err != nil || status.Progress == nil {
			return err
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// transcript keeps the end of what workers print.
type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (t *transcript) Write(p []byte) (int, error) {
	const maxSize = 256 << 10
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text.Write(p)
	t.text.Next(max(0, t.text.Len()-maxSize))
	return len(p), nil
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}
