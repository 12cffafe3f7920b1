package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/anole/anole/cmd/internal/eval"
	"github.com/anole/anole/host"
	"github.com/anole/anole/index"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/plugins/stock"
)

func openEngine(database string) (*host.Engine, error) {
	return host.Open(host.Options{Database: database, Modules: stock.Modules()})
}

// writeSegment indexes count documents, which it asks for in order, without a store or an engine.
func writeSegment(ctx context.Context, path, language string, count int, document func(int) *corpus.Document) error {
	w, err := index.Create(path, index.Options{Language: language})
	if err != nil {
		return err
	}
	defer w.Abort()
	for i := range count {
		if err := cmp.Or(ctx.Err(), w.Add(document(i))); err != nil {
			return err
		}
	}
	return w.Finish(ctx)
}

// searchStrictly fails if the engine falls back to another search mode, since the figures would be that mode's.
func searchStrictly(ctx context.Context, engine *host.Engine, request host.SearchRequest) ([]host.Result, error) {
	reply, err := engine.Search(ctx, request)
	if err != nil {
		return nil, err
	}
	if reply.SearchMode != request.Mode {
		return nil, fmt.Errorf("a %s search could not run: %q", request.Mode, reply.Warnings)
	}
	return reply.Results, nil
}

// measureStrictly measures the [eval.Methods] of some modes and rerankers. It fails unless all of them run.
func measureStrictly(ctx context.Context, set *eval.Set, modes, rerankers []string) (*eval.Report, error) {
	methods := eval.Methods(modes, rerankers)
	report, err := set.Measure(ctx, methods)
	if err != nil {
		return nil, err
	}
	if len(report.Runs) < len(methods) {
		return nil, fmt.Errorf("not every method ran: %q", report.Warnings)
	}
	return report, nil
}

// buildAnole builds the binary, and returns its path.
func (b *bench) buildAnole(ctx context.Context) (string, error) {
	binary := filepath.Join(b.cache, "anole")
	return binary, peerCommand(ctx, "go", "build", "-o", binary, "github.com/anole/anole/cmd/anole").Run()
}

// buildAnoleWithModel also downloads the default embedding model.
func (b *bench) buildAnoleWithModel(ctx context.Context) (string, error) {
	binary, err := b.buildAnole(ctx)
	if err != nil {
		return "", err
	}
	return binary, peerCommand(ctx, binary, "models", "pull").Run()
}
