package host

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"strings"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/fetch"
	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/host/internal/source"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/wire"
	"github.com/anole/anole/sdk"
)

// anyPicture finds the loader of pictures, which tells their formats apart by content.
const anyPicture = ".jpg"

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
	in := IngestRequest{Settings: map[string]any{"mode": config.Multimodal}, Metadata: maps.Clone(req.Metadata), Paths: []string{req.Source}}
	if maps.Copy(in.Settings, req.Settings); req.Title != "" {
		in.Metadata = object(in.Metadata)
		in.Metadata["title"] = req.Title
	}
	before, err := e.stored(ctx)
	if err == nil {
		err = in.Check()
	}
	if err != nil {
		return nil, err
	}
	// A request that is refused must not change the mode.
	var data []byte
	if backend.IsURL(req.Source) {
		data, err = fetch.Get(ctx, req.Source, req.AllowPrivateURLs)
	} else {
		data, err = e.readPicture(ctx, req.Source)
	}
	if err == nil {
		_, err = loadPicture(ctx, before, req.Source, data)
	}
	if err != nil {
		return nil, err
	}
	if !backend.IsURL(req.Source) {
		file := in.internal()
		file.AddMetadata = true
		return e.reply(e.ingester().Ingest(ctx, file))
	}
	if _, err := e.Ingest(ctx, IngestRequest{Settings: in.Settings}); err != nil {
		return nil, err
	}
	return e.reply(e.ingester().Add(ctx, source.Added{
		ID:     source.WebID(req.Source),
		Data:   data,
		Traits: source.Traits{Extension: anyPicture, Metadata: in.Metadata},
	}))
}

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

func loadPicture(ctx context.Context, s settings.Snapshot, name string, data []byte) (*sdk.Image, error) {
	c := s.Config
	c.Mode = config.Multimodal
	loaders, err := s.Plugins.Loaders(c)
	if err != nil {
		return nil, err
	}
	for _, as := range []string{name, "file" + anyPicture} {
		loader := loaders.For(as)
		if loader == nil {
			continue
		}
		var loaded []wire.Loaded
		if loaded, err = s.Plugins.Load(ctx, loader.Plugin, []sdk.File{{Name: as, Data: data}}); err == nil {
			if err = loaded[0].Err; err == nil && len(loaded[0].Documents) > 0 && loaded[0].Documents[0].Image != nil {
				return loaded[0].Documents[0].Image, nil
			}
		}
	}
	return nil, fault.Invalid("Give a JPEG, PNG, GIF or WebP picture.", "%s cannot be read as a picture: %v", name, err)
}

// example reads the picture that a search is to match, and returns the words to search for: the query's, and its caption.
func (e *Engine) example(ctx context.Context, s settings.Snapshot, req SearchRequest, reply *SearchReply) (*sdk.Image, string, error) {
	if s.Config.Mode != config.Multimodal {
		return nil, "", fault.Fix(fault.New(fault.ModeMismatch, "the database is in text mode, and cannot be searched with a picture"),
			"Ingest with --mode multimodal first. Nothing is lost.")
	}
	data, err := req.ImageData, error(nil)
	if data == nil {
		data, err = e.readPicture(ctx, req.Image)
	}
	if err != nil {
		return nil, "", err
	}
	picture, err := loadPicture(ctx, s, req.Image, data)
	if err != nil || s.Config.Captioner.Plugin() == config.NoEmbedder {
		return picture, req.Query, err
	}
	var captions []sdk.Caption
	stage, err := s.Plugins.Resolve(sdk.KindCaptioner, s.Config.Captioner)
	if err == nil {
		_, err = s.Plugins.Ready(ctx, stage, !e.serving)
	}
	if err == nil {
		if captions, err = s.Plugins.Caption(ctx, stage.Plugin, []sdk.Image{*picture}); err == nil {
			err = captions[0].Err
		}
	}
	if err != nil {
		reply.warn("the picture has no caption to search with: %s", fault.Explain(err))
		return picture, req.Query, ctx.Err()
	}
	return picture, strings.TrimSpace(req.Query + "\n" + strings.ReplaceAll(captions[0].Text, `"`, " ")), nil
}

// attachPictures gives each hit on a picture its stored copy.
func attachPictures(db backend.Reader, hits []corpus.Hit, results []Result) {
	for i, hit := range hits {
		if r := &results[i]; r.Document.ContentID != "" {
			if picture, err := db.Picture(hit.Key); err != nil {
				r.ImageError = "the stored copy cannot be read: " + err.Error()
			} else {
				r.Image = &picture.Image
			}
		}
	}
}
