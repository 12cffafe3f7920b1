package stages

import (
	"context"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

// AnyPicture is an extension that leads to the loader of pictures, which tells their formats apart by content.
const AnyPicture = ".jpg"

// LoadPicture decodes a picture as an ingest would, whatever the database's mode.
func (r *Registry) LoadPicture(ctx context.Context, c config.Config, name string, data []byte) (*sdk.Image, error) {
	c.Mode = config.Multimodal
	loaders, err := r.Loaders(c)
	if err != nil {
		return nil, err
	}
	for _, as := range []string{name, "file" + AnyPicture} {
		loader := loaders.For(as)
		if loader == nil {
			continue
		}
		var picture *sdk.Image
		picture, err = r.loadImage(ctx, loader, sdk.File{Name: as, Data: data})
		if picture != nil {
			return picture, nil
		}
	}
	return nil, fault.Invalid("Give a JPEG, PNG, GIF or WebP picture.", "%s cannot be read as a picture: %v", name, err)
}

// loadImage returns the picture that a loader finds in a file, or nil if it finds none.
func (r *Registry) loadImage(ctx context.Context, loader *Stage, file sdk.File) (*sdk.Image, error) {
	loaded, err := r.Load(ctx, loader.Plugin, []sdk.File{file})
	if err != nil {
		return nil, err
	}
	if loaded[0].Err != nil || len(loaded[0].Documents) == 0 {
		return nil, loaded[0].Err
	}
	return loaded[0].Documents[0].Image, nil
}
