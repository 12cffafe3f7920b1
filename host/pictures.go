package host

import (
	"context"
	"errors"
	"io/fs"
	"maps"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/fetch"
	"github.com/anole/anole/host/internal/ingest"
	"github.com/anole/anole/host/internal/source"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
)

// ImageRequest names one picture to index.
type ImageRequest struct {
	// Source is a path, or an http or https URL.
	Source   string
	Title    string
	Metadata map[string]any
	// Settings are as in [IngestRequest].
	Settings map[string]any
	// AllowPrivateURLs lets a URL lead to this machine or its network.
	AllowPrivateURLs bool
}

// IngestImage indexes a picture. A text database becomes multimodal, and loses nothing.
func (e *Engine) IngestImage(ctx context.Context, req ImageRequest) (*IngestReply, error) {
	in := IngestRequest{
		Paths:    []string{req.Source},
		Settings: map[string]any{"mode": config.Multimodal},
		Metadata: maps.Clone(req.Metadata),
	}
	maps.Copy(in.Settings, req.Settings)
	if req.Title != "" {
		in.Metadata = object(in.Metadata)
		in.Metadata["title"] = req.Title
	}
	before, err := e.stored(ctx)
	if err != nil {
		return nil, err
	}
	if err := in.Check(); err != nil {
		return nil, err
	}

	// The picture is loaded once as a trial, because a request that is refused must not change the mode.
	var data []byte
	isURL := backend.IsURL(req.Source)
	if isURL {
		data, err = fetch.Get(ctx, req.Source, req.AllowPrivateURLs)
	} else {
		data, err = e.readPicture(ctx, req.Source)
	}
	if err != nil {
		return nil, err
	}
	if _, err := before.Plugins.LoadPicture(ctx, before.Config, req.Source, data); err != nil {
		return nil, err
	}

	if !isURL {
		ingester := e.ingester()
		ingester.AddsMetadata = true
		return e.reply(ingester.Ingest(ctx, ingest.Request(in)))
	}
	if _, err := e.Ingest(ctx, IngestRequest{Settings: in.Settings}); err != nil {
		return nil, err
	}
	return e.reply(e.ingester().Add(ctx, source.Added{
		ID:      source.WebID(req.Source),
		Data:    data,
		Details: source.Details{Extension: stages.AnyPicture, Metadata: in.Metadata},
	}))
}

// readPicture returns the bytes of a file, if the caller may read it.
func (e *Engine) readPicture(ctx context.Context, name string) ([]byte, error) {
	s, err := e.stored(ctx)
	if err != nil {
		return nil, err
	}
	grants, err := e.access.Resolve(s.Settings, []string{name})
	if err != nil {
		return nil, err
	}
	data, _, err := source.ReadFile(grants[0].Path, s.Config.MaxFileSize())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Fix(fault.New(fault.NotFound, "%s: %w", name, err), "Check the path.")
	}
	if err != nil {
		return nil, fault.Invalid("Give the path of one picture.", "%s: %w", name, err)
	}
	return data, nil
}
