package ingest

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

// picture returns a document that has no caption yet. Until it has, its name finds it.
func (d *draft) picture() *corpus.Document {
	doc := d.document(nil)
	doc.Picture = &corpus.Picture{Image: *d.Image, Text: d.Text}
	given, _ := doc.Metadata["title"].(string)
	// A picture has no title of its own, so here a name that says something is embedded.
	name := path.Base(doc.Source)
	if name = strings.TrimSuffix(name, path.Ext(name)); !saysSomething(name) {
		name = ""
	}
	doc.Title = shorten(cmp.Or(given, doc.Title, strings.ToValidUTF8(name, "")), maxHeading)
	describe(doc, nil)
	return doc
}

func saysSomething(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool {
		return len(word) > 2 && !slices.Contains([]string{"img", "dsc", "dscn", "dscf", "pxl", "image", "photo"}, word)
	})
}

// describe makes a picture's one chunk of all the words that there are for it.
func describe(doc *corpus.Document, alts []string) {
	lines := slices.DeleteFunc(slices.Concat([]string{doc.Picture.Caption, doc.Picture.Text}, alts), func(s string) bool { return strings.TrimSpace(s) == "" })
	doc.Text = cmp.Or(strings.Join(lines, "\n"), doc.Title, "picture")
	chunk := corpus.Chunk{Range: sdk.Range{End: len(doc.Text)}}
	if len(doc.Chunks) > 0 {
		chunk.Embeddings = slices.DeleteFunc(doc.Chunks[0].Embeddings, isOfText)
	}
	doc.Chunks = []corpus.Chunk{chunk}
}

func isOfText(e corpus.Embedding) bool { return e.Space != corpus.ImageSpace }

// describer gives stored pictures their captions, alt texts and vectors. It runs
// after all files are in, since any page may show any picture, and from the stored
// copies, so a model that comes late costs no second reading.
type describer struct {
	*Run
	// captioner and embedder are nil if there is none to be had.
	captioner, embedder *stages.Stage
	model               sdk.Model
	alts                map[string][]string
}

func (r *Run) describePictures(ctx context.Context) error {
	if err := r.Refresh(ctx); err != nil || r.Config.Mode != config.Multimodal {
		return err
	}
	files := map[string]string{}
	sources, err := selectFiles(ctx, r.out, func(f *backend.File) bool {
		files[f.Source] = f.Described
		return f.Pictures > 0
	})
	if err != nil || len(sources) == 0 {
		return err
	}
	d := &describer{Run: r}
	if d.alts, err = r.altTexts(ctx, sources); err != nil {
		return err
	}
	d.captioner, d.embedder = d.resolve(sdk.KindCaptioner, r.Config.Captioner), d.resolve(sdk.KindEmbedder, r.Config.ImageEmbedder)
	isCurrent := func(source string) bool { return files[source] == d.recipe(source) }
	if sources = slices.DeleteFunc(sources, isCurrent); len(sources) == 0 {
		return nil
	}
	// A download can take minutes, and others can write meanwhile.
	err = r.aside(ctx, func() {
		_ = d.ready(ctx, &d.captioner)
		d.model = d.ready(ctx, &d.embedder)
	})
	if err = errors.Join(err, ctx.Err()); err == nil && d.embedder != nil {
		err = d.recordModel(ctx)
	}
	if sources = slices.DeleteFunc(sources, isCurrent); err != nil || len(sources) == 0 {
		return err
	}
	return r.pump(ctx, "captioning", len(sources), func() (source, error) {
		stored := storedSource(r.out, sources, func(f *backend.File) bool { return f.Pictures > 0 })
		return func(ctx context.Context, from int) ([]*item, error) {
			items, err := stored(ctx, from)
			if err != nil {
				return nil, err
			}
			return items, d.describe(ctx, items)
		}, nil
	})
}

// recipe identifies all that goes into the words and vectors of a file's pictures.
func (d *describer) recipe(source string) string {
	return stages.Fingerprint(fingerprintOf(d.captioner), fingerprintOf(d.embedder), d.alts[source])
}

func fingerprintOf(s *stages.Stage) string {
	if s == nil {
		return ""
	}
	return s.Fingerprint
}

func (d *describer) without(kind sdk.Kind, cause error) {
	if kind == sdk.KindCaptioner {
		d.Warn("new pictures are not captioned, until a later ingest or sync does it: %s", fault.Explain(cause))
	} else {
		d.Warn("pictures are found by their captions only, until a later ingest or sync adds their vectors: %s", fault.Explain(cause))
	}
}

