// Package plugintest tries a plugin outside any database, for its author:
// [Test] holds it to the contract, and [Run] shows what it makes of one input.
package plugintest

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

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
	// Timeout is for each call. Zero stands for the host's default.
	Timeout time.Duration
	// Stock holds the stock modules.
	Stock []plugin.Module
}

// bench runs the plugins of one module.
type bench struct {
	Target
	workers  *supervisor.Supervisor
	log      transcript
	isStock  bool
	subjects []*subject
}

// subject is one plugin on a bench.
type subject struct {
	workers *supervisor.Supervisor
	plugin  supervisor.Plugin
	kind    sdk.Kind
	info    sdk.Info
	// match is a loader's, needs a reranker's and model an embedder's.
	match, needs []string
	model        sdk.Model
}

// open starts the module. If it succeeds, close the bench's workers.
func open(ctx context.Context, t Target) (*bench, error) {
	b := &bench{Target: t}
	var module *plugin.Module
	if info, err := os.Stat(t.File); err != nil || info.IsDir() {
		if module = b.stock("", t.File); module != nil {
			b.isStock, b.Plugin = true, cmp.Or(t.Plugin, t.File)
		}
	}
	if module == nil {
		file, err := modfile.Open(t.File, t.Interpreter)
		if err != nil {
			return nil, err
		}
		module = file.Module
	}
	b.workers = supervisor.New(supervisor.Options{Output: &b.log})
	if err := b.describe(ctx, module); err != nil {
		b.workers.Close()
		return nil, err
	}
	return b, nil
}

// stock returns the stock module with such a plugin. An empty kind stands for any.
func (b *bench) stock(kind sdk.Kind, name string) *plugin.Module {
	for i := range b.Stock {
		m := &b.Stock[i]
		for _, k := range sdk.Kinds() {
			if (kind == "" || kind == k) && slices.ContainsFunc(m.Description.Plugins(k), func(i sdk.Info) bool { return i.Name == name }) {
				return m
			}
		}
	}
	return nil
}

func (b *bench) describe(ctx context.Context, module *plugin.Module) error {
	p := supervisor.Plugin{Module: module, Process: module.Wasm == nil, Strict: true, Limits: supervisor.Limits{Timeout: b.Timeout}}
	description, err := b.workers.Describe(ctx, p)
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		return fault.Fix(fault.New(fault.PluginFailed, "%w", err), `See "describe" and the sections on running in docs/plugin-contract.md.`)
	}
	var offered []string
	for _, kind := range sdk.Kinds() {
		for i, info := range description.Plugins(kind) {
			s := &subject{workers: b.workers, plugin: p, kind: kind, info: info}
			if offered = append(offered, s.String()); b.Plugin != "" && b.Plugin != info.Name && b.Plugin != s.String() {
				continue
			}
			s.plugin.Name = info.Name
			if s.plugin.Settings, err = supervisor.CheckSettings(info, b.Settings); err != nil {
				return fault.Invalid("Correct --set. It applies to every plugin of the module, unless --plugin picks one.", "%s: %w", s, err)
			}
			switch kind {
			case sdk.KindLoader:
				s.match = description.Loaders[i].Match
				s.plugin.Limits.LeastTime = supervisor.LeastTime(description.Loaders[i])
			case sdk.KindReranker:
				s.needs = description.Rerankers[i].Needs
			}
			b.subjects = append(b.subjects, s)
		}
	}
	if len(offered) == 0 {
		return fault.Fix(fault.New(fault.PluginFailed, "the module %s offers no plugin", description.Name),
			"Add a loader, chunker, embedder, reranker or captioner to its description.")
	} else if len(b.subjects) == 0 {
		return fault.Invalid("Choose among "+strings.Join(offered, ", ")+".", "the module has no plugin %q", b.Plugin)
	}
	return nil
}

func (s *subject) String() string { return string(s.kind) + "/" + s.info.Name }

// prepare brings the plugin to a goal, and learns an embedder's model.
func (s *subject) prepare(ctx context.Context, goal sdk.Goal) error {
	if s.kind == sdk.KindLoader || s.kind == sdk.KindChunker {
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
	const most = 256 << 10
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text.Write(p)
	t.text.Next(max(0, t.text.Len()-most))
	return len(p), nil
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}
