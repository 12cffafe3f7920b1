package ingest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/enrich"
	"github.com/anole/anole/host/internal/place"
	"github.com/anole/anole/host/internal/plan"
	"github.com/anole/anole/host/internal/role"
	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/wire"
	"github.com/anole/anole/sdk"
)

const (
	// recipeVersion goes up when the host itself makes other documents of the same plugin output.
	recipeVersion = 1
	// maxOwnMetadata bounds what a file says of itself, which comes back with every hit.
	maxOwnMetadata = 1 << 20
)

// A loader turns bytes into documents, with the plugins of one state of the settings.
type loader struct {
	config  config.Config
	plugins *stages.Registry
	loaders stages.Loaders
	chunker *stages.Stage
	roles   roles
	warn    func(string)
}

func newLoader(now settings.Snapshot, home place.Home, warn func(string)) (*loader, error) {
	l := &loader{config: now.Config, plugins: now.Plugins, roles: newRoles(home, now.Settings), warn: warn}
	var err error
	if l.loaders, err = now.Plugins.Loaders(now.Config); err != nil {
		return nil, err
	}
	if l.chunker, err = now.Plugins.Hold(sdk.KindChunker, now.Config.Chunker); err != nil {
		return nil, err
	}
	warn(l.chunker.Warning)
	return l, nil
}

// stageFor returns the plugin that reads a record's bytes, or nil.
func (l *loader) stageFor(f *backend.File) *stages.Stage {
	if f.ReadAs == "" {
		return l.loaders.For(f.Source)
	}
	return cmp.Or(l.loaders.For(f.Source+f.ReadAs), l.loaders.For(f.Source))
}

// recipe identifies everything but the bytes that goes into a record's documents.
func (l *loader) recipe(f *backend.File) string {
	stage := l.stageFor(f)
	if stage == nil {
		return ""
	}
	metadata := f.Metadata
	if len(metadata) == 0 {
		metadata = nil
	}
	parts := []any{recipeVersion, stage.Fingerprint, l.chunker.Fingerprint, metadata, f.DocID, f.Page}
	// A file's role can change without the file, when a folder above it becomes a root.
	if byPath := l.roles.of(f.Source); byPath != role.Source {
		parts = append(parts, byPath)
	}
	return stages.Fingerprint(parts...)
}

// load gives the entries of a batch their documents. One that fails is marked, and the rest go on.
func (l *loader) load(ctx context.Context, b *entries) error {
	// An entry whose content calls for another loader is left as it is, and so has a second round.
	for {
		byStage := map[*stages.Stage][]*entry{}
		for _, e := range b.all {
			if e.outcome == plan.Load {
				stage := l.stageFor(&e.Record)
				byStage[stage] = append(byStage[stage], e)
			}
		}
		if len(byStage) == 0 {
			break
		}
		for stage, group := range byStage {
			if err := l.loadWith(ctx, stage, group); err != nil {
				return err
			}
		}
	}
	for _, e := range b.all {
		e.data = nil
		if len(e.Documents) > 0 {
			b.Files = append(b.Files, &e.File)
		}
	}
	return nil
}

// unchunked is a document that has been loaded and not yet cut.
type unchunked struct {
	loaded sdk.Document
	doc    *corpus.Document
	of     *entry
}

func (l *loader) loadWith(ctx context.Context, stage *stages.Stage, group []*entry) error {
	results, err := l.call(ctx, stage, group)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	var texts []unchunked
	for i, e := range group {
		switch {
		case err != nil:
			// One broken loader must not hold up the files of the others.
			e.fail(err)
		case l.reroute(e, results[i].Err):
		case results[i].Err != nil:
			e.fail(results[i].Err)
		default:
			if e.Record.ReadAs != e.action.Item.Extension {
				warning := fmt.Sprintf("%s is not what its name says, and was read by the loader %s", e.Record.Source, stage.Name)
				e.warnings = append(e.warnings, warning)
			}
			texts = append(texts, l.accept(e, results[i].Documents)...)
		}
	}
	return l.chunk(ctx, texts)
}

func (l *loader) call(ctx context.Context, stage *stages.Stage, group []*entry) ([]wire.Loaded, error) {
	if stage == nil {
		return nil, sdk.Errorf(sdk.Unsupported, "no loader takes it")
	}
	l.warn(stage.Warning)
	files := make([]sdk.File, len(group))
	for i, e := range group {
		files[i] = sdk.File{Name: e.Record.Source + e.Record.ReadAs, Data: e.data}
	}
	calls := min(stage.Module.Description.MaxCalls, runtime.GOMAXPROCS(0))
	if !stage.Process || calls < 2 {
		return l.plugins.Load(ctx, stage.Plugin, files)
	}

	// A process that takes several calls at once gets a file in each, so that it can use several cores.
	results := make([]wire.Loaded, len(files))
	var loads errgroup.Group
	loads.SetLimit(calls)
	var failed atomic.Bool
	for i := 0; i < len(files) && !failed.Load(); i++ {
		loads.Go(func() error {
			one, err := l.plugins.Load(ctx, stage.Plugin, files[i:i+1])
			if err != nil {
				failed.Store(true)
			}
			copy(results[i:], one)
			return err
		})
	}
	return results, loads.Wait()
}

