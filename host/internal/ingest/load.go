package ingest

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/find"
	"github.com/anole/anole/host/internal/location"
	"github.com/anole/anole/host/internal/plan"
	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/host/internal/supervisor"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/sdk"
	"github.com/anole/anole/sdk/wire"
)

// A loader turns bytes into documents, with the plugins of one state of the settings.
type loader struct {
	config       config.Config
	plugins      *stages.Registry
	loaders      stages.Loaders
	transformers stages.Rules
	// chunkers end with the one for all other files.
	chunkers stages.Rules
	// everything identifies all of those plugins, and the files that each takes.
	everything string

	home location.Home
	// treeMu guards tree, which remembers what git has told it.
	treeMu sync.Mutex
	tree   *access.Tree
	roles  roles
	warn   func(string)

	// callsFallbacks says that files are not postponed for their fallback loaders, and rereads that those are
	// called even for bytes that they have read before. Stored has their earlier results.
	callsFallbacks, rereads bool
	stored                  backend.Viewer
	inspections             map[string]inspection
	// vanished is what [vanishedWithFallbacks] has found.
	vanished map[string]string
}

func newLoader(now settings.Snapshot, policy *access.Policy, warn func(string)) (*loader, error) {
	l := &loader{
		config: now.Config, plugins: now.Plugins, warn: warn,
		home: policy.Home, tree: policy.Tree(now.Settings), roles: newRoles(policy.Home, now.Settings),
		inspections: map[string]inspection{},
	}
	var err error
	if l.loaders, err = now.Plugins.Loaders(now.Config); err != nil {
		return nil, err
	}
	if l.transformers, err = now.Plugins.Rules(sdk.KindTransformer, now.Config.Transformers); err != nil {
		return nil, err
	}
	chunkers := append(slices.Clip(now.Config.Chunkers), now.Config.Chunker)
	if l.chunkers, err = now.Plugins.Rules(sdk.KindChunker, chunkers); err != nil {
		return nil, err
	}
	for _, rule := range slices.Concat(l.transformers, l.chunkers) {
		warn(rule.Warning)
	}
	l.everything = stages.Fingerprint(l.loaders.Fingerprint(), l.transformers.Fingerprint(), l.chunkers.Fingerprint())
	return l, nil
}

// load gives the entries of a batch their documents, for [loader.cut] to finish.
// One that fails is marked, and the rest go on.
func (l *loader) load(ctx context.Context, b *entries) error {
	var files []*entry
	var inputs []*input
	for _, e := range b.all {
		if e.outcome == plan.Load {
			e.Record.Parts = nil
			e.size = len(e.data)
			e.Record.Fallbacks = nil
			files = append(files, e)
			inputs = append(inputs, &input{of: e, extension: e.Record.ReadAs, data: e.data})
		}
		e.data = nil
	}
	if err := l.loadAll(ctx, inputs); err != nil {
		return err
	}
	for _, e := range files {
		l.collect(e)
	}
	if err := l.transform(ctx, files); err != nil {
		return err
	}
	b.loaded = files
	b.unchunked = l.accept(files)
	return nil
}

// cut gives a batch's documents their chunks. It may run while the next batch is loaded.
func (l *loader) cut(ctx context.Context, b *entries) error {
	if err := l.chunk(ctx, b.unchunked); err != nil {
		return err
	}
	b.unchunked = nil
	for _, e := range b.loaded {
		l.conclude(e)
		if len(e.Documents) > 0 {
			b.Files = append(b.Files, &e.File)
		}
	}
	return nil
}

// loadAll sends each input to its loader. The parts that a call returns are loaded before the next call is made,
// so that those of a large file are never all in memory.
func (l *loader) loadAll(ctx context.Context, inputs []*input) error {
	stageOf := func(in *input) *stages.Stage { return l.stageFor(in.path(), in.extension) }
	for stage, group := range groupBy(inputs, stageOf) {
		most := batchFiles
		if stage != nil && stage.Unpacks {
			most = 1
		}
		for call := range inCalls(group, most, func(in *input) int { return len(in.data) }) {
			if err := l.loadTogether(ctx, stage, call); err != nil {
				return err
			}
		}
	}
	return nil
}

