package doctor

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/modfile"
	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/host/internal/transfer"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

// examinePlugins starts each installed module that is trusted, and checks the settings against the plugins.
func (e examiner) examinePlugins(ctx context.Context, d *Diagnosis, s settings.Snapshot) {
	for _, claim := range s.Untrusted(e.Access) {
		d.warn("plugins", fmt.Sprintf("the database asks for %s, which you have not trusted", claim),
			"If you want it, run anole trust.")
	}

	before := len(d.Checks)
	for _, m := range s.Plugins.Modules() {
		if m.Installed != nil && e.Access.Trust.Has(m.Claim) {
			examineModule(ctx, d, s, m)
		}
	}
	checked, err := s.Plugins.Change(s.Config, nil)
	if err != nil {
		d.fail("plugins", statusError, err, "Correct the setting with anole config set.")
		return
	}
	if len(d.Checks) == before {
		d.pass("plugins", fmt.Sprintf("the settings fit their plugins, of which %d are installed in the database",
			len(s.Settings.Modules)))
	}
	examineRuntime(ctx, d, s, checked.Config.Chunker)
}

func examineModule(ctx context.Context, d *Diagnosis, s settings.Snapshot, m *stages.Module) {
	if m.Wasm != nil {
		wasm, _ := m.Wasm() // Bytes that cannot be read do not fit the sum either.
		if modfile.Sum(wasm) != m.Installed.SHA256 {
			d.fail("plugins", statusError, transfer.DamagedModule(*m.Installed), "")
			return
		}
	}
	if err := s.Plugins.Try(ctx, m); err != nil {
		d.fail("plugins", statusError, err,
			"Install "+m.Installed.Name+" again, or remove it with anole plugin remove.")
	}
}

// examineRuntime shows that workers can start, by running the chunker that every ingest needs.
func examineRuntime(ctx context.Context, d *Diagnosis, s settings.Snapshot, choice config.Stage) {
	chunker, err := s.Plugins.Resolve(sdk.KindChunker, choice)
	if fault.Is(err, fault.NotTrusted) {
		return
	}
	if err == nil {
		_, err = s.Plugins.Chunk(ctx, chunker.Plugin, []sdk.Document{{Text: "A trial."}})
	}
	if err != nil {
		d.fail("runtime", statusError, err,
			"Make sure that the temporary folder can be written; --verbose shows what the worker says.")
		return
	}
	d.pass("runtime", "workers start, and the chunker "+chunker.Name+" runs")
}

// spaces has the vector space that each section of the configuration chooses the model for.
var spaces = map[string]string{"embedder": corpus.TextSpace, "image_embedder": corpus.ImageSpace}

// examineModels loads each model that is on this machine, and ONNX Runtime if one needs it.
func examineModels(ctx context.Context, d *Diagnosis, s settings.Snapshot) {
	for _, choice := range s.Config.Choices() {
		stage, err := s.Plugins.Resolve(choice.Kind, choice.Stage)
		if err != nil {
			continue // It has been reported with the plugins.
		}
		hasModel := choice.Kind == sdk.KindEmbedder || settings.TakesModel(stage.Info)
		if choice.IsInactive() || !hasModel {
			continue
		}

		name := cmp.Or(stage.Settings.String(config.KeyModel), stage.Name)
		model, err := s.Plugins.PrepareUntil(ctx, stage, sdk.Load)
		stored, hasVectors := s.Settings.Models[spaces[choice.Section]]
		switch {
		case err != nil && stages.KnownModel(stage.Info, name) != nil:
			d.warn("models", name+" cannot be used yet: "+err.Error(), "Run anole models pull "+name+".")
		case err != nil:
			d.warn("models", name+" cannot be used: "+err.Error(), "Mend the cause. Keyword search works meanwhile.")
		case hasVectors && stages.Mismatch(stored, model) != nil:
			d.fail("models", statusError, stages.Mismatch(stored, model), "")
		default:
			d.pass("models", fmt.Sprintf("the %s %s loads", choice.Kind, name))
		}
	}

	unembedded := s.Counts.Chunks - s.Counts.Embedded
	if s.Config.Embedder.Plugin() == config.NoEmbedder {
		d.pass("models", "the database searches by keyword, and needs no model")
	} else if unembedded > 0 {
		d.warn("models", fmt.Sprintf("%d of %d chunks have no vector", unembedded, s.Counts.Chunks),
			"Run anole sync once the model is there.")
	}
}

// examineFallbacks says what the loaders for pages that others cannot read, such as OCR, can do on this machine.
func examineFallbacks(ctx context.Context, d *Diagnosis, s settings.Snapshot) {
	loaders, err := s.Plugins.Loaders(s.Config)
	if err != nil {
		return // It has been reported with the plugins.
	}
	for _, fallback := range loaders.Fallbacks() {
		if fallback.Off != "" {
			d.pass("scans", fallback.Off)
			continue
		}
		status, err := s.Plugins.Prepare(ctx, fallback.Plugin, sdk.KindLoader, sdk.Inspect)
		switch {
		case err != nil:
			d.warn("scans", "scanned pages cannot be read: "+err.Error(),
				"Mend the cause, and run anole sync. Other files are read meanwhile.")
		case len(status.Abilities) == 0:
			d.pass("scans", "the loader "+fallback.Name+" is ready")
		default:
			d.pass("scans", "the loader "+fallback.Name+" reads "+strings.Join(status.Abilities, ", "))
		}
	}
}
