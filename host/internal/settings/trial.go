package settings

import (
	"context"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

// tryOut makes a trial call to each plugin that has been given new settings. Only the plugin knows whether they fit
// together, or whether a pattern is valid, and bad settings would fail every ingest or search once they were stored.
func tryOut(ctx context.Context, now Snapshot, next config.Config, changes config.Changes) error {
	before := now.Config.Choices()
	for _, choice := range next.Choices() {
		isSame := func(old config.Choice) bool { return stages.Fingerprint(old) == stages.Fingerprint(choice) }
		if !hasGivenSetting(choice, changes) || slices.ContainsFunc(before, isSame) {
			continue
		}
		// Any other failure is for the ingest or the search to report.
		err := try(ctx, now.Plugins, choice)
		if stages.CodeOf(err) == sdk.InvalidSettings {
			return fault.Invalid("Correct the settings, and give together those that depend on each other.", "%w", err)
		}
	}
	return ctx.Err()
}

func hasGivenSetting(choice config.Choice, changes config.Changes) bool {
	list, _, _ := strings.Cut(choice.Section, ".")
	for key := range choice.Settings() {
		if changes[choice.Section+"."+key] != nil || changes[list] != nil {
			return true
		}
	}
	return false
}

func try(ctx context.Context, plugins *stages.Registry, choice config.Choice) error {
	const text = "A trial."
	stage, err := plugins.Resolve(choice.Kind, choice.Stage)
	if err != nil {
		return err
	}
	switch choice.Kind {
	case sdk.KindChunker:
		_, err = plugins.Chunk(ctx, stage.Plugin, []sdk.Document{{Text: text}})
	case sdk.KindTransformer:
		_, err = plugins.Transform(ctx, stage.Plugin, []sdk.Document{{Text: text}})
	case sdk.KindExpander:
		_, err = plugins.Expand(ctx, stage.Plugin, []string{text})
	}
	return err
}