// loadTogether makes one call for some inputs, and more for the further pieces of a large one.
func (l *loader) loadTogether(ctx context.Context, stage *stages.Stage, inputs []*input) error {
	for {
		inputs = slices.DeleteFunc(inputs, (*input).isDone)
		if len(inputs) == 0 {
			return nil
		}
		results, err := l.call(ctx, stage, inputs)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		var next []*input
		for i, in := range inputs {
			// One broken loader must not hold up the files of the others.
			result := wire.Loaded{Err: err}
			if err == nil {
				result = l.withFallback(ctx, in, stage, results[i])
			}
			next = append(next, l.take(in, stage, result)...)
		}
		if err := l.loadAll(ctx, next); err != nil {
			return err
		}
	}
}

// take deals with a loader's result, and returns what has to be loaded because of it.
func (l *loader) take(in *input, stage *stages.Stage, result wire.Loaded) (next []*input) {
	if l.reroute(in, stage, result.Err) {
		return []*input{in}
	}
	if result.Err != nil {
		in.finish()
		in.fail(result.Err)
		return nil
	}
	defer in.endPiece()
	if stage.Unpacks {
		in.useRoom(result.Documents)
	}
	if in.isRerouted && in.piece.number == 0 {
		warning := in.of.nameOf(in.key) + " is not what its name says, and was read by the loader " + stage.Name
		in.of.warnings = append(in.of.warnings, warning)
	}
	for _, doc := range result.Documents {
		for _, warning := range doc.Warnings {
			in.of.warnings = append(in.of.warnings, fmt.Sprintf("%s: %s", in.of.nameOf(in.key), warning))
		}
		doc = in.adopt(doc, keyOf(doc))
		switch {
		case doc.Part != nil:
			if part := l.admit(in, doc, len(result.Documents) > 1); part != nil {
				next = append(next, part)
			}
		case isScreenedAsText(stage, doc) && in.hasSecret(doc.Key, []byte(doc.Text)):
			in.of.Record.Parts = append(in.of.Record.Parts, backend.Part{Key: doc.Key, Skipped: find.Secret})
		default:
			in.of.loaded = append(in.of.loaded, doc)
			in.of.textBytes += len(doc.Text)
		}
	}
	return next
}

// reroute gives an input to the loader that its content calls for. It reports whether there is one.
func (l *loader) reroute(in *input, stage *stages.Stage, refusal error) bool {
	hint, ok := errors.AsType[*sdk.Error](refusal)
	if !ok || hint.LooksLike == "" || !in.mayBeRerouted() || l.loaders.For(in.path()+hint.LooksLike) == nil {
		return false
	}
	if in.piece.number > 0 || isScreenedInside(stage) && in.hasSecret(in.key, in.data) {
		return false
	}
	in.extension = hint.LooksLike
	in.isRerouted = true
	in.reroutes++
	if in.depth == 0 {
		in.of.Record.ReadAs = hint.LooksLike
	}
	return true
}

func (l *loader) call(ctx context.Context, stage *stages.Stage, group []*input) ([]wire.Loaded, error) {
	if stage == nil {
		return nil, sdk.Errorf(sdk.Unsupported, "no loader takes it")
	}
	l.warn(stage.Warning)
	files := make([]sdk.File, len(group))
	for i, in := range group {
		files[i] = sdk.File{Name: in.path() + in.extension, Data: in.nextPiece(stage)}
	}
	if stage.Unpacks {
		return l.plugins.Load(ctx, l.withRoom(stage.Plugin, group[0]), files)
	}
	calls := min(stage.Module.Description.MaxCalls, runtime.GOMAXPROCS(0))
	if !stage.Process || calls < 2 {
		return l.loadTranscoding(ctx, stage, files)
	}

	// A process that takes several calls at once gets a file in each, so that it can use several cores.
	results := make([]wire.Loaded, len(files))
	var loads errgroup.Group
	loads.SetLimit(calls)
	var failed atomic.Bool
	for i := 0; i < len(files) && !failed.Load(); i++ {
		loads.Go(func() error {
			one, err := l.loadTranscoding(ctx, stage, files[i:i+1])
			if err != nil {
				failed.Store(true)
			}
			copy(results[i:], one)
			return err
		})
	}
	return results, loads.Wait()
}

// loadOne sends a single file. A failure of the whole call becomes that file's.
func (l *loader) loadOne(ctx context.Context, plugin supervisor.Plugin, file sdk.File) wire.Loaded {
	results, err := l.plugins.Load(ctx, plugin, []sdk.File{file})
	if err != nil {
		return wire.Loaded{Err: err}
	}
	return results[0]
}