// reroute gives an entry, once, to the loader that its content calls for. It reports whether there is one.
func (l *loader) reroute(e *entry, refusal error) bool {
	hint, ok := errors.AsType[*sdk.Error](refusal)
	if !ok || hint.LooksLike == "" || e.Record.ReadAs != "" || l.loaders.For(e.Record.Source+hint.LooksLike) == nil {
		return false
	}
	e.Record.ReadAs = hint.LooksLike
	e.Record.Recipe = l.recipe(&e.Record)
	return true
}

// accept gives an entry the documents that its loader has made, and returns those that have yet to be cut.
func (l *loader) accept(e *entry, docs []sdk.Document) (texts []unchunked) {
	if shape := e.action.Item.Shape; shape != nil {
		docs = shape(docs)
	}
	for n, loaded := range docs {
		for _, warning := range loaded.Warnings {
			e.warnings = append(e.warnings, e.Record.Source+": "+warning)
		}
		whole, leftOut := enrich.TakesWhole(&loaded, l.config)
		if leftOut {
			e.Record.Mode = l.config.Mode
		}
		if !whole && strings.TrimSpace(loaded.Text) == "" {
			continue
		}
		doc := l.newDocument(&e.Record, &loaded)
		if loaded.Key != "" || len(docs) > 1 {
			doc.DocID += "#" + cmp.Or(loaded.Key, strconv.Itoa(n+1))
		}
		e.Documents = append(e.Documents, doc)
		if whole {
			enrich.Whole(doc, &loaded)
		} else {
			texts = append(texts, unchunked{loaded, doc, e})
		}
	}
	e.outcome, e.Record = plan.Loaded(e.Record, len(e.Documents))
	return texts
}

func (l *loader) newDocument(f *backend.File, loaded *sdk.Document) *corpus.Document {
	// What the user says counts most, then what the content says, then the path.
	metadata := map[string]any{}
	if loaded.ContentType == "code" {
		metadata["role"] = l.roles.of(f.Source)
	}
	maps.Copy(metadata, loaded.Metadata)
	maps.Copy(metadata, f.Metadata)
	return &corpus.Document{
		DocID:       cmp.Or(string(f.DocID), f.Source),
		Source:      f.Source,
		Title:       corpus.Shorten(loaded.Title, corpus.MaxHeading),
		ContentType: cmp.Or(loaded.ContentType, "text"),
		Modified:    time.Unix(0, f.Stamp.Modified).UTC(),
		Metadata:    metadata,
		Links:       loaded.Links,
		Text:        loaded.Text,
	}
}

// chunk cuts documents. A chunker that cannot run at all stops the run, as every file needs it.
func (l *loader) chunk(ctx context.Context, texts []unchunked) error {
	if len(texts) == 0 {
		return nil
	}
	if l.chunker.Refusal != nil {
		return l.chunker.Refusal
	}
	inputs := make([]sdk.Document, len(texts))
	for i, text := range texts {
		inputs[i] = text.loaded
		inputs[i].Image, inputs[i].Links, inputs[i].Warnings = nil, nil, nil
	}
	results, err := l.plugins.Chunk(ctx, l.chunker.Plugin, inputs)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		return chunkerFailed(err)
	}
	chunks := map[*entry]int{}
	for i, text := range texts {
		e, result := text.of, results[i]
		chunks[e] += len(result.Ranges)
		switch {
		case stages.CodeOf(result.Err) == sdk.InvalidSettings:
			return chunkerFailed(result.Err)
		case e.Record.Problem != nil: // Another document of the file has failed.
		case result.Err != nil:
			e.fail(result.Err)
		case len(result.Ranges) == 0:
			e.fail(sdk.Errorf(sdk.Failed, "the chunker %s returned no chunks", l.chunker.Name))
		case chunks[e] > corpus.MaxChunks:
			e.fail(sdk.Errorf(sdk.TooLarge, "too large: over %d chunks; raise the chunker's size, or split the file",
				corpus.MaxChunks))
		case metadataSize(text.loaded.Metadata) > maxOwnMetadata:
			e.fail(sdk.Errorf(sdk.TooLarge, "too large: its metadata takes over %d MB; move long values into the text",
				maxOwnMetadata>>20))
		default:
			text.doc.Chunks = cite(&text.loaded, result.Ranges)
		}
	}
	return nil
}

func metadataSize(metadata map[string]any) int {
	data, _ := json.Marshal(metadata) // It came as JSON.
	return len(data)
}

func chunkerFailed(err error) error {
	if stages.CodeOf(err) == sdk.InvalidSettings {
		return fault.Invalid("Correct the chunker's settings with anole config set.", "%w", err)
	}
	return fault.Fix(fault.New(fault.PluginFailed, "%w", err), "Choose another chunker with --chunker, or mend this one.")
}
