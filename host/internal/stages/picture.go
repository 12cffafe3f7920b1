package stages

import (
	"context"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
	"github.com/anole/anole/sdk/wire"
)

// AnyPicture finds the loader of pictures, which tells their formats apart by content.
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
		var loaded []wire.Loaded
		if loaded, err = r.Load(ctx, loader.Plugin, []sdk.File{{Name: as, Data: data}}); err == nil {
			if err = loaded[0].Err; err == nil && len(loaded[0].Documents) > 0 && loaded[0].Documents[0].Image != nil {
				return loaded[0].Documents[0].Image, nil
			}
		}
	}
	return nil, fault.Invalid("Give a JPEG, PNG, GIF or WebP picture.", "%s cannot be read as a picture: %v", name, err)
}
