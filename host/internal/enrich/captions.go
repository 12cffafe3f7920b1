package enrich

import (
	"cmp"
	"context"
	"slices"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

// captions gives pictures their captions, from their stored copies.
type captions struct {
	model
	vectors *vectors
	stores  *stores
	// wanted identifies the captioner that every picture should have been through. It is "" for none.
	wanted string
	// twins says, by a picture's hash, where a stored copy of it is. It is nil until it is needed.
	twins map[string]twin
	// made has the captions of this run by the picture's hash, so that copies are captioned once.
	made map[string]string
}

type twin struct {
	db     backend.Viewer
	source string
}

// Survey implements [Enricher].
func (c *captions) Survey(_ context.Context, now settings.Snapshot, _ backend.Viewer) (*Work, error) {
	turnedOff := now.Config.Captioner.Plugin() == config.NoEmbedder
	if now.Counts.Pictures == 0 || c.stage == nil && !turnedOff {
		return nil, nil
	}
	c.wanted, c.made = "", map[string]string{}
	if c.stage != nil {
		c.wanted = c.stage.Fingerprint
	}
	return pictureWork("captioning", func(f *backend.File) bool { return f.Described.Captioner != c.wanted }), nil
}

// Prepare implements [Enricher]. Taking captions away needs no model.
func (c *captions) Prepare(ctx context.Context, wait bool) (ready bool, err error) {
	if c.wanted == "" {
		return true, nil
	}
	return c.model.Prepare(ctx, wait)
}

// Enrich implements [Enricher].
func (c *captions) Enrich(ctx context.Context, b *Batch) error {
	pictures := slices.DeleteFunc(b.pictures(), func(p picture) bool { return p.Picture.Captioner == c.wanted })
	c.caption(ctx, pictures)
	for _, p := range pictures {
		caption, made := c.made[backend.PictureHash(p.Picture)]
		if made || c.wanted == "" {
			p.Picture.Caption, p.Picture.Captioner = caption, c.wanted
			compose(p.Document)
			p.file.Changed = true
		}
	}
	b.summarise()
	_, err := c.vectors.reuse(ctx, b)
	return cmp.Or(ctx.Err(), err)
}

// caption calls the captioner on the pictures that it has not seen, and notes what it says.
func (c *captions) caption(ctx context.Context, pictures []picture) {
	var images []sdk.Image
	var hashes []string
	var files []*File
	for _, p := range pictures {
		hash := backend.PictureHash(p.Picture)
		if _, made := c.made[hash]; !made && !slices.Contains(hashes, hash) {
			images = append(images, p.Picture.Image)
			hashes = append(hashes, hash)
			files = append(files, p.file)
		}
	}
	if c.stage == nil || len(images) == 0 {
		return
	}
	results, err := c.plugins.Caption(ctx, c.stage.Plugin, images)
	if err != nil {
		c.giveUp(err)
		return
	}
	for i, result := range results {
		if result.Err != nil {
			files[i].Err = result.Err
		} else {
			c.made[hashes[i]] = result.Text
		}
	}
}

// inherit gives each picture that was just loaded the caption of a stored picture with the same pixels.
func (c *captions) inherit(ctx context.Context, b *Batch) error {
	for _, p := range b.pictures() {
		if p.Key != 0 {
			continue // It was copied, with all its words.
		}
		same, source, err := c.findTwin(ctx, p)
		if err != nil {
			return err
		}
		if same != nil {
			p.Picture.Caption, p.Picture.Captioner = same.Caption, same.Captioner
		}
		// Alt texts belong to a name, and not to the pixels.
		if same != nil && source == p.Source {
			p.Picture.AltTexts = same.AltTexts
		}
		p.file.Record.Described.AltTexts = fingerprintOf(p.Picture.AltTexts)
		compose(p.Document)
	}
	return nil
}

// findTwin returns a stored picture with the same pixels and its source, or nil. It prefers the picture's own source.
func (c *captions) findTwin(ctx context.Context, p picture) (_ *corpus.Picture, source string, err error) {
	hash := backend.PictureHash(p.Picture)
	own := twin{cmp.Or(c.stores.previous, c.stores.current), p.Source}
	if same, err := own.read(ctx, hash); same != nil || err != nil {
		return same, own.source, err
	}
	if c.twins == nil {
		if c.twins, err = picturesByHash(ctx, own.db); err != nil {
			return nil, "", err
		}
	}
	other, found := c.twins[hash]
	if !found {
		return nil, "", nil
	}
	same, err := other.read(ctx, hash)
	return same, other.source, err
}

// read returns the picture with a hash, if the file still has it.
func (t twin) read(ctx context.Context, hash string) (same *corpus.Picture, err error) {
	err = t.db.View(ctx, func(db backend.Reader) error {
		f, err := db.File(t.source)
		if err != nil || f == nil || f.Pictures == 0 {
			return err
		}
		entries, err := backend.Entries(db, f)
		if at := slices.IndexFunc(entries, func(e *backend.Entry) bool { return e.Picture == hash }); at >= 0 {
			same, err = db.Picture(entries[at].Key)
		}
		return err
	})
	return same, err
}

func picturesByHash(ctx context.Context, db backend.Viewer) (map[string]twin, error) {
	twins := map[string]twin{}
	hasPictures := func(f *backend.File) bool { return f.Pictures > 0 }
	err := eachEntry(ctx, db, hasPictures, func(_ backend.Reader, f *backend.File, e *backend.Entry) error {
		if _, known := twins[e.Picture]; !known || f.Described.Captioner != "" {
			twins[e.Picture] = twin{db, f.Source}
		}
		return nil
	})
	return twins, err
}

// eachEntry visits the documents of the files that pass a test, a few in each view. It may visit one twice.
func eachEntry(ctx context.Context, db backend.Viewer, wanted func(*backend.File) bool,
	visit func(backend.Reader, *backend.File, *backend.Entry) error,
) error {
	var files []*backend.File
	flush := func(db backend.Reader) error {
		entries, err := backend.Entries(db, files...)
		for _, f := range files {
			for i := 0; i < len(f.Keys) && err == nil; i++ {
				err = visit(db, f, entries[0])
				entries = entries[1:]
			}
		}
		return err
	}
	for f, err := range backend.AllFiles(ctx, db) {
		if err != nil {
			return err
		}
		if wanted(f) {
			files = append(files, f)
		}
		if len(files) == filesPerView {
			if err := db.View(ctx, flush); err != nil {
				return err
			}
			files = nil
		}
	}
	return db.View(ctx, flush)
}
