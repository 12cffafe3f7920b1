package ingest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"strconv"
	"strings"
	"time"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

// extract loads and chunks files. A file that fails is marked, and the rest go on.
func (rd *reader) extract(ctx context.Context, files []unread) error {
	byLoader := map[*stages.Stage][]unread{}
	for _, u := range files {
		byLoader[u.loader] = append(byLoader[u.loader], u)
	}
	var misnamed []unread
	for loader, group := range byLoader {
		loaded, err := rd.load(ctx, loader, group, &misnamed)
		if err == nil {
			err = rd.chunk(ctx, loaded)
		}
		if err != nil {
			return err
		}
	}
	if len(misnamed) > 0 {
		return rd.extract(ctx, misnamed)
	}
	return nil
}

// reroute gives a file, once, to the loader that its content calls for. It reports whether there is one.
func (rd *reader) reroute(u *unread, refusal error) bool {
	e, ok := errors.AsType[*sdk.Error](refusal)
	if !ok || e.LooksLike == "" || u.file.ReadAs != "" {
		return false
	}
	loader := rd.loaders.For(u.file.Source + e.LooksLike)
	if loader != nil {
		u.loader, u.file.ReadAs, u.file.Recipe = loader, e.LooksLike, rd.recipe(loader, &u.file)
	}
	return loader != nil
}

// draft is a document that has been loaded and not yet chunked.
type draft struct {
	of *item
	sdk.Document
	docID string
}

func (rd *reader) load(ctx context.Context, loader *stages.Stage, files []unread, misnamed *[]unread) ([]draft, error) {
	rd.Warn("%s", loader.Warning)
	inputs := make([]sdk.File, len(files))
	for i, u := range files {
		inputs[i] = sdk.File{Name: u.file.Source + u.file.ReadAs, Data: u.data}
	}
	results, err := rd.Plugins.Load(ctx, loader.Plugin, inputs)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	var drafts []draft
	for i, u := range files {
		// One broken loader must not hold up the files of the others.
		if err != nil {
			u.fail(problem(err))
			continue
		}
		if rd.reroute(&u, results[i].Err) {
			*misnamed = append(*misnamed, u)
			continue
		} else if results[i].Err != nil {
			u.fail(problem(results[i].Err))
			continue
		}
		if u.file.ReadAs != "" && !backend.IsURL(u.file.Source) {
			rd.Warn("%s is not what its name says, and was read by the loader %s", u.file.Source, loader.Name)
		}
		docs := results[i].Documents
		if u.file.Page != nil {
			docs = []sdk.Document{asPage(docs, u.file.Metadata)}
		}
		for n, doc := range docs {
			for _, warning := range doc.Warnings {
				rd.Warn("%s: %s", u.file.Source, warning)
			}
			isPicture := doc.Image != nil && rd.Config.Mode == config.Multimodal
			if strings.TrimSpace(doc.Text) == "" && !isPicture {
				continue
			}
			d := draft{u.item, doc, cmp.Or(string(u.file.DocID), u.file.Source)}
			if doc.Key != "" || len(docs) > 1 {
				d.docID += "#" + cmp.Or(doc.Key, strconv.Itoa(n+1))
			}
			if isPicture {
				u.docs = append(u.docs, d.picture())
			} else {
				drafts = append(drafts, d)
			}
		}
	}
	return drafts, nil
}

func (rd *reader) chunk(ctx context.Context, drafts []draft) error {
	if len(drafts) == 0 {
		return nil
	}
	if rd.chunker.Refusal != nil {
		return rd.chunker.Refusal
	}
	inputs := make([]sdk.Document, len(drafts))
	for i, d := range drafts {
		inputs[i] = d.Document
		inputs[i].Image, inputs[i].Links, inputs[i].Warnings = nil, nil, nil
	}
	results, err := rd.Plugins.Chunk(ctx, rd.chunker.Plugin, inputs)
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		return chunkerFailed(err)
	}
	chunks := map[*item]int{}
	for i, d := range drafts {
		chunks[d.of] += len(results[i].Ranges)
		switch err := results[i].Err; {
		case stages.CodeOf(err) == sdk.InvalidSettings:
			return chunkerFailed(err)
		case d.of.outcome != indexed: // another document of the file has failed
		case err != nil:
			d.of.fail(problem(err))
		case len(results[i].Ranges) == 0:
			d.of.fail(&sdk.Error{Code: sdk.Failed, Message: "the chunker " + rd.chunker.Name + " returned no chunks"})
		case chunks[d.of] > corpus.MaxChunks:
			d.of.fail(problem(sdk.Errorf(sdk.TooLarge, "too large: over %d chunks; raise the chunker's size, or split the file", corpus.MaxChunks)))
		case metadataSize(d.Metadata) > maxOwnMetadata:
			d.of.fail(problem(sdk.Errorf(sdk.TooLarge, "too large: its metadata takes over %d MB; move long values into the text", maxOwnMetadata>>20)))
		default:
			d.of.docs = append(d.of.docs, d.document(results[i].Ranges))
		}
	}
	return nil
}

// maxOwnMetadata bounds what a file says of itself, which comes back with every hit.
const maxOwnMetadata = 1 << 20

func metadataSize(metadata map[string]any) int {
	data, _ := json.Marshal(metadata) // it came as JSON
	return len(data)
}

func chunkerFailed(err error) error {
	if stages.CodeOf(err) == sdk.InvalidSettings {
		return fault.Invalid("Correct the chunker's settings with anole config set.", "%w", err)
	}
	return fault.Fix(fault.New(fault.PluginFailed, "%w", err), "Choose another chunker with --chunker, or mend this one.")
}

func (d *draft) document(ranges []sdk.Range) *corpus.Document {
	metadata := map[string]any{}
	maps.Copy(metadata, d.Metadata)
	maps.Copy(metadata, d.of.file.Metadata)
	return &corpus.Document{
		DocID: d.docID, Source: d.of.file.Source, Title: shorten(d.Title, maxHeading), ContentType: cmp.Or(d.ContentType, "text"),
		Modified: time.Unix(0, d.of.file.Stamp.Modified).UTC(), Metadata: metadata, Links: d.Links,
		Text: d.Text, Chunks: cite(&d.Document, ranges),
	}
}
