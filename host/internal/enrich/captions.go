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

// captions gives pictures their captions. It works on the stored copy of each picture, and reads no file.
type captions struct {
	model
	vectors *vectors
	// wanted identifies the captioner that every picture should have been through. It is "" for none.
	wanted string
	// sourcesByHash has, for the hash of each stored picture, a file that has it. It is nil until it is needed.
	sourcesByHash map[string]string
	// made has the captions of this run by the picture's hash, so that copies are captioned once.
	made map[string]string
}

// Survey implements [Enricher].
func (c *captions) Survey(_ context.Context, now settings.Snapshot) (*Work, error) {
	turnedOff := now.Config.Captioner.Plugin() == config.NoEmbedder
	if now.Counts.Pictures == 0 || c.stage == nil && !turnedOff {
		return nil, nil
	}
	c.wanted = ""
	c.made = map[string]string{}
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
			p.Picture.Caption = caption
			p.Picture.Captioner = c.wanted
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
	var sent []picture
	isSent := map[string]bool{}
	for _, p := range pictures {
		hash := backend.PictureHash(p.Picture)
		_, made := c.made[hash]
		if !made && !isSent[hash] {
			isSent[hash] = true
			images = append(images, p.Picture.Image)
			sent = append(sent, p)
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
			sent[i].file.Err = result.Err
		} else {
			c.made[backend.PictureHash(sent[i].Picture)] = result.Text
		}
	}
}

// inherit gives each picture that was just loaded the caption of a stored picture with the same pixels.
func (c *captions) inherit(ctx context.Context, b *Batch) error {
	// A picture with a key was copied from a database, and has its caption and alt texts.
	pictures := slices.DeleteFunc(b.pictures(), func(p picture) bool { return p.Key != 0 })
	stored := storedPictures{
		db:     cmp.Or(c.stores.previous, c.stores.current),
		wanted: map[string]bool{}, bySource: map[string]map[string]*corpus.Picture{},
	}
	for _, p := range pictures {
		stored.wanted[backend.PictureHash(p.Picture)] = true
	}

	for _, p := range pictures {
		same, source, err := c.findCopy(ctx, stored, p)
		if err != nil {
			return err
		}
		if same != nil {
			p.Picture.Caption = same.Caption
			p.Picture.Captioner = same.Captioner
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

// findCopy returns a stored picture with the same pixels and its source, or nil. It prefers the picture's own source.
func (c *captions) findCopy(
	ctx context.Context, stored storedPictures, p picture,
) (_ *corpus.Picture, source string, err error) {
	hash := backend.PictureHash(p.Picture)
	same, err := stored.find(ctx, p.Source, hash)
	if same != nil || err != nil {
		return same, p.Source, err
	}

	if c.sourcesByHash == nil {
		c.sourcesByHash, err = pictureSources(ctx, stored.db)
		if err != nil {
			return nil, "", err
		}
	}
	source, found := c.sourcesByHash[hash]
	if !found {
		return nil, "", nil
	}
	same, err = stored.find(ctx, source, hash)
	return same, source, err
}

// storedPictures reads the stored pictures that one batch may inherit from. It reads each file only once, because a
// mailbox may have thousands of pictures.
type storedPictures struct {
	db backend.Viewer
	// wanted has the hashes of the batch's pictures.
	wanted map[string]bool
	// bySource has the wanted pictures of each file that has been read, by hash and without their bytes.
	bySource map[string]map[string]*corpus.Picture
}

// find returns the picture with a hash in the file with a source, or nil if the file no longer has it.
func (s storedPictures) find(ctx context.Context, source, hash string) (_ *corpus.Picture, err error) {
	if s.bySource[source] == nil {
		s.bySource[source] = map[string]*corpus.Picture{}
		err = s.db.View(ctx, func(db backend.Reader) error { return s.read(db, source) })
	}
	return s.bySource[source][hash], err
}

func (s storedPictures) read(db backend.Reader, source string) error {
	f, err := db.File(source)
	if err != nil || f == nil || f.Pictures == 0 {
		return err
	}
	entries, err := backend.Entries(db, f)
	for _, e := range entries {
		if !s.wanted[e.Picture] || s.bySource[source][e.Picture] != nil {
			continue
		}
		picture, err := db.Picture(e.Key)
		if err != nil {
			return err
		}
		s.bySource[source][e.Picture] = &corpus.Picture{
			Caption: picture.Caption, Captioner: picture.Captioner, AltTexts: picture.AltTexts,
		}
	}
	return err
}

// pictureSources returns, for the hash of each stored picture, a file that has it. It prefers one with captions.
func pictureSources(ctx context.Context, db backend.Viewer) (map[string]string, error) {
	var files []*backend.File
	for f, err := range backend.AllFiles(ctx, db) {
		if err != nil {
			return nil, err
		}
		if f.Pictures > 0 {
			files = append(files, &backend.File{Source: f.Source, Keys: f.Keys, Described: f.Described})
		}
	}

	sources := map[string]string{}
	for group := range slices.Chunk(files, filesPerView) {
		var entries []*backend.Entry
		err := db.View(ctx, func(db backend.Reader) (err error) {
			entries, err = backend.Entries(db, group...)
			return err
		})
		if err != nil {
			return nil, err
		}
		for _, f := range group {
			for _, e := range entries[:len(f.Keys)] {
				if sources[e.Picture] == "" || f.Described.Captioner != "" {
					sources[e.Picture] = f.Source
				}
			}
			entries = entries[len(f.Keys):]
		}
	}
	return sources, nil
}