func (d *describer) resolve(kind sdk.Kind, choice config.Stage) *stages.Stage {
	if choice.Plugin() == config.NoEmbedder || choice.Plugin() == "" {
		return nil
	}
	s, err := d.Plugins.Resolve(kind, choice)
	if err != nil {
		d.without(kind, err)
		return nil
	}
	return s
}

// ready loads a stage's model, or else drops the stage.
func (d *describer) ready(ctx context.Context, stage **stages.Stage) (model sdk.Model) {
	s := *stage
	if s == nil {
		return model
	}
	d.Plugins.ForgetFailure(s)
	model, err := d.Plugins.Ready(ctx, s, true)
	if err == nil && s.Kind == sdk.KindEmbedder && !model.Images {
		err = sdk.Errorf(sdk.InvalidSettings, "the embedder %s takes no pictures", s.Name)
	}
	if err != nil {
		d.without(s.Kind, err)
		*stage = nil
	}
	return model
}

func (d *describer) recordModel(ctx context.Context) error {
	settings := d.State.Settings
	if stored, known := settings.Models[corpus.ImageSpace]; known {
		return stages.Mismatch(stored, d.model)
	}
	settings.Models = map[string]sdk.Model{corpus.ImageSpace: d.model}
	maps.Copy(settings.Models, d.State.Settings.Models)
	return d.Save(ctx, settings)
}

// shown is a picture and the file that has it.
type shown struct {
	*corpus.Document
	of *item
}

func (d *describer) describe(ctx context.Context, items []*item) error {
	var all, uncaptioned, unembedded []shown
	for _, it := range items {
		for _, doc := range it.docs {
			if doc.Picture == nil {
				continue
			}
			all = append(all, shown{doc, it})
			if d.captioner != nil && doc.Picture.Captioner != d.captioner.Fingerprint {
				uncaptioned = append(uncaptioned, shown{doc, it})
			} else if d.Config.Captioner.Plugin() == config.NoEmbedder {
				doc.Picture.Caption, doc.Picture.Captioner = "", ""
			}
			if d.embedder != nil && !slices.ContainsFunc(doc.Chunks[0].Embeddings, func(e corpus.Embedding) bool { return e.Space == corpus.ImageSpace }) {
				unembedded = append(unembedded, shown{doc, it})
			}
		}
	}
	d.caption(ctx, uncaptioned)
	d.embed(ctx, unembedded)
	for _, p := range all {
		describe(p.Document, d.alts[p.Source])
		// One that failed alone is reported, and tried again on the next run.
		if p.of.file.Described = d.recipe(p.Source); p.of.unembedded != nil {
			p.of.file.Described = ""
		}
	}
	return ctx.Err()
}

func (d *describer) caption(ctx context.Context, pictures []shown) {
	if len(pictures) == 0 {
		return
	}
	images := make([]sdk.Image, len(pictures))
	for i, p := range pictures {
		images[i] = p.Picture.Image
	}
	captions, err := d.Plugins.Caption(ctx, d.captioner.Plugin, images)
	if err != nil {
		d.without(sdk.KindCaptioner, err)
		d.captioner = nil
		return
	}
	for i, c := range captions {
		if p := pictures[i]; c.Err != nil {
			p.of.unembedded = c.Err
		} else {
			p.Picture.Caption, p.Picture.Captioner = c.Text, d.captioner.Fingerprint
		}
	}
}

func (d *describer) embed(ctx context.Context, pictures []shown) {
	if len(pictures) == 0 {
		return
	}
	inputs := make([]sdk.Input, len(pictures))
	for i, p := range pictures {
		inputs[i].Image = &p.Picture.Image
	}
	embeddings, err := d.Plugins.Embed(ctx, d.embedder.Plugin, sdk.Passage, d.model.Dimensions, inputs)
	if err != nil {
		d.without(sdk.KindEmbedder, err)
		d.embedder = nil
		return
	}
	for i, e := range embeddings {
		if p := pictures[i]; e.Err != nil {
			p.of.unembedded = e.Err
		} else {
			p.Chunks[0].Embeddings = append(p.Chunks[0].Embeddings, corpus.Embedding{
				Space: corpus.ImageSpace, Input: hashOf(&d.model, sdk.Input{Text: string(p.Picture.Data)}), Vectors: [][]float32{e.Windows[0].Vector},
			})
		}
	}
}
