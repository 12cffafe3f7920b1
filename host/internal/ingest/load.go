package ingest

import (
	"context"
	"errors"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/anole/anole/host/internal/plan"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/sdk"
	"github.com/anole/anole/sdk/wire"
)

// load takes the entries of a batch through their loaders and the transformers. An entry that fails is marked, and the
// others go on.
func (l *loader) load(ctx context.Context, b *batch) error {
	var files []*entry
	var inputs []*input
	for _, e := range b.all {
		if e.Kind == plan.Load {
			e.Record.Parts = nil
			e.Record.Fallbacks = nil
			e.size = len(e.data)
			files = append(files, e)
			inputs = append(inputs, &input{entry: e, extension: e.Record.ReadAs, data: e.data})
		}
		e.data = nil
	}

	if err := l.loadAll(ctx, inputs); err != nil {
		return err
	}
	files = withoutSecrets(files)
	for _, e := range files {
		l.complete(e)
	}
	if err := l.transform(ctx, files); err != nil {
		return err
	}
	b.loaded = files
	b.unchunked = l.buildDocuments(files)
	return nil
}

// chunkBatch gives a loaded batch's documents their chunks. It may run while the next batch is being loaded.
func (l *loader) chunkBatch(ctx context.Context, b *batch) error {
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
	for _, group := range groupBy(inputs, stageOf) {
		stage := stageOf(group[0])
		maxFiles := batchFiles
		if stage != nil && stage.Unpacks {
			// Each archive gets a call of its own, because the call's settings say how much it may unpack.
			maxFiles = 1
		}
		for _, call := range inCalls(group, maxFiles, func(in *input) int { return len(in.data) }) {
			if err := l.loadTogether(ctx, stage, call); err != nil {
				return err
			}
		}
	}
	return nil
}

// loadTogether loads some inputs in one call. A large input that is loaded in pieces takes a further call for each.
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
			// A call that fails as a whole only fails its own files, so that one broken loader does not stop the run.
			result := wire.Loaded{Err: err}
			if err == nil {
				result = l.withFallback(ctx, in, stage, results[i])
			}
			next = append(next, l.handleResult(in, stage, result)...)
		}
		if err := l.loadAll(ctx, next); err != nil {
			return err
		}
	}
}

// handleResult adds a loader's documents to their entry. It returns what has to be loaded next: the parts that the
// loader has found, or the same input if another loader is to have it.
func (l *loader) handleResult(in *input, stage *stages.Stage, result wire.Loaded) (next []*input) {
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
	if in.reroutes > 0 && in.piece.number == 0 {
		warning := in.entry.nameOf(in.key) + " is not what its name says, and was read by the loader " + stage.Name
		in.entry.warnings = append(in.entry.warnings, warning)
	}

	for _, doc := range result.Documents {
		in.entry.warn(in.key, doc.Warnings)
		doc = in.adopt(doc, keyOf(doc))
		switch {
		case doc.Part != nil:
			hasSiblings := len(result.Documents) > 1
			part := l.admit(in, doc, hasSiblings)
			if part != nil {
				next = append(next, part)
			}
		case in.screen(stage, doc):
			in.entry.loaded = append(in.entry.loaded, doc)
			in.entry.textBytes += len(doc.Text)
		}
	}
	return next
}

// reroute gives an input to another loader if the first has found that the content belies the name, as when a .doc file
// holds HTML. It reports whether it has done so.
func (l *loader) reroute(in *input, stage *stages.Stage, refusal error) bool {
	hint, ok := errors.AsType[*sdk.Error](refusal)
	if !ok || hint.LooksLike == "" || !in.mayBeRerouted() || l.loaders.For(in.path()+hint.LooksLike) == nil {
		return false
	}
	// The bytes of an archive or a mailbox have not been searched for private keys. Those of any other file must be,
	// before it is loaded.
	if in.piece.number > 0 || isScreenedInside(stage) && in.hasSecret(in.key, in.data) {
		return false
	}

	in.extension = hint.LooksLike
	in.reroutes++
	if in.depth == 0 {
		in.entry.Record.ReadAs = hint.LooksLike
	}
	return true
}

// call sends the next piece of each input to a loader, and returns a result for each.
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
	return l.loadInParallel(ctx, stage, files, calls)
}

// loadInParallel is for a process that takes several calls at once. It gets one file in each, so that it can use
// several cores.
func (l *loader) loadInParallel(
	ctx context.Context, stage *stages.Stage, files []sdk.File, calls int,
) ([]wire.Loaded, error) {
	results := make([]wire.Loaded, len(files))
	// After one failure no further call is started, but those under way may finish.
	loads, untilFailure := errgroup.WithContext(ctx)
	loads.SetLimit(calls)
	for i := 0; i < len(files) && untilFailure.Err() == nil; i++ {
		loads.Go(func() error {
			one, err := l.loadTranscoding(ctx, stage, files[i:i+1])
			copy(results[i:], one)
			return err
		})
	}
	return results, loads.Wait()
}
