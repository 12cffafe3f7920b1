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
		loaded := r.LoadOne(ctx, loader.Plugin, sdk.File{Name: as, Data: data})
		err = loaded.Err
		if err == nil && len(loaded.Documents) > 0 && loaded.Documents[0].Image != nil {
			return loaded.Documents[0].Image, nil
		}
	}
	return nil, fault.Invalid("Give a JPEG, PNG, GIF or WebP picture.", "%s cannot be read as a picture: %v", name, err)
}
