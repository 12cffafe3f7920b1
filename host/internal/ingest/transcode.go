package ingest

import (
	"context"
	"errors"
	"slices"

	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/sdk"
	"github.com/anole/anole/sdk/wire"
)

// loadTranscoding gives files to a loader. Those that it finds not to be Unicode are converted to UTF-8 by the
// loader of [sdk.LegacyText], and given to it once more under the same names.
func (l *loader) loadTranscoding(ctx context.Context, stage *stages.Stage, files []sdk.File) ([]wire.Loaded, error) {
	results, err := l.plugins.Load(ctx, stage.Plugin, files)
	if err != nil {
		return nil, err
	}
	for i, file := range files {
		refusal, ok := errors.AsType[*sdk.Error](results[i].Err)
		if ok && refusal.LooksLike == sdk.LegacyText {
			results[i] = l.loadAsUTF8(ctx, stage, file)
		}
	}
	return results, nil
}

func (l *loader) loadAsUTF8(ctx context.Context, stage *stages.Stage, file sdk.File) wire.Loaded {
	notUnicode := sdk.Errorf(sdk.Unsupported, "the text is not Unicode, and could not be converted; save it as UTF-8")
	// The file's own name is left out, or a rule for its folder might choose the first loader again.
	transcoder := l.loaders.For(sdk.LegacyText)
	if transcoder == nil {
		return wire.Loaded{Err: notUnicode}
	}

	converted := l.plugins.LoadOne(ctx, transcoder.Plugin, sdk.File{Name: file.Name + sdk.LegacyText, Data: file.Data})
	if converted.Err != nil {
		return converted
	}
	if len(converted.Documents) != 1 || converted.Documents[0].Part == nil {
		return wire.Loaded{Err: notUnicode}
	}

	conversion := converted.Documents[0]
	result := l.plugins.LoadOne(ctx, stage.Plugin, sdk.File{Name: file.Name, Data: conversion.Part.Data})
	if len(result.Documents) > 0 {
		first := &result.Documents[0]
		first.Warnings = slices.Concat(conversion.Warnings, first.Warnings)
	}
	return result
}
